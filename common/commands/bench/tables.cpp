#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "analysis/labels.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "bench/report.hpp"
#include "bench/statistics.hpp"

namespace overlap::bench {
namespace {

using analysis::time_text;

std::string time_of_row(const Row* row) {
  if (row == nullptr) return "";
  return row->correct ? time_text(median(row->warm)) : "WRONG";
}

std::string spread_text(const std::vector<Time>& times) {
  return times.size() < 3 ? "" : fmt::format("{:.1f}%", 100 * spread(times));
}

std::string without_trailing_spaces(std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  return line + '\n';
}

const Row* profiled_row(const Comparison& comparison, const Row& row) {
  const auto found =
      std::find_if(comparison.rows.begin(), comparison.rows.end(), [&](const Row& other) {
        return other.profiling && other.name == row.name && other.memory == row.memory;
      });
  return found == comparison.rows.end() ? nullptr : &*found;
}

// A transfer's bandwidth, or the lower bound as a percentage of a pipeline's time.
std::string efficiency_text(const Comparison& comparison, const Row& row) {
  const Time time = median(row.warm);
  if (row.name == names::upload || row.name == names::download || row.name == names::both_ways) {
    return fmt::format("{:.1f} GB/s",
                       bandwidth(comparison.bytes * (row.name == names::both_ways ? 2 : 1), time));
  }
  const std::vector<Time> bound = lower_bounds(comparison);
  if (bound.empty() || !row.correct || !is_pipeline(row)) return "";
  return fmt::format("{:.1f}%", 100 * ratio(bound, row.warm));
}

std::string from_pinned(const Comparison& comparison, const Row& ours) {
  const Row* cuda = comparison.find(names::cuda, names::pinned);
  if (cuda == nullptr) return "";
  return fmt::format("From pinned memory, {}: {:.3f} times the speed of CUDA streams.\n", ours.name,
                     ratio(cuda->warm, ours.warm));
}

/// The speed of `ours` over that of the fastest of the named rows, warm and with set-up. Empty if
/// there is no such row.
std::string speed_against(const Comparison& comparison, const Row& ours, const char* title,
                          std::initializer_list<const char*> rivals) {
  std::vector<double> warm;
  std::vector<double> with_set_up;
  for (const char* name : rivals) {
    if (const Row* rival = comparison.find(name, names::pageable)) {
      warm.push_back(ratio(rival->warm, ours.warm));
      with_set_up.push_back(ratio(rival->with_set_up(), ours.with_set_up()));
    }
  }
  if (warm.empty()) return "";
  return fmt::format("  {:<36}{:>8.2f}{:>14.2f}\n", title, std::ranges::min(warm),
                     std::ranges::min(with_set_up));
}

std::string from_pageable(const Comparison& comparison, const Row& ours) {
  return fmt::format(
             "\n  From pageable memory, {} takes {} with its set-up.\n  {:<36}{:>8}{:>14}\n",
             ours.name, time_text(median(ours.with_set_up())), "Its speed, relative to", "warm",
             "with set-up") +
         speed_against(comparison, ours, "  one queue", {names::one_queue}) +
         speed_against(comparison, ours, "  the best CUDA without staging",
                       {names::cuda, names::cuda_registered}) +
         speed_against(comparison, ours, "  CUDA with the same staging", {names::cuda_staged}) +
         speed_against(comparison, ours, "  the same, with as large a ring",
                       {names::cuda_same_ring});
}

std::string conclusions(const Comparison& comparison) {
  std::string text;
  for (const char* name : {names::more_queues, names::capstone}) {
    if (const Row* row = comparison.find(name, names::pinned))
      text += from_pinned(comparison, *row);
  }
  if (!comparison.all_correct()) {
    text += "WRONG marks a version whose output was not right, so its time does not count.\n";
  }
  if (!text.empty()) text = '\n' + wrap(text);
  for (const char* name : {names::staging, names::capstone}) {
    if (const Row* row = comparison.find(name, names::pageable))
      text += from_pageable(comparison, *row);
  }
  const Row* ours = comparison.find(names::staging_reused, names::pageable);
  const Row* cuda = comparison.find(names::cuda_staged_reused, names::pageable);
  if (ours != nullptr && cuda != nullptr) {
    text += fmt::format("  {:<36}{:>8.2f}\n", "  the same, both tuned for reuse",
                        ratio(cuda->warm, ours->warm));
  }
  return text;
}

}  // namespace

bool is_pipeline(const Row& row) {
  const auto parts = {names::upload, names::download, names::both_ways, names::kernel,
                      names::cuda_kernel};
  return std::find(parts.begin(), parts.end(), row.name) == parts.end();
}

std::vector<Time> lower_bounds(const Comparison& comparison) {
  const Row* transfers = comparison.find(names::both_ways, names::pinned);
  const Row* kernel = comparison.find(names::kernel, names::pinned);
  if (transfers == nullptr || kernel == nullptr) return {};
  std::vector<Time> bound = transfers->warm;
  for (Time& time : bound) time = std::max(time, median(kernel->warm));
  return bound;
}

std::optional<double> capstone_ratio(const Comparison& comparison, std::string_view memory) {
  const Row* plain = comparison.find(names::one_queue, memory);
  const Row* capstone = comparison.find(names::capstone, memory);
  if (plain == nullptr || capstone == nullptr) return std::nullopt;
  return ratio(capstone->warm, plain->warm);
}

std::string heading(const Results& results) {
  return wrap(fmt::format("{}: {}", results.simulated ? "Simulated" : "Measured", results.device),
              0) +
         '\n';
}

std::string comparison_table(const Comparison& comparison) {
  constexpr std::string_view line = "  {:<17}{:<13}{:>9}{:>7}{:>10}{:>11}{:>10}";
  std::string text = fmt::format("{}, {} each way", printable(comparison.job),
                                 analysis::size_text(comparison.bytes));
  if (const std::vector<Time> bound = lower_bounds(comparison); !bound.empty()) {
    text += ": the lower bound is " + time_text(median(bound));
  }
  text += "\n\n" +
          fmt::format(line, "", "memory", "time", "spread", "profiled", "of bound", "chunks") +
          '\n';
  for (const Row& row : comparison.rows) {
    if (row.profiling) continue;
    const bool no_memory = row.name == names::kernel || row.name == names::cuda_kernel;
    text += without_trailing_spaces(fmt::format(
        line, printable(row.name), no_memory ? "" : printable(row.memory), time_of_row(&row),
        spread_text(row.warm), time_of_row(profiled_row(comparison, row)),
        efficiency_text(comparison, row), printable(row.setting)));
  }
  return text + conclusions(comparison);
}

std::string sweep_table(std::span<const Comparison> comparisons) {
  constexpr std::string_view half = "{:>10}{:>11}{:>7}";
  const std::string titles = fmt::format(half, names::one_queue, names::capstone, "ratio");
  std::string text =
      fmt::format("blur at each size\n\n{:>20}{:>30}\n{:>11}{}{}{:>13}\n", names::pinned,
                  names::pageable, "size", titles, titles, "with set-up");
  double worst = 0;
  double worst_with_set_up = 0;
  for (const Comparison& comparison : comparisons) {
    text += fmt::format("{:>11}", analysis::size_text(comparison.bytes));
    for (const char* memory : {names::pinned, names::pageable}) {
      const std::optional<double> share = capstone_ratio(comparison, memory);
      worst = std::max(worst, share.value_or(0));
      text += fmt::format(half, time_of_row(comparison.find(names::one_queue, memory)),
                          time_of_row(comparison.find(names::capstone, memory)),
                          share ? fmt::format("{:.2f}", *share) : "WRONG");
    }
    const Row* plain = comparison.find(names::one_queue, names::pageable);
    const Row* capstone = comparison.find(names::capstone, names::pageable);
    if (plain != nullptr && capstone != nullptr) {
      const double share = ratio(capstone->with_set_up(), plain->with_set_up());
      worst_with_set_up = std::max(worst_with_set_up, share);
      text += fmt::format("{:>13.2f}", share);
    }
    text += '\n';
  }
  return text + '\n' +
         wrap(fmt::format("At its worst, lesson 32 takes {:.3f} times as long as one queue. From "
                          "pageable memory with the set-up of both, its worst is {:.3f}.",
                          worst, worst_with_set_up));
}

std::string prediction_table(std::span<const Prediction> predictions) {
  constexpr std::string_view line = "  {:<42}{:>10}{:>7}{:>10}{:>8}\n";
  std::string text = fmt::format(line, "schedule", "took", "spread", "predicted", "error");
  std::vector<double> errors;
  for (const Prediction& one : predictions) {
    errors.push_back(100 * std::abs(one.error()));
    text += fmt::format(line, printable(one.schedule), time_text(median(one.measured)),
                        spread_text(one.measured), time_text(one.predicted),
                        fmt::format("{:+.1f}%", 100 * one.error()));
  }
  return text +
         fmt::format(
             "\n  Over {} unfitted schedules, the median error is {:.1f}% and the worst {:.1f}%.\n",
             errors.size(), median(errors), *std::max_element(errors.begin(), errors.end()));
}

std::string tables(const Results& results) {
  std::vector<std::string> parts;
  std::vector<Comparison> sweep;
  for (const Comparison& comparison : results.comparisons) {
    if (comparison.in_sweep) {
      sweep.push_back(comparison);
    } else {
      parts.push_back(comparison_table(comparison));
    }
  }
  if (!sweep.empty()) parts.push_back(sweep_table(sweep));
  if (!results.predictions.empty()) parts.push_back(prediction_table(results.predictions));
  return fmt::format("{}{}", heading(results), fmt::join(parts, "\n"));
}

}  // namespace overlap::bench
