#pragma once

#include <map>

#include "bench/launches.hpp"
#include "bench/results.hpp"

// The three ways for the host to wait: a blocking call, polling with sleeps, and a callback.

namespace overlap::bench {

/// The times of several waits for the same kernel.
struct WaitSamples {
  std::vector<Time> elapsed;
  std::vector<Time> cpu;  ///< Of the wait alone, without the launch and without reading the clock.
};

/// The polling loops that test the model, by the length of their kernel.
using PollTimes = std::map<Time, WaitSamples>;

/// Sets sleep_delay and callback_tick. On a real device it also sets the keys that describe CPU
/// time: wait_spin, sleep_cpu and callbacks_spin.
///
/// The CPU time of a sleep changes from second to second. So the loop that sleep_cpu is fitted to
/// takes turns with the loops that test it. Their times are returned, and no key depends on them.
PollTimes find_wait_costs(model::Profile& profile, Launches& launches, Time clock_cost);

/// Compares each way of waiting with the model, for kernels and sleeps that no key is fitted to. On
/// a real device it does so for the CPU time too.
std::vector<Prediction> predict_waits(const model::Profile& profile, Launches& launches,
                                      const PollTimes& polls);

}  // namespace overlap::bench
