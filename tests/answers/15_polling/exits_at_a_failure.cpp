// lesson: 15_polling
// expect: passes
//
// Compares with CL_COMPLETE too, but looks for an error first, and gives up at one.

#include <cstdlib>
#include <lab/lab.hpp>

namespace {

bool in_flight(const cl::Event& event) {
  const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status < 0) std::exit(EXIT_FAILURE);
  return status != CL_COMPLETE;
}

}  // namespace

void exercise(lab::Job& job) {
  cl::CommandQueue queue(job.context(), job.device());
  cl::Buffer data(job.context(), CL_MEM_READ_WRITE, job.slot_bytes());
  cl::Kernel kernel = job.kernel("scramble_with_key");
  kernel.setArg(0, data);
  kernel.setArg(1, data);

  cl_uint key = 0;
  for (const lab::Chunk& chunk : job.chunks()) {
    kernel.setArg(2, chunk.rounds);
    kernel.setArg(3, key);
    cl::Event downloaded;
    queue.enqueueWriteBuffer(data, CL_FALSE, 0, chunk.bytes(), job.input(chunk).data());
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(chunk.count));
    queue.enqueueReadBuffer(data, CL_FALSE, 0, chunk.bytes(), job.output(chunk).data(), nullptr,
                            &downloaded);

    // Asking flushes nothing, so without this the answer could be CL_QUEUED for ever.
    queue.flush();
    while (job.host_steps_left() > 0 && in_flight(downloaded)) job.host_step();

    // Nor does asking synchronize. The wait does, and it throws if the download failed.
    downloaded.wait();
    key = job.output(chunk).front();
  }

  job.host_work();  // Whatever steps are left.
}
