// Programs that spend time of their own, read clocks, or compile. One that finds a wrong time
// throws.

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <future>
#include <semaphore>
#include <thread>

#include "setup.hpp"

namespace examples {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

// A kernel that takes `nanoseconds` on the simulated GPU, and next to no real time.
cl::Kernel kernel_costing(const Setup& s, const std::string& nanoseconds) {
  cl::Program program(s.context, "// overlap cost: " + nanoseconds +
                                     "\nkernel void slow(global int* out) { out[0] = 1; }");
  program.build("");
  cl::Kernel kernel(program, "slow");
  kernel.setArg(0, s.out);
  return kernel;
}

void run(const cl::CommandQueue& queue, const cl::Kernel& kernel) {
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
  queue.finish();
}

void ten_ms_a_frame(Setup& s) {
  for (int frame = 0; frame < 24; ++frame) {
    if (frame % 2 == 0) std::this_thread::sleep_for(10ms);
    for (const auto end = Steady::now() + 10ms; frame % 2 == 1 && Steady::now() < end;) continue;
    run(s.kernels, s.twice);
  }
}

std::vector<double> read_every_clock() {
  timeval day{};
  gettimeofday(&day, nullptr);
  timespec utc{};
  timespec_get(&utc, TIME_UTC);
  std::vector<double> seconds{static_cast<double>(day.tv_sec), static_cast<double>(utc.tv_sec),
                              static_cast<double>(std::time(nullptr)),
                              static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
  for (const clockid_t clock : {CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW,
                                CLOCK_MONOTONIC_COARSE, CLOCK_BOOTTIME}) {
    clock_gettime(clock, &utc);
    seconds.push_back(static_cast<double>(utc.tv_sec));
  }
  return seconds;
}

// Once the clocks are 400 s ahead, a deadline that was not translated would outlast the test.
void clocks_and_deadlines(Setup& s) {
  const cl::Kernel slow = kernel_costing(s, "400000000000");
  const std::vector<double> before = read_every_clock();
  run(s.kernels, slow);
  const std::vector<double> after = read_every_clock();
  for (std::size_t i = 0; i < after.size(); ++i) {
    require(after[i] - before[i] >= 399 && after[i] - before[i] < 420, "a clock is not simulated");
  }

  const auto lasts = [](const char* what, auto wait) {
    const auto start = Steady::now();
    wait();
    require(Steady::now() - start >= 20ms, what);
  };
  const auto date = [] { return std::chrono::system_clock::now() + 21ms; };
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable condition;
  std::promise<void> promise;
  lasts("condition", [&] { condition.wait_for(lock, 20ms, [] { return false; }); });
  lasts("dated condition", [&] { condition.wait_until(lock, date(), [] { return false; }); });
  lasts("future", [&] { promise.get_future().wait_for(20ms); });
  lasts("semaphore", [] { require(!std::binary_semaphore(0).try_acquire_for(20ms), "acquired"); });
  lasts("usleep", [] { usleep(20'000); });
  lasts("clock_nanosleep", [] {
    const auto end = (Steady::now() + 20ms).time_since_epoch();
    const timespec deadline{end / 1s, end % 1s / 1ns};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, nullptr);
  });
  lasts("forked child", [] {
    if (fork() == 0) _exit(usleep(20'000));
    wait(nullptr);
  });
}

// One thread reads the clock and sleeps, while another makes the clock stop and start.
void clock_of_another_thread(Setup& s) {
  std::atomic<bool> done = false;
  auto reader = std::async(std::launch::async, [&done] {
    for (auto last = Steady::now(); !done;) {
      for (int i = 0; i < 1000; ++i) {
        const auto now = Steady::now();
        require(now >= last, "the clock went back");
        last = now;
      }
      std::this_thread::sleep_for(1ms);
      require(Steady::now() - last >= 1ms, "a sleep was too short");
    }
  });
  for (int i = 0; i < 100; ++i) run(s.kernels, s.twice);
  done = true;
  reader.get();
}

// A wait must not skip over the time at which another thread wakes up.
void thread_wakes_during_a_wait(Setup& s) {
  const cl::Kernel slow = kernel_costing(s, "1500000000");
  std::thread other([&s] {
    std::this_thread::sleep_for(20ms);
    s.uploads.enqueueWriteBuffer(s.in, CL_TRUE, 0, size, s.input.data());
  });
  run(s.kernels, slow);
  other.join();
}

void callback_during_own_time(Setup& s) {
  const cl::Kernel slow = kernel_costing(s, "5000000");
  static std::promise<void> called;
  cl::Event done;
  s.kernels.enqueueNDRangeKernel(slow, cl::NullRange, 1, cl::NullRange, nullptr, &done);
  done.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { called.set_value(); });
  s.kernels.flush();
  called.get_future().wait();
}

// Each callback enqueues a command that ends before it returns, until the host's waits are over.
void waits_beside_a_chain_of_callbacks(Setup& s) {
  static std::atomic<bool> stop = false;
  static std::promise<bool> stopped_in_time;
  static const auto deadline = Steady::now() + 10s;
  static void (*const next)(cl_event, cl_int, void*) = [](cl_event, cl_int, void* data) {
    if (stop || Steady::now() > deadline) return stopped_in_time.set_value(stop);
    cl::CommandQueue& queue = *static_cast<cl::CommandQueue*>(data);
    cl::Event done;
    queue.enqueueMarkerWithWaitList(nullptr, &done);
    done.setCallback(CL_COMPLETE, next, data);
    queue.flush();
    compute_for(300us);
  };
  next(nullptr, CL_COMPLETE, &s.uploads);
  s.kernels.enqueueNDRangeKernel(kernel_costing(s, "5000000"), cl::NullRange, 1);
  s.kernels.finish();
  cl::Event done;
  s.kernels.enqueueMarkerWithWaitList(nullptr, &done);
  s.kernels.flush();
  while (done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) continue;
  stop = true;
  require(stopped_in_time.get_future().get(), "the waits were held up");
}

// The waiter's deadline passes in real time while the clock stands still for a long kernel.
void signal_during_a_long_kernel(Setup& s) {
  std::mutex mutex;
  std::condition_variable condition;
  bool ready = false;
  std::unique_lock lock(mutex);
  const auto deadline = Steady::now() + 2500ms;
  bool in_time = false;
  std::thread signaller([&] {
    const std::lock_guard held(mutex);
    const auto slow = [](void*) { std::this_thread::sleep_for(3s); };
    const cl_int error = clEnqueueNativeKernel(s.kernels(), slow, nullptr, 0, 0, nullptr, nullptr,
                                               0, nullptr, nullptr);
    require(error == CL_SUCCESS, "the native kernel was refused");
    s.kernels.finish();
    ready = true;
    condition.notify_one();
    in_time = Steady::now() < deadline - 2s;
  });
  condition.wait_until(lock, deadline, [&] { return ready; });
  const bool woke_early = Steady::now() < deadline;
  lock.unlock();
  signaller.join();
  require(woke_early || !in_time, "the signal was lost");
}

void blocks_all_signals(Setup& s) {
  static cl_int number = 0;
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof number, &number);
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  std::thread([&s] { s.downloads.finish(); }).join();
  require(number == 21, "a wrong number");
}

// With an empty kernel cache, the builds take longer than the simulator waits for a flush.
void builds_before_the_flush(Setup& s) {
  cl::Event done;
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count, cl::NullRange, nullptr, &done);
  done.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) {});
  std::string source = "kernel void long_one(global float* x) {";
  for (int i = 0; i < 1000; ++i) source += "x[" + std::to_string(i) + "] = sin(x[0]) * cos(x[1]);";
  cl::Program program(s.context, source + "}");
  program.build("");
  require(!program.getInfo<CL_PROGRAM_BINARIES>().empty(), "no binary");
  s.kernels.flush();
}

void builds_between_commands(Setup& s) {
  run(s.kernels, s.twice);
  run(s.kernels, kernel_costing(s, "1"));
}

// Only an empty command buffer orders the two fills of `in`.
void ordered_by_command_buffer(Setup& s) {
  const cl::Platform platform(s.device.getInfo<CL_DEVICE_PLATFORM>());
  const auto function = [&]<class Type>(const char* name, Type* /*signature*/) {
    return reinterpret_cast<Type*>(clGetExtensionFunctionAddressForPlatform(platform(), name));
  };
  using Create = void*(cl_uint, const cl_command_queue*, const void*, cl_int*);
  using Simple = cl_int(void*);
  using Enqueue = cl_int(cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*);
  const auto create = function("clCreateCommandBufferKHR", static_cast<Create*>(nullptr));
  void* const buffer = create != nullptr ? create(1, &s.kernels(), nullptr, nullptr) : nullptr;
  if (buffer == nullptr) return;
  function("clFinalizeCommandBufferKHR", static_cast<Simple*>(nullptr))(buffer);
  cl::Event filled;
  s.uploads.enqueueFillBuffer(s.in, cl_int{1}, 0, size, nullptr, &filled);
  s.uploads.flush();
  const cl_uint waits = s.fixed ? 1 : 0;
  const cl_int error = function("clEnqueueCommandBufferKHR", static_cast<Enqueue*>(nullptr))(
      0, nullptr, buffer, waits, s.fixed ? &filled() : nullptr, nullptr);
  require(error == CL_SUCCESS, "the command buffer was refused");
  s.kernels.enqueueFillBuffer(s.in, cl_int{2}, 0, size);
}

void describes_the_device(Setup& s) {
  require(s.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() == 132, "compute units");
  require(s.device.getInfo<CL_DEVICE_VENDOR>() == "NVIDIA Corporation", "vendor");
  require(s.device.getInfo<CL_DEVICE_VENDOR_ID>() == 0x10DE, "vendor id");
}

const Family times_family{
    {"ten_ms_a_frame", "-", ten_ms_a_frame},
    {"clocks_and_deadlines", "-", clocks_and_deadlines},
    {"clock_of_another_thread", "-", clock_of_another_thread},
    {"thread_wakes_during_a_wait", "-", thread_wakes_during_a_wait},
    {"callback_during_own_time", "-", callback_during_own_time},
    {"waits_beside_a_chain_of_callbacks", "-", waits_beside_a_chain_of_callbacks},
    {"signal_during_a_long_kernel", "-", signal_during_a_long_kernel},
    {"blocks_all_signals", "-", blocks_all_signals},
    {"builds_before_the_flush", "-", builds_before_the_flush},
    {"builds_between_commands", "-", builds_between_commands},
    {"ordered_by_command_buffer", "-", ordered_by_command_buffer},
    {"describes_the_device", "-", describes_the_device}};

}  // namespace
}  // namespace examples
