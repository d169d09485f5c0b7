#include "trace/timing.hpp"

#include <algorithm>

namespace overlap::trace {

Engine natural_engine(const Command& command) {
  switch (command.kind) {
    case CommandKind::upload:
      return Engine::upload;
    case CommandKind::download:
      return Engine::download;
    case CommandKind::kernel:
    case CommandKind::copy:
    case CommandKind::fill:
      return Engine::compute;
    case CommandKind::map:
      return command.amount == 0 ? Engine::no_engine : Engine::download;
    case CommandKind::unmap:
      return command.amount == 0 ? Engine::no_engine : Engine::upload;
    default:
      return Engine::no_engine;
  }
}

bool is_sleep(const HostWork& work) {
  return work.label == "sleep" && work.copied == 0 && work.accesses.empty();
}

bool is_copy(const HostWork& work) { return work.label == "copy" && work.copied > 0; }

std::int32_t resume_value(const HostWork& work, Time ago) {
  if (!is_copy(work)) return 0;
  return static_cast<std::int32_t>(std::clamp<Time::rep>(ago.count(), 0, INT32_MAX));
}

Interval resumed_interval(const Trace& trace, const Call& resume) {
  const Time start = trace.calls[resume.subject].at;
  return {start, std::max(start, resume.at - Time(resume.value))};
}

namespace {

bool has_timestamps(const Command& command) {
  const Timestamps& stamps = command.timing.stamps;
  return command.queue != none && command.timing.outcome == Completion::complete &&
         stamps.start != Time{} && stamps.end != Time{};
}

// Each bound is a call's time minus its command's first timestamp, so it cannot exceed the true
// shift unless that timestamp is wrong.
Time likely_shift(std::vector<Time>& bounds) {
  constexpr Time plausible = std::chrono::milliseconds(1);
  const auto middle = bounds.begin() + std::ssize(bounds) / 2;
  std::ranges::nth_element(bounds, middle);
  Time shift = *middle;
  for (const Time bound : bounds) {
    if (bound - plausible <= *middle) shift = std::max(shift, bound);
  }
  return shift;
}

// Whether the time from one call to the next is spent in the driver, or in the lab.
bool is_spent_in_calls(const Trace& trace, const Call& from, const Call& to) {
  using enum CallKind;
  const bool blocking = from.kind == enqueue && trace.commands[from.subject].blocking;
  // A new buffer is recorded when its call returns, and is slow to make only from host memory.
  const bool copies_or_pins =
      to.kind == create_buffer &&
      (to.value != 0 || trace.buffers[to.subject].backing != Backing::device);
  return blocking || from.kind == wait || from.kind == finish || from.kind == host_work ||
         to.kind == resume || to.kind == callback || copies_or_pins;
}

}  // namespace

Time own_time_before(const Trace& trace, CallId id) {
  // Longer than an ordinary call into the driver takes.
  constexpr Time shortest = std::chrono::microseconds(50);
  const Call& to = trace.calls[id];
  if (trace.simulated() || id == 0) return to.own;
  const Call& from = trace.calls[id - 1];
  if (to.at - from.at < shortest || is_spent_in_calls(trace, from, to)) return {};
  Time start = from.at;
  if (from.kind == CallKind::enqueue && trace.commands[from.subject].pageable) {
    const Time copied = trace.commands[from.subject].timing.ran.end;
    if (start < copied && copied <= to.at) start = copied;
  }
  Time own = to.at - start;
  for (auto each = std::ranges::lower_bound(trace.compilations, id, {}, &Compilation::before);
       each != trace.compilations.end() && each->before == id && own > Time{}; ++each) {
    own -= each->time.length();
  }
  return own < shortest ? Time{} : own;
}

void place_on_host_clock(Trace& trace) {
  std::vector<std::vector<Time>> bounds(trace.device_count());
  for (const Command& command : trace.commands) {
    if (!has_timestamps(command) || natural_engine(command) == Engine::no_engine) continue;
    const Timestamps& stamps = command.timing.stamps;
    const Time first = stamps.queued == Time{} ? stamps.start : stamps.queued;
    bounds[trace.device_of(command)].push_back(trace.calls[command.call].at - first);
  }
  std::vector<Time> shifts(bounds.size());
  for (std::size_t device = 0; device < bounds.size(); ++device) {
    if (!bounds[device].empty()) shifts[device] = likely_shift(bounds[device]);
  }
  for (Command& command : trace.commands) {
    Timing& timing = command.timing;
    if (has_timestamps(command) && !bounds[trace.device_of(command)].empty()) {
      const Time shift = shifts[trace.device_of(command)];
      timing.engine = natural_engine(command);
      timing.ran = {timing.stamps.start + shift, timing.stamps.end + shift};
    } else if (timing.outcome != Completion::unknown) {
      // Some drivers give markers and maps no timestamps.
      timing.engine = Engine::no_engine;
      timing.ran = {trace.calls[command.call].at, trace.calls[command.call].at};
    }
  }
}

}  // namespace overlap::trace
