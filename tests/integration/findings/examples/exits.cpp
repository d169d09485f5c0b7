#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "setup.hpp"

namespace examples {
namespace {

// [queue_only_released]
void queue_only_released(Setup& s) {
  const cl::CommandQueue queue(s.context, s.device);
  queue.enqueueNDRangeKernel(s.twice, cl::NullRange, count);
}
// [queue_only_released]

// [queue_finished]
void queue_finished(Setup& s) {
  const cl::CommandQueue queue(s.context, s.device);
  queue.enqueueNDRangeKernel(s.twice, cl::NullRange, count);
  queue.finish();
}
// [queue_finished]

// The loop uploads the input of a round that never comes.
void uploads_one_round_ahead(Setup& s) {
  static std::array<cl_int, count> input;
  const cl::CommandQueue queue(s.context, s.device);
  for (int round = 0; round < 3; ++round) {
    queue.enqueueNDRangeKernel(s.twice, cl::NullRange, count);
    queue.enqueueReadBuffer(s.out, CL_TRUE, 0, size, s.output.data());
    if (round < 2 || !s.fixed) queue.enqueueWriteBuffer(s.in, CL_FALSE, 0, size, input.data());
  }
}

// Nearly all of the time is spent in OpenCL calls, so that is where the handler runs.
void handler_exits(Setup& s) {
  Numbers numbers(64 * count);
  const cl::Buffer large(s.context, CL_MEM_READ_WRITE, 64 * size);
  s.uploads.enqueueWriteBuffer(large, CL_TRUE, 0, 64 * size, numbers.data());
  // NOLINTNEXTLINE(bugprone-signal-handler): it is not safe, but many programs do it.
  std::signal(SIGALRM, [](int) { std::exit(0); });
  ualarm(100'000, 0);
  for (;;) s.uploads.enqueueWriteBuffer(large, CL_TRUE, 0, 64 * size, numbers.data());
}

void handler_exits_with_a_static_queue(Setup& s) {
  static const cl::CommandQueue released_at_exit(s.context, s.device);
  handler_exits(s);
}

const Family exits_family{
    {"handler_exits", "-", handler_exits},
    {"handler_exits_with_a_static_queue", "-", handler_exits_with_a_static_queue},
    {"queue_only_released", "unfinished", queue_only_released, queue_finished},
    {"uploads_one_round_ahead", "unfinished", uploads_one_round_ahead}};

}  // namespace
}  // namespace examples
