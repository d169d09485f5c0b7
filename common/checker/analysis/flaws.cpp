#include "analysis/flaws.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/bottleneck.hpp"
#include "analysis/sort_by.hpp"

namespace overlap::analysis {
namespace {

using trace::Access;
using trace::Command;
using trace::none;

template <class Matches>
trace::BufferId shared_buffer(const Command& earlier, const Command& later, Matches matches) {
  for (const Access& first : earlier.accesses) {
    for (const Access& second : later.accesses) {
      if (first.buffer == second.buffer && matches(first, second) &&
          trace::first_common(first.region, second.region)) {
        return first.buffer;
      }
    }
  }
  return none;
}

// Whether `later` reads what `earlier` wrote, so that no schedule could run them concurrently.
bool consumes(const Command& earlier, const Command& later) {
  return none != shared_buffer(earlier, later, [](const Access& first, const Access& second) {
           return first.writes && (!second.writes || !second.exact);
         });
}

// Classifies the `delay` of `held`. `blocker` is the last command before it on the critical path
// that uses an engine.
std::optional<Flaw::Kind> flaw_kind(const Trace& trace, CommandId blocker, CommandId held,
                                    const Delay& delay) {
  switch (delay.reason) {
    case Delay::Reason::late_flush:
      return Flaw::Kind::late_flush;
    case Delay::Reason::host_work:
      return Flaw::Kind::host_work;
    case Delay::Reason::host_calls:
      return Flaw::Kind::host_calls;
    case Delay::Reason::engine_order:
      return Flaw::Kind::issue_order;
    case Delay::Reason::engine_busy:
      if (is_map_behind_kernels(trace.commands[held]) &&
          trace.commands[delay.command].kind == trace::CommandKind::kernel)
        return Flaw::Kind::serial_driver;
      return std::nullopt;
    case Delay::Reason::host_pageable:
      return std::nullopt;
    default:
      break;
  }
  if (blocker == none) return std::nullopt;
  const Command& earlier = trace.commands[blocker];
  const Command& later = trace.commands[held];
  const bool same_stage = stage_of(earlier) == stage_of(later);
  const bool host_waited =
      delay.reason == Delay::Reason::host_wait || delay.reason == Delay::Reason::host_callback;
  if (host_waited && (same_stage || !consumes(earlier, later))) return Flaw::Kind::host_wait;
  if (same_stage) return std::nullopt;
  if (consumes(earlier, later)) {
    return earlier.timing.engine == later.timing.engine ? std::nullopt
                                                        : std::optional{Flaw::Kind::fed_late};
  }
  switch (delay.reason) {
    case Delay::Reason::queue_order:
      return later.queue != none && trace.queues[later.queue].out_of_order
                 ? Flaw::Kind::barrier
                 : Flaw::Kind::shared_queue;
    case Delay::Reason::event:
      return reused_buffer(earlier, later) != none ? Flaw::Kind::slot_in_use
                                                   : Flaw::Kind::needless_event;
    default:
      return delay.command == none ? std::nullopt : std::optional{Flaw::Kind::serial_driver};
  }
}

// How long, after `since`, the engine of `held` was idle because the engine of `feeder` was working
// on later chunks. A command counts as part of a later chunk if it was enqueued after `held`, or if
// `held` was next to run and does not need it.
Time time_fed_late(const Trace& trace, const DelayAnalysis& delays, CommandId feeder,
                   CommandId held, Time since) {
  constexpr std::size_t most_needed = 8;
  const Time next_since = trace.commands[held].timing.ran.start - delays.idle_before(held, since);
  std::vector<CommandId> needed{held};
  Time early{};
  for (CommandId id = feeder; id != none; id = delays.previous_on_engine(id)) {
    const Command& command = trace.commands[id];
    if (command.timing.ran.start < since) break;
    if (id < held) {
      if (command.timing.ran.start < next_since || needed.size() > most_needed) continue;
      const auto needs = [&](CommandId user) { return consumes(command, trace.commands[user]); };
      if (std::ranges::any_of(needed, needs)) {
        needed.push_back(id);
        continue;
      }
    }
    if (command.kind == trace.commands[feeder].kind) early += command.timing.ran.length();
  }
  return std::min(early, delays.idle_since(held, since));
}

// When the engine of `id` last ended a command of the same stage.
Time end_of_previous_in_stage(const Trace& trace, const DelayAnalysis& delays, CommandId id,
                              Time start) {
  const std::optional<Stage> stage = stage_of(trace.commands[id]);
  do {
    id = delays.previous_on_engine(id);
  } while (id != none && stage_of(trace.commands[id]) != stage);
  return id == none ? start : trace.commands[id].timing.ran.end;
}

class FlawFinder {
 public:
  FlawFinder(const CheckContext& context, const DelayAnalysis& delays, Time start)
      : context_(context), trace_(context.trace), delays_(delays), start_(start) {}

