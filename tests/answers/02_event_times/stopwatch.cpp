// lesson: 02_event_times
// expect: fails running waiting saying "times the call, not the command"
//
// The calls of lesson 01 between the readings of the stopwatch, and nothing more.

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

  cl::CommandQueue queue(job.context(), job.device());

  const auto t0 = lab::Clock::now();
  queue.enqueueWriteBuffer(in, CL_TRUE, 0, input.size_bytes(), input.data());
  const auto t1 = lab::Clock::now();
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(input.size()));
  const auto t2 = lab::Clock::now();
  queue.enqueueReadBuffer(out, CL_TRUE, 0, output.size_bytes(), output.data());
  const auto t3 = lab::Clock::now();

  report(job, "upload", stopwatch(t0, t1));
  report(job, "kernel", stopwatch(t1, t2));
  report(job, "download", stopwatch(t2, t3));
}
