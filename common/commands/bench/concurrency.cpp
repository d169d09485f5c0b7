#include "bench/concurrency.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bench/statistics.hpp"

namespace overlap::bench {
namespace {

std::vector<Time> times_of(Launches& launches, Launch launch, std::size_t count = 1,
                           std::size_t queues = 1) {
  return sample(simulated() ? 1 : 5, [&] { return launches.time(launch, count, queues); });
}

int count_concurrent_kernels(Launches& launches) {
  const Launch launch = launches.narrow(std::chrono::milliseconds(4));
  const Time alone = median(times_of(launches, launch));
  std::size_t count = 1;
  while (count + 1 < Launches::queues &&
         quotient(median(times_of(launches, launch, count + 1, count + 1)), alone) < 1.5) {
    ++count;
  }
  return static_cast<int>(count);
}

// Finds the largest launch that is about as quick as a tiny one. That is one wave of work-items
// if the time then jumps. Returns 0 if it only starts to grow.
std::size_t find_wave(Launches& launches) {
  constexpr std::size_t step = 1024;
  // On an H100, one full wave takes 1.1 times as long as a tiny launch, and two take 1.5 times.
  constexpr double about_as_quick = 1.25;
  const Launch narrow = launches.narrow(std::chrono::milliseconds(1));
  const auto time = [&](std::size_t steps) {
    return median(times_of(launches, {steps * step, narrow.rounds}));
  };
  const Time quickest = median(times_of(launches, narrow));
  if (quotient(time(2), quickest) > about_as_quick) return 0;
  std::size_t quick = 2;
  for (std::size_t slow = launches.most_items() / step; slow > quick + 1;) {
    const std::size_t middle = (quick + slow) / 2;
    (quotient(time(middle), quickest) > about_as_quick ? slow : quick) = middle;
  }
  const double growth = 1 + 1 / static_cast<double>(quick);
  return quotient(time(quick + 1), time(quick)) > 1.1 * growth ? quick * step : 0;
}

}  // namespace

void find_concurrency(model::Profile& profile, Launches& launches) {
  profile.concurrent_kernels = count_concurrent_kernels(launches);
  profile.wave_items = find_wave(launches);
}

std::vector<Prediction> predict_concurrency(const model::Profile& profile, Launches& launches) {
  constexpr std::size_t count = 40;
  // A CPU would take minutes for the larger launches, if a narrow one took as long as on a GPU.
  const std::uint32_t rounds =
      launches.rounds_for(std::chrono::microseconds(profile.least_items > 0 ? 300 : 1));
  std::vector<Prediction> predictions;
  for (const std::size_t items : {3072, 7168, 13312, 19456, 38912, 77824}) {
    for (const trace::QueueId queues : {1U, 2U, 3U, 7U}) {
      const Launch launch{std::min(items, launches.most_items()), rounds};
      model::Machine machine = warm_machine(profile, queues);
      for (trace::QueueId i = 0; i < count; ++i) launches.start(machine, launch, i % queues);
      for (trace::QueueId i = 0; i < queues; ++i) machine.end_finish(i, machine.begin_finish(i));
      predictions.push_back(
          {fmt::format("{}, {} kernels of {} items", counted(queues, "queue"), count, launch.items),
           machine.now(), times_of(launches, launch, count, queues)});
    }
  }
  return predictions;
}

}  // namespace overlap::bench
