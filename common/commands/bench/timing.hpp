#pragma once

#include <vector>

#include "bench/statistics.hpp"
#include "lab/host.hpp"
#include "trace/trace.hpp"

namespace overlap::bench {

/// The host's clock, which is virtual on the simulated GPU.
inline trace::Time now() { return lab::Clock::now().time_since_epoch(); }

template <class Action>
trace::Time time_of(Action action) {
  const trace::Time start = now();
  action();
  return now() - start;
}

/// Calls `measure` `count` times, and returns the times that it gave.
template <class Measure>
std::vector<trace::Time> sample(std::size_t count, Measure measure) {
  std::vector<trace::Time> times(count);
  for (trace::Time& time : times) time = measure();
  return times;
}

/// The median time of `count` calls of `action`.
template <class Action>
trace::Time median_time(std::size_t count, Action action) {
  return median(sample(count, [&] { return time_of(action); }));
}

}  // namespace overlap::bench
