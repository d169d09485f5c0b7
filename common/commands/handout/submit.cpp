#include "handout/submit.hpp"

#include <fmt/format.h>

#include "base/archive/archive.hpp"
#include "base/clean_text.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "course/assignments/points.hpp"
#include "course/assignments/starters.hpp"
#include "course/check.hpp"
#include "course/verdict.hpp"
#include "course/workspace.hpp"

namespace overlap::handout {
namespace {

/// Corrects the `// lesson:` line of a file that was copied from another lesson, which the grader
/// would find ambiguous.
std::string with_lesson_line(std::string text, const std::string& lesson) {
  const std::optional<std::string> marker = course::lesson_marker(text);
  if (!marker || marker == lesson) return text;
  return text.replace(text.find(*marker, text.find("lesson:")), marker->size(), lesson);
}

}  // namespace

int submit(const course::Assignment& assignment, const fs::path& zip) {
  if (!is_zip(zip)) throw Error("--out must end in .zip");
  const course::Workspace workspace = course::find_workspace();
  Files files;
  std::vector<course::Attempt> attempts;
  std::map<std::string, std::pair<double, std::string>> verdicts;
  for (const course::Task& task : assignment.tasks) {
    const course::LessonInfo& lesson = task.lesson;
    const fs::path exercise = workspace.exercise(lesson);
    const bool exists = fs::exists(exercise);
    verdicts[lesson.id] = {0, lesson.id + (exists ? ": not started" : ": no file")};
    if (!exists) continue;
    const std::string text = clean_text(read_file(exercise));
    files["lessons/" + lesson.id + "/exercise.cpp"] = {with_lesson_line(text, lesson.id)};
    if (!course::StarterCode(lesson).matches(text)) attempts.push_back({&lesson, exercise});
  }
  if (files.empty()) throw Error("there is no exercise of " + assignment.name + " to pack");
  // Write the ZIP first, so that the student can hand it in even if the checks cannot run.
  write_zip(zip, files);

  course::check_all(
      attempts, {.seed = assignment.tasks[0].seed},
      [&](const course::Attempt& attempt, const course::LessonResult& result) {
        for (const course::Task& task : assignment.tasks) {
          if (&task.lesson != attempt.lesson) continue;
          verdicts[task.lesson.id] = {course::share_of(task, result), course::verdict_line(result)};
        }
      });
  double total = 0;
  for (const course::Task& task : assignment.tasks) {
    const auto& [share, verdict] = verdicts[task.lesson.id];
    total += course::round_points(task.points * share);
    fmt::print("{:>5}/{:<4} {}\n", course::points_text(task.points * share),
               course::points_text(task.points), trim(verdict));
  }
  fmt::print("You would get {} of {}. Hand in {}\n", course::points_text(total),
             course::points_text(assignment.points()), zip.string());
  return 0;
}

}  // namespace overlap::handout
