#pragma once

#include <string>
#include <vector>

#include "base/archive/archive.hpp"
#include "grade/history/attempt.hpp"
#include "grade/input/roster.hpp"

namespace overlap::grade {

/// The submissions of a whole class.
struct Download {
  System system = System::folders;
  std::vector<Attempt> attempts;             ///< One for each student, by id.
  std::vector<std::string> unmatched_files;  ///< Paths that belong to no student.
};

/// Reads a folder or an archive: Canvas's, Moodle's, or one with a folder, a clone or an archive
/// for each student. Copies the exercises to `source_folder`. Throws Error if it holds no student.
/// A roster helps to take Canvas's file names apart.
Download read_download(const fs::path& source, const fs::path& source_folder,
                       const Roster* roster = nullptr);

}  // namespace overlap::grade
