#include "judge/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "judge/scramble.hpp"

namespace overlap::judge {
namespace {

constexpr std::size_t element_bytes = sizeof(lab::Element);
constexpr double max_elements = 64 * mebibyte;
constexpr double max_chunks = 4096;

Time nanoseconds(double count) { return Time(std::llround(count)); }

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

void check_overrides(const Lesson& lesson, const Parameters& overrides) {
  Parameters known = lesson.parameters;
  known["elements"] = known["chunks"] = 0;
  std::vector<std::string> names;
  for (const auto& entry : known) names.push_back(entry.first);
  for (const auto& [name, value] : overrides) {
    if (!known.contains(name)) {
      throw Error(
          fmt::format("the lesson has no parameter '{}'; it has {}", name, joined(names, ", ")));
    }
    if (name != "elements" && name != "chunks") continue;
    const double most = name == "elements" ? max_elements : max_chunks;
    if (!(value >= 1 && value <= most) || value != std::floor(value)) {
      throw Error(fmt::format("the parameter '{}' must be a whole number from 1 to {:.0f}, not {}",
                              name, most, value));
    }
  }
}

/// The factor by which a pipeline exceeds the lower bound, because of filling, draining and the
/// latency of its commands.
double pipeline_overhead(std::size_t elements, std::size_t chunks, const Plan& plan) {
  const model::Profile& profile = plan.profile;
  const double count = static_cast<double>(chunks);
  const double chunk_ns = static_cast<double>(elements * element_bytes) / profile.upload / count;
  Time latency = profile.transfer_latency;
  // A host with work of its own cannot hide the calls that it makes for each chunk.
  if (plan.work.host > Time{}) latency += 3 * profile.enqueue_cost + profile.flush_cost;
  return (1 + 2 / count) * (1 + static_cast<double>(latency.count()) / std::max(chunk_ns, 1.0));
}

void set_host_costs(Plan& plan, std::size_t steps, Random& random) {
  const double element_ns = element_bytes / plan.profile.upload;
  const auto chunk_step = [&](double ratio) {
    if (ratio <= 0) return lab::ChunkStep{};
    return lab::ChunkStep{ratio * element_ns, static_cast<lab::Element>(random.bits() | 1)};
  };
  plan.job.prepare = chunk_step(plan.stages.prepare);
  plan.job.consume = chunk_step(plan.stages.consume);
  if (plan.stages.host <= 0 || steps == 0) return;
  const double total_ns = plan.stages.host * element_ns * static_cast<double>(plan.job.input_count);
  plan.job.host_steps = plan.job.input_count == 0 ? 0 : steps;
  plan.job.host_step_ns = std::llround(std::ceil(total_ns / static_cast<double>(steps)));
}

Elements random_elements(std::size_t count, Random& random) {
  // Hashing a counter fills a large input several times faster than the generator would.
  Elements elements(count);
  const std::uint64_t start = random.bits();
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t x = (start + i) * 0x9E3779B97F4A7C15;
    elements[i] = static_cast<lab::Element>((x ^ (x >> 29)) * 0xBF58476D1CE4E5B9 >> 32);
  }
  return elements;
}

Time host_time(const Plan& plan) {
  const lab::Description& job = plan.job;
  const auto step_or_staging = [&](const lab::ChunkStep& step, std::size_t count) {
    if (job.pinned || step.element_ns > 0) return step.cost(count);
    return nanoseconds(static_cast<double>(count * element_bytes) / plan.profile.host_copy);
  };
  return Time(job.host_step_ns * static_cast<std::int64_t>(job.host_steps)) +
         step_or_staging(job.prepare, job.input_count) +
         step_or_staging(job.consume, job.output_count);
}

void fill_in_work(Plan& plan) {
  model::Work& work = plan.work;
  if (work.upload_bytes == 0) work.upload_bytes = plan.job.input_count * element_bytes;
  if (work.download_bytes == 0) work.download_bytes = plan.job.output_count * element_bytes;
  if (work.host == Time{}) work.host = host_time(plan);
  if (work.kernel != Time{}) return;
  for (const lab::Chunk& chunk : plan.job.chunks) {
    for (const lab::KernelSource& kernel : plan.job.kernels) {
      work.kernel += plan.kernel_time(kernel.name, chunk.count, chunk.rounds);
    }
  }
}

}  // namespace

Time Plan::upload_time(std::size_t elements) const {
  return nanoseconds(static_cast<double>(elements * element_bytes) / profile.upload);
}

Time Plan::kernel_time(const std::string& kernel, std::size_t items, std::uint32_t rounds) const {
  constexpr std::size_t max_arguments = 32;
  const auto found = std::find_if(declarations.begin(), declarations.end(),
                                  [&](const auto& entry) { return entry.kernel.name == kernel; });
  if (found == declarations.end() || found->cost.empty()) {
    throw Error(fmt::format("the kernel '{}' declares no cost", kernel));
  }
  const trace::Launch launch{.size = {items, 1, 1},
                             .arguments = {max_arguments, trace::Argument{.value = rounds}}};
  trace::Command command{.kind = trace::CommandKind::kernel, .amount = items};
  found->apply(launch, command);
  return nanoseconds(static_cast<double>(command.cost.count()) * profile.kernel_scale);
}

