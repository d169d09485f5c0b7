#pragma once

#include <condition_variable>
#include <deque>
#include <functional>

#include "runtime/record/recorder.hpp"
#include "runtime/sim/thread_state.hpp"

namespace overlap::runtime {

/// Runs the program's callbacks on their own thread, as a driver would, so that one which locks a
/// mutex of the program cannot deadlock. The calling thread waits for them, which keeps the order
/// the same on every run. This thread is also the watchdog: it advances time when the program stops
/// making calls because it waits for a callback.
class CallbackThread {
 public:
  /// After this long without a call, the program is assumed to wait for work that it never flushed.
  static constexpr std::chrono::milliseconds forgotten_flush{1000};
  /// What replaces that time, or spin_time, once the program has been seen to do the same before.
  static constexpr std::chrono::milliseconds short_silence{5};

  struct Owner {
    std::function<bool()> has_waiting_callbacks;
    /// Moves time on to the next callback. With `force`, even if that takes a missing flush.
    std::function<void(bool force)> advance;
    /// Set if the clock runs by itself. It then replaces `advance`, and returns after a short time.
    std::function<void(Lock&, trace::Time silence)> follow;
  };

  CallbackThread(std::mutex& mutex, Owner owner) : mutex_(mutex), owner_(std::move(owner)) {}

  /// Starts the thread, or tells it that there is a new callback to watch for.
  void wake();
  void add(std::function<void(Lock&)> callback) {
    due_.push_back(std::move(callback));
    ++added_;
    wake_.notify_one();
  }
  /// How many callbacks have become due so far.
  [[nodiscard]] std::uint64_t added() const { return added_; }
  [[nodiscard]] bool is_running() const { return running_; }
  [[nodiscard]] bool has_due() const { return !due_.empty(); }
  [[nodiscard]] bool is_busy() const { return running_ || has_due(); }
  /// How much this thread has used so far. It must have started.
  [[nodiscard]] trace::Time processor_time() const { return processor_time_of(own_thread_); }
  /// Whether this is the thread that makes the present call.
  [[nodiscard]] bool is_calling() const { return this_thread() == own_thread_; }
  void note_call() { ++activity_; }
  /// Returns when the callbacks that are due have run, one of them is itself waiting, or
  /// `stop_waiting` holds.
  void run_due(Lock& lock, const std::function<bool()>& stop_waiting = {});

  /// Suspends the watchdog during declared host work, and while other threads are inspected.
  void begin_work() { ++working_; }
  void end_work() { --working_; }

 private:
  [[noreturn]] void run();
  void watch(Lock& lock);
  void await_callbacks(Lock& lock, const std::function<bool()>& is_done);
  bool is_idle_and_asleep(Lock& lock, pid_t thread);

  std::mutex& mutex_;
  Owner owner_;
  std::condition_variable wake_;
  std::condition_variable done_;
  std::deque<std::function<void(Lock&)>> due_;
  bool started_ = false;
  bool running_ = false;
  bool stalled_ = false;         // The running callback waits for something.
  bool stalled_asleep_ = false;  // It does so without spinning.
  bool spins_ = false;           // The program has been seen to wait without sleeping.
  int working_ = 0;
  pid_t own_thread_ = 0;
  pid_t last_caller_ = 0;
  std::uint64_t activity_ = 0;
  std::uint64_t added_ = 0;
};

}  // namespace overlap::runtime
