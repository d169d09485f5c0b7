#include <judge/judge.hpp>
#include <map>
#include <set>

using namespace overlap;

namespace {

// Neighbouring chunks have different rounds, so they cannot be merged into one launch.
void vary_the_rounds(judge::Plan& plan, judge::Random& /*random*/) {
  plan.job.parameters["device_items"] = static_cast<double>(plan.profile.least_items);
  for (lab::Chunk& chunk : plan.job.chunks) {
    chunk.rounds += static_cast<std::uint32_t>(chunk.index % 3);
  }
  if (plan.timed && plan.name != "main") {
    plan.where = fmt::format("With chunks of {} elements", plan.job.chunks.front().count);
  }
}

std::size_t kernels_to_fill(const judge::Run& run) {
  const std::size_t items = run.plan.job.chunks.front().count;
  return (run.plan.profile.least_items + items - 1) / items;
}

std::size_t most_concurrent_kernels(const judge::Run& run) {
  std::map<trace::Time, int> changes;
  for (const trace::CommandId id : run.commands(trace::CommandKind::kernel)) {
    ++changes[run.trace.commands[id].timing.ran.start];
    --changes[run.trace.commands[id].timing.ran.end];
  }
  int running = 0;
  int most = 0;
  for (const auto& change : changes) most = std::max(most, running += change.second);
  return static_cast<std::size_t>(most);
}

std::string advice(const judge::Run& run) {
  const std::size_t most = most_concurrent_kernels(run);
  const std::size_t needed = kernels_to_fill(run);
  if (most >= needed) {
    return "At times enough kernels run concurrently, but not all the time. Does the host wait "
           "inside the loop, or is a queue flushed late?";
  }
  if (most > 1) {
    std::set<trace::QueueId> queues;
    for (const trace::CommandId id : run.commands(trace::CommandKind::kernel)) {
      queues.insert(run.trace.commands[id].queue);
    }
    return fmt::format(
        "At most {} kernels ran concurrently, and it takes {} of this size to fill the device. {}",
        most, needed,
        queues.size() < needed
            ? "Compute the number of queues from the size of the chunks."
            : "There are enough queues, so look for a queue that is flushed late, or for an event, "
              "a wait or a blocking transfer that makes a kernel follow one on another queue.");
  }
  const bool out_of_order = std::ranges::any_of(run.trace.queues, &trace::Queue::out_of_order);
  return fmt::format(
      "The kernels ran one at a time, and it takes {} of this size to fill the device. {}", needed,
      out_of_order
          ? "This device runs an out-of-order queue in order, so use several queues."
          : "Kernels run concurrently only if they are on different queues, all those "
            "queues are flushed, and no event, wait or blocking transfer puts them in order.");
}

}  // namespace

// It takes 8 chunks of the main run to fill the device, 16 of `tiny`, and 1 of `large`.
judge::Lesson judge::lesson(Random& /*random*/) {
  model::Profile device = profile("concurrent_kernels");
  device.kernel_scale = 16;
  return {
      .kernels = {"scramble_in_place"},
      .stages = {.kernel = 64},
      .elements = 2 * mebibyte,
      .chunks = 64,
      .runs = {{.profile = device},
               {.name = "tiny", .profile = device, .chunks = 128},
               // Only here does one kernel fill the device, so this run has a short last chunk.
               {.name = "large", .profile = device, .elements = 4 * mebibyte - 301, .chunks = 8}},
      .shape = vary_the_rounds};
}

TEST(ConcurrentKernels, output) { judge::expect_output(); }

TEST(ConcurrentKernels, safety) { judge::expect_safe(); }

TEST(ConcurrentKernels, chunks) { judge::expect_job_chunks(); }

TEST(ConcurrentKernels, queues) {
  for (const judge::Run* run : judge::timed_runs()) {
    const std::size_t needed = kernels_to_fill(*run);
    if (!judge::job_done(*run) || run->figures.queues_used <= 2 * needed + 2) continue;
    judge::fail(*run, fmt::format("You used {} queues, and this lesson allows {}. The device is "
                                  "full with {} of these kernels running, so more queues gain "
                                  "nothing. Compute their number from the size of the chunks.",
                                  run->figures.queues_used, 2 * needed + 2, needed));
  }
}

// Elapsed time over the lower bound: 1.1 with enough queues, and 2 with half as many.
TEST(ConcurrentKernels, concurrency) {
  for (const judge::Run* run : judge::timed_runs()) {
    judge::expect_overlap(*run, {.margin = 1.3, .advice = advice(*run)});
  }
}
