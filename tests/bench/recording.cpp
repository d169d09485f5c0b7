// What recording costs. It runs the same work bare and recorded, in turn, and `ratio` is the median
// of recorded time over bare time. With `one_process`, both ways share this process. With
// `own_processes`, each run has a process of its own, as a user's program does.
//
//   bench_recording --benchmark_filter=small                        on the CPU runtime
//   OVERLAP_DEVICE=gpu bench_recording --benchmark_filter=pipeline  on a GPU

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <functional>

#include "base/error.hpp"
#include "base/process/scratch.hpp"
#include "recording/recording.hpp"
#include "runtime/hooks.hpp"
#include "runtime/loader/devices.hpp"

namespace {

using namespace overlap;

// Chunks are uploaded, computed and downloaded, round-robin on some queues.
struct Work {
  std::size_t chunks;
  std::size_t bytes;
  std::size_t lanes;
  cl_uint rounds;
  std::size_t stride;  // Between the chunks in the host's memory.
};
constexpr std::array works{Work{10'000, 64, 1, 1, 0}, Work{32, 32 << 20, 3, 1000, 32 << 20}};

const char* wanted_device() {
  const char* wanted = std::getenv(runtime::device_variable);
  return wanted != nullptr ? wanted : "cpu";
}

struct Pipeline {
  Pipeline(runtime::Loader loader, cl_device_id chosen, const Work& work)
      : cl(std::move(loader)), device(chosen) {
    const char* source =
        "kernel void churn(global uint* x, uint rounds) {"
        "  uint v = x[get_global_id(0)];"
        "  for (uint i = 0; i < rounds; ++i) v = v * v + 1;"
        "  x[get_global_id(0)] = v; }";
    cl_program program = cl.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    cl.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
    kernel = cl.clCreateKernel(program, "churn", nullptr);
    if (kernel == nullptr) std::abort();
    for (auto& queue : queues) queue = cl.clCreateCommandQueue(context, device, 0, nullptr);
    allocate(work.bytes, work.bytes + work.stride * work.chunks);
  }

  // Returns the time in seconds.
  double run(const Work& work) {
    const auto [chunks, bytes, lanes, rounds, stride] = work;
    const std::size_t items = bytes / sizeof(cl_uint);
    const auto start = std::chrono::steady_clock::now();
    cl.clSetKernelArg(kernel, 1, sizeof rounds, &rounds);
    for (std::size_t i = 0; i < chunks; ++i) {
      cl_command_queue queue = queues[i % lanes];
      cl_mem slot = slots[i % lanes];
      char* chunk = host + i * stride;
      cl.clEnqueueWriteBuffer(queue, slot, CL_FALSE, 0, bytes, chunk, 0, nullptr, nullptr);
      cl.clSetKernelArg(kernel, 0, sizeof(cl_mem), &slot);
      cl.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
      if (cl.clEnqueueReadBuffer(queue, slot, CL_FALSE, 0, bytes, chunk, 0, nullptr, nullptr) !=
          CL_SUCCESS) {
        std::abort();
      }
    }
    for (cl_command_queue queue : queues) cl.clFlush(queue);
    for (cl_command_queue queue : queues) cl.clFinish(queue);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void allocate(std::size_t slot_bytes, std::size_t host_bytes) {
    for (auto& slot : slots) slot = cl.clCreateBuffer(context, 0, slot_bytes, nullptr, nullptr);
    cl_mem pinned = cl.clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, host_bytes, nullptr, nullptr);
    host = static_cast<char*>(cl.clEnqueueMapBuffer(queues[0], pinned, CL_TRUE,
                                                    CL_MAP_WRITE_INVALIDATE_REGION, 0, host_bytes,
                                                    0, nullptr, nullptr, nullptr));
  }

  runtime::Loader cl;
  cl_device_id device;
  cl_context context = cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_kernel kernel = nullptr;
  std::array<cl_command_queue, 3> queues{};
  std::array<cl_mem, 3> slots{};
  char* host = nullptr;
};

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void compare(benchmark::State& state, const std::function<double()>& time_bare,
             const std::function<double()>& time_recorded) {
  std::vector<double> bare_times;
  std::vector<double> ratios;
  for ([[maybe_unused]] auto iteration : state) {
    bare_times.push_back(time_bare());
    ratios.push_back(time_recorded() / bare_times.back());
  }
  state.counters["bare_ms"] = 1000 * median_of(bare_times);
  state.counters["ratio"] = median_of(ratios);
}

void one_process(benchmark::State& state, int index) {
  static const process::ScratchFolder folder;
  const Work& work = works.at(index);
  const runtime::Loader loader = runtime::open_loader();
  setenv(runtime::loader_variable, loader.path.c_str(), 1);
  setenv(runtime::trace_folder_variable, folder.path().c_str(), 1);
  cl_device_id device = runtime::choose_device(loader, wanted_device()).device;
  Pipeline bare(loader, device, work);
  Pipeline recorded(runtime::open_loader((recording::runtime_folder() / "libOpenCL.so.1").c_str()),
                    device, work);
  unsetenv(runtime::loader_variable);
  bare.run(work);
  recorded.run(work);
  compare(
      state, [&] { return bare.run(work); }, [&] { return recorded.run(work); });
}

// Only the first whole pass is timed. Later ones would flatter recording, which leaves the heap in
// better order than PoCL alone does.
double time_here(const Work& work) {
  const runtime::Loader loader = runtime::open_loader();
  // A recorded program sees the chosen device first, whatever its number on the machine.
  const bool recorded = std::getenv(runtime::loader_variable) != nullptr;
  Pipeline pipeline(loader, runtime::choose_device(loader, recorded ? "0" : wanted_device()).device,
                    work);
  Work warm_up = work;
  warm_up.chunks = work.lanes;
  pipeline.run(warm_up);
  return pipeline.run(work);
}

double time_in_child(int work, const process::Environment& environment) {
  const process::Result result = process::run(
      {.argv = {std::filesystem::read_symlink("/proc/self/exe"), "--work", std::to_string(work)},
       .environment = environment});
  if (!result.succeeded()) throw Error("a run " + process::describe(result) + ": " + result.errors);
  return std::stod(result.output);
}

void own_processes(benchmark::State& state, int work) {
  const recording::Device device =
      recording::resolve_device(model::DeviceSpec::parse(wanted_device()));
  const auto time_recorded = [&] {
    const process::ScratchFolder folder;
    const double time =
        time_in_child(work, recording::recording_environment(device, folder.path()));
    if (recording::trace_files(folder.path()).empty()) throw Error("nothing was recorded");
    return time;
  };
  compare(
      state, [&] { return time_in_child(work, recording::driver_environment()); }, time_recorded);
}

BENCHMARK_CAPTURE(own_processes, small_30000, 0)->Iterations(31)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(own_processes, pipeline_1GiB, 1)->Iterations(11)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(one_process, small_30000, 0)->Iterations(31)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(one_process, pipeline_1GiB, 1)->Iterations(61)->Unit(benchmark::kMillisecond);

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3 && std::string_view(argv[1]) == "--work") {
    std::printf("%g\n", time_here(works.at(std::stoul(argv[2]))));
    return 0;
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
