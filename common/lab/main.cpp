// The main of every exercise: it does the job that the judge left in the current folder.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>

#include "base/files.hpp"
#include "lab/crash_report.hpp"
#include "lab/lab.hpp"
#include "lab/mark.hpp"
#include "lab/probe.hpp"
#include "lab/state.hpp"

// Weak, so that a program with a main of its own can link the lab without an exercise.
[[gnu::weak]] void exercise(lab::Job& job);

namespace lab {
namespace {

// Runs before the exercise's global variables are constructed.
[[gnu::constructor]] void prepare_process() {
  if (&exercise != nullptr) hide_profile();
}

void read_input(std::span<Element> input) {
  std::ifstream file(files::input, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(input.data()),
            static_cast<std::streamsize>(input.size_bytes()));
}

void write_output(std::span<const Element> output) {
  announce_read(std::as_bytes(output));
  overlap::write_file(files::output,
                      {reinterpret_cast<const char*>(output.data()), output.size_bytes()});
}

// The first element of the output's padding. A copy that is too long overwrites it.
Element& after_output(const Job::State& state) { return state.output.data()[state.output.size()]; }
constexpr Element untouched_padding = 0x5EA1ED01;

void run_pass(Job::State& state) {
  state.host_steps_done = 0;
  Job job(state);
  mark(marks::enter);
  set_in_exercise(true);
  exercise(job);
  set_in_exercise(false);
  mark(marks::leave);
}

void run_passes(Job::State& state) {
  std::optional<Probe> probe;
  if (!state.description.probe_source.empty()) probe.emplace(state);
  for (int left = state.description.passes; left > 0; --left) {
    if (probe) probe->measure_lower_bound();
    if (left == 1) std::fill(state.output.begin(), state.output.end(), unwritten);
    run_pass(state);
  }
}

ExerciseReport report_of(Job::State& state) {
  const cl::Device& device = state.device;
  const std::lock_guard lock(state.mutex);
  return {.answers = state.answers,
          .input_address = reinterpret_cast<std::uintptr_t>(state.input.data()),
          .output_address = reinterpret_cast<std::uintptr_t>(state.output.data()),
          .wrote_after_output = after_output(state) != untouched_padding,
          .shares_host_memory = device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_CPU ||
                                device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_TRUE,
          .largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()};
}

}  // namespace
}  // namespace lab

int main() {
  using namespace lab;
  if (!std::filesystem::exists(files::description)) {
    std::cerr << "an exercise gets its job from its lesson: run it with overlap check or debug\n";
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // Flush each line, so that a crash loses no output.
  Description description = decode_description(overlap::read_file(files::description));
  install_crash_handlers(description.cpu_seconds);

  // Never destroyed: commands and callbacks of a faulty exercise may outlive main.
  static Job::State& state = *new Job::State(std::move(description));
  after_output(state) = untouched_padding;
  if (state.description.passes == 0) {
    Probe(state).measure_device();
  } else {
    read_input(state.input);
    run_passes(state);
    write_output(state.output);
  }
  overlap::write_file(files::report, encode(report_of(state)));
}
