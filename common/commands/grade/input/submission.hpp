#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "base/archive/archive.hpp"
#include "grade/history/attempt.hpp"

namespace overlap::grade {

/// Reads what one student handed in. Only the exercises are taken from it.
class Submission {
 public:
  explicit Submission(fs::path source_folder) : source_folder_(std::move(source_folder)) {}

  /// Adds an entry under the name `path`. For a folder, returns whether to read its contents.
  bool add(const std::string& path, const Entry& entry);
  /// Completes the attempt. Its system, id and sequence must be set first, since its hash has them.
  Attempt finish();

  Attempt attempt;

 private:
  bool add_entry(const std::string& path, const Entry& entry, int depth);
  bool add_source(const std::string& path, const Entry& entry);
  void add_archive(const std::string& path, const Entry& entry, int depth);
  void ignore_course_folders();

  fs::path source_folder_;
  std::set<std::string> ignored_;  ///< One name stands for a whole folder that was skipped.
  /// Identifies the files that are no exercise, so that a new link or report counts as new work.
  std::set<std::string> other_files_;
  std::uint64_t entries_ = 0;
  std::uint64_t own_bytes_ = 0;  ///< Unpacked, outside build folders and the like.
  std::uint64_t all_bytes_ = 0;
};

/// A folder or an archive that holds one student's work.
Attempt read_submission(const fs::path& source, const fs::path& source_folder);

/// The length of an extension that a C++ file may have, such as .cpp or .CPP.txt, or else 0.
std::size_t source_ending(std::string_view name);

/// Made by a tool, not by the student: build folders, dot files, __MACOSX.
bool is_generated(const fs::path& path);

fs::path source_file(const fs::path& source_folder, const std::string& hash);

}  // namespace overlap::grade
