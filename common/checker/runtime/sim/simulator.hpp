#pragma once

#include <list>
#include <map>

#include "model/machine.hpp"
#include "runtime/sim/callback_thread.hpp"
#include "runtime/sim/executor.hpp"
#include "runtime/sim/host_threads.hpp"
#include "runtime/sim/scout.hpp"

namespace overlap::runtime {

/// The simulated GPU. The model decides when things happen, and the executor makes them happen.
class Simulator final : public Backend {
 public:
  /// With `counts_own_time`, time also passes outside of calls: see program_clock.
  Simulator(const Loader& loader, Recorder& recorder, const model::Profile& profile,
            bool counts_own_time);

  [[nodiscard]] trace::Time now() const override { return machine_.now(); }
  cl_int enqueue(Lock& lock, Request& request) override;
  cl_int flush(Lock& lock, trace::QueueId id, cl_command_queue queue) override;
  cl_int finish(Lock& lock, trace::QueueId id, cl_command_queue queue) override;
  cl_int wait(Lock& lock, std::span<const trace::CommandId> ids,
              std::span<const cl_event> events) override;
  cl_int set_user_event(Lock& lock, EventHandle event, cl_int status) override;
  cl_int set_callback(Lock& lock, EventHandle event, cl_int status, Callback callback) override;
  trace::Time work(Lock& lock, const trace::HostWork& work, const HostWorkRequest& order) override;
  Poll poll(Lock& lock, EventHandle event) override;
  /// Called when the program's own code enters the runtime.
  [[gnu::noinline]] void begin_call() {
    end_if_scout();
    if (counts_own_time_) count_own_time();
  }
  /// Called last in a call, before the program's own code runs again.
  [[gnu::noinline]] void end_call() { executor_.partial_pages().scout_ahead(); }
  void settle(Lock& lock) override;
  void close(Lock& lock) override;

  // What a real driver answers by itself. All but `profile` need the lock.
  [[nodiscard]] const model::Profile& profile() const { return machine_.profile(); }
  [[nodiscard]] trace::Timing timing(trace::CommandId id) const {
    return machine_.device().timing(id);
  }
  trace::Time read_clock(bool in_driver) { return machine_.read_clock(in_driver); }
  void add_queue(const trace::Queue& queue) { machine_.add_queue(queue); }
  /// CL_SUCCESS if the device has room for the buffer.
  [[nodiscard]] cl_int admit(const trace::Buffer& buffer) const;
  void add_buffer(const Storage& storage, const DeviceMemory& memory);
  void release_buffer(const Storage& storage);
  [[nodiscard]] std::vector<trace::CommandId> users_of(trace::BufferId buffer,
                                                       trace::ByteRange bytes) const {
    return executor_.users_of(buffer, bytes);
  }
  void stop_guarding() { executor_.stop_guarding(); }
  [[nodiscard]] UnmappedMemory& unmapped_memory() { return executor_.unmapped_memory(); }

 private:
  struct Waiting {
    cl_int status;
    Callback callback;
  };

  // A thread that waits for a command to end, or for the clock to reach a time.
  struct Sleeper {
    trace::CommandId command = trace::none;
    trace::Time until = trace::Time::max();
  };

  [[nodiscard]] bool may_wake(const Sleeper& sleeper) const;
  void sleep(Lock& lock, Sleeper sleeper);
  void take_turn(Lock& lock);
  void advance_time(Lock& lock, trace::Time limit);
  void catch_up();
  void make_due(trace::CommandId id);
  bool postpone_callback(trace::CommandId id, cl_int status);
  void block_until_ended(Lock& lock, std::span<const trace::CommandId> ids);
  void synchronize(std::span<const trace::CommandId> ids);
  bool ensure_callback_can_come(bool force);
  void advance_to_callback(bool force);

  // These are in simulator_clock.cpp.
  void count_own_time();
  void follow_program_clock();
  void set_program_clock();
  [[nodiscard]] trace::Time next_stop() const;
  void let_time_pass(Lock& lock);
  void let_new_callbacks_run(Lock& lock);
  void follow_for_callbacks(Lock& lock, trace::Time silence);

  const Loader& loader_;
  Recorder& recorder_;
  bool counts_own_time_;
  model::Machine machine_;
  Executor executor_;
  CallbackThread callbacks_;
  HostThreads threads_;
  std::list<Sleeper> sleepers_;
  int clock_watchers_ = 0;  // The threads that wait in let_time_pass.
  static inline thread_local std::uint64_t callbacks_before_call = 0;
  trace::Time callback_began_{};     // In its thread's processor time, if the own time counts.
  bool inspecting_threads_ = false;  // A waiting thread is checking whether the others are idle.
  std::multimap<trace::CommandId, Waiting> waiting_;
  std::set<trace::CommandId> awaited_early_;  // Those with a callback for a status before the end.
  std::set<std::pair<trace::Time, trace::CommandId>> postponed_;  // Callbacks that await a tick.
  std::condition_variable changed_;
  std::vector<bool> synchronized_;
  std::size_t freed_seen_ = 0;
  std::size_t ended_seen_ = 0;
  bool forgets_flushes_ = false;
  bool polled_without_progress_ = false;  // In the call that is about to end.
  std::uint64_t memory_used_ = 0;
};

}  // namespace overlap::runtime
