#include "lab/thread_pool.hpp"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <system_error>

namespace lab {
namespace {

constexpr int max_threads = 16;
// Longer than the usual gap between two copies in a pipeline.
constexpr std::chrono::microseconds longest_spin{500};

// Returns false on a timeout. It yields regularly, in case another thread needs this processor.
template <class Done>
bool spin_until(Done done) {
  const auto limit = std::chrono::steady_clock::now() + longest_spin;
  for (unsigned turn = 1; !done(); ++turn) {
#ifdef __SSE2__
    __builtin_ia32_pause();
#endif
    if (turn % 256 != 0) continue;
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

cpu_set_t processors_of_node(const cpu_set_t& allowed, int node,
                             const std::filesystem::path& sysfs) {
  const auto folder = sysfs / "devices/system/node" / ("node" + std::to_string(node));
  cpu_set_t near{};
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    std::error_code unreadable;
    if (CPU_ISSET(cpu, &allowed) && exists(folder / ("cpu" + std::to_string(cpu)), unreadable)) {
      CPU_SET(cpu, &near);
    }
  }
  return CPU_COUNT(&near) > 0 ? near : allowed;
}

cpu_set_t processors_near(const void* memory) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  int node = -1;  // Stays -1 if Linux was built without NUMA.
  syscall(SYS_get_mempolicy, &node, nullptr, 0UL, memory, MPOL_F_NODE | MPOL_F_ADDR);
  return processors_of_node(allowed, node);
}

ThreadPool::ThreadPool(const cpu_set_t& processors) {
  try {
    for (int i = 1; i < std::min(CPU_COUNT(&processors), max_threads); ++i) {
      threads_.emplace_back([this, processors] {
        sched_setaffinity(0, sizeof processors, &processors);
        run_worker();
      });
    }
  } catch (const std::system_error&) {
    return;  // A sandbox may limit threads. Those that did start can do all the work.
  }
}

ThreadPool::~ThreadPool() {
  stopping_ = true;
  ++round_;
  round_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

ThreadPool::Time ThreadPool::parallel_for(std::size_t pieces,
                                          const std::function<void(std::size_t)>& body,
                                          const std::function<void()>& meanwhile) {
  std::unique_lock lock(one_caller_);
  finish_round();  // Another caller may be in its `meanwhile`.
  body_ = &body;
  pieces_ = pieces;
  unfinished_ = pieces;
  unclaimed_ = static_cast<std::ptrdiff_t>(pieces);
  ++round_;
  round_.notify_all();
  if (meanwhile) {
    lock.unlock();  // It may wait for a thread that needs the pool.
    meanwhile();
    lock.lock();
  }
  finish_round();
  return last_finished_;
}

void ThreadPool::finish_round() {
  if (unfinished_ == 0) return;
  take_pieces();
  while (!spin_until([this] { return unfinished_ == 0; })) continue;
}

void ThreadPool::run_worker() {
  for (std::uint32_t seen = 0; !stopping_; take_pieces()) {
    if (!spin_until([&] { return round_ != seen; })) round_.wait(seen);
    seen = round_;
  }
}

// A round cannot end while a claimed piece is unfinished, so a thread that has claimed
// one can safely read `body_` and `pieces_`.
void ThreadPool::take_pieces() {
  std::size_t finished = 0;
  for (std::ptrdiff_t left = unclaimed_--; left > 0; left = unclaimed_--) {
    (*body_)(pieces_ - static_cast<std::size_t>(left));
    ++finished;
  }
  if (finished == 0) return;
  last_finished_.store(Time::clock::now(), std::memory_order_relaxed);
  unfinished_ -= finished;
}

}  // namespace lab
