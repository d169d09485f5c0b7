#include <judge/judge.hpp>

using namespace overlap;

// A kernel takes as long as both transfers together, so two queues are enough to hide them.
judge::Lesson judge::lesson(Random& /*random*/) { return {.stages = {.kernel = 2}, .chunks = 16}; }

TEST(TwoQueues, output) { judge::expect_output(); }

TEST(TwoQueues, safety) { judge::expect_safe(); }

TEST(TwoQueues, queues) {
  judge::expect_queues(2);
  judge::expect_in_order_queues();
}

// Two queues come to 1.1 times the floor, hiding only one of the transfers to 1.5, and one queue
// to 2.
TEST(TwoQueues, overlap) {
  judge::expect_overlap({
      .together = judge::Together::transfer_and_kernel,
      .margin = 1.3,
      .advice = "While kernel 0 runs, upload 1 could run too. What stands ahead of it in its "
                "queue, and has that queue been flushed?",
  });
}
