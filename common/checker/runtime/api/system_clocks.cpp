// The C library's clocks, sleeps and deadlines, which show the program simulated time. Until the
// program's clock has started, and for the runtime's and the driver's own code, they pass through.

// A sanitizer that is built into the runtime calls these before it is ready to check them.
#ifndef OVERLAP_SANITIZED

#include <linux/futex.h>
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>

#include "runtime/record/next_function.hpp"
#include "runtime/record/program_clock.hpp"
#include "runtime/sim/scout.hpp"
#include "runtime/sim/watchpoints.hpp"

namespace {

using namespace std::chrono_literals;
using overlap::runtime::after_waking;
using overlap::runtime::next_function;
using overlap::runtime::program_clock::real_time;
using overlap::runtime::program_clock::shown;
using overlap::runtime::program_clock::to_time;
using overlap::runtime::program_clock::to_timespec;
using overlap::trace::Time;

// Any other time is invalid or means "never", and the C library deals with it.
bool is_translatable(const timespec* time) {
  constexpr std::int64_t centuries = std::int64_t{1} << 32;
  return time != nullptr && time->tv_sec >= 0 && time->tv_sec < centuries && time->tv_nsec >= 0 &&
         time->tv_nsec < Time(1s).count();
}

// Condition variables and timers do not tell their clock. The date is decades ahead of the time
// since boot, so the deadline itself does.
clockid_t clock_of(const timespec& deadline) {
  const bool is_date = deadline.tv_sec > to_timespec(real_time(CLOCK_REALTIME)).tv_sec / 2;
  return is_date ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

// Calls `wait` with a real deadline. If that passes while the program's clock, which stops now and
// then, has not reached `deadline`, it waits again.
auto wait_until(clockid_t clock, const timespec* deadline, auto timed_out, auto wait) {
  const std::optional<Time> first = shown(clock);
  if (!first || clock == CLOCK_PROCESS_CPUTIME_ID || !is_translatable(deadline)) {
    return after_waking(wait(deadline));
  }
  const Time end = to_time(*deadline);
  for (Time left = std::max(end - *first, Time{});; left = std::max<Time>(left, 100us)) {
    const timespec real_deadline = to_timespec(real_time(clock) + left);
    const auto result = wait(&real_deadline);
    left = end - shown(clock).value_or(end);
    if (!timed_out(result) || left <= Time{}) return after_waking(result);
  }
}

bool returns_timeout(int result) { return result == ETIMEDOUT; }
bool sets_timeout(long result) { return result == -1 && errno == ETIMEDOUT; }
bool is_c11_timeout(int result) { return result == thrd_timedout; }

// How often a condition variable was signalled. A few may share a count.
std::atomic<unsigned>& signal_count(const void* condition) {
  static constinit std::array<std::atomic<unsigned>, 1021> counts{};
  return counts[reinterpret_cast<std::uintptr_t>(condition) % counts.size()];
}

[[gnu::flatten]] void count_signal(const void* condition) {
  if (shown(CLOCK_MONOTONIC)) ++signal_count(condition);
}

// A signal that comes after the real deadline reaches no waiter, so waiting again would lose it.
int wait_on_condition(const void* condition, clockid_t clock, const timespec* deadline, int timeout,
                      auto wait) {
  static_assert(thrd_success == 0);
  const unsigned before = signal_count(condition);
  return wait_until(
      clock, deadline, [timeout](int result) { return result == timeout; },
      [&](const timespec* real) {
        const int result = wait(real);
        return result == timeout && signal_count(condition) != before ? 0 : result;
      });
}

int real_sleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  using Sleep = int(clockid_t, int, const timespec*, timespec*);
  return next_function<"clock_nanosleep", Sleep>()(clock, flags, time, left);
}

int sleep_until(clockid_t clock, const timespec* deadline) {
  if (overlap::runtime::is_scout()) return 0;
  return wait_until(
      clock, deadline, [](int error) { return error == 0; },
      [&](const timespec* real) { return real_sleep(clock, TIMER_ABSTIME, real, nullptr); });
}

// Returns an error number.
int sleep_for(clockid_t clock, const timespec* length, timespec* left) {
  const std::optional<Time> start = shown(clock);
  if (!start || clock == CLOCK_PROCESS_CPUTIME_ID || !is_translatable(length)) {
    return after_waking(real_sleep(clock, 0, length, left));
  }
  const Time end = *start + to_time(*length);
  const timespec deadline = to_timespec(end);
  const int error = sleep_until(clock, &deadline);
  if (error == EINTR && left != nullptr) {
    *left = to_timespec(std::max(end - shown(clock).value_or(end), Time{}));
  }
  return error;
}

int with_errno(int error) {
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

// Calls `set` with the same setting on the real clock. A time of 0 stops the timer.
int set_timer(bool absolute, const itimerspec* setting, auto set) {
  if (!absolute || setting == nullptr || !is_translatable(&setting->it_value)) return set(setting);
  const Time expiry = to_time(setting->it_value);
  const clockid_t clock = clock_of(setting->it_value);
  const std::optional<Time> now = shown(clock);
  if (!now || expiry == Time{}) return set(setting);
  const itimerspec real{setting->it_interval,
                        to_timespec(std::max(real_time(clock) + expiry - *now, Time{1}))};
  return set(&real);
}

}  // namespace

// The headers' names for parameters are reserved ones, and the macros' arguments are names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"
#define NEXT(name) const auto next = next_function<#name, decltype(name)>()
#define WITH_DEADLINE(name, clock, timed_out, ...) \
  NEXT(name);                                      \
  return wait_until(clock, deadline, timed_out,    \
                    [&](const timespec* real) { return next(__VA_ARGS__, real); })
#define ON_CONDITION(name, clock, timeout, ...)                                             \
  NEXT(name);                                                                               \
  return wait_on_condition(condition, clock, deadline, timeout, [&](const timespec* real) { \
    return next(condition, __VA_ARGS__, real);                                              \
  })
#define SIGNAL_CONDITION(name) \
  NEXT(name);                  \
  count_signal(condition);     \
  return next(condition)

extern "C" {

// A driver that profiles calls this four times for each command.
[[gnu::flatten]] int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const std::optional<Time> now = shown(clock);
  if (!now) return overlap::runtime::program_clock::read_real_clock(clock, time);
  *time = to_timespec(*now);
  return 0;
}

int gettimeofday(timeval* time, void* zone) noexcept {
  NEXT(gettimeofday);
  const int result = next(time, zone);
  // The header says that it is never null, but Linux allows that.
  timeval* volatile wanted = time;
  if (const std::optional<Time> now = shown(CLOCK_REALTIME); now && wanted != nullptr) {
    *wanted = {*now / 1s, *now % 1s / 1us};
  }
  return result;
}

time_t time(time_t* copy) noexcept {
  NEXT(time);
  const std::optional<Time> now = shown(CLOCK_REALTIME);
  if (!now) return next(copy);
  if (copy != nullptr) *copy = *now / 1s;
  return *now / 1s;
}

int timespec_get(timespec* time, int base) noexcept {
  NEXT(timespec_get);
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, time) == 0 ? base : next(time, base);
}

