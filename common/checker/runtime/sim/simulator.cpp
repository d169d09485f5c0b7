#include "runtime/sim/simulator.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/record/activity.hpp"
#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

// Runs a copy's `meanwhile`, and returns whether it left the copy's memory unchanged. The
// destination holds poison, so code that reads it too early gets a wrong result on every run.
bool run_meanwhile(const HostWorkRequest& copy) {
  const ActivityScope body(Activity::program);
  const std::string_view source(static_cast<const char*>(copy.reads), copy.read_bytes);
  const std::string original(source);
  const trace::ByteRange destination{address_of(copy.writes),
                                     address_of(copy.writes) + copy.written_bytes};
  fill_with_poison(destination);
  (*copy.meanwhile)();
  return source == original && holds_only_poison(destination);
}

}  // namespace

Simulator::Simulator(const Loader& loader, Recorder& recorder, const model::Profile& profile,
                     bool counts_own_time)
    : loader_(loader),
      recorder_(recorder),
      counts_own_time_(counts_own_time),
      machine_(profile),
      executor_(loader, recorder),
      callbacks_(
          recorder.mutex(),
          {[this] { return !waiting_.empty(); }, [this](bool force) { advance_to_callback(force); },
           counts_own_time
               ? std::function<void(Lock&, trace::Time)>(
                     [this](Lock& lock, trace::Time time) { follow_for_callbacks(lock, time); })
               : nullptr}) {}

cl_int Simulator::admit(const trace::Buffer& buffer) const {
  if (buffer.backing != trace::Backing::device) return CL_SUCCESS;
  if (buffer.size > profile().memory) return CL_INVALID_BUFFER_SIZE;
  return memory_used_ + buffer.size > profile().memory ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                                                       : CL_SUCCESS;
}

void Simulator::add_buffer(const Storage& storage, const DeviceMemory& memory) {
  if (storage.buffer.backing == trace::Backing::device) memory_used_ += storage.buffer.size;
  machine_.add_buffer(storage.id, storage.buffer, storage.on_device);
  executor_.add_buffer(storage, memory);
}

void Simulator::release_buffer(const Storage& storage) {
  if (storage.buffer.backing == trace::Backing::device) memory_used_ -= storage.buffer.size;
  executor_.release_buffer(storage.id);
}

cl_int Simulator::enqueue(Lock& /*lock*/, Request& request) {
  const bool callbacks_may_run = !waiting_.empty() || callbacks_.is_busy();
  const cl_int error =
      request.command.kind == trace::CommandKind::user_event
          ? request.submit(request.submission)
          : executor_.prepare(recorder_.next_command(), request, callbacks_may_run);
  if (error != CL_SUCCESS) return error;
  machine_.enqueue(request.command);
  synchronized_.push_back(false);
  return CL_SUCCESS;
}

cl_int Simulator::flush(Lock& /*lock*/, trace::QueueId id, cl_command_queue /*queue*/) {
  machine_.flush(id);
  return CL_SUCCESS;
}

cl_int Simulator::finish(Lock& lock, trace::QueueId id, cl_command_queue /*queue*/) {
  const std::vector<trace::CommandId> ids = machine_.begin_finish(id);
  block_until_ended(lock, ids);
  machine_.end_finish(id, ids);
  synchronize(ids);
  return CL_SUCCESS;
}

cl_int Simulator::wait(Lock& lock, std::span<const trace::CommandId> ids,
                       std::span<const cl_event> /*events*/) {
  machine_.begin_wait(ids);
  block_until_ended(lock, ids);
  machine_.end_wait(ids);
  synchronize(ids);
  const auto failed = [this](trace::CommandId id) { return machine_.device().status(id) < 0; };
  return std::ranges::any_of(ids, failed) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                                          : CL_SUCCESS;
}

void Simulator::block_until_ended(Lock& lock, std::span<const trace::CommandId> ids) {
  settle(lock);
  for (const trace::CommandId id : ids) sleep(lock, {.command = id});
  if (!counts_own_time_) return;
  // Callbacks that became due meanwhile must run while the commands still own their host memory.
  settle(lock);
  let_new_callbacks_run(lock);
}

bool Simulator::may_wake(const Sleeper& sleeper) const {
  return sleeper.command != trace::none ? machine_.device().status(sleeper.command) <= CL_COMPLETE
                                        : now() >= sleeper.until;
}

