#pragma once

#include <sched.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace lab {

/// The processors in `allowed` that belong to a NUMA node, or all of `allowed` if none does.
cpu_set_t processors_of_node(const cpu_set_t& allowed, int node,
                             const std::filesystem::path& sysfs = "/sys");

/// The processors that this thread may use on the NUMA node that holds `memory`. Reading that
/// memory from another node is slower.
cpu_set_t processors_near(const void* memory);

/// A thread pool for tasks that last only microseconds. Waking a thread takes about as long, so an
/// idle thread spins for a while before it sleeps.
class ThreadPool {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// Uses one thread for each processor, including the caller of `parallel_for`. It uses no more
  /// than are needed to saturate the memory bus.
  explicit ThreadPool(const cpu_set_t& processors);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// Calls `body` with each number below `pieces`, and returns when all the calls have finished.
  /// The caller runs `meanwhile`, if there is one, before it takes any piece itself. Neither
  /// function may throw. Returns the time at which the last piece was finished.
  Time parallel_for(std::size_t pieces, const std::function<void(std::size_t)>& body,
                    const std::function<void()>& meanwhile = {});

 private:
  void run_worker();
  void take_pieces();
  void finish_round();

  std::mutex one_caller_;
  const std::function<void(std::size_t)>* body_ = nullptr;
  std::size_t pieces_ = 0;
  // Every thread uses these constantly, so each has its own cache line to avoid false sharing.
  alignas(64) std::atomic<std::ptrdiff_t> unclaimed_ = 0;
  alignas(64) std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<Time> last_finished_{};
  alignas(64) std::atomic<std::uint32_t> round_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace lab
