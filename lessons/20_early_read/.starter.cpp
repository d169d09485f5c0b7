// lesson: 20_early_read
//
// Each chunk's results land in its slot's host memory, and job.consume() turns them into the
// output. The program finishes every queue before it returns, and the output is wrong.
//
// Consume each chunk only when the host knows that it has arrived. Consuming is the slowest stage,
// so keep the device working meanwhile: the span must stay within 1.4 times the floor.

#include <lab/lab.hpp>

namespace {

struct Slot {
  explicit Slot(lab::Job& job)
      : queue(job.context(), job.device()),
        data(job.context(), CL_MEM_READ_WRITE, job.slot_bytes()),
        results(job.pinned(job.slot_bytes() / sizeof(cl_uint))) {}

  cl::CommandQueue queue;
  cl::Buffer data;
  std::span<cl_uint> results;  // Host memory, where the slot's downloads land.
};

void send(lab::Job& job, cl::Kernel& kernel, Slot& slot, const lab::Chunk& chunk) {
  slot.queue.enqueueWriteBuffer(slot.data, CL_FALSE, 0, chunk.bytes(), job.input(chunk).data());
  kernel.setArg(0, slot.data);
  slot.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(chunk.count));
  slot.queue.enqueueReadBuffer(slot.data, CL_FALSE, 0, chunk.bytes(), slot.results.data());
  slot.queue.flush();
}

}  // namespace

void exercise(lab::Job& job) {
  cl::Kernel kernel = job.kernel("scramble_in_place");
  kernel.setArg(1, job.rounds());
  std::array slots{Slot(job), Slot(job), Slot(job), Slot(job)};

  for (const lab::Chunk& chunk : job.chunks()) {
    Slot& slot = slots[chunk.index % slots.size()];
    send(job, kernel, slot, chunk);
    // TODO: What does slot.results hold at this moment? When is the best time to ask for it?
    job.consume(chunk, slot.results);
  }

  for (Slot& slot : slots) slot.queue.finish();
}
