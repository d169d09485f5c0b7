#include <fmt/format.h>

#include <base/text.hpp>
#include <judge/judge.hpp>
#include <set>

using namespace overlap;
using namespace std::chrono_literals;

namespace {

// What the student needs to work out a batch.
std::string costs(const judge::Plan& plan) {
  const model::Profile& device = plan.profile;
  const auto chunks = std::ssize(plan.job.chunks);
  return fmt::format(
      "Flushing a queue that has new commands takes the host {}. For each chunk, preparing and "
      "enqueuing take the host {}, and the kernel runs for {}.",
      analysis::time_text(device.flush_cost),
      analysis::time_text(plan.work.host / chunks + 3 * device.enqueue_cost),
      analysis::time_text(plan.work.kernel / chunks + device.kernel_latency));
}

// Whether the host makes such a call between enqueuing the first kernel and the last.
bool calls_in_loop(const judge::Run& run, auto matches) {
  const std::vector<trace::CommandId> kernels = run.commands(trace::CommandKind::kernel);
  if (kernels.empty()) return false;
  const auto calls = run.trace.calls.begin();
  return std::any_of(calls + run.trace.commands[kernels.front()].call,
                     calls + run.trace.commands[kernels.back()].call, matches);
}

bool is_wait(const trace::Call& call) {
  return call.kind == trace::CallKind::wait || call.kind == trace::CallKind::finish;
}

// The queue of each stage's first command.
std::set<trace::QueueId> stage_queues(const judge::Run& run) {
  using enum trace::CommandKind;
  std::set<trace::QueueId> queues;
  for (const trace::CommandKind kind : {upload, kernel, download}) {
    const std::vector<trace::CommandId> commands = run.commands(kind);
    if (!commands.empty()) queues.insert(run.trace.commands[commands.front()].queue);
  }
  return queues;
}

// Names the queues that the loop forgets, if it flushes another one.
std::string forgotten_queues(const judge::Run& run) {
  const std::set<trace::QueueId> queues = stage_queues(run);
  std::vector<std::string> names;
  for (const trace::QueueId queue : queues) {
    const auto flushes_it = [queue](const trace::Call& call) {
      return call.kind == trace::CallKind::flush && call.subject == queue;
    };
    if (!calls_in_loop(run, flushes_it)) names.push_back(analysis::Labels(run.trace).queue(queue));
  }
  if (names.size() == queues.size()) return {};
  return joined(names, " or ");
}

bool uses_one_in_order_queue(const judge::Run& run) {
  const std::vector<trace::CommandId> kernels = run.commands(trace::CommandKind::kernel);
  const std::set<trace::QueueId> queues = stage_queues(run);
  return queues.size() == 1 && !run.trace.queues[*queues.begin()].out_of_order &&
         std::ranges::all_of(kernels, [&](trace::CommandId id) {
           return queues.contains(run.trace.commands[id].queue);
         });
}

std::string advice_on_batches(const judge::Run& run) {
  const model::Profile& device = run.plan.profile;
  const auto chunks = std::ssize(run.plan.job.chunks);
  const judge::Time host = run.plan.work.host + 3 * chunks * device.enqueue_cost +
                           static_cast<std::int64_t>(run.figures.flushes) * device.flush_cost;
  const bool too_many = host > run.plan.work.kernel + chunks * device.kernel_latency;
  std::string text = fmt::format("You called flush {}.", counted(run.figures.flushes, "time"));
  if (too_many) {
    text +=
        " That is too many: they take so much of the host's time that it cannot keep up with the "
        "kernels. Submit more chunks with each flush.";
  }
  if (calls_in_loop(run, is_wait)) {
    text += " The host waits while it still has chunks to enqueue, so the device runs out of work.";
  } else if (const std::string forgotten = forgotten_queues(run); !forgotten.empty()) {
    text += fmt::format(
        " The loop never flushes {}, so those commands start only after the last chunk has been "
        "enqueued. Each queue needs a flush of its own.",
        forgotten);
  } else if (!too_many) {
    text +=
        " That is too few, or they come too late: nothing starts before it is flushed. Flush every "
        "queue after each batch, and use smaller batches.";
  }
  return text + '\n' + costs(run.plan);
}

std::string advice(const judge::Run& run) {
  if (!uses_one_in_order_queue(run)) return advice_on_batches(run);
  return "All your commands are on one in-order queue. That saves flushes, but the transfers can "
         "no longer overlap the kernels. Keep a queue for each stage.";
}

}  // namespace

// The host prepares the input as it goes, so flushing too seldom is as slow as flushing too often.
judge::Lesson judge::lesson(Random& /*random*/) {
  const model::Profile slow_flush{.description = "a flush costs 20 us", .flush_cost = 20us};
  return {.stages = {.kernel = 2, .prepare = 1}, .chunks = 64, .runs = {{.profile = slow_flush}}};
}

TEST(FlushCost, output) { judge::expect_output(); }

TEST(FlushCost, safety) { judge::expect_safe(); }

// Elapsed time over the lower bound: 1.2 with batches of 8 or 16 chunks, 1.7 with one batch, 3.4
// with 64 batches.
TEST(FlushCost, overlap) {
  // A resized job is judged at the lesson's own size, so the advice must be about that run.
  const judge::Run& run = *judge::own_size_runs().front();
  judge::expect_overlap({
      .together = judge::Together::host_and_device,
      .margin = 1.33,
      .advice = advice(run),
  });
}
