#include <fmt/format.h>

#include <algorithm>

#include "analysis/checks.hpp"
#include "analysis/races.hpp"
#include "analysis/use_index.hpp"

namespace overlap::analysis {
namespace {

std::uint8_t sub_buffer_role(bool sub_buffer, bool writes) {
  return static_cast<std::uint8_t>((sub_buffer ? 2 : 0) + (writes ? 1 : 0));
}

// The accesses to buffers that are used both directly and through sub-buffers, in the order in
// which their commands may start. Maps have a stricter rule of their own.
std::vector<Use> parent_and_child_uses(const CheckContext& context) {
  const Trace& trace = context.trace;
  constexpr std::uint8_t directly = 1, through_child = 2, both_ways = directly | through_child;
  std::vector<std::uint8_t> used(trace.buffers.size());
  for (const trace::Command& command : trace.commands) {
    for (const trace::Access& access : command.accesses) {
      if (access.buffer == trace::host_memory) continue;
      used[access.buffer] |= access.sub_buffer ? through_child : directly;
    }
  }
  std::vector<Use> uses;
  if (std::ranges::count(used, both_ways) == 0) return uses;
  for (const CommandId id : context.order.sequence()) {
    const trace::Command& command = trace.commands[id];
    if (command.kind == trace::CommandKind::map || command.kind == trace::CommandKind::unmap ||
        context.order.failed(id)) {
      continue;
    }
    for (const trace::Access& access : command.accesses) {
      if (access.buffer == trace::host_memory || used[access.buffer] != both_ways) continue;
      if (access.region.width == 0) continue;
      const std::uint8_t role = sub_buffer_role(access.sub_buffer, access.writes);
      uses.push_back(
          {.access = &access, .command = id, .until = id, .role = role, .whole_buffer = true});
    }
  }
  return uses;
}

// Returns whether it added a finding.
bool add_parent_child_race(CheckContext& context, const Use& a, const Use& b) {
  const bool proven = is_certain(*a.access) && is_certain(*b.access);
  // The check of shared bytes has then said as much already.
  if (trace::first_common(a.access->region, b.access->region) &&
      (!proven || sharing(*a.access, *b.access) == Sharing::certain)) {
    return false;
  }
  const Labels& labels = context.labels;
  const CommandId first = std::min(a.command, b.command);
  const CommandId second = std::max(a.command, b.command);
  context.add(
      proven ? FindingKind::race : FindingKind::possible_race,
      proven ? Severity::error : Severity::warning,
      {context.command_key(first), context.command_key(second)}, [&] {
        const bool a_is_child = a.access->sub_buffer;
        return MessageParts{
            fmt::format(
                "{} may use {} while {} uses a sub-buffer of it. One of them {}, and no event "
                "orders them.",
                labels.command_at((a_is_child ? b : a).command), labels.buffer(a.access->buffer),
                labels.command_at((a_is_child ? a : b).command), proven ? "writes" : "may write"),
            fmt::format(
                "OpenCL leaves that undefined even for different bytes. Give both commands "
                "sub-buffers that do not overlap, or put the event of {} in the wait list of {}.",
                labels.command(first), labels.command(second)),
            {first, second}};
      });
  return true;
}

}  // namespace

void check_sub_buffers(CheckContext& context) {
  const std::vector<Use> uses = parent_and_child_uses(context);
  if (uses.empty()) return;
  UseIndex index(context.trace, context.order, uses);
  CommandId reported = trace::none;
  for (const Use& use : uses) {
    for (const bool writes : {true, false}) {
      if (use.command == reported || (!writes && !use.access->writes)) continue;
      const Use* other = index.find(use, sub_buffer_role(!use.access->sub_buffer, writes));
      if (other != nullptr && add_parent_child_race(context, *other, use)) reported = use.command;
    }
  }
}

}  // namespace overlap::analysis
