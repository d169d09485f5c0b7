// lesson: 31_staging

#include <lab/lab.hpp>

namespace {

// All that one chunk needs on its way to the device and back.
class Slot {
 public:
  Slot(lab::Job& job, std::span<cl_uint> pinned)
      : queue_(job.context(), job.device()),
        in_(job.context(), CL_MEM_READ_ONLY, job.slot_bytes()),
        out_(job.context(), CL_MEM_WRITE_ONLY, job.slot_bytes()),
        pinned_(pinned) {}

  // Takes a new chunk, and runs `meanwhile` during the copy.
  void copy_in(std::span<const cl_uint> input, std::span<cl_uint> output,
               const std::function<void()>& meanwhile) {
    lab::copy(input, pinned_, lab::NextUse::upload, meanwhile);
    owed_ = output;
  }

  void start(cl::Kernel& kernel) {
    if (owed_.empty()) return;
    queue_.enqueueWriteBuffer(in_, CL_FALSE, 0, owed_.size_bytes(), pinned_.data());
    kernel.setArg(0, in_);
    kernel.setArg(1, out_);
    queue_.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(owed_.size()));
    queue_.enqueueReadBuffer(out_, CL_FALSE, 0, owed_.size_bytes(), pinned_.data());
    queue_.flush();
  }

  void wait() { queue_.finish(); }

  // Delivers the results, which frees the slot, and runs `meanwhile` during the copy.
  void copy_out(const std::function<void()>& meanwhile) {
    lab::copy(pinned_.first(owed_.size()), owed_, lab::NextUse::later, meanwhile);
    owed_ = {};
  }

 private:
  cl::CommandQueue queue_;
  cl::Buffer in_;
  cl::Buffer out_;
  std::span<cl_uint> pinned_;  // Holds the chunk's input, and then its results.
  std::span<cl_uint> owed_;    // Where the results belong. Empty if the slot is free.
};

}  // namespace

void exercise(lab::Job& job) {
  cl::Kernel kernel = job.kernel();
  kernel.setArg(2, job.rounds());
  // A slot for each of the three engines to work on, and one for the host.
  constexpr std::size_t slots = 4;
  // Each pinned allocation has a large fixed cost, so the slots share one.
  const std::size_t count = job.slot_bytes() / sizeof(cl_uint);
  const std::span<cl_uint> pinned = job.pinned(slots * count);
  std::vector<Slot> ring;
  for (std::size_t i = 0; i < slots; ++i) ring.emplace_back(job, pinned.subspan(i * count, count));

  job.timed([&] {
    const std::vector<lab::Chunk>& chunks = job.chunks();
    // The last steps take an empty chunk, while the real ones drain from the ring.
    for (std::size_t i = 0; i < chunks.size() + slots - 1; ++i) {
      const lab::Chunk chunk = i < chunks.size() ? chunks[i] : lab::Chunk();
      Slot& newest = ring[i % slots];
      Slot& oldest = ring[(i + 1) % slots];
      // The calls for one slot are made while other threads copy for the other.
      newest.copy_in(job.input(chunk), job.output(chunk), [&] { oldest.wait(); });
      oldest.copy_out([&] { newest.start(kernel); });
    }
  });
}
