#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "course/lesson.hpp"

namespace overlap::book {

/// Writes the students' copy of the book to OUT_ROOT/book. It has the chapters of `lessons`, and
/// only the solutions of `released`. Both sets hold ids such as "07_three_queues". The pages hold
/// their directives' output, so that it builds without solutions/ or tests/answers/. `all` lists
/// every lesson, including private ones. The files of `left_out` are treated as absent. Throws
/// Error for a page with a mistake.
void write_handout(const std::filesystem::path& course_root, const std::filesystem::path& out_root,
                   const std::set<std::string>& lessons, const std::set<std::string>& released,
                   std::vector<course::LessonInfo> all,
                   const std::set<std::filesystem::path>& left_out = {});

}  // namespace overlap::book
