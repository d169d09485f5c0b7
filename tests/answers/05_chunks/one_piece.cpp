// lesson: 05_chunks
// expect: fails memory saying "job.memory_limit()"
//
// The whole job at once, as in the lessons before.

#include <lab/lab.hpp>

void exercise(lab::Job& job) {
  const std::span<const cl_uint> input = job.input();
  const std::span<cl_uint> output = job.output();
  if (input.empty()) return;

  const std::size_t capacity = input.size();
  const cl::Buffer in(job.context(), CL_MEM_READ_ONLY, capacity * sizeof(cl_uint));
  const cl::Buffer out(job.context(), CL_MEM_WRITE_ONLY, capacity * sizeof(cl_uint));
  cl::CommandQueue queue(job.context(), job.device());

  cl::Kernel kernel = job.kernel();
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  kernel.setArg(2, job.rounds());

  queue.enqueueWriteBuffer(in, CL_FALSE, 0, input.size_bytes(), input.data());
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(input.size()));
  queue.enqueueReadBuffer(out, CL_FALSE, 0, output.size_bytes(), output.data());

  queue.finish();
}
