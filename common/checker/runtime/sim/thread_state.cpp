#include "runtime/sim/thread_state.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/record/program_clock.hpp"
#include "runtime/sim/memory_areas.hpp"

namespace overlap::runtime {
namespace {

constexpr const char* tasks = "/proc/self/task/";

bool is_in_private_memory(std::uint64_t address) {
  bool found = false;
  for_each_memory_area([&](const MemoryArea& area) {
    if (area.bytes.begin <= address && address < area.bytes.end) found = !area.shared;
  });
  return found;
}

}  // namespace

ThreadState state_of(pid_t thread) {
  std::string stat;
  std::getline(std::ifstream(tasks + std::to_string(thread) + "/stat"), stat);
  const std::size_t name_end = stat.rfind(") ");
  if (name_end == std::string::npos) return {};
  // proc_pid_stat(5): the state is field 3, and the ticks in user and system mode are 14 and 15.
  // The blocked signals are field 32.
  std::istringstream fields(stat.substr(name_end + 2));
  char state = 0;
  std::string skipped;
  std::int64_t user = 0;
  std::int64_t system = 0;
  fields >> state;
  for (int field = 4; field < 14; ++field) fields >> skipped;
  fields >> user >> system;
  for (int field = 16; field < 32; ++field) fields >> skipped;
  std::uint64_t blocked = 0;
  fields >> blocked;
  return {state == 'Z', state != 'R' && state != 'D',
          trace::Time(std::chrono::seconds(user + system)) / sysconf(_SC_CLK_TCK), blocked};
}

bool waits_for_another_thread(pid_t thread) {
  // proc_pid_syscall(5): the number of the call that the thread is blocked in, and its arguments.
  std::ifstream call(tasks + std::to_string(thread) + "/syscall");
  long number = -1;
  std::uint64_t address = 0;
  std::uint64_t operation = 0;
  std::uint64_t expected = 0;
  std::uint64_t timeout = 0;
  call >> number >> std::hex >> address >> operation >> expected >> timeout;
  const int command = static_cast<int>(operation) & FUTEX_CMD_MASK;
  if (!call || number != SYS_futex || timeout != 0) return false;
  if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) return false;
  // pthread_join and std::future use futexes that another process could wake if it had the memory.
  return (operation & FUTEX_PRIVATE_FLAG) != 0 || is_in_private_memory(address);
}

// The id that pthread_getcpuclockid gives.
clockid_t processor_clock_of(pid_t thread) {
  return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | 6);
}

trace::Time processor_time_of(pid_t thread) {
  return program_clock::real_time(processor_clock_of(thread));
}

pid_t this_thread() {
  thread_local const pid_t id = gettid();
  return id;
}

std::vector<pid_t> all_threads() {
  std::vector<pid_t> threads;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(tasks, error)) {
    threads.push_back(std::stoi(entry.path().filename()));
  }
  return threads;
}

std::uint64_t thread_count() {
  std::error_code error;
  // A folder has two links of its own, and one from each folder in it.
  return std::filesystem::hard_link_count(tasks, error) - 2;
}

trace::Time process_time() { return program_clock::real_time(CLOCK_PROCESS_CPUTIME_ID); }

}  // namespace overlap::runtime
