#include "runtime/record/driver.hpp"

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>

#include "runtime/record/activity.hpp"

namespace overlap::runtime {
namespace {

// A driver reuses an event's memory only once it is released. Until then it must take new pages.
constexpr trace::CommandId commands_between_collections = 64;
// This limits how many events can pile up behind one that has ended without timestamps.
constexpr trace::CommandId commands_between_status_queries = 8192;
static_assert(commands_between_status_queries % commands_between_collections == 0);

}  // namespace

cl_int Driver::enqueue(Lock& lock, Request& request) {
  Submission& submission = request.submission;
  const trace::Command& command = request.command;
  const bool user_event = command.kind == trace::CommandKind::user_event;
  const cl_int error = unlocked(lock, [&] {
    const cl_int result = request.submit(submission);
    if (result == CL_SUCCESS && !user_event && (command.event_taken || command.blocking)) {
      loader_.clRetainEvent(submission.event);
    }
    return result;
  });
  if (error != CL_SUCCESS || user_event) return error;
  if (command.kind == trace::CommandKind::map) {
    request.driver_pointer = submission.host;
    request.host.offset = reinterpret_cast<std::uintptr_t>(submission.host);
  }
  held_.push_back({recorder_.next_command(), command.queue, submission.event});
  if (++enqueued_ % commands_between_collections == 0) {
    due_ = std::max(
        due_, enqueued_ % commands_between_status_queries == 0 ? Reading::ended : Reading::timed);
  }
  return CL_SUCCESS;
}

cl_int Driver::flush(Lock& lock, trace::QueueId /*id*/, cl_command_queue queue) {
  return unlocked(lock, [&] { return loader_.clFlush(queue); });
}

cl_int Driver::finish(Lock& lock, trace::QueueId /*id*/, cl_command_queue queue) {
  const cl_int error = unlocked(lock, [&] { return loader_.clFinish(queue); });
  due_ = Reading::ended;
  return error;
}

cl_int Driver::wait(Lock& lock, std::span<const trace::CommandId> /*ids*/,
                    std::span<const cl_event> events) {
  const cl_int error = unlocked(lock, [&] {
    return loader_.clWaitForEvents(static_cast<cl_uint>(events.size()), events.data());
  });
  due_ = Reading::ended;
  return error;
}

cl_int Driver::set_user_event(Lock& lock, EventHandle event, cl_int status) {
  const auto outcome =
      status == CL_COMPLETE ? trace::Completion::complete : trace::Completion::failed;
  recorder_.write(trace::Tag::timing, event.id, trace::Timing{outcome});
  return unlocked(lock, [&] { return loader_.clSetUserEventStatus(event.handle, status); });
}

cl_int Driver::set_callback(Lock& lock, EventHandle event, cl_int status, Callback callback) {
  struct Waiting {
    Recorder& recorder;
    Callback callback;
  };
  const auto run = [](cl_event, cl_int reached, void* data) {
    const std::unique_ptr<Waiting> waiting(static_cast<Waiting*>(data));
    Lock own(waiting->recorder.mutex());
    waiting->callback(own, reached);
  };
  auto* waiting = new Waiting{recorder_, std::move(callback)};
  const cl_int error = unlocked(
      lock, [&] { return loader_.clSetEventCallback(event.handle, status, run, waiting); });
  if (error != CL_SUCCESS) delete waiting;
  return error;
}

trace::Time Driver::work(Lock& lock, const trace::HostWork& /*work*/,
                         const HostWorkRequest& order) {
  const ActivityScope body(Activity::program);
  if (order.run != nullptr) unlocked(lock, [&] { order.run(order.argument); });
  return order.ended_ago == nullptr ? trace::Time{} : *order.ended_ago;
}

Backend::Poll Driver::poll(Lock& lock, EventHandle event) {
  cl_int status = CL_QUEUED;
  unlocked(lock, [&] {
    loader_.clGetEventInfo(event.handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                           nullptr);
  });
  return {status, false};
}

void Driver::settle(Lock& lock) {
  if (due_ == Reading::nothing || std::exchange(collecting_, true)) return;
  const Reading reading = std::exchange(due_, Reading::nothing);
  timings_.take(held_);
  recorder_.write_encoded(unlocked(lock, [&] { return timings_.read(reading); }));
  collecting_ = false;
}

void Driver::close(Lock& lock) {
  // Let another thread finish its collection. The wait has a limit, because the program may be
  // exiting from a callback that the driver runs during a collection.
  for (int waits = 0; collecting_ && waits < 1000; ++waits) {
    unlocked(lock, [] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });
  }
  due_ = Reading::all;
  settle(lock);
}

}  // namespace overlap::runtime
