#include <cstring>
#include <judge/judge.hpp>

using namespace overlap;

namespace {

constexpr std::size_t pixel_bytes = 4;
constexpr std::size_t widest_tile = 1024;

/// The functions that are made to fail, each in a run of its own, and which of its calls fails. The
/// enqueues and the waits fail while earlier tiles are in flight.
const std::map<std::string, int> failing_calls{{"clCreateContext", 1},
                                               {"clCreateCommandQueue", 2},
                                               {"clCreateProgramWithSource", 1},
                                               {"clCreateKernel", 1},
                                               {"clCreateBuffer", 2},
                                               {"clEnqueueMapBuffer", 1},
                                               {"clSetKernelArg", 2},
                                               {"clEnqueueWriteBufferRect", 2},
                                               {"clEnqueueNDRangeKernel", 2},
                                               {"clEnqueueReadBufferRect", 2},
                                               {"clFlush", 2},
                                               {"clFinish", 1},
                                               {"clWaitForEvents", 1}};

/// What kernels/invert_colours.cl computes, on the first `width` pixels of each row.
std::string inverted(std::string bytes, std::size_t width, std::size_t pitch) {
  for (std::size_t row = 0; row < bytes.size(); row += pitch * pixel_bytes) {
    for (char *at = &bytes[row], *end = at + width * pixel_bytes; at != end; at += pixel_bytes) {
      std::uint32_t pixel = 0;
      std::memcpy(&pixel, at, pixel_bytes);
      pixel ^= 0x00FFFFFF;
      std::memcpy(at, &pixel, pixel_bytes);
    }
  }
  return bytes;
}

void plan_program(judge::Plan& plan, judge::Random& random) {
  // The narrow image has no padding, and the other untimed ones are three tiles wide.
  const bool narrow = plan.name == "narrow";
  const std::size_t width = plan.timed ? 1900 : narrow ? 3 : 2 * widest_tile + 7;
  const std::size_t pitch = plan.timed ? 2048 : narrow ? 3 : width + 5;
  const std::size_t height = plan.timed ? std::max<std::size_t>(plan.job.input_count / pitch, 1)
                             : narrow   ? 301
                                        : 5;

  judge::ProgramPlan& program = plan.program.emplace();
  for (const std::size_t size : {width, height, pitch}) {
    program.arguments.push_back(std::to_string(size));
  }
  program.input = judge::random_bytes(height * pitch * pixel_bytes, random);
  program.expected = inverted(program.input, width, pitch);
  const std::size_t bytes = width * height * pixel_bytes;
  plan.work = {bytes, bytes, plan.kernel_time("invert_colours", width * height, 0)};

  if (const auto call = failing_calls.find(plan.name); call != failing_calls.end()) {
    program.failing_call = call->first;
    program.failing_count = call->second;
    plan.where = fmt::format("When a call of {} fails", call->first);
  } else if (plan.name == "short input") {
    program.input.resize(program.input.size() / 2);
    plan.where = "With an input file that has too few rows";
  } else if (plan.name == "no input") {
    program.must_say = program.arguments[1] = "missing.bin";
    plan.where = "With an input file that does not exist";
  } else if (plan.name == "no kernel") {
    program.must_say = program.arguments[0] = "missing.cl";
    plan.where = "With a kernel file that does not exist";
  } else if (plan.name == "no output") {
    // The path leads through a plain file, so creating its folder does not help.
    program.arguments[2] = program.arguments[1] + "/output.bin";
    plan.where = "With an output file that cannot be created";
  } else if (plan.name == "bad kernel") {
    program.must_say = "this line is in the build log";
    plan.job.kernels.front().source = "#error " + program.must_say + '\n';
    plan.where = "With a kernel that does not build";
  } else if (!plan.timed) {
    plan.where = fmt::format("With WIDTH {}, HEIGHT {} and PITCH {}", width, height, pitch);
  }
  program.must_fail =
      !program.must_say.empty() || plan.name == "short input" || plan.name == "no output";
}

/// OpenCL gives the same error for every mistake in the numbers of a Rect transfer.
void explain_refused_transfer(const judge::Run& run) {
  constexpr std::int32_t invalid_value = -30;  // CL_INVALID_VALUE
  const auto is_refusal = [](const trace::Incident& incident) {
    return incident.kind == trace::IncidentKind::api_error && incident.code == invalid_value &&
           incident.function.ends_with("BufferRect");
  };
  if (run.program.status == 0 || std::ranges::none_of(run.trace.incidents, is_refusal)) return;
  judge::fail(
      "OpenCL refused a Rect transfer. The buffer's origin comes before the host's, and the tile "
      "must fit in the buffer. A region is {bytes in a row, rows, 1}. A row pitch counts bytes, "
      "and cannot be less than the region's first number.");
}

void explain_two_dimensions(const judge::Run& run) {
  if (run.program.output == run.plan.program.value().expected) return;
  if (std::ranges::none_of(run.trace.launches,
                           [](const auto& launch) { return launch.size[1] > 1; }))
    return;
  judge::fail(
      "The output is wrong, and the kernel is launched in two dimensions. It reads only "
      "get_global_id(0), so launch it in one dimension, with a work-item for each pixel of the "
      "tile.");
}

/// Tiles that overlap also race, but an event would not fix them, so this explains them first.
void explain_overlapping_tiles(const judge::Run& run) {
  const std::vector<trace::CommandId> uploads = run.commands(trace::CommandKind::upload);
  if (uploads.size() < 2 || run.program.output == run.plan.program.value().expected) return;
  const auto pixels = [&](trace::CommandId id) {
    const std::vector<trace::Access>& accesses = run.trace.commands[id].accesses;
    return accesses.empty() ? trace::Region{} : accesses.back().region;
  };
  if (!trace::first_common(pixels(uploads[0]), pixels(uploads[1]))) return;
  judge::fail(fmt::format(
      "The output is wrong, and {} reads some of the same pixels as the upload before it. The "
      "first number of an origin or a region counts bytes, not pixels, and so does a pitch.",
      run.label(uploads[1])));
}

void expect_tiles(const judge::Run& run) {
  for (const auto kind : {trace::CommandKind::upload, trace::CommandKind::download}) {
    std::uint64_t bytes = 0;
    for (const trace::CommandId id : run.commands(kind)) {
      for (const trace::Access& access : run.trace.commands[id].accesses) {
        if (access.buffer != trace::host_memory) continue;
        bytes += access.region.bytes();
        if (access.region.width <= widest_tile * pixel_bytes) continue;
        return judge::fail(fmt::format(
            "The {} moves {} pixels that lie together in host memory, and a tile may be {} wide. "
            "Transfer each tile straight from the array, with the Rect functions.",
            run.label(id), access.region.width / pixel_bytes, widest_tile));
      }
    }
    if (bytes > run.plan.work.upload_bytes) {
      return judge::fail(fmt::format(
          "The {}s move {} bytes, and the image has only {}. Leave the padding on the host, and "
          "make the tiles at the right edge narrower.",
          analysis::name(kind), bytes, run.plan.work.upload_bytes));
    }
  }
}

}  // namespace

