// lesson: 31_staging
//
// This is the pipeline of lesson 07, but the job's input and output are now ordinary memory, and
// the overlap is gone. Do the driver's staging yourself, and do it better.
//
//   job.pinned(count)     gives `count` elements of pinned memory, as a std::span<cl_uint>
//   lab::copy(from, to)   copies one span to the start of another, on all the host's cores
//
// Make every copy with lab::copy. The test cannot see any other, and will not count it.

#include <lab/lab.hpp>

struct Slot {
  explicit Slot(lab::Job& job)
      : queue(job.context(), job.device()),
        in(job.context(), CL_MEM_READ_ONLY, job.slot_bytes()),
        out(job.context(), CL_MEM_WRITE_ONLY, job.slot_bytes()) {}

  cl::CommandQueue queue;
  cl::Buffer in;
  cl::Buffer out;
  // TODO: Add pinned memory for a chunk. job.pinned() counts elements, and slot_bytes() bytes.
};

void exercise(lab::Job& job) {
  cl::Kernel kernel = job.kernel();
  kernel.setArg(2, job.rounds());
  std::array ring{Slot(job), Slot(job), Slot(job)};

  // Only this part is timed: a real program would make its ring once, and use it for many jobs.
  job.timed([&] {
    for (const lab::Chunk& chunk : job.chunks()) {
      Slot& slot = ring[chunk.index % ring.size()];

      // TODO: Transfer from and to the slot's pinned memory. When may the host fill it, and when
      // may it read the results?
      slot.queue.enqueueWriteBuffer(slot.in, CL_FALSE, 0, chunk.bytes(), job.input(chunk).data());
      kernel.setArg(0, slot.in);
      kernel.setArg(1, slot.out);
      slot.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(chunk.count));
      slot.queue.enqueueReadBuffer(slot.out, CL_FALSE, 0, chunk.bytes(), job.output(chunk).data());
      slot.queue.flush();
    }
    for (Slot& slot : ring) slot.queue.finish();
  });
}
