#include <fmt/format.h>

#include "analysis/flaws.hpp"

namespace overlap::analysis {
namespace {

using trace::none;

bool is_out_of_order(const Trace& trace, const trace::Command& command) {
  return command.queue != none && trace.queues[command.queue].out_of_order;
}

std::string order_fix(const Trace& trace, const trace::Command& first, const trace::Command& held) {
  if (first.queue == held.queue && is_out_of_order(trace, held)) {
    return fmt::format("Some devices run an out-of-order queue in order. {}", pipeline_recipe);
  }
  return fmt::format("Enqueue in the order in which commands can run{}.",
                     first.kind == trace::CommandKind::download
                         ? ": put each download after the next chunk's upload"
                         : "");
}

std::string driver_fix(const Trace& trace, const trace::Command& held) {
  if (held.kind == trace::CommandKind::map) {
    return "On this device a map waits for the running kernel. Map pinned memory once, "
           "beforehand, and move the data with reads and writes.";
  }
  if (is_out_of_order(trace, held)) {
    return fmt::format("This device runs an out-of-order queue one command at a time. {}",
                       pipeline_recipe);
  }
  return "This device does not seem to run these two concurrently, and no schedule changes that.";
}

std::pair<std::string, std::string> problem_and_fix(const CheckContext& context, const Flaw& flaw) {
  const Trace& trace = context.trace;
  const Labels& labels = context.labels;
  const trace::Command& command = trace.commands[flaw.held];
  const std::string held = labels.command_at(flaw.held);
  const std::string blocker = flaw.blocker == none ? "" : labels.command_at(flaw.blocker);
  const std::string call = flaw.call == none ? "" : labels.call_at(flaw.call);
  switch (flaw.kind) {
    case Flaw::Kind::shared_queue:
      return {
          fmt::format("{} is queued behind {} on an in-order queue, but does not need its result.",
                      held, blocker),
          std::string(pipeline_recipe)};
    case Flaw::Kind::barrier:
      return {fmt::format("a barrier holds {} behind {}, whose result it does not need.", held,
                          blocker),
              "Remove the barrier, and give each command a wait list of only those that share its "
              "bytes."};
    case Flaw::Kind::needless_event:
      return {
          fmt::format("{} waits for the event of {}, though they share no bytes.", held, blocker),
          "Wait only for the command that writes its input, and for the last one to use the bytes "
          "that it overwrites."};
    case Flaw::Kind::slot_in_use:
      return {
          fmt::format("{} has to wait for {}, because it overwrites the same bytes of {}.", held,
                      blocker, labels.buffer(reused_buffer(trace.commands[flaw.blocker], command))),
          "Add a slot: another set of device buffers, which the chunks use in turn. Three slots "
          "keep three engines busy."};
    case Flaw::Kind::fed_late:
      return {
          fmt::format("{} needs {}, which runs only after commands of later chunks.", held,
                      blocker),
          fmt::format("Put all {}s on one in-order queue, chunk by chunk, so that one chunk's have "
                      "ended before the next one's begin.",
                      name(trace.commands[flaw.blocker].kind))};
    case Flaw::Kind::issue_order:
      return {
          fmt::format("{} is ready, but its engine takes commands in enqueue order, and {} comes "
                      "first and is not ready.",
                      held, blocker),
          order_fix(trace, trace.commands[flaw.blocker], command)};
    case Flaw::Kind::late_flush:
      return {fmt::format("{} is ready, but is not flushed until {}.", held, call),
              fmt::format("Flush each queue, here queue {}, as soon as it has work, and "
                          "before the host waits or works.",
                          command.queue)};
    case Flaw::Kind::host_wait:
      return {
          trace.calls[flaw.call].kind == trace::CallKind::callback
              ? fmt::format("{} is enqueued only once {} is called.", held, call)
              : fmt::format("the host waits in {}, and only then enqueues {}.", call, held),
          "Unless the host needs that result to go on, do not wait there: pass CL_FALSE, order "
          "the commands with events, flush, and wait once at the end. If it does need it, enqueue "
          "the next chunk first."};
    case Flaw::Kind::host_work:
      return {
          fmt::format("{} is enqueued only after the host has {}done {}.", held,
                      blocker.empty() ? "" : "waited for " + blocker + " and ", call),
          "Enqueue and flush the next chunk before the host waits for this one or works on it, so "
          "that the device has work meanwhile."};
    default:
      return {fmt::format("{} is ready, but the driver holds it until {} ends.", held, blocker),
              driver_fix(trace, command)};
  }
}

}  // namespace

MessageParts describe_flaw(const CheckContext& context, const Flaw& flaw) {
  auto [problem, fix] = problem_and_fix(context, flaw);
  MessageParts message{std::move(problem), std::move(fix), {flaw.held}};
  if (flaw.blocker != none) message.commands.push_back(flaw.blocker);
  if (flaw.call != none) message.sites.push_back(context.trace.calls[flaw.call].site);
  return message;
}

}  // namespace overlap::analysis
