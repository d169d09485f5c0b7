#include "runtime/sim/pages.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "runtime/record/interpose.hpp"
#include "runtime/sim/stacks.hpp"

namespace overlap::runtime {
namespace {

std::array<std::atomic<Trap>, static_cast<std::size_t>(Watcher::last) + 1> host_traps{};
std::atomic<const KernelTrap*> kernel_trap{nullptr};
struct sigaction previous_handler {};
std::atomic<std::uint64_t> kernels_run{0};

bool is_write([[maybe_unused]] std::uint64_t address, [[maybe_unused]] const void* context) {
#ifdef __x86_64__
  return (static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & 2) != 0;
#else
  // A first fault counts as a read, which makes the page readable. A write then faults again.
  using Fault = std::pair<std::uint64_t, std::uint64_t>;
  thread_local Fault previous __attribute__((tls_model("initial-exec")));
  const Fault fault{kernels_run.load(), address};
  return std::exchange(previous, fault) == fault;
#endif
}

bool is_trapped(std::uint64_t address, const void* context) {
  const KernelTrap* kernel = kernel_trap;
  const bool written = is_write(address, context);
  return (kernel != nullptr && (*kernel)(address, written)) || report_stack_use(context) ||
         report_touch({address, address + 1}, written ? Touch::write : Touch::read);
}

[[maybe_unused, gnu::flatten]] inline bool any_trap_is_set() {
  return std::ranges::any_of(host_traps, [](const std::atomic<Trap>& trap) {
    return trap.load(std::memory_order_relaxed) != nullptr;
  });
}

void on_fault(int signal, siginfo_t* info, void* context) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  const int saved_errno = errno;
  if (info->si_code != SEGV_ACCERR || !is_trapped(address, context)) {
    // Not ours. The instruction faults again, into the handler that was there before.
    const struct sigaction previous = std::exchange(previous_handler, {});
    sigaction(signal, &previous, nullptr);
    if (info->si_code <= 0) raise(signal);
  }
  errno = saved_errno;
}

// PoCL's compiler installs a handler of its own whenever it likes.
void keep_handler_first() { put_handler_first(SIGSEGV, on_fault, 0, previous_handler); }

}  // namespace

void put_handler_first(int signal, void (*handler)(int, siginfo_t*, void*), int flags,
                       struct sigaction& previous) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | signal_stack_flag() | flags;
  struct sigaction replaced {};
  sigaction(signal, &action, &replaced);
  if (replaced.sa_sigaction != handler) previous = replaced;
}

void set_trap(Watcher watcher, Trap trap) { host_traps[static_cast<std::size_t>(watcher)] = trap; }

bool report_touch(trace::ByteRange bytes, Touch touch) {
  bool concerned = false;
  for (const std::atomic<Trap>& slot : host_traps) {
    const Trap trap = slot;
    if (trap != nullptr && trap(bytes, touch)) concerned = true;
  }
  return concerned;
}

void report_input(trace::ByteRange room) {
  const trace::ByteRange first{room.begin, room.begin + 1};
  for (std::size_t i = 0; i < host_traps.size(); ++i) {
    const bool bounds_maps = static_cast<Watcher>(i) == Watcher::unmapped_memory;
    if (const Trap trap = host_traps[i]) trap(bounds_maps ? room : first, Touch::write);
  }
}

void with_kernel_trap(const KernelTrap& trap, const std::function<void()>& run) {
  keep_handler_first();
  ++kernels_run;
  kernel_trap = &trap;
  run();
  kernel_trap = nullptr;
}

void unblock_signal(int signal) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

std::uint64_t page_floor(std::uint64_t address) { return address - address % getpagesize(); }
std::uint64_t page_ceiling(std::uint64_t address) {
  return page_floor(address + getpagesize() - 1);
}

trace::ByteRange whole_pages(trace::ByteRange bytes) {
  return {page_ceiling(bytes.begin), page_floor(bytes.end)};
}

