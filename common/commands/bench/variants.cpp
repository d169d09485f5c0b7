#include "bench/variants.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bench/statistics.hpp"

namespace overlap::bench {
namespace {

using Variants = std::vector<Variant>;
using Counts = std::initializer_list<std::size_t>;

// A driver pins in steps of 2 MiB. With these counts, the ring buffer for a job whose size is a
// power of two fits just below a step, even with the two pages that the lab adds.
constexpr Counts staged_chunks{17, 33, 65, 129, 257, 342, 516};
constexpr std::size_t staged_slots = 4;  // As in lessons 31 and 32.

Variant part_of_job(const char* name, Exercise exercise) {
  return {.row = {name, names::pinned}, .exercise = std::move(exercise), .checked = false};
}

Variants in_chunks(Variant variant, Counts counts, std::string_view setting = "") {
  Variants candidates;
  for (const std::size_t chunks : counts) {
    variant.chunks = chunks;
    variant.row.setting = fmt::format("{}{}", chunks, setting);
    candidates.push_back(variant);
  }
  return candidates;
}

// Finds the fastest number of queues (or streams) and of chunks. `on(count)` returns the exercise
// that uses `count` queues.
template <class On>
Variant tune_queues(Workload& workload, Variant variant, On on, Counts queues = {3, 4, 8},
                    Counts chunks = {16, 24, 32, 64}) {
  Variants candidates;
  for (const std::size_t count : queues) {
    variant.exercise = on(count);
    for (Variant& candidate : in_chunks(variant, chunks, fmt::format(" on {}", count))) {
      candidates.push_back(std::move(candidate));
    }
  }
  return tune(workload, std::move(candidates));
}

// Adds the variant twice: as it is, and with profiling on.
void add_with_profiling(Variants& variants, Variant variant, const char* memory,
                        Repetition repetition) {
  variant.row.memory = memory;
  variant.repetition = repetition;
  variants.push_back(variant);
  variant.row.profiling = true;
  variant.repetition = Repetition::limited;
  variants.push_back(variant);
}

void add_on_every_memory(Variants& variants, const Variant& variant,
                         Repetition on_pinned = Repetition::limited,
                         Repetition on_pageable = Repetition::limited) {
  add_with_profiling(variants, variant, names::pinned, on_pinned);
  add_with_profiling(variants, variant, names::pageable, on_pageable);
  add_with_profiling(variants, variant, names::use_host_ptr, Repetition::limited);
}

Variant limited_variant(const char* name, const char* memory, Exercise exercise) {
  return {
      .row = {name, memory}, .exercise = std::move(exercise), .repetition = Repetition::limited};
}

void add_cuda(Variants& variants, Workload& workload, const Cuda& cuda) {
  const auto streams = [&](CudaPass pass) {
    return [&cuda, pass](std::size_t count) { return cuda.on_streams(count, pass); };
  };
  variants.push_back(tune_queues(workload,
                                 {.row = {names::cuda, names::pinned},
                                  .memory = Cuda::memory,
                                  .repetition = Repetition::interleaved},
                                 streams(CudaPass::streams)));
  // With pageable memory, most of the time is spent inside the driver, whatever the schedule. Each
  // attempt is slow, so fewer settings are tried.
  variants.push_back(tune_queues(workload, {{names::cuda, names::pageable}},
                                 streams(CudaPass::streams), {1, 4}, {1, 16}));
  variants.push_back(tune_queues(workload, {{names::cuda_registered, names::pageable}},
                                 streams(CudaPass::registered), {3, 8}, {16, 64}));
  variants.push_back(tune_queues(
      workload,
      {.row = {names::cuda_staged, names::pageable}, .repetition = Repetition::interleaved},
      streams(CudaPass::staged), {staged_slots}, staged_chunks));
  variants.push_back(part_of_job(names::cuda_kernel, cuda.on_streams(1, CudaPass::kernel_alone)));
  variants.back().memory = Cuda::memory;
}

// A staged pipeline, tuned for a program that keeps its ring buffer for many jobs.
Variant tune_for_reuse(Workload& workload, const char* name, Exercise exercise) {
  const Variant variant{.row = {name, names::pageable},
                        .exercise = std::move(exercise),
                        .reused = true,
                        .repetition = Repetition::interleaved};
  return tune(workload, in_chunks(variant, staged_chunks));
}

// The capstone chooses its own tiles. This gives CUDA as much pinned memory as it took.
void add_cuda_with_same_ring(Variants& variants, Workload& workload, const Exercise& capstone,
                             const Cuda& cuda) {
  const lab::Job::State& state = workload.prepare(names::pageable, 1);
  const std::size_t pinned_before = state.mapped.size();
  std::size_t ring_bytes = 0;
  Variant probe = limited_variant(names::capstone, names::pageable, [&](lab::Job& job) {
    capstone(job);
    ring_bytes = 0;
    for (const auto& mapped : std::span(state.mapped).subspan(pinned_before)) {
      ring_bytes += mapped.buffer.getInfo<CL_MEM_SIZE>();
    }
  });
  run_once(workload, probe);
  if (ring_bytes == 0) return;
  const Variant variant{.row = {names::cuda_same_ring, names::pageable},
                        .exercise = cuda.on_streams(staged_slots, CudaPass::staged),
                        .repetition = Repetition::interleaved};
  const std::size_t chunks = (staged_slots * workload.bytes() + ring_bytes - 1) / ring_bytes;
  variants.push_back(in_chunks(variant, {chunks}).front());
}

}  // namespace

std::uint32_t matching_rounds(Workload& workload, std::size_t bytes) {
  workload.set_job("scramble", bytes, 1);
  const auto time = [&](Variant variant) {
    for (int i = 0; i < 3; ++i) run_once(workload, variant);
    return median(variant.row.warm);
  };
  const Time upload = time(part_of_job(names::upload, transfers_alone(true, false)));
  // With few rounds the kernel is memory-bound, so its time is not proportional to the rounds.
  // Repeat the estimate until it converges.
  std::uint32_t& rounds = workload.prepare(names::pinned, 1).description.rounds;
  for (int i = 0; i < 5; ++i) {
    const double wanted = rounds * quotient(upload, time(part_of_job(names::kernel, kernel_alone)));
    rounds = static_cast<std::uint32_t>(std::clamp(std::round(wanted), 1.0, 1e6));
  }
  return rounds;
}

Variants scramble_variants(Workload& workload, const Exercise& staging,
                           const std::optional<Cuda>& cuda) {
  Variants variants;
  add_on_every_memory(variants, part_of_job(names::upload, transfers_alone(true, false)));
  add_on_every_memory(variants, part_of_job(names::download, transfers_alone(false, true)));
  add_on_every_memory(variants, part_of_job(names::both_ways, transfers_alone(true, true)),
                      Repetition::interleaved);
  variants.push_back(part_of_job(names::kernel, kernel_alone));

  const auto tuned = [&](const char* name, const char* memory, Exercise exercise, Counts chunks) {
    return tune(workload, in_chunks({{name, memory}, std::move(exercise)}, chunks));
  };
  add_on_every_memory(variants, tuned(names::one_queue, names::pinned, on_queues(1), {1}));
  add_on_every_memory(variants, tuned(names::two_queues, names::pinned, on_queues(2), {16, 64}));
  add_on_every_memory(variants,
                      tuned(names::three_queues, names::pinned, on_queues(3), {16, 32, 64, 128}));
  variants.push_back(tune_queues(
      workload, {.row = {names::more_queues, names::pinned}, .repetition = Repetition::interleaved},
      on_queues));
  if (staging) {
    add_with_profiling(variants, tuned(names::staging, names::pageable, staging, staged_chunks),
                       names::pageable, Repetition::interleaved);
  }
  if (cuda) add_cuda(variants, workload, *cuda);
  if (cuda && staging) {
    variants.push_back(tune_for_reuse(workload, names::staging_reused, staging));
    variants.push_back(tune_for_reuse(workload, names::cuda_staged_reused,
                                      cuda->on_streams(staged_slots, CudaPass::staged)));
  }
  return variants;
}

Variants blur_variants(Workload& workload, const Exercise& capstone,
                       const std::optional<Cuda>& cuda) {
  Variants variants{part_of_job(names::both_ways, transfers_alone(true, true)),
                    part_of_job(names::kernel, kernel_alone)};
  variants.front().repetition = Repetition::interleaved;
  for (const char* memory : {names::pinned, names::pageable}) {
    variants.push_back(limited_variant(names::one_queue, memory, on_queues(1)));
  }
  if (capstone) {
    add_on_every_memory(variants, {{names::capstone}, capstone}, Repetition::interleaved,
                        Repetition::interleaved);
  }
  if (cuda) add_cuda(variants, workload, *cuda);
  if (cuda && capstone) add_cuda_with_same_ring(variants, workload, capstone, *cuda);
  return variants;
}

Variants sweep_variants(const Exercise& capstone) {
  Variants variants;
  for (const char* memory : {names::pinned, names::pageable}) {
    // At the largest sizes the ratios are far from 1, so one or two rounds are enough.
    variants.push_back(limited_variant(names::one_queue, memory, on_queues(1)));
    variants.push_back(limited_variant(names::capstone, memory, capstone));
  }
  return variants;
}

}  // namespace overlap::bench
