#include "handout/export/student_export.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/installation.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "book/handout.hpp"
#include "course/check.hpp"
#include "course/verdict.hpp"
#include "course/workspace.hpp"
#include "handout/age.hpp"
#include "handout/export/course_tree.hpp"
#include "handout/export/leaks.hpp"
#include "handout/export/selection.hpp"
#include "handout/manifest.hpp"
#include "handout/update.hpp"

namespace overlap::handout {
namespace {

/// A lesson's last hint nearly gives its solution.
void withhold_hints(const course::CourseFile& course,
                    std::vector<course::Assignment>& assignments) {
  for (course::Assignment& assignment : assignments) {
    for (course::Task& task : assignment.tasks) {
      std::vector<std::string>& hints = task.lesson.hints;
      for (std::size_t hint = course.hints; hint < hints.size() && course.is_open(task); ++hint) {
        hints[hint] = "This hint comes with the solution, after the deadline.";
      }
    }
  }
}

std::set<std::string> withheld_private_lessons(const course::CourseFile& course,
                                               const Selection& selection) {
  std::set<std::string> withheld;
  for (const course::LessonInfo& lesson : course.lessons) {
    if (course::is_private(lesson)) withheld.insert(lesson.id);
  }
  for (const course::Assignment& assignment : selection.assignments) {
    for (const course::Task& task : assignment.tasks) withheld.erase(task.lesson.id);
  }
  return withheld;
}

/// The files of a handout, and a message for each listing that was cut from a page.
struct Handout {
  Files files;
  std::size_t lessons = 0;
  std::vector<std::string> cuts;
};

Handout assemble(const course::CourseFile& course, const Inventory& inventory,
                 Selection selection) {
  withhold_hints(course, selection.assignments);
  std::set<std::string> lessons;
  // The chapters show the hints, so the book needs the lessons as the students get them.
  std::vector<course::LessonInfo> all = course.lessons;
  for (const course::Assignment& assignment : selection.assignments) {
    for (const course::Task& task : assignment.tasks) {
      lessons.insert(task.lesson.id);
      std::ranges::find(all, task.lesson.id, &course::LessonInfo::id)->hints = task.lesson.hints;
    }
  }
  Files files = course_tree(inventory, selection.assignments, selection.solutions, Seeds::left_out);
  const process::ScratchFolder scratch;
  book::write_handout(process::installation().data, scratch.path(), lessons, selection.solutions,
                      std::move(all), inventory.unknown);
  add_files(scratch.path() / "book", "book", files);

  std::map<std::string, SolutionFingerprint> fingerprints;
  std::set<std::string> private_lessons;
  for (const course::LessonInfo& lesson : course.lessons) {
    if (course::is_private(lesson)) private_lessons.insert(lesson.id);
    if (selection.solutions.contains(lesson.id)) continue;
    fingerprints.emplace(lesson.id, fingerprint_of(lesson));
  }
  std::vector<std::string> cuts = cut_quotations(fingerprints, files, private_lessons);
  return {std::move(files), lessons.size(), std::move(cuts)};
}

/// A repository of the handout may have files of its own, so these are named and not removed.
void print_extra_files(const Files& files, const fs::path& folder) {
  walk(folder, [&](const Entry& entry) {
    const auto next = files.lower_bound(entry.path + '/');
    if (next != files.end() && next->first.starts_with(entry.path + '/')) return true;
    if (!files.contains(entry.path) && entry.path != ".git" &&
        entry.path != course::manifest_file) {
      fmt::print(
          "{} was there already, and is not part of the handout: students must not get it by "
          "mistake\n",
          printable((folder / entry.path).string()));
    }
    return false;
  });
}

/// Any other file in the folder would reach the students, including answers that the instructor
/// tried there.
void require_unused(const fs::path& folder) {
  if (fs::is_regular_file(folder)) throw Error("--out must be a folder, or end in .zip");
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(folder, missing)) {
    if (course::is_handout(folder) || file.filename() == ".git") continue;
    throw Error(folder.string() + " is neither empty nor an earlier handout: give a new folder");
  }
  for (const auto& [path, hash] : load_manifest(folder)) {
    if (hash_on_disk(folder / path).value_or(hash) == hash) continue;
    throw Error(fmt::format("{} was edited in {}, and would go to the students: give a new folder",
                            path, folder.string()));
  }
}

void write_zipped(const Files& files, const fs::path& zip) {
  Files in_a_folder{{zip.stem() / course::manifest_file, {manifest_text(files)}}};
  for (const auto& [path, file] : files) in_a_folder[zip.stem() / path] = file;
  write_zip(zip, in_a_folder);
}

}  // namespace

int export_student(const course::CourseFile& course, const fs::path& out) {
  if (!is_zip(out)) {
    finish_applying(out);
    require_unused(out);
  }
  const Selection selection = select_lessons(course);
  const std::set<std::string> withheld = withheld_private_lessons(course, selection);
  const Inventory inventory(course.lessons, checkout(), withheld);
  print_left_out(inventory);
  Handout handout = assemble(course, inventory, selection);
  add_export_time(handout.files, out);
  if (is_zip(out)) {
    write_zipped(handout.files, out);
  } else {
    apply_handout(handout.files, out);
    print_extra_files(handout.files, out);
  }
  for (const std::string& cut : handout.cuts) fmt::print("{}\n", cut);
  for (const std::string& remark : selection.remarks) fmt::print("{}\n", remark);
  for (const course::LessonInfo& lesson : course.lessons) {
    if (course::is_private(lesson) && !withheld.contains(lesson.id)) {
      fmt::print("Included the private lesson {}\n", lesson.id);
    }
  }
  print_solutions(selection.solutions);
  fmt::print("Wrote {} and {} to {}{}\n", counted(handout.lessons, "lesson"),
             counted(selection.solutions.size(), "solution"), out.string(),
             course.self_study ? ", for self-study: no course file assigns any" : "");
  return 0;
}

int try_export(const std::string& name) {
  course::CourseFile course{.lessons = course::find_workspace().lessons()};
  const course::LessonInfo& lesson = course::find_lesson(course.lessons, name);
  const std::vector<course::Assignment> alone{{"trial", {{lesson, lesson.max_score()}}}};
  const Inventory inventory(course.lessons);
  const Files files = assemble(course, inventory, {alone}).files;
  course.released = {lesson.id};
  assemble(course, inventory, {alone, course.released});

  // The folder is the same each time, so that the cache keeps one compiled copy of the test.
  const fs::path copy = course::default_cache() / "export" / lesson.id;
  const process::FileLock lock(copy.string() + ".lock");
  fs::remove_all(copy);
  for (const auto& [path, file] : files) {
    if (!inventory.framework.contains(path)) write_file(copy / path, file.bytes);
  }
  constexpr const char* advice =
      "List each file that the test reads under \"data\" in lesson.json. The copy said";
  course::LessonResult result;
  try {
    result = course::check(course::load_lesson(copy, lesson.id), lesson.solution());
  } catch (const Error& error) {
    throw Error(fmt::format("its exported copy does not work. {}: {}", advice, error.what()));
  }
  if (result.passed()) return 0;
  throw Error(fmt::format("its solution fails in an exported copy. {}:\n{}", advice,
                          course::verdict_text(result, {.timeline = false})));
}

}  // namespace overlap::handout
