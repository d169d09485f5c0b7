#include "runtime/sim/callback_thread.hpp"

#include <thread>

#include "runtime/record/activity.hpp"
#include "runtime/sim/debug_registers.hpp"

namespace overlap::runtime {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds tick{1};

// How long the program has gone without a call. Time in which a thread compiles does not count.
class Silence {
 public:
  void update() {
    const auto now = std::chrono::steady_clock::now();
    const trace::Time used = process_time();
    const bool compiling = threads_compiling() > 0;
    if (!std::exchange(was_compiling_, compiling) && !compiling) {
      elapsed_ += now - last_update_;
      processor_time_ += used - last_used_;
    }
    last_update_ = now;
    last_used_ = used;
  }
  [[nodiscard]] bool is_interrupted() const { return was_compiling_; }
  [[nodiscard]] trace::Time elapsed() const { return elapsed_; }
  [[nodiscard]] trace::Time processor_time() const { return processor_time_; }

 private:
  std::chrono::steady_clock::time_point last_update_ = std::chrono::steady_clock::now();
  trace::Time last_used_ = process_time();
  bool was_compiling_ = threads_compiling() > 0;
  trace::Time elapsed_{};
  trace::Time processor_time_{};
};

}  // namespace

void CallbackThread::wake() {
  if (!started_) std::thread([this] { run(); }).detach();
  started_ = true;
  wake_.notify_one();
}

// Inspect the thread without holding the lock, or one that waits for the lock would seem asleep.
bool CallbackThread::is_idle_and_asleep(Lock& lock, pid_t thread) {
  const std::uint64_t before = activity_;
  return unlocked(lock, [&] { return state_of(thread).asleep; }) && activity_ == before &&
         working_ == 0 && !debug_registers_are_busy();
}

void CallbackThread::run_due(Lock& lock, const std::function<bool()>& stop_waiting) {
  if (!started_ || is_calling()) return;
  last_caller_ = this_thread();
  if (!due_.empty()) wake_.notify_one();
  // If a callback that slept has been woken since, it must end before time moves on.
  if (stalled_ && stalled_asleep_ && !is_idle_and_asleep(lock, own_thread_)) stalled_ = false;
  const std::uint64_t due_by_now = added_;
  const auto is_done = [&] {
    const std::uint64_t returned = added_ - due_.size() - (running_ ? 1 : 0);
    // If the clock runs by itself, a chain of callbacks can keep this thread busy without end.
    return returned >= (owner_.follow ? due_by_now : added_) || stalled_ ||
           (stop_waiting && stop_waiting());
  };
  while (!is_done()) await_callbacks(lock, is_done);
}

// Returns after any sign of progress, or when the running callback is seen to wait for something.
void CallbackThread::await_callbacks(Lock& lock, const std::function<bool()>& is_done) {
  const std::uint64_t before = activity_;
  const ActivityScope waiting(Activity::resting);
  Silence silence;
  for (int times_asleep = 0;
       !done_.wait_for(lock, tick, [&] { return activity_ != before || is_done(); });) {
    silence.update();
    if (silence.is_interrupted()) continue;
    times_asleep = running_ && is_idle_and_asleep(lock, own_thread_) ? times_asleep + 1 : 0;
    const bool spins = running_ && working_ == 0 && silence.processor_time() > spin_time;
    if (activity_ != before || (times_asleep < 3 && !spins)) continue;
    stalled_ = true;
    stalled_asleep_ = !spins;
  }
}

void CallbackThread::run() {
  Lock lock(mutex_);
  own_thread_ = this_thread();
  for (;;) {
    wake_.wait(lock, [this] { return !due_.empty() || owner_.has_waiting_callbacks(); });
    if (due_.empty()) {
      watch(lock);
      continue;
    }
    const auto callback = std::move(due_.front());
    due_.pop_front();
    const ActivityScope call(Activity::working);
    running_ = true;
    callback(lock);
    running_ = stalled_ = false;
    ++activity_;
    done_.notify_all();
  }
}

// Returns when the program makes a call, or a callback is due.
void CallbackThread::watch(Lock& lock) {
  const std::uint64_t before = activity_;
  Silence silence;
  const auto was_woken = [&] { return !due_.empty() || activity_ != before; };
  while (owner_.follow && !was_woken() && owner_.has_waiting_callbacks()) {
    silence.update();
    owner_.follow(lock, silence.elapsed());
  }
  while (!owner_.follow && !wake_.wait_for(lock, tick, was_woken)) {
    const bool asleep = is_idle_and_asleep(lock, last_caller_);
    if (was_woken()) return;
    silence.update();
    if (working_ > 0 || silence.is_interrupted()) continue;
    if (!asleep && silence.processor_time() < (spins_ ? short_silence : spin_time)) continue;
    spins_ = spins_ || !asleep;
    owner_.advance(silence.elapsed() > forgotten_flush);
  }
}

}  // namespace overlap::runtime
