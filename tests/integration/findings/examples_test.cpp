#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <set>
#include <sstream>

#include "analysis/findings.hpp"
#include "analysis/unwatched.hpp"
#include "integration/findings/recorded.hpp"
#include "recording/sites.hpp"

namespace overlap::analysis {
namespace {

using testing::record_examples;

struct Example {
  std::string name;
  std::string finding;
};

std::ostream& operator<<(std::ostream& out, const Example& example) { return out << example.name; }

std::vector<Example> list_examples() {
  std::istringstream lines(testing::run_examples({}).output);
  std::vector<Example> all;
  for (Example next; lines >> next.name >> next.finding;) {
    if (next.finding != "-") all.push_back(next);
  }
  return all;
}

bool machine_allows_watchpoints() {
#ifdef __x86_64__
  const pid_t child = fork();
  if (child == 0) _exit(ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 ? 0 : 1);
  int status = 1;
  waitpid(child, &status, 0);
  return status == 0;
#else
  return false;
#endif
}

class Examples : public ::testing::TestWithParam<Example> {
 protected:
  // Expects findings of exactly these kinds. Advice counts only for an example of it.
  static void expect_kinds(const Trace& trace, const std::set<std::string>& expected) {
    std::set<std::string> kinds;
    std::string messages;
    for (const Finding& finding :
         GetParam().finding == "slow-schedule" ? find_all(trace) : find_faults(trace)) {
      kinds.emplace(name(finding.kind));
      messages += finding.message + '\n';
    }
    if (GetParam().name.starts_with("svm_")) {
      EXPECT_EQ(kinds.erase("unchecked"), 1);
    }
    if (kinds.empty() && !expected.empty() && !machine_allows_watchpoints()) {
      // The report must then say that it could not look.
      EXPECT_THAT(unwatched_notes(trace), ::testing::Not(::testing::IsEmpty()));
      return;
    }
    EXPECT_EQ(kinds, expected) << messages;
  }
};

TEST_P(Examples, EarnTheirFindingAndNoOther) {
  expect_kinds(record_examples("sim", {GetParam().name}), {GetParam().finding});
}

TEST_P(Examples, EarnNothingOnceFixed) {
  expect_kinds(record_examples("sim", {GetParam().name, "fixed"}), {});
}

TEST_P(Examples, EarnNoErrorOnARealDriverOnceFixed) {
  const Trace trace = record_examples("cpu", {GetParam().name, "fixed"});
  ASSERT_FALSE(trace.queues.empty());
  for (const Finding& finding : find_all(trace)) {
    EXPECT_NE(finding.severity, Severity::error) << finding.message;
  }
}

INSTANTIATE_TEST_SUITE_P(Findings, Examples, ::testing::ValuesIn(list_examples()),
                         ::testing::PrintToStringParamName());

TEST(RealDriver, ShowsARaceWithItsSourceLines) {
  Trace trace = record_examples("cpu", {"download_overtakes_kernel"});
  recording::resolve_sites(trace);
  EXPECT_THAT(find_faults(trace).at(0).message,
              ::testing::ContainsRegex(
                  R"(download 0 \(races.cpp:[0-9]+\) may read bytes that kernel 0 \(races.cpp:)"));
}

TEST(RealDriver, ShowsTheMemoryFaultsThatNeedOnlyTheCalls) {
  using enum FindingKind;
  for (const auto& [example, kind] : {std::pair{"never_awaited", host_race},
                                      {"aliases_read", aliased_buffers},
                                      {"parent_beside_sub_buffer", race},
                                      {"one_kernel_two_threads", shared_kernel}}) {
    EXPECT_THAT(find_faults(record_examples("cpu", {example})),
                ::testing::Contains(::testing::Field(&Finding::kind, kind)))
        << example;
  }
}

TEST(Unwatched, PartialPagesAreNamedWithTheirLineUnlessEveryByteWasWatched) {
  Trace trace = record_examples("sim", {"small_array_summed", "fixed"});
  recording::resolve_sites(trace);
  EXPECT_THAT(unwatched_notes(trace), ::testing::ElementsAre(::testing::ContainsRegex(
                                          "only partly covers.* Where: early_reads.cpp:[0-9]+")));
  EXPECT_EQ(
      unwatched_notes(record_examples("sim", {"element_of_tiny_array_read", "fixed"})).empty(),
      machine_allows_watchpoints());
}

TEST(Unwatched, AReadByAStringFunctionIsNamed) {
  EXPECT_EQ(unwatched_notes(record_examples("sim", {"text_measured"})).size(), 1);
  EXPECT_EQ(unwatched_notes(record_examples("sim", {"text_measured", "fixed"})).empty(),
            machine_allows_watchpoints());
}

TEST(Callback, ThatReadsEarlyDuringAWaitIsFoundWhenOwnTimeCounts) {
  for (const char* example : {"callback_reads_during_finish", "callback_reads_as_finish_begins",
                              "callback_reads_while_the_host_polls", "delayed_callback_reads",
                              "callback_reads_a_scalar_during_a_blocking_download"}) {
    const Trace trace = record_examples("sim", {example}, model::OwnTime::kept);
    EXPECT_EQ(find_faults(trace).size(), machine_allows_watchpoints() ? 1 : 0) << example;
  }
}

TEST(SubBufferOverrun, IsOnlyAWarningIfACastOfConstCouldExplainIt) {
  for (const auto& [example, severity] :
       {std::pair{"sub_buffer_const_cast_away", Severity::warning},
        {"sub_buffer_runs_into_the_input", Severity::warning},
        {"sub_buffer_runs_into_read_only_input", Severity::error},
        {"sub_buffer_runs_into_constant_input", Severity::error},
        {"sub_buffer_size_rounded_up", Severity::error},
        {"sub_buffer_written_before_its_start", Severity::error},
        {"sub_buffers_swapped", Severity::error}}) {
    EXPECT_THAT(find_faults(record_examples("sim", {example})),
                ::testing::ElementsAre(::testing::Field(&Finding::severity, severity)))
        << example;
  }
}

TEST(SubBufferOverrun, ThroughAConstNeighbourIsAnErrorOfTheFirstSubBuffer) {
  for (const auto& [example, bytes] : {std::pair{"sub_buffer_runs_just_through", "bytes 0 to 1023"},
                                       {"sub_buffer_runs_far_through", "bytes 0 to 1023"},
                                       {"sub_buffer_runs_through_pages", "bytes 0 to 8191"},
                                       {"sub_buffer_runs_through_two", "bytes 0 to 1023"},
                                       {"sub_buffer_runs_through_two_pages", "bytes 0 to 8191"}}) {
    const Finding finding = find_faults(record_examples("sim", {example})).at(0);
    EXPECT_EQ(finding.severity, Severity::error) << example;
    EXPECT_THAT(finding.message, ::testing::HasSubstr(bytes)) << example;
  }
}

TEST(SubBufferOverrun, IsNotBlamedOnACastOfConstElsewhere) {
  for (const char* example :
       {"sub_buffer_cast_after", "sub_buffer_cast_before", "sub_buffer_cast_of_pages"}) {
    const Finding finding = find_faults(record_examples("sim", {example})).at(0);
    EXPECT_EQ(finding.severity, Severity::error) << example;
    EXPECT_THAT(finding.message, ::testing::HasSubstr("bytes 32768 to")) << example;
  }
}

TEST(Exit, FromASignalHandlerDuringACallDoesNotHang) {
  EXPECT_FALSE(record_examples("sim", {"handler_exits"}).commands.empty());
  EXPECT_FALSE(record_examples("sim", {"handler_exits_with_a_static_queue"}).commands.empty());
}

TEST(Stall, IsAWarningIfTheProgramIsStoppedInIt) {
  for (const auto& [example, words] :
       {std::pair{"polled_beside_a_heartbeat", "kernel 0 .* waits for user event 0 .* never set"},
        {"callback_blocked_beside_a_heartbeat", "the callback of marker 0 .* has not returned"}}) {
    const std::vector<Finding> findings = find_faults(record_examples("sim", {example}));
    ASSERT_EQ(findings.size(), 1) << example;
    EXPECT_EQ(findings[0].kind, FindingKind::deadlock);
    EXPECT_EQ(findings[0].severity, Severity::warning);
    EXPECT_THAT(findings[0].message, ::testing::ContainsRegex(words));
  }
}

TEST(Unchecked, NamesTheFirstCallThatUsedTheFeature) {
  Trace trace = record_examples("sim", {"svm_freed_under_a_fill", "fixed"});
  recording::resolve_sites(trace);
  EXPECT_THAT(find_faults(trace).at(0).message,
              ::testing::StartsWith("the program (memory_objects.cpp:"));
}

TEST(BrokenClock, EarnsABadTimelineAndADriftingOneDoesNot) {
  const std::vector<std::string> pipeline{"one_chunk_at_a_time", "fixed"};
  EXPECT_EQ(find_faults(record_examples("sim:broken_timeline", pipeline)).at(0).kind,
            FindingKind::bad_timeline);
  EXPECT_EQ(find_faults(record_examples("sim:drifting_clock", pipeline)).size(), 0);
}

}  // namespace
}  // namespace overlap::analysis
