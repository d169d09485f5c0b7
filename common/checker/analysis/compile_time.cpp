#include "analysis/compile_time.hpp"

#include <algorithm>
#include <set>

#include "analysis/intervals.hpp"

namespace overlap::analysis {
namespace {

// Some drivers finish compiling a kernel only when it is first launched with a certain size.
Intervals compile_periods(const Trace& trace) {
  Intervals periods;
  for (const trace::Compilation& each : trace.compilations) periods.push_back(each.time);
  std::set<std::pair<std::uint64_t, trace::KernelId>> launched;
  for (const trace::Command& command : trace.commands) {
    if (command.kernel == trace::none || !ran_in(command, {})) continue;
    const trace::Timing& timing = command.timing;
    if (!launched.insert({command.amount, command.kernel}).second) continue;
    const Time held = timing.stamps.start - timing.stamps.submit;
    if (timing.stamps.submit != Time{} && held > std::chrono::milliseconds(1)) {
      periods.push_back({timing.ran.start - held, timing.ran.start});
    }
  }
  return unite(std::move(periods));
}

Intervals gaps_between_commands(const Trace& trace, Window window) {
  Intervals busy;
  for (const trace::Command& command : trace.commands) {
    if (command.timing.engine != trace::Engine::no_engine && ran_in(command, window)) {
      busy.push_back(command.timing.ran);
    }
  }
  busy = unite(std::move(busy));
  Intervals gaps;
  for (std::size_t i = 1; i < busy.size(); ++i) gaps.push_back({busy[i - 1].end, busy[i].start});
  return gaps;
}

}  // namespace

std::optional<Trace> without_compile_time(const Trace& trace, Window window) {
  if (trace.simulated()) return std::nullopt;
  const Intervals periods = compile_periods(trace);
  if (periods.empty()) return std::nullopt;
  const Intervals cuts = intersect(periods, gaps_between_commands(trace, window));
  if (cuts.empty()) return std::nullopt;

  std::vector<Time> cut_before{Time{}};
  for (const trace::Interval& cut : cuts) cut_before.push_back(cut_before.back() + cut.length());
  const auto shift = [&](Time& time) {
    const auto next = std::ranges::upper_bound(cuts, time, {}, &trace::Interval::end);
    if (next != cuts.end()) time = std::min(time, next->start);
    time -= cut_before[next - cuts.begin()];
  };
  const auto shift_both = [&](trace::Interval& interval) {
    shift(interval.start);
    shift(interval.end);
  };
  Trace result = trace;
  for (trace::Call& call : result.calls) shift(call.at);
  for (trace::Command& command : result.commands) shift_both(command.timing.ran);
  for (trace::Compilation& each : result.compilations) shift_both(each.time);
  return result;
}

}  // namespace overlap::analysis
