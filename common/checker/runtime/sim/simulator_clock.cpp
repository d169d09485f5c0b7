// How the simulator keeps its model and the program's clock in step, when the program's own time
// counts.

#include <algorithm>

#include "runtime/record/activity.hpp"
#include "runtime/record/program_clock.hpp"
#include "runtime/sim/simulator.hpp"

namespace overlap::runtime {

void Simulator::count_own_time() {
  follow_program_clock();
  callbacks_before_call = callbacks_.added();
}

void Simulator::follow_program_clock() {
  if (const trace::Time passed = program_clock::now() - now(); passed > trace::Time{}) {
    machine_.compute(passed);
    recorder_.add_own_time(passed);
  }
  catch_up();
}

// The clock waits for a thread that has to act at the next stop, however late Linux wakes it.
void Simulator::set_program_clock() {
  program_clock::set(now(), clock_watchers_ > 0 ? next_stop() : trace::Time::max());
}

trace::Time Simulator::next_stop() const {
  if (callbacks_.has_due() && !callbacks_.is_running()) return now();
  trace::Time stop = machine_.device().next_change();
  for (const Sleeper& sleeper : sleepers_) {
    stop = std::min(stop, may_wake(sleeper) ? now() : sleeper.until);
  }
  return stop;
}

// A program's only thread skips to the next stop. If it has others, they may compute, sleep or make
// calls until then, so the time has to pass at its real speed.
void Simulator::let_time_pass(Lock& lock) {
  using namespace std::chrono_literals;
  constexpr trace::Time longest_wait = 10ms;
  constexpr trace::Time shortest_wait = 50us;  // Linux would wake the thread no sooner.
  const std::size_t ended = ended_seen_;
  const trace::Time stop = next_stop();
  const bool is_ahead = stop > now() && stop != trace::Time::max();
  if (is_ahead && !callbacks_.is_calling() && !callbacks_.is_running() &&
      thread_count() == background_threads().size() + 1) {
    machine_.device().advance_to(stop);
    catch_up();
  } else {
    const trace::Time left = is_ahead ? std::min(stop - now(), longest_wait) : longest_wait;
    ++clock_watchers_;
    set_program_clock();
    {
      const ActivityScope waiting(Activity::resting);
      if (left < shortest_wait && threads_working() == 0) {
        unlocked(lock, [end = std::chrono::steady_clock::now() + left] {
          while (std::chrono::steady_clock::now() < end) continue;
        });
      } else {
        changed_.wait_for(lock, left);
      }
    }
    --clock_watchers_;
    follow_program_clock();
  }
  set_program_clock();
  if (ended_seen_ != ended || (is_ahead && next_stop() == now())) changed_.notify_all();
}

// Called before the host gets memory back. Whether a callback's early read is found must not depend
// on which thread Linux runs first, so its head start is measured in processor time. After that, it
// runs concurrently with the caller.
void Simulator::let_new_callbacks_run(Lock& lock) {
  // In a virtual machine, the traps that watch the callback can take a millisecond of this.
  constexpr std::chrono::milliseconds head_start{5};
  catch_up();
  callbacks_.run_due(lock, [&] {
    return callbacks_.is_running() && callbacks_.processor_time() > callback_began_ + head_start;
  });
}

void Simulator::follow_for_callbacks(Lock& lock, trace::Time silence) {
  const ActivityScope work(Activity::working);
  const std::size_t ended = ended_seen_;
  follow_program_clock();
  if (silence > CallbackThread::short_silence) {
    ensure_callback_can_come(silence > CallbackThread::forgotten_flush);
  }
  if (ended_seen_ != ended) changed_.notify_all();
  if (callbacks_.has_due()) return;
  let_time_pass(lock);
}

}  // namespace overlap::runtime
