#include "judge/expect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "analysis/labels.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "judge/criteria.hpp"
#include "judge/output.hpp"

// The functions that check every run see only the runs made so far. If the request stops at the
// first failure, the tests run first on the main run alone, and on all runs only if that passes.

namespace overlap::judge {
namespace {

constexpr std::size_t max_findings_shown = 2;

std::vector<const Run*> only_timed(std::vector<const Run*> runs) {
  std::erase_if(runs, [](const Run* run) { return !run->plan.timed; });
  return runs;
}

std::vector<const Run*> timed_so_far() { return only_timed(current_runner().runs()); }

std::vector<const Run*> runs_on_any_device() {
  std::vector<const Run*> runs = current_runner().runs();
  if (const Run* chosen = current_runner().chosen_device_run()) runs.push_back(chosen);
  return runs;
}

/// A margin separates right schedules from wrong ones only at the job size that it was chosen for.
/// For a resized run, this returns the same run at the lesson's own size.
const Run& at_own_size(const Run& run) {
  if (!run.plan.resized) return run;
  const std::vector<const Run*> runs = all_runs();
  return **std::find_if(runs.begin(), runs.end(), [&](const Run* other) {
    return other->plan.name == run.plan.name && !other->plan.resized;
  });
}

template <class Predicate>
void expect_no_finding(Predicate forbidden) {
  for (const Run* run : runs_on_any_device()) {
    if (run->plan.program && run->plan.refuses_a_call) continue;  // See expect_clear_errors.
    std::vector<analysis::Finding> shown;
    for (const analysis::Finding& finding : run->findings) {
      if (forbidden(finding, run->trace) && shown.size() < max_findings_shown)
        shown.push_back(finding);
    }
    if (!shown.empty()) return fail_with_findings(*run, shown);
  }
  job_done(main_run());
}

std::string answer_fault(const std::string& name, const std::vector<double>& given,
                         const std::vector<double>& truth, double tolerance) {
  if (given.size() != truth.size()) {
    if (given.empty()) return fmt::format("There is no answer for \"{}\".", name);
    return fmt::format("The answer \"{}\" has {} numbers, and should have {}.", name, given.size(),
                       truth.size());
  }
  // Use enough digits that a tolerance such as 1000 is printed without an exponent.
  const int digits = tolerance < 100 ? 3 : static_cast<int>(std::log10(tolerance + 1)) + 1;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    if (std::abs(given[i] - truth[i]) <= tolerance) continue;
    return fmt::format("{} \"{}\" is {:.10g}, and should be {:.10g}{}.",
                       truth.size() > 1 ? fmt::format("Element {} of the answer", i) : "The answer",
                       name, given[i], truth[i],
                       tolerance > 0 ? fmt::format(", to within {:.{}g}", tolerance, digits) : "");
  }
  return {};
}

}  // namespace

void expect_output() {
  const auto& expected = current_runner().lesson().expected;
  for (const Run* run : runs_on_any_device()) {
    if (run->plan.refuses_a_call) continue;
    std::string fault;
    run_judge_code([&] {
      fault = run->plan.program
                  ? program_output_fault(*run)
                  : output_fault(*run, expected ? expected(run->plan) : scrambled(run->plan));
    });
    if (!fault.empty()) return fail(*run, fault);
  }
}

void expect_safe() {
  // In a run whose data is followed, expect_output reports this.
  for (const Run* run : runs_on_any_device()) {
    if (!run->plan.follow_data && !run->stray_access.empty()) return fail(*run, run->stray_access);
  }
  expect_no_finding(analysis::rules_out_safety);
}

void expect_no(analysis::FindingKind kind) {
  expect_no_finding(
      [kind](const auto& found, const auto& /*trace*/) { return found.kind == kind; });
}

void expect_overlap(const Overlap& wanted) {
  for (const Run* run : timed_so_far()) expect_overlap(*run, wanted);
}

void expect_overlap(const Run& run, const Overlap& wanted) {
  const Run& judged = wanted.best ? run : at_own_size(run);
  if (!job_done(run) || !job_done(judged)) return;
  Judgement judgement = judge_overlap(judged, wanted);
  if (judgement.verdict == Verdict::failed) current_runner().note_slow_schedule(run);
  const Run* chosen = current_runner().chosen_device_run();
  // On a real device, a whole program's times depend mostly on how fast its files are.
  const bool timed_there = chosen != nullptr && (!run.plan.program || chosen->trace.simulated());
  if (timed_there && &run == &main_run() && !wanted.best) {
    judgement = judge_overlap_on_chosen_device(*chosen, wanted, judgement);
    if (judgement.may_be_noise) current_runner().request_remeasurement();
  }
  record_judgement({judgement.verdict, judged.about(judgement.message)});
}

void expect_queues(unsigned at_most) {
  for (const Run* run : timed_so_far()) expect_queues(*run, at_most);
}

void expect_queues(const Run& run, unsigned at_most) {
  if (!job_done(run) || run.figures.queues_used <= at_most) return;
  fail(run, fmt::format("The exercise uses {} queues, and this lesson allows {}.",
                        run.figures.queues_used, at_most));
}

