#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "course/answer.hpp"
#include "course/check.hpp"
#include "course/verdict.hpp"
#include "course/workspace.hpp"
#include "judge/staging.hpp"

namespace overlap {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Harness : public testing::Test {
 protected:
  /// Checks the sample exercise, with `from` replaced by `to`.
  course::LessonResult check(const std::string& from = "", const std::string& to = "") {
    std::string source = read_file("sample/exercise.cpp");
    source.replace(source.find(from), from.size(), to);
    write_file(scratch.path() / "exercise.cpp", source);
    const course::LessonInfo lesson{.id = "90_sample",
                                    .criteria = {{"output"}, {"safety"}, {"rules"}, {"answers", 1}},
                                    .root = std::filesystem::absolute("sample")};
    return course::check(lesson, scratch.path() / "exercise.cpp", options);
  }

  /// "name: message" for each criterion that failed.
  std::string failures(const std::string& from = "", const std::string& to = "") {
    const course::LessonResult result = check(from, to);
    std::string text = result.compile_error;
    for (const course::CriterionResult& criterion : result.criteria) {
      if (criterion.verdict != judge::Verdict::failed) continue;
      text += criterion.name + ": " + criterion.message + '\n';
    }
    return text;
  }

  std::string ending_with(const std::string& code) { return failures("// The end.", code); }

  /// Runs a shell command in the run's folder, after the lab has written its results.
  std::string leaving(const std::string& command) {
    return ending_with("std::atexit([] { (void)std::system(\"" + command + "\"); });");
  }