judge::Lesson judge::lesson(Random& /*random*/) {
  std::vector<Setting> runs{{}};
  for (const char* name :
       {"narrow", "short input", "no input", "no kernel", "no output", "bad kernel"}) {
    runs.push_back({.name = name, .elements = 1, .timed = false});
  }
  for (const auto& [name, count] : failing_calls) {
    runs.push_back({.name = name, .elements = 1, .timed = false});
  }
  return {.kernels = {"invert_colours"}, .runs = runs, .small_runs = false, .shape = plan_program};
}

TEST(CApi, output) {
  explain_refused_transfer(judge::main_run());
  explain_two_dimensions(judge::main_run());
  explain_overlapping_tiles(judge::main_run());
  judge::expect_output();
}

TEST(CApi, safety) { judge::expect_safe(); }

TEST(CApi, c_api) { judge::expect_c_api(); }

TEST(CApi, tiles) {
  const judge::Run& run = judge::main_run();
  if (!judge::job_done(run)) return;
  expect_tiles(run);
  judge::expect_buffers_within(std::numeric_limits<std::uint64_t>::max(), 4 << 20);
}

// Elapsed time over the lower bound: 1.2 with three slots, and 3.2 with one.
TEST(CApi, overlap) {
  judge::expect_overlap({
      .together = judge::Together::all_three,
      .margin = 1.4,
      .advice = "Keep three tiles in flight, each on its own queue. Move a whole tile with one "
                "command, and make it between 64 KiB and 512 KiB.",
  });
}

TEST(CApi, cleanup) { judge::expect_no_leaks(/*after_errors=*/true); }

TEST(CApi, errors) {
  // A wrong output or a race would also spoil the runs with a failing call, and be blamed on it.
  const judge::Run& run = judge::main_run();
  if (!judge::job_done(run)) return;
  const bool right = run.program.output == run.plan.program.value().expected;
  if (right && !analysis::has_error(run.findings)) judge::expect_clear_errors();
}
