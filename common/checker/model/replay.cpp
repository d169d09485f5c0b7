#include "model/replay.hpp"

#include <algorithm>

#include "model/kernel_costs.hpp"
#include "model/machine.hpp"
#include "trace/timing.hpp"

namespace overlap::model {
namespace {

class Replayer {
 public:
  Replayer(trace::Trace& trace, const Profile& profile) : trace_(trace), machine_(profile) {
    for (const trace::Queue& queue : trace.queues) machine_.add_queue(queue);
  }

  void run() {
    for (trace::CallId id = 0; id < trace_.calls.size(); ++id) play(id);
    if (trace_.ended) machine_.drain();
    for (CommandId id = 0; id < trace_.commands.size(); ++id) {
      trace_.commands[id].timing = machine_.device().timing(id);
    }
  }

 private:
  // What a call that has begun and not yet returned is waiting for.
  struct Pending {
    std::vector<CommandId> commands;
    Time until{};
  };

  void play(trace::CallId id) {
    using trace::CallKind;
    trace::Call& call = trace_.calls[id];
    if (call.own > Time{}) machine_.compute(call.own);
    if (call.kind == CallKind::callback) {
      machine_.reach(call.subject, call.value);
      machine_.device().advance_to(machine_.callback_time(call.subject, call.value));
    }
    if (call.kind == CallKind::resume) resume(call);
    call.at = machine_.now();
    switch (call.kind) {
      case CallKind::enqueue:
        machine_.enqueue(trace_.commands[call.subject]);
        break;
      case CallKind::flush:
        machine_.flush(call.subject);
        break;
      case CallKind::wait:
        machine_.begin_wait(call.events);
        break;
      case CallKind::finish:
        pending_[id].commands = machine_.begin_finish(call.subject);
        break;
      case CallKind::host_work:
        pending_[id].until = machine_.begin_work(trace_.host_work[call.subject]);
        break;
      case CallKind::poll:
        machine_.poll(call.subject);
        // The program acted on the status that it saw, so the replay waits for the same status.
        if (call.value <= trace::status::complete) machine_.reach(call.subject, 0);
        break;
      case CallKind::set_user_event:
        machine_.set_user_event(call.subject, call.value);
        break;
      case CallKind::create_buffer:
        machine_.add_buffer(call.subject, trace_.buffers[call.subject], call.value != 0);
        break;
      case CallKind::read_clock:
        machine_.read_clock(call.value != 0);
        break;
      default:
        break;
    }
  }

  void resume(trace::Call& call) {
    const trace::Call& begun = trace_.calls[call.subject];
    if (begun.kind == trace::CallKind::wait) machine_.end_wait(begun.events);
    const auto pending = pending_.extract(call.subject);
    if (!pending) return;
    if (begun.kind == trace::CallKind::finish) {
      machine_.end_finish(begun.subject, pending.mapped().commands);
    } else {
      const Time until = pending.mapped().until;
      machine_.device().advance_to(until);
      call.value = trace::resume_value(trace_.host_work[begun.subject], machine_.now() - until);
    }
  }

  trace::Trace& trace_;
  Machine machine_;
  std::unordered_map<trace::CallId, Pending> pending_;
};

}  // namespace

trace::Trace replay(trace::Trace trace, const Profile& profile, OwnTime own) {
  const bool keeps = own == OwnTime::kept && (trace.traits.counts_own_time || !trace.simulated());
  // The limit keeps the sum over a damaged trace's calls from overflowing.
  Time room = std::chrono::hours(24 * 100);
  for (trace::CallId id = 0; id < trace.calls.size(); ++id) {
    trace.calls[id].own = keeps ? std::min(trace::own_time_before(trace, id), room) : Time{};
    room -= trace.calls[id].own;
  }
  trace.traits.counts_own_time = keeps;
  trace.traits.shares_host_memory = profile.shares_host_memory;
  trace.compilations.clear();
  if (!trace.simulated()) {
    for (trace::Command& command : trace.commands) {
      if (command.kind != trace::CommandKind::kernel) continue;
      command.cost = kernel_cost(
          kernel_ns(profile, static_cast<double>(command.amount), command.timing.ran.length()));
    }
  }
  Replayer(trace, profile).run();
  trace.device = profile.description;
  trace.profile = to_json(profile);
  return trace;
}

void redeclare_kernels(trace::Trace& trace, const std::vector<KernelDeclaration>& trusted) {
  for (trace::Command& command : trace.commands) {
    if (command.kind != trace::CommandKind::kernel) continue;
    const auto found =
        std::ranges::find(trusted, trace.kernels[command.kernel], &KernelDeclaration::kernel);
    if (found != trusted.end() && command.launch != trace::none) {
      found->apply(trace.launches[command.launch], command);
      continue;
    }
    if (command.launch != trace::none) {
      command.accesses.clear();
      for (const trace::Argument& argument : trace.launches[command.launch].arguments) {
        if (argument.buffer != trace::none) command.accesses.push_back(assumed_access(argument));
      }
    }
    for (trace::Access& access : command.accesses) access.exact = false;
    command.launch = trace::none;
    command.cost = {};
  }
}

}  // namespace overlap::model
