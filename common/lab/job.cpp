#include "lab/job.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "lab/host.hpp"
#include "lab/mark.hpp"
#include "lab/state.hpp"

namespace lab {
namespace {

template <class Map>
const typename Map::mapped_type& find_named(const Map& map, const std::string& name,
                                            const std::string& kind) {
  const auto found = map.find(name);
  if (found != map.end()) return found->second;
  throw std::invalid_argument("this lesson's job has no " + kind + " named \"" + name + '"');
}

template <class T>
std::span<T> part_of(std::span<T> all, std::size_t first, std::size_t count, const char* what) {
  if (first <= all.size() && count <= all.size() - first) return all.subspan(first, count);
  throw std::out_of_range("a chunk of " + std::to_string(count) + " elements, from element " +
                          std::to_string(first) + ", does not fit in the " +
                          std::to_string(all.size()) + " elements of " + what);
}

void do_chunk_step(const char* label, ChunkStep step, std::span<const Element> from,
                   std::span<Element> to) {
  work({label, step.cost(from.size()), std::as_bytes(from), std::as_bytes(to)}, [&] {
    std::transform(from.begin(), from.end(), to.begin(),
                   [key = step.key](Element value) { return value ^ key; });
  });
}

}  // namespace

const cl::Context& Job::context() const { return state_->context; }

const cl::Device& Job::device() const { return state_->device; }

std::vector<cl::Device> Job::devices() const { return context().getInfo<CL_CONTEXT_DEVICES>(); }

cl::Kernel Job::kernel() const {
  const std::vector<KernelSource>& kernels = state_->description.kernels;
  if (kernels.empty()) throw std::invalid_argument("this lesson's job has no kernel");
  return kernel(kernels.front().name);
}

cl::Kernel Job::kernel(const std::string& name) const {
  return {find_named(state_->programs, name, "kernel"), name.c_str()};
}

std::size_t Job::memory_limit() const {
  const std::size_t limit = state_->description.memory_limit;
  return limit != 0 ? limit : device().getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
}

std::span<const Element> Job::input() const { return state_->input; }

std::span<Element> Job::output() const { return state_->output; }

std::span<const Element> Job::input(const Chunk& chunk) const {
  return part_of(input(), chunk.first, chunk.count, "the input");
}

std::span<Element> Job::output(const Chunk& chunk) const {
  return part_of(output(), chunk.output_first, chunk.output_count, "the output");
}

cl_uint Job::rounds() const { return state_->description.rounds; }

const std::vector<Chunk>& Job::chunks() const { return state_->description.chunks; }

std::size_t Job::slot_bytes() const { return state_->description.slot_bytes(); }

std::vector<Chunk> Job::split(std::size_t count) const {
  return lab::split(input().size(), count, rounds());
}

std::span<Element> Job::pinned(std::size_t count) {
  mark(marks::pinned);
  return state_->allocate_staging(count);
}

void Job::host_step() {
  ++state_->host_steps_done;
  work({labels::step, Clock::duration(state_->description.host_step_ns)});
}

std::size_t Job::host_steps_left() const {
  const std::size_t steps = state_->description.host_steps;
  return steps - std::min(steps, state_->host_steps_done.load());
}

void Job::host_work() {
  while (host_steps_left() > 0) host_step();
}

void Job::prepare(const Chunk& chunk, std::span<Element> to) {
  do_chunk_step(labels::prepare, state_->description.prepare, input(chunk),
                part_of(to, 0, chunk.count, "the memory given to prepare"));
}

void Job::consume(const Chunk& chunk, std::span<const Element> from) {
  do_chunk_step(labels::consume, state_->description.consume,
                part_of(from, 0, chunk.output_count, "the memory given to consume"), output(chunk));
}

void Job::answer(const std::string& name, const std::vector<double>& values) {
  if (!std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); })) {
    throw std::invalid_argument("the answer \"" + name + "\" is infinite or not a number");
  }
  const std::lock_guard lock(state_->mutex);
  state_->answers[name] = values;
}

void Job::start_timing() { mark(marks::start); }

void Job::stop_timing() { mark(marks::stop); }

void Job::timed(const std::function<void()>& pass) {
  if (state_->run_timed) return state_->run_timed(pass);
  start_timing();
  pass();
  stop_timing();
}

double Job::find_parameter(const std::string& name) const {
  return find_named(state_->description.parameters, name, "parameter");
}

const std::vector<std::int64_t>& Job::find_array(const std::string& name) const {
  return find_named(state_->description.arrays, name, "array");
}

}  // namespace lab
