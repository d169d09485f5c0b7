#include "bench/script.hpp"

#include <utility>

#include "lab/chunk.hpp"

namespace overlap::bench {
namespace {

trace::Command command_for(const Script& script, const Step& step,
                           const model::KernelDeclaration& kernel) {
  using trace::CommandKind;
  trace::Command command{.queue = static_cast<trace::QueueId>(step.queue), .amount = step.bytes};
  if (step.operation == Operation::upload || step.operation == Operation::download) {
    command.kind =
        step.operation == Operation::upload ? CommandKind::upload : CommandKind::download;
    command.pageable = script.pageable;
  } else if (step.operation == Operation::copy) {
    command.kind = CommandKind::copy;
  } else {
    command.kind = CommandKind::kernel;
    command.amount /= sizeof(lab::Element);
  }
  if (step.operation == Operation::kernel) {
    kernel.apply({.size = {command.amount, 1, 1}, .arguments = {{}, {}, {.value = step.rounds}}},
                 command);
  }
  return command;
}

}  // namespace

std::size_t Script::add(Step step) {
  for (const std::size_t earlier : step.waits) steps[earlier].awaited = true;
  steps.push_back(std::move(step));
  return steps.size() - 1;
}

void Script::finish(std::size_t queue_count) {
  for (std::size_t queue = 0; queue < queue_count; ++queue) add({Operation::finish, queue});
}

void HostTimes::add(Operation operation, Time time) {
  total += time;
  (operation == Operation::finish ? finishes : all_but_finishes) += time;
  if (operation == Operation::flush) flushes += time;
  if (operation == Operation::kernel) launches += time;
  if (operation != Operation::upload && operation != Operation::download) return;
  transfers += time;
  quickest_transfer = std::min(quickest_transfer, time);
}

model::Machine warm_machine(model::Profile profile, std::size_t queues, bool profiling) {
  profile.enqueue_cost += profile.clock.jitter / max_jitter_per_mean;
  profile.clock.jitter = profile.warm_up = {};
  model::Machine machine(profile);
  for (std::size_t i = 0; i < queues; ++i) machine.add_queue({.profiling = profiling});
  return machine;
}

HostTimes predict(const Script& script, const model::Profile& profile,
                  const ScriptContext& script_context) {
  model::Machine machine = warm_machine(profile, Script::queues, script.profiling);
  HostTimes spent;
  std::vector<trace::CommandId> ids(script.steps.size());
  for (std::size_t i = 0; i < script.steps.size(); ++i) {
    const Step& step = script.steps[i];
    const auto queue = static_cast<trace::QueueId>(step.queue);
    const Time start = machine.now();
    if (step.operation == Operation::flush) {
      machine.flush(queue);
    } else if (step.operation == Operation::finish) {
      machine.end_finish(queue, machine.begin_finish(queue));
    } else {
      trace::Command command = command_for(script, step, script_context.kernel);
      for (const std::size_t earlier : step.waits) command.waits.push_back(ids[earlier]);
      ids[i] = machine.enqueue(command);
    }
    machine.device().advance_to(machine.now() + script_context.clock_cost);
    spent.add(step.operation, machine.now() - start);
  }
  return spent;
}

}  // namespace overlap::bench
