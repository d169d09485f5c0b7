#include "bench/launches.hpp"

#include "bench/statistics.hpp"

namespace overlap::bench {

Launches::Launches(ScriptRunner& runner)
    : declaration_(runner.script_context().kernel),
      kernel_(lab::Job(runner.lab()).kernel()),
      most_items_(std::min<std::size_t>(256 << 10, runner.bytes() / 16 / sizeof(lab::Element))) {
  while (queues_.size() < queues) {
    queues_.emplace_back(runner.lab().context, runner.lab().device);
    buffers_.emplace_back(runner.lab().context, CL_MEM_READ_WRITE,
                          most_items_ * sizeof(lab::Element));
  }
  time({narrowest}, queues, queues);
  // The first estimates are mostly latency, so repeat until the kernel is long enough.
  std::uint32_t rounds = 1000;
  for (int i = 0; i < 5; ++i) {
    round_ns_ = quotient(time({narrowest, rounds}), Time(rounds));
    rounds = rounds_for(std::chrono::milliseconds(2));
  }
}

std::uint32_t Launches::rounds_for(Time length) const {
  return static_cast<std::uint32_t>(
      std::clamp(static_cast<double>(length.count()) / round_ns_, 1.0, 4e9));
}

cl::Event Launches::start(Launch launch, std::size_t queue) {
  kernel_.setArg(0, buffers_[queue]);
  kernel_.setArg(1, buffers_[queue]);
  kernel_.setArg(2, cl_uint{launch.rounds});
  cl::Event done;
  queues_[queue].enqueueNDRangeKernel(kernel_, cl::NullRange, launch.items, cl::NullRange, nullptr,
                                      &done);
  queues_[queue].flush();
  return done;
}

Time Launches::time(Launch launch, std::size_t count, std::size_t queue_count) {
  return time_of([&] {
    for (std::size_t i = 0; i < count; ++i) start(launch, i % queue_count);
    for (std::size_t queue = 0; queue < queue_count; ++queue) queues_[queue].finish();
  });
}

trace::CommandId Launches::start(model::Machine& machine, Launch launch,
                                 trace::QueueId queue) const {
  trace::Command command{.kind = trace::CommandKind::kernel, .queue = queue};
  declaration_.apply(
      {.size = {launch.items, 1, 1}, .arguments = {{}, {}, {.value = launch.rounds}}}, command);
  command.amount = launch.items;
  const trace::CommandId id = machine.enqueue(command);
  machine.flush(queue);
  return id;
}

}  // namespace overlap::bench
