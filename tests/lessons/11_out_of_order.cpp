#include <judge/judge.hpp>

using namespace overlap;

namespace {

// The devices have the same name, so the exercise has to test their behaviour. They get a smaller
// job, on which a serial queue is faster than a concurrent one is in the main run, so a fixed time
// limit cannot tell them apart either.
judge::Setting device(const char* name, model::OutOfOrder queue, const char* where) {
  return {.name = name,
          .profile = model::Profile{.out_of_order = queue},
          .elements = 6 * judge::mebibyte,
          .where = where,
          .small_runs_too = true};
}

}  // namespace

judge::Lesson judge::lesson(Random& /*random*/) {
  return {.elements = 16 * mebibyte,
          .runs = {{},
                   device("serial", model::OutOfOrder::serial,
                          "On a device whose out-of-order queue runs one command at a time"),
                   device("absent", model::OutOfOrder::absent,
                          "On a device with no out-of-order queue")}};
}

TEST(OutOfOrder, output) { judge::expect_output(); }

TEST(OutOfOrder, safety) { judge::expect_safe(); }

TEST(OutOfOrder, one_queue) {
  const judge::Run& run = judge::main_run();
  if (!judge::job_done(run) || run.figures.queues_used == 1) return;
  const bool tried = std::ranges::any_of(run.trace.queues, &trace::Queue::out_of_order);
  judge::fail(
      fmt::format("The job uses {} queues, on a device where one out-of-order queue can keep every "
                  "engine busy. {}",
                  run.figures.queues_used,
                  tried ? "If your trial rejected that queue, check for a barrier or a wait list "
                          "that orders more than it needs to. Also allow a margin in the "
                          "comparison, because the two times can be nearly equal."
                        : "No out-of-order queue was created. Test the bit in "
                          "CL_DEVICE_QUEUE_PROPERTIES with &, because other bits are set too."));
}

// Elapsed time over the lower bound: 1.1 with three busy engines, 3.1 with no overlap.
TEST(OutOfOrder, overlap) {
  judge::expect_overlap({
      .together = judge::Together::all_three,
      .margin = 1.3,
      .advice = "Commands on one queue overlap only if the queue is out-of-order and no wait list "
                "or barrier makes a chunk wait for the previous one. Even then, some drivers run "
                "them one at a time, and only timing the queue shows that.",
  });
}
