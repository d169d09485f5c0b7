#include "lab/monitor/monitor.hpp"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "lab/crash_report.hpp"
#include "lab/description.hpp"
#include "lab/monitor/calls.hpp"
#include "lab/monitor/platforms.hpp"
#include "runtime/hooks.hpp"
#include "runtime/loader/info.hpp"
#include "runtime/loader/signature.hpp"

namespace lab::monitor {
namespace {

struct Object {
  const char* creator = "";
  int references = 1;
};

struct State {
  std::mutex mutex;
  Description description;
  std::map<const void*, Object> objects;
  std::set<const void*> dead;  ///< Handles of which the program has released its last reference.
  std::filesystem::path folder = std::filesystem::current_path();
  pid_t process = getpid();
  bool has_downloaded = false;
  std::atomic<std::int64_t> most_ahead = 0;    ///< By how many bytes the input has led the output.
  std::atomic<std::int64_t> marked_ahead = 0;  ///< The value that the trace already has.
};

// Never destroyed, because the program's own destructors may still release objects.
State& state() {
  static State& instance = *new State;
  return instance;
}

/// Call it without the mutex, because the runtime may run the program's callbacks meanwhile.
void mark(std::string_view start, std::string_view rest = {}) {
  static auto* const hook =
      reinterpret_cast<decltype(&overlapMark)>(dlsym(RTLD_DEFAULT, "overlapMark"));
  if (hook != nullptr) hook(std::string(start).append(rest).c_str());
}

/// Copies the input file into the pipe, and notes how far it gets ahead of the output.
void feed(int pipe_end) {
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);

