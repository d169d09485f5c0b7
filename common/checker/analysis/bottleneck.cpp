#include "analysis/bottleneck.hpp"

#include <algorithm>
#include <array>

#include "analysis/host_time.hpp"

namespace overlap::analysis {
namespace {

using trace::Engine;

// When each engine of a device was busy.
struct DeviceWork {
  std::array<Intervals, static_cast<std::size_t>(Engine::last) + 1> by_engine;
  Intervals maps_behind_kernels;

  Intervals& on(Engine engine) { return by_engine[static_cast<std::size_t>(engine)]; }
};

Bottleneck busiest_engine(DeviceWork& work, const Figures& figures) {
  // A map that a copy engine could have run does not count as the compute engine's work.
  if (work.on(Engine::upload).empty() && work.on(Engine::copy).empty()) {
    for (const auto& time : work.maps_behind_kernels) work.on(Engine::compute).push_back(time);
  }
  Bottleneck bottleneck;
  for (const Engine engine : {Engine::compute, Engine::upload, Engine::download, Engine::copy}) {
    Intervals busy = unite(std::move(work.on(engine)));
    const Time time = total(busy);
    if (time > Time{} && notable(time, figures)) ++bottleneck.working_engines;
    if (time <= bottleneck.time) continue;
    bottleneck.engine = engine;
    bottleneck.busy = std::move(busy);
    bottleneck.time = time;
  }
  return bottleneck;
}

}  // namespace

bool is_map_behind_kernels(const trace::Command& command) {
  return command.kind == trace::CommandKind::map && command.timing.engine == trace::Engine::compute;
}

Bottleneck find_bottleneck(const Trace& trace, Window window, const Figures& figures) {
  constexpr double slow_ratio = 1.2;
  std::vector<DeviceWork> devices(trace.device_count());
  for (const trace::Command& command : trace.commands) {
    if (!ran_in(command, window)) continue;
    DeviceWork& work = devices[trace.device_of(command)];
    (is_map_behind_kernels(command) ? work.maps_behind_kernels : work.on(command.timing.engine))
        .push_back(command.timing.ran);
  }
  Bottleneck bottleneck;
  for (std::uint32_t device = 0; device < devices.size(); ++device) {
    Bottleneck own = busiest_engine(devices[device], figures);
    own.device = device;
    if (own.time > bottleneck.time) bottleneck = std::move(own);
  }
  const Intervals own = times_of(clipped(own_work(trace, window), figures.extent));
  bottleneck.own_time = total(own);
  const Time idle = bottleneck.own_time - total(intersect(own, bottleneck.busy));
  bottleneck.host_bound = bottleneck.own_time > bottleneck.time &&
                          bottleneck.own_time >= figures.span / 2 && idle >= least_own_time &&
                          notable(idle, figures);
  const Time host = figures.host_work + (bottleneck.host_bound ? bottleneck.own_time : Time{});
  const Time bound = std::max(bottleneck.time, std::min(host, figures.span));
  bottleneck.slack = figures.span - bound;
  bottleneck.slow = figures.span > bound * slow_ratio && bottleneck.slack >= least_gain;
  return bottleneck;
}

}  // namespace overlap::analysis
