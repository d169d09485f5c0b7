#include "runtime/api/runtime_state.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <optional>

#include "base/error.hpp"
#include "runtime/record/driver.hpp"
#include "runtime/record/interpose.hpp"
#include "runtime/record/program_clock.hpp"
#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

// The process that owns the trace. A forked child does not.
std::atomic<pid_t> recording_process{0};

const char* hidden_profile = nullptr;

// The status, if this thread called exit during an OpenCL call, as a signal handler may.
thread_local constinit std::optional<int> interrupting_exit
    __attribute__((tls_model("initial-exec")));

auto or_exit(auto make) {
  try {
    return make();
  } catch (const Error& error) {
    std::fprintf(stderr, "overlap: %s\n", error.what());
    _exit(2);
  }
}

const char* required_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw Error(std::string(name) + " is not set: use overlap trace");
  return value;
}

std::filesystem::path trace_path() {
  // A process keeps its id across exec, and each program in it gets a trace.
  const std::filesystem::path folder = required_variable(trace_folder_variable);
  std::string name = std::to_string(getpid());
  std::error_code error;
  while (std::filesystem::exists(folder / (name + ".trace"), error)) name += "+";
  return folder / (name + ".trace");
}

// The result owns nothing if this process does not record, or if the lock cannot be taken: a signal
// handler may call exit while its thread is in an OpenCL call and holds the lock.
Lock lock_at_exit() {
  if (recording_process != getpid()) return {};
  std::mutex& mutex = runtime_state().recorder.mutex();
  if (current_activity() == Activity::program) return Lock(mutex);
  Lock lock(mutex, std::defer_lock);
  for (int tries = 0; tries < 200 && !lock.try_lock(); ++tries) usleep(1000);
  return lock;
}

// After the program's own destructors, which may still release events.
__attribute__((destructor)) void end_trace() {
  Lock lock = lock_at_exit();
  if (!lock) return;
  RuntimeState& state = runtime_state();
  if (state.simulator != nullptr) state.simulator->close(lock);
  state.recorder.write(trace::Tag::ended);
}

}  // namespace

const Loader& real() {
  static const Loader* const loader =
      or_exit([] { return new Loader(open_loader(required_variable(loader_variable))); });
  return *loader;
}

RuntimeState::RuntimeState() : recorder(trace_path()) {
  if (const char* json = std::getenv(profile_variable)) {
    const model::Profile shown = model::parse_profile(json);
    const model::Profile profile =
        hidden_profile != nullptr ? model::parse_profile(hidden_profile) : shown;
    unblock_signal(SIGSEGV);  // Before the CPU runtime starts the threads that run kernels.
    shown_devices = devices_to_simulate(real(), profile.gpus());
    const bool counts_own_time = std::getenv(own_time_variable) != nullptr;
    auto made = std::make_unique<Simulator>(real(), recorder, profile, counts_own_time);
    simulator = made.get();
    backend = std::move(made);
    recorder.write(trace::Tag::device, profile.description, model::to_json(shown));
    if (profile.shares_host_memory) recorder.note(&trace::Traits::shares_host_memory);
    if (counts_own_time) {
      recorder.note(&trace::Traits::counts_own_time);
      program_clock::start();
    }
  } else {
    if (const char* wanted = std::getenv(device_variable)) {
      shown_devices = devices_to_show(real(), wanted);
      recorder.write(trace::Tag::device, shown_devices[0].name, std::string());
    }
    backend = std::make_unique<Driver>(real(), recorder);
  }
  deadlocks.start(simulator != nullptr);
  recording_process = getpid();
  pthread_atfork(nullptr, nullptr, [] { runtime_state().recorder.close(); });
}

bool RuntimeState::shows(cl_device_id device) const {
  return std::ranges::count(shown_devices, device, &DeviceEntry::device) > 0;
}

RuntimeState& runtime_state() {
  static RuntimeState* const instance = or_exit([] {
    const ActivityScope start(Activity::working);
    return new RuntimeState;
  });
  return *instance;
}

Lock lock_for_call() {
  if (!interrupting_exit) return Lock(runtime_state().recorder.mutex());
  if (Lock lock = lock_at_exit()) return lock;
  std::fflush(nullptr);
  _exit(interrupting_exit.value_or(0));
}

void collect_at_exit() {
  std::atexit([] {
    if (Lock lock = lock_at_exit()) runtime_state().backend->close(lock);
  });
}

}  // namespace overlap::runtime

INTERPOSE(void, exit, (int status), (status), {
  using namespace overlap::runtime;
  if (current_activity() != Activity::program) interrupting_exit = status;
})

void overlapHideProfile() {
  using namespace overlap::runtime;
  char* json = std::getenv(profile_variable);
  if (json == nullptr || hidden_profile != nullptr) return;
  hidden_profile = strdup(json);
  // In place, since /proc shows the environment that the process began with.
  std::strncpy(json, R"({"format":1})", std::strlen(json));
}
