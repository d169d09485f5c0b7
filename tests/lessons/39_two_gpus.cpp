#include <judge/judge.hpp>
#include <map>
#include <model/residency.hpp>

using namespace overlap;
using trace::CommandId;
using trace::CommandKind;

namespace {

// The checker itself reports a buffer that is used concurrently with its sub-buffer.
void expect_separate_sub_buffers(const judge::Run& run) {
  std::map<trace::BufferId, CommandId> first_writer;
  for (const CommandId id : run.commands(CommandKind::kernel)) {
    const trace::Command& kernel = run.trace.commands[id];
    for (const trace::Access& access : kernel.accesses) {
      if (!access.writes || access.sub_buffer) continue;
      const CommandId other = first_writer.emplace(access.buffer, id).first->second;
      if (run.trace.device_of(run.trace.commands[other]) == run.trace.device_of(kernel)) continue;
      return judge::fail(
          run,
          fmt::format("Both GPUs write to the whole buffer, in {} and {}. A driver moves whole "
                      "buffer objects between GPUs, so one GPU's results can be lost even "
                      "though their bytes differ. Give each GPU a sub-buffer.",
                      run.label(other), run.label(id)));
    }
  }
  for (const auto& [buffer, id] : first_writer) {
    if (!run.useful[id] || run.trace.device_of(run.trace.commands[id]) == 0) continue;
    return judge::fail(run, fmt::format("The task is to give each GPU a sub-buffer, but {} on the "
                                        "second GPU writes to a whole buffer. Call createSubBuffer "
                                        "on the buffer that holds the data.",
                                        run.label(id)));
  }
}

void expect_explicit_migration(const judge::Run& run) {
  model::Residency residency;
  for (CommandId id = 0; id < run.trace.commands.size(); ++id) {
    const trace::Command& command = run.trace.commands[id];
    const std::uint32_t gpu = run.trace.device_of(command);
    const std::uint64_t fetched = residency.use(gpu, command.accesses);
    if (!run.useful[id]) continue;
    if (gpu != 0 && command.kind != CommandKind::kernel && command.kind != CommandKind::copy) {
      return judge::fail(
          run, fmt::format("The data must start and end on the first GPU, but {} is on the second.",
                           run.label(id)));
    }
    if (fetched == 0) continue;
    return judge::fail(
        run,
        fmt::format("The other GPU holds {} that {} needs, so the driver had to move them "
                    "first. Do that yourself: before this command, call "
                    "enqueueMigrateMemObjects on a queue of the {} GPU.",
                    analysis::size_text(fetched), run.label(id), gpu == 0 ? "first" : "second"));
  }
}

// The simulator keeps the old contents, so only this message explains why the output is refused.
void explain_discarding_migration(const judge::Run& run) {
  if (run.undone.empty()) return;
  for (const CommandId id : run.commands(CommandKind::other)) {
    if (!std::ranges::any_of(run.trace.commands[id].accesses, &trace::Access::writes)) continue;
    return judge::fail(fmt::format(
        "The flag CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED lets {} discard the buffer's contents, "
        "which the job still needs. Pass 0 as the flags.",
        run.label(id)));
  }
}

// The checker's fix for this race is to order the two commands, which would leave one GPU idle.
void explain_whole_migration(const judge::Run& run) {
  if (!analysis::has_error(run.findings)) return;
  for (const CommandId id : run.commands(CommandKind::other)) {
    const trace::Command& command = run.trace.commands[id];
    if (!command.is_migration() || run.trace.device_of(command) == 0) continue;
    if (command.accesses.front().sub_buffer) continue;
    return judge::fail(fmt::format(
        "The second GPU needs only its own part of the data, but {} moves a whole buffer there. "
        "Migrate only that GPU's sub-buffer.",
        run.label(id)));
  }
}

std::string advice(const judge::Run& run) {
  std::array<trace::Time, 2> busy{};
  for (const CommandId id : run.commands(CommandKind::kernel)) {
    const trace::Command& kernel = run.trace.commands[id];
    busy.at(run.trace.device_of(kernel)) += kernel.timing.ran.length();
  }
  if (busy[1] == trace::Time{}) return "The second GPU ran no kernel. Give it a part of the data.";
  if (std::max(busy[0], busy[1]) > run.floor * 1.1) {
    return fmt::format(
        "The first GPU computed for {} and the second for {}. Divide the elements in proportion "
        "to the measured speeds, so that both finish together.",
        analysis::time_text(busy[0]), analysis::time_text(busy[1]));
  }
  return "The shares are right, but one GPU waits for the other. Are both queues flushed before "
         "the host waits? Does a kernel stand behind a command that waits for the other GPU?";
}

}  // namespace

// The second GPU has half the speed of the first in the main run, and is the faster in the other.
judge::Lesson judge::lesson(Random& random) {
  model::Profile slower = profile("two_gpus");
  slower.kernel_scale = 32;
  model::Profile faster = slower;
  faster.description = "a faster second GPU";
  faster.second_gpu_speed = static_cast<double>(random.integer(20, 25)) / 10;
  return {.kernels = {"scramble_in_place"},
          .stages = {.kernel = 192},
          .elements = 4 * mebibyte,
          .chunks = 1,
          .runs = {{.profile = slower},
                   {.name = "faster",
                    .profile = faster,
                    .where = "When the second GPU is the faster one",
                    .small_runs_too = true}}};
}

TEST(TwoGpus, output) {
  explain_discarding_migration(judge::main_run());
  judge::expect_output();
}

TEST(TwoGpus, safety) {
  explain_whole_migration(judge::main_run());
  judge::expect_safe();
}

TEST(TwoGpus, sub_buffers) {
  for (const judge::Run* run : judge::timed_runs()) {
    if (judge::job_done(*run)) expect_separate_sub_buffers(*run);
  }
}

TEST(TwoGpus, migration) {
  for (const judge::Run* run : judge::timed_runs()) {
    if (judge::job_done(*run)) expect_explicit_migration(*run);
  }
}

// Elapsed time over the lower bound: under 1.1 with the right shares, and 1.5 or more with equal
// shares or with one GPU.
TEST(TwoGpus, balance) {
  for (const judge::Run* run : judge::timed_runs()) {
    judge::expect_overlap(*run, {.margin = 1.15, .advice = advice(*run)});
  }
}
