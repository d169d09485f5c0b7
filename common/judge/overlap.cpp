#include "judge/overlap.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/labels.hpp"
#include "lab/mark.hpp"

namespace overlap::judge {
namespace {

using analysis::time_text;

constexpr double chosen_device_widening = 1.2;

double ratio_of(Time a, Time b) {
  return static_cast<double>(a.count()) / static_cast<double>(std::max(b, Time(1)).count());
}

/// Empty if the stages did run together.
std::string_view missing_concurrency(const Run& run, Together together) {
  const analysis::Figures& did = run.useful_figures;
  const auto unless = [](Time time, std::string_view words) { return time > Time{} ? "" : words; };
  switch (together) {
    case Together::nothing:
      break;
    case Together::host_and_device:
      return unless(did.host_work_hidden, "The host never worked while the device did.");
    case Together::transfer_and_kernel:
      return unless(did.upload_and_kernel + did.kernel_and_download,
                    "No transfer ever ran while a kernel did.");
    case Together::both_transfers:
      return unless(did.upload_and_download, "An upload and a download never ran concurrently.");
    case Together::all_three:
      return unless(did.all_three, "An upload, a kernel and a download never ran concurrently.");
  }
  return "";
}

/// Empty if the device can run the stages together.
std::string_view device_limitation(const Run& run, Together together) {
  if (run.measurement && run.measurement->shares_host_memory) {
    return "This device works directly in host memory. It has no PCIe link and no copy engine, so "
           "there is no transfer to overlap.";
  }
  const int engines = run.plan.profile.copy_engines;
  const bool both_ways = together == Together::both_transfers || together == Together::all_three;
  if (engines == 0 && (both_ways || together == Together::transfer_and_kernel)) {
    return "This device runs transfers and kernels one after the other, whatever the schedule.";
  }
  if (engines == 1 && both_ways) {
    return "This device has one copy engine, so it cannot upload and download concurrently.";
  }
  return "";
}

/// Why the run falls short of `margin`. Empty if it does not.
std::string shortfall(const Run& run, const Overlap& wanted, double margin) {
  std::string message(missing_concurrency(run, wanted.together));
  const double ratio = ratio_of(run.figures.span, wanted.best.value_or(run.floor));
  const double allowed = margin * run.plan.margin_factor;
  if (ratio <= allowed) return message;
  if (!message.empty()) message += ' ';
  int decimals = 2;
  const auto text = [&](double value) { return fmt::format("{:.{}f}", value, decimals); };
  while (text(ratio) == text(allowed)) ++decimals;
  return message + fmt::format("The elapsed time is {} times the {}, and this lesson allows {}.",
                               text(ratio),
                               wanted.best ? "best possible time of " + time_text(*wanted.best)
                                           : "lower bound",
                               text(allowed));
}

/// Whether the exercise made only one in-order queue, although this overlap needs several.
bool lacks_queues(const Run& run, Together together) {
  if (together == Together::nothing || together == Together::host_and_device) return false;
  return run.trace.queues.size() == 1 && !run.trace.queues.front().out_of_order;
}

std::string noise_sentence(const Run& run) {
  if (!run.measurement || run.measurement->elapsed_times.size() < 2) return "";
  const std::vector<Time>& elapsed_times = run.measurement->elapsed_times;
  return fmt::format(" Its {} passes took from {} to {}.", elapsed_times.size(),
                     time_text(elapsed_times.front()), time_text(elapsed_times.back()));
}

}  // namespace

std::string missing_host_work(const Run& run) {
  std::size_t steps = 0;
  std::size_t prepared = 0;
  std::size_t consumed = 0;
  for (trace::CallId id = 0; id < run.trace.calls.size(); ++id) {
    const trace::Call& call = run.trace.calls[id];
    if (call.kind != trace::CallKind::host_work || !run.window.holds(id)) continue;
    const trace::HostWork& work = run.trace.host_work[call.subject];
    if (work.label == lab::labels::step) ++steps;
    for (const trace::Access& access : work.accesses) {
      const std::size_t written = access.writes ? access.region.bytes() / sizeof(lab::Element) : 0;
      if (work.label == lab::labels::prepare) prepared += written;
      if (work.label == lab::labels::consume) consumed += written;
    }
  }

  const lab::Description& job = run.plan.job;
  if (steps < job.host_steps) {
    if (steps == 0)
      return "The host's work is part of the job, and none of it was done. Call job.host_work().";
    return fmt::format("The host's work is part of the job, and only {} of its {} steps were done.",
                       steps, job.host_steps);
  }
  const auto missing = [](const char* label, lab::ChunkStep step, std::size_t done,
                          std::size_t count) {
    if (step.element_ns == 0 || done >= count) return std::string();
    return fmt::format("Only {} of the job's {} elements went through job.{}().", done, count,
                       label);
  };
  const std::string unprepared =
      missing(lab::labels::prepare, job.prepare, prepared, job.input_count);
  return !unprepared.empty()
             ? unprepared
             : missing(lab::labels::consume, job.consume, consumed, job.output_count);
}

Judgement judge_overlap(const Run& run, const Overlap& wanted) {
  if (std::string missing = missing_host_work(run); !missing.empty()) {
    return {Verdict::failed, std::move(missing)};
  }
  std::string message = shortfall(run, wanted, wanted.margin);
  if (message.empty()) return {};
  if (lacks_queues(run, wanted.together)) {
    message +=
        " The exercise creates only one queue. Copying a cl::CommandQueue object gives the same "
        "queue, not a new one.";
  }
  if (!wanted.advice.empty()) message += '\n' + wanted.advice;
  return {Verdict::failed, std::move(message)};
}

Judgement judge_overlap_on_chosen_device(const Run& run, const Overlap& wanted,
                                         const Judgement& on_lesson_device) {
  const bool right = on_lesson_device.verdict == Verdict::passed;
  Overlap here = wanted;
  here.together = wanted.together_elsewhere.value_or(wanted.together);
  if (const std::string_view why = device_limitation(run, here.together); !why.empty()) {
    return {Verdict::inconclusive,
            fmt::format("{} On the lesson's simulated GPU, this schedule {}.", why,
                        right ? "passes" : "fails")};
  }
  if (!right) {
    return {
        Verdict::failed,
        "The lesson's simulated GPU decides whether a schedule is right, and there it fails:\n" +
            on_lesson_device.message};
  }
  if (run.plan.preview_only) {
    return {Verdict::inconclusive,
            "The schedule passes on the lesson's simulated GPU. It will be timed on this device, "
            "with a full-size job, once everything else passes."};
  }
  const std::string message = shortfall(
      run, here, wanted.margin_elsewhere.value_or(wanted.margin * chosen_device_widening));
  if (message.empty()) return {};
  return {
      Verdict::inconclusive,
      fmt::format(
          "{}{}\nThe schedule passes on the lesson's simulated GPU, so something else slows it "
          "down here: this device's latencies, {}or time that the host spends between its calls.",
          message, noise_sentence(run),
          run.measurement ? "its driver, another program that uses it, " : ""),
      run.measurement.has_value()};
}

}  // namespace overlap::judge
