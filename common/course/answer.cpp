#include "course/answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "course/cpp_tokens.hpp"

namespace overlap::course {
namespace {

/// The lines that follow one `@@`. Each starts with a space, `-` or `+`.
struct Hunk {
  std::string place;  ///< "FILE:LINE", for messages.
  std::vector<std::string> lines;
};

struct Patch {
  std::string header;  ///< The comment at the top, which also starts the result.
  std::string base;    ///< "solution", "starter" or the name of a whole answer.
  std::vector<Hunk> hunks;
};

/// A line of the base, and what the patch does to it.
struct PatchedLine {
  std::string text;
  bool removed = false;
  std::string added_before;
  std::string added_after;
};

/// A line without its indentation and its comment. Only this part has to match.
std::string_view code_of(std::string_view line) {
  for (std::string_view rest = line; !rest.empty(); take_token(rest)) {
    if (rest.starts_with("//")) return trim(line.substr(0, line.size() - rest.size()));
  }
  return trim(line);
}

bool is_comment_line(std::string_view line) { return trim(line).starts_with("//"); }

Patch read_patch(const std::filesystem::path& file) {
  Patch patch;
  int number = 0;
  for (const std::string& line : lines_of(read_file(file))) {
    const std::string place = fmt::format("{}:{}", short_path(file), ++number);
    if (patch.base.empty() && line.starts_with("--- ")) {
      patch.base = trim(std::string_view(line).substr(4));
    } else if (patch.base.empty()) {
      if (!code_of(line).empty()) throw Error(place + ": expected a comment, or \"--- solution\"");
      if (is_comment_line(line)) patch.header += line + '\n';
    } else if (line.starts_with("@@")) {
      patch.hunks.push_back({place, {}});
    } else if (!patch.hunks.empty() && line.find_first_of(" +-") == 0) {
      patch.hunks.back().lines.push_back(line);
    } else if (!trim(line).empty()) {
      throw Error(place + ": expected @@, and then lines that start with a space, - or +");
    }
  }
  if (patch.hunks.empty()) {
    throw Error(short_path(file) + R"( needs "--- solution" or "--- starter", and a change)");
  }
  return patch;
}

/// The indices of the lines that the hunk keeps or removes. They must occur in exactly one place.
std::vector<std::size_t> locate_hunk(const Hunk& hunk, const std::vector<PatchedLine>& lines,
                                     const std::string& base_name) {
  std::vector<std::string_view> wanted;
  for (const std::string_view line : hunk.lines) {
    const std::string_view code = code_of(line.substr(1));
    if (line[0] != '+' && !code.empty()) wanted.push_back(code);
  }
  if (wanted.empty()) throw Error(hunk.place + ": add a line of code that says where this goes");

  std::vector<std::size_t> code_lines;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (!code_of(lines[index].text).empty()) code_lines.push_back(index);
  }
  std::vector<std::size_t> found;
  std::size_t longest = 0;
  for (auto start = code_lines.begin(); start != code_lines.end(); ++start) {
    const auto [unmatched, end] = std::mismatch(
        wanted.begin(), wanted.end(), start, code_lines.end(),
        [&](std::string_view code, std::size_t at) { return code == code_of(lines[at].text); });
    longest = std::max(longest, static_cast<std::size_t>(end - start));
    if (unmatched != wanted.end()) continue;
    if (!found.empty()) {
      throw Error(fmt::format("{}: this change fits {} in several places. Add a line of context",
                              hunk.place, base_name));
    }
    found.assign(start, end);
  }
  if (!found.empty()) return found;
  throw Error(fmt::format("{}: this change no longer applies, because {} lacks this line{}: {}",
                          hunk.place, base_name, longest > 0 ? " at that place" : "",
                          wanted[longest]));
}

void apply_hunk(const Hunk& hunk, const std::vector<std::size_t>& matched,
                std::vector<PatchedLine>& lines) {
  // The comment above a line of code belongs to that line.
  const auto comment_start = [&](std::size_t index) {
    while (index > 0 && is_comment_line(lines[index - 1].text)) --index;
    return index;
  };
  std::string* added = &lines[comment_start(matched.front())].added_before;
  auto next = matched.begin();
  std::size_t removed_up_to = 0;  // Just past the previous line of code, if that was removed.
  for (const std::string& line : hunk.lines) {
    if (line[0] == '+') {
      *added += line.substr(1) + '\n';
    } else if (!code_of(std::string_view(line).substr(1)).empty()) {
      const std::size_t index = *next++;
      added = &lines[index].added_after;
      if (line[0] == '-') {
        const std::size_t first = removed_up_to > 0 ? removed_up_to : comment_start(index);
        for (std::size_t at = first; at <= index; ++at) lines[at].removed = true;
      }
      removed_up_to = line[0] == '-' ? index + 1 : 0;
    }
  }
}

/// Removing code can leave blank lines in a row, or at the end of a block.
std::string without_stray_blank_lines(const std::string& text) {
  std::string result;
  bool after_blank = false;
  for (const std::string& line : lines_of(text)) {
    if (!line.empty()) {
      const bool ends_block = trim(line).starts_with('}') && !line.ends_with("// namespace");
      result += (after_blank && !ends_block ? "\n" : "") + line + '\n';
    }
    after_blank = line.empty();
  }
  return result;
}

}  // namespace

std::filesystem::path answer_file(const LessonInfo& lesson, const std::string& name) {
  const std::filesystem::path patch = lesson.answers() / (name + ".patch");
  return std::filesystem::exists(patch) ? patch : lesson.answers() / (name + ".cpp");
}

bool is_answer_patch(const LessonInfo& lesson, const std::filesystem::path& file) {
  std::error_code missing;
  return file.extension() == ".patch" &&
         equivalent(std::filesystem::absolute(file).parent_path(), lesson.answers(), missing);
}

std::string expanded_source(const LessonInfo& lesson, const std::filesystem::path& file) {
  if (!is_answer_patch(lesson, file)) return read_file(file);
  const Patch patch = read_patch(file);
  const std::filesystem::path base = patch.base == "solution" ? lesson.solution()
                                     : patch.base == "starter"
                                         ? lesson.starter()
                                         : lesson.answers() / (patch.base + ".cpp");
  if (!std::filesystem::exists(base)) {
    throw Error(fmt::format("{} changes {}, which is missing", short_path(file), short_path(base)));
  }
  std::vector<PatchedLine> lines;
  for (const std::string& line : lines_of(read_file(base))) {
    // The patch's header takes the place of the comments above the first line of code.
    if (!lines.empty() || !code_of(line).empty()) lines.push_back({.text = line});
  }
  for (const Hunk& hunk : patch.hunks) {
    apply_hunk(hunk, locate_hunk(hunk, lines, short_path(base)), lines);
  }
  std::string text = patch.header + '\n';
  for (const PatchedLine& line : lines) {
    text += line.added_before + (line.removed ? "" : line.text + '\n') + line.added_after;
  }
  return without_stray_blank_lines(text);
}

}  // namespace overlap::course
