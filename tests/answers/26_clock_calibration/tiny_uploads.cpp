// lesson: 26_clock_calibration
// expect: passes
//
// Takes QUEUED from an upload of four bytes, where the solution has a marker.

#include <lab/lab.hpp>

namespace {

double host_now() { return static_cast<double>(lab::Clock::now().time_since_epoch().count()); }

// One moment on both clocks, in nanoseconds.
struct Anchor {
  cl_ulong device = 0;
  double host = 0;
  double error = 0;  // The most by which `host` can be wrong.
};

// Reads the device's clock between two readings of the host's. It happened somewhere in between,
// so the middle is wrong by at most half the gap.
Anchor sample(const cl::Device& device, cl::CommandQueue& queue) {
  cl_ulong stamp = 0;
  cl_ulong unrelated_clock = 0;
  double before = host_now();
  const cl_int status = clGetDeviceAndHostTimer(device(), &stamp, &unrelated_clock);
  double after = host_now();

  if (status != CL_SUCCESS) {
    // QUEUED is stamped during the enqueue, so the wait can stay outside the gap.
    static constexpr cl_uint word = 0;
    const cl::Buffer tiny(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_ONLY, sizeof(word));
    cl::Event sent;
    before = host_now();
    queue.enqueueWriteBuffer(tiny, CL_FALSE, 0, sizeof(word), &word, nullptr, &sent);
    after = host_now();
    sent.wait();
    stamp = sent.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
  }
  return {.device = stamp, .host = (before + after) / 2, .error = (after - before) / 2};
}

// A delay can only widen the gap, so the narrowest of many is the best.
Anchor anchor(const cl::Device& device, cl::CommandQueue& queue) {
  Anchor best = sample(device, queue);
  for (int i = 1; i < 100; ++i) {
    const Anchor next = sample(device, queue);
    if (next.error < best.error) best = next;
  }
  return best;
}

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
  const Anchor before = anchor(job.device(), queue);
  const std::vector<cl_ulong> stamps = run(job, queue);
  const Anchor after = anchor(job.device(), queue);

  // Host nanoseconds in one of the device's. Stamps are subtracted before they become doubles.
  const double pace =
      (after.host - before.host) / static_cast<double>(after.device - before.device);
  std::vector<double> ends;
  for (const cl_ulong stamp : stamps) {
    ends.push_back(before.host + pace * static_cast<double>(stamp - before.device));
  }
  job.answer("ends_ns", ends);

  // Between two points, a line is no further out than the worse of them. A stamp hides a tick.
  const auto tick = job.device().getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>();
  job.answer("error_ns", std::max(before.error, after.error) + static_cast<double>(tick));
}
