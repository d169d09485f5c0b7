#include "runtime/sim/stacks.hpp"

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <memory>
#include <tuple>

#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

// SA_ONSTACK only while it is needed, because the signal stacks of other threads may be too small.
std::atomic<int> handler_flag{0};

class SignalStack {
 public:
  SignalStack() {
    stack_t stack{};
    sigaltstack(nullptr, &stack);
    if (stack.ss_size >= least_size) return;
    memory_ = std::make_unique_for_overwrite<char[]>(size);
    stack = {.ss_sp = memory_.get(), .ss_size = size};
    sigaltstack(&stack, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    const stack_t none{.ss_flags = SS_DISABLE};
    // That fails if a handler is ending the program, and is still using the stack.
    if (memory_ && sigaltstack(&none, nullptr) != 0) std::ignore = memory_.release();
  }

 private:
  static constexpr std::size_t least_size = 32 << 10;
  static constexpr std::size_t size = 256 << 10;
  std::unique_ptr<char[]> memory_;  // Null if the thread had a large enough stack already.
};

}  // namespace

bool is_on_this_stack(std::uint64_t address) {
  thread_local const trace::ByteRange stack = [] {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
      return trace::ByteRange{0, UINT64_MAX};
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    const auto begin = reinterpret_cast<std::uintptr_t>(lowest);
    return trace::ByteRange{begin, begin + size};
  }();
  return stack.begin <= address && address < stack.end;
}

void use_signal_stack() {
  thread_local const SignalStack stack;
  handler_flag = SA_ONSTACK;
}

void stop_using_signal_stacks() { handler_flag = 0; }

int signal_stack_flag() { return handler_flag; }

bool report_stack_use([[maybe_unused]] const void* context) {
#if defined(__x86_64__)
  const std::uint64_t top = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
  const std::uint64_t top = static_cast<const ucontext_t*>(context)->uc_mcontext.sp;
#else
  const std::uint64_t top = 1;
#endif
  return report_touch({top - 1, top}, Touch::stack_use);
}

}  // namespace overlap::runtime
