#include <judge/feedback.hpp>
#include <judge/judge.hpp>
#include <model/cpu_time.hpp>

using namespace overlap;

namespace {

// The kernels differ in length by a factor of eight, in no simple order.
void vary_the_rounds(judge::Plan& plan, judge::Random& /*random*/) {
  for (lab::Chunk& chunk : plan.job.chunks) {
    chunk.rounds *= static_cast<std::uint32_t>(1 + chunk.index * 5 % 8);
    // The host waits for each chunk before it starts the next, so the lower bound has no overlap.
    plan.side_work.host += plan.kernel_time("scramble_with_key", chunk.count, chunk.rounds) +
                           2 * plan.upload_time(chunk.count);
  }
  if (plan.name == "long") plan.where = "With long kernels";
}

model::CpuTime cpu_time(const judge::Run& run) {
  return model::cpu_time(run.trace, run.plan.profile, run.window.first, run.window.end);
}

bool has_callbacks(const judge::Run& run) {
  return std::ranges::count(run.trace.calls, trace::CallKind::callback, &trace::Call::kind) > 0;
}

std::string cpu_advice(const model::CpuTime& cpu) {
  const trace::Time most = std::max({cpu.waits, cpu.polls, cpu.sleeps, cpu.callbacks, cpu.work});
  if (most == cpu.waits) {
    return "Most of that is in blocking waits. This driver spins in wait(), finish() and blocking "
           "transfers, so call them only when the command has already ended.";
  }
  if (most == cpu.polls) {
    return "Most of that is in status queries. Sleep between them with lab::sleep_for. The sleeps "
           "of std::this_thread take no time on the simulated GPU, so they count as spinning.";
  }
  if (most == cpu.callbacks) {
    return "Most of that is in the driver, which spins for as long as a callback is outstanding.";
  }
  if (most == cpu.work) return "Most of that is in lab::work. Use lab::sleep_for to pass time.";
  return "Most of that is the cost of waking up, so the host sleeps too briefly for these kernels. "
         "Let the sleeps grow as a wait goes on.";
}

}  // namespace

// A kernel takes 0.14 to 1.1 ms in the main run, and 200 times as long in the run `long`. A fixed
// sleep would have to be under 0.2 ms for the first, and over 0.4 ms for the second.
judge::Lesson judge::lesson(Random& /*random*/) {
  model::Profile brief = profile("spinning_waits");
  model::Profile slow = brief;
  brief.kernel_scale = 50;
  slow.kernel_scale = 10'000;
  return {.kernels = {"scramble_with_key"},
          .elements = 4 * mebibyte,
          .chunks = 16,
          .runs = {{.profile = brief},
                   {.name = "long", .profile = slow, .elements = 2 * mebibyte, .chunks = 8}},
          .shape = vary_the_rounds,
          .expected = [](const Plan& plan) { return scrambled_with_feedback(plan, 1); }};
}

TEST(IdleHost, output) { judge::expect_output(); }

TEST(IdleHost, safety) { judge::expect_safe(); }

TEST(IdleHost, elapsed) {
  for (const judge::Run* run : judge::timed_runs()) {
    judge::expect_overlap(
        *run,
        {.margin = 1.2,
         .advice = has_callbacks(*run)
                       ? "This driver calls callbacks only every 20 ms, and the device is idle "
                         "until then. Query the event's status instead."
                       : "The device is idle from the end of a chunk until the host wakes up and "
                         "flushes the next. Keep each sleep short in comparison with the time "
                         "that the host has waited for this chunk."});
  }
}

TEST(IdleHost, cpu_time) {
  for (const judge::Run* run : judge::own_size_runs()) {
    if (!judge::job_done(*run)) continue;
    const model::CpuTime cpu = cpu_time(*run);
    const double percent = 100 * std::chrono::duration<double>(cpu.total()) / run->figures.span;
    const int allowed = run->plan.name == "long" ? 1 : 15;
    if (percent <= allowed) continue;
    judge::fail(*run,
                fmt::format("The host used {:.1f}% of a CPU core, and this job allows {}%. {}",
                            percent, allowed, cpu_advice(cpu)));
  }
}
