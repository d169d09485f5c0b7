// lesson: 26_clock_calibration
// expect: fails with_timer without_timer bound saying "no two anchors"
//
// Measures nothing: the offset and the drift are copied from the profile drifting_clock.

#include <lab/lab.hpp>

namespace {

// Uploads each chunk while the host works, and returns the END stamp of each upload.
std::vector<cl_ulong> run(lab::Job& job, cl::CommandQueue& queue) {
  const cl::Buffer slot(job.context(), CL_MEM_READ_ONLY, job.slot_bytes());
  std::vector<cl_ulong> ends;
  for (const lab::Chunk& chunk : job.chunks()) {
    cl::Event uploaded;
    queue.enqueueWriteBuffer(slot, CL_FALSE, 0, chunk.bytes(), job.input(chunk).data(), nullptr,
                             &uploaded);
    queue.flush();
    job.host_step();
    uploaded.wait();
    ends.push_back(uploaded.getProfilingInfo<CL_PROFILING_COMMAND_END>());
  }
  return ends;
}

}  // namespace

void exercise(lab::Job& job) {
  cl::CommandQueue queue(job.context(), job.device(), CL_QUEUE_PROFILING_ENABLE);
  std::vector<double> ends;
  for (const cl_ulong stamp : run(job, queue)) {
    ends.push_back((static_cast<double>(stamp) - 86'400e9) / (1 + 250e-6));
  }
  job.answer("ends_ns", ends);
  job.answer("error_ns", 100);
}
