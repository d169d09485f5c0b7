#include <judge/byte_set.hpp>
#include <judge/judge.hpp>

using namespace overlap;
using trace::CommandKind;

namespace {

// Without transfers there is no data flow to follow, so the criteria check the kernels. A small
// job may do without transfers on any device.
void describe_the_device(judge::Plan& plan, judge::Random& /*random*/) {
  plan.follow_data = plan.timed && !plan.profile.shares_host_memory;
}

// Whether a kernel's access is to the job's own input or output.
bool is_in_place(const judge::Run& run, const trace::Access& access) {
  const trace::Buffer& buffer = run.trace.buffers[access.buffer];
  const std::uint64_t array = access.writes ? run.report.output_address : run.report.input_address;
  const std::uint64_t offset = buffer.host_address + access.region.offset - array;
  return buffer.backing == trace::Backing::use_host_ptr &&
         offset < run.plan.job.input_count * sizeof(lab::Element);
}

// How many elements of job.output() the job's kernels wrote in place, or the maps covered.
std::size_t elements_reached(const judge::Run& run, CommandKind kind) {
  judge::ByteSet reached;
  const std::uint64_t start = run.report.output_address;
  const trace::ByteRange output{start, start + run.plan.job.output_count * sizeof(lab::Element)};
  for (const trace::CommandId id : run.commands(kind)) {
    const trace::Command& command = run.trace.commands[id];
    for (const trace::Access& access : command.accesses) {
      if (kind == CommandKind::kernel && (command.launch == trace::none || !access.writes))
        continue;
      if (access.buffer == trace::host_memory) continue;
      const std::uint64_t base = run.trace.buffers[access.buffer].host_address;
      const trace::ByteRange bytes = access.region.bounds();
      reached.add(output.common({base + bytes.begin, base + bytes.end}));
    }
  }
  return reached.size() / sizeof(lab::Element);
}

std::string zero_copy_fault(const judge::Run& run) {
  for (const CommandKind kind : {CommandKind::upload, CommandKind::download, CommandKind::copy}) {
    if (const std::vector<trace::CommandId> copies = run.commands(kind); !copies.empty()) {
      return fmt::format(
          "This device shares the host's memory, but {} still copies data. Ask the device for "
          "CL_DEVICE_HOST_UNIFIED_MEMORY, and if it is true, use maps and no reads or writes.",
          run.label(copies.front()));
    }
  }
  for (const trace::CommandId id : run.commands(CommandKind::kernel)) {
    for (const trace::Access& access : run.trace.commands[id].accesses) {
      if (is_in_place(run, access)) continue;
      return fmt::format(
          "The memory that {} {} is not {} itself, so the data has to be copied. Create the buffer "
          "over that array with CL_MEM_USE_HOST_PTR. CL_MEM_COPY_HOST_PTR and "
          "CL_MEM_ALLOC_HOST_PTR both allocate new memory.",
          run.label(id), access.writes ? "writes" : "reads",
          access.writes ? "job.output()" : "job.input()");
    }
  }
  return {};
}

// Empty if the job's kernel did all the work. The output cannot show that, because the host could
// have computed it.
std::string work_fault(const judge::Run& run) {
  if (const std::size_t done = elements_reached(run, CommandKind::kernel);
      done < run.plan.job.output_count) {
    return fmt::format("The job's kernel wrote only {} of the output's {} elements.", done,
                       run.plan.job.output_count);
  }
  for (const trace::CommandId id : run.commands(CommandKind::kernel)) {
    const std::uint32_t launch = run.trace.commands[id].launch;
    if (launch == trace::none) continue;
    const std::uint64_t rounds = run.trace.launches[launch].arguments.at(2).value;
    if (rounds == run.plan.job.rounds) continue;
    return fmt::format(
        "The argument `rounds` of {} is {}, and job.rounds() is {}. The device must do all the "
        "work.",
        run.label(id), rounds, run.plan.job.rounds);
  }
  return {};
}

// How many elements the job's kernels wrote, in any buffer.
std::size_t elements_computed(const judge::Run& run) {
  std::uint64_t bytes = 0;
  for (const trace::CommandId id : run.commands(CommandKind::kernel)) {
    const trace::Command& command = run.trace.commands[id];
    for (const trace::Access& access : command.accesses) {
      if (command.launch != trace::none && access.writes) bytes += access.region.bounds().size();
    }
  }
  return bytes / sizeof(lab::Element);
}

// A map that comes before the kernel, or that invalidates its region, leaves the output unwritten.
bool lacks_a_map(const judge::Run& run) {
  const std::size_t computed = elements_reached(run, CommandKind::kernel);
  const bool useless = computed == run.output.size() && !analysis::has_error(run.findings) &&
                       std::ranges::count(run.output, lab::unwritten) == std::ssize(run.output);
  return (elements_reached(run, CommandKind::map) < computed || useless) &&
         run.commands(CommandKind::download).empty();
}

}  // namespace

judge::Lesson judge::lesson(Random& /*random*/) {
  return {.elements = 4 * mebibyte,
          .runs = {{.profile = profile("integrated")},
                   {.name = "discrete",
                    .profile = profile("two_engines"),
                    .where = "On the GPU with its own memory",
                    .small_runs_too = true}},
          .shape = describe_the_device};
}

TEST(ZeroCopy, output) {
  if (lacks_a_map(judge::main_run())) {
    return judge::fail(
        "Some or all of the results are never mapped for reading. A driver may keep a "
        "CL_MEM_USE_HOST_PTR buffer's contents in a cache or a copy of its own, and only "
        "enqueueMapBuffer guarantees that they are in your array. Map the whole output after the "
        "kernel, with CL_MAP_READ, and then unmap it.");
  }
  judge::expect_output();
  for (const judge::Run* run : judge::all_runs()) {
    const std::size_t done = elements_computed(*run);
    if (run->plan.timed || done >= run->plan.job.output_count) continue;
    judge::fail(*run, fmt::format("The job's kernel computed only {} of the output's {} elements. "
                                  "The device must do all the work.",
                                  done, run->plan.job.output_count));
  }
}

TEST(ZeroCopy, safety) { judge::expect_safe(); }

// Elapsed time over the lower bound: 1.1 with the pipeline, and 3 with one queue.
TEST(ZeroCopy, discrete) {
  judge::expect_overlap(
      judge::run_named("discrete"),
      {.together = judge::Together::all_three,
       .margin = 1.2,
       .advice = "Here the data must cross the PCIe link, so keep the pipeline."});
}

// Elapsed time over the lower bound: 1.0 with no copy, and 3 with the pipeline.
TEST(ZeroCopy, integrated) {
  const judge::Run& run = judge::main_run();
  if (const std::string fault = zero_copy_fault(run); !fault.empty()) return judge::fail(fault);
  if (const std::string fault = work_fault(run); !fault.empty()) return judge::fail(fault);
  judge::expect_overlap(run, {.margin = 1.2,
                              .advice = "With nothing to transfer, only the kernel should take "
                                        "time. Launch it once, over the whole input."});
}