std::uint32_t Plan::rounds_for(double ratio) const {
  constexpr std::size_t items = 64 * mebibyte;
  const auto total = [&](std::uint32_t rounds) {
    Time sum{};
    for (const auto& kernel : job.kernels) sum += kernel_time(kernel.name, items, rounds);
    return static_cast<double>(sum.count());
  };
  const double each_round = total(2) - total(1);
  if (each_round <= 0) return 1;
  const double target = ratio * static_cast<double>(upload_time(items).count());
  return static_cast<std::uint32_t>(
      std::clamp(1 + std::round((target - total(1)) / each_round), 1.0, 1e6));
}

Planner::Planner(Lesson lesson, std::uint64_t seed, Parameters overrides,
                 std::vector<std::filesystem::path> kernel_folders)
    : lesson_(std::move(lesson)),
      seed_(seed),
      overrides_(std::move(overrides)),
      kernel_folders_(std::move(kernel_folders)) {
  if (lesson_.runs.empty()) throw Error("the lesson's test declares no run");
  check_overrides(lesson_, overrides_);
}

std::string Planner::kernel_source(const std::string& name) const {
  for (const std::filesystem::path& folder : kernel_folders_) {
    const std::filesystem::path file = folder / (name + ".cl");
    if (std::filesystem::exists(file)) return read_file(file);
  }
  throw Error(fmt::format("the lesson needs kernels/{}.cl, which is missing", name));
}

std::vector<Plan> Planner::plans() const {
  std::vector<Plan> plans;
  plans.reserve(lesson_.runs.size());
  for (const Setting& setting : lesson_.runs) {
    Plan& added = plans.emplace_back(requested_plan(setting, 1));
    if (plans.size() == 1 || !added.where.empty()) continue;
    added.where = fmt::format("In the run '{}' ({})", added.name, added.profile.description);
  }
  for (std::size_t i = 0; i < lesson_.runs.size(); ++i) {
    if (!plans[i].resized) continue;
    Plan own = plan(lesson_.runs[i], declared_size(lesson_.runs[i]));
    own.where = i == 0 ? "At the lesson's own size" : plans[i].where + ", at the lesson's own size";
    plans.push_back(std::move(own));
  }
  if (!lesson_.small_runs || !lesson_.has_output) return plans;
  for (std::size_t i = 0; i < lesson_.runs.size(); ++i) {
    if (i > 0 && !lesson_.runs[i].small_runs_too) continue;
    for (Plan& added : edge_cases(i, plans[i])) plans.push_back(std::move(added));
  }
  return plans;
}

Plan Planner::main_plan_on(const model::Profile& profile, std::size_t scale) const {
  Setting setting = lesson_.runs.front();
  setting.profile = profile;
  return requested_plan(setting, scale);
}

Planner::Size Planner::declared_size(const Setting& setting) const {
  return {setting.elements.value_or(lesson_.elements), setting.chunks.value_or(lesson_.chunks)};
}

Planner::Size Planner::requested_size(const Setting& setting) const {
  const auto requested = [&](const char* name, std::size_t own) {
    const auto found = overrides_.find(name);
    return setting.timed && found != overrides_.end() ? static_cast<std::size_t>(found->second)
                                                      : own;
  };
  const Size own = declared_size(setting);
  return {requested("elements", own.elements), requested("chunks", own.chunks)};
}

Plan Planner::requested_plan(const Setting& setting, std::size_t scale) const {
  const Size own = declared_size(setting);
  const Size asked = requested_size(setting);
  Plan result = plan(setting, {asked.elements * scale, asked.chunks});
  const std::size_t chunks = std::clamp<std::size_t>(divide_up(asked.elements, lab::page_elements),
                                                     1, std::max<std::size_t>(asked.chunks, 1));
  result.resized = asked.elements != own.elements || asked.chunks != own.chunks;
  if (result.resized) {
    result.margin_factor = std::max(1.0, pipeline_overhead(asked.elements, chunks, result) /
                                             pipeline_overhead(own.elements, own.chunks, result));
  }
  return result;
}

