#include <judge/blur.hpp>
#include <judge/judge.hpp>
#include <judge/staging.hpp>

using namespace overlap;

namespace {

// The exercise may hold this much on the device, and pin as much again.
constexpr std::size_t least_memory_limit = 8 << 20;

void shape_image(judge::Plan& plan, judge::Random& random) {
  lab::Description& job = plan.job;
  // Only the main image has a round width, and no image has a round height.
  const auto wanted =
      static_cast<std::size_t>(plan.name == "main" ? 1024 : random.integer(700, 1300));
  const std::size_t width = std::clamp<std::size_t>(job.input_count / 8, 1, wanted);
  const std::size_t rows = job.input_count / width;
  const std::size_t height = rows > 8 ? (rows - 2) | 1 : rows;
  job.input_count = job.output_count = width * height;
  job.chunks = lab::split(job.input_count, job.input_count, 0);
  job.pinned = plan.name.starts_with("pinned");
  job.parameters["width"] = static_cast<double>(width);
  job.parameters["height"] = static_cast<double>(height);
  job.parameters["pinned"] = job.pinned ? 1 : 0;
  job.memory_limit = std::max(job.input_count * sizeof(lab::Element), least_memory_limit);
}

judge::Elements blurred(const judge::Plan& plan) {
  const auto width = static_cast<std::size_t>(plan.job.parameters.at("width"));
  judge::Elements image(plan.input.size());
  for (std::size_t y = 0; y * width < image.size(); ++y)
    judge::blur_row(plan.input, width, y, image);
  return image;
}

// The first wrong row often shows which tile has the wrong halo: the first, the last, or all.
void explain_halo(const judge::Run& run) {
  const auto width = static_cast<std::size_t>(run.plan.job.parameters.at("width"));
  const judge::Elements right = blurred(run.plan);
  if (!run.undone.empty() || run.output.size() != right.size()) return;
  const auto wrong = std::mismatch(right.begin(), right.end(), run.output.begin()).first;
  const std::size_t row = static_cast<std::size_t>(wrong - right.begin()) / width;
  if (row == 0 && right.size() > 2 * width &&
      std::equal(&right[width], &right[2 * width], run.output.begin())) {
    return judge::fail(
        "Row 0 of the output holds the result for row 1. The first tile has no row above it, so "
        "its `halo` must be 0.");
  }
  if ((row + 1) * width == right.size() && run.output.back() != lab::unwritten) {
    return judge::fail(
        "Only the last row is wrong. The last tile has no row below it, and may be shorter than "
        "the others. Is its `in_rows` the number of rows that were uploaded?");
  }
  const std::size_t below = (row + 2) * width;
  if (row == 0 || below + width > right.size()) return;
  if (!std::equal(&right[below], &right[below] + width, &run.output[below])) return;
  judge::fail(fmt::format(
      "Row {} is wrong, but the rows above it are right, and so is row {}. If two tiles meet "
      "there, is each uploaded with a halo row on that side, and does `in_rows` include that row?",
      row, row + 2));
}

// Too many small tiles can exceed the margin on any device, so that advice comes first.
std::string advice(const judge::Run& run, const char* about_the_device) {
  const std::uint64_t tiles = run.figures.download.commands;
  if (tiles < 100) return about_the_device;
  return fmt::format(
      "You used {} tiles, which is too many: each tile adds halo rows, latency and OpenCL calls. "
      "Try fewer.",
      tiles);
}

}  // namespace

// The second and third devices are random, so an exercise cannot be tuned to them.
judge::Lesson judge::lesson(Random& random) {
  model::Profile fifo = profile("one_engine_fifo");
  fifo.upload = random.real(8, 12);
  fifo.download = random.real(8, 12);
  fifo.kernel_scale = random.real(2, 2.5);

  model::Profile slow_host{.description = "a slow host, and an image that is already pinned"};
  slow_host.upload = random.real(6, 10);
  slow_host.download = random.real(6, 10);
  slow_host.host_copy = random.real(3, 5);
  slow_host.transfer_latency = std::chrono::nanoseconds(random.integer(2000, 4000));

  return {.kernels = {"blur"},
          .pinned = false,
          .runs = {{},
                   {.name = "one engine",
                    .profile = fifo,
                    .where = "On a device with one FIFO copy engine"},
                   {.name = "pinned",
                    .profile = slow_host,
                    .where = "With a slow host, and an image that is already pinned",
                    .small_runs_too = true}},
          .shape = shape_image,
          .expected = blurred};
}

TEST(Capstone, output) {
  explain_halo(judge::main_run());
  judge::expect_output();
}

TEST(Capstone, safety) { judge::expect_safe(); }

TEST(Capstone, memory) {
  judge::expect_memory_limit();
  for (const judge::Run* run : judge::timed_runs()) {
    judge::expect_pinned_within(*run, run->plan.job.memory_limit);
  }
}

// A good pipeline takes 1.2 times the lower bound on each device. One that does not suit the device
// takes at least 1.9 times.
constexpr double margin = 1.45;

TEST(Capstone, overlap) {
  const judge::Run& run = judge::main_run();
  judge::expect_overlap(
      run,
      {.together = judge::Together::transfer_and_kernel,
       .margin = margin,
       .advice = advice(
           run,
           "The image is in pageable memory, as in lesson 31. Does every engine always have work? "
           "Are the tiles small enough that filling and draining the pipeline takes little time?"),
       .margin_elsewhere = judge::staged_margin_elsewhere});
}

TEST(Capstone, one_engine) {
  const judge::Run& run = judge::run_named("one engine");
  judge::expect_overlap(
      run, {.together = judge::Together::transfer_and_kernel,
            .margin = margin,
            .advice = run.figures.upload.pageable_bytes > 0
                          ? "The image is in pageable memory here too, so stage it first."
                          : advice(run,
                                   "This device's single copy engine runs transfers in the order "
                                   "in which you enqueued them, as in lesson 10. Is an upload "
                                   "stuck behind a download that is waiting for its kernel?")});
}

TEST(Capstone, already_pinned) {
  const judge::Run& run = judge::run_named("pinned");
  judge::expect_overlap(
      run, {.together = judge::Together::transfer_and_kernel,
            .margin = margin,
            .advice = run.figures.host_work > judge::Time{}
                          ? "Here job.parameter<bool>(\"pinned\") is true. The device can transfer "
                            "the image directly, so staging it only costs time."
                          : advice(run,
                                   "Does every engine always have work? Are the tiles small enough "
                                   "that filling and draining the pipeline takes little time?")});
}
