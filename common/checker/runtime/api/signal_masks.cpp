// Linux kills a thread that hits a watchpoint while it blocks SIGTRAP. So a thread that has
// watchpoints is not allowed to block it, and nor is a handler, which may run on any thread.

// A sanitizer built into the runtime has to own these functions.
#ifndef OVERLAP_SANITIZED
#include <cerrno>
#include <csignal>

#include "runtime/record/next_function.hpp"
#include "runtime/sim/watchpoints.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are reserved.
extern "C" int pthread_sigmask(int how, const sigset_t* signals, sigset_t* before) noexcept {
  using namespace overlap::runtime;
  const auto next = next_function<"pthread_sigmask", int(int, const sigset_t*, sigset_t*)>();
  if (signals == nullptr || how == SIG_UNBLOCK || !has_watchpoints()) {
    return next(how, signals, before);
  }
  sigset_t allowed = *signals;
  sigdelset(&allowed, SIGTRAP);
  return next(how, &allowed, before);
}

extern "C" int sigprocmask(int how, const sigset_t* signals, sigset_t* before) noexcept {
  const int error = pthread_sigmask(how, signals, before);
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

extern "C" int sigaction(int signal, const struct sigaction* action,
                         struct sigaction* before) noexcept {
  using namespace overlap::runtime;
  const auto next =
      next_function<"sigaction", int(int, const struct sigaction*, struct sigaction*)>();
  if (action == nullptr) return next(signal, action, before);
  struct sigaction allowed = *action;
  sigdelset(&allowed.sa_mask, SIGTRAP);
  return next(signal, &allowed, before);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif
