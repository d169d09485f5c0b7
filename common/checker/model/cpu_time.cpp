#include "model/cpu_time.hpp"

#include <algorithm>

#include "trace/timing.hpp"

namespace overlap::model {
namespace {

// Adds a wait or declared work that took `length`.
void add_blocking_call(CpuTime& cpu, const trace::Trace& trace, const Profile& profile,
                       const trace::Call& begun, Time length) {
  if (begun.kind == trace::CallKind::callback) return;
  if (begun.kind != trace::CallKind::host_work) {
    cpu.waits += std::min(length, profile.wait_spin + profile.wake_cost);
  } else if (trace::is_sleep(trace.host_work[begun.subject])) {
    cpu.sleeps += profile.sleep_cpu;
  } else {
    cpu.work += length;
  }
}

}  // namespace

CpuTime cpu_time(const trace::Trace& trace, const Profile& profile, trace::CallId first,
                 trace::CallId end) {
  using enum trace::CallKind;
  CpuTime cpu;
  end = std::min(end, static_cast<trace::CallId>(trace.calls.size()));
  Time spun_until = first < end ? trace.calls[first].at : Time{};
  for (trace::CallId id = first; id < end; ++id) {
    const trace::Call& call = trace.calls[id];
    if (call.kind == resume) {
      const trace::Call& begun = trace.calls[call.subject];
      add_blocking_call(cpu, trace, profile, begun, trace::resumed_interval(trace, call).length());
    } else if (call.kind == callback) {
      const Time since = std::max(spun_until, trace.calls[trace.commands[call.subject].call].at);
      if (profile.callbacks_spin) cpu.callbacks += call.at - since;
      spun_until = call.at;
    } else if (id > first) {
      // Only a wait, work or a callback lets time pass, so any other gap is the previous call's.
      const trace::Call& previous = trace.calls[id - 1];
      (previous.kind == poll ? cpu.polls : cpu.calls) += call.at - previous.at;
    }
  }
  return cpu;
}

}  // namespace overlap::model
