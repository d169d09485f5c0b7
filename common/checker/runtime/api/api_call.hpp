#pragma once

#include "runtime/api/runtime_state.hpp"

namespace overlap::runtime {

/// One OpenCL call of the program. It holds the runtime's lock for its lifetime.
class ApiCall {
 public:
  explicit ApiCall(const char* function) : function_(function) {
    if (state.simulator != nullptr) state.simulator->begin_call();
  }
  ApiCall(const ApiCall&) = delete;
  ApiCall& operator=(const ApiCall&) = delete;
  ~ApiCall() {
    state.backend->settle(lock);
    if (state.simulator != nullptr) state.simulator->end_call();
  }

  trace::SiteId site();
  /// Records a step of the host that begins now, or began `at`.
  trace::CallId record(trace::CallKind kind, std::uint32_t subject = trace::none,
                       std::int32_t value = 0, std::optional<trace::Time> at = {});
  /// Records `error` if it is one, and returns it.
  cl_int checked(cl_int error);

  /// Null if the handle is not a queue.
  QueueEntry* find_queue(cl_command_queue handle);
  /// On the simulated GPU, this is also null after the queue's last release.
  QueueEntry* find_live_queue(cl_command_queue handle) {
    QueueEntry* entry = find_queue(handle);
    return state.simulator != nullptr && entry != nullptr && entry->references == 0 ? nullptr
                                                                                    : entry;
  }
  QueueEntry& add_queue(cl_command_queue handle, QueueEntry entry, cl_device_id device);

  /// Whether the handle is that of a destroyed memory object. If so, this use of it is recorded.
  bool is_dead(cl_mem handle);
  void record_dead(trace::BufferId buffer);

  /// Null for an event that is unknown or dead. A dead one is recorded as such.
  EventEntry* find_event(cl_event handle);
  /// The error for an unknown or dead event. On a real device it is left to the driver.
  cl_int unknown_event(cl_int error) {
    return state.simulator != nullptr ? checked(error) : CL_SUCCESS;
  }
  /// Looks up a list of events. `invalid` is the error for a bad one.
  cl_int find_events(std::span<const cl_event> handles, cl_context context, cl_int invalid,
                     std::vector<trace::CommandId>& ids);
  /// Waits for the events, and records the wait and its end.
  cl_int wait(std::span<const trace::CommandId> ids, std::span<const cl_event> handles);
  /// Registers `notify` to be called, without the lock, when the command reaches `status`, and
  /// records that call. `then` runs after it, with the lock.
  cl_int call_back(EventHandle event, cl_int status, std::function<void(cl_int)> notify,
                   std::function<void(Lock&)> then = {});

  ActivityScope working{Activity::working};
  RuntimeState& state = runtime_state();
  const std::vector<trace::Frame> script = python_stack(true);  ///< Read before the lock is taken.
  Lock lock = lock_for_call();

 private:
  const char* function_;
  trace::SiteId site_ = trace::none;
  bool met_dead_object_ = false;
};

/// Stores `error` if the program wants it, and returns `result` unless there is an error.
template <class Handle>
Handle returning(Handle result, cl_int error, cl_int* error_out) {
  if (error_out != nullptr) *error_out = error;
  return error == CL_SUCCESS ? result : nullptr;
}

/// Notes something that the checker cannot follow. With `touches_host`, the program may also reach
/// host memory in ways that would look like faults, so the simulator stops guarding it.
void note_unchecked(const std::string& what, bool touches_host = false);

}  // namespace overlap::runtime
