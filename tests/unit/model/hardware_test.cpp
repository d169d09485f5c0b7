// Concurrent kernels, shared memory, a second GPU, and what waiting costs.

#include <gtest/gtest.h>

#include <cmath>

#include "model/cpu_time.hpp"
#include "model/lower_bound.hpp"
#include "model/machine.hpp"
#include "model/replay.hpp"

namespace overlap::model {
namespace {

using namespace std::chrono_literals;
using trace::CallKind;

Profile without_latencies(std::string keys) {
  return parse_profile(R"({"format": 1, "kernel_latency_ns": 0, "transfer_latency_ns": 0,
      "enqueue_cost_ns": 0, "flush_cost_ns": 0, "wake_cost_ns": 0, "item_ns": 1000, )" +
                       std::move(keys) + "}");
}

// The elapsed microseconds of kernels on a queue each, at a microsecond for each work-item.
double kernels_take(const std::string& keys, const std::vector<std::uint64_t>& sizes) {
  Machine machine(without_latencies(keys));
  for (QueueId queue = 0; queue < sizes.size(); ++queue) {
    machine.add_queue({});
    machine.enqueue({.kind = trace::CommandKind::kernel, .queue = queue, .amount = sizes[queue]});
    machine.flush(queue);
  }
  machine.drain();
  return std::round(std::chrono::duration<double, std::micro>(machine.now()).count());
}

TEST(ConcurrentKernels, TakeTurnsUnlessTheProfileSaysOtherwise) {
  EXPECT_EQ(kernels_take(R"("least_items": 1000)", {100, 100, 100}), 3000);
}

TEST(ConcurrentKernels, ShareTheDeviceUpToTheirLimit) {
  const std::string keys = R"("least_items": 1000, "concurrent_kernels": 3)";
  EXPECT_EQ(kernels_take(keys, {100}), 1000);
  EXPECT_EQ(kernels_take(keys, {100, 100, 100}), 1000);
  EXPECT_EQ(kernels_take(keys, {100, 100, 100, 100}), 2000);
}

TEST(ConcurrentKernels, GainNothingOnceTheDeviceIsFull) {
  const std::string keys = R"("least_items": 1000, "concurrent_kernels": 8)";
  EXPECT_EQ(kernels_take(keys, {800, 800}), 1600);
  EXPECT_EQ(kernels_take(keys, {5000, 5000}), 10000);
}

TEST(ConcurrentKernels, PayForAWholeLastWaveAloneAndForPartOfItTogether) {
  const std::string keys = R"("least_items": 1000, "concurrent_kernels": 8, "wave_items": 700)";
  EXPECT_EQ(kernels_take(keys, {350, 350}), 1000);
  EXPECT_EQ(kernels_take(keys, {360, 360}), 1230);
  EXPECT_EQ(kernels_take(keys, {750, 750}), 1800);
  EXPECT_EQ(kernels_take(keys, {720}), 1400);
  EXPECT_EQ(kernels_take(keys, {3000}), 3500);
  EXPECT_EQ(kernels_take(keys, {6000}), 6000);
}

Time map_takes(bool shared, trace::Backing backing) {
  Machine machine(without_latencies(shared ? R"("shares_host_memory": true)" : R"("seed": 1)"));
  machine.add_queue({});
  machine.add_buffer(0, {12'000, backing}, false);
  const CommandId id = machine.enqueue({.kind = trace::CommandKind::map,
                                        .queue = 0,
                                        .amount = 12'000,
                                        .accesses = {{0, {0, 12'000}}}});
  machine.reach(id, trace::status::complete);
  return machine.device().timing(id).ran.length();
}

TEST(SharedMemory, MakesOnlyTheMapOfAHostBufferFree) {
  EXPECT_EQ(map_takes(true, trace::Backing::use_host_ptr), 0us);
  EXPECT_EQ(map_takes(true, trace::Backing::alloc_host_ptr), 0us);
  EXPECT_EQ(map_takes(true, trace::Backing::device), 1us);
  EXPECT_EQ(map_takes(false, trace::Backing::use_host_ptr), 1us);
}

TEST(SharedMemory, LeavesTransfersOutOfTheLowerBound) {
  const Work work{120'000, 120'000, 1us};
  EXPECT_EQ(elapsed_lower_bound(work, without_latencies(R"("shares_host_memory": true)")), 1us);
}

class TwoGpus : public ::testing::Test {
 protected:
  TwoGpus() {
    machine_.add_queue({.device = 0});
    machine_.add_queue({.device = 1});
  }
  CommandId start(trace::CommandKind kind, QueueId queue,
                  std::vector<trace::Access> accesses = {}) {
    const CommandId id = machine_.enqueue(
        {.kind = kind, .queue = queue, .amount = 12, .accesses = std::move(accesses)});
    machine_.flush(queue);
    return id;
  }
  trace::Timing timing(CommandId id) {
    machine_.drain();
    return machine_.device().timing(id);
  }

  Machine machine_{without_latencies(R"("second_gpu_speed": 0.5)")};
};

TEST_F(TwoGpus, RunKernelsConcurrentlyAtTheirOwnSpeeds) {
  const CommandId first = start(trace::CommandKind::kernel, 0);
  const CommandId second = start(trace::CommandKind::kernel, 1);
  EXPECT_EQ(timing(first).ran, (trace::Interval{0us, 12us}));
  EXPECT_EQ(timing(second).ran, (trace::Interval{0us, 24us}));
  EXPECT_EQ(elapsed_lower_bound({.kernel = 36us}, machine_.profile()), 24us);
}

TEST_F(TwoGpus, MigrateOnlyTheBytesThatTheOtherHolds) {
  start(trace::CommandKind::upload, 0, {{0, {0, 24'000}, true}});
  const CommandId migration = start(trace::CommandKind::other, 1, {{0, {12'000, 48'000}}});
  EXPECT_EQ(timing(migration).ran.length(), 2us);
  EXPECT_EQ(timing(migration).engine, trace::Engine::upload);
  EXPECT_EQ(timing(start(trace::CommandKind::kernel, 1, {{0, {12'000, 12'000}}})).ran.length(),
            24us);
}

TEST_F(TwoGpus, ChargeACommandForTheMigrationThatItNeeds) {
  start(trace::CommandKind::kernel, 1, {{0, {0, 12'000}, true}});
  EXPECT_EQ(timing(start(trace::CommandKind::kernel, 0, {{0, {0, 12'000}}})).ran.length(), 14us);
}

// A kernel of 3 ms, followed by these calls.
trace::Trace waited_for(const std::vector<trace::Call>& calls, const Profile& profile) {
  trace::Trace trace{.profile = "{}", .queues = {{}}, .host_work = {{"sleep", 4ms}}};
  trace.commands = {{.kind = trace::CommandKind::kernel, .queue = 0, .call = 0, .amount = 3000}};
  trace.calls = {{.kind = CallKind::enqueue, .subject = 0},
                 {.kind = CallKind::flush, .subject = 0}};
  trace.calls.insert(trace.calls.end(), calls.begin(), calls.end());
  return replay(std::move(trace), profile);
}

TEST(Waiting, ABlockingWaitSpinsUpToItsLimit) {
  const std::vector<trace::Call> calls{{.kind = CallKind::finish, .subject = 0},
                                       {.kind = CallKind::resume, .subject = 2}};
  for (const Time spin : {0ms, 1ms, 5ms}) {
    const Profile profile = without_latencies(R"("wait_spin_ns": )" + std::to_string(spin.count()));
    EXPECT_EQ(cpu_time(waited_for(calls, profile), profile).total(), std::min<Time>(spin, 3ms));
  }
}

TEST(Waiting, ASleepEndsLateAndCostsLittleCpuTime) {
  const Profile profile = without_latencies(R"("sleep_delay_ns": 60000, "sleep_cpu_ns": 5000)");
  const trace::Trace trace = waited_for(
      {{.kind = CallKind::host_work, .subject = 0}, {.kind = CallKind::resume, .subject = 2}},
      profile);
  EXPECT_EQ(trace.calls.back().at, 4060us);
  EXPECT_EQ(cpu_time(trace, profile).total(), 5us);
}

TEST(Waiting, ACallbackComesAtTheNextTick) {
  const std::vector<trace::Call> calls{{.kind = CallKind::callback, .subject = 0}};
  EXPECT_EQ(waited_for(calls, without_latencies(R"("seed": 1)")).calls.back().at, 3ms);
  const Profile late = without_latencies(R"("callback_tick_ns": 2000000, "callbacks_spin": true)");
  const trace::Trace trace = waited_for(calls, late);
  EXPECT_EQ(trace.calls.back().at, 4ms);
  EXPECT_EQ(cpu_time(trace, late).callbacks, 4ms);
}

// Replays copies that take 1 ms each, and the kernel of `waited_for`.
trace::Trace with_copies(const std::vector<trace::Call>& calls, const Profile& profile) {
  trace::Trace trace = waited_for(calls, profile);
  trace.host_work = {
      {.label = "copy", .copied = static_cast<std::uint64_t>(profile.host_copy * 1e6)}};
  return replay(std::move(trace), profile);
}

TEST(Copies, RunDuringTheCallsOfTheirCaller) {
  const Profile profile = without_latencies(R"("wait_spin_ns": 0)");
  const trace::Trace trace = with_copies({{.kind = CallKind::host_work, .subject = 0},
                                          {.kind = CallKind::finish, .subject = 0},
                                          {.kind = CallKind::resume, .subject = 3},
                                          {.kind = CallKind::resume, .subject = 2}},
                                         profile);
  EXPECT_EQ(trace.calls.back().at, 3ms);
  EXPECT_EQ(Time(trace.calls.back().value), 2ms);
  EXPECT_EQ(cpu_time(trace, profile).work, 1ms);
}

TEST(Copies, OfSeveralThreadsShareTheHostsBandwidth) {
  const trace::Trace trace = with_copies({{.kind = CallKind::host_work, .subject = 0},
                                          {.kind = CallKind::host_work, .thread = 1, .subject = 0},
                                          {.kind = CallKind::resume, .subject = 2},
                                          {.kind = CallKind::resume, .thread = 1, .subject = 3}},
                                         without_latencies(R"("seed": 1)"));
  EXPECT_EQ(trace.calls[4].at, 1ms);
  EXPECT_EQ(trace.calls[5].at, 2ms);
}

}  // namespace
}  // namespace overlap::model
