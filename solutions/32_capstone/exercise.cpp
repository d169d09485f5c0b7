// lesson: 32_capstone

#include <cmath>
#include <lab/lab.hpp>
#include <utility>

namespace {

// A band of whole rows. An empty tile stands for no tile.
struct Tile {
  std::span<const cl_uint> input;  // With its halo rows.
  std::span<cl_uint> output;
  cl_uint halo = 0;  // The rows of `input` that lie above the band: none at the top of the image.
};

// Below these sizes, a pipeline saves less time than it costs. A pageable image must be larger,
// because it also has to pay for pinning the slots.
bool worth_a_pipeline(std::size_t image_bytes, bool pinned) {
  return image_bytes >= (pinned ? 2'000'000 : 8'000'000);
}

// Each tile costs some latency, which favours large tiles. Filling the pipeline and pinning its
// slots favour small ones. The total is least if a tile grows as the square root of the image.
std::size_t tile_bytes(std::size_t image_bytes, bool pinned) {
  const double scale = pinned ? 512 << 10 : 8 << 10;  // Measured on an H100.
  const auto image = static_cast<double>(image_bytes);
  // A driver pins in steps of a few megabytes, so a tile of less than one saves little pinning.
  const double ideal = std::max(std::sqrt(image * scale), 1e6);
  const double fewest_tiles = pinned ? 12 : 16;
  constexpr double smallest = 512 << 10;
  return static_cast<std::size_t>(std::max(smallest, std::min(ideal, image / fewest_tiles)));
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

// All that one tile needs on its way to the device and back. Its queue keeps the steps in order.
class Slot {
 public:
  // Without `pinned` memory, the slot transfers directly from and to the image.
  Slot(lab::Job& job, std::size_t width, std::size_t rows, std::span<cl_uint> pinned = {})
      : width_(width),
        staged_(!pinned.empty()),
        queue_(job.context(), job.device()),
        in_(job.context(), CL_MEM_READ_ONLY, (rows + 2) * width * sizeof(cl_uint)),
        out_(job.context(), CL_MEM_WRITE_ONLY, rows * width * sizeof(cl_uint)),
        kernel_(job.kernel()),
        pinned_(pinned) {
    kernel_.setArg(0, in_);
    kernel_.setArg(1, out_);
    kernel_.setArg(2, static_cast<cl_uint>(width));
  }

  // Takes a new tile, and runs `meanwhile` during the copy.
  void copy_in(const Tile& tile, const std::function<void()>& meanwhile) {
    tile_ = tile;
    if (!staged_) return meanwhile();
    lab::copy(tile_.input, pinned_, lab::NextUse::upload, meanwhile);
  }

  void upload_and_blur() {
    if (tile_.input.empty()) return;
    queue_.enqueueWriteBuffer(in_, CL_FALSE, 0, tile_.input.size_bytes(),
                              staged_ ? pinned_.data() : tile_.input.data());
    kernel_.setArg(3, static_cast<cl_uint>(tile_.input.size() / width_));
    kernel_.setArg(4, tile_.halo);
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, {width_, tile_.output.size() / width_});
  }

  void download() {
    if (tile_.input.empty()) return;
    queue_.enqueueReadBuffer(out_, CL_FALSE, 0, tile_.output.size_bytes(),
                             staged_ ? pinned_.data() : tile_.output.data());
  }

  // Without staging the host has nothing to do for a tile, so it need not wait for one.
  void wait() {
    if (staged_) queue_.finish();
  }

  // Delivers the result, which frees the slot, and runs `meanwhile` during the copy.
  void copy_out(const std::function<void()>& meanwhile) {
    const std::span<cl_uint> output = std::exchange(tile_, {}).output;
    if (!staged_) return meanwhile();
    lab::copy(pinned_.first(output.size()), output, lab::NextUse::later, meanwhile);
  }

  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

 private:
  std::size_t width_;
  bool staged_;
  cl::CommandQueue queue_;
  cl::Buffer in_;
  cl::Buffer out_;
  cl::Kernel kernel_;
  std::span<cl_uint> pinned_;  // Holds the tile's input, and then its result.
  Tile tile_;
};

constexpr std::size_t slots = 4;  // One for each engine, and one for the host.

void stream(const std::vector<Tile>& tiles, std::vector<Slot>& ring) {
  // The last steps take an empty tile, while the real ones drain from the ring.
  for (std::size_t step = 0; step < tiles.size() + slots - 1; ++step) {
    // The slot that took its tile `age` steps ago.
    const auto slot = [&](std::size_t age) -> Slot& { return ring[(step + slots - age) % slots]; };
    slot(0).copy_in(step < tiles.size() ? tiles[step] : Tile(), [&] {
      // The upload of slot(1) is already enqueued, so a FIFO copy engine runs it before this.
      slot(2).download();
      slot(2).queue().flush();
      slot(3).wait();
    });
    slot(3).copy_out([&] {
      slot(0).upload_and_blur();
      slot(0).queue().flush();
    });
  }
  for (const Slot& used : ring) used.queue().finish();
}

void one_at_a_time(const std::vector<Tile>& tiles, Slot& slot) {
  for (const Tile& tile : tiles) {
    slot.copy_in(tile, [] {});
    slot.upload_and_blur();
    slot.download();
  }
  slot.queue().finish();
}

}  // namespace

void exercise(lab::Job& job) {
  const std::size_t width = job.parameter("width");
  const std::size_t height = job.parameter("height");
  if (height == 0) return;
  const bool pinned = job.parameter<bool>("pinned");
  const std::size_t row_bytes = width * sizeof(cl_uint);
  const std::size_t image_bytes = height * row_bytes;

  if (!worth_a_pipeline(image_bytes, pinned)) {
    // As few tiles as the device's memory allows, which is usually one.
    const std::size_t rows = std::min(height, job.memory_limit() / (2 * row_bytes) - 1);
    const std::vector<Tile> tiles = cut(job, width, height, rows);
    Slot slot(job, width, rows);
    return job.timed([&] { one_at_a_time(tiles, slot); });
  }

  const std::size_t rows = (tile_bytes(image_bytes, pinned) + row_bytes - 1) / row_bytes;
  const std::vector<Tile> tiles = cut(job, width, height, rows);
  const std::size_t count = pinned ? 0 : (rows + 2) * width;
  const std::span<cl_uint> staging = pinned ? std::span<cl_uint>() : job.pinned(slots * count);
  std::vector<Slot> ring;
  for (std::size_t i = 0; i < slots; ++i) {
    ring.emplace_back(job, width, rows, staging.subspan(i * count, count));
  }
  job.timed([&] { stream(tiles, ring); });
}
