#include "runtime/sim/debug_registers.hpp"

#ifdef __x86_64__
#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>

// glibc's other name for clone. ThreadSanitizer intercepts the usual one and takes it for a fork.
extern "C" int clone_directly(int (*)(void*), void*, int, void*, ...) __asm__("__clone");

namespace overlap::runtime {
namespace {

constexpr int status_register = 6;
constexpr int control_register = 7;

std::atomic_flag helper_busy;

struct RegisterJob {
  pid_t thread = gettid();
  bool writes = false;  // Otherwise it disables the registers that were hit.
  std::uint64_t addresses[4] = {};
  std::uint64_t control = 0;
  std::uint64_t status = 0;
  bool done = false;
};

// The helper shares the thread's memory and is unknown to libc, so it only makes system calls.
#define OVERLAP_IN_HELPER __attribute__((no_sanitize("address", "thread", "undefined")))

OVERLAP_IN_HELPER bool access_register(long request, pid_t thread, int index, std::uint64_t data) {
  const std::size_t offset = offsetof(user, u_debugreg) + index * sizeof(std::uint64_t);
  return syscall(SYS_ptrace, request, long{thread}, offset, data) == 0;
}

OVERLAP_IN_HELPER int run_register_job(void* argument) {
  RegisterJob& job = *static_cast<RegisterJob*>(argument);
  const long thread = job.thread;
  if (syscall(SYS_ptrace, long{PTRACE_SEIZE}, thread, 0L, 0L) != 0) return 0;
  syscall(SYS_ptrace, long{PTRACE_INTERRUPT}, thread, 0L, 0L);
  syscall(SYS_wait4, thread, nullptr, long{__WALL}, nullptr);
  bool good = true;
  if (job.writes) {
    // A new address must suit the register's size, so the old sizes go first.
    good = access_register(PTRACE_POKEUSER, job.thread, control_register, 0);
    for (int i = 0; i < 4; ++i) {
      if (job.addresses[i] == 0) continue;
      // A disabled register keeps its size, and any size suits an address that is aligned to 8.
      good = good && access_register(PTRACE_POKEUSER, job.thread, i, job.addresses[i] & ~7UL);
    }
    good = good && access_register(PTRACE_POKEUSER, job.thread, control_register, job.control);
    for (int i = 0; i < 4; ++i) {
      if (job.addresses[i] % 8 == 0) continue;
      good = good && access_register(PTRACE_POKEUSER, job.thread, i, job.addresses[i]);
    }
  } else {
    access_register(PTRACE_PEEKUSER, job.thread, status_register,
                    reinterpret_cast<std::uintptr_t>(&job.status));
    access_register(PTRACE_PEEKUSER, job.thread, control_register,
                    reinterpret_cast<std::uintptr_t>(&job.control));
    for (int i = 0; i < 4; ++i) {
      if ((job.status >> i & 1U) != 0) job.control &= ~(1UL << 2 * i);
    }
    good = access_register(PTRACE_POKEUSER, job.thread, control_register, job.control);
  }
  if (!good) access_register(PTRACE_POKEUSER, job.thread, control_register, 0);
  job.done = good;
  syscall(SYS_ptrace, long{PTRACE_DETACH}, thread, 0L, 0L);
  return 0;
}

void run_in_helper(RegisterJob& job) {
  alignas(64) static char stack[64 << 10];
  // The helper inherits the mask, so it never runs the program's handlers.
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGTRAP);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  while (helper_busy.test_and_set()) syscall(SYS_sched_yield);
  // Under Yama, as on Ubuntu, a process must allow its own children to attach to it.
  prctl(PR_SET_PTRACER, getpid());
  // It sends no SIGCHLD, and the program's own calls of wait do not see it.
  const long helper = clone_directly(run_register_job, stack + sizeof stack,
                                     CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_UNTRACED, &job);
  while (helper > 0 && syscall(SYS_wait4, helper, nullptr, long{__WALL}, nullptr) < 0 &&
         errno == EINTR) {
  }
  prctl(PR_SET_PTRACER, 0);
  helper_busy.clear();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace

bool write_debug_registers(const WatchedWords& words) {
  RegisterJob job{.writes = true};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].empty()) continue;
    // DR7 has an enable bit for each register, and from bit 16 on its kind of access and its size.
    constexpr std::uint64_t reads_and_writes = 3;
    const std::uint64_t size_code = words[i].size() == 8 ? 2 : words[i].size() - 1;
    job.control |= 1UL << 2 * i | (reads_and_writes | size_code << 2) << (16 + 4 * i);
    job.addresses[i] = words[i].begin;
  }
  run_in_helper(job);
  return job.done;
}

unsigned disable_hit_registers() {
  RegisterJob job;
  run_in_helper(job);
  return job.status & 0xFU;
}

bool debug_registers_are_busy() { return helper_busy.test(); }

}  // namespace overlap::runtime
#else
namespace overlap::runtime {

bool write_debug_registers(const WatchedWords& /*words*/) { return false; }
unsigned disable_hit_registers() { return 0; }
bool debug_registers_are_busy() { return false; }

}  // namespace overlap::runtime
#endif
