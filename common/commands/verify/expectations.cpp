#include "verify/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "course/answer.hpp"

namespace overlap::verify {
namespace {

course::Expectation read_expectation(const std::filesystem::path& file) {
  constexpr std::string_view label = "// expect:";
  const std::string text = read_file(file);
  const std::size_t start = std::min(text.find(label), text.size());
  const std::string line = text.substr(start, text.find('\n', start) - start);
  std::istringstream words(line.substr(std::min(label.size(), line.size())));
  std::string verdict;
  words >> verdict;
  course::Expectation expected;
  std::string word;
  while (words >> word && word != "saying") expected.fails.push_back(word);
  const std::size_t opening = line.find('"');
  const std::size_t closing = line.rfind('"');
  if (opening < closing) expected.saying = line.substr(opening + 1, closing - opening - 1);
  if (verdict != (expected.fails.empty() ? "passes" : "fails") ||
      (word == "saying" && expected.saying.empty())) {
    throw Error(short_path(file) +
                R"( needs "// expect: passes" or "// expect: fails CRITERION... [saying "TEXT"]")");
  }
  return expected;
}

}  // namespace

std::vector<Answer> read_answers(const course::LessonInfo& lesson) {
  std::vector<Answer> answers;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(lesson.answers(), missing)) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".cpp" && file.extension() != ".patch") continue;
    if (file != course::answer_file(lesson, file.stem())) {
      throw Error(short_path(file) + " has the same name as a patch: rename or remove one of them");
    }
    answers.push_back({file, read_expectation(file)});
  }
  std::sort(answers.begin(), answers.end(), [](auto& a, auto& b) { return a.file < b.file; });
  return answers;
}

std::optional<std::vector<Answer>> read_earlier_solutions(
    const course::LessonInfo& lesson, std::span<const course::LessonInfo> lessons) {
  const std::filesystem::path file = lesson.answers() / "earlier_solutions.txt";
  if (!std::filesystem::exists(file)) return std::nullopt;
  std::vector<Answer> solutions;
  int number = 0;
  for (const std::string& line : lines_of(read_file(file))) {
    ++number;
    std::istringstream stream(line.substr(0, line.find('#')));
    std::vector<std::string> words;
    for (std::string word; stream >> word;) words.push_back(word);
    if (words.empty()) continue;
    const auto earlier = std::find_if(lessons.begin(), lessons.end(), [&](const auto& other) {
      return other.id == words[0] && other.id < lesson.id;
    });
    if (earlier == lessons.end() || words.size() != 3 || words[1] != "fails") {
      throw Error(fmt::format(
          "{}:{}: name an earlier lesson and a criterion, as in \"06_two_queues fails overlap\"",
          short_path(file), number));
    }
    solutions.push_back({earlier->require_solution(), {.fails = {words[2]}}});
  }
  return solutions;
}

}  // namespace overlap::verify
