#include "judge/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

#include "analysis/labels.hpp"
#include "judge/assess.hpp"
#include "judge/measured.hpp"
#include "process/scratch.hpp"
#include "process/sites.hpp"
#include "trace/error.hpp"
#include "trace/files.hpp"
#include "trace/trace_file.hpp"

namespace overlap::judge {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::uint64_t mib = 1 << 20;
constexpr std::uint64_t largest_trace = 32 * mib;
constexpr std::uint64_t largest_report = mib;
constexpr std::size_t most_printed = 4096;

std::uint64_t job_bytes(const Plan& plan) {
  return (plan.job.input_count + plan.job.output_count) * sizeof(lab::Element);
}

/// A kernel's first build takes a second or two. A real driver spins while the host waits.
int cpu_seconds_for(const Plan& plan, const process::Device& device) {
  return device.profile ? 4 + 2 * static_cast<int>(plan.job.kernels.size()) : 60;
}

/// They count processor time and sleep, not wall time, so that load cannot change a grade.
process::Limits limits_for(const Plan& plan, const process::Device& device) {
  return {.cpu = std::chrono::seconds(plan.job.cpu_seconds + 2),
          .wall = 10min,
          .asleep = device.profile ? 3s : 20s,
          .memory = (device.profile ? 1024 : 4096) * mib + 6 * job_bytes(plan),
          .file_size = 256 * mib + job_bytes(plan),
          .processes = 32};
}

process::Command set_out(const Request& request, const process::Device& device, const Plan& plan,
                         const fs::path& folder, std::vector<std::string> prefix) {
  write_file(folder / lab::files::description, lab::encode(plan.job));
  write_file(folder / lab::files::input, {reinterpret_cast<const char*>(plan.input.data()),
                                          plan.input.size() * sizeof(lab::Element)});
  prefix.push_back(fs::absolute(request.exercise));
  return {.argv = std::move(prefix),
          .environment = process::recording_environment(device, folder),
          .folder = folder,
          .limits = limits_for(plan, device),
          .clean_environment = !request.sandbox.empty()};
}

/// One user's checks take turns on a real device.
process::Result run_undisturbed(const process::Command& command, const process::Device& device) {
  if (device.profile) return process::run(command);
  const process::FileLock turn(fs::temp_directory_path() /
                               fmt::format("overlap-device-{}.lock", getuid()));
  return process::run(command);
}

/// The size of a file that the exercise left, unless it is missing, a link, a pipe or the like.
std::optional<std::uint64_t> plain_size(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(fs::symlink_status(file, error))) return {};
  return fs::file_size(file, error);
}

template <class Value>
bool read_exactly(const fs::path& file, std::span<Value> values) {
  return plain_size(file) == values.size_bytes() &&
         std::ifstream(file, std::ios::binary)
             .read(reinterpret_cast<char*>(values.data()),
                   static_cast<std::streamsize>(values.size_bytes()));
}

/// A process that the exercise starts may leave a trace too, so the largest is taken.
std::pair<std::uint64_t, fs::path> size_and_path_of_trace(const fs::path& folder) {
  std::pair<std::uint64_t, fs::path> largest;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() != ".trace") continue;
    largest = std::max(largest, {plain_size(entry).value_or(0), entry.path()});
  }
  return largest;
}

trace::Trace load_trace(const fs::path& folder) {
  const auto largest = size_and_path_of_trace(folder);
  if (largest.first == 0) throw Error("it left no trace");
  if (largest.first > largest_trace) throw Error("it made far more calls than the job needs");
  return trace::decode(read_file(largest.second));
}

/// Only the exercise's own program is looked into, whichever files the trace names.
void resolve_lines(trace::Trace& trace, const Request& request, const fs::path& folder) {
  const fs::path program = fs::absolute(request.exercise);
  for (trace::Site& site : trace.sites) {
    std::erase_if(site.frames, [&](const trace::Frame& frame) {
      return fs::path(frame.module).filename() != program.filename();
    });
    for (trace::Frame& frame : site.frames) frame.module = program;
  }
  process::resolve_sites(trace, request.sandbox, folder);
}

std::string unfinished_wait(const trace::Trace& trace) {
  std::vector<bool> resumed(trace.calls.size());
  for (auto id = static_cast<trace::CallId>(trace.calls.size()); id-- > 0;) {
    const trace::Call& call = trace.calls[id];
    if (call.kind == trace::CallKind::resume) resumed[call.subject] = true;
    const bool waits = call.kind == trace::CallKind::wait || call.kind == trace::CallKind::finish;
    if (waits && !resumed[id]) return analysis::Labels(trace).call_at(id);
  }
  return {};
}

