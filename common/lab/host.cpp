#include "lab/host.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <vector>

#include "lab/mark.hpp"
#include "runtime/hooks.hpp"

namespace lab {
namespace {

/// Null when the program runs without the course's runtime, as it does in a benchmark.
template <class Function>
Function* runtime_hook(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

void run_and_spend_cost(const Work& declared, const std::function<void()>& body) {
  const auto end = std::chrono::steady_clock::now() + declared.cost;
  if (body) body();
  while (!on_simulated_gpu() && std::chrono::steady_clock::now() < end) continue;
}

}  // namespace

Clock::time_point Clock::now() noexcept {
  static auto* const hook = runtime_hook<decltype(overlapNow)>("overlapNow");
  if (hook != nullptr) return time_point(duration(hook()));
  return time_point(std::chrono::steady_clock::now().time_since_epoch());
}

void work(const Work& declared, const std::function<void()>& body) {
  static auto* const hook = runtime_hook<decltype(overlapHostWork)>("overlapHostWork");
  auto run = [&] { run_and_spend_cost(declared, body); };
  if (hook == nullptr) return run();
  const overlap::runtime::HostWorkRequest order{
      .label = declared.label,
      .cost_ns = std::max<std::int64_t>(declared.cost.count(), 0),
      .copied = declared.copied,
      .reads = declared.reads.data(),
      .read_bytes = declared.reads.size(),
      .writes = declared.writes.data(),
      .written_bytes = declared.writes.size(),
      .run = [](void* argument) { (*static_cast<decltype(run)*>(argument))(); },
      .argument = &run,
      .ended_ago = declared.ended_ago,
      .meanwhile = declared.meanwhile};
  hook(&order);
}

void sleep_for(Clock::duration length) {
  work({labels::sleep, length}, [length] {
    if (!on_simulated_gpu()) std::this_thread::sleep_for(length);
  });
}

bool on_simulated_gpu() {
  static const bool simulated = std::getenv(overlap::runtime::profile_variable) != nullptr;
  return simulated;
}

void hide_profile() {
  auto* const hook = runtime_hook<decltype(overlapHideProfile)>("overlapHideProfile");
  if (hook != nullptr) hook();
}

void announce_read(std::span<const std::byte> bytes) {
  auto* const hook = runtime_hook<decltype(overlapHostRead)>("overlapHostRead");
  if (hook != nullptr) hook(bytes.data(), bytes.size());
}

void mark(const char* label) {
  static auto* const hook = runtime_hook<decltype(overlapMark)>("overlapMark");
  if (hook != nullptr) hook(label);
}

Clock::duration time(const std::function<void()>& action, int repeats) {
  action();
  std::vector<Clock::duration> times(std::max(repeats, 1));
  for (Clock::duration& taken : times) {
    const Clock::time_point start = Clock::now();
    action();
    taken = Clock::now() - start;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace lab
