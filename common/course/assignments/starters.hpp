#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "course/lesson.hpp"

namespace overlap::course {

/// Recognizes a lesson's starter, and the one that it had in release 0.2.0. Such a file is not an
/// attempt and earns nothing, although a starter passes some criteria.
class StarterCode {
 public:
  explicit StarterCode(const LessonInfo& lesson);

  /// Whether the clean text differs from the starter only in comments and white space.
  [[nodiscard]] bool matches(std::string_view text) const;

 private:
  std::set<std::uint64_t> hashes_;
};

}  // namespace overlap::course
