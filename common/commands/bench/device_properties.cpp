#include "bench/device_properties.hpp"

#include <bit>

#include "bench/statistics.hpp"
#include "lab/copy.hpp"

namespace overlap::bench {
namespace {

constexpr int repeats = 5;

Time time_alone(ScriptRunner& runner, const Step& step, int count = 1) {
  Script script;
  for (int i = 0; i < count; ++i) {
    script.add(step);
    script.flush(0);
  }
  script.finish(1);
  return median(sample(repeats, [&] { return runner.run(script).total; })) / count;
}

// Enqueues the `slow` steps on `queue`, then calls `quick`. Returns whether `quick` usually
// finishes in less than half the total time, which shows that it did not wait for them.
template <class Quick>
bool overtakes(ScriptRunner& runner, const std::vector<Step>& slow, const cl::CommandQueue& queue,
               Quick quick) {
  int times = 0;
  for (int i = 0; i < repeats; ++i) {
    const Time start = now();
    for (const Step& step : slow) runner.enqueue(step, queue);
    queue.flush();
    quick();
    const Time quick_time = now() - start;
    queue.finish();
    if (quick_time * 2 < now() - start) ++times;
  }
  return times * 2 > repeats;
}

}  // namespace

void find_first_costs(model::Profile& profile, ScriptRunner& runner) {
  const std::size_t bytes = runner.bytes() / 2;
  const cl::CommandQueue& queue = runner.queue(0);
  const auto upload = [&](const cl::Buffer& buffer) {
    return time_of([&] {
      queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof(lab::Element), runner.lab().input.data());
    });
  };
  const auto fresh = [&] { return cl::Buffer(runner.lab().context, CL_MEM_READ_WRITE, bytes); };
  const cl::Buffer used = fresh();
  const Time cold = upload(used);
  const std::vector<Time> untouched = sample(21, [&] { return upload(fresh()); });
  const std::vector<Time> warm = sample(21, [&] { return upload(used); });

  const Time touch = median(untouched) - median(warm);
  const bool beyond_noise = quotient(touch, median(warm)) > 4 * spread(warm);
  profile.first_touch = beyond_noise ? bandwidth(bytes, touch) : 0;
  // The first command can be measured only once, so treat an extra time that is shorter than one
  // warm upload as noise.
  const Time warm_up = cold - median(untouched);
  profile.warm_up = warm_up > median(warm) ? warm_up : Time{};
}

Scale find_scale(ScriptRunner& runner) {
  Scale scale{.job = runner.bytes(),
              .small = std::min<std::size_t>(128 << 10, runner.bytes() / 64)};
  const Time tiny = time_alone(runner, {.operation = Operation::upload, .bytes = 4}, 64);
  while (scale.small < scale.job / 64 &&
         time_alone(runner, {.operation = Operation::upload, .bytes = scale.small}, 64) * 4 <
             tiny * 5) {
    scale.small *= 2;
  }
  const std::size_t bytes = scale.job / 4;
  const Time upload = time_alone(runner, {.operation = Operation::upload, .bytes = bytes});
  // With few rounds the kernel is memory-bound, so its time is not proportional to the rounds.
  // Repeat the estimate until it converges.
  for (int i = 0; i < 5; ++i) {
    scale.rounds = scale.rounds_for(1);
    scale.rounds *= quotient(upload, time_alone(runner, {.operation = Operation::kernel,
                                                         .bytes = bytes,
                                                         .rounds = scale.rounds_for(1)}));
  }
  return scale;
}

void find_engines(model::Profile& profile, ScriptRunner& runner, const Scale& scale) {
  const std::size_t half = scale.job / 2;
  const Step long_kernel{
      .operation = Operation::kernel, .bytes = half, .rounds = scale.rounds_for(2)};
  const Step long_download{.operation = Operation::download, .bytes = half};
  const Step behind{.operation = Operation::upload, .bytes = scale.small};
  const Step quick{.operation = Operation::upload, .slot = 1, .bytes = scale.small};
  const cl::CommandQueue& first = runner.queue(0);
  const cl::CommandQueue& second = runner.queue(1);
  const auto upload = [&] { runner.enqueue(quick, second).wait(); };

  profile.copy_engines = 0;
  if (overtakes(runner, {long_kernel}, first, upload)) {
    profile.copy_engines = overtakes(runner, {long_download}, first, upload) ? 2 : 1;
    if (!overtakes(runner, {long_kernel, behind}, first, upload)) {
      profile.dispatch = model::Dispatch::fifo;
    }
    const cl::Buffer mapped(runner.lab().context, CL_MEM_ALLOC_HOST_PTR, scale.small);
    profile.map_waits_for_kernel = !overtakes(runner, {long_kernel}, first, [&] {
      void* memory = second.enqueueMapBuffer(mapped, CL_TRUE, CL_MAP_READ, 0, scale.small);
      second.enqueueUnmapMemObject(mapped, memory);
      second.finish();
    });
  }

  constexpr cl_command_queue_properties any_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  profile.out_of_order = model::OutOfOrder::absent;
  if ((runner.lab().device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & any_order) == 0) return;
  const cl::CommandQueue queue(runner.lab().context, runner.lab().device, any_order);
  const bool works =
      overtakes(runner, {long_kernel}, queue, [&] { runner.enqueue(quick, queue).wait(); });
  profile.out_of_order = works ? model::OutOfOrder::working : model::OutOfOrder::serial;
}

void find_host_bandwidths(model::Profile& profile, ScriptRunner& runner) {
  lab::Job::State& lab = runner.lab();
  const auto copy = [&] { lab::copy(runner.pageable(), lab.input); };
  profile.host_copy = bandwidth(runner.bytes(), median_time(repeats, copy));

  const std::size_t kept = lab.mapped.size();
  const std::size_t pinned = std::min<std::size_t>(runner.bytes(), 32 << 20);
  const auto pin = [&] { lab.allocate(pinned / sizeof(lab::Element), true); };
  profile.pin = bandwidth(pinned, median_time(repeats, pin));
  lab.unpin_all_but(kept);

  constexpr int queries = 1000;
  const cl::Event done =
      runner.enqueue({.operation = Operation::upload, .bytes = 4}, runner.queue(0));
  done.wait();
  const Time all = time_of([&] {
    for (int i = 0; i < queries; ++i) done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  });
  profile.query_cost = std::max(all / queries, Time(1));
}

}  // namespace overlap::bench
