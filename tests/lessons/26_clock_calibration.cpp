#include <judge/judge.hpp>
#include <utility>

using namespace overlap;
using namespace std::chrono_literals;

namespace {

double ns(judge::Time time) { return static_cast<double>(time.count()); }

double limit_ns(const judge::Run& run) { return run.plan.profile.clock.host_timer ? 500 : 2000; }

judge::Setting random_clock(const char* name, bool host_timer, double direction,
                            judge::Random& random) {
  model::Profile profile{.description = host_timer ? "another clock" : "no host timer"};
  profile.enqueue_cost = judge::Time(random.integer(1200, 2000));
  profile.wake_cost = 6us;
  profile.seed = random.integer(1, 1'000'000'000);
  // Some drivers count from 1970, and a double cannot hold such a timestamp to the nanosecond.
  const judge::Time offset(
      random.integer(0, host_timer ? 1'000'000'000'000'000 : 1'800'000'000'000'000'000));
  profile.clock = {.offset = offset,
                   .drift_ppm = direction * random.real(150, 400),
                   .resolution = judge::Time(random.integer(1, 80)),
                   .jitter = judge::Time(random.integer(8'000, 16'000) * (host_timer ? 1 : 3)),
                   .host_timer = host_timer};
  return {
      .name = name,
      .profile = profile,
      .where = host_timer ? "On another device" : "On a device without clGetDeviceAndHostTimer"};
}

// Here every gap is under 100 ns, so a bound that comes from the gaps is small. No constant is both
// this small and large enough for the noisy clocks.
constexpr double quiet_limit_ns = 200;

judge::Setting quiet(const char* name, bool host_timer, judge::Random& random) {
  judge::Setting setting = random_clock(name, host_timer, +1, random);
  model::Profile& profile = setting.profile.value();
  profile.description = host_timer ? "a quiet clock" : "a quiet clock and no host timer";
  profile.enqueue_cost = 40ns;
  profile.query_cost = 10ns;
  profile.clock.jitter = 0ns;
  profile.clock.resolution = 1ns;
  setting.timed = false;
  setting.where += ", where no call is delayed";
  return setting;
}

// Drift is measurable only over time, so the job has 40 ms of host work whatever its size.
void add_host_work(judge::Plan& plan, judge::Random& /*random*/) {
  plan.job.host_steps = plan.job.chunks.size();
  plan.job.host_step_ns = judge::Time(40ms).count() / std::ssize(plan.job.chunks);
}

struct Errors {
  std::string fault;  // Why the errors could not be computed.
  std::vector<double> each;
  std::size_t worst = 0;
};

// The uploads that the exercise's run() made. Each is the last upload of its chunk's size before a
// host step. The exercise may make other uploads to get timestamps.
std::vector<trace::CommandId> uploads_of_run(const judge::Run& run) {
  const std::vector<lab::Chunk>& chunks = run.plan.job.chunks;
  std::vector<trace::CommandId> uploads;
  trace::CommandId last = trace::none;
  for (const trace::Call& call : run.trace.calls) {
    if (uploads.size() == chunks.size()) break;
    if (call.kind == trace::CallKind::enqueue) {
      const trace::Command& command = run.trace.commands[call.subject];
      const bool whole = command.amount == chunks[uploads.size()].bytes();
      if (command.kind == trace::CommandKind::upload && whole) last = call.subject;
    } else if (call.kind == trace::CallKind::host_work && last != trace::none) {
      uploads.push_back(std::exchange(last, trace::none));
    }
  }
  return uploads;
}

// The values of a call that reads a clock.
constexpr int lab_clock = 0;
constexpr int opencl_timer = 1;

// Whether the exercise read the device's clock at two known host times that are well apart. Without
// that, it cannot have measured its answers, even if they are right.
bool has_anchors(const judge::Run& run) {
  const std::vector<trace::Call>& calls = run.trace.calls;
  const auto reads_clock = [&](std::size_t i, int which) {
    return i < calls.size() && calls[i].kind == trace::CallKind::read_clock &&
           calls[i].value == which;
  };
  const std::vector<trace::CommandId> uploads = uploads_of_run(run);
  std::vector<judge::Time> anchors;  // Readings that are next to a reading of lab::Clock.
  std::vector<judge::Time> timer_calls;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const bool timer = run.plan.profile.clock.host_timer && reads_clock(i, opencl_timer);
    if (timer) timer_calls.push_back(calls[i].at);
    const bool extra_command =
        calls[i].kind == trace::CallKind::enqueue &&
        !std::binary_search(uploads.begin(), uploads.end(), calls[i].subject);
    if (!timer && !extra_command) continue;
    if (reads_clock(i - 1, lab_clock) || reads_clock(i + 1, lab_clock))
      anchors.push_back(calls[i].at);
  }
  const auto apart = [](const auto& at) { return !at.empty() && at.back() - at.front() > 100us; };
  // OpenCL's host timer keeps pace with lab::Clock, so one reading of the two together is enough.
  return apart(anchors) || (!anchors.empty() && apart(timer_calls));
}

Errors errors_of(const judge::Run& run) {
  const std::vector<trace::CommandId> uploads = uploads_of_run(run);
  const std::vector<double> given = run.answer("ends_ns");
  const std::size_t count = run.plan.job.chunks.size();
  const auto end = [&](std::size_t i) { return ns(run.trace.commands[uploads[i]].timing.ran.end); };
  const auto spread = static_cast<double>(run.plan.job.host_step_ns * (count - 1));
  if (uploads.size() != count || end(count - 1) - end(0) < 0.9 * spread) {
    return {"Put run() back as it was, with one upload and one host step for each chunk."};
  }
  if (given.size() != count ||
      !std::all_of(given.begin(), given.end(), [](double time) { return std::isfinite(time); })) {
    return {fmt::format("The answer \"ends_ns\" should be {} times, one for each upload.", count)};
  }
  Errors errors;
  for (std::size_t i = 0; i < count; ++i) {
    errors.each.push_back(given[i] - end(i));
    if (std::abs(errors.each[i]) > std::abs(errors.each[errors.worst])) errors.worst = i;
  }
  if (std::abs(errors.each[errors.worst]) <= limit_ns(run) && !has_anchors(run)) {
    return {
        "The times are right, but the exercise took no two anchors to calculate them from. Read "
        "the device's clock between two readings of lab::Clock, both before run() and after it."};
  }
  return errors;
}

std::string advice_on_gaps(const judge::Run& run) {
  const auto is_timer = [](const trace::Call& call) {
    return call.kind == trace::CallKind::read_clock && call.value == opencl_timer;
  };
  if (run.plan.profile.clock.host_timer && std::ranges::none_of(run.trace.calls, is_timer)) {
    return "This device has clGetDeviceAndHostTimer, which takes less time than an enqueue call. "
           "Use a marker only if that function fails.";
  }
  return "An anchor's error depends on the gap between its two readings of lab::Clock. Make only "
         "one OpenCL call in that gap, use a timestamp that is recorded during that call, and keep "
         "the best of many samples.";
}

std::string likely_cause(const judge::Run& run, const std::vector<double>& errors) {
  if (std::abs(errors.front()) > ns(100ms)) {
    return run.plan.profile.clock.host_timer
               ? "Your times are on a different clock. The host timer of clGetDeviceAndHostTimer "
                 "has its own zero, so read lab::Clock yourself."
               : "clGetDeviceAndHostTimer fails on this device, so use a marker. Which of its "
                 "timestamps is recorded during the enqueue call?";
  }
  if (!has_anchors(run)) {
    return "The host cannot see the exact moment when a command ends. Convert the END timestamp "
           "with two anchors. An anchor is a reading of the device's clock between two readings of "
           "lab::Clock.";
  }
  if (std::abs(errors.back() - errors.front()) > limit_ns(run)) {
    return fmt::format(
        "The error grows over time, from {:.0f} ns to {:.0f} ns, so the clock drift is not "
        "corrected. That needs two accurate anchors, far apart in time.",
        errors.front(), errors.back());
  }
  return advice_on_gaps(run);
}

void expect_times(bool host_timer) {
  for (const judge::Run* run : judge::timed_runs()) {
    if (run->plan.profile.clock.host_timer != host_timer) continue;
    const Errors errors = errors_of(*run);
    if (!errors.fault.empty()) return judge::fail(*run, errors.fault);
    const double error = errors.each[errors.worst];
    if (std::abs(error) <= limit_ns(*run)) continue;
    judge::fail(
        *run,
        fmt::format(
            "Your time for the end of upload {} is {:.0f} ns too {}, and the limit is {} ns. {}",
            errors.worst, std::ceil(std::abs(error)), error > 0 ? "late" : "early", limit_ns(*run),
            likely_cause(*run, errors.each)));
  }
}

}  // namespace

judge::Lesson judge::lesson(Random& random) {
  return {.kernels = {},
          .chunks = 8,
          .has_output = false,
          .runs = {{.profile = profile("drifting_clock")},
                   random_clock("slow", true, -1, random),
                   random_clock("fast_without", false, +1, random),
                   random_clock("slow_without", false, -1, random),
                   quiet("quiet", true, random),
                   quiet("quiet_without", false, random)},
          .shape = add_host_work};
}

TEST(ClockCalibration, safety) { judge::expect_safe(); }

TEST(ClockCalibration, with_timer) { expect_times(true); }

TEST(ClockCalibration, without_timer) { expect_times(false); }

TEST(ClockCalibration, bound) {
  std::string margins;
  for (const judge::Run* run : judge::all_runs()) {
    const Errors errors = errors_of(*run);
    if (!errors.fault.empty()) return judge::fail(*run, errors.fault);
    const std::vector<double> bound = run->answer("error_ns");
    if (bound.size() != 1) return judge::fail(*run, "There is no answer for \"error_ns\".");
    const double worst = std::abs(errors.each[errors.worst]);
    // Both clocks count whole nanoseconds.
    if (!(worst <= bound[0] + 1)) {
      judge::fail(*run,
                  fmt::format("Your bound of {:.0f} ns does not hold: upload {} is wrong by {:.0f} "
                              "ns. Does the bound cover half of each anchor's gap, and a tick of "
                              "the device's clock? And was the timestamp recorded inside that gap?",
                              bound[0], errors.worst, worst));
    } else if (!run->plan.timed && bound[0] > quiet_limit_ns) {
      judge::fail(
          *run, fmt::format(
                    "Your bound is {:.0f} ns, but no call is delayed here, so the limit is {} ns. "
                    "Compute the bound from the gaps that you measured, and not from a constant.",
                    std::ceil(bound[0]), quiet_limit_ns));
    } else if (bound[0] > limit_ns(*run)) {
      judge::fail(*run, fmt::format("Your bound of {:.0f} ns holds, but the limit is {} ns. {}",
                                    std::ceil(bound[0]), limit_ns(*run), advice_on_gaps(*run)));
    }
    margins += fmt::format("{}{:.0f} of {:.0f} ns", margins.empty() ? "" : ", ", worst, bound[0]);
  }
  judge::remark("Your largest error on each clock, compared with your bound: " + margins + ".");
}
