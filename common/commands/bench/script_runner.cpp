#include "bench/script_runner.hpp"

#include <bit>
#include <numeric>
#include <utility>

namespace overlap::bench {
namespace {

// The simulated GPU takes a kernel's time from its cost declaration, so the body is removed there.
// Running it would only keep the CPU busy, for minutes if the profile describes a fast device.
lab::KernelSource timed_kernel() {
  lab::KernelSource kernel = course_kernel("scramble");
  std::string& source = kernel.source;
  if (simulated())
    source.replace(source.find('{', source.find("kernel void")), source.size(), "{}");
  return kernel;
}

// On a real device the job must be larger than the host's caches. On the simulated GPU it only has
// to take much longer than the latencies.
lab::Description calibration_job(const cl::Device& device) {
  const std::uint64_t wanted = simulated() ? 8 << 20 : 256 << 20;
  const std::uint64_t fits = std::bit_floor(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 8);
  const std::size_t count = std::min(wanted, fits) / sizeof(lab::Element);
  return {.kernels = {timed_kernel(),
                      {"move_on",
                       "kernel void move_on(global const uint* in, global uint* out) {"
                       "  out[get_global_id(0)] = in[get_global_id(0)] + 1; }"}},
          .input_count = count,
          .output_count = count};
}

}  // namespace

ScriptRunner::ScriptRunner(const cl::Device& device)
    : lab_(calibration_job(device), cl::Context(device), {}, {}),
      script_context_{model::parse_declarations(lab_.description.kernels.front().source).at(0),
                      median_time(101, [] {})},
      kernel_(lab::Job(lab_).kernel()),
      undeclared_(lab::Job(lab_).kernel("move_on")),
      pageable_input_(lab_.description.input_count, 1),
      pageable_output_(lab_.description.output_count, 1) {
  lab_.input = lab_.allocate(lab_.description.input_count, true);
  lab_.output = lab_.allocate(lab_.description.output_count, true);
  std::iota(lab_.input.begin(), lab_.input.end(), 0);
  for (cl::CommandQueue& queue : queues_[0]) queue = {lab_.context, device};
  for (cl::CommandQueue& queue : queues_[1]) {
    queue = {lab_.context, device, CL_QUEUE_PROFILING_ENABLE};
  }
  for (std::size_t slot = 0; slot < Script::slots; ++slot) {
    in_[slot] = {lab_.context, CL_MEM_READ_WRITE, bytes() / 2};
    out_[slot] = {lab_.context, CL_MEM_READ_WRITE, bytes() / 2};
  }
}

void ScriptRunner::warm_up() {
  for (const bool profiling : {false, true}) {
    for (std::size_t i = 0; i < Script::queues; ++i) {
      Script script{.profiling = profiling};
      for (const Operation operation : {Operation::upload, Operation::undeclared_kernel,
                                        Operation::kernel, Operation::download}) {
        script.add({operation, i, i % Script::slots, bytes() / 64});
      }
      script.add({Operation::finish, i});
      run(script);
    }
  }
}

void ScriptRunner::call(const Step& step, const cl::CommandQueue& queue, bool pageable,
                        const std::vector<cl::Event>& waits, cl::Event* done) {
  const cl::Buffer& in = in_.at(step.slot);
  const cl::Buffer& out = out_.at(step.slot);
  const std::size_t first = step.offset / sizeof(lab::Element);
  const auto launch = [&](cl::Kernel& kernel) {
    kernel.setArg(0, in);
    kernel.setArg(1, out);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, step.bytes / sizeof(lab::Element),
                               cl::NullRange, &waits, done);
  };
  switch (step.operation) {
    case Operation::upload:
      queue.enqueueWriteBuffer(in, CL_FALSE, 0, step.bytes,
                               pageable ? &pageable_input_[first] : &lab_.input[first], &waits,
                               done);
      break;
    case Operation::download:
      queue.enqueueReadBuffer(out, CL_FALSE, 0, step.bytes,
                              pageable ? &pageable_output_[first] : &lab_.output[first], &waits,
                              done);
      break;
    case Operation::kernel:
      kernel_.setArg(2, cl_uint{step.rounds});
      launch(kernel_);
      break;
    case Operation::undeclared_kernel:
      launch(undeclared_);
      break;
    case Operation::copy:
      queue.enqueueCopyBuffer(in, out, 0, 0, step.bytes, &waits, done);
      break;
    case Operation::flush:
      queue.flush();
      break;
    case Operation::finish:
      queue.finish();
      break;
  }
}

HostTimes ScriptRunner::run(const Script& script) {
  std::vector<cl::Event> events(script.steps.size());
  std::vector<cl::Event> waits;
  HostTimes spent;
  Time last = now();
  for (std::size_t i = 0; i < script.steps.size(); ++i) {
    const Step& step = script.steps[i];
    for (const std::size_t earlier : step.waits) waits.push_back(events[earlier]);
    call(step, queue(step.queue, script.profiling), script.pageable, waits,
         step.awaited ? &events[i] : nullptr);
    waits.clear();
    const Time began = std::exchange(last, now());
    spent.add(step.operation, last - began);
  }
  return spent;
}

cl::Event ScriptRunner::enqueue(const Step& step, const cl::CommandQueue& queue) {
  cl::Event done;
  call(step, queue, false, {}, &done);
  return done;
}

}  // namespace overlap::bench
