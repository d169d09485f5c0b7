#include "analysis/delays.hpp"

#include <algorithm>

#include "analysis/host_time.hpp"
#include "analysis/sort_by.hpp"

namespace overlap::analysis {
namespace {

using namespace std::chrono_literals;
using trace::CallKind;
using trace::none;

// Drivers take about this long to start a command that is ready.
constexpr Time dispatch_time = 20us;

// Whether the callback enqueues a command, or wakes a thread that does.
bool leads_to_enqueue(const Trace& trace, CallId callback) {
  constexpr Time wake_time = 200us;
  CallId next = callback + 1;
  if (trace.calls[next].kind == CallKind::resume && trace.calls[next].subject == callback) ++next;
  return next < trace.calls.size() && trace.calls[next].kind == CallKind::enqueue &&
         trace.calls[next].at - trace.calls[callback].at < wake_time;
}

}  // namespace

DelayAnalysis::DelayAnalysis(const Trace& trace, const trace::Order& order, Window window)
    : trace_(trace),
      order_(order),
      window_(window),
      by_engine_(trace.device_count() * engines),
      previous_(trace.commands.size(), none) {
  for (CommandId id = 0; id < trace.commands.size(); ++id) {
    const trace::Command& command = trace.commands[id];
    if (command.timing.engine == trace::Engine::no_engine || !ran_in(command, window)) continue;
    by_engine_[index_of(command.timing.engine, trace.device_of(command))].push_back(id);
  }
  for (std::vector<CommandId>& ids : by_engine_) {
    sort_by(ids, [this](CommandId id) { return ran(id).start.count(); });
    CommandId last = none;
    for (const CommandId id : ids) {
      previous_[id] = last;
      if (last == none || ran(id).end >= ran(last).end) last = id;
    }
  }
  list_stalls();
}

void DelayAnalysis::add_wait(CallId call, CallId resume, Time since,
                             std::span<const CommandId> awaited) {
  CommandId last = none;
  for (const CommandId id : awaited) {
    if (!ran_in(trace_.commands[id], window_) || ran(id).end <= since) continue;
    if (last == none || ran(id).end > ran(last).end) last = id;
  }
  if (last == none) return;
  const Delay::Reason reason = trace_.calls[call].kind == CallKind::callback
                                   ? Delay::Reason::host_callback
                                   : Delay::Reason::host_wait;
  stalls_.push_back({{since, trace_.calls[resume].at}, {reason, last, call}, resume});
}

void DelayAnalysis::list_stalls() {
  for (const trace::Order::Wait& wait : order_.waits()) {
    if (!window_.holds(wait.call) || wait.resume == none) continue;
    add_wait(wait.call, wait.resume, trace_.calls[wait.call].at, order_.awaited(wait));
  }
  for (const HostPeriod& work : declared_work(trace_, window_)) {
    // A copy that ended while its caller was still making calls held nothing up.
    if (work.time.end < trace_.calls[work.to].at) continue;
    stalls_.push_back({work.time, {Delay::Reason::host_work, none, work.from}, work.to});
  }
  CallId last_action = window_.first;  // The last call that was not a status or clock query.
  for (CallId id = window_.first; id + 1 < trace_.calls.size() && id < window_.end; ++id) {
    const trace::Call& call = trace_.calls[id];
    const bool ends_polling = call.kind == CallKind::poll && id > last_action + 1;
    if (ends_polling || (call.kind == CallKind::callback && leads_to_enqueue(trace_, id))) {
      if (call.value == trace::status::complete) {
        add_wait(id, ends_polling ? id + 1 : id, trace_.calls[last_action].at, {&call.subject, 1});
      }
    } else if (call.kind == CallKind::enqueue) {
      const trace::Command& command = trace_.commands[call.subject];
      const trace::Interval time{call.at, trace_.calls[id + 1].at};
      const trace::Interval moved = command.timing.ran;
      const Time held = std::min(time.end, moved.end) - std::max(time.start, moved.start);
      if (command.pageable && ran_in(command, window_) && held > moved.length() / 2) {
        stalls_.push_back({time, {Delay::Reason::host_pageable, call.subject, id}, id + 1});
      }
    }
    if (call.kind != CallKind::poll && call.kind != CallKind::read_clock) last_action = id;
  }
  sort_by(stalls_, [](const Stall& stall) { return stall.resume; });
  CommandId last = none;
  for (Stall& stall : stalls_) {
    if (stall.delay.command != none) last = stall.delay.command;
    stall.last_awaited = last;
  }
}

const DelayAnalysis::Stall* DelayAnalysis::stall_before(CallId call) const {
  const auto after = std::ranges::upper_bound(stalls_, call, {}, &Stall::resume);
  return after == stalls_.begin() ? nullptr : &*std::prev(after);
}

DelayAnalysis::Moment DelayAnalysis::ready(CommandId id) const {
  Moment latest;
  const auto predecessors = order_.graph().predecessors(id);
  // The wait list comes first, so a tie is blamed on the queue's order, which applies even without
  // the event.
  for (std::size_t i = 0; i < predecessors.size(); ++i) {
    const CommandId other = predecessors[i];
    if (!ran_in(trace_.commands[other], window_) || ran(other).end < latest.at) continue;
    const bool listed = i < trace_.commands[id].waits.size();
    latest = {ran(other).end, {listed ? Delay::Reason::event : Delay::Reason::queue_order, other}};
  }
  return latest;
}

// A real driver may start a command before it is flushed.
Time DelayAnalysis::submitted(CommandId id) const {
  const CallId flush = order_.flushed(id);
  const bool needed = flush != none && trace_.calls[flush].at <= ran(id).start;
  return trace_.calls[needed ? flush : trace_.commands[id].call].at;
}

Delay DelayAnalysis::host_delay(CommandId id, Time device_ready) const {
  const CallId call = trace_.commands[id].call;
  const Time enqueued = trace_.calls[call].at;
  const Time since = std::max(device_ready, trace_.calls[window_.first].at);
  const Stall* stall = stall_before(call);
  const bool stalled = stall != nullptr && stall->time.end >= since &&
                       stall->time.length() >= enqueued - stall->time.end;
  const Time unflushed = submitted(id) - std::max(enqueued, since);
  // A blocking command is flushed by its own call, so the program cannot flush it sooner.
  if (!trace_.commands[id].blocking && unflushed > dispatch_time && unflushed > enqueued - since) {
    return {Delay::Reason::late_flush, none, order_.flushed(id)};
  }
  return stalled ? stall->delay : Delay{Delay::Reason::host_calls, none, call};
}

// A command of any engine of the same device whose end may be what the driver waited for.
CommandId DelayAnalysis::ended_just_before(CommandId id) const {
  const Time start = ran(id).start;
  CommandId last = none;
  const std::size_t first =
      index_of(trace::Engine::no_engine, trace_.device_of(trace_.commands[id]));
  for (const std::vector<CommandId>& ids : std::span(by_engine_).subspan(first, engines)) {
    const auto after = std::ranges::lower_bound(
        ids, start, {}, [this](CommandId other) { return ran(other).start; });
    if (after == ids.begin()) continue;
    const CommandId other = *std::prev(after);
    if (ran(other).end > start || start - ran(other).end > dispatch_time) continue;
    if (last == none || ran(other).end > ran(last).end) last = other;
  }
  return last;
}

Delay DelayAnalysis::of(CommandId id) const {
  const trace::Command& command = trace_.commands[id];
  if (command.kind == trace::CommandKind::user_event) {
    return {Delay::Reason::host_calls, none, order_.freed(id)};
  }
  const Time start = ran(id).start;
  const Time sent = submitted(id);
  Moment latest = ready(id);
  // In a measured trace, commands that are laid out on one engine may have run concurrently.
  if (const CommandId other = previous_[id];
      other != none && ran(other).end <= start && ran(other).end >= latest.at) {
    const Time could_start = std::max(latest.at, sent);
    const bool passed_over = other < id && idle_before(other, could_start) > dispatch_time &&
                             could_start < std::max(ready(other).at, submitted(other));
    latest = {ran(other).end,
              {passed_over ? Delay::Reason::engine_order : Delay::Reason::engine_busy, other}};
  }
  if (start - std::max(latest.at, sent) > dispatch_time) {
    const CommandId other = ended_just_before(id);
    if (other != none || sent <= latest.at || start - sent > sent - std::max(latest.at, Time{})) {
      return {Delay::Reason::driver, other};
    }
  }
  return sent > latest.at ? host_delay(id, latest.at) : latest.delay;
}

Delay DelayAnalysis::own_delay(CommandId id) const {
  const Moment latest = ready(id);
  return submitted(id) > latest.at ? host_delay(id, latest.at) : latest.delay;
}

Delay DelayAnalysis::root_of(CommandId id) const {
  constexpr int most_steps = 16;
  Delay delay = of(id);
  for (int step = 0; step < most_steps; ++step) {
    if (delay.reason != Delay::Reason::event && delay.reason != Delay::Reason::queue_order) break;
    const trace::Command& link = trace_.commands[delay.command];
    if (link.timing.engine != trace::Engine::no_engine || link.queue == none) break;
    delay = of(delay.command);
  }
  return delay;
}

Time DelayAnalysis::idle_before(CommandId id, Time since) const {
  if (previous_[id] != none) since = std::max(since, ran(previous_[id]).end);
  return std::max(Time{}, ran(id).start - since);
}

Time DelayAnalysis::idle_since(CommandId id, Time since) const {
  Time idle{};
  for (; id != none && ran(id).start > since; id = previous_[id]) idle += idle_before(id, since);
  return idle;
}

Time DelayAnalysis::idle_while_ready(CommandId id, Time since) const {
  return idle_since(id, std::max({since, ready(id).at, trace_.calls[trace_.commands[id].call].at}));
}

std::vector<Step> DelayAnalysis::critical_path() const {
  CommandId id = none;
  for (const std::vector<CommandId>& ids : by_engine_) {
    for (const CommandId other : ids) {
      if (id == none || ran(other).end > ran(id).end) id = other;
    }
  }
  std::vector<Step> path;
  // Wrong timestamps could make the path a cycle.
  std::vector<bool> visited(trace_.commands.size());
  while (id != none && !visited[id]) {
    visited[id] = true;
    const Delay delay = of(id);
    path.push_back({id, delay});
    if (delay.command != none) {
      id = delay.command;
    } else if (delay.reason == Delay::Reason::driver && ready(id).at >= submitted(id)) {
      id = ready(id).delay.command;
    } else {
      // The host delayed it, so the path continues with the command that the host last waited for.
      const Stall* stall = stall_before(delay.call == none ? trace_.commands[id].call : delay.call);
      id = stall == nullptr ? none : stall->last_awaited;
    }
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace overlap::analysis
