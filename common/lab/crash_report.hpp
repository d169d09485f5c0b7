#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace lab {

/// After this call, the process writes a CrashReport file if it crashes, has an uncaught exception,
/// calls exit, or uses `cpu_seconds` of processor time (0 means no limit).
void install_crash_handlers(int cpu_seconds);

/// Protects the whole pages of `guard`. The report of a crash there has the text `explanation`.
void protect(std::span<std::byte> guard, std::string explanation);

/// Ends the process with SIGFPE. `meaning` completes the sentence "That signal means ...".
[[noreturn]] void crash_in_arithmetic(const char* meaning);

/// Records whether the exercise's own code is running. An exception at any other time is reported
/// as a failure of the lab's set-up.
void set_in_exercise(bool inside);

}  // namespace lab
