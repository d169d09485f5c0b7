#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lab/chunk.hpp"

// The data that the judge and the lab exchange, through files in the exercise's current folder.

namespace lab {

namespace files {
inline constexpr const char* description = "job.json";
inline constexpr const char* input = "input.bin";
inline constexpr const char* output = "output.bin";
inline constexpr const char* report = "report.json";
inline constexpr const char* crash_report = "crash_report.bin";
}  // namespace files

/// Every element of the output has this value before the exercise runs.
inline constexpr Element unwritten = 0xEEEEEEEE;

/// The input and the output are each followed by a slot's worth of padding. On a simulated GPU,
/// this many protected bytes come next, and as many come before the data, so that an access there
/// always crashes, and not by chance.
inline constexpr std::size_t guard_bytes = 32 << 20;

struct KernelSource {
  std::string name;
  std::string source;
};

/// Describes Job::prepare or Job::consume. The step XORs each element with `key`, so an exercise
/// that skips it gets the wrong output.
struct ChunkStep {
  double element_ns = 0;
  Element key = 0;

  [[nodiscard]] std::chrono::nanoseconds cost(std::size_t elements) const {
    return std::chrono::nanoseconds(
        static_cast<std::int64_t>(element_ns * static_cast<double>(elements)));
  }
};

/// Everything about a job except the values of its input.
struct Description {
  std::vector<KernelSource> kernels;
  std::size_t input_count = 0;
  std::size_t output_count = 0;
  std::vector<Chunk> chunks;
  std::uint32_t rounds = 1;
  bool pinned = true;
  std::size_t memory_limit = 0;  ///< 0 for all of the device's memory.

  std::size_t host_steps = 0;
  std::int64_t host_step_ns = 0;
  ChunkStep prepare;
  ChunkStep consume;

  std::map<std::string, double> parameters;
  std::map<std::string, std::vector<std::int64_t>> arrays;

  /// How many times the exercise is called. With 0, the lab only measures the device.
  int passes = 1;
  std::string probe_source;  ///< The scramble kernel, if the device is probed before each pass.
  int cpu_seconds = 0;       ///< The limit on processor time, or 0 for no limit.

  /// The size of the largest chunk's input or output. It is at least the size of one element.
  [[nodiscard]] std::size_t slot_bytes() const;
};

/// Written only once the exercise has returned.
struct ExerciseReport {
  std::map<std::string, std::vector<double>> answers;
  std::uint64_t input_address = 0;
  std::uint64_t output_address = 0;
  bool wrote_after_output = false;  ///< Whether the start of the output's padding has changed.
  bool shares_host_memory = false;
  std::uint64_t largest_buffer = 0;
};

/// Written if the exercise does not return. A signal handler writes it, so it is saved as raw
/// bytes.
struct CrashReport {
  enum class Cause : std::uint32_t { signal, exception, opencl_error, exit, set_up };

  Cause cause = Cause::signal;
  std::int32_t code = 0;  ///< The signal, or the OpenCL error.
  /// The call stack, as offsets in the program. The innermost call is first, and a 0 ends the list.
  std::array<std::uint64_t, 32> frames{};
  /// The exception's message, what SIGFPE means, or the array that a SIGSEGV went past.
  std::array<char, 4096> text{};
};

std::string encode(const Description& description);
std::string encode(const ExerciseReport& report);
/// These throw an exception for text that `encode` did not write.
Description decode_description(std::string_view text);
ExerciseReport decode_report(std::string_view text);

}  // namespace lab
