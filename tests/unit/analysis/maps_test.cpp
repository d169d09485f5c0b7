#include "unit/analysis/fixture.hpp"

namespace overlap::analysis {
namespace {

class Maps : public TwoBuffers {
 protected:
  CommandId through_sub_buffer(CommandId id) {
    trace.commands[id].accesses[0].sub_buffer = true;
    return id;
  }
};

TEST_F(Maps, CoverTheWholeBuffer) {
  const CommandId view = block(line(5).map(q0, part(a, 0, 16), true));
  line(6).download(q0, part(a, 2048, 16));
  unmap(q0, view);
  EXPECT_EQ(
      messages(),
      "download 0 (program.cpp:6) may read buffer 0 while map 0 (program.cpp:5) has bytes 0 to "
      "15 mapped for writing. A map covers the whole buffer until its unmap has run. Unmap "
      "before download 0, or give it a buffer of its own.");
}

class MappedPointers : public TwoBuffers {
 protected:
  MappedPointers() { trace.profile = "{}"; }

  CommandId map_at_pointer(bool to_write) {
    const CommandId id = block(line(5).map(q0, a, to_write));
    trace.commands[id].mapped_at = pointer.offset;
    return id;
  }

  const trace::Region pointer = host(4096);
};

TEST_F(MappedPointers, AreNotTheHostsOnceTheUnmapIsFreeToRun) {
  const CommandId view = map_at_pointer(true);
  const CommandId gate = user_event();
  line(6).unmap(q0, view, {gate});
  line(7).host_work(1ms, pointer, pointer);
  set_user_event(gate);
  EXPECT_THAT(verdicts(), IsEmpty());
  line(8).host_work(1ms, pointer);
  EXPECT_THAT(messages(), HasSubstr("(program.cpp:8) reads buffer 0 through a mapped pointer, "
                                    "after unmap 0 (program.cpp:6) has given it back"));
}

TEST_F(MappedPointers, MustLastUntilACopyHasReturned) {
  const CommandId mapped = map_at_pointer(true);
  line(6).host_copy(host(pointer.bytes()), pointer, [&] { line(7).unmap(q0, mapped); });
  finish(q0);
  EXPECT_THAT(messages(), HasSubstr("(program.cpp:6) writes buffer 0 through a mapped pointer, "
                                    "after unmap 0 (program.cpp:7) has given it back"));
}

TEST_F(MappedPointers, MayBeOtherMemoryOnceTheBufferIsReleased) {
  block(unmap(q0, map_at_pointer(true)));
  call(trace::CallKind::release_buffer, a.buffer);
  host_work(1ms, pointer, pointer);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(MappedPointers, AreWrittenOnlyUnderAMapForWriting) {
  map_at_pointer(false);
  host_work(1ms, pointer);
  EXPECT_THAT(verdicts(), IsEmpty());
  host_work(1ms, {}, pointer);
  EXPECT_THAT(verdicts(), ElementsAre("mapped-access error"));
  EXPECT_THAT(messages(), HasSubstr("map 0 (program.cpp:5) is only for reading"));
}

TEST_F(Maps, ForReadingAllowReadsAndOtherMaps) {
  block(map(q0, a, false));
  block(map(q1, a, false));
  kernel(q2, a, b);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Maps, LastUntilTheUnmapHasRun) {
  line(7).unmap(q0, block(map(q0, a, false)));
  upload(q1, a);
  EXPECT_THAT(verdicts(), ElementsAre("mapped-access error"));
  EXPECT_THAT(messages(), HasSubstr("Put the event of unmap 0 (program.cpp:7) in the wait list"));
}

TEST_F(Maps, OfASubBufferCoverItsParentButNoSibling) {
  block(through_sub_buffer(map(q0, part(a, 0, 2048), true)));
  through_sub_buffer(fill(q1, part(a, 2048, 2048)));
  EXPECT_THAT(verdicts(), IsEmpty());
  fill(q1, part(a, 2048, 2048));
  EXPECT_THAT(verdicts(), ElementsAre("mapped-access error"));
}

TEST_F(Maps, AreAnErrorUnderAKernelsOnlyOutput) {
  block(map(q0, b, false));
  undeclare(kernel(q0, a, b));
  EXPECT_THAT(verdicts(), ElementsAre("mapped-access error"));
}

TEST_F(Maps, AreAWarningUnderAnArgumentThatMayOnlyBeRead) {
  block(map(q0, a, false));
  trace.commands[undeclare(kernel(q0, a, b))].accesses[0].writes = true;
  EXPECT_THAT(verdicts(), ElementsAre("mapped-access warning"));
}

}  // namespace
}  // namespace overlap::analysis
