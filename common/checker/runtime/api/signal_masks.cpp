// Linux kills a thread that hits a watchpoint while it blocks SIGTRAP, or a protected page while it
// blocks SIGSEGV. So these two are removed from every mask. It would be too late to do that once
// memory is watched, because longjmp and swapcontext restore masks that were saved earlier.

// A sanitizer built into the runtime has to own these functions.
#ifndef OVERLAP_SANITIZED
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include <csignal>

#include "runtime/record/interpose.hpp"

namespace {

// Returns `copy`, or null if `mask` is null.
const sigset_t* without_faults(const sigset_t* mask, sigset_t&& copy = {}) {
  if (mask == nullptr) return nullptr;
  copy = *mask;
  sigdelset(&copy, SIGTRAP);
  sigdelset(&copy, SIGSEGV);
  return &copy;
}

}  // namespace

// clang-format off
INTERPOSE(int, pthread_sigmask, (int how, const sigset_t* m, sigset_t* before),
          (how, how == SIG_UNBLOCK ? m : without_faults(m), before), )
INTERPOSE(int, sigprocmask, (int how, const sigset_t* m, sigset_t* before),
          (how, how == SIG_UNBLOCK ? m : without_faults(m), before), )

// A handler that interrupts one of these waits runs with the wait's mask.
INTERPOSE(int, sigsuspend, (const sigset_t* m), (without_faults(m)), )
INTERPOSE(int, ppoll, (pollfd* f, nfds_t n, const timespec* t, const sigset_t* m), (f, n, t, without_faults(m)), )
INTERPOSE(int, __ppoll_chk, (pollfd* f, nfds_t n, const timespec* t, const sigset_t* m, size_t room),
          (f, n, t, without_faults(m), room), )
INTERPOSE(int, pselect, (int n, fd_set* r, fd_set* w, fd_set* e, const timespec* t, const sigset_t* m),
          (n, r, w, e, t, without_faults(m)), )
INTERPOSE(int, epoll_pwait, (int f, epoll_event* e, int n, int t, const sigset_t* m), (f, e, n, t, without_faults(m)), )
#if __GLIBC_PREREQ(2, 35)
INTERPOSE(int, epoll_pwait2, (int f, epoll_event* e, int n, const timespec* t, const sigset_t* m),
          (f, e, n, t, without_faults(m)), )
#endif
// clang-format on

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are reserved.
extern "C" int sigaction(int signal, const struct sigaction* action,
                         struct sigaction* before) noexcept {
  using namespace overlap::runtime;
  const auto next =
      next_function<"sigaction", int(int, const struct sigaction*, struct sigaction*)>();
  if (action == nullptr) return next(signal, action, before);
  struct sigaction allowed = *action;
  allowed.sa_mask = *without_faults(&action->sa_mask);
  return next(signal, &allowed, before);
}
#endif
