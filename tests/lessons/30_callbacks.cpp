#include <judge/feedback.hpp>
#include <judge/judge.hpp>
#include <map>
#include <trace/order.hpp>
#include <trace/timing.hpp>

using namespace overlap;
using trace::CallKind;

namespace {

constexpr std::size_t slot_count = 3;

void choose_fault(judge::Plan& plan, judge::Random& random) {
  plan.job.parameters["faulty_chunk"] = static_cast<double>(plan.job.chunks.size());
  if (plan.name == "idle")
    plan.where = "With no host work, so that the main thread continues immediately";
  if (plan.name != "fault") return;
  const std::int64_t faulty = random.integer(3, 9);
  plan.job.parameters["faulty_chunk"] = static_cast<double>(faulty);
  plan.where = fmt::format("With the commands of chunk {} made to fail", faulty);
  plan.refuses_a_call = true;
  plan.follow_data = false;
}

// For each call, whether its thread was inside a callback.
std::vector<bool> in_callback(const trace::Trace& trace) {
  std::vector<bool> inside;
  std::map<std::uint32_t, int> depth;
  for (const trace::Call& call : trace.calls) {
    if (call.kind == CallKind::callback) ++depth[call.thread];
    inside.push_back(depth[call.thread] > 0);
    if (call.kind == CallKind::resume && trace.calls[call.subject].kind == CallKind::callback) {
      --depth[call.thread];
    }
  }
  return inside;
}

void expect_prompt_callbacks(const judge::Run& run) {
  const std::vector<bool> inside = in_callback(run.trace);
  std::map<trace::CommandId, int> polls;
  for (trace::CallId id = 0; id < inside.size(); ++id) {
    const trace::Call& call = run.trace.calls[id];
    if (call.kind == CallKind::callback) polls.clear();
    if (!inside[id]) continue;
    const bool works = call.kind == CallKind::host_work;
    const bool sleeps = works && trace::is_sleep(run.trace.host_work[call.subject]);
    // A few queries of an unfinished command are not yet a loop.
    const bool spins = call.kind == CallKind::poll && call.value > 0 &&
                       ++polls[call.subject] > trace::polls_in_a_loop;
    const bool blocks =
        call.kind == CallKind::wait || call.kind == CallKind::finish || sleeps || spins;
    if (!blocks && !works) continue;
    return judge::fail(run,
                       fmt::format("A callback {} in {}. It runs on the driver's thread, which may "
                                   "be the one that completes commands, so it must return quickly. "
                                   "Leave waiting and long work to the main thread.",
                                   blocks ? "blocks" : "does the host's work",
                                   analysis::Labels(run.trace).call_at(id)));
  }
}

// A callback may enqueue a kernel, or set a user event that holds it back.
void expect_driven_by_callbacks(const judge::Run& run) {
  const std::vector<bool> inside = in_callback(run.trace);
  const trace::Order order(run.trace);
  std::size_t others = 0;
  for (const trace::CommandId id : run.commands(trace::CommandKind::kernel)) {
    if (!run.useful[id] || inside[order.freed(id)] || ++others <= slot_count) continue;
    return judge::fail(run, fmt::format("Every chunk after the first {} must be started from a "
                                        "callback, but {} was not started from one.",
                                        slot_count, run.label(id)));
  }
}

void expect_chunks_accounted_for(const judge::Run& run) {
  const auto faulty = static_cast<std::size_t>(run.plan.job.parameters.at("faulty_chunk"));
  const judge::Elements right = judge::scrambled_with_feedback(run.plan, slot_count);
  double delivered = 0;
  for (const lab::Chunk& chunk : run.plan.job.chunks) {
    if (chunk.index >= faulty && chunk.index % slot_count == faulty % slot_count) continue;
    ++delivered;
    if (std::equal(&right[chunk.first], &right[chunk.first] + chunk.count,
                   &run.output[chunk.first]))
      continue;
    return judge::fail(
        run, fmt::format("The results of chunk {} are missing or wrong, although it does not "
                         "depend on a failed chunk. Does the main thread wait until every slot has "
                         "stopped? finish() waits only for the commands enqueued so far.",
                         chunk.index));
  }
  judge::expect_answer(run, "delivered", delivered, 0,
                       "Count a chunk only if its callback's status is CL_COMPLETE. A failure "
                       "stops only its own slot. Read the counts after every slot has stopped.");
}

}  // namespace

// The host's work is one long step, so the main thread cannot refill the ring buffer during it. The
// run `idle` has no host work, and tests that the main thread waits for the callbacks.
judge::Lesson judge::lesson(Random& /*random*/) {
  return {
      .kernels = {"scramble_with_key"},
      .stages = {.kernel = 2, .host = 1.9},
      // A driver may take milliseconds to call back, which no ring of three slots can hide.
      .runs = {{.profile = model::Profile{.description = "fast callbacks"}},
               {.name = "fault", .elements = 14 * lab::page_elements, .chunks = 14, .timed = false},
               {.name = "idle",
                .stages = Stages{.kernel = 100},
                .elements = 32 * lab::page_elements,
                .timed = false}},
      .shape = choose_fault,
      .expected = [](const Plan& plan) { return scrambled_with_feedback(plan, slot_count); }};
}

TEST(Callbacks, output) { judge::expect_output(); }

TEST(Callbacks, safety) { judge::expect_safe(); }

TEST(Callbacks, callbacks) {
  for (const judge::Run* run : judge::all_runs()) expect_prompt_callbacks(*run);
  for (const judge::Run* run : judge::timed_runs()) {
    if (judge::job_done(*run)) expect_driven_by_callbacks(*run);
  }
}

TEST(Callbacks, delivery) {
  if (!judge::job_done(judge::main_run())) return;
  for (const judge::Run* run : judge::all_runs()) expect_chunks_accounted_for(*run);
}

// With callbacks, the job takes 1.1 times the lower bound. Running the ring buffer before the
// host's work takes 2 times.
TEST(Callbacks, overlap) {
  judge::expect_overlap({
      .together = judge::Together::host_and_device,
      .margin = 1.3,
      .advice =
          "The callbacks must keep the device busy while the main thread is in job.host_work(). "
          "Does the main thread start all three slots before that call, and wait only after it?",
  });
}
