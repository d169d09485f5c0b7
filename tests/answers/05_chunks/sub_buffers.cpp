// lesson: 05_chunks
// expect: passes
//
// One allocation in two halves, with a chunk rounded down to whole pages to align the second.

#include <lab/lab.hpp>

void exercise(lab::Job& job) {
  const std::span<const cl_uint> input = job.input();
  const std::span<cl_uint> output = job.output();
  if (input.empty()) return;

  const std::size_t half = job.memory_limit() / 2 / 4096 * 4096;
  const std::size_t capacity = half / sizeof(cl_uint);
  cl::Buffer both(job.context(), CL_MEM_READ_WRITE, 2 * half);
  const cl_buffer_region lower{0, half};
  const cl_buffer_region upper{half, half};
  const cl::Buffer in = both.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &lower);
  const cl::Buffer out = both.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &upper);
  cl::CommandQueue queue(job.context(), job.device());

  cl::Kernel kernel = job.kernel();
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  kernel.setArg(2, job.rounds());

  for (std::size_t first = 0; first < input.size(); first += capacity) {
    const std::size_t count = std::min(capacity, input.size() - first);
    const std::size_t bytes = count * sizeof(cl_uint);

    // The host's pointers move on. On the device, every chunk starts at offset 0.
    queue.enqueueWriteBuffer(in, CL_FALSE, 0, bytes, &input[first]);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(count));
    queue.enqueueReadBuffer(out, CL_FALSE, 0, bytes, &output[first]);
  }
  queue.finish();
}
