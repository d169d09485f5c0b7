// lesson: 01_serial
// expect: passes
//
// Moves the data through maps, and rounds the launch up to whole work-groups in padded buffers.

#include <lab/lab.hpp>

void exercise(lab::Job& job) {
  const std::span<const cl_uint> input = job.input();
  const std::span<cl_uint> output = job.output();
  if (input.empty()) return;  // OpenCL has no empty buffers.

  const std::size_t items = (input.size() + 63) / 64 * 64;
  cl::Buffer in(job.context(), CL_MEM_READ_ONLY, items * sizeof(cl_uint));
  cl::Buffer out(job.context(), CL_MEM_WRITE_ONLY, items * sizeof(cl_uint));
  cl::CommandQueue queue(job.context(), job.device());

  cl::Kernel kernel = job.kernel();
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  kernel.setArg(2, job.rounds());

  cl::copy(queue, input.begin(), input.end(), in);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(items), cl::NDRange(64));
  cl::copy(queue, out, output.begin(), output.end());
}
