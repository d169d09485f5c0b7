// lesson: 03_non_blocking
//
// The host has work of its own, which needs nothing from the device. With the calls of lesson 01
// the two take turns. Make them work at the same time, so that the span is within 1.15 times the
// host's work alone. Do it without starting a thread.

#include <lab/lab.hpp>

void exercise(lab::Job& job) {
  const std::span<const cl_uint> input = job.input();
  const std::span<cl_uint> output = job.output();
  if (input.empty()) return;

  const cl::Buffer in(job.context(), CL_MEM_READ_ONLY, input.size_bytes());
  const cl::Buffer out(job.context(), CL_MEM_WRITE_ONLY, output.size_bytes());
  cl::CommandQueue queue(job.context(), job.device());

  cl::Kernel kernel = job.kernel();
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  kernel.setArg(2, job.rounds());

  // TODO: Put your three calls of lesson 01 here, and check the lesson to see their timeline.
  // Then get all three commands going, without waiting for any of them.

  job.host_work();

  // TODO: The output must still be complete when this function returns.
}
