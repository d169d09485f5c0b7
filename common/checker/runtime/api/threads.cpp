// Distinguishes the program's threads from those of the runtime and the driver, and gives the
// program's threads their watchpoints when they start or wake up.

#include <pthread.h>
#include <semaphore.h>

#include <memory>

#include "runtime/record/activity.hpp"
#include "runtime/record/next_function.hpp"
#include "runtime/sim/watchpoints.hpp"
#include "runtime/thorough.hpp"

namespace {

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
};

void* run_in_background(void* given) {
  const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(given));
  const overlap::runtime::BackgroundThread mark;
  return start.function(start.argument);
}

void* run_with_watchpoints(void* given) {
  const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(given));
  overlap::runtime::adopt_watchpoints();
  return start.function(start.argument);
}

// If a sanitizer's pthread_create comes first, no other code may run before its start function.
bool is_first_to_intercept() {
  Dl_info first{};
  Dl_info own{};
  dladdr(dlsym(RTLD_DEFAULT, "pthread_create"), &first);
  dladdr(reinterpret_cast<void*>(&run_in_background), &own);
  return first.dli_fbase == own.dli_fbase;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's are reserved.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*function)(void*), void* argument) noexcept {
  using namespace overlap::runtime;
  const auto next = next_function<"pthread_create", int(pthread_t*, const pthread_attr_t*,
                                                        void* (*)(void*), void*)>();
  const bool is_programs = current_activity() == Activity::program;
  if (is_programs) note_program_thread();
  adopt_watchpoints();  // The real function blocks every signal, so no old word may be watched.
  if ((is_programs && !is_thorough()) || !is_first_to_intercept()) {
    return next(thread, attributes, function, argument);
  }
  auto* const start = new (std::nothrow) ThreadStart{function, argument};
  const auto run = is_programs ? run_with_watchpoints : run_in_background;
  const int error = start != nullptr ? next(thread, attributes, run, start) : EAGAIN;
  if (error != 0) delete start;
  return error;
}

// A sanitizer built into the runtime has to own these functions. The waits that have a deadline are
// in system_clocks.cpp.
#ifndef OVERLAP_SANITIZED

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers' are reserved.
extern "C" int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  using namespace overlap::runtime;
  const auto next = next_function<"pthread_cond_wait", int(pthread_cond_t*, pthread_mutex_t*)>();
  return after_waking(next(condition, mutex));
}

extern "C" int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  using namespace overlap::runtime;
  return after_waking(next_function<"pthread_barrier_wait", int(pthread_barrier_t*)>()(barrier));
}

extern "C" int pthread_join(pthread_t thread, void** result) {
  using namespace overlap::runtime;
  return after_waking(next_function<"pthread_join", int(pthread_t, void**)>()(thread, result));
}

extern "C" int sem_wait(sem_t* semaphore) {
  using namespace overlap::runtime;
  return after_waking(next_function<"sem_wait", int(sem_t*)>()(semaphore));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif
