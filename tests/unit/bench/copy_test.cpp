#include "lab/copy.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "base/process/scratch.hpp"
#include "lab/thread_pool.hpp"

namespace lab {
namespace {

cpu_set_t processors(std::initializer_list<int> numbers) {
  cpu_set_t set{};
  for (const int number : numbers) CPU_SET(number, &set);
  return set;
}

TEST(Copy, WritesItsRangeAndNoMoreAtAnySizeAndAlignment) {
  constexpr std::size_t most = 200'000;
  std::vector<Element> from(most + 64);
  std::iota(from.begin(), from.end(), 1);
  std::mt19937 random(1);
  for (int i = 0; i < 60; ++i) {
    const std::size_t count = i < 3 ? i : random() % most;
    const std::span<const Element> source = std::span(from).subspan(random() % 32, count);
    const std::size_t offset = random() % 32;
    std::vector<Element> to(most + 64);
    std::vector<Element> wanted = to;
    std::copy(source.begin(), source.end(), &wanted[offset]);
    copy(source, std::span(to).subspan(offset), i % 2 == 0 ? NextUse::later : NextUse::upload);
    ASSERT_TRUE(to == wanted) << count << " elements to offset " << offset;
  }
}

TEST(Copy, RefusesWhatDoesNotFitOrOverlaps) {
  std::vector<Element> memory(8);
  const std::span all(memory);
  EXPECT_THROW(copy(all.first(5), all.last(3)), std::out_of_range);
  EXPECT_THROW(copy(all.first(5), all.last(5)), std::invalid_argument);
  EXPECT_THROW(copy(all.last(5), all), std::invalid_argument);
  EXPECT_NO_THROW(copy(all.last(4), all));
}

TEST(Copy, RunsMeanwhileOnceAtAnySize) {
  for (const std::size_t count : {0, 1, 1'000'000}) {
    const std::vector<Element> from(count, 7);
    std::vector<Element> to(count);
    int calls = 0;
    copy(from, to, NextUse::later, [&] { ++calls; });
    EXPECT_EQ(calls, 1);
    EXPECT_TRUE(to == from) << count;
  }
}

TEST(Copy, IsCompleteBeforeItPassesOnAnException) {
  for (const std::size_t count : {1, 1'000'000}) {
    const std::vector<Element> from(count, 7);
    std::vector<Element> to(count);
    EXPECT_THROW(copy(from, to, NextUse::later, [] { throw std::runtime_error("meanwhile"); }),
                 std::runtime_error);
    EXPECT_TRUE(to == from) << count;
  }
}

TEST(Copy, RefusesACopyDuringItselfButNotAfterwards) {
  const std::vector<Element> from(1'000'000);
  std::vector<Element> first(from.size());
  std::vector<Element> second(from.size());
  EXPECT_THROW(copy(from, first, NextUse::later, [&] { copy(from, second); }), std::logic_error);
  EXPECT_NO_THROW(copy(from, second));
}

TEST(ThreadPool, DoesEachPieceOnceForCallersOnSeveralThreads) {
  ThreadPool pool(processors({0, 1, 2, 3}));
  const auto call = [&] {
    for (std::size_t pieces = 0; pieces < 100; ++pieces) {
      // Now and then the pool has time to fall asleep.
      if (pieces % 25 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(3));
      std::vector<int> calls(pieces);
      pool.parallel_for(pieces, [&](std::size_t piece) { ++calls.at(piece); });
      EXPECT_THAT(calls, testing::Each(1));
    }
  };
  std::thread other(call);
  call();
  other.join();
}

TEST(ThreadPool, WorksWhileItsCallerIsBusy) {
  ThreadPool pool(processors({0, 1}));
  std::atomic<int> done = 0;
  int done_meanwhile = 0;
  const auto meanwhile = [&] {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    while (done < 50 && std::chrono::steady_clock::now() < limit) std::this_thread::yield();
    done_meanwhile = done;
  };
  pool.parallel_for(
      50, [&](std::size_t) { ++done; }, meanwhile);
  EXPECT_EQ(done_meanwhile, 50);
}

TEST(ThreadPool, ServesAThreadThatItsCallerWaitsFor) {
  ThreadPool pool(processors({0, 1}));
  std::vector<int> first(1000);
  std::vector<int> second(1000);
  const auto other_thread = [&] {
    pool.parallel_for(second.size(), [&](std::size_t piece) { ++second.at(piece); });
  };
  pool.parallel_for(
      first.size(), [&](std::size_t piece) { ++first.at(piece); },
      [&] { std::thread(other_thread).join(); });
  EXPECT_THAT(first, testing::Each(1));
  EXPECT_THAT(second, testing::Each(1));
}

TEST(ThreadPool, KeepsToTheAllowedProcessorsOfOneNode) {
  const overlap::process::ScratchFolder sysfs;
  for (const char* entry : {"node0/cpu0", "node0/cpu1", "node1/cpu2", "node1/cpu3", "node2/cpu4"}) {
    create_directories(sysfs.path() / "devices/system/node" / entry);
  }
  const cpu_set_t allowed = processors({0, 1, 3});
  const auto gives = [&](int node, const cpu_set_t& wanted) {
    const cpu_set_t found = processors_of_node(allowed, node, sysfs.path());
    return CPU_EQUAL(&found, &wanted);
  };
  EXPECT_TRUE(gives(0, processors({0, 1})));
  EXPECT_TRUE(gives(1, processors({3})));
  EXPECT_TRUE(gives(2, allowed));
  EXPECT_TRUE(gives(-1, allowed));
}

}  // namespace
}  // namespace lab
