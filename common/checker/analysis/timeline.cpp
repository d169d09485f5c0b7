#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/checks.hpp"

namespace overlap::analysis {
namespace {

using namespace std::chrono_literals;
using trace::Command;
using trace::none;

// Timestamps have a resolution of up to a microsecond, and each engine has its own counter.
constexpr Time timestamp_slack = 5us;

// Drivers often give inaccurate timestamps to commands that do no work.
bool has_reliable_timestamps(const Command& command) {
  return command.timing.outcome == trace::Completion::complete && command.queue != none &&
         command.timing.engine != trace::Engine::no_engine &&
         command.timing.stamps != trace::Timestamps{};
}

class TimelineChecker {
 public:
  explicit TimelineChecker(CheckContext& context)
      : context_(context), trace_(context.trace), last_to_end_(trace_.commands.size(), none) {}

  void run() {
    for (CommandId id = 0; id < trace_.commands.size(); ++id) {
      const CommandId earlier = last_awaited(id);
      const bool reliable = has_reliable_timestamps(trace_.commands[id]);
      last_to_end_[id] = reliable ? id : earlier;
      if (reliable) check(id, earlier);
    }
  }

 private:
  [[nodiscard]] const trace::Timestamps& stamps(CommandId id) const {
    return trace_.commands[id].timing.stamps;
  }
  [[nodiscard]] std::uint32_t device(CommandId id) const {
    const trace::QueueId queue = trace_.commands[id].queue;
    return queue == none ? none : trace_.queues[queue].device;
  }

  // Of the commands on the same clock that this one awaits, the one that claims to end last.
  [[nodiscard]] CommandId last_awaited(CommandId id) const {
    CommandId last = none;
    if (context_.order.failed(id)) return last;
    for (const CommandId predecessor : context_.order.graph().predecessors(id)) {
      const CommandId other = last_to_end_[predecessor];
      if (other == none || device(other) != device(id)) continue;
      if (last == none || stamps(other).end > stamps(last).end) last = other;
    }
    return last;
  }

  void check(CommandId id, CommandId earlier) {
    const Labels& labels = context_.labels;
    const trace::Timestamps& own = stamps(id);
    const Time backwards =
        std::max({own.queued - own.submit, own.submit - own.start, own.start - own.end});
    if (backwards > timestamp_slack) {
      add([&] {
        return MessageParts{
            fmt::format(
                "the timestamps of {} run backwards by {}: queued, submit, start and end must "
                "come in that order.",
                labels.command_at(id), time_text(backwards)),
            "Time this work with the host's clock.",
            {id}};
      });
    }
    if (earlier == none || stamps(earlier).end - own.start <= timestamp_slack) return;
    if (own == stamps(earlier)) {
      add([&] {
        return MessageParts{
            fmt::format("{} has exactly the timestamps of {}, which it must follow.",
                        labels.command_at(id), labels.command_at(earlier)),
            "They are one event's, read twice: see whether the later command ran at all.",
            {earlier, id}};
      });
    } else {
      add([&] {
        const bool one_queue = trace_.commands[id].queue == trace_.commands[earlier].queue;
        return MessageParts{
            fmt::format(
                "by its timestamps, {} starts {} before the end of {}, which it must follow{}.",
                labels.command_at(id), time_text(stamps(earlier).end - own.start),
                labels.command_at(earlier), one_queue ? " on their queue" : ""),
            "The lengths may still be right, but take no elapsed time or overlap from these "
            "timestamps.",
            {earlier, id}};
      });
    }
  }

  template <class Describe>
  void add(const Describe& describe) {
    context_.add(FindingKind::bad_timeline, Severity::warning, {}, [&] {
      MessageParts message = describe();
      if (!std::exchange(reported_any_, true)) message.fix += uneven_transfers();
      return message;
    });
  }

  // Uneven durations can be real, so report them only if the timestamps are already suspect.
  [[nodiscard]] std::string uneven_transfers() const {
    constexpr int uneven = 10;
    std::map<std::pair<trace::CommandKind, std::uint64_t>, std::pair<Time, Time>> lengths;
    for (const Command& command : trace_.commands) {
      const bool transfer = command.kind == trace::CommandKind::upload ||
                            command.kind == trace::CommandKind::download;
      if (!transfer || !has_reliable_timestamps(command)) continue;
      const Time length = command.timing.stamps.end - command.timing.stamps.start;
      auto& range =
          lengths.try_emplace({command.kind, command.amount}, length, length).first->second;
      range = {std::min(range.first, length), std::max(range.second, length)};
    }
    for (const auto& [key, range] : lengths) {
      if (range.first > timestamp_slack && range.second / uneven > range.first) {
        return fmt::format(
            " Equal {}s last from {} to {}, so some include waiting, and do not show the "
            "bandwidth.",
            name(key.first), time_text(range.first), time_text(range.second));
      }
    }
    return {};
  }

  CheckContext& context_;
  const Trace& trace_;
  std::vector<CommandId> last_to_end_;  // The command itself, or the one that a marker stands for.
  bool reported_any_ = false;
};

}  // namespace

void check_timeline(CheckContext& context) { TimelineChecker(context).run(); }

}  // namespace overlap::analysis
