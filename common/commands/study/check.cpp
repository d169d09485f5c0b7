#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "course/compiler.hpp"
#include "course/report.hpp"
#include "course/verdict.hpp"
#include "study/commands.hpp"
#include "study/guidance.hpp"

namespace overlap::study {
namespace {

Parameters parse_settings(const std::vector<std::string>& settings) {
  Parameters parameters;
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    const char* end = setting.data() + setting.size();
    double& value = parameters[setting.substr(0, equals)];
    if (equals == std::string::npos ||
        std::from_chars(&setting[equals + 1], end, value) != std::from_chars_result{end, {}} ||
        !std::isfinite(value)) {
      throw Error(fmt::format("--set takes NAME=NUMBER, such as chunks=8, not '{}'", setting));
    }
  }
  return parameters;
}

std::vector<const LessonInfo*> chosen_lessons(const CheckRequest& request, const Course& course) {
  std::vector<std::string> names = request.lessons;
  if (!request.file.empty()) {
    const std::string text = read_file(request.file);
    if (names.empty())
      names.push_back(lesson_marker(plain_text({request.file, text})).value_or(""));
    if (names.front().empty()) {
      throw Error(request.file + " has no '// lesson:' line, so name its lesson too");
    }
  }
  std::vector<const LessonInfo*> chosen;
  for (const std::string& name : names) {
    const LessonInfo* lesson = &course.lesson(name);
    if (std::find(chosen.begin(), chosen.end(), lesson) == chosen.end()) chosen.push_back(lesson);
  }
  if (!names.empty()) return chosen;
  for (const LessonInfo& lesson : course.lessons) {
    if (!request.solution || std::filesystem::exists(lesson.solution())) chosen.push_back(&lesson);
  }
  if (chosen.empty()) throw Error("this copy of the course has no solutions to check");
  return chosen;
}

std::filesystem::path file_to_check(const CheckRequest& request, const Workspace& workspace,
                                    const LessonInfo& lesson) {
  if (request.solution) return lesson.require_solution();
  if (!request.file.empty()) return request.file;
  return workspace.exercise(lesson);
}

std::ptrdiff_t count_with(const std::vector<LessonResult>& results, Verdict verdict) {
  return std::count_if(results.begin(), results.end(),
                       [&](const LessonResult& result) { return result.verdict == verdict; });
}

std::string totals_text(const std::vector<LessonResult>& results) {
  double earned = 0;
  double possible = 0;
  for (const LessonResult& result : results) {
    earned += result.score;
    possible += result.max_score;
  }
  const std::ptrdiff_t unsure = count_with(results, Verdict::inconclusive);
  if (results.size() == 1) return fmt::format("Score: {:g} of {:g} points", earned, possible);
  return fmt::format("{} of {} passed{}; {:g} of {:g} points", count_with(results, Verdict::passed),
                     results.size(), unsure == 0 ? "" : fmt::format(", {} inconclusive", unsure),
                     earned, possible);
}

/// The options that give another check the same verdicts as this one.
std::string same_options(const CheckRequest& request) {
  const CheckOptions& options = request.options;
  std::string text = request.solution ? " --solution" : "";
  if (!options.device.is_default()) text += " --device " + shell_word(options.device.text());
  if (options.seed != CheckOptions{}.seed) text += fmt::format(" --seed {}", options.seed);
  for (const std::string& setting : request.settings) text += " --set " + shell_word(setting);
  return text;
}

/// A lesson's line in a check of all lessons, and why it is inconclusive or ran on another device.
std::string brief_text(const LessonResult& result, TextStyle style) {
  std::string text = verdict_line(result, style) + '\n';
  for (const std::string& note : result.outcome.notes) text += wrap(note, 3);
  for (const CriterionResult& criterion : result.criteria) {
    if (criterion.verdict == Verdict::inconclusive) text += wrap(criterion.message, 3);
  }
  return text;
}

}  // namespace

int check_lessons(const CheckRequest& request) {
  const Course course;
  CheckOptions options = request.options;
  options.parameters = parse_settings(request.settings);
  const bool own_work = !request.solution && request.file.empty();
  // An easier device or job must not count as a pass.
  const bool counts = own_work && options.device.is_default() && options.parameters.empty();
  const bool brief = request.lessons.empty() && request.file.empty();
  const TextStyle style{.colour = wants_colour(stdout)};

  std::vector<Attempt> attempts;
  for (const LessonInfo* lesson : chosen_lessons(request, course)) {
    attempts.push_back({lesson, file_to_check(request, course.workspace, *lesson)});
  }
  clear_report(request.report);
  std::vector<LessonResult> results;
  check_all(attempts, options, [&](const Attempt& attempt, LessonResult result) {
    print_text(brief ? brief_text(result, style) : verdict_text(result, style) + '\n');
    if (counts) print_text(try_to_record(course.workspace, *attempt.lesson, result));
    result.trace.reset();
    results.push_back(std::move(result));
  });
  if (!request.report.empty()) write_file(request.report, report_json(results));

  const auto open = std::find_if(results.begin(), results.end(),
                                 [](const LessonResult& result) { return !result.passed(); });
  print_text(brief ? '\n' + wrap(totals_text(results), 0) : wrap(totals_text(results)));
  if (brief && open != results.end()) {
    const std::string command = "check " + course.lesson(open->id).number() + same_options(request);
    print_text(wrap("Next: " + command_text(command) + " shows the timeline and the reasons"));
  } else if (own_work) {
    print_text(next_step(course, open == results.end() ? results.back() : *open));
  }
  if (count_with(results, Verdict::failed) > 0) return 1;
  return open == results.end() ? 0 : 3;
}

}  // namespace overlap::study