void Simulator::sleep(Lock& lock, Sleeper sleeper) {
  if (counts_own_time_) {
    if (may_wake(sleeper)) return;
    const auto place = sleepers_.insert(sleepers_.end(), sleeper);
    while (!may_wake(sleeper)) let_time_pass(lock);
    sleepers_.erase(place);
    recorder_.drop_own_time();  // The device decided how long this took.
    return changed_.notify_all();
  }
  // The other threads wait for a callback, so it cannot take turns with them.
  while (callbacks_.is_calling() && !may_wake(sleeper)) advance_time(lock, sleeper.until);
  if (may_wake(sleeper)) return;
  const auto place = sleepers_.insert(sleepers_.end(), sleeper);
  threads_.begin_wait();
  while (!may_wake(sleeper)) take_turn(lock);
  threads_.end_wait();
  sleepers_.erase(place);
  changed_.notify_all();
}

// Time moves only when no thread has anything to do at the present time.
void Simulator::take_turn(Lock& lock) {
  const auto someone_may_wake = [this] {
    return std::ranges::any_of(sleepers_, [this](const Sleeper& one) { return may_wake(one); });
  };
  const auto limit = [this] { return std::ranges::min(sleepers_, {}, &Sleeper::until).until; };
  if (inspecting_threads_ || someone_may_wake() ||
      (machine_.device().idle() && limit() == trace::Time::max())) {
    return changed_.wait(lock);
  }
  inspecting_threads_ = true;
  callbacks_.begin_work();
  const bool others_idle = threads_.others_are_idle(lock);
  callbacks_.end_work();
  callbacks_.run_due(lock);
  inspecting_threads_ = false;
  if (others_idle && !someone_may_wake()) advance_time(lock, limit());
}

void Simulator::advance_time(Lock& lock, trace::Time limit) {
  model::Device& device = machine_.device();
  if (!device.step(limit)) {
    // Only a user event, set by another thread, can help.
    if (limit == trace::Time::max()) return changed_.wait(lock);
    device.advance_to(limit);
  }
  settle(lock);
}

cl_int Simulator::set_user_event(Lock& /*lock*/, EventHandle event, cl_int status) {
  machine_.set_user_event(event.id, status);
  // No real command waits for it, but a runtime may mind releasing one that was never set.
  return loader_.clSetUserEventStatus(event.handle, CL_COMPLETE);
}

cl_int Simulator::set_callback(Lock& /*lock*/, EventHandle event, cl_int status,
                               Callback callback) {
  waiting_.emplace(event.id, Waiting{status, std::move(callback)});
  if (status != CL_COMPLETE) awaited_early_.insert(event.id);
  make_due(event.id);
  callbacks_.wake();
  return CL_SUCCESS;
}

trace::Time Simulator::work(Lock& lock, const trace::HostWork& work, const HostWorkRequest& order) {
  const trace::Time until = machine_.begin_work(work);
  // The watchdog stays on for this, because the program may wait for a callback in it.
  if (order.meanwhile != nullptr && !unlocked(lock, [&] { return run_meanwhile(order); })) {
    recorder_.incident({.kind = trace::IncidentKind::copy_changed, .site = recorder_.site()});
  }
  if (order.run != nullptr) {
    callbacks_.begin_work();
    unlocked(lock, [&] {
      const ActivityScope body(Activity::program);
      order.run(order.argument);
    });
    callbacks_.end_work();
    begin_call();
  }
  sleep(lock, {.until = until});
  return machine_.now() - until;
}

Backend::Poll Simulator::poll(Lock& lock, EventHandle event) {
  const model::Device& device = machine_.device();
  // Waiting for another thread takes real time, which must not show on the virtual clock.
  polled_without_progress_ =
      device.idle() && device.is_forced(event.id) && !device.is_free(event.id);
  if (polled_without_progress_) return {device.status(event.id), false};
  const cl_int status = machine_.poll(event.id);
  if (status > CL_COMPLETE) return {status, true};
  if (counts_own_time_ && !synchronized_[event.id]) let_new_callbacks_run(lock);
  synchronize({&event.id, 1});
  return {status, true};
}

void Simulator::synchronize(std::span<const trace::CommandId> ids) {
  catch_up();
  machine_.device().graph().walk_back(ids, [this](trace::CommandId id) {
    if (synchronized_[id]) return false;
    synchronized_[id] = true;
    executor_.hand_back(id);
    return true;
  });
}

