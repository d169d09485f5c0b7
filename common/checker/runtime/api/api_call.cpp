#include "runtime/api/api_call.hpp"

#include <utility>

#include "runtime/sim/watchpoints.hpp"

namespace overlap::runtime {
namespace {

void add_device(RuntimeState& state, cl_device_id device) {
  state.devices.push_back(device);
  if (state.simulator != nullptr) {
    state.recorder.add(trace::Tag::device_name, state.simulator->profile().description);
    return;
  }
  const auto name_of = [](cl_device_id named) {
    return query_text(real().clGetDeviceInfo, named, CL_DEVICE_NAME);
  };
  state.recorder.add(trace::Tag::device_name, name_of(device));
  std::string all;
  for (cl_device_id each : state.devices) all += (all.empty() ? "" : " + ") + name_of(each);
  state.recorder.add(trace::Tag::device, all, std::string());
  if (state.devices.size() > 1) return;
  collect_at_exit();
  const auto info = real().clGetDeviceInfo;
  if ((query_value<cl_device_type>(info, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0 ||
      query_value<cl_bool>(info, device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE) {
    state.recorder.note(&trace::Traits::shares_host_memory);
  }
}

}  // namespace

trace::SiteId ApiCall::site() {
  if (site_ == trace::none) site_ = state.recorder.site(script);
  return site_;
}

trace::CallId ApiCall::record(trace::CallKind kind, std::uint32_t subject, std::int32_t value,
                              std::optional<trace::Time> at) {
  trace::Call call{kind, 0, site(), subject, value, at ? *at : state.backend->now()};
  return state.recorder.call(call);
}

cl_int ApiCall::checked(cl_int error) {
  // A program may fail a user event on purpose, and a dead object has its own finding.
  if (error != CL_SUCCESS && error != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
      !met_dead_object_) {
    state.recorder.incident({.site = site(), .function = function_, .code = error});
  }
  return error;
}

QueueEntry* ApiCall::find_queue(cl_command_queue handle) {
  if (const auto found = state.queues.find(handle); found != state.queues.end())
    return &found->second;
  if (state.simulator != nullptr) return nullptr;
  // A vendor's extension may have made it.
  const auto info = real().clGetCommandQueueInfo;
  auto* const device = query_value<cl_device_id>(info, handle, CL_QUEUE_DEVICE);
  if (device == nullptr) return nullptr;
  return &add_queue(handle,
                    {.context = query_value<cl_context>(info, handle, CL_QUEUE_CONTEXT),
                     .properties = query_value<cl_bitfield>(info, handle, CL_QUEUE_PROPERTIES)},
                    device);
}

QueueEntry& ApiCall::add_queue(cl_command_queue handle, QueueEntry entry, cl_device_id device) {
  // The model knows a simulated GPU by its place in the platform, whichever is used first.
  if (state.simulates_two_gpus() && state.devices.empty()) {
    for (const DeviceEntry& shown : state.shown_devices) add_device(state, shown.device);
  }
  entry.device = device;
  const auto number = std::ranges::find(state.devices, device) - state.devices.begin();
  if (number == std::ssize(state.devices)) add_device(state, device);
  const trace::Queue queue{static_cast<std::uint32_t>(number),
                           (entry.properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
                           (entry.properties & CL_QUEUE_PROFILING_ENABLE) != 0, site()};
  entry.id = state.recorder.write(trace::Tag::queue, queue);
  if (state.simulator != nullptr) state.simulator->add_queue(queue);
  return state.queues[handle] = std::move(entry);
}

bool ApiCall::is_dead(cl_mem handle) {
  const trace::BufferId buffer = state.memory.destroyed(handle);
  if (buffer == trace::none || (state.simulator == nullptr && state.has_foreign_memory))
    return false;
  record_dead(buffer);
  return true;
}

void ApiCall::record_dead(trace::BufferId buffer) {
  if (std::exchange(met_dead_object_, true)) return;
  state.recorder.incident({.kind = trace::IncidentKind::dead_memory,
                           .site = site(),
                           .function = function_,
                           .code = static_cast<std::int32_t>(buffer)});
}

EventEntry* ApiCall::find_event(cl_event handle) {
  EventEntry* entry = state.events.find(handle);
  if (entry == nullptr || !entry->dead()) return entry;
  met_dead_object_ = true;
  state.recorder.incident({.kind = trace::IncidentKind::dead_event,
                           .site = site(),
                           .command = entry->id,
                           .function = function_});
  return nullptr;
}

cl_int ApiCall::find_events(std::span<const cl_event> handles, cl_context context, cl_int invalid,
                            std::vector<trace::CommandId>& ids) {
  for (cl_event handle : handles) {
    const EventEntry* entry = find_event(handle);
    if (entry == nullptr) {
      if (const cl_int error = unknown_event(invalid)) return error;
      // The driver still accepts a dead event that the table keeps alive, so the dependency is
      // real.
      if (const EventEntry* kept = state.events.find(handle)) ids.push_back(kept->id);
      continue;
    }
    if (context == nullptr) context = entry->context;
    if (entry->context != context && state.simulator != nullptr) return checked(CL_INVALID_CONTEXT);
    ids.push_back(entry->id);
  }
  return CL_SUCCESS;
}

cl_int ApiCall::wait(std::span<const trace::CommandId> ids, std::span<const cl_event> handles) {
  trace::Call call{.kind = trace::CallKind::wait,
                   .site = site(),
                   .at = state.backend->now(),
                   .events = {ids.begin(), ids.end()}};
  const trace::CallId begun = state.recorder.call(call);
  state.deadlocks.begin_wait();
  const cl_int error = state.backend->wait(lock, ids, handles);
  state.deadlocks.end_wait();
  record(trace::CallKind::resume, begun);
  return checked(error);
}

cl_int ApiCall::call_back(EventHandle event, cl_int status, std::function<void(cl_int)> notify,
                          std::function<void(Lock&)> then) {
  const auto run = [event, status, notify = std::move(notify), then = std::move(then),
                    where = site()](Lock& own, cl_int reached) {
    const auto note = [where](trace::CallKind kind, std::uint32_t subject, std::int32_t value) {
      trace::Call step{kind, 0, where, subject, value, runtime_state().backend->now()};
      return runtime_state().recorder.call(step);
    };
    const ActivityScope call(Activity::working);
    runtime_state().deadlocks.forget_callback(event.id);
    const trace::CallId begun = note(trace::CallKind::callback, event.id, status);
    EventEntry* entry = runtime_state().events.find(event.handle);
    if (entry != nullptr && reached <= CL_COMPLETE) entry->seen_ended = true;
    unlocked(own, [&] {
      const ActivityScope callback(Activity::program);
      adopt_watchpoints();
      notify(reached);
    });
    if (runtime_state().simulator != nullptr) runtime_state().simulator->begin_call();
    note(trace::CallKind::resume, begun, 0);
    if (then) then(own);
  };
  state.deadlocks.expect_callback(event.id);
  const cl_int error = state.backend->set_callback(lock, event, status, run);
  if (error != CL_SUCCESS) state.deadlocks.forget_callback(event.id);
  return error;
}

void note_unchecked(const std::string& what, bool touches_host) {
  ApiCall call(__func__);
  call.state.recorder.unchecked(what);
  if (touches_host && call.state.simulator != nullptr) call.state.simulator->stop_guarding();
}

}  // namespace overlap::runtime
