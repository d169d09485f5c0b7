#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "course/lesson.hpp"

namespace overlap::course {

namespace fs = std::filesystem;

/// The file that marks a folder as a handout, and lists its files.
inline constexpr const char* manifest_file = ".handout.json";

inline bool is_handout(const fs::path& folder) { return fs::exists(folder / manifest_file); }

/// A lesson with the points and settings that an assignment gives it.
struct Task {
  LessonInfo lesson;  ///< With the course file's profile and parameters.
  double points = 0;
  std::uint64_t seed = 0;
  std::map<std::string, double> weights;  ///< Replace the points of these criteria.
  bool partial_credit = false;  ///< A criterion earns its points although a required one fails.
  bool best_counts = false;     ///< The student's best attempt counts, and not the latest.
};

/// What late work loses, as a percentage of what it earned.
struct LatePolicy {
  double percent = 0;
  double percent_per_day = 0;  ///< For each day that has begun.
};

/// Used instead of a lesson, in overrides, for a student's total and for how late they were.
inline constexpr const char* total_row = "total";
inline constexpr const char* late_row = "late";

struct Assignment {
  std::string name;
  std::vector<Task> tasks;
  std::map<std::string, double> manual;  ///< The points of each column that is marked by hand.
  LatePolicy late;
  std::map<std::string, double> extensions;  ///< Days, by a student's id or name.

  [[nodiscard]] double points() const;
};

struct CourseFile {
  std::vector<LessonInfo> lessons;  ///< Every lesson, whether assigned or not.
  std::vector<Assignment> assignments;
  fs::path private_lessons;        ///< Empty if the file names no such folder.
  std::set<std::string> released;  ///< The lessons whose solutions students may have.
  std::size_t hints = 2;           ///< How many hints of an open lesson a handout includes.
  bool self_study = false;  ///< Nothing is assigned, so one assignment has every public lesson.

  /// Whether the lesson is open: it is worth points, and its solution is not released yet.
  [[nodiscard]] bool is_open(const Task& task) const;
  /// The assignment of that name, or the only one if the name is empty. Throws Error otherwise.
  [[nodiscard]] const Assignment& assignment(const std::string& name) const;
};

/// Reads a course file that refers to the lessons in `root`. Throws Error, naming the file.
CourseFile load_course_file(const fs::path& path, const fs::path& root);

/// The file at `path`. If that is empty, the workspace's course.json, and if there is none, a
/// course in which every lesson counts.
CourseFile find_course_file(const fs::path& path);

}  // namespace overlap::course
