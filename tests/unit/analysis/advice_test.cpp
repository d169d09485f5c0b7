#include "analysis/figures.hpp"
#include "analysis/staging.hpp"
#include "unit/analysis/pipeline.hpp"

namespace overlap::analysis {
namespace {

template <class... Texts>
auto advises(Texts... texts) {
  return ElementsAre(AllOf(::testing::Field(&Finding::kind, FindingKind::slow_schedule),
                           ::testing::Field(&Finding::message, HasSubstr(texts)))...);
}

std::vector<Finding> advice(const Pipeline& pipeline) { return find_all(pipeline.run()); }

using enum Pipeline::Queues;
using enum Pipeline::Waits;

TEST(Advice, IsQuietOnGoodPipelines) {
  for (const auto queues : {by_stage, by_chunk, out_of_order}) {
    for (const double kernel_share : {0.1, 1.0, 7.0}) {
      EXPECT_THAT(advice({.queues = queues, .kernel_share = kernel_share}), IsEmpty());
    }
  }
  EXPECT_THAT(advice({.host_work = 500us}), IsEmpty());
  EXPECT_THAT(advice({.profile = {.copy_engines = 1}}), IsEmpty());
  EXPECT_THAT(advice({.profile = {.duplex = 14}}), IsEmpty());
}

TEST(Advice, IsQuietWhereNothingCanBeGained) {
  EXPECT_THAT(advice({.queues = one, .kernel_share = 30}), IsEmpty());
  EXPECT_THAT(advice({.queues = one, .profile = {.copy_engines = 0}}), IsEmpty());
}

TEST(Advice, LeadsFromASerialProgramToAQuietOne) {
  Pipeline p{.queues = one, .chunks = 1, .slots = 1, .pageable = true, .waits = blocking};
  EXPECT_THAT(advice(p), advises("pageable memory", "one queue", "too few chunks"));
  p.pageable = false;
  p.chunks = 32;
  EXPECT_THAT(
      advice(p),
      advises(
          "one queue",
          "waits in the blocking download 0 (program.cpp:12), and only then enqueues upload 1"));
  p.queues = by_stage;
  p.waits = never;
  EXPECT_THAT(advice(p), advises("Add a slot"));
  p.slots = 2;
  EXPECT_THAT(advice(p), IsEmpty());
}

TEST(Advice, NamesANeedlessEvent) {
  EXPECT_THAT(
      advice({.awaits_last_chunk = true}),
      advises("upload 1 (program.cpp:10) waits for the event of download 0 (program.cpp:12)"));
}

TEST(Advice, NamesALateFlush) {
  EXPECT_THAT(advice({.flushes = false, .host_work = 100us}),
              advises("upload 0 (program.cpp:10) is ready, but is not flushed until the flush "
                      "(program.cpp:20)"));
}

TEST(Advice, BlamesQueuesThatAreFinishedInTurnOnTheFlush) {
  EXPECT_THAT(advice({.queues = by_chunk, .flushes = false, .flushes_at_end = false}),
              advises("upload 1 (program.cpp:10) is ready, but is not flushed until the finish"));
}

TEST(Advice, NamesHostWorkThatNothingHides) {
  EXPECT_THAT(advice({.waits = blocking, .host_work = 300us}),
              advises("waited for download 0 (program.cpp:12) and done host work \"prepare\""));
}

TEST(Advice, NamesTooFewAndTooSmallChunks) {
  EXPECT_THAT(advice({.chunks = 3}), advises("too few chunks: 3"));
  EXPECT_THAT(advice({.chunks = 4096}), advises("too small"));
}

TEST(Advice, NamesALimitOfTheDevice) {
  EXPECT_THAT(advice({.profile = {.copy_engines = 1, .dispatch = model::Dispatch::fifo}}),
              advises("takes commands in enqueue order"));
  EXPECT_THAT(
      advice({.queues = out_of_order, .profile = {.out_of_order = model::OutOfOrder::serial}}),
      advises("runs an out-of-order queue one command at a time"));
}

TEST(Advice, FindsTheCauseOnADeviceWithOneCopyEngine) {
  const model::Profile one_engine{.copy_engines = 1};
  EXPECT_THAT(advice({.waits = blocking, .profile = one_engine}), advises("blocking download 0"));
  EXPECT_THAT(advice({.slots = 1, .profile = one_engine}), advises("Add a slot"));
  EXPECT_THAT(advice({.chunks = 1, .profile = one_engine}), advises("too few chunks: 1"));
}

TEST(Advice, NamesAMapThatWaitsForAKernel) {
  TraceBuilder b;
  b.trace.profile = "{}";
  const std::array queues{b.queue(), b.queue(), b.queue()};
  for (int i = 0; i < 32; ++i) {
    const Bytes slot = b.buffer(1 << 20);
    const CommandId computed = b.kernel(queues[1], slot, slot, {b.upload(queues[0], slot)}, 100us);
    b.unmap(queues[2], b.map(queues[2], slot, false, {computed}));
    for (const QueueId queue : queues) b.flush(queue);
  }
  for (const QueueId queue : queues) b.finish(queue);
  EXPECT_THAT(find_all(model::replay(b.trace, {})), IsEmpty());
  EXPECT_THAT(find_all(model::replay(b.trace, {.map_waits_for_kernel = true})),
              advises("a map waits for the running kernel"));
}

TEST(Advice, NamesAHostThatPollsOrAwaitsACallback) {
  EXPECT_THAT(advice({.waits = polling}), advises("waits in the status query (program.cpp:13)"));
  EXPECT_THAT(advice({.waits = callback}), advises("only once the callback of download 0"));
}

TEST(Advice, NamesBuffersThatAreMadeInTheLoop) {
  EXPECT_THAT(
      advice({.buffers_in_loop = true}),
      advises("creating buffers from host memory, such as buffer 3 (made at program.cpp:9)"));
}

TEST(Advice, NamesChunksWhoseUploadsTakeTurns) {
  EXPECT_THAT(advice({.queues = one_a_chunk, .slots = 32, .parts = 2}),
              advises("which runs only after commands of later chunks"));
}

TEST(Advice, NamesAnUploadInOnePiece) {
  EXPECT_THAT(advice({.one_upload = true}), advises("the uploads are in too few chunks: 1"));
}

TEST(Advice, NamesWhereAMeasuredHostSpendsItsTime) {
  TraceBuilder b;
  const QueueId queue = b.queue();
  const Bytes slot = b.buffer(1 << 20);
  for (int i = 0; i < 8; ++i) {
    const std::size_t first = b.trace.calls.size();
    b.ran(b.line(10).upload(queue, slot), i * 5ms, i * 5ms + 1ms);
    b.line(11).finish(queue);
    for (std::size_t id = first; id < b.trace.calls.size(); ++id) b.trace.calls[id].at = i * 5ms;
    b.trace.calls.back().at += 1ms;
  }
  EXPECT_THAT(find_all(b.trace), advises("host-bound: its own code takes 28.0 ms of the 36.0 ms"));
  EXPECT_THAT(
      find_all(b.trace),
      advises("from the finish (program.cpp:11) to the enqueue of upload 1 (program.cpp:10)"));
}

TEST(Advice, NeverAsksForAnUnmapBeforeItsMapHasReturned) {
  TraceBuilder b;
  b.trace.profile = "{}";
  const std::array queues{b.queue(), b.queue()};
  const Bytes slot = b.buffer(1 << 20);
  for (int i = 0; i < 16; ++i) {
    const CommandId unmap = b.unmap(queues[0], b.block(b.map(queues[0], slot, true)));
    b.flush(queues[0]);
    b.wait({b.kernel(queues[1], slot, slot, {unmap}, 100us)});
  }
  for (const model::Profile& profile : {model::Profile{}, model::Profile{.wake_cost = 100us}}) {
    for (const Finding& finding : find_all(model::replay(b.trace, profile))) {
      EXPECT_THAT(finding.message, ::testing::Not(HasSubstr("only then enqueues unmap")));
    }
  }
}

TEST(Advice, DoesNotCompareABlockingCallWithItself) {
  TraceBuilder b;
  const QueueId queue = b.queue();
  const Bytes slot = b.buffer(1 << 20);
  for (int i = 0; i < 8; ++i) {
    const std::size_t first = b.trace.calls.size();
    b.ran(b.block(b.download(queue, slot)), i * 5ms + 4ms, i * 5ms + 5ms);
    b.trace.calls[first].at = i * 5ms;
    b.trace.calls[first + 1].at = i * 5ms + 4ms;
    b.trace.calls[first + 2].at = i * 5ms + 5ms;
  }
  for (const Finding& finding : find_all(b.trace)) {
    EXPECT_THAT(finding.message,
                ::testing::Not(::testing::ContainsRegex("flushed until|to the blocking")));
  }
}

TEST(Advice, DoesNotRecommendPinningWhereItGainsNothing) {
  Trace trace = Pipeline{.pageable = true}.run();
  ASSERT_THAT(find_all(trace).at(0).message, HasSubstr("pageable"));
  trace.traits.shares_host_memory = true;
  for (const Finding& finding : find_all(trace)) {
    EXPECT_THAT(finding.message, ::testing::Not(HasSubstr("pinned")));
  }

  TraceBuilder b;
  b.trace.profile = "{}";
  const std::array queues{b.queue(), b.queue()};
  const Bytes data = b.buffer(1 << 20);
  b.kernel(queues[0], data, data, {}, 10ms);
  b.flush(queues[0]);
  b.trace.commands[b.upload(queues[1], b.buffer(16 << 20))].pageable = true;
  for (const Finding& finding : find_all(model::replay(b.trace, {}))) {
    EXPECT_THAT(finding.message, ::testing::Not(HasSubstr("pinned")));
  }
}

TEST(Advice, GivesOneFindingForProblemsWithTheSameFix) {
  TraceBuilder b;
  const std::array queues{b.queue(), b.queue()};
  const Bytes in = b.buffer(4 << 20);
  const Bytes out = b.buffer(4 << 20);
  for (int i = 0; i < 16; ++i) {
    b.block(b.line(10).upload(queues[0], in));
    b.block(b.line(11).download(queues[1], out));
  }
  EXPECT_THAT(find_all(model::replay(b.trace, {})), advises("Also, the host waits in"));
}

TEST(Advice, PutsTheCostliestFirst) {
  Pipeline p{.queues = one, .kernel_share = 1};
  Trace trace = p.run();
  for (CommandId id = 0; id < 15; id += 3) trace.commands[id].pageable = true;
  EXPECT_THAT(find_all(model::replay(trace, {})), advises("one queue", "pageable memory"));
}

TEST(Advice, IgnoresTheFinalUnmapsOfPinnedMemory) {
  TraceBuilder b;
  b.trace = Pipeline{.slots = 1}.run();
  const Time span = measure(b.trace).span;
  const Bytes pinned = b.buffer(256 << 20, trace::Backing::alloc_host_ptr);
  const CommandId map = b.map(0, pinned, true);
  b.block(b.unmap(0, map));
  b.trace.commands[map].amount = 0;
  const Trace trace = model::replay(b.trace, {});
  EXPECT_EQ(measure(trace, without_teardown(trace)).span, span);
  EXPECT_THAT(find_all(trace, without_teardown(trace)), advises("Add a slot"));
}

}  // namespace
}  // namespace overlap::analysis