  // The default capacity depends on the size of a page.
  constexpr std::size_t piece = 64 << 10;
  fcntl(pipe_end, F_SETPIPE_SZ, piece);
  const std::string input = overlap::read_file(state().folder / files::input);
  for (std::size_t sent = 0; sent < input.size();) {
    const ssize_t count = write(pipe_end, &input[sent], std::min(piece, input.size() - sent));
    struct stat output {};
    if (count < 0 || fstat(STDOUT_FILENO, &output) != 0) break;
    sent += count;
    const std::int64_t ahead = static_cast<std::int64_t>(sent) - output.st_size;
    if (ahead > state().most_ahead) state().most_ahead = ahead;
  }
  close(pipe_end);
}

void redirect_streams() {
  std::array<int, 2> ends{};
  // With O_APPEND, seeking has no effect on where the output goes, as with a pipe.
  const int output = open(files::output, O_WRONLY | O_CREAT | O_APPEND, 0644);
  if (output < 0 || pipe2(ends.data(), O_CLOEXEC) != 0) std::abort();
  dup2(ends[0], STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  close(ends[0]);
  close(output);
  std::thread(feed, ends[1]).detach();
}

[[gnu::constructor]] void start() {
  if (!std::filesystem::exists(files::description)) return;
  Description& description = state().description;
  description = decode_description(overlap::read_file(files::description));
  install_crash_handlers(description.cpu_seconds);
  set_in_exercise(true);
  if (description.parameters.contains(piped)) redirect_streams();
}

// Runs after the destructors of the program's global variables. The report is empty, and only tells
// the judge that the program was not cut short.
[[gnu::destructor]] void write_report() {
  if (state().description.kernels.empty() || state().process != getpid()) return;
  overlap::write_file(state().folder / files::report, encode(ExerciseReport{}));
}

/// Whether this is the call that the judge wants to fail.
bool must_fail(std::string_view function) {
  const std::lock_guard lock(state().mutex);
  if (function.starts_with("clEnqueueRead")) state().has_downloaded = true;
  const bool waits = function == "clFinish" || function == "clWaitForEvents";
  if (waits && !state().has_downloaded) return false;
  const std::string name = std::string(fail).append(function);
  for (auto& [parameter, calls_left] : state().description.parameters) {
    if (parameter.starts_with(fail) && name.starts_with(parameter) && --calls_left == 0)
      return true;
  }
  return false;
}

void add_created(const void* handle, const char* creator, auto... /*arguments*/) {
  if (handle == nullptr) return;
  mark(created, creator);
  const std::lock_guard lock(state().mutex);
  state().objects[handle] = {creator};
  state().dead.erase(handle);
}

/// clCreateKernelsInProgram returns an error code, and puts the handles into a list.
void add_created(cl_int error, const char* creator, cl_program program, cl_uint /*room*/,
                 cl_kernel* kernels, cl_uint* /*count*/) {
  if (error != CL_SUCCESS || kernels == nullptr) return;
  const auto count =
      overlap::runtime::query_value<size_t>(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);
  for (size_t i = 0; i < count; ++i) add_created(kernels[i], creator);
}

void add_references(const void* handle, int count) {
  std::unique_lock lock(state().mutex);
  // A query can return a released object that others keep alive, and the program may retain that.
  if (count > 0) state().dead.erase(handle);
  const auto found = state().objects.find(handle);
  if (found == state().objects.end() || (found->second.references += count) != 0) return;
  const char* creator = state().objects.extract(found).mapped().creator;
  state().dead.insert(handle);
  lock.unlock();
  mark(released, creator);
}

/// The checker itself reports this for buffers and queues. For other objects the driver may crash.
bool is_released_twice(std::string_view function, const void* handle) {
  if (function == "clReleaseMemObject" || function == "clReleaseCommandQueue") return false;
  const std::lock_guard lock(state().mutex);
  return state().dead.contains(handle);
}

/// Null if the program sees the simulator's own platform. Never destroyed, like the state.
Platforms* platforms() {
  const auto& parameters = state().description.parameters;
  static Platforms* const instance = parameters.contains(cpu_first) || parameters.contains(no_gpu)
                                         ? new Platforms(!parameters.contains(no_gpu))
                                         : nullptr;
  return instance;
}

auto forward(auto function, auto... arguments) {
  if constexpr (requires { platforms()->answer(function, arguments...); }) {
    if (platforms() != nullptr) return platforms()->answer(function, arguments...);
  }
  return function(arguments...);
}

/// Whether a call tells GPUs from CPUs.
bool singles_out_gpus(std::string_view function, auto /*first*/, cl_bitfield second,
                      auto... /*rest*/) {
  if (function == "clGetDeviceInfo") return second == CL_DEVICE_TYPE;
  return (function == "clGetDeviceIDs" || function == "clCreateContextFromType") &&
         (second & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
}

enum class Effect : std::uint8_t { none, creates, retains, releases };

template <Effect effect, class Result, class... Arguments>
Result call(const char* name, Result (*function)(Arguments...), Arguments... arguments) {
  // The thread that feeds the pipe leaves this to the program's threads, so it is not in the trace.
  if (const std::int64_t most = state().most_ahead; state().marked_ahead.exchange(most) != most) {
    mark(read_ahead, std::to_string(most));
  }
  if (must_fail(name)) {
    mark(failed, name);
    // A failed clFinish still waits, because the program has no other way to drain the queue.
    if (std::string_view(name) == "clFinish") function(arguments...);
    if constexpr (std::is_pointer_v<Result>) {
      cl_int* error = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
      if (error != nullptr) *error = CL_OUT_OF_HOST_MEMORY;
      return nullptr;
    } else {
      return CL_OUT_OF_HOST_MEMORY;
    }
  }
  if constexpr (effect == Effect::retains) add_references(arguments..., 1);
  if constexpr (effect == Effect::releases) {
    if (is_released_twice(name, arguments...)) {
      mark(released_twice, name);
      return CL_INVALID_VALUE;
    }
    add_references(arguments..., -1);
  }
  if constexpr (requires { singles_out_gpus(name, arguments...); }) {
    if (singles_out_gpus(name, arguments...)) mark(looks_for_gpu);
  }
  const Result result = forward(function, arguments...);
  if constexpr (effect == Effect::creates) add_created(result, name, arguments...);
  return result;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
#define WRAP(name, count, effect)                                                  \
  extern "C" OVERLAP_RESULT(name) __wrap_##name(OVERLAP_PARAMETERS(name, count)) { \
    return call<Effect::effect>(#name, name, OVERLAP_ARGUMENTS(name, count));      \
  }
OVERLAP_MONITORED(WRAP)
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace lab::monitor
