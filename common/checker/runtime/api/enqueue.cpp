#include "runtime/api/enqueue.hpp"

namespace overlap::runtime {

// Flattening copies all that this can reach, so its rare and long paths are marked noinline.
[[gnu::flatten]] Enqueue::Enqueue(const char* function, trace::CommandKind kind,
                                  cl_command_queue queue, Events events, cl_bool blocking)
    : ApiCall(function), event_out_(events.event) {
  request.queue = queue;
  request.submission = {events.count, events.waits};
  command.kind = kind;
  command.blocking = blocking != CL_FALSE;
  command.event_taken = events.event != nullptr;
  command.waits.swap(state.spare_command.waits);
  command.accesses.swap(state.spare_command.accesses);
  command.waits.clear();
  command.accesses.clear();
}

[[gnu::flatten]] Enqueue::~Enqueue() {
  command.waits.swap(state.spare_command.waits);
  command.accesses.swap(state.spare_command.accesses);
}

const Memory& Enqueue::memory(cl_mem handle) {
  if (const Memory* found = state.memory.find(handle)) return *found;
  static const Memory* const unknown = new Memory;
  // A real driver is left to refuse a dead object, or to crash.
  if (!is_dead(handle) || state.simulator != nullptr) met_unknown_memory_ = true;
  return *unknown;
}

void Enqueue::touch(const Memory& object, trace::Region bytes, bool written) {
  command.amount = bytes.bytes();
  if (!object.storage || bytes.width == 0) return;
  object.storage->on_device = true;
  command.accesses.push_back({object.storage->id, bytes, written, true, object.sub_buffer()});
}

[[gnu::flatten]] void Enqueue::transfers(const Memory& object, trace::Region bytes,
                                         const void* pointer, trace::Region host) {
  const bool download = command.kind == trace::CommandKind::download;
  touch(object, bytes, !download);
  request.submission.host = const_cast<void*>(pointer);
  if (host.width == 0) return;
  request.host = host;
  if (state.uses_svm) svm.push_back(pointer);
  command.pageable = !state.memory.is_pinned(host.bounds());
  command.accesses.push_back({trace::host_memory, host, download});
}

cl_int Enqueue::run_empty(cl_command_type shown, const std::function<cl_int()>& check) {
  type = shown;
  return run([&](Submission& gated) {
    if (const cl_int error = check ? check() : CL_SUCCESS) return error;
    gated.event = gated.waits[0];
    return real().clRetainEvent(gated.event);
  });
}

cl_int Enqueue::start() {
  bool profiling = false;
  if (command.kind != trace::CommandKind::user_event) {
    const QueueEntry* queue = find_live_queue(request.queue);
    if (queue == nullptr) return checked(CL_INVALID_COMMAND_QUEUE);
    command.queue = queue->id;
    request.context = queue->context;
    profiling = (queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  }
  if (met_unknown_memory_ && state.simulator != nullptr) return checked(CL_INVALID_MEM_OBJECT);
  const Submission& given = request.submission;
  if (given.count != 0 || given.waits != nullptr) {
    const cl_int error = given.count == 0 || given.waits == nullptr
                             ? unknown_event(CL_INVALID_EVENT_WAIT_LIST)
                             : find_events({given.waits, given.count}, request.context,
                                           CL_INVALID_EVENT_WAIT_LIST, command.waits);
    if (error != CL_SUCCESS) return error;
  }

  if (state.simulator != nullptr) request.site = site();
  const trace::Time at = state.backend->now();
  if (const cl_int error = state.backend->enqueue(lock, request)) return checked(error);
  if (command.kind == trace::CommandKind::map) command.mapped_at = address_of(given.host);
  if (met_unknown_memory_) {
    state.recorder.unchecked("Memory objects that an extension made are not checked for races.");
  }
  command.call = state.recorder.next_call();
  id = state.recorder.add(trace::Tag::command, command);
  record(trace::CallKind::enqueue, id, 0, at);
  for (const void* pointer : svm) {
    const bool in_order =
        (find_queue(request.queue)->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    state.svm.use(pointer, id, in_order ? command.queue : trace::none);
  }
  if (command.event_taken) {
    state.events.add(given.event, {id, type, request.queue, request.context, profiling});
    *event_out_ = given.event;
  }
  return CL_SUCCESS;
}

// A blocking command is enqueued like any other and then awaited, so that it has its place in the
// trace before other threads and callbacks go on.
cl_int Enqueue::block() {
  if (!command.blocking) return CL_SUCCESS;
  cl_event event = request.submission.event;
  const cl_int error = wait({&id, 1}, {&event, 1});
  if (!command.event_taken) {
    unlocked(lock, [&] { real().clReleaseEvent(event); });
  } else if (error != CL_SUCCESS) {
    // A failed call returns no event, so the program does not have to release one.
    state.recorder.write(trace::Tag::event_released, id, state.recorder.next_command() - id - 1);
  }
  return error;
}

}  // namespace overlap::runtime
