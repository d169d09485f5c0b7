#pragma once

#include <ucontext.h>

namespace overlap::runtime {

/// Calls `work` in a signal handler on each of the program's other threads that is running, and
/// waits for that. It leaves out a thread that sleeps or blocks signals, and it never interrupts a
/// system call. It takes a tick of the system's clock, and needs the runtime's lock.
void call_in_running_threads(void (*work)(const ucontext_t& interrupted));

}  // namespace overlap::runtime
