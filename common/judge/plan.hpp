#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "judge/lesson.hpp"
#include "judge/program.hpp"
#include "lab/description.hpp"
#include "model/kernel_declaration.hpp"
#include "model/lower_bound.hpp"

namespace overlap::judge {

using trace::Time;

/// Everything about a run that is decided before it starts.
///
/// When Lesson::shape is called, `job` is already filled in from the lesson's fields. Afterwards
/// the planner fills in `input`, `work` and `job.memory_limit`, where they are still empty or 0.
struct Plan {
  std::string name;
  std::string where;  ///< Starts a message about this run: "With an empty job". Empty for `main`.
  bool timed = true;
  /// Whether the output must come from the input through uploads, the job's kernels and downloads.
  bool follow_data = true;
  bool unseen_copies = false;
  /// Every chunk contributes to the whole output, which the host may combine from partial results.
  bool reduction = false;
  bool race_fixes = true;
  /// An OpenCL call is made to fail on purpose, to test the exercise's error handling. The output
  /// is then not judged, and `api-error` findings are dropped.
  bool refuses_a_call = false;
  /// A small job on a real device, which runs only to show its timeline. Its times are not judged.
  bool preview_only = false;
  /// With `refuses_a_call`: the exercise may also throw, exit or abort. The run then has its trace
  /// and nothing else.
  bool may_give_up = false;
  model::Profile profile;  ///< For a real device, one fitted to its measured rates.
  Stages stages;
  lab::Description job;
  Elements input;
  /// Set by Lesson::shape if the exercise is a whole program. `job.input_count` then gives only the
  /// job's size, and `input` stays empty.
  std::optional<ProgramPlan> program;

  /// The work that the job needs. The lower bound is computed from it, and an exercise that does
  /// less fails.
  model::Work work;
  /// Other work that the job needs, whose results reach the output only through host variables.
  model::Work side_work;
  /// The request changed this run's size. Another run with the same name has the lesson's own size.
  bool resized = false;
  /// Multiplies the margin of a resized run, because fewer or smaller chunks add overhead.
  double margin_factor = 1;
  std::vector<model::KernelDeclaration> declarations;  ///< Of `job.kernels`.

  /// How long the link takes to upload that many elements, latency aside.
  [[nodiscard]] Time upload_time(std::size_t elements) const;
  /// How long a kernel takes on this device, if every integer argument is `rounds`.
  [[nodiscard]] Time kernel_time(const std::string& kernel, std::size_t items,
                                 std::uint32_t rounds) const;
  /// The rounds, at least 1, with which the job's kernels together take `ratio` times as long as
  /// the upload of as many elements as they have work-items.
  [[nodiscard]] std::uint32_t rounds_for(double ratio) const;
};

/// Turns a lesson and a request's seed and parameters into plans.
class Planner {
 public:
  /// Throws Error for an unknown or impossible parameter, or a kernel that no folder has.
  Planner(Lesson lesson, std::uint64_t seed, Parameters overrides,
          std::vector<std::filesystem::path> kernel_folders);

  [[nodiscard]] const Lesson& lesson() const { return lesson_; }
  [[nodiscard]] std::string kernel_source(const std::string& name) const;

  /// The main run, the lesson's other runs, the resized ones at their own size, and the small ones.
  [[nodiscard]] std::vector<Plan> plans() const;
  /// The main run on another device, with its size multiplied by `scale`.
  [[nodiscard]] Plan main_plan_on(const model::Profile& profile, std::size_t scale) const;

 private:
  struct Size {
    std::size_t elements = 0;
    std::size_t chunks = 1;
  };

  [[nodiscard]] Size declared_size(const Setting& setting) const;
  [[nodiscard]] Size requested_size(const Setting& setting) const;
  [[nodiscard]] Plan plan(const Setting& setting, Size size) const;
  [[nodiscard]] Plan requested_plan(const Setting& setting, std::size_t scale) const;
  [[nodiscard]] std::vector<Plan> edge_cases(std::size_t index, const Plan& full) const;

  Lesson lesson_;
  std::uint64_t seed_;
  Parameters overrides_;
  std::vector<std::filesystem::path> kernel_folders_;
};

/// As many zeros as the job has results.
Elements blank_output(const Plan& plan);

/// The output of a job whose chunks are each prepared, scrambled and consumed.
Elements scrambled(const Plan& plan);

}  // namespace overlap::judge
