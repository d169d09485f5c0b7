#pragma once

#include "judge/assess.hpp"
#include "judge/plan.hpp"
#include "lab/mark.hpp"
#include "support/trace_builder.hpp"

namespace overlap::judge {

/// The tests run in the repository's root.
inline Planner planner_of(Lesson lesson, Parameters overrides = {}, std::uint64_t seed = 1) {
  return {std::move(lesson), seed, std::move(overrides), {"kernels"}};
}

/// Builds the trace, without times, of an exercise that assigns a plan's chunks to its queues in
/// turn.
class ScriptedRun : public testing::TraceBuilder {
 public:
  explicit ScriptedRun(Plan plan)
      : plan_(std::move(plan)),
        input_(host(4 * plan_.job.input_count + 4096 + lab::guard_bytes)),
        output_(host(4 * plan_.job.output_count + 4096 + lab::guard_bytes)) {
    trace.kernels.push_back(plan_.declarations.front().kernel);
    mark(lab::marks::enter);
  }

  void mark(const char* label) {
    trace.marks.emplace_back(label);
    call(trace::CallKind::mark, static_cast<std::uint32_t>(trace.marks.size() - 1));
  }

  /// Returns the queues, flushed.
  std::vector<QueueId> round_robin(std::size_t queues, std::optional<std::uint32_t> rounds = {}) {
    std::vector<QueueId> ids;
    std::vector<testing::Bytes> slots;
    for (std::size_t i = 0; i < queues; ++i) {
      ids.push_back(queue());
      slots.push_back(buffer(plan_.job.slot_bytes()));
    }
    for (const lab::Chunk& chunk : plan_.job.chunks) {
      const QueueId id = ids[chunk.index % queues];
      const testing::Bytes slot = part(slots[chunk.index % queues], 0, chunk.bytes());
      upload(id, slot, {}, {input_.offset + chunk.offset(), chunk.bytes()});
      const trace::Argument data{slot.buffer, slot.region.bounds()};
      trace.commands[kernel(id, slot, slot)].launch =
          static_cast<std::uint32_t>(trace.launches.size());
      trace.launches.push_back(
          {.size = {chunk.count, 1, 1},
           .arguments = {data, data, {.value = rounds.value_or(chunk.rounds)}}});
      download(id, slot, {}, {output_.offset + chunk.offset(), chunk.bytes()});
    }
    for (const QueueId id : ids) flush(id);
    return ids;
  }

  Run assessed() {
    for (QueueId id = 0; id < trace.queues.size(); ++id) finish(id);
    mark(lab::marks::leave);
    Run run{.plan = plan_,
            .report = {.input_address = input_.offset, .output_address = output_.offset},
            .trace = trace};
    assess_simulated(run);
    return run;
  }

 private:
  Plan plan_;
  trace::Region input_;
  trace::Region output_;
};

inline Run round_robin_run(const Plan& plan, std::size_t queues) {
  ScriptedRun script(plan);
  script.round_robin(queues);
  return script.assessed();
}

}  // namespace overlap::judge