Remains gather_remains(const Request& request, const fs::path& folder, process::Result result) {
  Remains remains{.result = std::move(result)};
  if (lab::LastWords words; read_exactly(folder / lab::files::last_words, std::span(&words, 1))) {
    remains.last_words = words;
  }
  trace::Trace trace;
  if (remains.result.ending == process::Ending::slept_for_ever) {
    try {
      trace = load_trace(folder);
    } catch (const std::exception&) {
      trace = {};  // The story then lacks a line, and is still true.
    }
  }
  trace::Site& site = trace.sites.emplace_back();
  remains.many_calls = size_and_path_of_trace(folder).first > largest_trace / 8;
  if (remains.last_words) {
    for (const std::uint64_t address : remains.last_words->frames) {
      if (address != 0) site.frames.push_back({request.exercise, address});
    }
  }
  resolve_lines(trace, request, folder);
  if (!site.lines.empty()) {
    remains.line = analysis::Labels(trace).site(static_cast<trace::SiteId>(trace.sites.size() - 1));
  }
  remains.last_wait = unfinished_wait(trace);
  return remains;
}

/// The lab reads the output once the exercise has returned, which has no line to point at.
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
        "The exercise returned while {} still owned the output, which its caller then read. Wait "
        "for every download before returning.",
        run.label(finding.commands.front()));
  }
}

void collect(Run& run, const Request& request, const process::Device& device,
             const fs::path& folder) {
  run.report = lab::decode_report(read_file(folder / lab::files::report, largest_report));
  run.trace = load_trace(folder);
  if (run.plan.job.passes == 0) return;

  run.output = blank_output(run.plan);
  if (!read_exactly(folder / lab::files::output, std::span(run.output))) {
    throw Error("its output could not be saved whole");
  }
  const auto assess = device.profile ? assess_simulated : assess_measured;
  // Looking up lines takes a process, which an untimed run that went well can do without.
  if (!run.plan.timed && device.profile) {
    Run unresolved = run;
    assess(unresolved);
    if (unresolved.undone.empty() && analysis::find_faults(unresolved.trace).empty()) {
      run = std::move(unresolved);
      return;
    }
  }
  resolve_lines(run.trace, request, folder);
  assess(run);
  run.findings = analysis::find_all(run.trace, run.window, analysis::Advice::cause_only);
  if (run.plan.refuses_a_call) {
    std::erase_if(run.findings, [](const analysis::Finding& finding) {
      return finding.kind == analysis::FindingKind::api_error;
    });
  }
  explain_early_return(run);
}

bool gave_up(const Remains& remains, const Mishap& mishap) {
  const bool aborted =
      mishap.ending == Ending::crashed && remains.last_words && remains.last_words->code == SIGABRT;
  return aborted || mishap.ending == Ending::threw || mishap.ending == Ending::called_exit;
}

void keep_trace(Launched& launched, const Request& request, const fs::path& folder) {
  try {
    launched.run.trace = load_trace(folder);
  } catch (const std::exception&) {
    return;  // The mishap stands.
  }
  resolve_lines(launched.run.trace, request, folder);
  launched.run.undone = std::exchange(launched.mishap, {}).value().story;
}

/// Throws if it was the machine that failed. Behind a sandbox the exercise is a stranger's, and
/// could pretend so in order to stop the grading.
void blame_set_up(const Request& request, const process::Device& device, const Remains& remains,
                  const Mishap& mishap) {
  const bool in_set_up =
      remains.last_words && remains.last_words->cause == lab::LastWords::Cause::set_up;
  if (in_set_up || (!remains.last_words && mishap.ending == Ending::called_exit)) {
    process::require_device(device);
  }
  if (in_set_up && request.sandbox.empty()) throw Error(mishap.story);
}

}  // namespace

Launched launch(const Request& request, const process::Device& device, Plan plan) {
  plan.job.cpu_seconds = cpu_seconds_for(plan, device);
  const process::ScratchFolder scratch(request.work);
  const fs::path& folder = scratch.path();
  process::Result result = run_undisturbed(
      set_out(request, device, plan, folder, process::sandbox_for(request.sandbox, folder)),
      device);

  Launched launched{.run = {.plan = std::move(plan)},
                    .printed = (result.output + result.errors).substr(0, most_printed)};
  if (result.succeeded() && plain_size(folder / lab::files::report)) {
    try {
      collect(launched.run, request, device, folder);
    } catch (const std::exception& error) {
      launched.mishap = {Ending::unreadable,
                         fmt::format("The exercise cannot be judged: {}.", error.what())};
    }
    return launched;
  }
  Remains remains = gather_remains(request, folder, std::move(result));
  remains.cpu_seconds = launched.run.plan.job.cpu_seconds;
  launched.mishap = explain(remains);
  blame_set_up(request, device, remains, *launched.mishap);
  if (launched.run.plan.may_give_up && gave_up(remains, *launched.mishap)) {
    keep_trace(launched, request, folder);
  }
  return launched;
}

void launch_debugger(const Request& request, const process::Device& device, Plan plan) {
  plan.job.cpu_seconds = 0;
  const process::ScratchFolder scratch(request.work);
  process::run_attached(set_out(request, device, plan, scratch.path(), request.debugger));
}

}  // namespace overlap::judge
