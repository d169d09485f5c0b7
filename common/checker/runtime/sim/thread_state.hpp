#pragma once

#include <sys/types.h>

#include "trace/trace.hpp"

/// What Linux says of this process's threads. None of it depends on the machine's load.
namespace overlap::runtime {

/// Processor time after which a thread that has not waited is taken to be spinning.
inline constexpr std::chrono::milliseconds spin_time{300};

struct ThreadState {
  bool gone = true;
  bool asleep = true;  ///< Waiting or gone. One that only lacks a core is neither.
  trace::Time used{};
  std::uint64_t blocked_signals = 0;  ///< Without the real-time ones.

  [[nodiscard]] bool blocks(int signal) const {
    return (blocked_signals >> (signal - 1) & 1U) != 0;
  }
};
ThreadState state_of(pid_t thread);
/// Whether the thread is blocked with no timeout, and only a thread of this process could wake it.
bool waits_for_another_thread(pid_t thread);
clockid_t processor_clock_of(pid_t thread);
/// Exact, unlike ThreadState::used.
trace::Time processor_time_of(pid_t thread);

pid_t this_thread();
std::vector<pid_t> all_threads();
/// How many threads there are. It is quick to ask for.
std::uint64_t thread_count();

/// The processor time that all threads have used.
trace::Time process_time();

}  // namespace overlap::runtime
