#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "judge/random.hpp"

// A whole program has its own main, and includes nothing of the course's. It reads and writes
// files.

namespace overlap::judge {

/// The name under which a whole program finds the lesson's kernel.
inline constexpr const char* program_kernel_file = "kernel.cl";

/// How a whole program is run, and what it must do.
struct ProgramPlan {
  /// With `-` in place of the input, that comes through a pipe and the output is standard output.
  /// Use it only in an untimed run: when a pipe has data depends on the load of the machine.
  std::vector<std::string> arguments{program_kernel_file, "input.bin", "output.bin"};
  std::string input;     ///< The bytes of input.bin.
  std::string expected;  ///< The right output.

  /// The job cannot be done, and the program must end with a message and a non-zero status.
  bool must_fail = false;
  std::string must_say;  ///< Part of that message.
  /// Makes a call fail, and so implies `must_fail` if the program makes that call: the
  /// `failing_count`th of the functions whose names start with `failing_call`.
  std::string failing_call;
  int failing_count = 1;
  /// The machine has only a CPU device. The run is then judged only by `expect_device_choice`.
  bool no_gpu = false;
  /// The first platform has only a CPU, and the GPU is on the second. It is judged in the same way.
  bool cpu_first = false;

  [[nodiscard]] bool tests_device_choice() const { return no_gpu || cpu_first; }
  [[nodiscard]] bool piped() const { return arguments.size() > 1 && arguments[1] == "-"; }
};

/// What a whole program did.
struct ProgramResult {
  int status = 0;
  std::string errors;  ///< What it printed to standard error.
  /// The message about an extra release or, in a run that is meant to fail, a crash or a hang.
  std::string bad_ending;
  bool wrote_output = false;
  std::string output;
  std::string failed_call;      ///< The function that was made to fail, if it was called.
  std::uint32_t failed_at = 0;  ///< Its place among the calls of the trace.
  bool looked_for_gpu = false;
  std::map<std::string, int> leaked;  ///< Counts of objects, by the function that created them.
  std::uint64_t read_ahead = 0;       ///< The most bytes by which a pipe's input led the output.
};

std::string random_bytes(std::size_t count, Random& random);

}  // namespace overlap::judge
