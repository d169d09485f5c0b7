#include <judge/judge.hpp>

using namespace overlap;

namespace {

/// What kernels/substitute.cl computes.
std::string substituted(std::string bytes) {
  for (char *byte = bytes.data(), *end = byte + bytes.size(); byte != end; ++byte) {
    *byte = static_cast<char>(167 * *byte + 13);
  }
  return bytes;
}

void plan_program(judge::Plan& plan, judge::Random& random) {
  judge::ProgramPlan& program = plan.program.emplace();
  std::size_t bytes = plan.job.input_count * sizeof(lab::Element);
  if (plan.name == "pipe") {
    bytes += static_cast<std::size_t>(2 * random.integer(1, 500) - 1);
    program.arguments = {judge::program_kernel_file, "-", "-"};
    plan.where = fmt::format("With {} bytes from a pipe, and - for IN and OUT", bytes);
  } else if (plan.name == "empty") {
    plan.where = "With an empty file";
  } else if (plan.name == "cpu first") {
    program.cpu_first = true;
    plan.where = "On a machine with three platforms (a CPU, a GPU, and one without a device)";
  } else if (plan.name == "no gpu") {
    program.no_gpu = true;
    plan.where = "On a machine without a GPU";
  } else if (plan.name == "no input") {
    program.must_say = program.arguments[1] = "missing.bin";
    plan.where = "With an input file that does not exist";
  } else if (plan.name == "no kernel") {
    program.must_say = program.arguments[0] = "missing.cl";
    plan.where = "With a kernel file that does not exist";
  } else if (plan.name == "bad kernel") {
    program.must_say = "this line is in the build log";
    plan.job.kernels.front().source = "#error " + program.must_say + '\n';
    plan.where = "With a kernel that does not build";
  }
  program.must_fail = !program.must_say.empty();
  program.input = judge::random_bytes(bytes, random);
  program.expected = substituted(program.input);
  plan.work = {bytes, bytes, plan.kernel_time("substitute", bytes, 0)};
}

judge::Setting untimed(const char* name, std::size_t elements) {
  return {.name = name, .elements = elements, .timed = false};
}

}  // namespace

judge::Lesson judge::lesson(Random& /*random*/) {
  return {.kernels = {"substitute"},
          .runs = {{},
                   untimed("pipe", 21 * mebibyte / 2),
                   untimed("empty", 0),
                   untimed("cpu first", 1),
                   untimed("no gpu", 1),
                   untimed("no input", 1),
                   untimed("no kernel", 1),
                   untimed("bad kernel", 1)},
          .small_runs = false,
          .shape = plan_program};
}

TEST(WholeProgram, output) { judge::expect_output(); }

TEST(WholeProgram, safety) { judge::expect_safe(); }

TEST(WholeProgram, device) { judge::expect_device_choice(); }

TEST(WholeProgram, memory) {
  judge::expect_buffers_within(6 << 20, 6 << 20);
  judge::expect_streaming(8 << 20);
}

// Elapsed time over the lower bound: 1.15 with chunks of 512 KiB, 1.3 with 128 KiB or 1 MiB, 1.5
// with 64 KiB, 3.2 with one slot, and 7 with pageable memory.
TEST(WholeProgram, overlap) {
  judge::expect_overlap({
      .together = judge::Together::all_three,
      .margin = 1.4,
      .advice =
          "Keep at least three chunks in flight, each on its own queue. Flush each chunk, and wait "
          "for a slot only when the next chunk needs it. The file has 8 MiB, so a chunk should "
          "have between 128 KiB and 1 MiB. Pin all the slots before the first upload.",
  });
}

TEST(WholeProgram, cleanup) { judge::expect_no_leaks(); }

TEST(WholeProgram, errors) { judge::expect_clear_errors(); }