void prefer_huge_pages(trace::ByteRange bytes) {
  constexpr std::uint64_t huge_page = 2 << 20;
  if (bytes.size() < huge_page) return;
  const std::uint64_t first = page_ceiling(bytes.begin);
  madvise(pointer_to(first), page_floor(bytes.end) - first, MADV_HUGEPAGE);
}

std::uint64_t map_pages(std::uint64_t size, bool accessible) {
  void* pages = mmap(nullptr, size, accessible ? PROT_READ | PROT_WRITE : PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return 0;
  const auto address = reinterpret_cast<std::uintptr_t>(pages);
  if (accessible) prefer_huge_pages({address, address + size});
  return address;
}

void unmap_pages(trace::ByteRange bytes) { munmap(pointer_to(bytes.begin), bytes.size()); }

bool protect_pages(trace::ByteRange bytes) {
  const trace::ByteRange pages = whole_pages(bytes);
  if (pages.empty()) return false;
  keep_handler_first();
  return mprotect(pointer_to(pages.begin), pages.size(), PROT_NONE) == 0;
}

void unprotect_whole_pages(trace::ByteRange bytes) {
  if (!whole_pages(bytes).empty()) unprotect_pages(whole_pages(bytes));
}

bool unprotect_pages(trace::ByteRange bytes, bool writable) {
  const std::uint64_t first = page_floor(bytes.begin);
  return mprotect(pointer_to(first), page_ceiling(bytes.end) - first,
                  PROT_READ | (writable ? PROT_WRITE : 0)) == 0;
}

bool is_mapped(trace::ByteRange bytes) {
  const std::uint64_t first = page_floor(bytes.begin);
  return msync(pointer_to(first), bytes.end - first, MS_ASYNC) == 0;
}

void fill_with_poison(trace::ByteRange bytes) {
  std::memset(pointer_to(bytes.begin), poison, bytes.size());
}

bool holds_only_poison(trace::ByteRange bytes) {
  const char* found = pointer_to(bytes.begin);
  return bytes.empty() ||
         (found[0] == poison && std::memcmp(found, found + 1, bytes.size() - 1) == 0);
}

trace::ByteRange changed_bytes(trace::ByteRange bytes, const char* expected) {
  if (bytes.empty()) return {};
  const char* found = pointer_to(bytes.begin);
  const bool same = expected != nullptr ? std::memcmp(found, expected, bytes.size()) == 0
                                        : holds_only_poison(bytes);
  if (same) return {};
  const auto intact = [&](std::uint64_t address) {
    const std::uint64_t i = address - bytes.begin;
    return found[i] == (expected != nullptr ? expected[i] : poison);
  };
  trace::ByteRange changed = bytes;
  while (!changed.empty() && intact(changed.begin)) ++changed.begin;
  while (!changed.empty() && intact(changed.end - 1)) --changed.end;
  return changed;
}

}  // namespace overlap::runtime

// A sanitizer built into the runtime has to own the allocator.
#ifndef OVERLAP_SANITIZED
namespace {

std::atomic<void (*)(void*)> next_free{nullptr};

void report_freed(void* block) {
  if (block == nullptr || !overlap::runtime::any_trap_is_set()) return;
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  overlap::runtime::report_touch({address, address + malloc_usable_size(block)},
                                 overlap::runtime::Touch::free);
}

[[gnu::noinline]] void free_with_care(void* block) {
  thread_local bool looking_up __attribute__((tls_model("initial-exec"))) = false;
  if (block == nullptr) return;
  report_freed(block);
  if (next_free == nullptr) {
    if (std::exchange(looking_up, true)) return;  // dlsym may free its last message.
    next_free = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "free"));
  }
  next_free.load()(block);
}

}  // namespace

// A driver frees many times for each command, so the usual way through is kept short.
extern "C" void free(void* block) noexcept {
  const auto next = next_free.load(std::memory_order_relaxed);
  const bool watched = overlap::runtime::any_trap_is_set();
  (next != nullptr && !watched ? next : free_with_care)(block);
}

// It copies with the allocator's lock held, so a trap that allocates would deadlock there.
INTERPOSE(void*, realloc, (void* block, std::size_t size), (block, size), report_freed(block))
#endif
