// lesson: 02_event_times
//
// First put your three calls of lesson 01 between the readings of the stopwatch, and check the
// lesson: the kernel will seem to cost nothing. Then report what the device saw instead. Keep to
// one upload, one kernel and one download.

#include <lab/lab.hpp>

namespace {

// The nanoseconds that a command spent in each state on its way to being complete.
struct Times {
  double queued = 0;     // Enqueued, but not yet sent to the device.
  double submitted = 0;  // Sent, but not yet started.
  double running = 0;
};

void report(lab::Job& job, const std::string& stage, const Times& times) {
  job.answer(stage, {times.queued, times.submitted, times.running});
}

Times stopwatch(lab::Clock::time_point start, lab::Clock::time_point end) {
  return {.running = static_cast<double>((end - start).count())};
}

// TODO: Write `Times times_of(const cl::Event& event)`. A stamp is read like this:
//   const cl_ulong end = event.getProfilingInfo<CL_PROFILING_COMMAND_END>();

}  // namespace

void exercise(lab::Job& job) {
  const std::span<const cl_uint> input = job.input();
  const std::span<cl_uint> output = job.output();
  if (input.empty()) return;

  const cl::Buffer in(job.context(), CL_MEM_READ_ONLY, input.size_bytes());
  const cl::Buffer out(job.context(), CL_MEM_WRITE_ONLY, output.size_bytes());
  cl::Kernel kernel = job.kernel();
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  kernel.setArg(2, job.rounds());

  // TODO: A queue keeps stamps only if a third argument, its properties, asks for them.
  cl::CommandQueue queue(job.context(), job.device());

  const auto t0 = lab::Clock::now();
  // TODO: The upload, blocking.
  const auto t1 = lab::Clock::now();
  // TODO: The kernel.
  const auto t2 = lab::Clock::now();
  // TODO: The download, blocking.
  const auto t3 = lab::Clock::now();

  // TODO: Report from each command's event instead. To get one, add arguments to its call:
  //   a transfer ends with    nullptr, &event
  //   a launch ends with      cl::NullRange, nullptr, &event
  report(job, "upload", stopwatch(t0, t1));
  report(job, "kernel", stopwatch(t1, t2));
  report(job, "download", stopwatch(t2, t3));
}
