#include <judge/judge.hpp>
#include <trace/error.hpp>

using namespace overlap;
using namespace std::chrono_literals;

namespace {

constexpr std::size_t own_elements = 8 * judge::mebibyte;
constexpr std::size_t own_chunks = 64;

// With other chunks, either no batch would come within the margin or any would.
void refuse_other_sizes(judge::Plan& plan, judge::Random& /*random*/) {
  if (!plan.timed) return;
  if (plan.job.input_count == own_elements && plan.job.chunks.size() == own_chunks) return;
  throw Error("lesson 16's margin suits only its own chunks, so 'elements' and 'chunks' are fixed");
}

// What the student needs to work out a batch.
std::string costs(const judge::Plan& plan) {
  const model::Profile& device = plan.profile;
  const auto chunks = std::ssize(plan.job.chunks);
  return fmt::format(
      "A flush that has something to send costs the host {}. For each chunk, preparing and "
      "enqueuing take the host {}, and the kernel runs for {}.",
      analysis::time_text(device.flush_cost),
      analysis::time_text(plan.work.host / chunks + 3 * device.enqueue_cost),
      analysis::time_text(plan.work.kernel / chunks + device.kernel_latency));
}

}  // namespace

// The host prepares the input as it goes, so flushing too seldom is as slow as flushing too often.
judge::Lesson judge::lesson(Random& /*random*/) {
  const model::Profile dear{.description = "a flush costs 20 us", .flush_cost = 20us};
  return {.stages = {.kernel = 2, .prepare = 1},
          .elements = own_elements,
          .chunks = own_chunks,
          .runs = {{.profile = dear}},
          .shape = refuse_other_sizes};
}

TEST(FlushCost, output) { judge::expect_output(); }

TEST(FlushCost, safety) { judge::expect_safe(); }

// Batches of 8 or 16 chunks come to 1.2 times the floor, a single batch to 1.7, and 64 to 3.4.
TEST(FlushCost, overlap) {
  const judge::Run& run = judge::main_run();
  judge::expect_overlap({
      .together = judge::Together::host_and_device,
      .margin = 1.33,
      .advice = fmt::format("Calls of flush: {}. Each takes the host's time, and each finish lets "
                            "the device run dry. But nothing starts before it is flushed, and each "
                            "queue needs a flush of its own.\n{}",
                            run.figures.flushes, costs(run.plan)),
  });
}
