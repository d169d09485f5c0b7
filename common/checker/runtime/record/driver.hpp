#pragma once

#include "runtime/record/backend.hpp"
#include "runtime/record/timing_reader.hpp"

namespace overlap::runtime {

/// Passes each call to the real driver, and collects the commands' timestamps as they end. The lock
/// is never held inside the driver, which may run the program's callbacks on any thread.
class Driver final : public Backend {
 public:
  Driver(const Loader& loader, Recorder& recorder) : loader_(loader), recorder_(recorder) {}

  [[nodiscard]] trace::Time now() const override {
    return std::chrono::steady_clock::now() - epoch_;
  }
  cl_int enqueue(Lock& lock, Request& request) override;
  cl_int flush(Lock& lock, trace::QueueId id, cl_command_queue queue) override;
  cl_int finish(Lock& lock, trace::QueueId id, cl_command_queue queue) override;
  cl_int wait(Lock& lock, std::span<const trace::CommandId> ids,
              std::span<const cl_event> events) override;
  cl_int set_user_event(Lock& lock, EventHandle event, cl_int status) override;
  cl_int set_callback(Lock& lock, EventHandle event, cl_int status, Callback callback) override;
  trace::Time work(Lock& lock, const trace::HostWork& work, const HostWorkRequest& order) override;
  Poll poll(Lock& lock, EventHandle event) override;
  void settle(Lock& lock) override;
  void close(Lock& lock) override;

 private:
  const Loader& loader_;
  Recorder& recorder_;
  std::chrono::steady_clock::time_point epoch_ = std::chrono::steady_clock::now();
  std::vector<TimingReader::Held> held_;  // Since the last collection.
  TimingReader timings_{loader_};
  trace::CommandId enqueued_ = 0;
  Reading due_ = Reading::nothing;
  bool collecting_ = false;
};

}  // namespace overlap::runtime
