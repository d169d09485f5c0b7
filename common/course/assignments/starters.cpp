#include "course/assignments/starters.hpp"

#include <algorithm>
#include <array>

#include "base/clean_text.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "course/cpp_tokens.hpp"

namespace overlap::course {
namespace {

/// A hash of the text without its comments and white space.
std::uint64_t code_hash(std::string_view text) {
  std::string code;
  while (!text.empty()) {
    // A preprocessor line is split too, since it may end in a comment.
    const std::string_view token = text.substr(0, text[0] == '#' ? 1 : token_length(text));
    text.remove_prefix(token.size());
    if (!is_comment(token)) code += trim(token);
  }
  return hash_bytes(code);
}

}  // namespace

bool has_starter_code(const LessonInfo& lesson, std::string_view text) {
  // Lessons 04, 08, 27 and 30, whose starters had other code in 0.2.0.
  static constexpr std::array<std::uint64_t, 4> old_code{0xbb27f7fda3ea6f14, 0x1221980947e97347,
                                                         0xd338d613a24bbac6, 0x5487cefaceb9013};
  const std::uint64_t hash = code_hash(text);
  return hash == code_hash(clean_text(read_file(lesson.starter()))) ||
         std::ranges::count(old_code, hash) > 0;
}

bool is_old_starter(std::string_view sha256) {
  // The start of each hash, for lessons 01 to 32.
  static constexpr std::array hashes{
      "571ada057edf5eeb", "efcc9863b127c7de", "ebf58975251bffa6", "de92e02b8601e63d",
      "f9fc56a71b26a908", "a7a5878594cd9f86", "0102cc3ca13f88c5", "14fb0e9ebce61a2a",
      "54e16781de4f21ae", "a4af307726c5d184", "ba017baf697899a2", "988505f9a5530532",
      "f0a858ecdf1f5fef", "11868fb9deab31b0", "e8e92ecc41c2a2f8", "f233b0b9bb85b9c3",
      "542ccbc6b67463e1", "6ca2cb6b24f6edd9", "2dd90e2c22cea43c", "67622e6340975b2b",
      "e49f8fbe46a89977", "e47fa4d07b20a2ba", "7600d6ac74b3bf3f", "b08e2e3264a81948",
      "2d8fd1f155de245a", "ebdbaaeac283a8a7", "941d0e514c1d982e", "82ac565e4a9a3808",
      "26792b715f22dc75", "ddc44e564bb15686", "dc1fa7ed5a599dac", "aee5e061ad1356fe"};
  return std::ranges::any_of(hashes, [&](const char* start) { return sha256.starts_with(start); });
}

}  // namespace overlap::course
