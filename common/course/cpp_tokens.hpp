#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

/// Splitting C++ text into tokens. It is inline so that the search for copies can be optimized.
namespace overlap::course {

inline bool is_word_byte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

inline std::size_t word_length(std::string_view text) {
  const bool number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  const auto continues = [&](char c) { return is_word_byte(c) || (number && c == '\''); };
  return std::find_if_not(text.begin(), text.end(), continues) - text.begin();
}

/// The length up to the end of `closing`, or of the whole text if that is missing.
inline std::size_t length_through(std::string_view text, std::string_view closing,
                                  std::size_t from) {
  const std::size_t at = text.find(closing, from);
  return at == std::string_view::npos ? text.size() : at + closing.size();
}

/// The length of the token or comment at the start of the text. A space is a token too.
inline std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return length_through(text, "\n", 1);
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  if (text[0] == '"' || text[0] == '\'') {
    std::size_t at = 1;
    while (at < text.size() && text[at] != text[0] && text[at] != '\n') {
      at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at + 1, text.size());
  }
  if (text.starts_with("::") || text.starts_with("->")) return 2;
  return std::max<std::size_t>(word_length(text), 1);
}

/// Removes that token from the text, and returns it.
inline std::string_view take_token(std::string_view& text) {
  const std::string_view token = text.substr(0, token_length(text));
  text.remove_prefix(token.size());
  return token;
}

inline bool is_comment(std::string_view token) {
  return token.starts_with("//") || token.starts_with("/*");
}

}  // namespace overlap::course
