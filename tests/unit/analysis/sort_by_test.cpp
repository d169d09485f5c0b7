#include "analysis/sort_by.hpp"

#include <gmock/gmock.h>

#include <string>

namespace overlap::analysis {
namespace {

TEST(SortBy, KeepsTheOrderOfItemsWithEqualKeys) {
  std::vector<std::string> words{"map", "to", "wait", "run", "by"};
  sort_by(words, [](const std::string& word) { return std::ssize(word); });
  EXPECT_THAT(words, ::testing::ElementsAre("to", "by", "map", "run", "wait"));
  sort_by(words, [](const std::string& word) { return -std::ssize(word); });
  EXPECT_THAT(words, ::testing::ElementsAre("wait", "map", "run", "to", "by"));
}

}  // namespace
}  // namespace overlap::analysis
