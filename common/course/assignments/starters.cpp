#include "course/assignments/starters.hpp"

#include <array>

#include "base/clean_text.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "course/cpp_tokens.hpp"

namespace overlap::course {
namespace {

/// Removes a raw string, after its R, and returns it. It may hold a kernel, whose comments declare
/// what it reads and writes.
std::string_view take_raw_string(std::string_view& text) {
  const std::size_t open = text.find('(');
  const std::string closing = ')' + std::string(text.substr(1, open - 1)) + '"';
  const std::string_view literal = text.substr(0, length_through(text, closing, open));
  text.remove_prefix(literal.size());
  return literal;
}

/// A hash of the text without its comments and white space.
std::uint64_t code_hash(std::string_view text) {
  std::string code;
  while (!text.empty()) {
    const std::string_view token = take_token(text);
    if (!is_comment(token)) code += trim(token);
    if (token == "R" && text.starts_with('"')) code += take_raw_string(text);
  }
  return hash_bytes(code);
}

/// The code of the starters of lessons 01 to 32 in release 0.2.0. Students still have those files.
constexpr std::array<std::uint64_t, 32> old_starters{
    0x7b2d91c59a27f6d7, 0x1220b9146bf76187, 0x69ccf51fcda9aada, 0xbb27f7fda3ea6f14,
    0x8008181107ab0e77, 0xd6fb7899113b210e, 0x21765eafd00100e3, 0x1221980947e97347,
    0x39b13e22c1783bf2, 0x90a48b993a66f8e7, 0xea173e062a594b0b, 0xfdbc2a8b2139dabc,
    0x1238b73560e5afed, 0x21366bd53583f601, 0x4ef48f2ef58e8999, 0x18ee8252ace48f45,
    0x83a225375b95b439, 0x6ec30da88eea066b, 0x45cdec1eec56b45d, 0x50e5f5a50908a2e8,
    0xd53c0984be326fae, 0xf8e4317412934136, 0x3d2fb059e593d872, 0x2952a371fb96477e,
    0x5a5629397e0ccc9a, 0xb867ea112d7d39e0, 0xd338d613a24bbac6, 0x6eba15abb0f184a4,
    0x4bcc7b5410ded9ef, 0x05487cefaceb9013, 0x1902f1154372acb7, 0xe6b4b13c0fda6842};

}  // namespace

StarterCode::StarterCode(const LessonInfo& lesson)
    : hashes_{code_hash(clean_text(read_file(lesson.starter())))} {
  const std::size_t index = std::stoul(lesson.number()) - 1;
  if (index < old_starters.size()) hashes_.insert(old_starters.at(index));
}

bool StarterCode::matches(std::string_view text) const { return hashes_.contains(code_hash(text)); }

}  // namespace overlap::course
