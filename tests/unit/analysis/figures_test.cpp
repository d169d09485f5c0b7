#include "analysis/figures.hpp"

#include "unit/analysis/fixture.hpp"

namespace overlap::analysis {
namespace {

using Measure = TwoBuffers;

TEST_F(Measure, CountsBusyAndSharedTime) {
  ran(upload(q0, a), 1ms, 5ms);
  ran(upload(q0, a), 4ms, 7ms);
  ran(kernel(q1, a, b), 3ms, 10ms);
  ran(download(q2, b), 6ms, 12ms);
  ran(download(q2, part(b, 0, 4)), 20ms, 21ms);
  ran(marker(queue()), 30ms, 30ms);
  upload(q0, a);  // It never ran.
  const Figures figures = measure(trace);
  EXPECT_EQ(figures.span, 20ms);
  EXPECT_EQ(figures.upload.busy, 6ms);
  EXPECT_EQ(figures.upload.bytes, 8192);
  EXPECT_EQ(figures.download.bytes, 4100);
  EXPECT_EQ(figures.kernel.commands, 1);
  EXPECT_EQ(figures.upload_and_kernel, 4ms);
  EXPECT_EQ(figures.kernel_and_download, 4ms);
  EXPECT_EQ(figures.upload_and_download, 1ms);
  EXPECT_EQ(figures.all_three, 1ms);
  EXPECT_EQ(figures.overlapped, 7ms);
  EXPECT_EQ(figures.device_busy, 12ms);
  EXPECT_EQ(figures.queues_used, 3);
}

TEST_F(Measure, CountsACopyOnlyUntilItEnded) {
  ran(kernel(q0, a, b), 0ms, 5ms);
  host_copy(host(64), host(64), [&] { finish(q0); });
  trace.calls.back().at = 5ms;
  trace.calls.back().value = 3'000'000;
  EXPECT_EQ(measure(trace, {}).host_work, 2ms);
}

TEST_F(Measure, KeepsToTheWindowAndCountsHiddenHostWork) {
  block(ran(upload(q0, a), 0ms, 1ms));
  const auto first = static_cast<CallId>(trace.calls.size());
  ran(kernel(q0, a, b), 2ms, 5ms);
  flush(q0);
  host_work(4ms);
  trace.calls[trace.calls.size() - 2].at = 3ms;
  trace.calls.back().at = 7ms;
  finish(q0);
  const Figures figures = measure(trace, {first});
  EXPECT_EQ(figures.extent, (trace::Interval{2ms, 7ms}));
  EXPECT_EQ(figures.host_work, 4ms);
  EXPECT_EQ(figures.host_work_hidden, 2ms);
  EXPECT_EQ(figures.upload.commands, 0);
  EXPECT_EQ(figures.host_waits, 1);
  EXPECT_EQ(figures.flushes, 1);
  EXPECT_EQ(figures.peak_device_memory, 8192);
}

TEST_F(Measure, LeavesReleasedAndPinnedMemoryOutOfThePeak) {
  call(trace::CallKind::release_buffer, a.buffer);
  map(q0, buffer(1 << 20, trace::Backing::alloc_host_ptr), true);
  fill(q0, buffer(5000, trace::Backing::alloc_host_ptr));
  EXPECT_EQ(measure(trace).peak_device_memory, 4096 + 5000);
}

TEST_F(Measure, HoldsAReleasedBufferUntilItsLastCommandEnds) {
  ran(fill(q0, a), 1ms, 5ms);
  call(trace::CallKind::release_buffer, a.buffer);
  buffer(1000);
  trace.calls.back().at = 4ms;
  EXPECT_EQ(measure(trace).peak_device_memory, 8192 + 1000);
  trace.calls.back().at = 5ms;
  EXPECT_EQ(measure(trace).peak_device_memory, 8192);
}

TEST(EmptyTrace, HasNoElapsedTimeAndNoFinding) {
  EXPECT_EQ(measure({}).span, 0ms);
  EXPECT_THAT(find_all({}), IsEmpty());
}

}  // namespace
}  // namespace overlap::analysis