// The untimed runs that repeat the lesson's run `index`, whose plan is `full`, with other sizes.
std::vector<Plan> Planner::edge_cases(std::size_t index, const Plan& full) const {
  Setting setting = lesson_.runs[index];
  const Size own = declared_size(setting);
  const std::string prefix = index == 0 ? "" : setting.name + ", ";
  setting.timed = false;
  std::vector<Plan> plans;
  const auto add = [&](const char* name, Size size, const std::string& job) {
    setting.name = prefix + name;
    plans.push_back(plan(setting, size));
    plans.back().where = (index == 0 ? "With " : full.where + ", with ") + job;
  };
  add("empty", {0, 1}, "an empty job");
  add("one", {1, 1}, "a job of one element");

  const auto odd = static_cast<std::size_t>(Random(seed_).integer(1, 500) * 2 - 1);
  const auto add_ragged = [&](const char* name, Size size) {
    add(name, size,
        fmt::format("a job of {} elements{}", size.elements,
                    size.chunks == 1 ? "" : ", whose last chunk is short"));
  };
  // A prime number of chunks is not a multiple of any ring buffer's size. Different rounds catch an
  // exercise that hard-codes them.
  setting.stages = full.stages;
  setting.stages->kernel += 0.5;
  add_ragged("ragged", {22 * lab::page_elements - odd, own.chunks == 1 ? 1U : 11U});

  // An answer may treat small jobs differently, so its pipeline needs a large ragged job too. That
  // keeps the lesson's own stages, for which a race in a starter still gives the right output.
  setting.stages = full.stages;
  if (full.resized || full.job.input_count % lab::page_elements == 0) {
    add_ragged("large_ragged", {own.elements + odd, own.chunks});
  }
  return plans;
}

Plan Planner::plan(const Setting& setting, Size size) const {
  Plan plan{.name = setting.name,
            .where = setting.where,
            .timed = setting.timed,
            .follow_data = lesson_.has_output,
            .unseen_copies = lesson_.unseen_copies,
            .reduction = lesson_.reduces_to > 0,
            .race_fixes = lesson_.race_fixes,
            .profile = setting.profile.value_or(model::Profile{}),
            .stages = setting.stages.value_or(lesson_.stages)};
  lab::Description& job = plan.job;
  for (const std::string& name : lesson_.kernels) {
    job.kernels.push_back({name, kernel_source(name)});
    for (auto& declaration : model::parse_declarations(job.kernels.back().source)) {
      plan.declarations.push_back(std::move(declaration));
    }
  }
  job.input_count = job.output_count = size.elements;
  job.rounds = plan.rounds_for(plan.stages.kernel);
  const std::size_t pages =
      divide_up(size.elements, std::max<std::size_t>(size.chunks, 1) * lab::page_elements);
  job.chunks = lab::split(size.elements, pages * lab::page_elements, job.rounds);
  if (plan.reduction) {
    job.output_count = lesson_.reduces_to;
    for (lab::Chunk& chunk : job.chunks) chunk.output_first = chunk.output_count = 0;
  }
  job.pinned = lesson_.pinned;
  // `insert` does not overwrite, so the first of these that has a parameter sets it.
  for (const Parameters* given : {&setting.parameters, &overrides_, &lesson_.parameters}) {
    job.parameters.insert(given->begin(), given->end());
  }

  Random random(hash_bytes(setting.name, seed_));
  set_host_costs(plan, lesson_.host_steps, random);
  if (lesson_.shape) lesson_.shape(plan, random);

  if (plan.program) {
    plan.unseen_copies = true;
    // The monitor shows the first of two simulated GPUs as the CPU.
    if (plan.program->cpu_first) plan.profile.second_gpu_speed = 1;
    plan.refuses_a_call = plan.program->must_fail || plan.program->tests_device_choice() ||
                          !plan.program->failing_call.empty();
    return plan;
  }
  if (plan.input.empty()) plan.input = random_elements(job.input_count, random);
  job.input_count = plan.input.size();
  // An empty job may still have an output, such as a sum of 0, but no kernel has to compute it.
  if (job.input_count == 0 && job.chunks.empty() && !plan.timed) plan.follow_data = false;
  if (job.memory_limit == 0) job.memory_limit = lesson_.slots * 2 * job.slot_bytes();
  fill_in_work(plan);
  return plan;
}

std::string random_bytes(std::size_t count, Random& random) {
  const Elements elements = random_elements(divide_up(count, element_bytes), random);
  return {reinterpret_cast<const char*>(elements.data()), count};
}

Elements blank_output(const Plan& plan) { return Elements(plan.job.output_count); }

Elements scrambled(const Plan& plan) {
  Elements output = blank_output(plan);
  const lab::Element before = plan.job.prepare.key;
  const lab::Element after = plan.job.consume.key;
  for (const lab::Chunk& chunk : plan.job.chunks) {
    if (chunk.output_count != chunk.count || chunk.output_first + chunk.count > output.size()) {
      throw Error("a job whose output is not shaped like its input needs Lesson::expected");
    }
    const Scramble scramble(chunk.rounds);
    for (std::size_t i = 0; i < chunk.count; ++i) {
      output[chunk.output_first + i] = scramble(plan.input[chunk.first + i] ^ before) ^ after;
    }
  }
  return output;
}

}  // namespace overlap::judge
