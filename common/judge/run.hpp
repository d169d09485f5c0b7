#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/figures.hpp"
#include "analysis/findings.hpp"
#include "judge/plan.hpp"

namespace overlap::judge {

/// What is known of a run on a real device, beyond its fastest pass.
struct Measurement {
  bool shares_host_memory = false;
  std::vector<Time> elapsed_times;  ///< Of every pass after the warm-up, shortest first.
};

/// A run in which the exercise returned. On the simulated GPU, the judge has computed all its
/// times.
struct Run {
  Plan plan;
  Elements output;
  lab::ExerciseReport report;  ///< Has the exercise's answers.
  ProgramResult program;       ///< Of a whole program, in place of `output`.

  trace::Trace trace;         ///< Of the exercise alone: its first command is number 0.
  analysis::Window window;    ///< The timed part.
  analysis::Figures figures;  ///< Of the timed part.
  /// The figures of only the commands that the output depends on, so that extra commands cannot
  /// count as overlap.
  analysis::Figures useful_figures;
  std::vector<bool> useful;  ///< Which commands those are.
  Time floor{};
  std::vector<analysis::Finding> findings;

  /// Why the device did not do the whole job within the timed part. Empty if it did.
  std::string undone;
  /// Explains an access past the end of the input or output. Empty if none was found.
  std::string stray_access;
  std::optional<Measurement> measurement;  ///< Set on a real device.

  /// The timed part's commands of a kind, in the order enqueued.
  [[nodiscard]] std::vector<trace::CommandId> commands(trace::CommandKind kind) const;
  /// What the exercise gave to Job::answer. Empty if it gave nothing.
  [[nodiscard]] std::vector<double> answer(const std::string& name) const;
  /// "upload 2 (exercise.cpp:31)".
  [[nodiscard]] std::string label(trace::CommandId command) const;
  /// Puts a description of this run before `message`, unless this is the main run.
  [[nodiscard]] std::string about(std::string message) const;
};

}  // namespace overlap::judge
