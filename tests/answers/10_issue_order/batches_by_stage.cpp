// lesson: 10_issue_order
// expect: passes
//
// Three uploads, three kernels, three downloads, and again.

#include <lab/lab.hpp>

namespace {

class Pipeline {
 public:
  explicit Pipeline(lab::Job& job) : job_(job), kernel_(job.kernel()) {
    kernel_.setArg(2, job.rounds());
    for (Slot& slot : slots_) {
      slot = {cl::CommandQueue(job.context(), job.device()),
              cl::Buffer(job.context(), CL_MEM_READ_ONLY, job.slot_bytes()),
              cl::Buffer(job.context(), CL_MEM_WRITE_ONLY, job.slot_bytes())};
    }
  }

  void upload(const lab::Chunk& chunk) {
    auto& [queue, in, out] = slot_of(chunk);
    queue.enqueueWriteBuffer(in, CL_FALSE, 0, chunk.bytes(), job_.input(chunk).data());
  }

  void compute(const lab::Chunk& chunk) {
    auto& [queue, in, out] = slot_of(chunk);
    kernel_.setArg(0, in);
    kernel_.setArg(1, out);
    queue.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(chunk.count));
  }

  void download(const lab::Chunk& chunk) {
    auto& [queue, in, out] = slot_of(chunk);
    queue.enqueueReadBuffer(out, CL_FALSE, 0, chunk.bytes(), job_.output(chunk).data());
  }

  void finish() {
    for (Slot& slot : slots_) slot.queue.flush();
    for (Slot& slot : slots_) slot.queue.finish();
  }

 private:
  struct Slot {
    cl::CommandQueue queue;
    cl::Buffer in;
    cl::Buffer out;
  };

  Slot& slot_of(const lab::Chunk& chunk) { return slots_[chunk.index % slots_.size()]; }

  lab::Job& job_;
  cl::Kernel kernel_;
  std::array<Slot, 3> slots_;
};

}  // namespace

void exercise(lab::Job& job) {
  Pipeline pipeline(job);
  const std::vector<lab::Chunk>& chunks = job.chunks();

  for (std::size_t first = 0; first < chunks.size(); first += 3) {
    const auto batch =
        std::span(chunks).subspan(first, std::min<std::size_t>(3, chunks.size() - first));
    for (const lab::Chunk& chunk : batch) pipeline.upload(chunk);
    for (const lab::Chunk& chunk : batch) pipeline.compute(chunk);
    for (const lab::Chunk& chunk : batch) pipeline.download(chunk);
  }
  pipeline.finish();
}
