#include "handout/export/leaks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/clean_text.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "book/markdown.hpp"

namespace overlap::handout {
namespace {

std::string without_quotations(std::string_view markdown, const SolutionFingerprint& fingerprint) {
  return book::cut_code_blocks(
      markdown, "*This example comes with the solutions.*",
      [&](std::string_view code) { return fingerprint.quoted_in(normalize_code(code)); });
}

}  // namespace

std::string normalize_code(std::string_view text) {
  std::string kept;
  bool comment = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (pair == "\\n" || pair == "\\t") ++at;
    if (pair == "\\u") at += 5;
    if (pair == "\\n" || pair[0] == '\n') {
      comment = false;
    } else if (pair == "//") {
      comment = true;
    } else if (!comment && std::isalnum(static_cast<unsigned char>(pair[0])) != 0) {
      kept += pair[0];
    }
  }
  return kept;
}

SolutionFingerprint::SolutionFingerprint(std::string_view solution, std::string_view starter) {
  std::vector<std::string> lines;
  for (const std::string& line : lines_of(solution)) {
    if (std::string code = normalize_code(line); !code.empty()) lines.push_back(std::move(code));
  }
  for (std::size_t last = 2; last < lines.size(); ++last) {
    runs_.push_back(lines[last - 2] + lines[last - 1] + lines[last]);
  }
  ignore(normalize_code(starter));
}

void SolutionFingerprint::ignore(std::string_view normalized) {
  std::erase_if(runs_, [&](const std::string& run) {
    return normalized.find(run) != std::string_view::npos;
  });
}

std::size_t SolutionFingerprint::runs_in(std::string_view normalized) const {
  return std::count_if(runs_.begin(), runs_.end(), [&](const std::string& run) {
    return normalized.find(run) != std::string_view::npos;
  });
}

bool SolutionFingerprint::quoted_in(std::string_view normalized) const {
  return !runs_.empty() && runs_in(normalized) >= std::min<std::size_t>(2, runs_.size());
}

bool SolutionFingerprint::revealed_by(std::string_view normalized) const {
  return !runs_.empty() && 3 * runs_in(normalized) >= 2 * runs_.size();
}

SolutionFingerprint fingerprint_of(const course::LessonInfo& lesson) {
  return {fs::exists(lesson.solution()) ? clean_text(read_file(lesson.solution())) : "",
          clean_text(read_file(lesson.starter()))};
}

std::vector<std::string> cut_quotations(std::map<std::string, SolutionFingerprint> fingerprints,
                                        Files& files,
                                        const std::set<std::string>& private_lessons) {
  for (const auto& [path, file] : files) {
    if (!path.ends_with("/exercise.cpp")) continue;
    const std::string known = normalize_code(file.bytes);
    for (auto& entry : fingerprints) entry.second.ignore(known);
  }
  std::vector<std::string> cuts;
  for (auto& [path, file] : files) {
    const std::string text = normalize_code(file.bytes);
    bool private_file = false;
    for (const std::string& id : private_lessons) private_file |= path.find(id) != path.npos;
    for (const auto& [lesson, fingerprint] : fingerprints) {
      if (!fingerprint.quoted_in(text)) continue;
      const std::string whole = file.bytes;
      if (path.ends_with(".md")) file.bytes = without_quotations(whole, fingerprint);
      const std::string left = normalize_code(file.bytes);
      const bool by_chance = private_lessons.contains(lesson) && !private_file;
      if (by_chance ? fingerprint.revealed_by(left) : fingerprint.quoted_in(left)) {
        throw Error(fmt::format(
            "{} quotes the solution of {}: remove that, or release the solution", path, lesson));
      }
      if (file.bytes == whole) continue;
      cuts.push_back(fmt::format("Cut from {} a listing of the solution of {}.", path, lesson));
    }
  }
  return cuts;
}

}  // namespace overlap::handout
