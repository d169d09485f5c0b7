#include <base/text.hpp>
#include <judge/judge.hpp>
#include <trace/order.hpp>

using namespace overlap;

namespace {

judge::Elements keyed_by_first_result(const judge::Plan& plan) {
  const judge::Scramble scramble(plan.job.rounds);
  judge::Elements output = plan.input;
  for (const lab::Chunk& chunk : plan.job.chunks) {
    const lab::Element key = chunk.index == 0 ? 0 : output.front();
    for (std::size_t i = chunk.first; i < chunk.first + chunk.count; ++i) {
      output[i] = scramble(output[i] ^ key);
    }
  }
  return output;
}

// Computing the key on the host would avoid the one wait that this lesson is about.
void expect_key_from_the_device(const judge::Run& run) {
  const std::vector<trace::Command>& commands = run.trace.commands;
  const trace::Order order(run.trace);
  trace::CallId first_result = trace::none;
  for (trace::CommandId id = 0; id < commands.size(); ++id) {
    if (analysis::stage_of(commands[id]) != analysis::Stage::download) continue;
    first_result = std::min(first_result, order.known(id));
  }
  for (const trace::CommandId id : run.commands(trace::CommandKind::kernel)) {
    if (!run.useful[id] || commands[id].call > first_result) continue;
    if (run.trace.launches[commands[id].launch].arguments.at(3).value == 0) continue;
    return judge::fail(run,
                       fmt::format("The key must come from the device, but {} was given a key "
                                   "before the host had seen any download complete. Wait for the "
                                   "first chunk's download, and read the key from its results.",
                                   run.label(id)));
  }
}

}  // namespace

// The host's work comes in one piece, so even a wait that leaves the device busy costs time.
judge::Lesson judge::lesson(Random& /*random*/) {
  return {.kernels = {"scramble_with_key"},
          .stages = {.kernel = 1.25, .host = 1.125},
          .expected = keyed_by_first_result};
}

TEST(OverSynchronized, output) {
  judge::expect_output();
  for (const judge::Run* run : judge::timed_runs()) expect_key_from_the_device(*run);
}

TEST(OverSynchronized, safety) { judge::expect_safe(); }

// Elapsed time over the lower bound: 1.25 with one wait for the key, 2 or more with a wait in every
// iteration.
TEST(OverSynchronized, overlap) {
  judge::expect_overlap({
      .together = judge::Together::host_and_device,
      .margin = 1.45,
      .advice = fmt::format(
          "The host waited {}, including blocking calls. After which of those waits does the host "
          "itself read a result? And when job.host_work() begins, are all the chunks enqueued and "
          "flushed, but not yet waited for?",
          counted(judge::main_run().figures.host_waits, "time")),
  });
}
