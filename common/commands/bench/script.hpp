#pragma once

#include <cstdint>
#include <vector>

#include "model/kernel_declaration.hpp"
#include "model/machine.hpp"

namespace overlap::bench {

using trace::Time;

enum class Operation : std::uint8_t {
  upload,
  kernel,
  download,
  undeclared_kernel,
  copy,
  flush,
  finish
};

/// One OpenCL call.
struct Step {
  Operation operation = Operation::flush;
  std::size_t queue = 0;
  std::size_t slot = 0;  ///< A pair of device buffers. Kernels and copies go from one to the other.
  std::size_t bytes = 0;   ///< For a kernel, those of its input.
  std::size_t offset = 0;  ///< Into host memory.
  std::uint32_t rounds = 1;
  std::vector<std::size_t> waits;  ///< The indices of the earlier steps in its wait list.
  bool awaited = false;
};

/// A list of OpenCL calls. It can be run on a device or predicted by the model, so that the two
/// times can be compared.
struct Script {
  static constexpr std::size_t queues = 4;
  static constexpr std::size_t slots = 4;

  std::vector<Step> steps;
  bool pageable = false;
  bool profiling = false;

  /// Returns the step's index, for use in a wait list.
  std::size_t add(Step step);
  void flush(std::size_t queue) { add({Operation::flush, queue}); }
  void finish(std::size_t queue_count);
};

/// The host's time for a script, and the part of it that each kind of call took.
struct HostTimes {
  Time total{};
  Time transfers{};
  Time launches{};
  Time flushes{};
  Time finishes{};
  Time all_but_finishes{};
  Time quickest_transfer = Time::max();

  void add(Operation operation, Time time);
};

/// What the model needs to know about the ScriptRunner to predict its times.
struct ScriptContext {
  model::KernelDeclaration kernel;  ///< The kernel of Operation::kernel. Argument 2 is its rounds.
  Time clock_cost{};                ///< The cost of reading the clock, which follows every call.
};

/// A model of the profile's device, after its warm-up and with average jitter.
model::Machine warm_machine(model::Profile profile, std::size_t queues, bool profiling = false);

/// Predicts the script's times on that model.
HostTimes predict(const Script& script, const model::Profile& profile,
                  const ScriptContext& script_context);

/// A profile stores the maximum jitter of a call, which is this many times the mean jitter.
inline constexpr int max_jitter_per_mean = 4;

}  // namespace overlap::bench
