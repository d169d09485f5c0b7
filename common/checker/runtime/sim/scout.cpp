#include "runtime/sim/scout.hpp"

#ifdef __x86_64__
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "runtime/hooks.hpp"
#include "runtime/record/memory_table.hpp"
#include "runtime/sim/deliberate_access.hpp"
#include "runtime/sim/memory_areas.hpp"
#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

constexpr itimerval scout_processor_limit{.it_value = {.tv_usec = 20'000}};
// In case it waits, before its filter is in place, for a lock of a thread that it did not inherit.
constexpr itimerval scout_real_limit{.it_value = {.tv_sec = 2}};
constexpr std::size_t scout_stack_size = 256 << 10;
constexpr greg_t single_step_flag = 0x100;

// All of this is outside the heap, where the scout's own handlers could meet a protected page.
struct {
  std::uint64_t* report = nullptr;  // Shared with the parent, and null in it.
  std::span<trace::ByteRange> watched;
  std::array<std::uint64_t, 32> open_pages{};  // For the instruction that is being stepped.
  std::size_t open_count = 0;
  std::uint64_t touched = 0;  // By that instruction.
} scout;

// It passes by the C library and any sanitizer, which do not know that the process has forked.
long direct_call(long number, std::uint64_t a = 0, std::uint64_t b = 0, std::uint64_t c = 0,
                 std::uint64_t d = 0) {
  asm volatile("mov %4, %%r10; syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(d)
               : "rcx", "r10", "r11", "memory");
  return number;
}

void end_scout() { direct_call(SYS_exit_group); }

void set_watched_pages(int protection) {
  for (const trace::ByteRange bytes : scout.watched) {
    const trace::ByteRange pages = enclosing_pages(bytes);
    if (direct_call(SYS_mprotect, pages.begin, pages.size(), protection) != 0) end_scout();
  }
}

void begin_step(std::uint64_t address, greg_t* registers) {
  const std::uint64_t page = page_floor(address);
  bool ours = false;
  for (const trace::ByteRange bytes : scout.watched) {
    ours = ours || (bytes.begin < page_ceiling(page + 1) && page < bytes.end);
    if (bytes.begin <= address && address < bytes.end) scout.touched = address;
  }
  if (!ours || scout.open_count == scout.open_pages.size()) end_scout();
  scout.open_pages[scout.open_count++] = page;
  direct_call(SYS_mprotect, page, 1, PROT_READ | PROT_WRITE);
  registers[REG_EFL] |= single_step_flag;
}

void end_step(ucontext_t& context) {
  if (const std::uint64_t address = std::exchange(scout.touched, 0)) {
    set_watched_pages(PROT_READ | PROT_WRITE);
    if (is_deliberate_access(context, {trace::ByteRange{address, address + 1}})) {
      *scout.report = address;
      end_scout();
    }
    set_watched_pages(PROT_NONE);
  }
  while (scout.open_count > 0) {
    direct_call(SYS_mprotect, scout.open_pages[--scout.open_count], 1, PROT_NONE);
  }
  context.uc_mcontext.gregs[REG_EFL] &= ~single_step_flag;
}

// Output and sleeps are taken to succeed. The result of any other call is unknown.
greg_t pretend_system_call(int number, const greg_t* registers) {
  if (number == SYS_write || number == SYS_pwrite64) return registers[REG_RDX];
  if (number == SYS_ioctl) return -ENOTTY;  // The C library asks whether a stream is a terminal.
  greg_t result = 0;
  if (number == SYS_writev) {
    set_watched_pages(PROT_READ | PROT_WRITE);
    const auto* blocks = reinterpret_cast<const iovec*>(registers[REG_RSI]);
    for (greg_t i = 0; i < registers[REG_RDX]; ++i)
      result += static_cast<greg_t>(blocks[i].iov_len);
    set_watched_pages(PROT_NONE);
  } else if (number != SYS_clock_nanosleep && number != SYS_sched_yield &&
             (number != SYS_futex || (registers[REG_RSI] & FUTEX_CMD_MASK) != FUTEX_WAKE)) {
    end_scout();
  }
  return result;
}

void on_scout_signal(int signal, siginfo_t* info, void* given) {
  ucontext_t& context = *static_cast<ucontext_t*>(given);
  greg_t* const registers = context.uc_mcontext.gregs;
  if (signal == SIGSEGV) return begin_step(address_of(info->si_addr), registers);
  if (signal == SIGTRAP) return end_step(context);
  registers[REG_RAX] = pretend_system_call(info->si_syscall, registers);
}

// Every system call that could be seen from outside raises SIGSYS instead.
bool confine_scout() {
  const auto load = [](std::uint32_t at) {
    return sock_filter{BPF_LD | BPF_W | BPF_ABS, 0, 0, at};
  };
  constexpr sock_filter allow{BPF_RET, 0, 0, SECCOMP_RET_ALLOW};
  constexpr sock_filter refuse{BPF_RET, 0, 0, SECCOMP_RET_TRAP};
  // Not on the heap, whose lock may belong to a thread that the scout did not inherit.
  std::array<sock_filter, 32> filter{};
  auto* next = filter.begin();
  const auto add = [&next](std::initializer_list<sock_filter> more) {
    next = std::ranges::copy(more, next).out;
  };
  add({load(offsetof(seccomp_data, arch)),
       {BPF_JMP | BPF_JEQ, 1, 0, AUDIT_ARCH_X86_64},
       refuse,
       load(offsetof(seccomp_data, nr))});
  for (const std::uint32_t number :
       {SYS_rt_sigreturn, SYS_exit_group, SYS_mprotect, SYS_brk, SYS_munmap, SYS_mremap,
        SYS_clock_gettime, SYS_fstat, SYS_newfstatat}) {
    add({{BPF_JMP | BPF_JEQ, 0, 1, number}, allow});
  }
  add({{BPF_JMP | BPF_JEQ, 0, 3, SYS_mmap},
       load(offsetof(seccomp_data, args[3])),
       {BPF_JMP | BPF_JEQ, 0, 1, MAP_PRIVATE | MAP_ANONYMOUS},
       allow,
       refuse});
  const sock_fprog program{static_cast<unsigned short>(next - filter.begin()), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0 &&
         prctl(PR_SET_SECCOMP, long{SECCOMP_MODE_FILTER}, &program) == 0;
}

bool unmap_shared_memory() {
  return for_each_memory_area([](const MemoryArea& area) {
    if (!area.shared || area.bytes.begin == address_of(scout.report)) return;
    if (direct_call(SYS_munmap, area.bytes.begin, area.bytes.size()) != 0) end_scout();
  });
}

void end_scout_after(int timer, int signal, const itimerval& limit) {
  constexpr std::array<std::uint64_t, 4> default_action{};
  const std::uint64_t mask = std::uint64_t{1} << (signal - 1);
  direct_call(SYS_rt_sigaction, signal, address_of(&default_action), 0, sizeof mask);
  direct_call(SYS_rt_sigprocmask, SIG_UNBLOCK, address_of(&mask), 0, sizeof mask);
  direct_call(SYS_setitimer, timer, address_of(&limit));
}

void become_scout(std::span<const trace::ByteRange> watched) {
  end_scout_after(ITIMER_REAL, SIGALRM, scout_real_limit);
  if (!unmap_shared_memory()) end_scout();
  direct_call(SYS_prctl, PR_SET_DUMPABLE, 0);
  char* const memory = pointer_to(map_pages(scout_stack_size + watched.size_bytes()));
  if (memory == nullptr) end_scout();
  scout.watched = {reinterpret_cast<trace::ByteRange*>(memory + scout_stack_size), watched.size()};
  std::ranges::copy(watched, scout.watched.begin());
  const stack_t stack{.ss_sp = memory, .ss_size = scout_stack_size};
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGTRAP, SIGSYS}) {
    struct sigaction replaced {};
    put_handler_first(signal, on_scout_signal, SA_ONSTACK, replaced);
    unblock_signal(signal);
  }
  end_scout_after(ITIMER_PROF, SIGPROF, scout_processor_limit);
  if (!confine_scout()) end_scout();
  set_watched_pages(PROT_NONE);
}

}  // namespace

