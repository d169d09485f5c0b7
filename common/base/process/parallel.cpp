#include "base/process/parallel.hpp"

#include <sched.h>

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace overlap::process {

unsigned processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void in_parallel(std::size_t count, unsigned workers,
                 const std::function<void(std::size_t)>& step) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::vector<std::exception_ptr> failures(count);
  const auto take_turns = [&] {
    for (std::size_t index = 0; !failed && (index = next++) < count;) {
      try {
        step(index);
      } catch (...) {
        failures[index] = std::current_exception();
        failed = true;
      }
    }
  };
  std::vector<std::jthread> others;
  for (std::size_t i = 1; i < workers && i < count; ++i) others.emplace_back(take_turns);
  take_turns();
  others.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace overlap::process
