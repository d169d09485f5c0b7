#include "judge/measured.hpp"

#include <algorithm>

#include "analysis/sort_by.hpp"
#include "base/error.hpp"
#include "judge/slice.hpp"
#include "judge/windows.hpp"
#include "lab/mark.hpp"

namespace overlap::judge {
namespace {

// The minimum upload times of the job and of a chunk. A real command's latency is about 10 us.
constexpr double min_job_ns = 8e6;
constexpr double min_chunk_ns = 250e3;
constexpr std::uint64_t max_measured_bytes = std::uint64_t{512} << 20;

struct Timed {
  analysis::Window window;
  analysis::Figures figures;
};

/// Shortest first. Noise only adds time, so the first is the most accurate.
std::vector<Timed> by_elapsed_time(const trace::Trace& trace,
                                   std::span<const analysis::Window> windows) {
  if (windows.empty()) throw Error("its trace lacks the timed passes");
  std::vector<Timed> timed;
  for (const analysis::Window window : windows) {
    timed.push_back({window, analysis::measure(trace, window)});
  }
  analysis::sort_by(timed, [](const Timed& each) { return each.figures.span.count(); });
  return timed;
}

Timed fastest(const trace::Trace& trace, const char* probe) {
  return by_elapsed_time(trace, marked(trace, probe)).front();
}

double per_nanosecond(std::uint64_t amount, Time time) {
  return static_cast<double>(std::max<std::uint64_t>(amount, 1)) /
         static_cast<double>(std::max(time, Time(1)).count());
}

/// Uses the timestamps, because concurrent transfers may be hardly faster than consecutive ones.
bool ran_together(Time together, const analysis::StageFigures& a, const analysis::StageFigures& b) {
  return 2 * together > std::min(a.busy, b.busy);
}

Time declared_cost(const trace::Trace& trace, analysis::Window window) {
  Time cost{};
  for (const trace::Command& command : trace.commands) {
    if (window.holds(command.call)) cost += command.cost;
  }
  return cost;
}

Time measured_lower_bound(const Run& run) {
  const analysis::Figures probed = fastest(run.trace, lab::marks::probe_both_ways).figures;
  // A real PCIe link sometimes moves the same bytes faster in chunks than in one piece. Use the
  // exercise's own time then, so that the elapsed time is never below the lower bound.
  const analysis::Figures& own = run.figures;
  const bool same_bytes =
      own.upload.bytes >= probed.upload.bytes && own.download.bytes >= probed.download.bytes;
  const Time own_link = own.upload.busy + own.download.busy - own.upload_and_download;
  const Time link = same_bytes ? std::min(probed.span, own_link) : probed.span;
  // The probe runs `scramble` once on the whole input. For any other kernel, use the time that the
  // exercise's own kernels took.
  const lab::Description& job = run.plan.job;
  const bool like_probe = job.kernels.size() == 1 && job.kernels[0].source == job.probe_source &&
                          run.plan.side_work.kernel == Time{} &&
                          std::all_of(job.chunks.begin(), job.chunks.end(),
                                      [&](const lab::Chunk& c) { return c.rounds == job.rounds; });
  const Time kernel = like_probe ? fastest(run.trace, lab::marks::probe_kernel).figures.span
                                 : run.figures.kernel.busy;
  const Time device = run.plan.profile.copy_engines == 0 ? link + kernel : std::max(link, kernel);
  return std::max(device, run.figures.host_work);
}

}  // namespace

model::Profile fit_profile(const trace::Trace& trace) {
  const analysis::Figures up = fastest(trace, lab::marks::probe_upload).figures;
  const analysis::Figures down = fastest(trace, lab::marks::probe_download).figures;
  const analysis::Figures both = fastest(trace, lab::marks::probe_both_ways).figures;
  const analysis::Figures hidden = fastest(trace, lab::marks::probe_upload_and_kernel).figures;
  const Timed kernel = fastest(trace, lab::marks::probe_kernel);

  model::Profile profile{.description = trace.device};
  profile.upload = per_nanosecond(up.upload.bytes, up.span);
  profile.download = per_nanosecond(down.download.bytes, down.span);
  profile.duplex = per_nanosecond(both.upload.bytes + both.download.bytes, both.span);
  profile.kernel_scale =
      per_nanosecond(kernel.figures.span.count(), declared_cost(trace, kernel.window));
  if (!ran_together(hidden.upload_and_kernel, hidden.upload, hidden.kernel)) {
    profile.copy_engines = 0;
  } else if (!ran_together(both.upload_and_download, both.upload, both.download)) {
    profile.copy_engines = 1;
  }
  return profile;
}

std::size_t scale_for(const model::Profile& fitted, const lab::ExerciseReport& device,
                      const lab::Description& job) {
  // A device that shares the host's memory has no transfers to time, whatever the job's size.
  if (device.shares_host_memory || job.chunks.empty()) return 1;
  const auto bytes = static_cast<double>(job.input_count * sizeof(lab::Element));
  const auto chunk_bytes = static_cast<double>(std::max<std::size_t>(job.chunks[0].bytes(), 1));
  const double wanted = fitted.upload * std::max(min_job_ns / bytes, min_chunk_ns / chunk_bytes);
  const auto room = static_cast<double>(std::min(max_measured_bytes, device.largest_buffer / 2));
  return static_cast<std::size_t>(std::max(1.0, std::min(wanted, room / bytes)));
}

void assess_measured(Run& run) {
  const std::vector<Pass> all = passes(run.trace);
  std::vector<analysis::Window> warm;
  for (std::size_t i = 1; i < all.size(); ++i) warm.push_back(all[i].timed);
  const std::vector<Timed> ranked = by_elapsed_time(run.trace, warm);
  run.figures = run.useful_figures = ranked.front().figures;
  run.floor = measured_lower_bound(run);
  run.measurement = {.shares_host_memory = run.report.shares_host_memory};
  for (const Timed& pass : ranked) run.measurement->elapsed_times.push_back(pass.figures.span);

  const auto best = std::find_if(all.begin(), all.end(), [&](const Pass& pass) {
    return pass.timed == ranked.front().window;
  });
  run.trace = slice(run.trace, best->whole);
  run.window = passes(run.trace).front().timed;
  run.useful.assign(run.trace.commands.size(), true);
}

}  // namespace overlap::judge
