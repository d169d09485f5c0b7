// lesson: 15_polling
//
// Each chunk's key is the first result of the chunk before, so the device does one chunk at a time,
// and some take far longer than others. The host has a few hundred small steps of its own to do:
// job.host_step() does one, and job.host_steps_left() counts them.
//
// Do those steps while the device works, and come within 1.2 times the floor. Two rules. While
// steps are left, never block on a command that you have not seen complete. And seeing is not
// synchronizing: wait for a download before you use its results.
//
// In one run a download fails. Your loop must stop asking then, and the exercise may throw.

#include <lab/lab.hpp>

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

    // TODO: Do steps for as long as the download is under way. This call asks, without blocking:
    //   downloaded.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>()
    // It gives CL_QUEUED (3), CL_SUBMITTED (2), CL_RUNNING (1), CL_COMPLETE (0), or an error (< 0).
    downloaded.wait();
    key = job.output(chunk).front();
  }

  job.host_work();  // Whatever steps are left.
}