clock_t clock() noexcept {
  NEXT(clock);
  const std::optional<Time> now = shown(CLOCK_PROCESS_CPUTIME_ID);
  return now ? *now / (Time(1s) / CLOCKS_PER_SEC) : next();
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  return (flags & TIMER_ABSTIME) != 0 ? sleep_until(clock, time) : sleep_for(clock, time, left);
}

int nanosleep(const timespec* length, timespec* left) {
  return with_errno(sleep_for(CLOCK_MONOTONIC, length, left));
}

int usleep(useconds_t microseconds) {
  const timespec length = to_timespec(microseconds * 1us);
  return nanosleep(&length, nullptr);
}

unsigned sleep(unsigned seconds) {
  timespec left{seconds, 0};
  return nanosleep(&left, &left) == 0 ? 0 : static_cast<unsigned>(left.tv_sec);
}

int thrd_sleep(const timespec* length, timespec* left) {
  const int error = sleep_for(CLOCK_MONOTONIC, length, left);
  return error == 0 ? 0 : error == EINTR ? -1 : -2;
}

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const timespec* deadline) {
  ON_CONDITION(pthread_cond_timedwait, clock_of(*deadline), ETIMEDOUT, mutex);
}
int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* deadline) {
  ON_CONDITION(pthread_cond_clockwait, clock, ETIMEDOUT, mutex, clock);
}
int pthread_cond_signal(pthread_cond_t* condition) noexcept {
  SIGNAL_CONDITION(pthread_cond_signal);
}
int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  SIGNAL_CONDITION(pthread_cond_broadcast);
}
int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* deadline) noexcept {
  WITH_DEADLINE(pthread_mutex_timedlock, CLOCK_REALTIME, returns_timeout, mutex);
}
int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock,
                            const timespec* deadline) noexcept {
  WITH_DEADLINE(pthread_mutex_clocklock, clock, returns_timeout, mutex, clock);
}
int pthread_rwlock_timedrdlock(pthread_rwlock_t* lock, const timespec* deadline) noexcept {
  WITH_DEADLINE(pthread_rwlock_timedrdlock, CLOCK_REALTIME, returns_timeout, lock);
}
int pthread_rwlock_timedwrlock(pthread_rwlock_t* lock, const timespec* deadline) noexcept {
  WITH_DEADLINE(pthread_rwlock_timedwrlock, CLOCK_REALTIME, returns_timeout, lock);
}
int pthread_rwlock_clockrdlock(pthread_rwlock_t* lock, clockid_t clock,
                               const timespec* deadline) noexcept {
  WITH_DEADLINE(pthread_rwlock_clockrdlock, clock, returns_timeout, lock, clock);
}
int pthread_rwlock_clockwrlock(pthread_rwlock_t* lock, clockid_t clock,
                               const timespec* deadline) noexcept {
  WITH_DEADLINE(pthread_rwlock_clockwrlock, clock, returns_timeout, lock, clock);
}
int pthread_timedjoin_np(pthread_t thread, void** result, const timespec* deadline) {
  WITH_DEADLINE(pthread_timedjoin_np, CLOCK_REALTIME, returns_timeout, thread, result);
}
int pthread_clockjoin_np(pthread_t thread, void** result, clockid_t clock,
                         const timespec* deadline) {
  WITH_DEADLINE(pthread_clockjoin_np, clock, returns_timeout, thread, result, clock);
}
int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  WITH_DEADLINE(sem_timedwait, CLOCK_REALTIME, sets_timeout, semaphore);
}
int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  WITH_DEADLINE(sem_clockwait, clock, sets_timeout, semaphore, clock);
}
int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  ON_CONDITION(cnd_timedwait, CLOCK_REALTIME, thrd_timedout, mutex);
}
int cnd_signal(cnd_t* condition) { SIGNAL_CONDITION(cnd_signal); }
int cnd_broadcast(cnd_t* condition) { SIGNAL_CONDITION(cnd_broadcast); }
int mtx_timedlock(mtx_t* mutex, const timespec* deadline) {
  WITH_DEADLINE(mtx_timedlock, CLOCK_REALTIME, is_c11_timeout, mutex);
}
int mq_timedsend(mqd_t queue, const char* message, size_t size, unsigned priority,
                 const timespec* deadline) {
  WITH_DEADLINE(mq_timedsend, CLOCK_REALTIME, sets_timeout, queue, message, size, priority);
}
ssize_t mq_timedreceive(mqd_t queue, char* message, size_t room, unsigned* priority,
                        const timespec* deadline) {
  WITH_DEADLINE(mq_timedreceive, CLOCK_REALTIME, sets_timeout, queue, message, room, priority);
}

