#include "judge/run_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "analysis/findings.hpp"
#include "analysis/labels.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "lab/monitor/monitor.hpp"
#include "recording/sites.hpp"
#include "trace/trace_file.hpp"

namespace overlap::judge {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largest_trace = 32 << 20;
constexpr std::uint64_t largest_report = 1 << 20;
/// How much too long a whole program's output may be. The judge keeps every run's output in memory.
constexpr std::uint64_t largest_excess = 8 << 20;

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

void read_monitor_marks(const trace::Trace& trace, ProgramResult& result) {
  namespace monitor = lab::monitor;
  for (trace::CallId id = 0; id < trace.calls.size(); ++id) {
    if (trace.calls[id].kind != trace::CallKind::mark) continue;
    const std::string& mark = trace.marks[trace.calls[id].subject];
    const std::string last_word = mark.substr(mark.rfind(' ') + 1);
    if (mark == monitor::looks_for_gpu) result.looked_for_gpu = true;
    if (mark.starts_with(monitor::created)) ++result.leaked[last_word];
    if (mark.starts_with(monitor::released)) --result.leaked[last_word];
    if (mark.starts_with(monitor::released_twice)) {
      result.bad_ending = fmt::format(
          "The program called {} for an object that it had already released, which can crash a "
          "driver. Give each handle one owner, or set it to null when you release it.",
          printable(last_word));
    }
    if (mark.starts_with(monitor::failed)) {
      result.failed_call = last_word;
      result.failed_at = id;
    }
    if (mark.starts_with(monitor::read_ahead)) {
      result.read_ahead =
          std::max<std::uint64_t>(result.read_ahead, std::strtoull(last_word.c_str(), nullptr, 10));
    }
  }
  std::erase_if(result.leaked, [](const auto& entry) { return entry.second <= 0; });
}

}  // namespace

bool has_report(const fs::path& folder) {
  return plain_size(folder / lab::files::report).has_value();
}

lab::ExerciseReport load_report(const fs::path& folder) {
  return lab::decode_report(read_file(folder / lab::files::report, largest_report));
}

Elements load_output(const fs::path& folder, const Plan& plan) {
  Elements output = blank_output(plan);
  if (!read_exactly(folder / lab::files::output, std::span(output))) {
    throw Error("its output could not be saved completely");
  }
  return output;
}

trace::Trace load_trace(const fs::path& folder) {
  const auto largest = size_and_path_of_trace(folder);
  if (largest.first == 0) throw Error("it left no record of its OpenCL calls");
  if (largest.first > largest_trace) throw Error("it made far more calls than the job needs");
  try {
    return trace::decode(read_file(largest.second));
  } catch (const Error& error) {
    // The recording is in the exercise's own memory.
    throw Error(
        fmt::format("its recording is damaged ({}). A download or other write past the end of an "
                    "array can do that, so check the size of the last chunk or tile",
                    error.what()));
  }
}

void load_program_files(Run& run, const fs::path& folder) {
  ProgramResult& result = run.program;
  if (const std::optional<std::uint64_t> size = plain_size(folder / lab::files::output)) {
    if (*size > run.plan.program.value().expected.size() + largest_excess) {
      throw Error("it wrote far more output than the job has");
    }
    result.wrote_output = true;
    result.output = read_file(folder / lab::files::output, *size);
  }
  if (size_and_path_of_trace(folder).first > 0) run.trace = load_trace(folder);
  read_monitor_marks(run.trace, result);
}

void resolve_lines(trace::Trace& trace, const Request& request, const fs::path& folder) {
  const fs::path program = fs::absolute(request.exercise);
  for (trace::Site& site : trace.sites) {
    std::erase_if(site.frames, [&](const trace::Frame& frame) {
      return fs::path(frame.module).filename() != program.filename();
    });
    for (trace::Frame& frame : site.frames) frame = {program, frame.address};
  }
  recording::resolve_exercise_sites(trace, request.sandbox, folder);
}

ExitDetails load_exit_details(const Request& request, const fs::path& folder,
                              process::Result result) {
  ExitDetails details{.result = std::move(result)};
  if (lab::CrashReport crash;
      read_exactly(folder / lab::files::crash_report, std::span(&crash, 1))) {
    details.crash_report = crash;
  }
  trace::Trace trace;
  // The runtime ends a deadlock with _exit, which leaves no crash report.
  const bool quit = details.result.ending == process::Ending::exited && !details.crash_report;
  if (quit || details.result.ending == process::Ending::stalled) {
    try {
      trace = load_trace(folder);
    } catch (const std::exception&) {
      trace = {};  // The message will not name the wait.
    }
  }
  trace::Site& site = trace.sites.emplace_back();
  details.many_calls = size_and_path_of_trace(folder).first > largest_trace / 8;
  if (details.crash_report) {
    for (const std::uint64_t address : details.crash_report->frames) {
      if (address != 0) site.frames.push_back({request.exercise, address});
    }
  }
  resolve_lines(trace, request, folder);
  if (!site.lines.empty()) {
    details.line = analysis::Labels(trace).site(static_cast<trace::SiteId>(trace.sites.size() - 1));
  }
  details.last_wait = unfinished_wait(trace);
  if (trace.deadlocks.empty()) return details;
  for (const analysis::Finding& finding : analysis::find_faults(trace)) {
    if (finding.kind == analysis::FindingKind::deadlock) details.deadlock = finding.message;
  }
  return details;
}

}  // namespace overlap::judge
