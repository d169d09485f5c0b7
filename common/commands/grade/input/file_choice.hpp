#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "course/assignments/starters.hpp"
#include "grade/gradebook.hpp"
#include "grade/history/attempt.hpp"

namespace overlap::grade {

/// What one attempt holds for one lesson.
struct Answer {
  const Attempt* attempt = nullptr;
  LessonGrade mark;                     ///< Without a score.
  bool untouched = false;               ///< It has the starter's code.
  std::vector<std::string> candidates;  ///< The files that an ambiguous answer could be.
};

/// Tells which file of an attempt answers which lesson, by its `// lesson:` line and by its path.
class FileChooser {
 public:
  FileChooser(std::span<const course::LessonInfo> lessons, const course::Assignment& assignment,
              fs::path source_folder);

  /// The mark of a student who has no file for the lesson.
  [[nodiscard]] const LessonGrade& blank(const course::Task& task) const {
    return blanks_.at(task.lesson.id);
  }
  /// `file` is the instructor's choice among the attempt's files, if they made one.
  [[nodiscard]] Answer answer(const course::Task& task, const Attempt& attempt,
                              const Source* file = nullptr) const;

 private:
  [[nodiscard]] std::string lesson_in_name(const std::string& name) const;
  [[nodiscard]] const std::string& lesson_in_path(const std::string& path) const;
  [[nodiscard]] bool is_starter(const std::string& lesson, const Source& source) const;
  [[nodiscard]] const Source* choose(const course::LessonInfo& lesson, Answer& answer) const;

  fs::path source_folder_;
  std::set<std::string> lessons_;  ///< All the course's, whether assigned or not.
  std::map<std::string, LessonGrade> blanks_;
  std::map<std::string, course::StarterCode> starters_;
  // Caches, since most students use the same paths, and many files are in several attempts.
  mutable std::map<std::string, std::string> lessons_by_path_;
  mutable std::map<std::string, bool> is_starter_;
};

}  // namespace overlap::grade
