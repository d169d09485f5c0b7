#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/checks.hpp"

namespace overlap::analysis {
namespace {

using trace::CallKind;
using trace::none;
using trace::QueueId;

// A call, such as a wait, after which the host can continue only if some commands run.
struct HostDependency {
  CallId call;
  CallId deadline;  // A flush before this call is in time.
  Severity severity = Severity::error;
  // A command enqueued before this call may have started without a flush, so any later flush
  // counts.
  CallId excused = 0;
};

class FlushChecker {
 public:
  explicit FlushChecker(CheckContext& context)
      : context_(context),
        trace_(context.trace),
        order_(context.order),
        judged_(trace_.commands.size()),
        polls_(trace_.commands.size()),
        last_flushes_(trace_.queues.size()),
        blamed_by_(trace_.queues.size(), none) {}

  void run() {
    note_last_flushes();
    auto wait = order_.waits().begin();
    std::vector<CallId> blocked_until;  // For each thread.
    CallId after_pageable = 0;
    for (CallId id = 0; id < trace_.calls.size(); ++id) {
      const trace::Call& call = trace_.calls[id];
      if (call.thread >= blocked_until.size()) blocked_until.resize(call.thread + 1);
      if (wait != order_.waits().end() && wait->call == id) {
        blocked_until[call.thread] = wait->resume;
        for (const CommandId root : order_.awaited(*wait)) check(root, {id, wait->resume});
        ++wait;
      } else if (call.kind == CallKind::poll) {
        check_poll(id, call);
      } else if (call.kind == CallKind::enqueue && trace_.commands[call.subject].pageable &&
                 order_.freed(call.subject) == id) {
        after_pageable = id + 1;
      } else if (call.kind == CallKind::callback && trace_.simulated()) {
        // The simulator runs unflushed commands after a pageable transfer, or when the host is
        // blocked or makes no calls. A host that flushes afterwards may just have been busy.
        const std::uint32_t thread = trace_.calls[trace_.commands[call.subject].call].thread;
        const bool stuck = id < blocked_until[thread] || !ever_flushed(call.subject);
        check(call.subject, {id, id, stuck ? Severity::error : Severity::warning, after_pageable});
      }
    }
  }

 private:
  struct LastFlushes {
    CallId asked = 0;    // By clFlush.
    CallId implied = 0;  // By a wait or a finish.
  };

  void note_last_flushes() {
    for (CallId id = 0; id < trace_.calls.size(); ++id) {
      const trace::Call& call = trace_.calls[id];
      if (call.kind == CallKind::flush && call.value == 0) {
        last_flushes_[call.subject][call.thread].asked = id;
      } else if (call.kind == CallKind::finish) {
        last_flushes_[call.subject][call.thread].implied = id;
      } else if (call.kind == CallKind::wait) {
        for (const CommandId event : call.events) {
          const QueueId queue = trace_.commands[event].queue;
          if (queue != none) last_flushes_[queue][call.thread].implied = id;
        }
      }
    }
  }

  [[nodiscard]] bool ever_flushed(CommandId id) const {
    const CallId call = order_.flushed(id);
    if (call == none) return false;
    return trace_.calls[call].kind != CallKind::flush || trace_.calls[call].value == 0;
  }

  void check_poll(CallId id, const trace::Call& call) {
    std::uint8_t& polls = polls_[call.subject];
    if (polls < trace::polls_in_a_loop && ++polls == trace::polls_in_a_loop) {
      check(call.subject, {id, id});
    } else if (call.value == trace::status::complete) {
      check(call.subject, {id, id, Severity::error, id});
    }
  }

  // Each command is judged once, by the first call that relies on it.
  void check(CommandId root, const HostDependency& dependency) {
    if (judged_[root] || order_.failed(root)) return;
    order_.graph().walk_back({&root, 1}, [&](CommandId id) {
      if (judged_[id] || order_.known(id) < dependency.call) return false;
      judged_[id] = true;
      const bool in_time = order_.flushed(id) < dependency.deadline ||
                           (trace_.commands[id].call < dependency.excused && ever_flushed(id));
      if (!in_time && trace_.commands[id].queue != none) blame(root, id, dependency);
      return true;
    });
  }

  void blame(CommandId root, CommandId late, HostDependency dependency) {
    const trace::Command& command = trace_.commands[late];
    const trace::Call& call = trace_.calls[dependency.call];
    // Another thread may have been about to flush when the driver started the command anyway.
    bool other_thread = false;
    for (const auto& [thread, last] : last_flushes_[command.queue]) {
      if (thread == call.thread || call.kind == CallKind::callback) continue;
      if (last.asked > command.call) return;
      other_thread = other_thread || last.implied > command.call;
    }
    if (std::exchange(blamed_by_[command.queue], dependency.call) == dependency.call) return;
    if (other_thread) dependency.severity = Severity::warning;
    const std::uint64_t where =
        call.kind == CallKind::callback ? context_.command_key(root) : context_.site_key(call.site);
    context_.add(FindingKind::unflushed, dependency.severity,
                 {where, context_.command_key(late), static_cast<std::uint64_t>(call.kind)},
                 [&] { return describe(root, late, dependency.call, other_thread); });
  }

  [[nodiscard]] MessageParts describe(CommandId root, CommandId late, CallId id,
                                      bool other_thread) const {
    const Labels& labels = context_.labels;
    const trace::Call& call = trace_.calls[id];
    const QueueId queue = trace_.commands[late].queue;
    const bool in_root = call.kind == CallKind::wait && trace_.commands[root].blocking;
    std::string subject = labels.call_at(id);
    std::string_view rule = "A wait or a finish flushes only its own queue.";
    if (call.kind == CallKind::callback) {
      subject = "the host stopped making calls while it expected the callback of " +
                labels.command_at(root);
      rule = "Setting a callback flushes nothing.";
    } else if (call.kind == CallKind::poll) {
      subject += " polls " + labels.command_at(root);
      rule = "Asking for a status flushes nothing.";
    } else if (!in_root) {
      subject += " blocks on " + labels.command_at(root);
    }
    MessageParts message{.commands = {late}, .sites = {call.site}};
    if (root != late) {
      subject +=
          (in_root ? " has to wait for " : ", which has to wait for ") + labels.command_at(late);
      message.commands.push_back(root);
    }
    message.problem = fmt::format("{}. Nothing has flushed {}, so {} may never start.", subject,
                                  labels.queue(queue), labels.command(late));
    message.fix =
        fmt::format("{} Flush queue {} after enqueuing {}.", rule, queue, labels.command(late));
    if (other_thread) {
      message.fix +=
          " Another thread does so later, which is safe only if it never waits for this one first.";
    }
    return message;
  }

  CheckContext& context_;
  const Trace& trace_;
  const trace::Order& order_;
  std::vector<bool> judged_;
  std::vector<std::uint8_t> polls_;
  std::vector<std::map<std::uint32_t, LastFlushes>> last_flushes_;  // By queue, then by thread.
  std::vector<CallId> blamed_by_;  // So that a call counts once for each queue.
};

}  // namespace

void check_flushes(CheckContext& context) { FlushChecker(context).run(); }

}  // namespace overlap::analysis
