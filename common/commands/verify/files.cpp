#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/process/child.hpp"
#include "base/process/installation.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "verify/checks.hpp"
#include "verify/expectations.hpp"

namespace overlap::verify {
namespace {

std::string text_or_nothing(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? read_file(file) : "";
}

bool is_blank(const std::string& text) { return trim(text).empty(); }

/// A criterion that the starter already passes must not earn points. The starter of a whole program
/// does nothing, so it passes none.
bool points_follow_the_starter(const LessonInfo& lesson) {
  const std::vector<std::string>& fails = lesson.starter_verdict.fails;
  return lesson.max_score() > 0 &&
         std::all_of(lesson.criteria.begin(), lesson.criteria.end(), [&](auto& criterion) {
           return criterion.points == 0 || lesson.whole_program ||
                  std::count(fails.begin(), fails.end(), criterion.name) > 0;
         });
}

}  // namespace

bool print_result(bool ok, const std::string& text) {
  print_text(fmt::format("  {:<5} {}\n", ok ? "ok" : "WRONG", text));
  return ok;
}

bool verify_files(const LessonInfo& lesson) {
  bool complete = true;
  const auto require = [&](bool holds, const std::string& otherwise) {
    if (!holds) complete = print_result(false, otherwise);
  };
  require(!is_blank(lesson.title) && !is_blank(lesson.part) && !is_blank(lesson.task),
          "lesson.json needs a title, a part and a task");
  require(
      lesson.hints.size() == 3 && std::none_of(lesson.hints.begin(), lesson.hints.end(), is_blank),
      "lesson.json needs three hints");
  require(points_follow_the_starter(lesson),
          "lesson.json must give points, and only to criteria that the starter fails");
  require(!is_blank(text_or_nothing(lesson.chapter())),
          short_path(lesson.chapter()) + " is missing");
  require(text_or_nothing(lesson.starter()).find("TODO") != std::string::npos,
          short_path(lesson.starter()) + " needs a TODO");

  std::vector<std::filesystem::path> files{lesson.starter(), lesson.solution()};
  int wrong = 0;
  int right = 0;
  for (const Answer& answer : read_answers(lesson)) {
    files.push_back(answer.file);
    ++(answer.expected.fails.empty() ? right : wrong);
  }
  require(wrong >= 3 && right >= 1,
          short_path(lesson.answers()) + " needs three wrong answers and a right one");
  for (const std::filesystem::path& file : files) {
    require(course::lesson_marker(text_or_nothing(file)) == lesson.id,
            fmt::format("{} needs the line // lesson: {}", short_path(file), lesson.id));
  }
  return complete && print_result(true, "the lesson has all its parts");
}

bool verify_export(const LessonInfo& lesson) {
  if (!course::is_private(lesson) || !process::installation().in_checkout) return true;
  // Exports need libraries that verifying the course's own lessons does not.
  const process::Result result = process::run(
      {.argv = {process::installation().programs() / "overlap-class", "try-export", lesson.id},
       .limits = {.wall = std::chrono::hours(1)}});
  if (result.succeeded()) return print_result(true, "the lesson can be exported");
  const std::string reason = result.errors.empty() ? process::describe(result) : result.errors;
  return print_result(false, fmt::format("the lesson cannot be exported:\n{}", trim(reason)));
}

}  // namespace overlap::verify
