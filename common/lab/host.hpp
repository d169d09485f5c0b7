#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace lab {

/// The host's clock. Use it instead of std::chrono's clocks: on the simulated GPU, only this clock
/// shows the simulated time.
struct Clock {
  using duration = std::chrono::nanoseconds;
  using rep = duration::rep;
  using period = duration::period;
  using time_point = std::chrono::time_point<Clock>;
  static constexpr bool is_steady = true;

  static time_point now() noexcept;
};

/// Describes work on the host, so that it appears on the timeline and takes simulated time.
struct Work {
  const char* label = "host work";
  Clock::duration cost{};
  std::span<const std::byte> reads;
  std::span<const std::byte> writes;
  std::uint64_t copied = 0;  ///< Bytes copied. The simulator adds the time of that copy to `cost`.
  /// For work on other threads: where `body` stores how long before its return the work ended.
  const Clock::duration* ended_ago = nullptr;
  /// For lab::copy: code that the simulator runs before `body`, while the work is in progress.
  const std::function<void()>* meanwhile = nullptr;
};

/// Runs `body` and records it as the `declared` work. On a real device, it then keeps the host busy
/// until `declared.cost` has passed.
void work(const Work& declared, const std::function<void()>& body = {});

/// Puts the calling thread to sleep. Use it instead of std::this_thread::sleep_for, which takes no
/// time on the simulated GPU. Like any sleep, it may take longer than `length`.
void sleep_for(Clock::duration length);

/// Measures `action`: runs it once to warm up, then `repeats` more times, and returns the median of
/// those times. The action must wait for every command that it enqueues.
Clock::duration time(const std::function<void()>& action, int repeats = 3);

}  // namespace lab
