#include "book/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/cpp_tokens.hpp"

namespace overlap::book {
namespace {

struct LineRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

bool is_anchor_line(std::string_view line) {
  return trim(line).starts_with("// [") && trim(line).ends_with(']');
}

// A line without its comment, and with its literals emptied, so that their brackets do not count.
std::string code_of(std::string_view line) {
  std::string code;
  while (!line.empty()) {
    const std::string_view token = course::take_token(line);
    const bool literal = token[0] == '"' || token[0] == '\'';
    if (!course::is_comment(token)) code += literal ? token.substr(0, 1) : token;
  }
  return std::string(trim(code));
}

class SourceText {
 public:
  explicit SourceText(std::string_view source) : lines_(lines_of(source)) {}

  [[nodiscard]] LineRange whole() const { return {0, lines_.size()}; }

  [[nodiscard]] std::optional<LineRange> between_anchors(const std::string& name) const {
    const std::vector<std::size_t> found = lines_with("// [" + name + "]", 0);
    if (found.empty()) return {};
    if (found.size() != 2) throw Error(fmt::format("`// [{}]` must appear exactly twice", name));
    return LineRange{found[0] + 1, found[1]};
  }

  [[nodiscard]] std::optional<LineRange> definition(const std::string& name) const {
    if (!std::all_of(name.begin(), name.end(), course::is_word_byte)) return {};
    for (const std::size_t line : lines_with(name, 0)) {
      if (!defines(line, name)) continue;
      std::size_t first = line;
      while (first > 0 && belongs_to_next(trim(lines_[first - 1]))) --first;
      return LineRange{first, end_of_statement(line)};
    }
    return {};
  }

  [[nodiscard]] LineRange statements(const std::string& from, const std::string& to) const {
    const std::vector<std::size_t> starts = lines_with(from, 0);
    if (starts.size() != 1) {
      throw Error(fmt::format("\"{}\" must be on one line, and is on {}", from, starts.size()));
    }
    const std::vector<std::size_t> ends = lines_with(to, starts.front());
    if (ends.empty()) throw Error(fmt::format("no \"{}\" follows \"{}\"", to, from));
    return {starts.front(), end_of_statement(ends.front())};
  }

  // Marker comments become blank lines, so that line numbers match those in the checker's messages.
  [[nodiscard]] Listing listing(LineRange range) const {
    const auto shown = [&](std::size_t line) {
      const std::string_view text = trim(lines_[line]);
      return !text.empty() && !is_anchor_line(text) && !text.starts_with("// lesson:") &&
             !text.starts_with("// expect:");
    };
    while (range.first < range.end && !shown(range.first)) ++range.first;
    while (range.first < range.end && !shown(range.end - 1)) --range.end;
    std::size_t shared = std::string::npos;
    for (std::size_t line = range.first; line < range.end; ++line) {
      if (shown(line)) shared = std::min(shared, indentation(lines_[line]));
    }
    Listing result{range.first + 1};
    for (std::size_t line = range.first; line < range.end; ++line) {
      result.text += (shown(line) ? lines_[line].substr(shared) : "") + '\n';
    }
    return result;
  }

 private:
  static bool belongs_to_next(std::string_view line) {
    return line.starts_with("//") || line.starts_with("template");
  }

  [[nodiscard]] std::vector<std::size_t> lines_with(std::string_view text, std::size_t from) const {
    std::vector<std::size_t> found;
    for (std::size_t line = from; line < lines_.size(); ++line) {
      if (lines_[line].find(text) != std::string::npos) found.push_back(line);
    }
    return found;
  }

  // Whether the line starts the definition of `name` as a type, a lambda or a function.
  [[nodiscard]] bool defines(std::size_t line, const std::string& name) const {
    const std::string code = code_of(lines_[line]) + ' ';
    for (const std::string& opening :
         {"struct " + name + " ", "class " + name + " ", "auto " + name + " = ["}) {
      if (code.find(opening) != std::string::npos) return true;
    }
    const std::size_t at = code.find(" " + name + "(");
    return at != std::string::npos && code.find_first_of("(=") > at &&
           code_of(lines_[end_of_statement(line) - 1]).ends_with('}');
  }

  [[nodiscard]] std::size_t end_of_statement(std::size_t line) const {
    for (int depth = 0; line < lines_.size();) {
      const std::string code = code_of(lines_[line++]);
      for (const char c : code) depth += (c == '(' || c == '{') - (c == ')' || c == '}');
      if (depth <= 0 && (code.ends_with(';') || code.ends_with('}'))) break;
    }
    return line;
  }

  std::vector<std::string> lines_;
};

}  // namespace

Listing excerpt(std::string_view source, std::span<const std::string> anchors) {
  const SourceText text(source);
  std::optional<LineRange> range;
  if (anchors.empty()) range = text.whole();
  if (anchors.size() == 1) range = text.between_anchors(anchors.front());
  if (anchors.size() == 1 && !range) range = text.definition(anchors.front());
  return text.listing(range ? *range : text.statements(anchors.front(), anchors.back()));
}

}  // namespace overlap::book