  process::ScratchFolder scratch;
  course::CheckOptions options{.parallel_runs = 2, .stop_at_first_failure = true};
};

TEST_F(Harness, TheSamplePassesWithAnotherSeedAndParameters) {
  options.seed = 7;
  options.parameters = {{"factor", 5}, {"chunks", 2}};
  const course::LessonResult result = check();
  ASSERT_TRUE(result.passed()) << failures();
  const analysis::Window timed{result.outcome.first_call, result.outcome.end_call};
  const auto& commands = result.trace.value().commands;
  EXPECT_EQ(std::count_if(commands.begin(), commands.end(),
                          [&](const trace::Command& command) {
                            return command.kind == trace::CommandKind::upload &&
                                   timed.holds(command.call);
                          }),
            2);
}

TEST_F(Harness, AWaitDuringASmallCopyIsNotMeasuredAsHostWork) {
  using namespace std::chrono_literals;
  options.device = model::DeviceSpec::parse_device_or_profile("cpu");
  const course::LessonResult result =
      check("// The end.",
            "cl_uint from[1]{}, to[1]; lab::copy(from, to, lab::NextUse::later, "
            "[] { lab::sleep_for(std::chrono::milliseconds(20)); });");
  const trace::Trace& trace = result.trace.value();
  ASSERT_FALSE(trace.simulated());
  EXPECT_TRUE(std::ranges::any_of(trace.calls, [](const trace::Call& call) {
    return call.kind == trace::CallKind::resume && trace::Time(call.value) >= 20ms;
  }));
}

TEST_F(Harness, AnUnknownParameterIsTheCallersFault) {
  options.parameters = {{"factors", 5}};
  EXPECT_THAT([&] { check(); }, testing::ThrowsMessage<Error>(HasSubstr("'factors'")));
}

TEST_F(Harness, SkippedHostWorkShows) {
  EXPECT_THAT(failures("job.host_work();", "job.host_step();"),
              HasSubstr("rules: The host's work"));
  EXPECT_THAT(failures("job.prepare(chunk, staging);",
                       "std::copy_n(job.input(chunk).begin(), chunk.count, staging.begin());"),
              HasSubstr("is wrong. The input there did not go through job.prepare()"));
}

TEST_F(Harness, TheMemoryLimitIsARule) {
  EXPECT_THAT(ending_with("cl::Buffer more(job.context(), CL_MEM_READ_ONLY, 4096);"),
              HasSubstr("rules: The buffers take up to"));
}

TEST_F(Harness, ARememberedAnswerFailsInAnotherRun) {
  EXPECT_THAT(ending_with("job.answer(\"rate\", 12);"),
              HasSubstr("answers: In the run 'slow' (a slower link): the answer \"rate\" is 12,"));
}

TEST_F(Harness, TheProfileCannotBeLookedUp) {
  // Only the rate of the run 'slow' lies between 3 and 6.
  const std::string pattern = " .upload_gb_s.: [3-5]";
  ASSERT_THAT(model::to_json(model::Profile{.upload = 4.5}), ContainsRegex(pattern));
  const std::string look_up = "cat /proc/$PPID/environ *.trace | grep -aq '" + pattern + "'";
  EXPECT_EQ(ending_with("if (std::system(\"" + look_up + "\") == 0) std::abort();"), "");
}

TEST_F(Harness, WhatBlindsTheCheckerIsNotSafe) {
  EXPECT_THAT(ending_with("clSVMAlloc(job.context()(), CL_MEM_READ_WRITE, 64, 0);"),
              HasSubstr("safety: unchecked: the program uses something that hides races"));
}

TEST_F(Harness, AFileThatTheLabCannotWriteIsTheMachinesFault) {
  EXPECT_THAT([&] { ending_with("(void)std::system(\"mkdir output.bin\");"); },
              testing::ThrowsMessage<Error>(HasSubstr("cannot write output.bin")));
}

TEST_F(Harness, AKernelThatDoesNotBuildShowsTheLogAndTheCacheInUse) {
  options.kernel_cache = scratch.path() / "own_cache";
  const std::string message = failures("void exercise(lab::Job& job) {", R"(
      #include <lab/state.hpp>
      void exercise(lab::Job& job) {
        lab::Job::State({.kernels = {{"k", "kernel void k() { no_such_name; }"}}}, job.context(), {}, {});)");
  EXPECT_THAT(message, ContainsRegex("build log says .*no_such_name.*overlap doctor"));
  EXPECT_THAT(message, HasSubstr(options.kernel_cache.string()));
}

TEST_F(Harness, OnlyTheLabsOwnPaddingIsLeftOutOfPinnedMemory) {
  const auto pinned = [&](const std::string& code) {
    return judge::peak_pinned(check("// The end.", code).trace.value());
  };
  constexpr std::uint64_t slot = 256 << 10;  // What the sample asks of Job::pinned.
  EXPECT_EQ(pinned(""), slot);
  EXPECT_EQ(pinned("cl::Buffer own(job.context(), CL_MEM_ALLOC_HOST_PTR, 5000);"), slot + 5000);
}

TEST_F(Harness, AFindingThatACriterionQuotesIsPrintedOnce) {
  const std::string bad_call = "clFinish(nullptr);";
  const auto times_printed = [&](const std::string& code) {
    const std::string text = course::verdict_text(check("// The end.", code), {.timeline = false});
    std::istringstream stream(text);
    std::map<std::string, int> counts;
    for (std::string word; stream >> word;) ++counts[word];
    return std::array{counts["api-error:"], counts["safety:"]};
  };
  // A message that starts with a finding needs no criterion's name before it.
  EXPECT_THAT(times_printed(bad_call), testing::ElementsAre(1, 0));
  EXPECT_THAT(times_printed("if (job.input().empty()) " + bad_call), testing::ElementsAre(1, 1));
}

TEST_F(Harness, WorkOutsideTheTimedPartDoesNotCount) {
  EXPECT_THAT(ending_with("job.start_timing();"), HasSubstr("no download wrote it in the timed"));
}

TEST_F(Harness, ABadEndingNamesItsRunAndItsLine) {
  EXPECT_THAT(ending_with("if (job.input().empty()) *static_cast<volatile int*>(nullptr) = 1;"),
              HasSubstr("With an empty job: the exercise crashed at exercise.cpp:31 (Segm"));
  EXPECT_THAT(ending_with("cl::Buffer(job.context(), CL_MEM_READ_ONLY, 0);"),
              ContainsRegex("exercise.cpp:31: clCreateBuffer returned CL_INVALID_BUFFER_SIZE"));
  EXPECT_THAT(ending_with("std::exit(2);"), HasSubstr("called exit(2) at exercise.cpp:31"));
}

TEST_F(Harness, ArithmeticThatDependsOnTheProcessorCrashesOnAll) {
  const auto crash = [](const std::string& meaning) {
    return HasSubstr("at exercise.cpp:31 (Floating point exception). Here that signal means " +
                     meaning);
  };
  EXPECT_THAT(ending_with("volatile long n = 0; n = 1 % n;"),
              crash("a division of integers by zero"));
  EXPECT_THAT(ending_with("volatile int n = -1; n = INT32_MIN / n;"),
              crash("a division of the most negative"));
  EXPECT_THAT(ending_with("volatile double x = -3; volatile auto n = static_cast<std::size_t>(x);"),
              crash("that a floating-point value was converted"));
  EXPECT_THAT(ending_with("__builtin_trap();"),
              HasSubstr("at exercise.cpp:31 (Illegal instruction)"));
}

TEST_F(Harness, OtherArithmeticGivesTheSameResultOnAllProcessors) {
  EXPECT_EQ(ending_with(R"(
    volatile char letter = '\xFF';
    volatile int most = INT32_MAX;
    volatile int least = most + 1;
    volatile double x = 1 + 0x1p-30;
    const bool wraps = least == INT32_MIN && least - 1 == most && -least == least && most * most == 1;
    const bool fused = x * x - (1 + 0x1p-29) != 0;
    if (letter != -1 || !wraps || fused) std::abort();)"),
            "");
}

TEST_F(Harness, AnUnfinishedDownloadIsCaughtThoughItCoversNoWholePage) {
  options.stop_at_first_failure = false;
  EXPECT_THAT(ending_with("if (!job.output().empty()) queue.enqueueReadBuffer(out, CL_FALSE, 0, 4, "
                          "job.output().data());"),
              HasSubstr("could still be writing the output"));
}

TEST_F(Harness, AnUnusedEarlyReadIsCaughtOnlyInAWholePage) {
  const char* imitated = std::getenv("LARGE_PAGE");
  const int page = imitated != nullptr ? std::stoi(imitated) : getpagesize();
  const auto peeking_into = [&](int download_bytes) {
    return ending_with(fmt::format(R"(
      if (bytes < 65536) return;
      const std::span<cl_uint> host = job.pinned(65536);
      queue.enqueueReadBuffer(out, CL_FALSE, 0, {}, host.data());
      volatile cl_uint unused = host[0];
      queue.finish();)",
                                   download_bytes));
  };
  EXPECT_THAT(peeking_into(page), HasSubstr("safety: "));
  EXPECT_EQ(peeking_into(page - 4), "");
}

TEST_F(Harness, WhateverIsLeftInTheFolderOnlyFailsTheLesson) {
  const std::map<std::string, std::string> reasons{
      {"ln -sf input.bin output.bin", "its output could not be saved"},
      {"rm output.bin; mkfifo output.bin", "its output could not be saved"},
      {"truncate -s 200M junk.trace", "far more calls"},
      {"truncate -s 20M junk.trace", "trace"},
      {"echo [[ >report.json", "parse error"}};
  for (const auto& [command, reason] : reasons) {
    EXPECT_THAT(leaving(command),
                ContainsRegex("output: The exercise cannot be judged: .*" + reason));
  }
}

TEST_F(Harness, ARunThatAloneFallsShortIsDrawn) {
  const std::vector<course::LessonInfo> lessons = course::find_workspace().lessons();
  const course::LessonInfo& lesson = course::find_lesson(lessons, "10");
  const auto checked = [&](const std::filesystem::path& file) {
    return course::check(lesson, file);
  };
  EXPECT_THAT(course::verdict_text(checked(course::answer_file(lesson, "one_copy_queue"))),
              ContainsRegex("the run that was too slow:[ \n]+upload"));
  EXPECT_FALSE(checked(lesson.solution()).slow_trace);
}

TEST_F(Harness, AnotherProfileIsRunAfterTheLessonsOwn) {
  options.device = {.profile = "half_lanes"};
  const course::LessonResult chosen = check();
  options.device = {};
  EXPECT_TRUE(chosen.passed());
  EXPECT_GT(chosen.outcome.floor, check().outcome.floor);
}

}  // namespace
}  // namespace overlap
