#pragma once

#include <optional>
#include <vector>

#include "model/profile.hpp"

namespace overlap::model {

/// What an engine has to do for one command: spend a fixed time, and then work off an amount at a
/// speed that depends on what else is running.
struct Load {
  Time fixed{};
  /// For a transfer, the bytes that cross the PCIe link. For a kernel with `items`, its time in
  /// nanoseconds for each work-item that is running on the device.
  double amount = 0;
  Rate rate = 1;
  double items = 0;  ///< The work-items that a kernel runs at once. 0 if it runs alone.
};

/// The load of a kernel of `items` work-items, which takes `ns` where it fills the device.
Load kernel_load(const Profile& profile, double items, double ns, double scale);

/// The inverse of `kernel_load` at a scale of 1: the `ns` of a kernel that took `length` alone.
double kernel_ns(const Profile& profile, double items, Time length);

/// The commands that are running on one GPU, and when each will end. Concurrent transfers share the
/// duplex bandwidth in proportion to their own bandwidths. Concurrent kernels all slow down equally
/// once their work-items fill the device.
class Engines {
 public:
  static constexpr std::size_t count = static_cast<std::size_t>(trace::Engine::last) + 1;

  explicit Engines(const Profile& profile);

  [[nodiscard]] bool has_room(trace::Engine engine, const Load& load) const;
  [[nodiscard]] bool any_busy() const { return !running_.empty(); }
  void start(trace::Engine engine, trace::CommandId id, Load load, Time now);
  /// When a command next ends or passes its fixed time; Time::max() if all are idle.
  [[nodiscard]] Time next_change() const;
  /// Makes one change that is due at `now`. Returns the command if that was its end.
  std::optional<trace::CommandId> change(Time now);

 private:
  struct Running {
    trace::Engine engine;
    trace::CommandId id;
    Load load;  // Its amount is what was left at `since`.
    Time until;
    Time since{};
    double speed = 0;  // 0 during the fixed time.
  };

  void share(bool kernels, Time now);

  Rate duplex_;
  int most_kernels_;
  double least_items_;
  double wave_items_;
  std::vector<Running> running_;  // In the order of their engines.
};

}  // namespace overlap::model
