#include "inspect/show_command.hpp"

#include <fmt/format.h>

#include "analysis/figures.hpp"
#include "analysis/labels.hpp"
#include "analysis/staging.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "course/verdict.hpp"
#include "course/workspace.hpp"
#include "inspect/explanation.hpp"
#include "model/replay.hpp"
#include "recording/recording.hpp"
#include "trace/trace_file.hpp"
#include "view/chrome.hpp"
#include "view/html.hpp"
#include "view/svg.hpp"
#include "view/terminal.hpp"

namespace overlap::inspect {

using namespace course;

namespace {

struct Shown {
  std::string title;
  trace::Trace trace;
  analysis::Window window;
  std::filesystem::path exercise;  ///< Empty for a trace file.

  /// For a lesson, advice and races omit the fix, so that the student can find it.
  [[nodiscard]] std::vector<analysis::Finding> findings() const {
    using enum analysis::Advice;
    return analysis::find_all(trace, window, exercise.empty() ? with_fix : no_race_fix);
  }
};

std::optional<Shown> run_lesson(const ShowRequest& request) {
  const Course course;
  const LessonInfo& lesson = course.lesson(request.subject);
  const std::filesystem::path source =
      request.solution ? lesson.require_solution() : course.workspace.exercise(lesson);
  LessonResult result = check(lesson, source, request.options);
  if (!result.trace) {
    print_text(verdict_text(result, {.colour = wants_colour(stdout)}));
    return {};
  }
  return Shown{lesson.number() + ' ' + lesson.name() + (request.solution ? ", solution" : ""),
               std::move(*result.trace),
               {result.outcome.first_call, result.outcome.end_call},
               source};
}

std::optional<Shown> find_subject(const ShowRequest& request) {
  std::filesystem::path file = request.subject;
  const bool is_trace = file.empty() || file.extension() == ".trace" ||
                        (is_regular_file(file) && file.extension() != ".cpp");
  if (!is_trace) return run_lesson(request);
  if (request.solution || !request.options.device.is_default()) {
    throw Error("--solution and --device are for a lesson; --on PROFILE replays a trace");
  }
  if (file.empty()) file = find_workspace().last_trace();
  if (request.subject.empty() && !exists(file)) {
    throw Error("name a lesson or a trace file, as in " + command_line("show 07"));
  }
  Shown shown{file.filename(), trace::load(file)};
  shown.window = analysis::without_teardown(shown.trace);
  return shown;
}

/// A trace is untrusted and its page may be shared, so only source files are read.
std::map<std::string, std::string> read_sources(const Shown& shown) {
  std::map<std::string, std::string> sources;
  for (const trace::Site& site : shown.trace.sites) {
    if (site.lines.empty() || sources.contains(site.lines.front().file)) continue;
    const std::string& name = site.lines.front().file;
    std::filesystem::path file = name;
    if (!shown.exercise.empty() && file.filename() == "exercise.cpp") file = shown.exercise;
    const std::string_view known = " .c .cc .cpp .cxx .C .h .hh .hpp .hxx .inl .cu .rs .f90 .py ";
    if (known.find(' ' + file.extension().string() + ' ') == std::string_view::npos) continue;
    try {
      sources[name] = read_file(file);
    } catch (const Error&) {
      sources[name] = "";  // The page says that there is no source.
    }
  }
  return sources;
}

void write_pictures(const Shown& shown, view::By by, const ShowRequest& request) {
  const auto write = [&](const std::string& file, const std::string& text) {
    write_file(file, text);
    print_text(wrap("Wrote " + file, 0));
  };
  if (!request.svg.empty()) {
    write(request.svg, view::svg(shown.trace, {by, shown.window, shown.title}));
  }
  if (!request.perfetto.empty()) {
    write(request.perfetto, view::chrome_trace(shown.trace, by, shown.window));
  }
  if (!request.html.empty()) {
    write(request.html, view::html(shown.trace, {shown.title, by, shown.window, shown.findings(),
                                                 read_sources(shown)}));
  }
}

/// A calibrated profile's kernel_scale suits declared costs, and can be far from 1.
std::string note_on_kernel_scale(const trace::Trace& trace, const model::Profile& profile) {
  if (trace.simulated() || trace.kernels.empty() || profile.kernel_scale == 1) return {};
  return fmt::format(
      " Each kernel's measured time was multiplied by the profile's kernel_scale, {}. "
      "To keep those times, use a copy of the profile in which that is 1.",
      profile.kernel_scale);
}

/// Returns a sentence that compares the elapsed times.
std::string replay_on(const model::Profile& profile, bool deterministic, Shown& shown) {
  const trace::Time before = analysis::measure(shown.trace, shown.window).span;
  const std::string origin = origin_text(shown.trace.simulated(), shown.trace.device);
  const std::string note = note_on_kernel_scale(shown.trace, profile);
  const bool keeps = !deterministic && shown.exercise.empty();
  shown.trace = model::replay(std::move(shown.trace), profile,
                              keeps ? model::OwnTime::kept : model::OwnTime::left_out);
  return fmt::format("The same calls, replayed: the elapsed time goes from {} ({}) to {}.{}",
                     analysis::time_text(before), origin,
                     analysis::time_text(analysis::measure(shown.trace, shown.window).span), note);
}

}  // namespace

int show(const ShowRequest& request) {
  if (request.deterministic && request.on.empty())
    throw Error("--deterministic needs --on PROFILE");
  std::optional<model::Profile> profile;
  if (!request.on.empty()) profile = recording::find_profile(request.on);
  std::optional<Shown> shown = find_subject(request);
  if (!shown) return 1;

  std::string notes = profile ? wrap(replay_on(*profile, request.deterministic, *shown)) : "";
  if (!shown->trace.ended) notes += wrap("The program ended early, so its trace is incomplete.");
  const view::By by = request.by == "queue" ? view::By::queue : view::By::engine;
  print_text(wrap(shown->title, 0) + '\n');
  print_text(view::timeline(shown->trace, {by, columns, wants_colour(stdout), shown->window}) +
             '\n');
  print_text(notes.empty() ? notes : notes + '\n');
  if (!(request.html + request.perfetto + request.svg).empty()) {
    write_pictures(*shown, by, request);
    return 0;
  }
  const analysis::Explanation explanation =
      analysis::explain_elapsed_time(shown->trace, shown->window);
  print_text(critical_path_text(shown->trace, explanation));
  print_text(idle_text(explanation));
  for (const analysis::Finding& finding : shown->findings())
    print_text('\n' + finding_text(finding));
  return 0;
}

}  // namespace overlap::inspect
