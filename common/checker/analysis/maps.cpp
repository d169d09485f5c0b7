#include <fmt/format.h>

#include <algorithm>

#include "analysis/checks.hpp"
#include "analysis/races.hpp"
#include "analysis/use_index.hpp"

namespace overlap::analysis {
namespace {

using trace::Access;
using trace::CommandKind;
using trace::none;

// How a command uses a buffer. This is its role in the UseIndex.
enum UseKind : std::uint8_t { plain_read, plain_write, read_map, write_map };

// The uses of the buffers that are ever mapped. A map's use lasts until its unmap.
std::vector<Use> uses_of_mapped_buffers(const Trace& trace, const trace::Order& order) {
  std::vector<bool> mapped(trace.buffers.size());
  std::vector<CommandId> unmap_of;
  for (CommandId id = 0; id < trace.commands.size(); ++id) {
    const trace::Command& command = trace.commands[id];
    if (command.kind == CommandKind::unmap && command.map != none) unmap_of[command.map] = id;
    if (command.kind != CommandKind::map) continue;
    unmap_of.resize(trace.commands.size(), none);
    for (const Access& access : command.accesses) {
      if (access.buffer != trace::host_memory) mapped[access.buffer] = true;
    }
  }
  std::vector<Use> uses;
  if (unmap_of.empty()) return uses;
  for (const CommandId id : order.sequence()) {
    const trace::Command& command = trace.commands[id];
    if (command.kind == CommandKind::unmap || order.failed(id)) continue;
    const bool maps = command.kind == CommandKind::map;
    const CommandId until = maps ? unmap_of[id] : id;
    if (until != none && order.failed(until)) continue;
    for (const Access& access : command.accesses) {
      if (access.buffer == trace::host_memory || !mapped[access.buffer]) continue;
      if (access.region.bytes() == 0) continue;
      const UseKind kind = maps ? (command.maps_to_write ? write_map : read_map)
                                : (access.writes ? plain_write : plain_read);
      // A map covers its whole object and all that alias it: everything but a sibling sub-buffer.
      uses.push_back({&access, id, until, kind, !access.sub_buffer});
    }
  }
  return uses;
}

// A kernel might only read through a non-const pointer, unless it has no other output.
bool surely_writes(const Trace& trace, const Use& user) {
  const auto elsewhere = [&user](const Access& access) {
    return access.writes && access.buffer != user.buffer;
  };
  return is_certain(*user.access) ||
         std::ranges::none_of(trace.commands[user.command].accesses, elsewhere);
}

MessageParts describe_use_while_mapped(const Labels& labels, const Use& map, const Use& user,
                                       bool proven) {
  const std::string name = labels.command(user.command);
  const CommandId unmap = map.until;
  MessageParts message{.commands = {map.command, user.command}};
  message.problem = fmt::format(
      "{} may {} {} while {} has {} mapped for {}. A map covers the whole buffer until its unmap "
      "has run.",
      labels.command_at(user.command),
      user.access->exact && user.role == plain_read ? "read"
      : map.role == read_map || user.access->exact  ? "write"
                                                    : "use",
      labels.buffer(map.buffer), labels.command_at(map.command),
      bytes_text(map.access->region.bounds()), map.role == write_map ? "writing" : "reading");
  if (user.command < map.command) {
    message.fix = fmt::format("Put the event of {} in the wait list of {}.", name,
                              labels.command(map.command));
  } else if (unmap < user.command) {
    message.fix =
        fmt::format("Put the event of {} in the wait list of {}.", labels.command_at(unmap), name);
    message.commands.push_back(unmap);
  } else {
    message.fix = fmt::format("Unmap before {}, or give it a buffer of its own.", name);
  }
  if (!proven) message.fix += " If the kernel only reads that argument, declare it const.";
  return message;
}

void add_use_while_mapped(CheckContext& context, const Use& map, const Use& user) {
  const bool proven = map.role == write_map || surely_writes(context.trace, user);
  const CheckContext::Key key{context.command_key(map.command), context.command_key(user.command),
                              user.command < map.command};
  context.add(FindingKind::mapped_access, proven ? Severity::error : Severity::warning, key,
              [&] { return describe_use_while_mapped(context.labels, map, user, proven); });
}

}  // namespace

void check_maps(CheckContext& context) {
  static constexpr std::array<std::pair<UseKind, UseKind>, 3> forbidden{
      {{write_map, plain_write}, {write_map, plain_read}, {read_map, plain_write}}};
  const std::vector<Use> uses = uses_of_mapped_buffers(context.trace, context.order);
  if (std::ranges::all_of(uses, [](const Use& use) { return use.role >= read_map; })) return;
  UseIndex index(context.trace, context.order, uses);
  CommandId reported = none;
  for (const Use& use : uses) {
    for (const auto& [map, plain] : forbidden) {
      if (use.command == reported || (use.role != map && use.role != plain)) continue;
      const bool maps = use.role == map;
      const Use* other = index.find(use, maps ? plain : map);
      if (other == nullptr) continue;
      add_use_while_mapped(context, maps ? use : *other, maps ? *other : use);
      reported = use.command;
    }
  }
}

}  // namespace overlap::analysis
