#include <judge/judge.hpp>
#include <judge/staging.hpp>
#include <lab/copy.hpp>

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

}  // namespace

TEST(Staging, output) { judge::expect_output(); }

TEST(Staging, safety) { judge::expect_safe(); }

TEST(Staging, ring) {
  const judge::Run& run = judge::main_run();
  if (!judge::job_done(run)) return;
  for (const auto kind : {trace::CommandKind::upload, trace::CommandKind::download}) {
    for (const trace::CommandId id : run.commands(kind)) {
      if (!run.trace.commands[id].pageable) continue;
      return judge::fail(fmt::format(
          "The {} uses pageable memory, so the driver stages it, and the call holds up the host "
          "until that is done.",
          run.label(id)));
    }
  }
  constexpr std::size_t spans = 16;  // Eight slots each way.
  judge::expect_pinned_within(run, spans * run.plan.job.slot_bytes());
  if (bytes_through_lab_copy(run) < run.plan.work.upload_bytes + run.plan.work.download_bytes) {
    judge::fail(
        "Not all of the input and the output went through lab::copy. On a real host, a "
        "copy on one thread is slower than the link.");
  }
}

// Four slots come to 1.1 times the floor, three to 1.4, two to 2 and pageable transfers to 6.
TEST(Staging, overlap) {
  judge::expect_overlap({
      .together = judge::Together::host_and_device,
      .margin = 1.6,
      .advice = "A chunk now has five stages: copy in, upload, kernel, download and copy out. It "
                "holds its slot through all five. While the host copies one chunk, what has the "
                "device been given to do?",
      .margin_elsewhere = judge::staged_margin_elsewhere,
  });
}
