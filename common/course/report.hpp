#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "course/result.hpp"

namespace overlap::course {

inline constexpr int report_format = 1;

/// What `check --report` writes.
std::string report_json(std::span<const LessonResult> results);

/// Removes an earlier report, so that it cannot be taken for that of a run which broke off.
void clear_report(const std::filesystem::path& path);

}  // namespace overlap::course
