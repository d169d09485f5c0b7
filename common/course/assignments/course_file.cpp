#include "course/assignments/course_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/clean_text.hpp"
#include "base/error.hpp"
#include "base/json/reader.hpp"
#include "base/process/installation.hpp"
#include "base/text.hpp"
#include "course/assignments/points.hpp"
#include "course/workspace.hpp"
#include "recording/recording.hpp"

namespace overlap::course {
namespace {

/// It differs from the seed of `check`, so figures copied from that command's messages earn
/// nothing.
constexpr std::uint64_t default_seed = 7919;

std::vector<JsonReader> optional_list(const JsonReader& object, const std::string& key) {
  const std::optional<JsonReader> list = object.find(key);
  return list ? list->items() : std::vector<JsonReader>{};
}

/// A lesson is named by its number or by text.
std::string name_in(const JsonReader& value) {
  return value.is_text() ? value.as<std::string>() : std::to_string(value.between(0, 99));
}

/// `task` holds the settings of the enclosing object, which the keys of `entry` replace.
Task with_settings(Task task, const JsonReader& entry) {
  task.seed = entry.value_or("seed", task.seed);
  task.partial_credit = entry.value_or("partial_credit", task.partial_credit);
  if (const auto counts = entry.find("counts")) {
    task.best_counts = counts->one_of({"latest", "best"}) == 1;
  }
  return task;
}

/// The same for the late policy.
Assignment with_late_policy(Assignment assignment, const JsonReader& entry) {
  if (const auto late = entry.find("late")) {
    const auto percent = [&](const char* key) {
      const std::optional<JsonReader> value = late->find(key);
      return value ? value->between(0.0, 100.0) : 0.0;
    };
    assignment.late = {percent("percent"), percent("percent_per_day")};
  }
  if (const auto extensions = entry.find("extensions")) {
    for (const auto& [student, days] : extensions->members()) {
      assignment.extensions[student] = days.between(0.0, 366.0);
    }
  }
  return assignment;
}

void read_weights(const JsonReader& weights, Task& task) {
  for (const Criterion& criterion : task.lesson.criteria) {
    if (const auto weight = weights.find(criterion.name)) {
      task.weights[criterion.name] = weight->between(0.0);
    }
  }
  task.points = total_weight(task);
  if (task.points == 0) weights.reject("leaves no criterion with points");
}

void read_manual_columns(const JsonReader& columns, const CourseFile& file,
                         Assignment& assignment) {
  std::set<std::string> taken{"", total_row, late_row};
  for (const LessonInfo& lesson : file.lessons) {
    taken.insert({lesson.id, lesson.name(), lesson.number(), lesson.number().substr(1)});
  }
  for (const auto& [name, points] : columns.members()) {
    if (!taken.insert(lower_case(name)).second) points.reject("needs a name of its own");
    assignment.manual[name] = points.between(0.0);
  }
}

Task read_task(const JsonReader& entry, const CourseFile& file, const fs::path& folder, Task task) {
  task.lesson = find_lesson(file.lessons, name_in(entry.is_object() ? entry.at("lesson") : entry));
  task.points = task.lesson.max_score();
  if (!entry.is_object()) return task;
  task = with_settings(std::move(task), entry);
  if (const auto weights = entry.find("criteria")) read_weights(*weights, task);
  if (const auto points = entry.find("points")) task.points = points->between(0.0);
  if (const auto named = entry.find("profile")) {
    task.lesson.device = model::DeviceSpec{.profile = named->as<std::string>()}.relative_to(folder);
    recording::resolve_device(task.lesson.device);
  }
  for (const auto& [name, value] : entry.value_or("parameters", Parameters{})) {
    task.lesson.parameters[name] = value;
  }
  return task;
}

void count_every_lesson(CourseFile& file, Task task = {.seed = default_seed}, Assignment all = {}) {
  all.name = "overlap";
  for (const LessonInfo& lesson : file.lessons) {
    // A private lesson may be an exam, so it must be assigned by name.
    if (lesson.root == file.private_lessons) continue;
    task.lesson = lesson;
    task.points = lesson.max_score();
    all.tasks.push_back(task);
  }
  file.assignments = {all};
  file.self_study = true;
}

void read_assignments(const JsonReader& content, const fs::path& folder, CourseFile& file) {
  const Task course_settings = with_settings({.seed = default_seed}, content);
  const Assignment course_policy = with_late_policy({}, content);
  std::set<std::string> names;
  std::set<std::string> assigned;
  for (const JsonReader& entry : optional_list(content, "assignments")) {
    const Task settings = with_settings(course_settings, entry);
    Assignment assignment = with_late_policy(course_policy, entry);
    entry.read("name", assignment.name);
    if (assignment.name.empty() || !names.insert(assignment.name).second) {
      throw Error("each assignment needs a name of its own");
    }
    for (const JsonReader& lesson : entry.at("lessons").items()) {
      assignment.tasks.push_back(read_task(lesson, file, folder, settings));
      const std::string& id = assignment.tasks.back().lesson.id;
      if (!assigned.insert(id).second) throw Error(id + " is assigned twice");
    }
    if (assignment.points() == 0) throw Error(assignment.name + " has no lesson with points");
    if (const auto manual = entry.find("manual")) read_manual_columns(*manual, file, assignment);
    file.assignments.push_back(std::move(assignment));
  }
  if (file.assignments.empty()) count_every_lesson(file, course_settings, course_policy);
}

/// An assignment's name stands for all its lessons. A number always means a lesson.
void release(const JsonReader& value, CourseFile& file) {
  const std::string name = name_in(value);
  for (const Assignment& assignment : file.assignments) {
    if (!value.is_text() || name != assignment.name) continue;
    for (const Task& task : assignment.tasks) file.released.insert(task.lesson.id);
    return;
  }
  file.released.insert(find_lesson(file.lessons, name).id);
}

}  // namespace

double Assignment::points() const {
  double sum = 0;
  for (const Task& task : tasks) sum += task.points;
  for (const auto& column : manual) sum += column.second;
  return sum;
}

bool CourseFile::is_open(const Task& task) const {
  return !self_study && task.points > 0 && !released.contains(task.lesson.id);
}

const Assignment& CourseFile::assignment(const std::string& name) const {
  std::vector<std::string> names;
  for (const Assignment& candidate : assignments) {
    if (candidate.name == name || (name.empty() && assignments.size() == 1)) return candidate;
    names.push_back(candidate.name);
  }
  throw Error(fmt::format(
      "{}: give --assignment with one of {}",
      name.empty() ? "the course has several assignments" : "unknown assignment '" + name + "'",
      fmt::join(names, ", ")));
}

CourseFile load_course_file(const fs::path& path, const fs::path& root) {
  const fs::path folder = fs::absolute(path).parent_path();
  // Reject invalid UTF-8, which would otherwise be accepted in an assignment's name or a path.
  read_text(path);
  CourseFile file;
  read_json(path, course_format, [&](const JsonReader& content) {
    file.hints = content.value_or("hints", file.hints);
    std::vector<fs::path> roots{root};
    if (const auto named = content.find("private_lessons")) {
      file.private_lessons = (folder / named->as<std::string>()).lexically_normal();
      roots.push_back(file.private_lessons);
      if (!fs::is_directory(roots.back() / "lessons")) {
        throw Error(roots.back().string() + " holds no lessons: make one with init --lesson");
      }
    }
    file.lessons = load_lessons(roots);
    read_assignments(content, folder, file);
    for (const JsonReader& name : optional_list(content, "released")) release(name, file);
  });
  return file;
}

CourseFile find_course_file(const fs::path& path) {
  const Workspace workspace = find_workspace();
  const fs::path& data = process::installation().data;
  const fs::path chosen = path.empty() ? workspace.root / "course.json" : path;
  if (!path.empty() || fs::exists(chosen)) return load_course_file(chosen, data);
  // A workspace that `init` made from a handout has that handout's assignments.
  if (is_handout(data)) return load_course_file(data / "course.json", data);
  CourseFile file{.lessons = workspace.lessons()};
  count_every_lesson(file);
  return file;
}

}  // namespace overlap::course
