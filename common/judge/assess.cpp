#include "judge/assess.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/labels.hpp"
#include "analysis/staging.hpp"
#include "base/error.hpp"
#include "judge/dataflow.hpp"
#include "judge/slice.hpp"
#include "judge/stray_access.hpp"
#include "judge/windows.hpp"
#include "lab/mark.hpp"
#include "model/replay.hpp"

namespace overlap::judge {
namespace {

using analysis::size_text;

constexpr const char* unseen_copy =
    "The check cannot see std::copy or memcpy, so use lab::copy between host buffers.";
constexpr const char* unscheduled_upload =
    "Enqueue an upload from the job's input before the kernel that reads it. CL_MEM_COPY_HOST_PTR "
    "and CL_MEM_USE_HOST_PTR do not count, because then the driver decides when to transfer the "
    "data.";

void redeclare_host_work(trace::HostWork& work, const Plan& plan) {
  std::uint64_t written = 0;
  for (const trace::Access& access : work.accesses) {
    if (access.writes) written += access.region.bytes();
  }
  const std::uint64_t elements = written / sizeof(lab::Element);
  if (work.label == lab::labels::step) work.cost = Time(plan.job.host_step_ns);
  if (work.label == lab::labels::prepare) work.cost = plan.job.prepare.cost(elements);
  if (work.label == lab::labels::consume) work.cost = plan.job.consume.cost(elements);
  // Any declared work can move data. Charge it at least the time of a copy, or an exercise could
  // stage its data for free.
  const double paid_for = static_cast<double>(work.cost.count()) * plan.profile.host_copy;
  const bool own_step = (work.label == lab::labels::prepare && plan.job.prepare.element_ns > 0) ||
                        (work.label == lab::labels::consume && plan.job.consume.element_ns > 0);
  if (!plan.job.pinned && !own_step && paid_for < static_cast<double>(written)) {
    work.copied = std::max(work.copied, written);
  }
}

void redeclare_transfer(trace::Command& command) {
  if (command.kind != trace::CommandKind::upload && command.kind != trace::CommandKind::download) {
    return;
  }
  for (const trace::Access& access : command.accesses) {
    command.amount = std::max(command.amount, access.region.bytes());
  }
}

trace::Trace with_trusted_times(trace::Trace trace, const Plan& plan) {
  trace.profile = model::to_json(plan.profile);
  model::redeclare_kernels(trace, plan.declarations);
  for (trace::HostWork& work : trace.host_work) redeclare_host_work(work, plan);
  for (trace::Command& command : trace.commands) redeclare_transfer(command);
  return model::replay(std::move(trace), plan.profile);
}

/// "The output" or "4 KiB of the output".
std::string share_of(std::uint64_t bytes, trace::ByteRange all, const char* name) {
  return bytes >= all.size() ? fmt::format("The {}", name)
                             : fmt::format("{} of the {}", size_text(bytes), name);
}

bool has_foreign_kernel(const Run& run) {
  const std::vector<trace::CommandId> kernels = run.commands(trace::CommandKind::kernel);
  return std::any_of(kernels.begin(), kernels.end(),
                     [&](auto id) { return run.trace.commands[id].launch == trace::none; });
}

std::string dataflow_fault(const Run& run, const Dataflow& flow, const JobMemory& memory) {
  if (flow.not_downloaded > 0) {
    return fmt::format(
        "{} did not come from the device: no download wrote it in the timed part of the exercise. "
        "{} Results that are computed on the host, or that a kernel writes directly into host "
        "memory, do not count.",
        share_of(flow.not_downloaded, memory.output, "output"), unseen_copy);
  }
  if (flow.not_computed > 0) {
    return fmt::format("{} was downloaded from memory that the job's kernel had not written.{}",
                       share_of(flow.not_computed, memory.output, "output"),
                       has_foreign_kernel(run) ? " Only the kernels from job.kernel() count." : "");
  }
  if (flow.not_uploaded > 0) {
    return fmt::format(
        "{} was never uploaded before the kernel in the timed part of the exercise. {}{}",
        share_of(flow.not_uploaded, memory.input, "input"),
        run.plan.job.prepare.key != 0
            ? "Call job.prepare() for each chunk, and upload the memory that it wrote. "
            : "",
        flow.uploaded >= memory.input.size() ? unseen_copy : unscheduled_upload);
  }
  return {};
}

std::string too_little_work(const Run& run, const Dataflow& flow) {
  const model::Work& work = run.plan.work;
  const auto short_of = [](const char* verb, std::uint64_t done, std::uint64_t needed) {
    return fmt::format("The job needs {} to be {} the kernel, but {} was.", size_text(needed), verb,
                       done == 0 ? "nothing" : "only " + size_text(done));
  };
  if (flow.downloaded == 0 && work.download_bytes > 0) {
    return "The output did not come from the device: nothing was downloaded. Results that are "
           "computed on the host do not count.";
  }
  if (flow.downloaded < work.download_bytes) {
    return short_of("downloaded from", flow.downloaded, work.download_bytes);
  }
  if (flow.launches == 0 && work.download_bytes > 0 && !run.plan.job.kernels.empty()) {
    return fmt::format("The downloaded data had not been written by the job's kernel.{}",
                       run.plan.program && has_foreign_kernel(run)
                           ? " Build the text of KERNEL.cl, with nothing added or changed."
                           : "");
  }
  if (flow.uploaded == 0 && work.upload_bytes > 0) {
    return fmt::format("The input was never uploaded to the kernel. {}",
                       run.commands(trace::CommandKind::upload).empty()
                           ? unscheduled_upload
                           : "Does the upload come before the kernel, and write to the buffer that "
                             "the kernel reads? Check its offset and size too.");
  }
  if (flow.uploaded < work.upload_bytes) {
    return short_of("uploaded to", flow.uploaded, work.upload_bytes);
  }
  // Each launch's cost is rounded to a nanosecond, in the plan as in the trace.
  const auto rounding = static_cast<double>(flow.launches + run.plan.job.chunks.size());
  const double done =
      (static_cast<double>(flow.kernel_cost.count()) + rounding) * run.plan.profile.kernel_scale;
  const auto needed = static_cast<double>(work.kernel.count());
  if (!run.plan.timed || done >= 0.99 * needed) return {};
  return fmt::format(
      "The kernels that produced the output did only {:.0f}% of the job's work. Check their range "
      "and their `rounds` argument.",
      100 * done / needed);
}

void follow_output(Run& run) {
  JobMemory memory = memory_of(run);
  memory.unseen_copies = run.plan.unseen_copies || run.plan.reduction;
  Dataflow flow = follow_data(run.trace, run.window, memory);
  // The trace cannot see the host add up partial results, and some of those may be unused.
  if (run.plan.reduction) flow.not_downloaded = flow.not_computed = 0;
  run.useful = flow.useful;
  run.undone = run.stray_access;
  if (run.undone.empty() && !run.plan.unseen_copies) run.undone = dataflow_fault(run, flow, memory);
  if (run.undone.empty()) run.undone = too_little_work(run, flow);
}

analysis::Figures measure_useful(const Run& run) {
  trace::Trace useful = run.trace;
  for (trace::CommandId id = 0; id < useful.commands.size(); ++id) {
    if (!run.useful[id]) useful.commands[id].timing = {};
  }
  return analysis::measure(useful, run.window);
}

model::Work all_work(const Plan& plan) {
  const model::Work& a = plan.work;
  const model::Work& b = plan.side_work;
  return {a.upload_bytes + b.upload_bytes, a.download_bytes + b.download_bytes, a.kernel + b.kernel,
          a.host + b.host};
}

}  // namespace

void assess_simulated(Run& run) {
  const std::vector<Pass> found = passes(run.trace);
  if (found.size() != 1) throw Error("exercise() was not recorded exactly once");
  // Keep the calls after the exercise's return, because an unfinished download is detected there.
  run.trace =
      slice(with_trusted_times(std::move(run.trace), run.plan), {found.front().whole.first});
  run.window = passes(run.trace).front().timed;
  run.figures = analysis::measure(run.trace, run.window);
  run.floor = model::elapsed_lower_bound(all_work(run.plan), run.plan.profile);
  run.useful.assign(run.trace.commands.size(), true);
  run.stray_access = find_stray_access(run);
  if (run.plan.follow_data) follow_output(run);
  run.useful_figures = measure_useful(run);
}

void assess_program(Run& run, bool simulated) {
  if (simulated) run.trace = with_trusted_times(std::move(run.trace), run.plan);
  run.window = analysis::without_teardown(run.trace);
  run.figures = analysis::measure(run.trace, run.window);
  run.useful.assign(run.trace.commands.size(), true);
  if (simulated && !run.plan.refuses_a_call) {
    run.floor = model::elapsed_lower_bound(run.plan.work, run.plan.profile);
    // Its files are not in the trace, so the data is followed only from uploads to downloads.
    const Dataflow flow = follow_data(run.trace, run.window, {.unseen_copies = true});
    run.useful = flow.useful;
    run.undone = too_little_work(run, flow);
  }
  run.useful_figures = measure_useful(run);
}

}  // namespace overlap::judge
