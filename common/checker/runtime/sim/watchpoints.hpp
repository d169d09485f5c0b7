#pragma once

#include <array>

#include "trace/region.hpp"

/// The processor's debug registers, which watch a few bytes exactly. Unlike page protection, they
/// do not affect the neighbouring bytes or system calls. Each thread has its own.
namespace overlap::runtime {

/// Each is empty, or is 1, 2, 4 or 8 bytes long and aligned to its size.
using WatchedWords = std::array<trace::ByteRange, 4>;

/// False on other processors than x86-64, under a debugger or Valgrind, and where ptrace is
/// forbidden. The first call tries a watchpoint out.
bool watchpoints_work();

/// Makes the calling thread's first access to each word call report_touch. It costs about 0.1 ms,
/// unless the thread watches these words already.
void set_watchpoints(const WatchedWords& words);
/// Sets the words that `adopt_watchpoints` gives to other threads.
void share_watchpoints(const WatchedWords& words);
/// Gives those words to the calling thread, if it is running the program's own code. A thread calls
/// this when it starts or wakes up, because that is how it is told to read a result. It also drops
/// the words of downloads that have ended: the C library blocks every signal in some functions, and
/// a hit there would kill the process.
void adopt_watchpoints();
/// Does that, and passes on the result of a wait.
inline auto after_waking(auto result) {
  adopt_watchpoints();
  return result;
}
/// A thread that spins or computes calls nothing in which it could adopt the words. These give them
/// to such threads, and take them away. They need the runtime's lock, and take milliseconds.
void watch_in_running_threads();
void stop_watching_in_running_threads();

/// How many hits, on all threads, were not reported because they may have been for a neighbour.
std::uint64_t ignored_hits();

/// While one exists, its thread may access watched words without a report.
class IgnoreWatchpoints {
 public:
  IgnoreWatchpoints();
  IgnoreWatchpoints(const IgnoreWatchpoints&) = delete;
  IgnoreWatchpoints& operator=(const IgnoreWatchpoints&) = delete;
  ~IgnoreWatchpoints();

 private:
  bool was_ignoring_;
};

/// Reinstalls the signal handler, which PoCL's compiler replaces when it first runs.
void keep_watchpoint_handler();

}  // namespace overlap::runtime
