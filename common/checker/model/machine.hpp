#pragma once

#include <unordered_map>
#include <unordered_set>

#include "model/device.hpp"
#include "model/residency.hpp"

namespace overlap::model {

/// A host and its device on one virtual clock: how long each call takes, and what it starts. The
/// simulator drives it as the program runs, and `replay` drives it from a trace.
class Machine {
 public:
  /// A transfer from pageable memory of up to this size returns at once, as drivers buffer it.
  static constexpr std::uint64_t buffered_transfer = 64 << 10;

  explicit Machine(const Profile& profile) : profile_(profile), device_(profile) {}

  [[nodiscard]] Time now() const { return device_.now(); }
  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] Device& device() { return device_; }
  [[nodiscard]] const Device& device() const { return device_; }

  void add_queue(const trace::Queue& queue);
  /// With `filled`, the call copies the buffer's first contents from the host.
  void add_buffer(trace::BufferId id, const trace::Buffer& buffer, bool filled);
  CommandId enqueue(const trace::Command& command);
  void flush(QueueId queue);
  void set_user_event(CommandId id, std::int32_t status);

  /// Flushes the queues that clWaitForEvents flushes, and any that the program forgot to flush.
  void begin_wait(std::span<const CommandId> ids);
  /// The same for clFinish. Returns the commands to wait for.
  std::vector<CommandId> begin_finish(QueueId queue);
  void end_wait(std::span<const CommandId> ids);
  void end_finish(QueueId queue, std::span<const CommandId> ids);

  /// Lets the time pass that the program's own code took.
  void compute(Time own);
  /// Returns when the work will be over.
  Time begin_work(const trace::HostWork& work);
  /// Runs until the command has the status, or a later one, or nothing more can happen.
  void reach(CommandId id, std::int32_t status);
  /// When the driver calls a callback for a status that the command has reached.
  [[nodiscard]] Time callback_time(CommandId id, std::int32_t status) const;
  std::int32_t poll(CommandId id);
  /// The time at which the call reads the clock. Only a call into the driver has jitter.
  Time read_clock(bool in_driver);
  /// Lets the device finish what it was given.
  void drain();

 private:
  [[nodiscard]] bool is_zero_copy(const trace::Command& command) const;
  [[nodiscard]] trace::Engine engine_for(const trace::Command& command) const;
  Load load_for(const trace::Command& command, trace::Engine engine);
  void add_migration(const trace::Command& command, trace::Engine& engine, Load& load);
  [[nodiscard]] Time cost_to_enqueue(const trace::Command& command) const;
  void spend(Time cost) { device_.advance_to(now() + cost); }
  void spend_jitter();
  bool polls_in_vain(CommandId id);

  // The status queries since the host last did anything else.
  struct Polling {
    std::int64_t count = 0;
    Time computed{};            // The program's own time since the last one.
    std::size_t ended = 0;      // How many commands had ended at the last one.
    std::set<CommandId> asked;  // Unfinished commands queried since the device last changed.
  };

  Profile profile_;
  Device device_;
  std::vector<bool> profiling_;
  std::unordered_map<trace::BufferId, std::uint64_t> untouched_;
  std::unordered_set<trace::BufferId> zero_copy_;  // Buffers that the device uses in host memory.
  Residency residency_;
  std::array<bool, Engines::count> warm_{};
  std::unordered_map<CommandId, int> unflushed_polls_;
  Polling polling_;
  Time copies_end_{};  // The host's copies share its bandwidth, so each waits for the previous one.
  std::uint64_t draws_ = 0;
};

}  // namespace overlap::model
