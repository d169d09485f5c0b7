#include <judge/judge.hpp>

using namespace overlap;

namespace {

// Advice on the first of the lesson's three techniques that the run does not use.
std::string advice(const judge::Run& run) {
  if (run.figures.host_work_hidden < run.figures.host_work * 3 / 4) {
    return "Much of the host's work is done while the device is idle. Before a kernel starts, the "
           "memory that the host will use during that kernel must already be mapped. Can a kernel, "
           "on any queue, start before that map? Does the host wait for the kernel that it has "
           "just enqueued, in a blocking map or a finish?";
  }
  if (run.figures.download.bytes > run.plan.work.download_bytes) {
    return "The maps download more bytes than the output has. Does a map download old input that "
           "the host is going to overwrite? Check its flags.";
  }
  if (run.figures.upload_and_kernel < run.figures.upload.busy / 2) {
    return "The uploads run between kernels, although they could run concurrently with them. Which "
           "command performs the upload, and what is ahead of it in its queue?";
  }
  return "The compute engine is sometimes idle. Can a kernel, on any queue, start before a map "
         "that the host needs next?";
}

}  // namespace

// On this device, a map runs on the compute engine. A kernel is long enough to hide the host's two
// steps and an upload.
judge::Lesson judge::lesson(Random& /*random*/) {
  return {.stages = {.kernel = 6, .prepare = 2, .consume = 2},
          .elements = 6 * mebibyte,
          .chunks = 24,
          .slots = 3,
          .runs = {{.profile = profile("map_waits")}}};
}

TEST(MapUnmap, output) {
  const judge::Run& run = judge::main_run();
  if (run.figures.download.bytes == 0 && !run.commands(trace::CommandKind::map).empty() &&
      !analysis::has_error(run.findings)) {
    return judge::fail(
        "No map downloads the results. Map them after the kernel, with CL_MAP_READ. "
        "CL_MAP_WRITE_INVALIDATE_REGION gives you memory without the buffer's contents.");
  }
  judge::expect_output();
}

TEST(MapUnmap, safety) { judge::expect_safe(); }

TEST(MapUnmap, maps) {
  const judge::Run& run = judge::main_run();
  if (!judge::job_done(run)) return;
  for (const auto kind : {trace::CommandKind::upload, trace::CommandKind::download}) {
    for (const trace::CommandId id : run.commands(kind)) {
      if (!run.useful[id]) continue;
      return judge::fail(fmt::format(
          "This lesson transfers data only with map and unmap, but {} is a plain transfer.",
          run.label(id)));
    }
  }
}

TEST(MapUnmap, memory) { judge::expect_memory_limit(); }

// The maps use the compute engine, so the best schedule takes 1.2 times the lower bound. It takes
// 1.4 times if the uploads are not hidden, and 1.6 times if a host step is not.
TEST(MapUnmap, overlap) {
  judge::expect_overlap({
      .together = judge::Together::host_and_device,
      .margin = 1.33,
      .advice = advice(judge::main_run()),
  });
}
