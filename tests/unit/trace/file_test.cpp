#include <gmock/gmock.h>
#include <unistd.h>

#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "support/program_trace.hpp"
#include "support/random_program.hpp"
#include "support/trace_builder.hpp"
#include "trace/journal.hpp"
#include "trace/trace_file.hpp"

namespace overlap::trace {
namespace {

Trace sample(std::uint32_t seed = 1) {
  Trace trace = testing::to_trace(testing::random_program(seed));
  trace.profile = "{}";
  trace.unchecked = {"something"};
  trace.unwatched = {{"something else"}};
  trace.svm_frees = {{.before = 1, .users = {0}}};
  trace.buffers.front().host_address = 0x7000'0000;
  trace.devices = {"first", "second"};
  trace.first_timed_call = 1;
  trace.sites.push_back({.frames = {{"a.py", 3, "main", true}}, .library_call = "cv::blur"});
  return trace;
}

std::string refusal(std::string_view bytes) {
  try {
    decode(bytes);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

using ::testing::HasSubstr;

TEST(TraceFile, KeepsEverything) {
  for (std::uint32_t seed = 0; seed < 50; ++seed) {
    EXPECT_TRUE(decode(encode(sample(seed))) == sample(seed)) << seed;
  }
}

TEST(TraceFile, RefusesEveryTruncation) {
  const std::string bytes = encode(sample());
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    ASSERT_THAT(refusal(bytes.substr(0, size)), HasSubstr("truncated")) << size;
  }
  EXPECT_THAT(refusal(""), HasSubstr("not a trace"));
  EXPECT_THAT(refusal("{\"format\": 1}"), HasSubstr("not a trace"));
}

TEST(TraceFile, RefusesEveryChangedByte) {
  const std::string bytes = encode(sample());
  for (std::size_t i = sizeof(FileHeader); i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 0x10;
    ASSERT_THAT(refusal(changed), HasSubstr("corrupt")) << i;
  }
}

TEST(TraceFile, RefusesANewerFormat) {
  std::string bytes = encode(sample());
  ++bytes[offsetof(FileHeader, version)];
  EXPECT_THAT(refusal(bytes), HasSubstr("newer release"));
}

TEST(TraceFile, RefusesIdsThatReferToNothing) {
  Trace trace = sample();
  trace.commands.front().waits = {0};
  EXPECT_THAT(refusal(encode(trace)), HasSubstr("corrupt"));
  trace = sample();
  trace.queues.clear();
  EXPECT_THAT(refusal(encode(trace)), HasSubstr("unknown queue"));
}

TEST(TraceFile, OneFalseStampDoesNotMoveAMeasuredTimeline) {
  using namespace std::chrono_literals;
  testing::TraceBuilder program;
  const QueueId queue = program.queue();
  for (int i = 0; i < 5; ++i) {
    const CommandId id = program.upload(queue, program.buffer(64));
    program.trace.calls.back().at = i * 1ms;
    const Time queued = 1h + i * 1ms - (i == 3 ? 170ms : 0ms);
    program.trace.commands[id].timing = {.outcome = Completion::complete,
                                         .stamps = {queued, queued, queued + 5us, queued + 9us}};
  }
  EXPECT_EQ(decode(encode(program.trace)).commands[1].timing.ran.start, 1ms + 5us);
}

class OnDisk : public ::testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path); }
  std::filesystem::path path =
      ::testing::TempDir() + "overlap-" + std::to_string(getpid()) + ".trace";
};

TEST_F(OnDisk, OversizedFileIsRefusedUnread) {
  write_file(path, encode(sample()));
  std::filesystem::resize_file(path, max_file_size + 1);
  EXPECT_THAT([&] { load(path); }, ::testing::ThrowsMessage<Error>(HasSubstr("too large")));
}

TEST_F(OnDisk, DescriptorThatLeadsToAFileIsWrittenThrough) {
  std::FILE* file = std::fopen(path.c_str(), "w");
  write_file("/dev/fd/" + std::to_string(fileno(file)), "report");
  std::fclose(file);
  EXPECT_EQ(read_file(path), "report");
}

TEST_F(OnDisk, LinkAndPermissionsSurviveAWrite) {
  namespace fs = std::filesystem;
  const fs::path link = path.string() + ".link";
  write_file(path, "old");
  fs::permissions(path, fs::perms::owner_all);
  fs::create_symlink(path, link);
  write_file(link, "new");
  EXPECT_TRUE(fs::is_symlink(link));
  fs::remove(link);
  EXPECT_EQ(read_file(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
}

TEST_F(OnDisk, JournalOpensAtEveryCommit) {
  Journal journal(path);
  const std::string label(50'000, 'x');
  for (std::size_t marks = 0; marks < 10; ++marks) {
    journal.add(Tag::mark, label);
    EXPECT_EQ(load(path).marks, std::vector(marks, label));
    journal.commit();
  }
  EXPECT_FALSE(load(path).ended);
}

TEST_F(OnDisk, KeepsMeasuredTimestampsThatRunBackwardsOrJump) {
  const std::vector<Timestamps> measured{{Time(900), Time(0), Time(1000), Time(950)},
                                         {Time(1LL << 61), Time(3), Time(1LL << 61), Time(2)},
                                         {Time(1), Time(2), Time(3), Time(4)}};
  Journal journal(path);
  journal.add(Tag::queue, Queue{});
  for (CommandId id = 0; id < measured.size(); ++id) {
    journal.add(Tag::command, Command{.queue = 0, .call = id});
    journal.add(Tag::call, Call{.kind = CallKind::enqueue, .subject = id});
  }
  journal.commit();
  Encoder timings;
  for (const CommandId id : {2, 0, 1})
    timings(Tag::measured_timing, MeasuredTiming{id, Completion::complete, measured[id]});
  journal.append(timings.bytes());
  const Trace trace = load(path);
  for (CommandId id = 0; id < measured.size(); ++id)
    EXPECT_EQ(trace.commands.at(id).timing.stamps, measured[id]);
}

// A file written by the release that introduced format 1.
TEST(TraceFile, ReadsFormat1) {
  const Trace trace = load("tests/unit/trace/format_1.trace");
  EXPECT_TRUE(trace.simulated());
  EXPECT_TRUE(trace.ended);
  ASSERT_EQ(trace.kernels.size(), 1U);
  EXPECT_EQ(trace.kernels[0].name, "scramble");
  EXPECT_EQ(std::ranges::count(trace.commands, CommandKind::upload, &Command::kind), 32);
}

}  // namespace
}  // namespace overlap::trace