  std::vector<Flaw> run() {
    CommandId blocker = none;
    Delay link{Delay::Reason::engine_busy};
    for (const Step& step : delays_.critical_path()) {
      // Of several delays through markers and barriers, keep the host's, or else a wait list's.
      if (step.delay.reason >= link.reason) link = step.delay;
      if (!stage_of(trace_.commands[step.command])) continue;
      examine(blocker, step.command, link);
      blocker = step.command;
      link = {Delay::Reason::engine_busy};
    }
    std::vector<Flaw> flaws;
    for (const auto& group : groups_) flaws.push_back(group.second);
    sort_by(flaws, [](const Flaw& flaw) { return -flaw.lost.count(); });
    return flaws;
  }

 private:
  // Whether a single copy engine changes from downloading to uploading, or the reverse.
  [[nodiscard]] bool changes_direction(CommandId blocker, CommandId held) const {
    if (blocker == none) return false;
    const Command& earlier = trace_.commands[blocker];
    const Command& later = trace_.commands[held];
    return earlier.timing.engine == trace::Engine::copy &&
           later.timing.engine == trace::Engine::copy && stage_of(earlier) != stage_of(later);
  }

  // The host has to wait for a map before it uses the memory and enqueues the unmap.
  [[nodiscard]] bool waits_for_own_map(CommandId held, CallId wait) const {
    const CommandId map = trace_.commands[held].map;
    return map != none && trace_.commands[map].call < wait && context_.order.known(map) >= wait;
  }

  void examine(CommandId blocker, CommandId held, Delay link) {
    // After a change of direction the engine was busy until the command started. The question is
    // why the command did not use the engine's earlier idle time.
    const bool turns =
        link.reason != Delay::Reason::engine_order && changes_direction(blocker, held);
    if (turns && link.reason == Delay::Reason::engine_busy) {
      const Time since = end_of_previous_in_stage(trace_, delays_, held, start_);
      const bool was_ready =
          2 * delays_.idle_while_ready(held, since) > delays_.idle_since(held, since);
      link = delays_.own_delay(held);
      if (was_ready && link.reason != Delay::Reason::late_flush)
        link = {Delay::Reason::driver, blocker};
      if (link.command != none && stage_of(trace_.commands[link.command])) blocker = link.command;
    }
    const std::optional<Flaw::Kind> kind = flaw_kind(trace_, blocker, held, link);
    if (!kind || blocker == held || link.command == held) return;
    if (*kind == Flaw::Kind::host_wait && waits_for_own_map(held, link.call)) return;
    const Time lost = time_lost(*kind, blocker, held, link, turns);
    if (lost == Time{} && *kind == Flaw::Kind::fed_late) return;

    CheckContext::Key key{static_cast<std::uint64_t>(*kind)};
    if (link.call == none) {
      key[1] = context_.command_key(held);
      key[2] = blocker == none ? 0 : context_.command_key(blocker);
    } else if (*kind != Flaw::Kind::host_calls) {
      key[1] = context_.site_key(trace_.calls[link.call].site);
    }
    Flaw& group = groups_[key];
    // The first occurrence is the example, unless a later one costs twice as much as all before it.
    if (group.count == 0 || lost > 2 * group.lost) {
      group = {*kind, held, blocker, link.call, group.lost, group.count};
    }
    group.lost += lost;
    ++group.count;
  }

  Time time_lost(Flaw::Kind kind, CommandId blocker, CommandId held, const Delay& link,
                 bool turns) {
    const trace::Interval ran = trace_.commands[held].timing.ran;
    if (kind == Flaw::Kind::late_flush) {
      return delays_.idle_while_ready(held, std::exchange(last_flushed_, ran.start));
    }
    if (kind == Flaw::Kind::fed_late) {
      return time_fed_late(trace_, delays_, blocker, held, std::exchange(last_fed_, ran.start));
    }
    if (turns)
      return delays_.idle_since(held, end_of_previous_in_stage(trace_, delays_, held, start_));
    // A map on the compute engine blocks kernels for as long as it runs.
    if (link.reason == Delay::Reason::engine_busy) return ran.length();
    return delays_.idle_before(link.reason == Delay::Reason::engine_order ? link.command : held,
                               start_);
  }

  const CheckContext& context_;
  const Trace& trace_;
  const DelayAnalysis& delays_;
  Time start_;
  // Where counting stopped last, so that no idle time is counted twice for one kind of flaw.
  Time last_flushed_ = start_;
  Time last_fed_ = start_;
  std::map<CheckContext::Key, Flaw> groups_;
};

}  // namespace

trace::BufferId reused_buffer(const Command& earlier, const Command& later) {
  return shared_buffer(earlier, later, [](const Access& first, const Access& second) {
    return second.writes && first.buffer != trace::host_memory;
  });
}

std::vector<Flaw> find_flaws(const CheckContext& context, const DelayAnalysis& delays, Time start) {
  return FlawFinder(context, delays, start).run();
}

}  // namespace overlap::analysis
