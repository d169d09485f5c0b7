#include "judge/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "judge/assess.hpp"
#include "judge/measured.hpp"
#include "judge/run_folder.hpp"
#include "judge/unmaps.hpp"
#include "lab/monitor/monitor.hpp"

namespace overlap::judge {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::uint64_t mib = 1 << 20;
constexpr std::size_t max_printed_bytes = 4096;

std::uint64_t job_bytes(const Plan& plan) {
  return (plan.job.input_count + plan.job.output_count) * sizeof(lab::Element);
}

/// A kernel's first build takes a second or two. A real driver spins while the host waits.
int cpu_seconds_for(const Plan& plan, const recording::Device& device) {
  return device.profile ? 4 + 2 * static_cast<int>(plan.job.kernels.size()) : 60;
}

/// The limits count processor time and time asleep, so that a busy machine cannot change a grade.
process::Limits limits_for(const Plan& plan, const recording::Device& device) {
  return {.cpu = std::chrono::seconds(plan.job.cpu_seconds + 2),
          .wall = 10min,
          .asleep = device.profile ? 3s : 20s,
          .memory = (device.profile ? 1024 : 4096) * mib + 6 * job_bytes(plan),
          .file_size = 256 * mib + job_bytes(plan),
          .processes = 32};
}

/// The job's description, with what a whole program's monitor has to do.
lab::Description description_for(const Plan& plan) {
  lab::Description job = plan.job;
  if (!plan.program) return job;
  if (plan.program->piped()) job.parameters[lab::monitor::piped] = 1;
  if (plan.program->cpu_first) job.parameters[lab::monitor::cpu_first] = 1;
  if (plan.program->no_gpu) job.parameters[lab::monitor::no_gpu] = 1;
  if (const std::string& call = plan.program->failing_call; !call.empty()) {
    job.parameters[std::string(lab::monitor::fail) + call] = plan.program->failing_count;
  }
  return job;
}

process::Invocation prepare_invocation(const Request& request, const recording::Device& device,
                                       const Plan& plan, const fs::path& folder,
                                       std::vector<std::string> prefix) {
  write_file(folder / lab::files::description, lab::encode(description_for(plan)));
  prefix.push_back(fs::absolute(request.exercise));
  if (plan.program) {
    write_file(folder / program_kernel_file, plan.job.kernels.front().source);
    write_file(folder / lab::files::input, plan.program->input);
    prefix.insert(prefix.end(), plan.program->arguments.begin(), plan.program->arguments.end());
  } else {
    write_file(folder / lab::files::input, {reinterpret_cast<const char*>(plan.input.data()),
                                            plan.input.size() * sizeof(lab::Element)});
  }
  process::Environment environment = recording::recording_environment(device, folder);
  // This replaces the judge's own value, which would keep freed memory mapped. Huge pages save a
  // run many page faults, but on a real device they would change what is measured.
  environment["GLIBC_TUNABLES"] = device.profile ? "glibc.malloc.hugetlb=1" : "";
  return {.argv = std::move(prefix),
          .environment = std::move(environment),
          .folder = folder,
          .limits = limits_for(plan, device),
          .clean_environment = !request.sandbox.empty()};
}

/// A lock file stops two checks by one user from measuring a real device concurrently.
process::Result run_with_device_lock(const process::Invocation& command,
                                     const recording::Device& device) {
  if (device.profile) return process::run(command);
  const process::FileLock turn(fs::temp_directory_path() /
                               fmt::format("overlap-device-{}.lock", getuid()));
  return process::run(command);
}

/// If the exercise returns before a download ends, the race is with the lab's own read of the
/// output. That has no line in the exercise, so this replaces the finding's message.
void explain_early_return(Run& run) {
  const auto late = [&](const trace::Incident& incident) {
    return incident.kind == trace::IncidentKind::host_touched && incident.before > run.window.end &&
           (incident.site == trace::none || run.trace.sites[incident.site].lines.empty());
  };
  for (analysis::Finding& finding : run.findings) {
    const auto named = [&](const trace::Incident& incident) {
      return late(incident) && finding.commands.front() == incident.command;
    };
    if (finding.kind != analysis::FindingKind::host_race || finding.commands.empty() ||
        std::none_of(run.trace.incidents.begin(), run.trace.incidents.end(), named)) {
      continue;
    }
    finding.message = fmt::format(
        "The exercise returned while {} could still be writing the output, which the caller then "
        "read. Wait for every download before returning.",
        run.label(finding.commands.front()));
  }
}

/// Whether the finding only says that a whole program exited after an error without waiting for a
/// download. It never used that memory, so this counts against its cleanup and not its safety.
bool left_in_flight(const Run& run, const analysis::Finding& finding) {
  return run.plan.program && run.program.status != 0 &&
         finding.kind == analysis::FindingKind::host_race && finding.commands.size() == 1 &&
         std::ranges::count(run.trace.incidents, finding.commands.front(),
                            &trace::Incident::command) == 0;
}

void collect(Run& run, const Request& request, const recording::Device& device,
             const fs::path& folder) {
  if (run.plan.program) {
    load_program_files(run, folder);
  } else {
    run.report = load_report(folder);
    run.trace = load_trace(folder);
    if (run.plan.job.passes == 0) return;
    run.output = load_output(folder, run.plan);
  }
  const auto assess = [&](Run& assessed) {
    if (assessed.plan.program) return assess_program(assessed, device.profile.has_value());
    device.profile ? assess_simulated(assessed) : assess_measured(assessed);
  };
  // Looking up source lines starts a process, so skip it for an untimed run with nothing to report.
  // A run with a deliberate failure keeps them, because its criteria quote its calls. Those of a
  // whole program do not.
  const bool quoted = run.plan.refuses_a_call && !run.plan.program;
  if (!run.plan.timed && !quoted && device.profile) {
    Run unresolved = run;
    assess(unresolved);
    if (unresolved.undone.empty() && unresolved.stray_access.empty() &&
        analysis::find_faults(unresolved.trace).empty() &&
        (!run.plan.program || unmap_fault(unresolved).empty())) {
      run = std::move(unresolved);
      return;
    }
  }
  resolve_lines(run.trace, request, folder);
  assess(run);
  using enum analysis::Advice;
  run.findings =
      analysis::find_all(run.trace, run.window, run.plan.race_fixes ? cause_only : no_race_fix);
  if (run.plan.refuses_a_call) {
    std::erase_if(run.findings, [&](const analysis::Finding& finding) {
      return finding.kind == analysis::FindingKind::api_error || left_in_flight(run, finding);
    });
  }
  explain_early_return(run);
}

bool gave_up(const ExitDetails& details, const BadEnding& bad_ending) {
  const bool aborted = bad_ending.ending == Ending::crashed && details.crash_report &&
                       details.crash_report->code == SIGABRT;
  return aborted || bad_ending.ending == Ending::threw || bad_ending.ending == Ending::called_exit;
}

void keep_trace(LaunchResult& launched, const Request& request, const fs::path& folder) {
  try {
    launched.run.trace = load_trace(folder);
  } catch (const std::exception&) {
    return;  // Without a trace, the run stays a bad ending.
  }
  resolve_lines(launched.run.trace, request, folder);
  launched.run.undone = std::exchange(launched.bad_ending, {}).value().message;
}

/// Throws Error if the machine, and not the exercise, caused the bad ending. In a sandbox the
/// exercise is untrusted and could fake a set-up failure to stop the grading, so there only a
/// missing device counts.
void throw_if_machine_failed(const Request& request, const recording::Device& device,
                             const ExitDetails& details, const BadEnding& bad_ending) {
  const bool in_set_up =
      details.crash_report && details.crash_report->cause == lab::CrashReport::Cause::set_up;
  if (in_set_up || (!details.crash_report && bad_ending.ending == Ending::called_exit)) {
    recording::require_device(device);
  }
  if (in_set_up && request.sandbox.empty()) throw Error(bad_ending.message);
}

}  // namespace

