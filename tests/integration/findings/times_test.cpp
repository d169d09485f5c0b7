// Deadlocks, the program's own time and clocks, and time that the driver spends compiling. Real
// time enters only as a lower bound, or far from the limit, so a busy machine changes no result.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/compile_time.hpp"
#include "analysis/figures.hpp"
#include "analysis/findings.hpp"
#include "base/process/scratch.hpp"
#include "integration/findings/recorded.hpp"
#include "model/replay.hpp"
#include "recording/sites.hpp"

namespace overlap::analysis {
namespace {

using namespace std::chrono_literals;
using model::OwnTime;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

Trace with_own_time(const std::string& example, const std::string& device = "sim") {
  return testing::record_examples(device, {example}, OwnTime::kept);
}

std::string messages_of(Trace trace, Severity severity) {
  recording::resolve_sites(trace);
  std::string all;
  for (const Finding& finding : find_all(trace)) {
    if (finding.severity == severity) all += finding.message;
  }
  return all;
}

class OnEachDevice : public ::testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Deadlock, OnEachDevice, ::testing::Values("sim", "cpu"));

TEST_P(OnEachDevice, NamesTheCallTheChainAndTheUserEvent) {
  EXPECT_THAT(
      messages_of(with_own_time("wait_before_setting", GetParam()), Severity::error),
      ContainsRegex(R"(blocking download 0 \(deadlocks.cpp:[0-9]+\).* behind kernel 0 )"
                    R"(.* waits for user event 0 \(deadlocks.cpp:[0-9]+\), which was never)"));
}

TEST_P(OnEachDevice, NamesEachBlockedThread) {
  EXPECT_THAT(
      messages_of(with_own_time("join_before_setting", GetParam()), Severity::error),
      ContainsRegex(R"(the finish \(deadlocks.cpp.* kernel 19 .* through 16 more commands, )"
                    R"(on kernel 0 .* a thread \(deadlocks.cpp:[0-9]+\) is blocked)"));
}

TEST_P(OnEachDevice, NamesACallbackThatCannotCome) {
  EXPECT_THAT(messages_of(with_own_time("callback_behind_user_event", GetParam()), Severity::error),
              ContainsRegex(R"(a thread \(deadlocks.cpp.* callback of kernel 0 .* user event 0)"));
}

TEST_P(OnEachDevice, IsNotAThreadThatCanStillGoOn) {
  EXPECT_TRUE(with_own_time("sleep_read_and_compute", GetParam()).ended);
  EXPECT_TRUE(with_own_time("woken_by_alarm", GetParam()).ended);
  EXPECT_TRUE(with_own_time("woken_by_another_process", GetParam()).ended);
}

TEST(Deadlock, IsLookedForWithoutTheLockThatAForkedChildNeeds) {
  EXPECT_TRUE(with_own_time("forks_beside_idle_threads").ended);
}

TEST(Deadlock, IsAWarningIfTheProgramWasStoppedFirst) {
  Trace trace = testing::record_examples("sim", {"wait_before_setting"});
  trace.deadlocks.clear();
  EXPECT_EQ(messages_of(trace, Severity::error), "");
  EXPECT_THAT(messages_of(trace, Severity::warning), HasSubstr("may be a deadlock: the blocking"));
}

TEST(OwnTime, MakesAProgramHostBoundAndSurvivesAReplay) {
  for (const std::string device : {"sim", "cpu"}) {
    const Trace trace = with_own_time("ten_ms_a_frame", device);
    EXPECT_GE(measure(trace).span, 230ms) << device;
    const Trace replayed = model::replay(trace, {.copy_engines = 1}, OwnTime::kept);
    EXPECT_GE(measure(replayed).span, 230ms) << device;
    if (device != "sim") continue;
    EXPECT_THAT(messages_of(trace, Severity::advice), HasSubstr("host-bound"));
    EXPECT_THAT(messages_of(replayed, Severity::advice), HasSubstr("host-bound"));
    EXPECT_TRUE(model::replay(trace, {}, OwnTime::kept).calls == trace.calls);
    const Time deterministic = measure(testing::record_examples("sim", {"ten_ms_a_frame"})).span;
    EXPECT_LT(deterministic, 1ms);
    EXPECT_EQ(measure(model::replay(trace, {})).span, deterministic);
  }
}

TEST(OwnTime, ShowsOnEveryClockAndInEveryDeadline) {
  EXPECT_TRUE(with_own_time("clocks_and_deadlines").ended);
  EXPECT_TRUE(with_own_time("clock_of_another_thread").ended);
}

TEST(OwnTime, LetsAThreadWakeDuringAnothersWait) {
  EXPECT_GT(measure(with_own_time("thread_wakes_during_a_wait")).upload_and_kernel, Time{});
}

TEST(OwnTime, LosesNoSignalOfAConditionVariable) {
  EXPECT_TRUE(with_own_time("signal_during_a_long_kernel").ended);
}

TEST(Watchpoints, SpareAThreadThatBlocksSignalsAndAdmitTheirGapInOtherThreads) {
  const Trace trace = with_own_time("blocks_all_signals");
  EXPECT_TRUE(trace.ended);
  EXPECT_EQ(messages_of(trace, Severity::error), "");
  ASSERT_EQ(trace.unwatched.size(), 1);
  EXPECT_THAT(trace.unwatched[0].what, HasSubstr("only partly covers"));
}

TEST(OwnTime, CallsACallbackAfterItsCommand) {
  const Trace trace = with_own_time("callback_during_own_time");
  const auto call = std::ranges::find(trace.calls, trace::CallKind::callback, &trace::Call::kind);
  ASSERT_NE(call, trace.calls.end());
  EXPECT_GE(call->at, trace.commands.at(0).timing.ran.end);
  EXPECT_EQ(call->own, Time{});
}

TEST(OwnTime, EndsAWaitBesideAChainOfCallbacks) {
  EXPECT_EQ(messages_of(with_own_time("waits_beside_a_chain_of_callbacks"), Severity::error), "");
}

Trace with_cold_cache(const std::string& device, const std::string& example, OwnTime own) {
  const process::ScratchFolder cache;
  return testing::record_examples(device, {example}, own, {{"POCL_CACHE_DIR", cache.path()}});
}

TEST(Compiling, IsNotSilence) {
  for (const OwnTime own : {OwnTime::left_out, OwnTime::kept}) {
    EXPECT_EQ(find_faults(with_cold_cache("sim", "builds_before_the_flush", own)).size(), 0);
  }
}

TEST(Compiling, IsLeftOutOfAdviceOnARealDevice) {
  const Trace trace = with_cold_cache("cpu", "builds_between_commands", OwnTime::left_out);
  const std::optional<Trace> shortened = without_compile_time(trace, {});
  ASSERT_TRUE(shortened);
  EXPECT_LT(measure(shortened.value_or(trace)).span, measure(trace).span / 2);
}

TEST(CommandBuffer, KeepsTheOrderOfItsEventsAndItsQueue) {
  const Trace fixed = testing::record_examples("cpu", {"ordered_by_command_buffer", "fixed"});
  if (fixed.commands.empty()) GTEST_SKIP() << "this driver has no command buffers";
  EXPECT_EQ(messages_of(fixed, Severity::error), "");
  Trace faulty = testing::record_examples("cpu", {"ordered_by_command_buffer"});
  EXPECT_THAT(messages_of(faulty, Severity::error), HasSubstr("fill 1"));
  faulty.traits.hidden_order = true;
  EXPECT_THAT(messages_of(faulty, Severity::error), Not(HasSubstr("fill 1")));
  EXPECT_THAT(messages_of(faulty, Severity::warning), HasSubstr("fill 1"));
}

TEST(SimulatedDevice, IsDescribedByItsProfile) {
  EXPECT_TRUE(testing::record_examples("sim:h100", {"describes_the_device"}).ended);
}

}  // namespace
}  // namespace overlap::analysis
