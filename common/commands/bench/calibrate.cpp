#include <fmt/format.h>

#include <array>
#include <cmath>

#include "analysis/labels.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "bench/commands.hpp"
#include "bench/concurrency.hpp"
#include "bench/device_properties.hpp"
#include "bench/pcie_link.hpp"
#include "bench/probes.hpp"
#include "bench/progress.hpp"
#include "bench/report.hpp"
#include "bench/statistics.hpp"
#include "bench/waiting.hpp"

namespace overlap::bench {
namespace {

using model::Profile;

// PCIe bandwidth varies over time. Running every script once in each round exposes all of them to
// the same variation.
void run_rounds(ScriptRunner& runner, const std::vector<Probe*>& scripts, std::uint64_t rounds) {
  for (std::uint64_t round = 0; round < rounds; ++round) {
    show_progress("Timing transfers and kernels", round, rounds);
    for (Probe* probe : scripts) probe->rounds.push_back(runner.run(probe->script));
  }
  clear_progress();
}

// Keeps four significant digits. Further digits differ from run to run.
void round_figures(Profile& p) {
  for (double* figure :
       {&p.upload, &p.download, &p.duplex, &p.pageable_upload, &p.pageable_download, &p.device_copy,
        &p.host_copy, &p.pin, &p.first_touch, &p.kernel_scale, &p.item_ns}) {
    *figure = std::stod(fmt::format("{:.4g}", *figure));
  }
}

std::string describe_profile(const Profile& p) {
  using analysis::time_text;
  std::string text;
  const auto line = [&](std::string_view what, std::string_view value) {
    text += fmt::format("  {:<14}{}\n", what, value);
  };
  constexpr std::array orders{"absent", "accepted, but overlaps nothing", "overlaps"};
  line("pinned",
       fmt::format("{:.1f} GB/s up, {:.1f} down, {:.1f} both ways together", p.upload, p.download,
                   p.copy_engines == 2 ? p.duplex : std::max(p.upload, p.download)));
  line("pageable",
       fmt::format("{:.1f} GB/s up, {:.1f} down", p.pageable_upload, p.pageable_download));
  line("host", fmt::format("copies {:.1f} GB/s, pins {:.1f} GB/s", p.host_copy, p.pin));
  line("copy engines",
       fmt::format("{}{}", p.copy_engines,
                   p.dispatch == model::Dispatch::fifo ? ", in enqueue order" : ""));
  line("out of order", orders.at(static_cast<std::size_t>(p.out_of_order)));
  line("a map", p.map_waits_for_kernel || p.copy_engines == 0 ? "waits for a running kernel"
                                                              : "does not wait for other queues");
  if (p.shares_host_memory) line("memory", "is the host's own");
  line("kernels", p.concurrent_kernels == 1
                      ? "run one at a time"
                      : fmt::format("up to {} small ones run concurrently", p.concurrent_kernels));
  if (!simulated()) {
    line("a wait", fmt::format("keeps a CPU core busy for up to {}", time_text(p.wait_spin)));
  }
  line("callbacks", p.callback_tick == Time{}
                        ? "come promptly"
                        : fmt::format("come every {}{}", time_text(p.callback_tick),
                                      p.callbacks_spin ? ", and keep a CPU core busy" : ""));
  line("latency",
       fmt::format("{} a transfer, {} a kernel, {} between them", time_text(p.transfer_latency),
                   time_text(p.kernel_latency), time_text(p.event_latency)));
  line("calls", fmt::format("{} an enqueue, {} a flush, {} a wait", time_text(p.enqueue_cost),
                            time_text(p.flush_cost), time_text(p.wake_cost)));
  line("profiling", fmt::format("adds {} on the host and {} on the device",
                                time_text(p.profiling_enqueue_cost), time_text(p.profiling_cost)));
  line("clock",
       fmt::format("ticks every {}, drifts {:g} ppm, {} host timer", time_text(p.clock.resolution),
                   p.clock.drift_ppm, p.clock.host_timer ? "has a" : "has no"));
  if (p.clock.broken) line("", "its timestamps are wrong: commands of an in-order queue overlap");
  return text;
}

std::string remarks(const cl::Device& device, const Probes& probes) {
  if (device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_CPU) {
    return "This device works in the host's own memory. It has no PCIe link and no copy engine, so "
           "the model fits it poorly.";
  }
  return fmt::format(
      "{} From round to round, the bandwidth of both directions together has a spread of {:.1f}%.",
      describe_pcie_link(pci_address(device)), 100 * spread(probes.both_ways.times()));
}

}  // namespace

int calibrate(const CalibrateRequest& request) {
  const std::filesystem::path out = output_file(request.out, "profile.json");
  const std::filesystem::path predictions =
      request.predict.empty() ? "" : output_file(request.predict, "");
  if (!predictions.empty() && weakly_canonical(out) == weakly_canonical(predictions)) {
    throw Error("--predict needs a file of its own: it would overwrite the profile");
  }
  const cl::Device device = open_device(request.device);
  ScriptRunner runner(device);
  Profile profile{.description = device.getInfo<CL_DEVICE_NAME>(),
                  .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                  .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                  .vendor = device.getInfo<CL_DEVICE_VENDOR>(),
                  .vendor_id = device.getInfo<CL_DEVICE_VENDOR_ID>()};
  profile.shares_host_memory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_TRUE;

  show_progress("Finding the engines and the clock", 0, 1);
  find_first_costs(profile, runner);
  runner.warm_up();
  const Scale scale = find_scale(runner);
  find_engines(profile, runner, scale);
  find_host_bandwidths(profile, runner);
  profile.clock = find_clock(runner, scale);

  Probes probes(scale);
  const auto schedules = predictions.empty() ? std::vector<Schedule>() : unfitted_schedules(scale);
  std::vector<Probe> unfitted(schedules.size());
  std::vector<Probe*> scripts = probes.all();
  for (std::size_t i = 0; i < schedules.size(); ++i) {
    unfitted[i].script = schedules[i].script(scale);
    scripts.push_back(&unfitted[i]);
  }
  // Without jitter, every round on the simulated GPU is the same.
  const std::uint64_t suitable = !simulated() ? 25 : (profile.clock.jitter > Time{} ? 11 : 1);
  run_rounds(runner, scripts, request.rounds > 0 ? request.rounds : suitable);
  Launches launches(runner);
  find_concurrency(profile, launches);
  const PollTimes polls = find_wait_costs(profile, launches, runner.script_context().clock_cost);
  fit(profile, probes, runner.script_context());
  round_figures(profile);
  write_file(out, model::to_json(profile));

  Results results{.device = describe_device(device), .simulated = simulated()};
  print_text(heading(results) + describe_profile(profile) + '\n');
  if (!simulated()) print_text(wrap(remarks(device, probes)) + '\n');
  print_text(
      fmt::format("Wrote {0}. To simulate this device: --device sim:{0}\n", short_path(out)));
  if (predictions.empty()) return 0;

  for (std::size_t i = 0; i < schedules.size(); ++i) {
    results.predictions.push_back(
        {schedules[i].name(), predict(unfitted[i].script, profile, runner.script_context()).total,
         unfitted[i].times()});
  }
  std::ranges::move(predict_concurrency(profile, launches),
                    std::back_inserter(results.predictions));
  std::ranges::move(predict_waits(profile, launches, polls),
                    std::back_inserter(results.predictions));
  print_text('\n' + prediction_table(results.predictions) + '\n');
  save_with_plots(results, predictions);
  return 0;
}

}  // namespace overlap::bench
