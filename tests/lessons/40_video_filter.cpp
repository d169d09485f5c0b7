#include <judge/criteria.hpp>
#include <judge/judge.hpp>
#include <sstream>

using namespace overlap;

namespace {

constexpr std::size_t max_frames_held = 16;

constexpr std::size_t frame_bytes(std::size_t width, std::size_t height) {
  return width * height + 2 * ((width + 1) / 2) * ((height + 1) / 2);
}

constexpr std::size_t main_frame = frame_bytes(480, 270);
constexpr std::size_t small_frame = frame_bytes(64, 48);

/// What follows two good frames in each damaged stream.
const std::map<std::string, std::string> bad_endings{
    {"that ends just after a FRAME line", "FRAME\n"},
    {"that ends within a FRAME line", "FRA"},
    {"that ends within a frame", "FRAME\n" + std::string(small_frame - 100, 'x')},
    {"whose last frame does not start with FRAME", "OTHER\n" + std::string(small_frame, 'x')}};

/// What kernels/denoise.cl computes. Replaces `previous` with the result.
#ifndef __clang__
[[gnu::optimize("O3")]]  // Tests are compiled unoptimized, and every check waits for this loop.
#endif
void denoise(const std::string& frame, std::string& previous) {
  const auto* now = reinterpret_cast<const unsigned char*>(frame.data());
  auto* before = reinterpret_cast<unsigned char*>(previous.data());
  for (const auto* end = now + frame.size(); now != end; ++now, ++before) {
    const int difference = *now > *before ? *now - *before : *before - *now;
    const int weight = difference < 24 ? 8 + difference : 32;
    *before = static_cast<unsigned char>((weight * *now + (32 - weight) * *before + 16) / 32);
  }
}

struct Stream {
  std::string tags;
  std::size_t bytes = 0;  ///< Of a frame.
  std::size_t frames = 0;
  std::string frame_line = "FRAME\n";
};

void make_stream(judge::Plan& plan, const Stream& stream, judge::Random& random) {
  judge::ProgramPlan& program = plan.program.value();
  program.expected = program.input = "YUV4MPEG2 " + stream.tags + '\n';
  std::string result;
  for (std::size_t i = 0; i < stream.frames; ++i) {
    const std::string frame = judge::random_bytes(stream.bytes, random);
    if (i == 0) result = frame;
    denoise(frame, result);
    program.input.append(stream.frame_line).append(frame);
    program.expected.append(stream.frame_line).append(result);
  }
  const std::size_t bytes = stream.frames * stream.bytes;
  plan.work = {bytes, bytes, plan.kernel_time("denoise", bytes, 0)};
}

void plan_program(judge::Plan& plan, judge::Random& random) {
  judge::ProgramPlan& program = plan.program.emplace();
  if (plan.timed) {
    const std::size_t frames = plan.job.input_count * sizeof(lab::Element) / main_frame + 1;
    make_stream(plan, {"W480 H270 F25:1 Ip A1:1 C420jpeg XYSCSS=420JPEG", main_frame, frames},
                random);
  } else if (plan.name == "pipe") {
    program.arguments = {judge::program_kernel_file, "-", "-"};
    plan.where = "With a C420paldv stream from a pipe, and - for IN and OUT";
    make_stream(plan, {"W480 H270 F25:1 C420paldv", main_frame, max_frames_held + 4}, random);
  } else if (plan.name == "one frame") {
    plan.where = "With one frame, and the tags in the order C420 H2 W6";
    make_stream(plan, {"C420 H2 W6", frame_bytes(6, 2), 1}, random);
  } else if (plan.name == "odd") {
    plan.where = "With a file of 33 by 17 pixels, whose FRAME lines have a tag";
    make_stream(plan,
                {"W33 H17 F30000:1001 Im A0:0 C420mpeg2 XCOLORRANGE=LIMITED", frame_bytes(33, 17),
                 3, "FRAME I1pp\n"},
                random);
  } else if (plan.name == "no frames") {
    plan.where = "With no frames, and the tags W16 H16 XCOLORRANGE=FULL but no C tag";
    make_stream(plan, {"W16 H16 XCOLORRANGE=FULL"}, random);
  } else if (plan.name == "cut header") {
    plan.where = "With a stream that ends within its header line";
    program.input = "YUV4MPEG2 W64 H48";
    program.must_fail = true;
  } else if (const auto ending = bad_endings.find(plan.name); ending != bad_endings.end()) {
    plan.where = "With a stream " + plan.name;
    make_stream(plan, {"W64 H48 F25:1 C420jpeg", small_frame, 2}, random);
    program.input += ending->second;
    program.must_fail = true;
  } else if (plan.name == "not video") {
    plan.where = "With a file that is not YUV4MPEG2";
    program.input = "P5\n16 16\n255\n" + judge::random_bytes(256, random);
    program.must_fail = true;
  } else {
    plan.where = fmt::format("With the unsupported pixel format C{}", plan.name);
    make_stream(plan, {"W16 H16 F25:1 C" + plan.name, 2 * frame_bytes(16, 16), 1}, random);
    program.must_fail = true;
    program.must_say = plan.name;
  }
}

/// The general message about a wrong output would blame the transfers for a wrong line of text.
void explain_changed_line(const judge::Run& run) {
  if (run.plan.refuses_a_call || run.program.status != 0) return;
  const std::string& right = run.plan.program.value().expected;
  if (run.program.output.find(right) != std::string::npos) return;
  constexpr std::size_t enough = 256;
  std::istringstream expected(right.substr(0, enough));
  std::istringstream written(run.program.output.substr(0, enough));
  // The header, and the line of the first frame.
  for (int i = 0; i < 2; ++i) {
    std::string wanted;
    std::string got;
    if (!std::getline(expected, wanted) || !std::getline(written, got) || got == wanted) continue;
    return judge::fail(run,
                       fmt::format("Line {} of the output should be \"{}\". Copy the header and "
                                   "each FRAME line unchanged, with their tags and newline.",
                                   i + 1, wanted));
  }
}

}  // namespace

judge::Lesson judge::lesson(Random& /*random*/) {
  std::vector<Setting> runs{{}};
  for (const char* name :
       {"pipe", "odd", "one frame", "no frames", "cut header", "not video", "444", "420p10"}) {
    runs.push_back({.name = name, .elements = 1, .timed = false});
  }
  for (const auto& [name, ending] : bad_endings) {
    runs.push_back({.name = name, .elements = 1, .timed = false});
  }
  return {.kernels = {"denoise"}, .runs = runs, .small_runs = false, .shape = plan_program};
}

TEST(VideoFilter, output) {
  for (const judge::Run* run : judge::current_runner().runs()) explain_changed_line(*run);
  judge::expect_output();
}

TEST(VideoFilter, safety) { judge::expect_safe(); }

TEST(VideoFilter, memory) {
  // The half frame allows for rounding sizes up.
  constexpr std::size_t limit = max_frames_held * main_frame + main_frame / 2;
  judge::expect_buffers_within(limit, limit);
  judge::expect_streaming(max_frames_held * main_frame);
}

// Elapsed time over the lower bound: 1.1 with four or five slots, and 1.7 with two.
TEST(VideoFilter, overlap) {
  judge::expect_overlap({
      .together = judge::Together::all_three,
      .margin = 1.35,
      .advice = "Only the kernel depends on the previous frame. While it runs, the next frame can "
                "be uploaded and the previous one downloaded, if the host has not stopped to wait.",
  });
}

TEST(VideoFilter, cleanup) { judge::expect_no_leaks(); }

TEST(VideoFilter, errors) { judge::expect_clear_errors(); }
