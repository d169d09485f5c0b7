#include "analysis/host_time.hpp"

#include <algorithm>

#include "trace/timing.hpp"

namespace overlap::analysis {

std::vector<HostPeriod> declared_work(const Trace& trace, Window window) {
  std::vector<HostPeriod> periods;
  for (CallId id = 0; id < trace.calls.size() && !trace.host_work.empty(); ++id) {
    const trace::Call& call = trace.calls[id];
    if (call.kind != trace::CallKind::resume || !window.holds(call.subject)) continue;
    const trace::Call& begun = trace.calls[call.subject];
    if (begun.kind != trace::CallKind::host_work) continue;
    if (trace::is_sleep(trace.host_work[begun.subject])) continue;
    periods.push_back({call.subject, id, trace::resumed_interval(trace, call)});
  }
  return periods;
}

std::vector<HostPeriod> own_work(const Trace& trace, Window window) {
  std::vector<HostPeriod> periods;
  if (trace.simulated() && !trace.traits.counts_own_time) return periods;
  for (CallId id = window.first; id + 1 < trace.calls.size() && id < window.end; ++id) {
    const trace::Call& to = trace.calls[id + 1];
    if (trace.calls[id].kind == trace::CallKind::poll && to.kind == trace::CallKind::poll) continue;
    const Time own = trace::own_time_before(trace, id + 1);
    if (own > Time{}) periods.push_back({id, id + 1, {to.at - own, to.at}});
  }
  return periods;
}

std::vector<HostPeriod> buffer_creation(const Trace& trace, Window window) {
  std::vector<HostPeriod> periods;
  for (CallId id = window.first; id + 1 < trace.calls.size() && id < window.end; ++id) {
    const trace::Call& call = trace.calls[id];
    if (call.kind != trace::CallKind::create_buffer || id == 0) continue;
    if (call.value == 0 && trace.buffers[call.subject].backing == trace::Backing::device) continue;
    // The model charges the time after the record, and a real driver has taken it before.
    const trace::Call& next = trace.calls[id + 1];
    const trace::Interval time = trace.simulated()
                                     ? trace::Interval{call.at, next.at - next.own}
                                     : trace::Interval{trace.calls[id - 1].at, call.at};
    periods.push_back({id, id + 1, time});
  }
  return periods;
}

std::vector<HostPeriod> clipped(std::vector<HostPeriod> periods, trace::Interval extent) {
  for (HostPeriod& period : periods) {
    period.time = {std::max(period.time.start, extent.start),
                   std::min(period.time.end, extent.end)};
  }
  std::erase_if(periods, [](const HostPeriod& period) { return period.time.length() <= Time{}; });
  return periods;
}

Intervals times_of(const std::vector<HostPeriod>& periods) {
  Intervals times;
  times.reserve(periods.size());
  for (const HostPeriod& period : periods) times.push_back(period.time);
  return unite(std::move(times));
}

}  // namespace overlap::analysis
