// lesson: 03_non_blocking
// expect: fails overlap saying "without a thread"
//
// Keeps the blocking calls, and gives the host's work a thread.

#include <lab/lab.hpp>
#include <thread>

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

  std::thread worker([&] { job.host_work(); });
  queue.enqueueWriteBuffer(in, CL_TRUE, 0, input.size_bytes(), input.data());
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(input.size()));
  queue.enqueueReadBuffer(out, CL_TRUE, 0, output.size_bytes(), output.data());
  worker.join();
}