LaunchResult launch(const Request& request, const recording::Device& device, Plan plan) {
  plan.job.cpu_seconds = cpu_seconds_for(plan, device);
  const process::ScratchFolder scratch(request.work);
  const fs::path& folder = scratch.path();
  process::Result result =
      run_with_device_lock(prepare_invocation(request, device, plan, folder,
                                              process::sandbox_for(request.sandbox, folder)),
                           device);

  // A program may print argv[0], and that temporary path would differ from one check to the next.
  result.errors = replace_all(result.errors, fs::absolute(request.exercise).native(), "exercise");

  LaunchResult launched{.run = {.plan = std::move(plan)},
                        .printed = (result.output + result.errors).substr(0, max_printed_bytes)};
  const bool whole_program = launched.run.plan.program.has_value();
  const bool meant_to_fail = whole_program && launched.run.plan.refuses_a_call;
  // A whole program may exit with any status, which its criteria then judge.
  const bool exited = whole_program && result.ending == process::Ending::exited;
  if (exited && result.code != 0 && !meant_to_fail) recording::require_device(device);
  if ((exited || result.succeeded()) && has_report(folder)) {
    launched.run.program = {.status = result.code, .errors = std::move(result.errors)};
    try {
      collect(launched.run, request, device, folder);
    } catch (const std::exception& error) {
      launched.bad_ending = {Ending::unreadable,
                             fmt::format("The exercise cannot be judged: {}.", error.what())};
    }
    return launched;
  }
  ExitDetails details = load_exit_details(request, folder, std::move(result));
  details.cpu_seconds = launched.run.plan.job.cpu_seconds;
  details.download_fails = launched.run.plan.profile.failing_download != 0;
  launched.bad_ending = explain(details);
  throw_if_machine_failed(request, device, details, *launched.bad_ending);
  if (launched.run.plan.may_give_up && gave_up(details, *launched.bad_ending)) {
    keep_trace(launched, request, folder);
  }
  // This fails only the criterion on error handling.
  if (meant_to_fail) {
    launched.run.program.bad_ending = std::exchange(launched.bad_ending, {}).value().message;
  }
  return launched;
}

void launch_debugger(const Request& request, const recording::Device& device, Plan plan) {
  plan.job.cpu_seconds = 0;
  const process::ScratchFolder scratch(request.work);
  process::run_attached(
      prepare_invocation(request, device, plan, scratch.path(), request.debugger));
}

}  // namespace overlap::judge
