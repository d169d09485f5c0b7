#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace overlap::bench {

using trace::Time;

inline constexpr int results_format = 1;

/// One way of doing a job, and its times.
struct Row {
  std::string name;
  std::string memory;  ///< The kind of host memory that holds the input and the output.
  bool profiling = false;
  std::string setting;  ///< The numbers of chunks and queues that tuning chose.
  bool correct = true;  ///< False if any pass gave a wrong output.
  std::vector<Time> warm;
  std::vector<Time> set_up;  ///< Set-up and first pass, minus the time of a warm pass.

  /// The times of a program that sets up and makes one pass.
  [[nodiscard]] std::vector<Time> with_set_up() const;
};

/// Ways of doing the same job. They were timed in turn in each round, so they can be compared.
struct Comparison {
  std::string job;
  std::uint64_t bytes = 0;
  bool in_sweep = false;
  std::vector<Row> rows;

  /// The row with this name and memory that has correct output and no profiling, or null.
  [[nodiscard]] const Row* find(std::string_view name, std::string_view memory) const;
  [[nodiscard]] bool all_correct() const;
};

struct Prediction {
  std::string schedule;
  Time predicted{};
  std::vector<Time> measured;

  /// The relative error: the prediction divided by the measured median, minus 1.
  [[nodiscard]] double error() const;
};

/// What `bench` or `calibrate --predict` measured. Their tables and plots come from this alone.
struct Results {
  std::string device;
  bool simulated = false;
  std::vector<Comparison> comparisons;
  std::vector<Prediction> predictions;
};

void save(const Results& results, const std::filesystem::path& path);
/// Throws Error for a malformed file, or one of a newer format.
Results load_results(const std::filesystem::path& path);

/// The names of rows and of kinds of memory, as they are printed and stored.
namespace names {
inline constexpr const char* upload = "upload";
inline constexpr const char* download = "download";
inline constexpr const char* both_ways = "both ways";
inline constexpr const char* kernel = "kernel";
inline constexpr const char* cuda_kernel = "CUDA kernel";
inline constexpr const char* one_queue = "1 queue";
inline constexpr const char* two_queues = "2 queues";
inline constexpr const char* three_queues = "3 queues";
inline constexpr const char* more_queues = "3 to 8 queues";
inline constexpr const char* staging = "lesson 31";
inline constexpr const char* staging_reused = "lesson 31, warm";
inline constexpr const char* capstone = "lesson 32";
inline constexpr const char* cuda = "CUDA streams";
inline constexpr const char* cuda_registered = "CUDA, registered";
inline constexpr const char* cuda_staged = "CUDA, staged";
inline constexpr const char* cuda_staged_reused = "CUDA, warm";
inline constexpr const char* cuda_same_ring = "CUDA, same ring";

inline constexpr const char* pinned = "pinned";
inline constexpr const char* use_host_ptr = "use_host_ptr";
inline constexpr const char* pageable = "pageable";
}  // namespace names

}  // namespace overlap::bench
