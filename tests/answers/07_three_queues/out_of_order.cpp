// lesson: 07_three_queues
// expect: fails overlap saying "only in-order queues"
//
// Leaves the overlap to one out-of-order queue, which many drivers run in order.

#include <lab/lab.hpp>

namespace {

struct Slot {
  explicit Slot(const lab::Job& job)
      : in(job.context(), CL_MEM_READ_ONLY, job.slot_bytes()),
        out(job.context(), CL_MEM_WRITE_ONLY, job.slot_bytes()) {}

  cl::Buffer in;
  cl::Buffer out;
  std::vector<cl::Event> last;
};

}  // namespace

void exercise(lab::Job& job) {
  cl::Kernel kernel = job.kernel();
  kernel.setArg(2, job.rounds());
  std::array slots{Slot(job), Slot(job), Slot(job)};

  std::vector<cl::CommandQueue> queues;
  queues.emplace_back(job.context(), job.device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

  for (const lab::Chunk& chunk : job.chunks()) {
    Slot& slot = slots[chunk.index % slots.size()];
    kernel.setArg(0, slot.in);
    kernel.setArg(1, slot.out);

    cl::Event event;
    queues[0].enqueueWriteBuffer(slot.in, CL_FALSE, 0, chunk.bytes(), job.input(chunk).data(),
                                 &slot.last, &event);
    slot.last = {event};
    queues[0].enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(chunk.count), cl::NullRange,
                                   &slot.last, &event);
    slot.last = {event};
    queues[0].enqueueReadBuffer(slot.out, CL_FALSE, 0, chunk.bytes(), job.output(chunk).data(),
                                &slot.last, &event);
    slot.last = {event};
  }

  for (cl::CommandQueue& queue : queues) queue.flush();
  for (cl::CommandQueue& queue : queues) queue.finish();
}
