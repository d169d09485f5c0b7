#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "course/lesson.hpp"

namespace overlap::course {

/// Where each file is, by its path from the folder that holds lessons/.
using FileList = std::map<std::string, std::filesystem::path>;

/// A lesson's test, the headers that it includes in quotes, the kernels that those name, and the
/// data that lesson.json declares. A declared file may be missing.
FileList test_inputs(const LessonInfo& lesson);

/// The files of a lesson on which a stored result depends: its test_inputs, and whatever else is in
/// its test's data folder or among its kernels, since a test can read those without declaring them.
FileList result_inputs(const LessonInfo& lesson);

}  // namespace overlap::course
