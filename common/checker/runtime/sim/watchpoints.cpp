#include "runtime/sim/watchpoints.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "runtime/record/activity.hpp"
#include "runtime/sim/debug_registers.hpp"
#include "runtime/sim/deliberate_access.hpp"
#include "runtime/sim/pages.hpp"
#include "runtime/sim/running_threads.hpp"
#include "runtime/sim/stacks.hpp"

namespace overlap::runtime {
namespace {

// A loop that keeps reading past the end of a neighbour should not pay for a signal each time.
constexpr int most_ignored_hits = 1000;

struct ThreadWatch {
  WatchedWords words;
  bool ignoring = false;
  int ignored_hits = 0;
};
thread_local constinit ThreadWatch thread_watch __attribute__((tls_model("initial-exec")));

std::atomic<std::uint64_t> all_ignored_hits{0};
std::atomic<bool> handles_watchpoints{false};
struct sigaction previous_trap_handler {};

// Each is an address times 16, plus a size, so that a thread never sees half of a change.
std::array<std::atomic<std::uint64_t>, std::tuple_size_v<WatchedWords>> packed_words{};

WatchedWords shared_words() {
  WatchedWords words;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::uint64_t packed = packed_words[i].load(std::memory_order_relaxed);
    words[i] = {packed / 16, packed / 16 + packed % 16};
  }
  return words;
}

void on_watchpoint_hit(const ucontext_t& context) {
  const IgnoreWatchpoints ignore;
  const WatchedWords watched = thread_watch.words;
  // An old word may be hit inside malloc, and a thread that holds a watcher's mutex may be waiting
  // for the allocator's lock.
  if (watched == shared_words()) report_stack_use(&context);
  if (!is_deliberate_access(context, watched)) {
    ++all_ignored_hits;
    if (++thread_watch.ignored_hits == most_ignored_hits) set_watchpoints({});
    return;
  }
  const unsigned hits = disable_hit_registers();
  for (std::size_t i = 0; i < watched.size(); ++i) {
    if ((hits >> i & 1U) == 0) continue;
    thread_watch.words[i] = {};
    // This thread's words may be out of date, and an old one may now hold other data too.
    if (std::ranges::count(shared_words(), watched[i]) > 0) report_touch(watched[i], Touch::read);
  }
}

void on_trap_signal(int signal, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  if (info->si_code != TRAP_HWBKPT) {
    const struct sigaction previous = std::exchange(previous_trap_handler, {});
    sigaction(signal, &previous, nullptr);
    raise(signal);
  } else if (!thread_watch.ignoring) {
    on_watchpoint_hit(*static_cast<ucontext_t*>(context));
  }
  errno = saved_errno;
}

bool try_a_watchpoint() {
  // Valgrind stops a program that makes the kind of process which sets the registers.
  const char* preloaded = std::getenv("LD_PRELOAD");
  if (preloaded != nullptr &&
      std::string_view(preloaded).find("vgpreload") != std::string_view::npos) {
    return false;
  }
  prepare_deliberate_access();
  handles_watchpoints = true;
  pthread_atfork(nullptr, nullptr, [] {
    share_watchpoints({});
    thread_watch.words = {};  // A forked child does not inherit the debug registers.
  });
  // Some virtual machines accept the registers and then ignore them.
  static volatile std::uint64_t probe = 0;
  const auto address = reinterpret_cast<std::uintptr_t>(&probe);
  set_watchpoints({trace::ByteRange{address, address + sizeof probe}});
  if (thread_watch.words[0].empty()) return false;
  probe = 1;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  const bool hit = thread_watch.words[0].empty();
  set_watchpoints({});
  return hit;
}

}  // namespace

IgnoreWatchpoints::IgnoreWatchpoints() : was_ignoring_(std::exchange(thread_watch.ignoring, true)) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

IgnoreWatchpoints::~IgnoreWatchpoints() {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thread_watch.ignoring = was_ignoring_;
}

bool watchpoints_work() {
  static const bool work = try_a_watchpoint();
  return work;
}

void share_watchpoints(const WatchedWords& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    packed_words[i].store(words[i].begin * 16 + words[i].size(), std::memory_order_relaxed);
  }
}

void adopt_watchpoints() {
  if (packed_words[0].load(std::memory_order_relaxed) == 0 && thread_watch.words == WatchedWords{})
    return;
  if (current_activity() != Activity::program) return;
  const WatchedWords words = shared_words();
  if (words == thread_watch.words) return;
  const int saved_errno = errno;
  {
    const ActivityScope work(Activity::working);
    set_watchpoints(words);
  }
  errno = saved_errno;
}

void watch_in_running_threads() {
  call_in_running_threads([](const ucontext_t& interrupted) {
    const bool would_be_killed = sigismember(&interrupted.uc_sigmask, SIGTRAP) == 1;
    if (!thread_watch.ignoring && !would_be_killed) set_watchpoints(shared_words());
  });
}

void stop_watching_in_running_threads() {
  call_in_running_threads([](const ucontext_t& /*interrupted*/) {
    if (!thread_watch.ignoring) set_watchpoints({});
  });
}

std::uint64_t ignored_hits() { return all_ignored_hits; }

void keep_watchpoint_handler() {
  // The handler's own frames may lie on a watched word, if its function has returned.
  if (handles_watchpoints)
    put_handler_first(SIGTRAP, on_trap_signal, SA_NODEFER, previous_trap_handler);
}

void set_watchpoints(const WatchedWords& words) {
  if (words == thread_watch.words) return;
  const IgnoreWatchpoints ignore;
  keep_watchpoint_handler();
  unblock_signal(SIGTRAP);
  if (write_debug_registers(words)) thread_watch.words = words;
  thread_watch.ignored_hits = 0;
}

}  // namespace overlap::runtime
