#pragma once

#include "grade/history/history.hpp"
#include "grade/input/file_choice.hpp"

/// Version 0.2.0 kept no history: only gradebook.json, with the file it chose for each lesson.
namespace overlap::grade {

/// One attempt for each student in the gradebook who handed in work. `next` is the system of the
/// download that is about to be graded.
History history_from(const Gradebook& gradebook, const fs::path& out, System next);

/// Where the download holds the very work that such an attempt was made from, puts the whole
/// attempt in its place, so that it does not count as new work.
void complete_migrated_attempts(History& history, const Download& download,
                                const FileChooser& chooser, const course::Assignment& assignment);

}  // namespace overlap::grade
