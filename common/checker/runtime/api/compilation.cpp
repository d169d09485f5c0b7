#include "runtime/api/compilation.hpp"

#include "runtime/api/runtime_state.hpp"
#include "runtime/sim/memory_areas.hpp"
#include "runtime/thorough.hpp"

namespace overlap::runtime {

Compilation::Compilation() {
  if (runtime_state().simulator == nullptr) {
    start_ = runtime_state().backend->now();
  } else if (is_thorough()) {
    memory_before_ = private_memory_in_use();
  }
}

Compilation::~Compilation() {
  RuntimeState& state = runtime_state();
  if (memory_before_ != 0) note_compiler_memory(memory_before_);
  if (state.simulator != nullptr) return;
  const trace::Interval time{start_, state.backend->now()};
  if (time.length() < std::chrono::microseconds(50)) return;
  const Lock lock(state.recorder.mutex());
  state.recorder.write(trace::Tag::compilation,
                       trace::Compilation{state.recorder.next_call(), time});
}

void run_as_program(BuildCallback& notify, void*& data) {
  if (notify == nullptr) return;
  using Given = std::pair<BuildCallback, void*>;
  data = new Given(notify, data);
  notify = [](cl_program program, void* wrapped) {
    // It is never deleted, because a driver may call it once for each device.
    const Given& given = *static_cast<Given*>(wrapped);
    const ActivityScope callback(Activity::program);
    given.first(program, given.second);
  };
}

}  // namespace overlap::runtime
