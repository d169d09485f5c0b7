#include <analysis/host_time.hpp>
#include <judge/judge.hpp>
#include <judge/windows.hpp>
#include <lab/mark.hpp>
#include <set>

using namespace overlap;
using trace::Time;

namespace {

// How many frames arrive together. A pause follows each group.
constexpr std::array<std::size_t, 8> groups{1, 1, 2, 1, 32, 1, 2, 1};
constexpr std::size_t frame_count = 41;

Time step_of(const judge::Plan& plan) {
  return plan.upload_time(plan.job.slot_bytes() / sizeof(lab::Element));
}

// Each pause is long enough for even a serial program to catch up.
void plan_the_arrivals(judge::Plan& plan, judge::Random& random) {
  const std::size_t frames = plan.job.chunks.size();
  std::vector<std::int64_t>& arrivals = plan.job.arrays["arrivals_ns"];
  std::int64_t now = 0;
  for (std::size_t group = 0; arrivals.size() < frames; ++group) {
    const std::size_t count = std::min(groups[group % groups.size()], frames - arrivals.size());
    arrivals.insert(arrivals.end(), count, now);
    now += (4 * static_cast<std::int64_t>(count) + random.integer(8, 12)) * step_of(plan).count();
  }
  // The host cannot finish before the last frame arrives, so that is part of the lower bound.
  if (frames > 0) plan.work.host = Time(arrivals.back());
  arrivals.push_back(now);
}

judge::Elements blended(const judge::Plan& plan) {
  judge::Elements output = judge::blank_output(plan);
  judge::Elements previous(plan.job.slot_bytes() / sizeof(lab::Element));
  const judge::Scramble scramble(plan.job.rounds);
  for (const lab::Chunk& frame : plan.job.chunks) {
    for (std::size_t i = 0; i < frame.count; ++i) {
      previous[i] = scramble(plan.input[frame.first + i] + 3 * previous[i]);
      output[frame.first + i] = previous[i] ^ plan.job.consume.key;
    }
  }
  return output;
}

// The general message about a wrong output does not know that the kernels share a buffer.
void explain_previous(const judge::Run& run) {
  std::set<trace::BufferId> buffers;
  for (const trace::Launch& launch : run.trace.launches)
    buffers.insert(launch.arguments.at(1).buffer);
  if (buffers.size() == 1 && !run.commands(trace::CommandKind::fill).empty()) return;
  if (!run.undone.empty() || analysis::has_error(run.findings) || run.output == blended(run.plan))
    return;
  judge::fail(
      "The output is wrong. Does every kernel get the same buffer as `previous`, and is that "
      "buffer filled with zeros before the first frame? A new buffer holds arbitrary data.");
}

struct Frame {
  std::size_t index = 0;
  std::size_t ahead = 0;  // The frames that arrived at the same moment, and come first.
  Time arrived{};
  Time first_read = Time::max();
  Time computed{};
  Time delivered{};
  Time allowed{};  // From its arrival to its delivery.

