#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/archive/archive.hpp"
#include "course/assignments/test_inputs.hpp"

namespace overlap::handout {

fs::path checkout();

using course::FileList;

/// The same as course::test_inputs, but throws Error if one of them cannot be exported.
FileList test_files(const course::LessonInfo& lesson);

/// Sorts the files in the folders that an export copies from. An export takes only files that are
/// known, so an instructor's notes, backups and archives never reach the students.
struct Inventory {
  /// The pages that only the chapter of a `withheld` lesson links to stay unknown. Throws Error if
  /// `root` is not a checkout.
  explicit Inventory(const std::vector<course::LessonInfo>& lessons,
                     const fs::path& root = checkout(), const std::set<std::string>& withheld = {});

  /// What every export holds: the files of course_files.txt that are outside the book.
  FileList framework;
  /// The files that belong neither to the course nor to any lesson.
  std::set<fs::path> unknown;
};

/// Names each unknown file, and says how to include one.
void print_left_out(const Inventory& inventory);

}  // namespace overlap::handout
