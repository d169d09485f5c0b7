// lesson: 32_capstone

#include <cmath>
#include <lab/lab.hpp>

namespace {

// A band of whole rows.
struct Tile {
  std::span<const cl_uint> input;  // With its halo rows.
  std::span<cl_uint> output;
  cl_uint halo;  // The rows of `input` that lie above the band: none at the top of the image.
};

// Every tile costs some latency, and the first and the last have nothing to hide behind. The sum
// of the two is least when a tile grows as the square root of the image.
std::size_t rows_per_tile(std::size_t width, std::size_t height, bool pinned) {
  // What a link moves in ten microseconds. Staged tiles do better smaller, in the host's cache.
  const double latency_in_bytes = pinned ? 512 << 10 : 64 << 10;
  constexpr double least_tile = 512 << 10;  // A smaller one is over before the next is sent.
  const auto row = static_cast<double>(width * sizeof(cl_uint));
  const double image = row * static_cast<double>(height);
  if (image < 4 * least_tile) return height;
  const double tile = std::min(std::sqrt(image * latency_in_bytes), image / 12);
  return static_cast<std::size_t>(std::ceil(std::max(tile, least_tile) / row));
}

std::vector<Tile> cut(const lab::Job& job, std::size_t width, std::size_t height,
                      std::size_t rows) {
  std::vector<Tile> tiles;
  for (std::size_t top = 0; top < height; top += rows) {
    const std::size_t bottom = std::min(top + rows, height);
    const cl_uint halo = top > 0 ? 1 : 0;
    const std::size_t in_rows = std::min(bottom + 1, height) - (top - halo);
    tiles.push_back({job.input().subspan((top - halo) * width, in_rows * width),
                     job.output().subspan(top * width, (bottom - top) * width), halo});
  }
  return tiles;
}

// Work-groups must divide a launch evenly. If only tiny ones divide the width, as when it is prime,
// this many columns are better left to a launch of their own.
std::size_t odd_columns(std::size_t width) {
  for (std::size_t group = 16; group <= 256; ++group) {
    if (width % group == 0) return 0;
  }
  return width > 256 ? width % 32 : 0;
}

// All that one tile needs on its way to the device and back. Its queue keeps the steps in order.
class Slot {
 public:
  Slot(lab::Job& job, std::size_t width, std::size_t rows, bool staged)
      : width_(width),
        odd_(odd_columns(width)),
        staged_(staged),
        queue_(job.context(), job.device()),
        in_(job.context(), CL_MEM_READ_ONLY, (rows + 2) * width * sizeof(cl_uint)),
        out_(job.context(), CL_MEM_WRITE_ONLY, rows * width * sizeof(cl_uint)),
        kernel_(job.kernel()) {
    kernel_.setArg(0, in_);
    kernel_.setArg(1, out_);
    kernel_.setArg(2, static_cast<cl_uint>(width));
    if (!staged) return;
    pinned_in_ = job.pinned((rows + 2) * width);
    pinned_out_ = job.pinned(rows * width);
  }

  void upload_and_blur(const Tile& tile) {
    if (staged_) lab::copy(tile.input, pinned_in_);
    queue_.enqueueWriteBuffer(in_, CL_FALSE, 0, tile.input.size_bytes(),
                              staged_ ? pinned_in_.data() : tile.input.data());
    kernel_.setArg(3, static_cast<cl_uint>(tile.input.size() / width_));
    kernel_.setArg(4, tile.halo);

    const std::size_t rows = tile.output.size() / width_;
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, {width_ - odd_, rows});
    if (odd_ > 0) queue_.enqueueNDRangeKernel(kernel_, {width_ - odd_, 0}, {odd_, rows});
  }

  void download(const Tile& tile) {
    queue_.enqueueReadBuffer(out_, CL_FALSE, 0, tile.output.size_bytes(),
                             staged_ ? pinned_out_.data() : tile.output.data());
  }

  // Without staging the host has nothing to do for a tile, so it need not wait for one.
  void copy_out(const Tile& tile) {
    if (!staged_) return;
    queue_.finish();
    lab::copy(pinned_out_.first(tile.output.size()), tile.output);
  }

  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

 private:
  std::size_t width_;
  std::size_t odd_;
  bool staged_;
  cl::CommandQueue queue_;
  cl::Buffer in_;
  cl::Buffer out_;
  cl::Kernel kernel_;
  std::span<cl_uint> pinned_in_;
  std::span<cl_uint> pinned_out_;
};

void stream(const std::vector<Tile>& tiles, std::vector<Slot>& ring) {
  const std::size_t slots = ring.size();
  if (slots == 0) return;
  const std::size_t count = tiles.size();
  const auto slot = [&](std::size_t tile) -> Slot& { return ring[tile % slots]; };
  for (std::size_t step = 0; step < count + slots - 1; ++step) {
    if (step < count) {
      slot(step).upload_and_blur(tiles[step]);
      slot(step).queue().flush();
    }
    // One tile late, so that on a FIFO copy engine no upload is stuck behind a waiting download.
    if (step >= 1 && step - 1 < count) {
      slot(step - 1).download(tiles[step - 1]);
      slot(step - 1).queue().flush();
    }
    // As late as can be: the next step needs this slot.
    if (step + 1 >= slots) slot(step + 1 - slots).copy_out(tiles[step + 1 - slots]);
  }
  for (const Slot& used : ring) used.queue().finish();
}

// With nothing to overlap, a flush or a copy could only add time.
void in_one_piece(const Tile& image, Slot& slot) {
  slot.upload_and_blur(image);
  slot.download(image);
  slot.queue().finish();
}

}  // namespace

void exercise(lab::Job& job) {
  const std::size_t width = job.parameter("width");
  const std::size_t height = job.parameter("height");
  if (height == 0) return;
  const bool pinned = job.parameter<bool>("pinned");
  const std::size_t rows = rows_per_tile(width, height, pinned);
  const std::vector<Tile> tiles = cut(job, width, height, rows);

  const bool staged = tiles.size() > 1 && !pinned;
  const std::size_t slots = staged ? 4 : 3;  // One for each engine, and one if the host has work.
  std::vector<Slot> ring;
  while (ring.size() < std::min(slots, tiles.size())) ring.emplace_back(job, width, rows, staged);

  job.timed([&] { tiles.size() > 1 ? stream(tiles, ring) : in_one_piece(tiles[0], ring[0]); });
}
