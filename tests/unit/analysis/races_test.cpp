#include "unit/analysis/fixture.hpp"

namespace overlap::analysis {
namespace {

using Races = TwoBuffers;
using HostRaces = TwoBuffers;
using trace::IncidentKind;

TEST_F(Races, NameBothLinesTheBytesAndTheMissingEdgeAndFoldRepeats) {
  for (int i = 0; i < 7; ++i) {
    const CommandId up = line(31).upload(q0, part(a, 64, 128));
    line(35).kernel(q1, a, b, {up});
  }
  EXPECT_EQ(messages(),
            "upload 1 (program.cpp:31) may overwrite bytes that kernel 0 (program.cpp:35) still "
            "reads: bytes 64 to 191 of buffer 0. They are on different queues, and no event orders "
            "them. It happens 6 times. Put the event of kernel 0 in the wait list of upload 1.");
  const Finding finding = find_faults(trace).at(0);
  EXPECT_THAT(finding.commands, ElementsAre(1, 2));
  EXPECT_THAT(finding.sites, ElementsAre(1, 0));
  EXPECT_EQ(finding.count, 6);
}

TEST_F(Races, LeaveOutTheFixWhereFindingItIsTheExercise) {
  upload(q0, a);
  kernel(q1, a, b);
  EXPECT_THAT(find_all(trace, {}, Advice::cause_only).at(0).message, HasSubstr("wait list"));
  EXPECT_THAT(find_all(trace, {}, Advice::no_race_fix).at(0).message,
              ::testing::EndsWith("no event orders them."));
}

TEST_F(Races, AreOnlyPossibleWithAnUndeclaredKernel) {
  upload(q0, part(a, 0, 64));
  undeclare(kernel(q1, part(a, 64, 64), b));
  EXPECT_THAT(verdicts(), ElementsAre("possible-race warning"));
  EXPECT_THAT(messages(), HasSubstr("`work`"));
}

TEST_F(Races, AreReportedOnceWhereOneWaitFixesTwo) {
  const QueueId wide = queue(true);
  kernel(wide, a, b, {line(1).upload(wide, a)});
  line(2).upload(wide, a);
  EXPECT_THAT(verdicts(), ElementsAre("race error"));
  EXPECT_THAT(messages(), HasSubstr("event of kernel 0 in the wait list of upload 1"));
}

// As the simulator records a kernel that declares nothing: in whole blocks.
void watch(trace::Command& kernel, std::uint64_t grain) {
  for (trace::Access& access : kernel.accesses) {
    const trace::ByteRange bytes = access.region.bounds();
    const std::uint64_t begin = bytes.begin / grain * grain;
    access.region = {begin, (bytes.end + grain - 1) / grain * grain - begin};
    access.exact = false;
    access.grain = static_cast<std::uint32_t>(grain);
  }
}

TEST_F(Races, AreOneWarningForChunksThatMeetWithinABlock) {
  for (QueueId q = 0; q < 3; ++q) {
    const Bytes chunk = part(a, q * 1000, 1000);
    line(1).upload(q, chunk);
    const CommandId computed = line(2).kernel(q, chunk, chunk);
    watch(trace.commands[computed], 256);
    line(3).download(q, chunk);
  }
  EXPECT_THAT(verdicts(), ElementsAre("possible-race warning"));
  EXPECT_THAT(messages(), AllOf(HasSubstr("Adjacent chunks"), HasSubstr("// overlap reads")));
}

TEST_F(Races, AreNotHiddenByAnUndeclaredKernelBetween) {
  upload(q0, a);
  undeclare(kernel(q0, b, a));
  download(q1, a);
  EXPECT_THAT(verdicts(), ElementsAre("race error"));
}

TEST_F(Races, NeedACommonByteInInterleavedRectangles) {
  upload(q0, {a.buffer, {.offset = 0, .width = 32, .row_pitch = 64, .rows = 8}});
  upload(q1, {a.buffer, {.offset = 32, .width = 32, .row_pitch = 64, .rows = 8}});
  EXPECT_THAT(verdicts(), IsEmpty());
  download(q1, part(a, 95, 2));
  EXPECT_THAT(messages(), HasSubstr("byte 95 of buffer 0"));
}

TEST_F(Races, NeedAtLeastOneByte) {
  fill(q0, a);
  fill(q1, part(a, 16, 0));
  fill(q2, {a.buffer, {.width = 8, .rows = 0}});
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Races, CoverHostMemoryWithoutPrintingAddresses) {
  const trace::Region result = host(4096);
  download(q0, a, {}, result);
  upload(q1, part(b, 0, 16), {}, {result.offset + 100, 16});
  EXPECT_THAT(messages(), HasSubstr("bytes 100 to 115 of the host memory of download 0"));
}

TEST_F(Races, AreOrderedByAUserEventEvenAgainstTheOrderOfEnqueues) {
  const CommandId gate = user_event();
  download(q0, a, {gate});
  const CommandId up = upload(q1, a);
  flush(q1);
  TraceBuilder early = *this;
  callback(up);
  set_user_event(gate);
  EXPECT_THAT(verdicts(), IsEmpty());
  early.set_user_event(gate);
  EXPECT_TRUE(has_error(find_faults(early.trace)));
}

TEST_F(Races, AreOrderedByAWaitOnAnotherThread) {
  thread(1).block(upload(q0, a));
  thread(2).download(q1, a);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Races, AreNotOrderedByAWaitThatHasNotReturned) {
  thread(1).call(trace::CallKind::wait, trace::none, 0, {upload(q0, a)});
  thread(2).download(q1, a);
  EXPECT_THAT(verdicts(), ElementsAre("race error"));
}

TEST_F(Races, SurviveAUserEventWhoseSettingIsRecordedLate) {
  const CommandId gate = user_event();
  block(upload(q0, a, {gate}));
  download(q1, a);
  thread(1).set_user_event(gate);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Races, IgnoreTerminatedCommandsAndThoseNeverFreed) {
  const CommandId gate = user_event();
  upload(q0, a, {gate});
  upload(q2, a, {user_event()});
  download(q1, a);
  set_user_event(gate, -1);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Races, AreNotOrderedByAWaitForATerminatedCommand) {
  const CommandId gate = user_event();
  const CommandId up = upload(q0, a);
  const CommandId doomed = marker(q1, {up, gate});
  flush(q0);
  set_user_event(gate, -1);
  wait({doomed});
  download(q2, a);
  EXPECT_THAT(verdicts(), ElementsAre("race error"));
}

TEST_F(Races, FindTheOneUnorderedCommandAmongThousands) {
  const QueueId wide = queue(true);
  Waits all_but_one;
  for (std::uint64_t i = 0; i < 4096; ++i) {
    const CommandId up = upload(wide, part(a, i, 1));
    if (i != 3000) all_but_one.push_back(up);
  }
  const CommandId gathered = marker(wide, all_but_one);
  download(q0, part(a, 0, 3000), {gathered});
  EXPECT_THAT(verdicts(), IsEmpty());
  download(q1, a, {gathered});
  EXPECT_THAT(messages(), HasSubstr("byte 3000 of buffer 0"));
}

TEST_F(HostRaces, NameTheWorkAndTheTransfer) {
  const trace::Region result = host(4096);
  line(20).download(q0, a, {}, result);
  flush(q0);
  line(22).host_work(1ms, result);
  EXPECT_EQ(
      messages(),
      "host work \"prepare\" (program.cpp:22) reads memory that download 0 (program.cpp:20) "
      "may not have filled yet: bytes 0 to 4095 of the host memory of download 0. The host has "
      "not waited for it. Wait for the event of download 0 first; a flush does not wait.");
}

TEST_F(HostRaces, IncludeATransferThatStartsAndEndsDuringACopy) {
  const trace::Region slot = host(4096);
  line(20).host_copy(host(4096), slot, [&] { block(line(21).upload(q0, a, {}, slot)); });
  EXPECT_THAT(messages(), HasSubstr("upload 0 (program.cpp:21) may start while host work \"copy\" "
                                    "(program.cpp:20) is still changing its memory"));
}

TEST_F(HostRaces, AllowCallsDuringACopyThatLeaveItsMemoryUnchanged) {
  const trace::Region source = host(4096);
  const trace::Region slot = host(4096);
  const CommandId gate = user_event();
  host_copy(source, slot, [&] {
    upload(q0, a, {}, source);
    download(q0, a);
    upload(q1, b, {gate}, slot);
  });
  set_user_event(gate);
  finish(q0);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(HostRaces, CountWorkInPlaceOnce) {
  const trace::Region result = host(4096);
  download(q0, a, {}, result);
  host_work(1ms, result, result);
  EXPECT_EQ(find_faults(trace).at(0).count, 1);
}

TEST_F(HostRaces, AllowReadingASourceAndFillingOneThatAUserEventHolds) {
  const trace::Region source = host(4096);
  const CommandId gate = user_event();
  upload(q0, a, {gate}, source);
  host_work(1ms, {}, source);
  set_user_event(gate);
  host_work(1ms, source);
  EXPECT_THAT(verdicts(), IsEmpty());
  host_work(1ms, {}, source);
  EXPECT_THAT(verdicts(), ElementsAre("host-race error"));
}

TEST_F(HostRaces, FoldWithTheIncidentsOfTheSameFault) {
  const trace::Region source = host(4096);
  const CommandId up = line(10).upload(q0, a, {}, source);
  line(11).host_work(1ms, {}, source);
  incident({.kind = IncidentKind::host_changed, .command = up, .bytes = {0, 4096}});
  EXPECT_THAT(verdicts(), ElementsAre("host-race error"));
}

TEST_F(HostRaces, SendTheHostToAMapForMemoryThatABufferUses) {
  incident({.kind = IncidentKind::host_changed, .command = kernel(q0, a, b), .bytes = {0, 16}});
  EXPECT_THAT(messages(), AllOf(HasSubstr("kernel 0 uses through a CL_MEM_USE_HOST_PTR buffer"),
                                HasSubstr("only while it is mapped")));
}

TEST_F(HostRaces, ReportAFreeAndNotTheChangeThatItCauses) {
  const CommandId up = line(10).upload(q0, a);
  incident({.kind = IncidentKind::host_changed, .command = up, .bytes = {0, 16}});
  line(12).incident({.kind = IncidentKind::host_freed, .command = up, .bytes = {0, 4096}});
  EXPECT_THAT(verdicts(), ElementsAre("host-race error"));
  EXPECT_THAT(messages(), HasSubstr("the host (program.cpp:12) freed memory that upload 0"));
}

}  // namespace
}  // namespace overlap::analysis
