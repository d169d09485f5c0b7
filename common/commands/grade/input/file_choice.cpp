#include "grade/input/file_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "grade/input/submission.hpp"

namespace overlap::grade {

FileChooser::FileChooser(std::span<const course::LessonInfo> lessons,
                         const course::Assignment& assignment, fs::path source_folder)
    : source_folder_(std::move(source_folder)) {
  for (const course::LessonInfo& lesson : lessons) lessons_.insert(lesson.id);
  for (const course::Task& task : assignment.tasks) {
    blanks_[task.lesson.id] = {.provenance = provenance_of(task), .points = task.points};
    starters_.emplace(task.lesson.id, task.lesson);
  }
}

std::string FileChooser::lesson_in_name(const std::string& name) const {
  std::string words = lower_case(name);
  std::replace_if(
      words.begin(), words.end(), [](char c) { return c == '-' || c == ' '; }, '_');
  // A single digit, like the 1 in exercise-1.cpp, usually numbers a copy and not a lesson.
  std::string number = words;
  if (words.starts_with("lesson")) {
    number = fmt::format("{:0>2}", words.substr(words.starts_with("lesson_") ? 7 : 6));
  }
  for (const std::string& id : lessons_) {
    if (words.find(id) != std::string::npos || words == id.substr(3) || number == id.substr(0, 2)) {
      return id;
    }
  }
  return "";
}

const std::string& FileChooser::lesson_in_path(const std::string& path) const {
  const auto [known, is_new] = lessons_by_path_.try_emplace(path);
  if (is_new) {
    const fs::path stem = path.substr(0, path.size() - source_ending(path));
    known->second = lesson_in_name(stem.filename());
    if (known->second.empty()) known->second = lesson_in_name(stem.parent_path().filename());
  }
  return known->second;
}

bool FileChooser::is_starter(const std::string& lesson, const Source& source) const {
  const auto [known, is_new] = is_starter_.try_emplace(lesson + source.hash);
  if (is_new) {
    known->second =
        starters_.at(lesson).matches(read_file(source_file(source_folder_, source.hash)));
  }
  return known->second;
}

/// Null if the attempt has no file for the lesson, or if several could be meant. In that case the
/// answer names them.
const Source* FileChooser::choose(const course::LessonInfo& lesson, Answer& answer) const {
  const Source* starter = nullptr;
  std::map<std::string, const Source*> edited;
  std::vector<std::string> ambiguities;
  std::vector<const Source*> unidentified;
  std::vector<std::string> candidates;
  bool name_and_line_agree = false;
  for (const Source& source : answer.attempt->sources) {
    if (source.main_only && !lesson.whole_program) continue;
    const std::string& by_path = lesson_in_path(source.path);
    const std::string by_line = lessons_.contains(source.lesson_line) ? source.lesson_line : "";
    const bool named = by_path == lesson.id || by_line == lesson.id;
    if (!named && !(by_path.empty() && by_line.empty())) continue;
    candidates.push_back(source.path);
    if (!named) {
      unidentified.push_back(&source);
    } else if (!by_path.empty() && !by_line.empty() && by_path != by_line) {
      ambiguities.push_back(fmt::format("{} is named for {}, but its lesson line says {}",
                                        source.path, by_path, by_line));
    } else if (is_starter(lesson.id, source)) {
      starter = &source;
    } else {
      edited.emplace(source.hash, &source);
      name_and_line_agree |= by_line == by_path;
    }
  }
  // Students often start a lesson from a copy of the previous one. Such a copy does not make the
  // original ambiguous.
  if (name_and_line_agree) ambiguities.clear();
  if (edited.empty()) {
    for (const Source* source : unidentified) {
      // With only one lesson, an unlabelled file must belong to it.
      if (blanks_.size() == 1) {
        edited.emplace(source->hash, source);
      } else {
        ambiguities.push_back(source->path + " does not say which lesson it answers");
      }
    }
  }
  std::vector<std::string> paths;
  for (const auto& [hash, source] : edited) {
    paths.push_back(source->path);
    if (!source->is_text) ambiguities.push_back(source->path + " is not plain text");
  }
  std::sort(paths.begin(), paths.end());
  if (paths.size() > 1 || (!paths.empty() && !ambiguities.empty())) {
    ambiguities.push_back(fmt::format("it could be {}", fmt::join(paths, " or ")));
  }
  if (ambiguities.empty()) return edited.empty() ? starter : edited.begin()->second;
  answer.mark.status = Status::ambiguous;
  answer.mark.detail = fmt::format("{}", fmt::join(ambiguities, "; "));
  answer.candidates = std::move(candidates);
  return nullptr;
}

Answer FileChooser::answer(const course::Task& task, const Attempt& attempt,
                           const Source* file) const {
  Answer answer{.attempt = &attempt, .mark = blank(task)};
  LessonGrade& mark = answer.mark;
  mark.attempt = attempt.label();
  if (!attempt.refusal.empty()) {
    mark.status = Status::refused;
    mark.detail = attempt.refusal;
  } else if (file == nullptr && attempt.undecided.contains(task.lesson.id)) {
    mark.status = Status::ambiguous;
    mark.detail = attempt.undecided.at(task.lesson.id);
  } else if (const Source* chosen = file != nullptr ? file : choose(task.lesson, answer)) {
    mark.status = Status::graded;
    mark.file = chosen->path;
    mark.provenance.source = chosen->hash;
    answer.untouched = is_starter(task.lesson.id, *chosen);
  }
  return answer;
}

}  // namespace overlap::grade
