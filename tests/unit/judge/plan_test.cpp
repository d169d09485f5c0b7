#include "judge/plan.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "judge/scramble.hpp"
#include "unit/judge/scripted.hpp"

namespace overlap::judge {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Scramble, JumpsToWhereTheStepsLead) {
  std::uint32_t x = 12345;
  for (std::uint32_t rounds = 0; rounds < 3000; ++rounds, x = x * 0x9E3779B5 + 0x7F4A7C15) {
    ASSERT_EQ(Scramble(rounds)(12345), x) << rounds;
  }
}

TEST(Planner, ChunksStartOnPagesAndCoverEveryJob) {
  const std::vector<Plan> plans = planner_of({.elements = 100'001, .chunks = 7}).plans();
  ASSERT_EQ(plans.size(), 4);
  for (const Plan& plan : plans) {
    std::size_t next = 0;
    for (const lab::Chunk& chunk : plan.job.chunks) {
      EXPECT_EQ(chunk.first, next);
      EXPECT_EQ(chunk.offset() % 4096, 0);
      EXPECT_LE(chunk.bytes(), plan.job.slot_bytes());
      next += chunk.count;
    }
    EXPECT_EQ(next, plan.input.size()) << plan.name;
  }
  EXPECT_EQ(plans[0].job.chunks.size(), 7);
  EXPECT_LT(plans[3].job.chunks.back().count, plans[3].job.chunks.front().count);
  EXPECT_NE(plans[3].job.rounds, plans[0].job.rounds);
}

TEST(Planner, StagesKeepTheirRatiosOnAnyDevice) {
  const Planner planner =
      planner_of({.stages = {.kernel = 2, .host = 3}, .elements = mebibyte, .host_steps = 5});
  for (const model::Profile& device :
       {model::Profile{}, model::Profile{.upload = 50, .kernel_scale = 0.001}}) {
    const Plan plan = planner.main_plan_on(device, 2);
    const std::chrono::duration<double> upload = plan.upload_time(2 * mebibyte);
    EXPECT_NEAR(plan.work.kernel / upload, 2, 0.01);
    EXPECT_NEAR(plan.work.host / upload, 3, 0.01);
  }
}

TEST(Planner, TheSeedAloneDecidesTheInput) {
  const auto input = [](std::uint64_t seed) {
    return planner_of({.elements = 64}, {}, seed).plans().front().input;
  };
  EXPECT_EQ(input(1), input(1));
  EXPECT_NE(input(1), input(2));
}

TEST(Planner, ARequestReplacesParametersAndWidensTheMarginForFewerChunks) {
  const Lesson lesson{.elements = mebibyte, .parameters = {{"width", 4}}};
  const Plan plan = planner_of(lesson, {{"width", 9}, {"chunks", 2}}).plans().front();
  EXPECT_EQ(plan.job.parameters.at("width"), 9);
  EXPECT_EQ(plan.job.chunks.size(), 2);
  EXPECT_GT(plan.margin_factor, 1.3);
  EXPECT_EQ(planner_of(lesson).plans().front().margin_factor, 1);
}

TEST(Planner, AResizedRunIsAlsoMadeAtItsOwnSize) {
  const Lesson lesson{.elements = mebibyte, .small_runs = false};
  const std::vector<Plan> plans = planner_of(lesson, {{"chunks", 2}}).plans();
  ASSERT_EQ(plans.size(), 2);
  EXPECT_TRUE(plans[0].resized);
  EXPECT_FALSE(plans[1].resized);
  EXPECT_EQ(plans[1].job.chunks.size(), lesson.chunks);
  EXPECT_EQ(planner_of(lesson, {{"chunks", 32}}).plans().size(), 1);
}

TEST(Planner, AddsALargeRaggedJobIfTheMainOneDividesEvenly) {
  const std::vector<Plan> plans = planner_of({.elements = mebibyte}).plans();
  const Plan& large = plans.back();
  EXPECT_EQ(large.name, "large_ragged");
  EXPECT_FALSE(large.timed);
  EXPECT_GT(large.job.input_count, mebibyte);
  EXPECT_LT(large.job.chunks.back().count, large.job.chunks.front().count);
  EXPECT_EQ(large.job.rounds, plans.front().job.rounds);
  EXPECT_EQ(planner_of({.elements = mebibyte + 1}).plans().back().name, "ragged");
}

TEST(Planner, RepeatsTheSmallRunsOnlyForASettingThatAsks) {
  const Lesson lesson{.runs = {{},
                               {.name = "plain"},
                               {.name = "other",
                                .profile = model::Profile{.description = "another"},
                                .where = "On another",
                                .small_runs_too = true}}};
  const std::vector<Plan> plans = planner_of(lesson).plans();
  ASSERT_EQ(plans.size(), 11);
  EXPECT_EQ(plans[3].name, "empty");
  EXPECT_EQ(plans[3].where, "With an empty job");
  EXPECT_EQ(plans[7].name, "other, empty");
  EXPECT_EQ(plans[7].where, "On another, with an empty job");
  EXPECT_EQ(plans[10].profile.description, "another");
  EXPECT_FALSE(plans[10].timed);
}

TEST(Planner, SmallerChunksWidenTheMarginMoreWhereTheHostHasWork) {
  const auto margin_factor = [](double host) {
    return planner_of({.stages = {.host = host}}, {{"chunks", 200}}).plans().front().margin_factor;
  };
  EXPECT_GT(margin_factor(1), 1.3 * margin_factor(0));
}

TEST(Planner, RefusesWhatItCannotPlan) {
  EXPECT_THAT([] { planner_of({}, {{"chunk", 4}}); }, ThrowsMessage<Error>(HasSubstr("'chunk'")));
  for (const double bad : {0.0, -1.0, 2.5, 1e30}) {
    EXPECT_THROW(planner_of({}, {{"elements", bad}}), Error) << bad;
  }
  EXPECT_THAT([] { return planner_of({.kernels = {"absent"}}).plans(); },
              ThrowsMessage<Error>(HasSubstr("kernels/absent.cl")));
}

}  // namespace
}  // namespace overlap::judge
