// An ordinary signal could make a system call fail with EINTR, or cut a write short. So the signal
// comes from a timer on the thread's processor time, which Linux raises only on the way back to
// user code.

#include "runtime/sim/running_threads.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>
#include <thread>

#include "runtime/record/activity.hpp"
#include "runtime/sim/thread_state.hpp"

namespace overlap::runtime {
namespace {

constexpr int request_signal = SIGSTKFLT;  // Linux itself never sends it.
constexpr std::size_t most_threads = 256;

enum class Answer : std::uint8_t { none, begun, done };

// A signal may come late, so what its handler uses is never destroyed.
std::atomic<void (*)(const ucontext_t&)> requested_work{nullptr};
std::array<std::atomic<Answer>, most_threads> answers{};

void on_request(int /*signal*/, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER) return;
  const int saved_errno = errno;
  auto& answer = *static_cast<std::atomic<Answer>*>(info->si_value.sival_ptr);
  answer = Answer::begun;
  requested_work.load()(*static_cast<ucontext_t*>(context));
  answer = Answer::done;
  errno = saved_errno;
}

bool timers_spare_system_calls() {
  utsname system{};
  return uname(&system) == 0 && strverscmp(system.release, "5.10") >= 0;
}

// False if the program uses the signal itself.
bool install_request_handler() {
  struct sigaction action {};
  sigaction(request_signal, nullptr, &action);
  if (action.sa_handler != SIG_DFL) return action.sa_sigaction == on_request;
  action.sa_sigaction = on_request;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  return sigaction(request_signal, &action, nullptr) == 0;
}

bool can_answer(const ThreadState& state) { return !state.asleep && !state.blocks(request_signal); }

struct Question {
  pid_t thread = 0;
  trace::Time used{};  // The thread's processor time when it was asked.
  std::atomic<Answer>* answer = nullptr;
  timer_t timer{};
};

bool ask(Question& question) {
  *question.answer = Answer::none;
  sigevent event{};
  event.sigev_value.sival_ptr = question.answer;
  event.sigev_signo = request_signal;
  event.sigev_notify = SIGEV_THREAD_ID;
  event._sigev_un._tid = question.thread;
  if (timer_create(processor_clock_of(question.thread), &event, &question.timer) != 0) return false;
  constexpr itimerspec soon{.it_value = {.tv_nsec = 1000}};
  timer_settime(question.timer, 0, &soon, nullptr);
  return true;
}

bool is_open(const Question& question) {
  // The timer is checked only at a tick that finds the thread running, and on a busy machine many
  // do not. The limit is for a long system call, and for ThreadSanitizer, which holds signals back.
  constexpr std::chrono::milliseconds longest_delay{200};
  const ThreadState state = state_of(question.thread);
  const Answer answer = *question.answer;
  if (answer != Answer::none) return answer == Answer::begun;
  return can_answer(state) && state.used - question.used < longest_delay;
}

}  // namespace

void call_in_running_threads(void (*work)(const ucontext_t&)) {
  constexpr std::chrono::microseconds pause{500};
  constexpr int most_pauses = 10'000;
  if (!timers_spare_system_calls()) return;
  requested_work = work;
  const std::map<pid_t, Activity> background = background_threads();
  std::vector<Question> asked;
  for (const pid_t thread : all_threads()) {
    if (asked.size() == most_threads) break;
    if (thread == this_thread() || background.contains(thread)) continue;
    const ThreadState state = state_of(thread);
    Question question{thread, state.used, &answers[asked.size()]};
    if (can_answer(state) && install_request_handler() && ask(question)) asked.push_back(question);
  }
  for (int pauses = 0; pauses < most_pauses && std::ranges::any_of(asked, is_open); ++pauses) {
    std::this_thread::sleep_for(pause);
  }
  for (const Question& question : asked) timer_delete(question.timer);
}

}  // namespace overlap::runtime