  [[nodiscard]] bool late() const { return delivered - arrived > allowed; }
};

// Notes that the host or the device read the input or wrote the output during `time`.
void note_accesses(const judge::Run& run, const std::vector<trace::Access>& accesses,
                   trace::Interval time, std::vector<Frame>& frames) {
  for (const trace::Access& access : accesses) {
    if (access.buffer != trace::host_memory) continue;
    const std::uint64_t array =
        access.writes ? run.report.output_address : run.report.input_address;
    for (const lab::Chunk& chunk : run.plan.job.chunks) {
      const std::uint64_t start = array + chunk.offset();
      if (access.region.bounds().common({start, start + chunk.bytes()}).empty()) continue;
      Frame& frame = frames[chunk.index];
      if (access.writes) {
        frame.delivered = std::max(frame.delivered, time.end);
      } else {
        frame.first_read = std::min(frame.first_read, time.start);
      }
    }
  }
}

// Empty if the exercise opened no stream.
std::vector<Frame> frames_of(const judge::Run& run) {
  const std::vector<analysis::Window> opened = judge::marked(run.trace, lab::marks::stream_opens);
  if (opened.empty()) return {};
  const Time step = step_of(run.plan);
  const std::vector<trace::CommandId> kernels = run.commands(trace::CommandKind::kernel);
  std::vector<Frame> frames(run.plan.job.chunks.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    Frame& frame = frames[i];
    frame.index = i;
    frame.arrived = run.trace.calls[opened.front().first].at +
                    Time(run.plan.job.arrays.at("arrivals_ns").at(i));
    if (i > 0 && frames[i - 1].arrived == frame.arrived) frame.ahead = frames[i - 1].ahead + 1;
    frame.allowed = 8 * step + step * static_cast<std::int64_t>(frame.ahead) * 6 / 5;
    if (i < kernels.size()) frame.computed = run.trace.commands[kernels[i]].timing.ran.end;
  }
  for (const trace::Command& command : run.trace.commands) {
    note_accesses(run, command.accesses, command.timing.ran, frames);
  }
  for (const analysis::HostPeriod& work : analysis::declared_work(run.trace, run.window)) {
    const trace::HostWork& declared = run.trace.host_work[run.trace.calls[work.from].subject];
    note_accesses(run, declared.accesses, work.time, frames);
  }
  return frames;
}

// Whether the frame is in a burst, and the device reached it too late for any host to be in time.
bool stuck_in_a_burst(const judge::Run& run, const Frame& frame) {
  return frame.ahead > 1 && frame.computed + 2 * step_of(run.plan) > frame.arrived + frame.allowed;
}

std::string lateness(const Frame& frame) {
  return fmt::format("Frame {} was delivered {} after it arrived, and the limit for it is {}.",
                     frame.index, analysis::time_text(frame.delivered - frame.arrived),
                     analysis::time_text(frame.allowed));
}

}  // namespace

judge::Lesson judge::lesson(Random& /*random*/) {
  return {.kernels = {"blend_frames"},
          .stages = {.kernel = 1, .consume = 0.3},
          .elements = frame_count * mebibyte / 2,
          .chunks = frame_count,
          .slots = 3,
          .runs = {{.profile = profile("two_engines")}},
          .shape = plan_the_arrivals,
          .expected = blended};
}

TEST(LiveStream, output) {
  explain_previous(judge::main_run());
  judge::expect_output();
}

TEST(LiveStream, safety) { judge::expect_safe(); }

TEST(LiveStream, frames) {
  judge::expect_job_chunks();
  for (const judge::Run* run : judge::timed_runs()) {
    if (!judge::job_done(*run)) continue;
    const std::vector<Frame> frames = frames_of(*run);
    if (frames.empty()) {
      judge::fail(*run,
                  "The frames must come from a lab::Stream, and none was created. "
                  "job.chunks() also lists frames that have not arrived yet.");
    }
    for (const Frame& frame : frames) {
      if (frame.first_read >= frame.arrived) continue;
      judge::fail(*run,
                  fmt::format("Frame {} was read {} before it arrived. Use only the frames "
                              "that stream.next() has returned.",
                              frame.index, analysis::time_text(frame.arrived - frame.first_read)));
    }
  }
}

TEST(LiveStream, memory) { judge::expect_memory_limit(); }

TEST(LiveStream, latency) {
  for (const judge::Run* run : judge::own_size_runs()) {
    if (!judge::job_done(*run)) continue;
    for (const Frame& frame : frames_of(*run)) {
      if (!frame.late() || stuck_in_a_burst(*run, frame)) continue;
      judge::fail(*run, lateness(frame) +
                            " Was it still in the pipeline when the host went to sleep in "
                            "stream.next()? While stream.ready() is false, deliver all the frames "
                            "that are in flight. If you poll, sleep for much less than one step.");
    }
  }
}

// A serial program takes 3.5 steps for each frame of a burst, two slots take 1.7, and four take 1.
TEST(LiveStream, throughput) {
  for (const judge::Run* run : judge::own_size_runs()) {
    if (!judge::job_done(*run)) continue;
    for (const Frame& frame : frames_of(*run)) {
      if (!frame.late() || !stuck_in_a_burst(*run, frame)) continue;
      judge::fail(*run, fmt::format("{} It arrived in a burst, behind {} others, and the device "
                                    "got through them too slowly. While frames are waiting, keep "
                                    "enough of them in flight for an upload, a kernel and a "
                                    "download to run concurrently.",
                                    lateness(frame), frame.ahead));
    }
  }
}
