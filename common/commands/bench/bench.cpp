#include <fmt/format.h>
#include <unistd.h>

#include "analysis/labels.hpp"
#include "base/error.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "bench/commands.hpp"
#include "bench/progress.hpp"
#include "bench/report.hpp"
#include "bench/sizes.hpp"
#include "bench/variants.hpp"

namespace overlap::bench {
namespace {

// How many job-sized host arrays a run needs: an input and an output for each kind of memory, and
// the expected output.
constexpr std::uint64_t comparison_arrays = 9;
constexpr std::uint64_t sweep_arrays = 5;

void require_room(const cl::Device& device, std::uint64_t bytes, std::uint64_t arrays) {
  const std::uint64_t host = std::uint64_t{1} * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  // The lab pins two pages more than it is asked for, and the system needs some memory too.
  const std::uint64_t most =
      std::min({device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() -
                    2 * lab::page_elements * sizeof(lab::Element),
                device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 8, host / 4 * 3 / arrays});
  if (bytes <= most) return;
  throw Error(fmt::format("a job of {} does not fit: this device and host have room for {}",
                          analysis::size_text(bytes), analysis::size_text(most)));
}

void compare_at(const std::vector<std::uint64_t>& sizes, const cl::Device& device,
                const Exercise& staging, const Exercise& capstone, std::size_t rounds,
                std::vector<Comparison>& comparisons) {
  const std::optional<Cuda> cuda = Cuda::open(device);
  show_progress("Preparing the jobs", 0, 1);
  Workload workload(device, std::ranges::max(sizes));
  if (cuda) workload.add_memory(Cuda::memory, cuda->pin(workload.capacity()));
  for (const std::uint64_t bytes : sizes) {
    workload.set_job("scramble", bytes, matching_rounds(workload, bytes));
    comparisons.push_back(compare(workload, scramble_variants(workload, staging, cuda), rounds));
    workload.set_job("blur", bytes, 0);
    comparisons.push_back(compare(workload, blur_variants(workload, capstone, cuda), rounds));
  }
}

void sweep_to(std::uint64_t largest, const cl::Device& device, const Exercise& capstone,
              std::size_t rounds, std::vector<Comparison>& comparisons) {
  // A small job's time depends on which queue and buffers the driver gives it, so it needs many
  // rounds. Large jobs use up their time budget after a few.
  const std::size_t more_rounds = rounds == 1 ? 1 : 15 * rounds;
  Workload workload(device, largest);
  for (const std::uint64_t bytes : sweep_sizes(largest)) {
    workload.set_job("blur", bytes, 0);
    comparisons.push_back(compare(workload, sweep_variants(capstone), more_rounds));
    comparisons.back().in_sweep = true;
  }
}

}  // namespace

int bench(const BenchRequest& request) {
  std::vector<std::uint64_t> sizes(request.sizes.size());
  std::transform(request.sizes.begin(), request.sizes.end(), sizes.begin(), parse_size);
  const std::uint64_t sweep = request.sweep.empty() ? 0 : parse_size(request.sweep);
  const std::filesystem::path out = output_file(request.out, "bench.json");
  const cl::Device device = open_device(request.device);
  const bool quick = simulated() || device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_CPU;
  if (sizes.empty() && sweep == 0) sizes = {quick ? 8U << 20 : 256U << 20};
  for (const std::uint64_t bytes : sizes) require_room(device, bytes, comparison_arrays);
  require_room(device, sweep, sweep_arrays);

  const Exercise staging = sizes.empty() ? Exercise() : open_exercise("31", request.solution);
  const Exercise capstone = open_exercise("32", request.solution);
  if (sweep > 0 && !capstone) throw Error("--sweep times lesson 32, which is left out");

  const std::size_t rounds = request.rounds > 0 ? request.rounds : (simulated() ? 1 : 7);
  Results results{.device = describe_device(device), .simulated = simulated()};
  if (!sizes.empty()) compare_at(sizes, device, staging, capstone, rounds, results.comparisons);
  if (sweep > 0) sweep_to(sweep, device, capstone, rounds, results.comparisons);
  print_text(tables(results) + '\n');
  save_with_plots(results, out);
  return std::ranges::all_of(results.comparisons, &Comparison::all_correct) ? 0 : 1;
}

}  // namespace overlap::bench