void expect_in_order_queues() {
  for (const Run* run : timed_so_far()) {
    if (!job_done(*run)) continue;
    for (const trace::Command& command : run->trace.commands) {
      if (!analysis::stage_of(command) || !run->trace.queues[command.queue].out_of_order) continue;
      return fail(*run,
                  "This lesson allows only in-order queues. Many drivers have no out-of-order "
                  "queue, or run it in order anyway. Lesson 11 covers out-of-order queues.");
    }
  }
}

void expect_queue_per_stage() {
  for (const Run* run : timed_so_far()) {
    if (!job_done(*run)) continue;
    const std::vector<trace::Command>& commands = run->trace.commands;
    std::vector<trace::CommandId> first_on(run->trace.queues.size(), trace::none);
    for (trace::CommandId id = 0; id < commands.size(); ++id) {
      const std::optional<analysis::Stage> stage = analysis::stage_of(commands[id]);
      if (!stage || !run->useful[id]) continue;
      trace::CommandId& first = first_on[commands[id].queue];
      if (first == trace::none) first = id;
      if (analysis::stage_of(commands[first]) == stage) continue;
      return fail(*run, fmt::format("This lesson keeps uploads, kernels and downloads on separate "
                                    "queues, but {} shares one with {}.",
                                    run->label(id), run->label(first)));
    }
  }
}

void expect_memory_limit() {
  for (const Run* run : timed_so_far()) {
    const std::uint64_t own = run->plan.job.memory_limit;
    const std::uint64_t limit = own != 0 ? own : run->plan.profile.memory;
    const std::uint64_t peak = analysis::measure(run->trace).peak_device_memory;
    if (!job_done(*run) || peak <= limit) continue;
    fail(*run,
         fmt::format("The buffers take up to {} of device memory at the same time, but "
                     "job.memory_limit() is {}. Use fewer or smaller buffers, and reuse them.",
                     analysis::size_text(peak), analysis::size_text(limit)));
  }
}

void expect_job_chunks() {
  for (const Run* run : timed_so_far()) {
    if (!job_done(*run)) continue;
    std::set<std::uint64_t> sizes;
    for (const lab::Chunk& chunk : run->plan.job.chunks) {
      sizes.insert({chunk.count, chunk.output_count});
    }
    for (const trace::CommandId id : run->commands(trace::CommandKind::kernel)) {
      const std::uint64_t items = run->trace.commands[id].amount;
      if (!run->useful[id] || sizes.contains(items)) continue;
      return fail(*run, fmt::format("In this lesson, use job.chunks() unchanged. No chunk has the "
                                    "{} elements that {} covers.",
                                    items, run->label(id)));
    }
  }
}

void expect_host_work() {
  for (const Run* run : timed_so_far()) {
    if (const std::string missing = missing_host_work(*run); !missing.empty()) fail(*run, missing);
  }
}

void expect_answer(const Run& run, const std::string& name, double truth, double tolerance,
                   const std::string& advice) {
  expect_answer(run, name, std::vector{truth}, tolerance, advice);
}

void expect_answer(const Run& run, const std::string& name, const std::vector<double>& truth,
                   double tolerance, const std::string& advice) {
  const std::string fault = answer_fault(name, run.answer(name), truth, tolerance);
  if (!fault.empty()) fail(run, advice.empty() ? fault : fault + ' ' + advice);
}

const Run& main_run() { return *current_runner().runs().front(); }

const Run& run_named(const std::string& name) {
  const auto find_in = [&](const std::vector<const Run*>& runs) -> const Run* {
    const auto found =
        std::find_if(runs.begin(), runs.end(), [&](const Run* r) { return r->plan.name == name; });
    return found == runs.end() ? nullptr : *found;
  };
  const Run* run = find_in(current_runner().runs());
  if (run == nullptr) run = find_in(all_runs());
  if (run == nullptr) {
    run_judge_code([&] { throw Error("the lesson has no run named '" + name + "'"); });
  }
  return *run;
}

std::vector<const Run*> timed_runs() { return only_timed(all_runs()); }

std::vector<const Run*> own_size_runs() {
  std::vector<const Run*> runs = timed_runs();
  std::erase_if(runs, [](const Run* run) { return run->plan.resized; });
  return runs;
}

std::vector<const Run*> all_runs() {
  run_judge_code([] { current_runner().run_all(); });
  // End the test. The message about the bad ending will replace its verdict.
  if (current_runner().bad_ending() != nullptr) throw std::runtime_error("a run is missing");
  return current_runner().runs();
}

void fail(const std::string& message) { record_judgement({Verdict::failed, message}); }

void fail(const Run& run, const std::string& message) { fail(run.about(message)); }

void fail_with_findings(const Run& run, const std::vector<analysis::Finding>& findings,
                        const std::string& advice) {
  std::vector<std::string> lines;
  lines.reserve(findings.size() + 1);
  for (const analysis::Finding& finding : findings) {
    lines.push_back(fmt::format("{}: {}", analysis::name(finding.kind), finding.message));
  }
  if (!advice.empty()) lines.push_back(advice);
  record_judgement({.verdict = Verdict::failed,
                    .message = run.about(joined(lines, "\n")),
                    .quoted = {findings, run.plan.where.empty()}});
}

void remark(const std::string& message) { record_judgement({Verdict::passed, message}); }

bool job_done(const Run& run) {
  if (!run.undone.empty()) record_judgement({Verdict::skipped, run.about(run.undone)});
  return run.undone.empty();
}

}  // namespace overlap::judge
