#include "unit/analysis/fixture.hpp"

namespace overlap::analysis {
namespace {

using Incidents = TwoBuffers;
using trace::IncidentKind;

TEST_F(Incidents, OfAFailedCallNameItsCodeAndFold) {
  for (int i = 0; i < 4; ++i)
    line(17).incident({.function = "clEnqueueNDRangeKernel", .code = -57});
  line(18).incident({.function = "clEnqueueCopyBuffer", .code = -1001});
  EXPECT_THAT(verdicts(), ElementsAre("api-error error", "api-error error"));
  EXPECT_THAT(messages(),
              AllOf(HasSubstr("clEnqueueNDRangeKernel (program.cpp:17) returned "
                              "CL_INVALID_EVENT_WAIT_LIST (-57). It created no command and "
                              "no event. It happens 4 times."),
                    HasSubstr("returned error -1001")));
}

TEST_F(Incidents, OfADeadEventIncludeTheErrorThatItCauses) {
  const CommandId up = line(3).upload(q0, a);
  line(5).incident(
      {.kind = IncidentKind::dead_event, .command = up, .function = "clWaitForEvents"});
  incident({.function = "clWaitForEvents", .code = -58});
  EXPECT_THAT(verdicts(), ElementsAre("dead-event error"));
  EXPECT_THAT(messages(),
              HasSubstr("the event of upload 0 (program.cpp:3) after its last release"));
}

TEST_F(Incidents, OfAWaitThatReportsACancellationAreNoFault) {
  incident({.function = "clWaitForEvents", .code = -14});
  EXPECT_THAT(verdicts(), ElementsAre("api-error error"));
  set_user_event(user_event(), -1);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Incidents, OfLeakedEventsNeedAProgramThatEnded) {
  for (int i = 0; i < 5; ++i) trace.commands[upload(q0, a)].event_taken = true;
  trace.commands.back().event_released = true;
  finish(q0);
  trace.ended = true;
  EXPECT_THAT(verdicts(), ElementsAre("event-leak warning"));
  EXPECT_EQ(find_faults(trace).at(0).count, 4);
  trace.ended = false;
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Incidents, OfADownloadThatIsNeverAwaitedNeedAProgramThatEnded) {
  line(7).download(q0, a);
  flush(q0);
  EXPECT_THAT(verdicts(), IsEmpty());
  trace.ended = true;
  EXPECT_THAT(verdicts(), ElementsAre("host-race error"));
  EXPECT_THAT(messages(), HasSubstr("never waited for download 0 (program.cpp:7)"));
  trace.unchecked = {"Commands of extensions are not recorded."};
  EXPECT_THAT(verdicts(), ElementsAre("host-race warning", "unchecked warning"));
  trace.unchecked.clear();
  finish(q0);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Incidents, OfCommandsThatAreRunningAtTheExitAreOneWarning) {
  line(3).upload(q0, a);
  line(4).upload(q1, b);
  EXPECT_THAT(verdicts(), IsEmpty());
  trace.ended = true;
  EXPECT_THAT(verdicts(), ElementsAre("unfinished warning"));
  EXPECT_THAT(messages(), HasSubstr("upload 1 (program.cpp:4) and 1 earlier command."));
  trace.unchecked = {"Commands of extensions are not recorded."};
  EXPECT_THAT(verdicts(), ElementsAre("unchecked warning"));
  trace.unchecked.clear();
  finish(q1);
  EXPECT_THAT(messages(), HasSubstr("without waiting for upload 0 (program.cpp:3). "));
  download(q0, a);
  EXPECT_THAT(verdicts(), ElementsAre("host-race error"));
  finish(q0);
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_F(Incidents, OfAnUncheckedFeatureAreAWarningThatRulesOutSafetyOnlyIfSimulated) {
  trace.unchecked = {"Pipes are not checked for races."};
  ASSERT_THAT(verdicts(), ElementsAre("unchecked warning"));
  const Finding finding = find_faults(trace).front();
  EXPECT_THAT(finding.message, HasSubstr(trace.unchecked.front()));
  trace.profile = "{}";
  EXPECT_TRUE(rules_out_safety(finding, trace));
  trace.profile.clear();
  EXPECT_FALSE(rules_out_safety(finding, trace));
}

}  // namespace
}  // namespace overlap::analysis