// Carries out on the CPU runtime whatever has happened in the model.
void Simulator::catch_up() {
  const model::Device& device = machine_.device();
  std::vector<trace::CommandId> freed(device.freed().begin() + static_cast<long>(freed_seen_),
                                      device.freed().end());
  freed_seen_ = device.freed().size();
  std::ranges::sort(freed);
  for (const trace::CommandId id : freed) {
    if (!device.is_doomed(id)) executor_.claim(id);
  }
  while (ended_seen_ < device.ended().size()) {
    const trace::CommandId id = device.ended()[ended_seen_++];
    executor_.run(id, device.status(id) < 0);
    recorder_.write(trace::Tag::timing, id, device.timing(id));
    make_due(id);
  }
  std::erase_if(awaited_early_, [&](trace::CommandId id) {
    make_due(id);
    return device.status(id) <= CL_RUNNING;
  });
  while (!postponed_.empty() && postponed_.begin()->first <= now()) {
    make_due(postponed_.extract(postponed_.begin()).value().second);
  }
}

// Returns whether the driver is not yet going to call it.
bool Simulator::postpone_callback(trace::CommandId id, cl_int status) {
  const trace::Time due = machine_.callback_time(id, status);
  if (due <= now()) return false;
  postponed_.emplace(due, id);
  machine_.device().stop_at(due);
  return true;
}

void Simulator::make_due(trace::CommandId id) {
  const cl_int reached = machine_.device().status(id);
  for (auto [entry, last] = waiting_.equal_range(id); entry != last;) {
    if (reached > entry->second.status || postpone_callback(id, entry->second.status)) {
      ++entry;
      continue;
    }
    callbacks_.add([this, id, reached, waiting = std::move(entry->second)](Lock& lock) {
      if (waiting.status == CL_COMPLETE) synchronize({&id, 1});
      if (counts_own_time_) {
        recorder_.drop_own_time();  // The device decided when this is called.
        callback_began_ = callbacks_.processor_time();
        set_program_clock();
        changed_.notify_all();
      }
      waiting.callback(lock, reached < 0 ? reached : waiting.status);
    });
    entry = waiting_.erase(entry);
  }
}

// With `force`, it submits work that the program has not flushed.
bool Simulator::ensure_callback_can_come(bool force) {
  model::Device& device = machine_.device();
  const auto can_come = [&](const auto& entry) { return device.is_eligible(entry.first); };
  if (std::ranges::none_of(waiting_, can_come)) {
    const auto unflushed = std::ranges::find_if(
        waiting_, [&](const auto& entry) { return device.is_free(entry.first); });
    if (!(force || forgets_flushes_) || unflushed == waiting_.end()) return false;
    // Otherwise a chain of callbacks that all omit the flush would wait for the watchdog at each
    // one.
    forgets_flushes_ = true;
    device.force({&unflushed->first, 1});
    catch_up();
  }
  return true;
}

void Simulator::advance_to_callback(bool force) {
  if (!ensure_callback_can_come(force)) return;
  while (!callbacks_.has_due() && machine_.device().step()) catch_up();
  changed_.notify_all();
}

void Simulator::settle(Lock& lock) {
  catch_up();
  executor_.tidy();
  changed_.notify_all();
  // To the watchdog, a host that only polls without progress is the same as one that sleeps.
  if (!std::exchange(polled_without_progress_, false)) callbacks_.note_call();
  if (!callbacks_.is_calling()) threads_.note_call();
  if (counts_own_time_) {
    set_program_clock();
    // A callback that was due before this call runs concurrently with the caller, as on a GPU.
    if (callbacks_.added() == callbacks_before_call) return;
  }
  callbacks_.run_due(lock);
}

void Simulator::close(Lock& /*lock*/) {
  executor_.close();
  waiting_.clear();
  // Records only the times: the program has ended, and its memory and the CPU runtime may be gone.
  machine_.drain();
  const model::Device& device = machine_.device();
  for (; ended_seen_ < device.ended().size(); ++ended_seen_) {
    const trace::CommandId id = device.ended()[ended_seen_];
    recorder_.write(trace::Tag::timing, id, device.timing(id));
  }
}

}  // namespace overlap::runtime
