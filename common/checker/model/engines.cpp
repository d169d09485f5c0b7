#include "model/engines.hpp"

#include <algorithm>
#include <cmath>

#include "model/clock.hpp"

namespace overlap::model {
namespace {

// A compute unit holds up to this many work-groups at once.
constexpr double resident_waves = 8;

// With this many work-items running, no further kernel starts.
double full_device(double least_items, double wave_items) {
  return std::max(least_items, resident_waves * wave_items);
}

// A kernel ends with its busiest compute unit, so it pays for the empty part of its last wave.
// Concurrent kernels drift apart and fill some of each other's gaps: the more waves, the more.
double paid_items(double items, int kernels, double least_items, double wave_items) {
  if (items > wave_items && items < resident_waves * wave_items) {
    const double waves = std::ceil(items / wave_items);
    constexpr double unfilled_gaps = 1.5;  // Measured on an H100.
    items = std::lerp(items, waves * wave_items, kernels == 1 ? 1 : unfilled_gaps / waves);
  }
  return std::max(items, least_items);
}

}  // namespace

Load kernel_load(const Profile& profile, double items, double ns, double scale) {
  const auto least = static_cast<double>(profile.least_items);
  items = std::max(items, 1.0);
  if (least == 0 || (profile.concurrent_kernels == 1 && profile.wave_items == 0)) {
    return {profile.kernel_latency + whole_time(ns * std::max(least / items, 1.0) * scale)};
  }
  const double at_once =
      std::min(items, full_device(least, static_cast<double>(profile.wave_items)));
  return {.fixed = profile.kernel_latency, .amount = ns * scale / at_once, .items = at_once};
}

double kernel_ns(const Profile& profile, double items, Time length) {
  const auto ns = static_cast<double>(std::max(length - profile.kernel_latency, Time{1}).count());
  const auto least = static_cast<double>(profile.least_items);
  if (least == 0) return ns;
  items = std::max(items, 1.0);
  return ns * items / paid_items(items, 1, least, static_cast<double>(profile.wave_items));
}

Engines::Engines(const Profile& profile)
    : duplex_(profile.duplex),
      most_kernels_(profile.concurrent_kernels),
      least_items_(static_cast<double>(profile.least_items)),
      wave_items_(static_cast<double>(profile.wave_items)) {}

bool Engines::has_room(trace::Engine engine, const Load& load) const {
  int kernels = 0;
  double items = 0;
  for (const Running& running : running_) {
    if (running.engine != engine) continue;
    if (running.load.items == 0 || load.items == 0) return false;
    ++kernels;
    items += running.load.items;
  }
  return kernels == 0 ||
         (kernels < most_kernels_ && items < full_device(least_items_, wave_items_));
}

void Engines::start(trace::Engine engine, trace::CommandId id, Load load, Time now) {
  running_.insert(std::ranges::upper_bound(running_, engine, {}, &Running::engine),
                  {engine, id, load, now + load.fixed});
}

Time Engines::next_change() const {
  Time next = Time::max();
  for (const Running& running : running_) next = std::min(next, running.until);
  return next;
}

std::optional<trace::CommandId> Engines::change(Time now) {
  const auto due =
      std::ranges::find_if(running_, [now](const Running& one) { return one.until <= now; });
  if (due == running_.end()) return std::nullopt;
  const bool kernel = due->load.items > 0;
  const bool was_sharing = due->speed > 0;
  if (!was_sharing && due->load.amount > 0) {
    due->speed = due->load.rate;
    due->since = now;
    share(kernel, now);
    return std::nullopt;
  }
  const trace::CommandId id = due->id;
  running_.erase(due);
  if (was_sharing) share(kernel, now);
  return id;
}

// Sets the speed of every running kernel, or of every transfer.
void Engines::share(bool kernels, Time now) {
  const auto shares = [kernels](const Running& one) {
    return one.speed > 0 && (one.load.items > 0) == kernels;
  };
  double wanted = 0;
  int sharing = 0;
  for (const Running& running : running_) {
    if (!shares(running)) continue;
    ++sharing;
    wanted += kernels ? running.load.items : running.load.rate;
  }
  for (Running& running : running_) {
    if (!shares(running)) continue;
    running.load.amount -= running.speed * static_cast<double>((now - running.since).count());
    running.since = now;
    running.speed = kernels ? 1 / paid_items(wanted, sharing, least_items_, wave_items_)
                            : running.load.rate * std::min(1.0, duplex_ / wanted);
    running.until = now + whole_time(running.load.amount / running.speed);
  }
}

}  // namespace overlap::model
