#pragma once

#include "bench/script_runner.hpp"
#include "model/machine.hpp"

namespace overlap::bench {

/// A launch of the ScriptRunner's kernel.
struct Launch {
  std::size_t items = 0;
  std::uint32_t rounds = 1;
};

/// Launches small kernels on more queues than a Script has. Each queue has its own buffer.
class Launches {
 public:
  /// One more than the largest number of concurrent kernels that `calibrate` can find.
  static constexpr std::size_t queues = 33;

  explicit Launches(ScriptRunner& runner);

  [[nodiscard]] std::size_t most_items() const { return most_items_; }
  /// The rounds with which a launch that is too small to fill the device takes about `length`.
  [[nodiscard]] std::uint32_t rounds_for(Time length) const;
  /// A launch of a single work-group that takes about `length`.
  [[nodiscard]] Launch narrow(Time length) const { return {narrowest, rounds_for(length)}; }

  /// Enqueues and flushes the launch.
  cl::Event start(Launch launch, std::size_t queue = 0);
  /// The elapsed time of `count` launches, dealt out to the first `queue_count` queues.
  Time time(Launch launch, std::size_t count = 1, std::size_t queue_count = 1);

  /// The model's counterpart of `start`.
  trace::CommandId start(model::Machine& machine, Launch launch, trace::QueueId queue = 0) const;

 private:
  static constexpr std::size_t narrowest = 32;

  model::KernelDeclaration declaration_;
  cl::Kernel kernel_;
  std::size_t most_items_;
  std::vector<cl::CommandQueue> queues_;
  std::vector<cl::Buffer> buffers_;
  double round_ns_ = 1;
};

}  // namespace overlap::bench
