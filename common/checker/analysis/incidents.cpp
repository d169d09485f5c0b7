#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/checks.hpp"
#include "analysis/error_codes.hpp"
#include "base/files.hpp"

namespace overlap::analysis {
namespace {

using trace::Incident;
using trace::IncidentKind;
using trace::none;

MessageParts describe_api_error(const CheckContext& context, const Incident& incident) {
  MessageParts message{
      fmt::format("{} returned {}.", context.labels.at(incident.function, incident.site),
                  error_text(incident.code)),
      std::string(error_cause(incident.code)),
      {},
      {incident.site}};
  if (incident.function.starts_with("clEnqueue")) {
    message.problem += " It created no command and no event.";
  } else if (incident.function == "clWaitForEvents") {
    message.problem += " The host did not wait.";
  }
  if (!message.fix.empty()) message.fix += ' ';
  message.fix += "Check what each call returns.";
  return message;
}

MessageParts describe_dead_event(const CheckContext& context, const Incident& incident) {
  const bool known = incident.command != none;
  return {fmt::format(
              "{} was given {} after its last release.",
              context.labels.at(incident.function, incident.site),
              known ? "the event of " + context.labels.command_at(incident.command) : "an event"),
          "By then the handle may refer to another event, or none. Release an event only after the "
          "last call that names it, or let a cl::Event hold it.",
          known ? std::vector{incident.command} : std::vector<CommandId>{},
          {incident.site}};
}

MessageParts describe_host_incident(const CheckContext& context, const Incident& incident) {
  using enum trace::CommandKind;
  const Labels& labels = context.labels;
  const trace::Command& command = context.trace.commands[incident.command];
  const trace::CommandKind kind = command.kind;
  // The memory is missing, and no call was seen to free it. It may never have been there.
  if (incident.kind == IncidentKind::host_freed && incident.site == none &&
      (kind == upload || kind == download)) {
    return {
        fmt::format("{} transfers {}, but the program does not have that much memory at the "
                    "pointer that it gave.",
                    labels.command_at(incident.command), size_text(command.amount)),
        fmt::format(
            "Check the size, and pass the address of the elements, v.data(), not that of "
            "a vector or span, &v.{}",
            command.blocking
                ? ""
                : " If both are right, the memory was freed too soon: wait for the command first."),
        {incident.command}};
  }
  const std::string action =
      fmt::format("{} {} memory that {}", labels.at("the host", incident.site),
                  incident.kind == IncidentKind::host_freed     ? "freed"
                  : incident.kind == IncidentKind::host_changed ? "changed"
                                                                : "touched",
                  labels.command_at(incident.command));
  MessageParts message{.commands = {incident.command}, .sites = {incident.site}};
  const bool fills = kind == download || kind == map;
  if (!fills && kind != upload && kind != unmap) {
    message.problem = action + " uses through a CL_MEM_USE_HOST_PTR buffer.";
    message.fix =
        "That memory is the buffer's. Change it only while it is mapped, and free it only once the "
        "buffer is released and its commands have ended.";
    return message;
  }
  message.problem = fmt::format(
      "{} {}{}. The host had not waited for it.", action,
      fills ? "may not have filled yet" : "may still be reading",
      incident.bytes.empty() ? "" : ": " + bytes_text(incident.bytes) + " of its host memory");
  if (command.blocking) {
    message.fix =
        "A blocking command holds back only the thread that calls it, not a callback or another "
        "thread. Use the memory after the call has returned, or in a callback on its event.";
    return message;
  }
  message.fix = fmt::format(
      "A non-blocking command owns its host memory until it completes, and a flush does not wait. "
      "Wait for the event of {} first{}.",
      labels.command(incident.command),
      !fills && incident.kind == IncidentKind::host_changed ? ", or use other memory" : "");
  return message;
}

MessageParts describe_overrun(const CheckContext& context, const Incident& incident) {
  const auto buffer = static_cast<trace::BufferId>(incident.code);
  if (incident.kind == IncidentKind::const_neighbour_changed) {
    return {
        fmt::format("{} may have gone outside a sub-buffer, which holds {} of {}: it changed the "
                    "const argument that lies beside it.",
                    context.labels.command_at(incident.command), bytes_text(incident.bytes),
                    context.labels.buffer(buffer)),
        "Check the launch's size and the kernel's bounds. If the kernel is meant to write that "
        "argument, do not declare it const.",
        {incident.command}};
  }
  if (incident.kind == IncidentKind::sub_buffer_overrun) {
    return {fmt::format("{} went outside a sub-buffer, which holds {} of {}.",
                        context.labels.command_at(incident.command), bytes_text(incident.bytes),
                        context.labels.buffer(buffer)),
            "A kernel's indices count from the start of the sub-buffer, not of its parent, and a "
            "size that is rounded up needs a bound in the kernel.",
            {incident.command}};
  }
  const std::uint64_t size = context.trace.buffers[buffer].size;
  const bool before = incident.bytes.begin < size;
  return {fmt::format("{} went {} of {}, which holds {} bytes.",
                      context.labels.command_at(incident.command),
                      before ? "before the start" : "past the end", context.labels.buffer(buffer),
                      size),
          before ? "Look for an index that goes below 0 at the edge of a chunk."
                 : "A launch's offset and size count work-items, not bytes, and a size that is "
                   "rounded up needs a bound in the kernel.",
          {incident.command}};
}

// Its result cannot be used safely, and it may still be writing when its memory is reused.
void check_unawaited_downloads(CheckContext& context, const RacedTransfers& explained) {
  const Trace& trace = context.trace;
  if (!trace.ended) return;
  // A real driver may have told the host of the end in a way that is not recorded.
  const bool proven = trace.simulated() || trace.unchecked.empty();
  for (const CommandId id : context.order.sequence()) {
    const trace::Command& command = trace.commands[id];
    if (command.kind != trace::CommandKind::download || command.blocking || command.amount == 0 ||
        context.order.known(id) != none || context.order.failed(id) ||
        explained.contains(context.command_key(id))) {
      continue;
    }
    context.add(
        FindingKind::host_race, proven ? Severity::error : Severity::warning,
        {context.command_key(id)}, [&] {
          return MessageParts{
              fmt::format(
                  "the host never waited for {}, so it cannot know when its memory is filled.",
                  context.labels.command_at(id)),
              "Neither a flush nor releasing the queue waits. Wait for its event or finish "
              "its queue before that memory is read, freed or goes out of scope.",
              {id}};
        });
  }
}

bool cancels_commands(const trace::Call& call) {
  return call.kind == trace::CallKind::set_user_event && call.value < 0;
}

}  // namespace

void check_calls(CheckContext& context) {
  if (context.trace.incidents.empty()) return;
  const auto key_of = [&context](const Incident& incident, std::uint32_t detail) {
    return CheckContext::Key{context.site_key(incident.site), hash_bytes(incident.function),
                             detail};
  };
  std::set<CheckContext::Key> given_dead_event;
  for (const Incident& incident : context.trace.incidents) {
    if (incident.kind != IncidentKind::dead_event) continue;
    given_dead_event.insert(key_of(incident, incident.before));
    context.add(FindingKind::dead_event, Severity::error, key_of(incident, 0),
                [&] { return describe_dead_event(context, incident); });
  }
  const bool cancelled = std::ranges::any_of(context.trace.calls, cancels_commands);
  for (const Incident& incident : context.trace.incidents) {
    if (incident.kind != IncidentKind::api_error) continue;
    if (given_dead_event.contains(key_of(incident, incident.before))) continue;
    // A wait returns this code when its commands were cancelled.
    if (incident.code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && cancelled) continue;
    context.add(FindingKind::api_error, Severity::error, key_of(incident, incident.code),
                [&] { return describe_api_error(context, incident); });
  }
}

void check_host_incidents(CheckContext& context, RacedTransfers explained) {
  // The most specific kind comes first, since freeing or touching memory also changes it.
  for (const IncidentKind kind :
       {IncidentKind::host_freed, IncidentKind::host_touched, IncidentKind::host_changed}) {
    RacedTransfers reported;
    for (const Incident& incident : context.trace.incidents) {
      if (incident.kind != kind || incident.command == none) continue;
      const std::uint64_t transfer = context.command_key(incident.command);
      if (kind != IncidentKind::host_freed && explained.contains(transfer)) continue;
      reported.insert(transfer);
      context.add(FindingKind::host_race, Severity::error,
                  {transfer, context.site_key(incident.site), static_cast<std::uint64_t>(kind)},
                  [&] { return describe_host_incident(context, incident); });
    }
    explained.merge(reported);
  }
  check_unawaited_downloads(context, explained);
}

void check_overruns(CheckContext& context) {
  CommandId last = none;
  for (const Incident& incident : context.trace.incidents) {
    const bool certain = incident.kind == IncidentKind::kernel_overrun ||
                         incident.kind == IncidentKind::sub_buffer_overrun;
    if (!certain && incident.kind != IncidentKind::const_neighbour_changed) continue;
    // A launch that overruns several buffers counts once.
    if (std::exchange(last, incident.command) == incident.command) continue;
    context.add(FindingKind::overrun, certain ? Severity::error : Severity::warning,
                {context.command_key(incident.command)},
                [&] { return describe_overrun(context, incident); });
  }
}

void check_leaks(CheckContext& context) {
  if (!context.trace.ended) return;
  for (CommandId id = 0; id < context.trace.commands.size(); ++id) {
    const trace::Command& command = context.trace.commands[id];
    if (!command.event_taken || command.event_released) continue;
    context.add(FindingKind::event_leak, Severity::warning, {context.command_key(id)}, [&] {
      return MessageParts{
          fmt::format("the event of {} was never released.", context.labels.command_at(id)),
          "The driver can never free it. Release an event before its variable is written "
          "again, let a cl::Event hold it, or pass null if nothing needs it.",
          {id}};
    });
  }
}

void check_coverage(CheckContext& context) {
  const std::vector<std::string>& gaps = context.trace.unchecked;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const auto place = std::ranges::find(context.trace.unwatched, gaps[i], &trace::Unwatched::what);
    const SiteId site = place != context.trace.unwatched.end() ? place->site : none;
    context.add(FindingKind::unchecked, Severity::warning, {i}, [&] {
      return MessageParts{.problem = fmt::format("{} uses something that hides races from the "
                                                 "checker, so it cannot be shown to be safe. {}",
                                                 context.labels.at("the program", site), gaps[i]),
                          .sites = {site}};
    });
  }
}

}  // namespace overlap::analysis