int timerfd_settime(int timer, int flags, const itimerspec* setting, itimerspec* old) noexcept {
  NEXT(timerfd_settime);
  return set_timer((flags & TFD_TIMER_ABSTIME) != 0, setting,
                   [&](const itimerspec* real) { return next(timer, flags, real, old); });
}

int timer_settime(timer_t timer, int flags, const itimerspec* setting, itimerspec* old) noexcept {
  NEXT(timer_settime);
  return set_timer((flags & TIMER_ABSTIME) != 0, setting,
                   [&](const itimerspec* real) { return next(timer, flags, real, old); });
}

// C++'s futures and semaphores, and Rust's locks, give their deadlines to the kernel through this.
long syscall(long number, ...) noexcept {
  NEXT(syscall);
  std::array<long, 6> words{};
  va_list list;
  va_start(list, number);
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  const auto call = [&](const timespec* fourth) {
    return next(number, words[0], words[1], words[2], fourth, words[4], words[5]);
  };
  const auto* deadline = reinterpret_cast<const timespec*>(words[3]);
  const int operation = static_cast<int>(words[1]);
  const int command = operation & FUTEX_CMD_MASK;
  if (number == SYS_futex && command == FUTEX_WAIT) return after_waking(call(deadline));
  if (number != SYS_futex || command != FUTEX_WAIT_BITSET) return call(deadline);
  const clockid_t clock =
      (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  return wait_until(clock, deadline, sets_timeout, call);
}

}  // extern "C"

#undef SIGNAL_CONDITION
#undef ON_CONDITION
#undef WITH_DEADLINE
#undef NEXT
#pragma GCC diagnostic pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-macro-parentheses)

#endif
