#include "base/process/parallel.hpp"

#include <gmock/gmock.h>

#include <chrono>
#include <latch>
#include <thread>
#include <vector>

#include "base/error.hpp"

namespace overlap::process {
namespace {

TEST(InParallel, TakesEachStepOnce) {
  for (const unsigned workers : {0U, 1U, 3U, 200U}) {
    std::vector<int> taken(100);
    in_parallel(taken.size(), workers, [&](std::size_t index) { ++taken[index]; });
    EXPECT_THAT(taken, testing::Each(1)) << workers;
  }
}

TEST(InParallel, PassesOnAnExceptionAndStartsNoMore) {
  EXPECT_THROW(in_parallel(8, 4, [](std::size_t) { throw Error("no"); }), Error);
  std::size_t last = 0;
  const auto fail_at_two = [&](std::size_t index) {
    if ((last = index) == 2) throw Error("no");
  };
  EXPECT_THROW(in_parallel(8, 1, fail_at_two), Error);
  EXPECT_EQ(last, 2U);
}

TEST(InParallel, PassesOnTheSameExceptionWhicheverStepFailsFirst) {
  std::latch second_started(1);
  const auto fail_in_reverse = [&](std::size_t index) {
    if (index == 1) {
      second_started.count_down();
      throw Error("second");
    }
    second_started.wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    throw Error("first");
  };
  EXPECT_THAT([&] { in_parallel(2, 2, fail_in_reverse); },
              testing::ThrowsMessage<Error>(testing::StrEq("first")));
}

}  // namespace
}  // namespace overlap::process
