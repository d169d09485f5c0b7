#include <fmt/format.h>

#include <algorithm>

#include "analysis/races.hpp"

namespace overlap::analysis {
namespace {

using trace::Access;
using trace::host_memory;
using trace::none;

std::string shared_bytes_text(const CheckContext& context, CommandAccess owner,
                              const Access& other) {
  const trace::Region& region = owner.access->region;
  trace::ByteRange bytes = trace::first_common(region, other.region).value_or(trace::ByteRange{});
  std::string where = context.labels.buffer(other.buffer);
  if (other.buffer == host_memory) {
    // Addresses change from run to run.
    bytes = {bytes.begin - region.offset, bytes.end - region.offset};
    where = "the host memory of " + context.labels.command(owner.command);
  }
  const bool rows = region.runs() > 1 || other.region.runs() > 1;
  return fmt::format("{}{} of {}", rows ? "starting with " : "", bytes_text(bytes), where);
}

// " Here kernel 2 is `blur`." Different kernels are often launched from one line of a helper.
std::string kernel_names_text(const CheckContext& context, const std::vector<CommandId>& commands) {
  const Trace& trace = context.trace;
  std::string text;
  for (const CommandId id : commands) {
    const trace::Command& launch = trace.commands[id];
    if (launch.kernel == none) continue;
    const std::string& name = trace.kernels[launch.kernel].name;
    const bool ambiguous = std::ranges::any_of(trace.commands, [&](const trace::Command& other) {
      return other.kernel != none && trace.kernels[other.kernel].name != name &&
             context.site_key(trace.calls[other.call].site) ==
                 context.site_key(trace.calls[launch.call].site);
    });
    if (!ambiguous) continue;
    text += fmt::format("{} {} is `{}`", text.empty() ? " Here" : " and",
                        context.labels.command(id), name);
  }
  return text.empty() ? text : text + '.';
}

std::string possible_race_fix(const CheckContext& context, CommandAccess first,
                              CommandAccess second, const std::string& edge) {
  const CommandAccess inexact = first.access->exact ? second : first;
  const trace::KernelId kernel = context.trace.commands[inexact.command].kernel;
  if (kernel == none) {
    return fmt::format("Which bytes {} touches is not known. If they do share any, put {}",
                       context.labels.command(inexact.command), edge);
  }
  const std::string& name = context.trace.kernels[kernel].name;
  const std::string known =
      inexact.access->grain == 0
          ? fmt::format("Which bytes `{}` touches is not known.", name)
          : fmt::format("`{}` was seen to touch that block of {}, but not which bytes of it.", name,
                        size_text(inexact.access->grain));
  const bool neighbours = sharing(*first.access, *second.access) == Sharing::neighbours;
  return fmt::format(
      "{}{} If they do share any, put {} If not, declare the kernel's ranges above it, in comments "
      "such as \"// overlap reads in: 4 * begin .. 4 * end\".",
      known, neighbours ? " Adjacent chunks that share no bytes look the same." : "", edge);
}

}  // namespace

MessageParts describe_race(const CheckContext& context, CommandAccess first, CommandAccess second) {
  const Labels& labels = context.labels;
  const trace::Command& earlier = context.trace.commands[first.command];
  const trace::Command& later = context.trace.commands[second.command];
  MessageParts message{.commands = {first.command, second.command}};
  message.problem = fmt::format(
      "{} {} bytes that {} {}: {}. They are on {}, and no event orders them.",
      labels.command_at(second.command), second.access->writes ? "may overwrite" : "may read",
      labels.command_at(first.command), first.access->writes ? "still writes" : "still reads",
      shared_bytes_text(context, first, *second.access),
      earlier.queue == later.queue ? "an out-of-order queue" : "different queues");
  message.problem += kernel_names_text(context, message.commands);
  const std::string edge =
      fmt::format("the event of {} in the wait list of {}.", labels.command(first.command),
                  labels.command(second.command));
  if (sharing(*first.access, *second.access) != Sharing::certain) {
    message.fix = possible_race_fix(context, first, second, edge);
    return message;
  }
  message.fix = "Put " + edge;
  if (context.order.flushed(first.command) < later.call) message.fix += " A flush orders nothing.";
  return message;
}

MessageParts describe_host_race(const CheckContext& context, CommandAccess transfer, CallId work,
                                const Access& access) {
  const Labels& labels = context.labels;
  const std::string name = labels.command(transfer.command);
  if (context.order.freed(transfer.command) > work) {
    return {fmt::format("{} may start while {} is still {} its memory: {}.",
                        labels.command_at(transfer.command), labels.call_at(work),
                        access.writes ? "changing" : "reading",
                        shared_bytes_text(context, transfer, access)),
            fmt::format("Enqueue {} after that copy has returned. Only calls for other memory can "
                        "be made during a copy.",
                        name),
            {transfer.command},
            {context.trace.calls[work].site}};
  }
  return {fmt::format("{} {} memory that {} {}: {}. The host has not waited for it.",
                      labels.call_at(work), access.writes ? "changes" : "reads",
                      labels.command_at(transfer.command),
                      transfer.access->writes ? "may not have filled yet" : "may still be reading",
                      shared_bytes_text(context, transfer, access)),
          fmt::format("Wait for the event of {} first{}.", name,
                      access.writes ? ", or use other memory" : "; a flush does not wait"),
          {transfer.command},
          {context.trace.calls[work].site}};
}

MessageParts describe_changed_copy(const CheckContext& context, trace::SiteId site) {
  return {fmt::format("the host changed the source or the destination of {} during that copy.",
                      context.labels.at("lab::copy", site)),
          "Other threads use that memory while `meanwhile` runs. Change it before the copy, or "
          "after the copy has returned.",
          {},
          {site}};
}

}  // namespace overlap::analysis
