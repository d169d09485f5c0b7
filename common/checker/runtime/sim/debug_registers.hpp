#pragma once

#include "runtime/sim/watchpoints.hpp"

/// Access to the calling thread's debug registers. Both functions may run in a signal handler.
///
/// Distributions deny perf_event_open to ordinary users, but let them use ptrace on their own
/// processes. So a helper process attaches to the thread, sets the registers and detaches at once.
/// The registers keep their values, and the program stays free for a debugger or LeakSanitizer.
namespace overlap::runtime {

/// Returns whether it could.
bool write_debug_registers(const WatchedWords& words);

/// Disables the registers that caused the last trap, and returns a bit for each.
unsigned disable_hit_registers();
/// Whether a thread is in one of these calls. It sleeps there, but needs nothing from the program.
bool debug_registers_are_busy();

}  // namespace overlap::runtime
