#include <judge/judge.hpp>

using namespace overlap;

// The three stages take equally long, so all three engines must work concurrently.
judge::Lesson judge::lesson(Random& /*random*/) {
  return {.stages = {.kernel = 1}, .chunks = 32, .race_fixes = false};
}

TEST(ThreeQueues, output) { judge::expect_output(); }

// This lesson is solved without events, so its own advice replaces the usual fix for a race.
TEST(ThreeQueues, safety) {
  for (const analysis::Finding& finding : judge::main_run().findings) {
    if (finding.kind != analysis::FindingKind::race) continue;
    judge::fail_with_findings(judge::main_run(), {finding},
                              "You need no event in this lesson. Put a chunk's three commands on "
                              "one queue. Give each queue its own buffers, which no other queue's "
                              "commands use. Copying a cl::Buffer object gives the same buffer, "
                              "not a new one.");
    break;
  }
  judge::expect_safe();
}

// Elapsed time over the lower bound: 1.1 with three queues, 1.6 with two, 3.1 with one.
TEST(ThreeQueues, overlap) {
  judge::expect_in_order_queues();
  judge::expect_overlap({
      .together = judge::Together::all_three,
      .margin = 1.3,
      .advice = "An in-order queue runs one command at a time, so three busy engines need three "
                "queues. How many of your queues have flushed commands in them at the same time?",
  });
}
