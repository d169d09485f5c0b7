#include "grade/similarity/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/files.hpp"
#include "base/text.hpp"
#include "course/cpp_tokens.hpp"

namespace overlap::grade {
namespace {

using course::is_word_byte;
using course::word_length;

/// False for the words of the language, and for the names that OpenCL, the lab and the standard
/// library define, as far as the neighbouring tokens show.
bool is_chosen_name(std::string_view before, std::string_view word, std::string_view after) {
  static constexpr std::array<std::string_view, 26> keywords{
      "auto",   "bool",   "break",  "case",  "catch", "class", "const", "continue", "do",
      "double", "else",   "false",  "for",   "if",    "int",   "new",   "nullptr",  "return",
      "sizeof", "struct", "switch", "throw", "true",  "try",   "void",  "while"};
  if (!is_word_byte(word[0]) || std::isdigit(static_cast<unsigned char>(word[0])) != 0)
    return false;
  if (before == "::" || after == "::" || word.starts_with("CL_") || word.starts_with("cl_")) {
    return false;
  }
  if ((before == "." || before == "->") && after == "(") return false;
  return std::find(keywords.begin(), keywords.end(), word) == keywords.end();
}

}  // namespace

Tokens word_tokens(std::string_view text) {
  Tokens words;
  while (!text.empty()) {
    const std::size_t length = word_length(text);
    if (length > 0) words.push_back(hash_bytes(lower_case(text.substr(0, length))));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return words;
}

SourceTokens tokenize(std::string_view source) {
  SourceTokens tokens;
  std::vector<std::string_view> code{""};
  while (!source.empty()) {
    const std::string_view token = course::take_token(source);
    if (token == "#") {
      source.remove_prefix(course::length_through(source, "\n", 0));
    } else if (course::is_comment(token)) {
      const Tokens words = word_tokens(token);
      tokens.comments.insert(tokens.comments.end(), words.begin(), words.end());
    } else if (std::isspace(static_cast<unsigned char>(token[0])) == 0) {
      code.push_back(token);
    }
  }
  code.emplace_back();
  for (std::size_t at = 1; at + 1 < code.size(); ++at) {
    // Braces around one statement are a matter of layout.
    if (code[at] == "{" || code[at] == "}") continue;
    tokens.code.push_back(hash_bytes(code[at]));
    const bool chosen = is_chosen_name(code[at - 1], code[at], code[at + 1]);
    tokens.structure.push_back(chosen ? 1 : tokens.code.back());
  }
  return tokens;
}

}  // namespace overlap::grade
