#include "grade/history/attempt.hpp"

#include <algorithm>

namespace overlap::grade {

bool is_later(const Attempt& a, const Attempt& b) {
  if (a.system != b.system) {
    // The files from Canvas or Moodle have the date of the download. Emailed work that is older
    // than that may have come before or after them.
    return a.system == System::folders && a.first_date > b.first_date;
  }
  if (a.sequence != 0 && b.sequence != 0 && a.sequence != b.sequence) {
    // A student can hand in an old file again. It is then in downloads from before and after.
    constexpr std::int64_t hour = 3'600'000'000'000;
    const bool came_back = b.first_date < a.first_date && b.last_date > a.last_date + hour;
    // Moodle's times are local, so daylight saving or another grader's time zone can swap two.
    constexpr std::uint64_t day_in_seconds = 86'400;
    const bool may_be_swapped = a.system == System::moodle &&
                                a.sequence < b.sequence + day_in_seconds &&
                                b.first_date > a.last_date && b.order > a.order;
    return a.sequence > b.sequence && !came_back && !may_be_swapped;
  }
  if (a.late && b.days_late == 0 && a.first_date >= b.last_date) return true;
  // Canvas and Moodle know what was on time, so that is no newer than late work, whatever its date.
  if (b.late && a.days_late == 0 && a.system != System::folders) return false;
  // `submit` dates every file in its ZIP to 1980, and unpacking it keeps that date.
  constexpr std::int64_t year_1981 = 347'155'200'000'000'000;
  if (b.last_date < year_1981) return false;
  // Copying a file changes its date, so a date is trusted only if the order of the runs agrees.
  return a.first_date > b.last_date && a.order > b.order;
}

bool is_corrected_folder(const Attempt& copy, const Attempt& original) {
  const auto was_there = [&](const Source& source) {
    return std::ranges::count(original.sources, source.hash, &Source::hash) > 0;
  };
  return copy.system == System::folders && copy.order > original.order && copy.id == original.id &&
         copy.download == original.download && !copy.sources.empty() &&
         std::ranges::all_of(copy.sources, was_there);
}

}  // namespace overlap::grade
