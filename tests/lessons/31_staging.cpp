#include <judge/judge.hpp>
#include <judge/staging.hpp>
#include <lab/copy.hpp>
#include <set>

using namespace overlap;

judge::Lesson judge::lesson(Random& /*random*/) {
  return {.stages = {.kernel = 1}, .chunks = 32, .pinned = false};
}

namespace {

std::uint64_t bytes_through_lab_copy(const judge::Run& run) {
  std::uint64_t bytes = 0;
  for (const trace::HostWork& work : run.trace.host_work) {
    if (work.label == lab::labels::copy) bytes += work.copied;
  }
  return bytes;
}

std::string advice(const judge::Run& run) {
  std::set<std::uint64_t> slots;
  for (const trace::CommandId id : run.commands(trace::CommandKind::upload)) {
    for (const trace::Access& access : run.trace.commands[id].accesses) {
      if (access.buffer == trace::host_memory) slots.insert(access.region.offset);
    }
  }
  const std::string stages =
      "A chunk now has five stages: copy in, upload, kernel, download and copy out. It needs its "
      "slot during all five. ";
  if (slots.size() >= std::min<std::size_t>(3, run.plan.job.chunks.size())) {
    return stages +
           "While the host copies one chunk, does the device have other chunks to work on, and "
           "have they been flushed?" +
           (slots.size() == 3 ? " Three slots leave no time to spare, so try four." : "");
  }
  return fmt::format(
      "{}You used {}, which is too few: the host and the three engines each need a chunk to work "
      "on.",
      stages, slots.size() == 1 ? "one slot" : "two slots");
}

}  // namespace

TEST(Staging, output) { judge::expect_output(); }

TEST(Staging, safety) { judge::expect_safe(); }

TEST(Staging, ring) {
  const judge::Run& run = judge::main_run();
  if (!judge::job_done(run)) return;
  for (const auto kind : {trace::CommandKind::upload, trace::CommandKind::download}) {
    for (const trace::CommandId id : run.commands(kind)) {
      if (!run.trace.commands[id].pageable) continue;
      return judge::fail(
          fmt::format("The {} uses pageable memory, so the driver stages it and blocks the host "
                      "until that is done. Transfer from and to memory from job.pinned() instead.",
                      run.label(id)));
    }
  }
  constexpr std::size_t slots = 16;  // Eight slots each way.
  judge::expect_pinned_within(run, slots * run.plan.job.slot_bytes());
  if (bytes_through_lab_copy(run) < run.plan.work.upload_bytes + run.plan.work.download_bytes) {
    judge::fail(
        "Part of the input or the output was not copied with lab::copy. Use it for both, because "
        "on a real host a copy on one thread is slower than the PCIe link.");
  }
}

// Elapsed time over the lower bound: 1.1 with four slots, 1.4 with three, 2 with two, 6 with
// pageable transfers.
TEST(Staging, overlap) {
  judge::expect_overlap({
      .together = judge::Together::host_and_device,
      .margin = 1.6,
      .advice = advice(judge::main_run()),
      .margin_elsewhere = judge::staged_margin_elsewhere,
  });
}