std::optional<std::uint64_t> run_scout(std::span<const trace::ByteRange> watched) {
  // The page faults that follow a fork must not count as the program's own time.
  const bool timed = std::getenv(own_time_variable) != nullptr;
  if (timed && !can_take_write_faults()) return std::nullopt;
  void* const page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return std::nullopt;
  auto* const report = static_cast<std::uint64_t*>(page);
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  // It runs no fork handlers, keeps no file open that another thread closes, and sends no SIGCHLD.
  // The program's own calls of wait do not see it.
  const long child = direct_call(SYS_clone, CLONE_FILES | CLONE_UNTRACED);
  if (child == 0) {
    scout.report = report;
    become_scout(watched);
    return std::nullopt;
  }
  // Before the wait, or a signal for the process would go to one of the driver's threads.
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  while (child > 0 && direct_call(SYS_wait4, child, 0, __WALL) == -EINTR) continue;
  const std::uint64_t address = *report;
  munmap(page, 1);
  if (timed) take_write_faults();
  return address != 0 ? std::optional(address) : std::nullopt;
}

bool is_scout() { return scout.report != nullptr; }

void end_if_scout() {
  if (is_scout()) end_scout();
}

}  // namespace overlap::runtime
#else
namespace overlap::runtime {

std::optional<std::uint64_t> run_scout(std::span<const trace::ByteRange> /*watched*/) {
  return std::nullopt;
}
bool is_scout() { return false; }
void end_if_scout() {}

}  // namespace overlap::runtime
#endif
