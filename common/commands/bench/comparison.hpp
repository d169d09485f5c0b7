#pragma once

#include <string>
#include <vector>

#include "bench/pipelines.hpp"
#include "bench/results.hpp"
#include "bench/workload.hpp"

namespace overlap::bench {

/// How often a variant is timed.
enum class Repetition : std::uint8_t {
  limited,  ///< Only until its time budget is used, because it needs little precision.
  every_round,
  /// For variants that the bandwidth of PCIe or of host memory limits. That can change by half
  /// within a second, so these variants take turns several times in each round.
  interleaved
};

struct Variant {
  Row row;  ///< Its name, memory and setting. Running the variant adds the times.
  Exercise exercise;
  std::size_t chunks = 1;
  std::string memory;   ///< The Workload's name for the memory, if it differs from the row's.
  bool checked = true;  ///< False for a part of the job, which has no output to check.
  bool reused = false;  ///< Whether it stands for a program that sets up once for many jobs.
  Repetition repetition = Repetition::every_round;
};

/// Runs the variant once, and adds its times to its row. Returns the total time that this took.
Time run_once(Workload& workload, Variant& variant);

/// Times several settings of one variant, and returns the fastest, with its times cleared. For
/// pageable memory the set-up counts too, unless the variant is `reused`, so that a ring buffer is
/// sized for a single job.
Variant tune(Workload& workload, std::vector<Variant> candidates);

/// Times all variants in turn, and repeats that for `rounds` rounds.
Comparison compare(Workload& workload, std::vector<Variant> variants, std::size_t rounds);

}  // namespace overlap::bench
