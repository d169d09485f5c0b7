#include "model/kernel_costs.hpp"

#include <gtest/gtest.h>

#include "model/replay.hpp"

namespace overlap::model {
namespace {

TEST(KernelCosts, AreMediansAndFollowTheNumberOfItems) {
  const Profile profile;
  trace::Trace measured{.kernels = {{"blur"}}};
  for (const auto& [items, ns] : {std::pair{100, 90'000}, {100, 2000}, {100, 1000}, {300, 3000}}) {
    measured.commands.push_back(
        {.kind = trace::CommandKind::kernel,
         .kernel = 0,
         .amount = static_cast<std::uint64_t>(items),
         .timing = {.engine = trace::Engine::compute,
                    .ran = {{}, profile.kernel_latency + trace::Time(ns)}}});
  }
  KernelCosts learnt;
  learnt.learn(measured, profile);
  const KernelCosts costs = KernelCosts::parse(learnt.text());
  EXPECT_EQ(costs.cost("blur", 100).count(), 2000);
  EXPECT_EQ(costs.cost("blur", 200).count(), 2500);
  EXPECT_EQ(costs.cost("blur", 50).count(), 1000);
  EXPECT_EQ(costs.cost("blur", 600).count(), 6000);
  EXPECT_EQ(costs.cost("sharpen", 100).count(), 0);
}

TEST(KernelCosts, LeaveOutTheEmptyPartOfTheLastWave) {
  const Profile profile{.least_items = 1000, .wave_items = 700};
  const trace::Trace measured{
      .kernels = {{"blur"}},
      .commands = {{.kind = trace::CommandKind::kernel,
                    .kernel = 0,
                    .amount = 1500,
                    .timing = {.engine = trace::Engine::compute,
                               .ran = {{}, profile.kernel_latency + trace::Time(4200)}}}}};
  KernelCosts costs;
  costs.learn(measured, profile);
  EXPECT_EQ(costs.cost("blur", 1500).count(), 3000);
}

// One launch of `items` work-items, which a real device ran in 500 us.
trace::Trace measured_launch(std::uint64_t items) {
  return {.ended = true,
          .queues = {{}},
          .kernels = {{"blur"}},
          .commands = {{.kind = trace::CommandKind::kernel,
                        .queue = 0,
                        .call = 0,
                        .kernel = 0,
                        .amount = items,
                        .timing = {.engine = trace::Engine::compute,
                                   .ran = {{}, std::chrono::microseconds(500)}}}},
          .calls = {{.kind = trace::CallKind::enqueue, .subject = 0},
                    {.kind = trace::CallKind::flush, .subject = 0}}};
}

double replayed_us(const trace::Trace& trace, const Profile& profile) {
  return static_cast<double>(replay(trace, profile).commands[0].timing.ran.length().count()) / 1000;
}

TEST(KernelCosts, GiveTheMeasuredTimeOnACalibratedProfile) {
  const Profile profile{.kernel_scale = 0.0005, .least_items = 46'845, .wave_items = 33'792};
  for (const std::uint64_t items : {64, 50'000, 1'000'000}) {
    trace::Trace trace = measured_launch(items);
    KernelCosts costs;
    costs.learn(trace, profile);
    trace.commands[0].cost = costs.cost("blur", items);
    trace.profile = to_json(profile);
    EXPECT_NEAR(replayed_us(trace, profile), 500, 1) << items;
  }
}

TEST(Replay, DoesNotSlowDownAMeasuredKernelThatLeavesTheDeviceEmpty) {
  const Profile profile{.least_items = 65'536, .concurrent_kernels = 32};
  for (const std::uint64_t items : {64, 50'000, 1'000'000}) {
    EXPECT_NEAR(replayed_us(measured_launch(items), profile), 500, 1) << items;
  }
}

}  // namespace
}  // namespace overlap::model
