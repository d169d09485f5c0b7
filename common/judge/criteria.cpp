#include "judge/criteria.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <exception>
#include <map>

#include "base/error.hpp"

namespace overlap::judge {
namespace {

struct TestState {
  JobRunner* runner = nullptr;
  std::map<const testing::TestInfo*, Judgement> recorded;
  std::exception_ptr judge_error;
};

TestState test_state;

std::ptrdiff_t precedence(Verdict verdict) {
  using enum Verdict;
  constexpr std::array best_first{passed, inconclusive, skipped, failed};
  return std::ranges::find(best_first, verdict) - best_first.begin();
}

std::vector<const testing::TestInfo*> all_tests() {
  std::vector<const testing::TestInfo*> tests;
  const testing::UnitTest& program = *testing::UnitTest::GetInstance();
  for (int i = 0; i < program.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *program.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) tests.push_back(suite.GetTestInfo(j));
  }
  if (tests.empty()) throw Error("the lesson's test file has no TEST");
  return tests;
}

Criterion criterion_of(const testing::TestInfo& test) {
  const Judgement& recorded = test_state.recorded[&test];
  const testing::TestResult& result = *test.result();
  if (result.Skipped()) return {test.name()};
  if (result.Passed() || recorded.verdict == Verdict::failed) {
    return {test.name(), recorded.verdict, recorded.message, recorded.quoted};
  }
  // One of GoogleTest's own assertions, or an exception.
  int part = 0;
  while (!result.GetTestPartResult(part).failed()) ++part;
  return {test.name(), Verdict::failed, result.GetTestPartResult(part).message()};
}

}  // namespace

JobRunner& current_runner() { return *test_state.runner; }

void record_judgement(const Judgement& judgement) {
  Judgement& recorded = test_state.recorded[testing::UnitTest::GetInstance()->current_test_info()];
  const auto difference = precedence(judgement.verdict) - precedence(recorded.verdict);
  if (difference > 0 || (difference == 0 && recorded.message.empty())) recorded = judgement;
  if (judgement.verdict == Verdict::failed) ADD_FAILURE() << judgement.message;
}

void run_judge_code(const std::function<void()>& action) {
  try {
    action();
  } catch (...) {
    test_state.judge_error = std::current_exception();
    throw;
  }
}

std::vector<Criterion> run_criteria(JobRunner& runner, bool stop_at_first_failure) {
  test_state = {.runner = &runner};
  // Override any GTEST_ variables in the environment: every criterion runs once, in order.
  testing::GTEST_FLAG(filter) = "*";
  testing::GTEST_FLAG(repeat) = 1;
  testing::GTEST_FLAG(shuffle) = false;
  testing::GTEST_FLAG(catch_exceptions) = true;
  testing::GTEST_FLAG(break_on_failure) = false;
  testing::GTEST_FLAG(fail_fast) = stop_at_first_failure;
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  [[maybe_unused]] const int failed = RUN_ALL_TESTS();
  if (test_state.judge_error) std::rethrow_exception(test_state.judge_error);

  std::vector<Criterion> criteria;
  for (const testing::TestInfo* test : all_tests()) criteria.push_back(criterion_of(*test));
  // A criterion that found the job incomplete is skipped if another criterion has failed. If none
  // has, it fails, so that the student sees why.
  const bool explained = std::any_of(criteria.begin(), criteria.end(),
                                     [](const auto& c) { return c.verdict == Verdict::failed; });
  for (Criterion& criterion : criteria) {
    if (criterion.verdict != Verdict::skipped) continue;
    if (explained) criterion.message.clear();
    if (!explained) criterion.verdict = Verdict::failed;
  }
  return criteria;
}

std::vector<Criterion> criteria_after_bad_ending(const std::string& message) {
  std::vector<Criterion> criteria;
  for (const testing::TestInfo* test : all_tests()) criteria.push_back({test->name()});
  criteria.front().verdict = Verdict::failed;
  criteria.front().message = message;
  return criteria;
}

}  // namespace overlap::judge
