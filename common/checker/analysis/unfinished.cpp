#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/checks.hpp"
#include "base/text.hpp"

namespace overlap::analysis {
namespace {

// Many programs end with the unmap of their pinned memory, and a marker gives a device no work.
// A download that is never awaited is a host-race.
bool keeps_device_busy(const trace::Command& command) {
  using enum trace::CommandKind;
  return std::ranges::count(std::array{upload, kernel, copy, fill, map}, command.kind) > 0;
}

}  // namespace

void check_unfinished(CheckContext& context) {
  const Trace& trace = context.trace;
  // The host may have learnt of a command's end in a way that is not recorded.
  const bool all_recorded =
      !trace.traits.hidden_order && (trace.simulated() || trace.unchecked.empty());
  if (!trace.ended || !all_recorded) return;
  // The same missing wait often causes both.
  if (context.has(FindingKind::host_race, Severity::error)) return;
  std::vector<CommandId> running;
  for (const CommandId id : context.order.sequence()) {
    const bool ended = context.order.known(id) != trace::none || context.order.failed(id);
    if (!ended && keeps_device_busy(trace.commands[id])) running.push_back(id);
  }
  if (running.empty()) return;
  context.add(FindingKind::unfinished, Severity::warning, {}, [&] {
    const std::size_t others = running.size() - 1;
    return MessageParts{
        fmt::format("the program exited without waiting for {}{}.",
                    context.labels.command_at(running.back()),
                    others > 0 ? " and " + counted(others, "earlier command") : ""),
        "Some drivers crash or hang if they are unloaded while a command is running. Releasing a "
        "queue does not wait, so call clFinish on every queue before the program ends.",
        {running.back()}};
  });
}

}  // namespace overlap::analysis
