#include "analysis/findings.hpp"

#include <algorithm>
#include <array>

#include "analysis/checks.hpp"
#include "analysis/compile_time.hpp"

namespace overlap::analysis {
namespace {

void check_faults(CheckContext& context) {
  // Failed calls come first, since a command that was never enqueued often explains the rest.
  check_calls(context);
  check_dead_memory(context);
  check_deadlock(context);
  check_overruns(context);
  check_host_incidents(context, check_races(context));
  check_sub_buffers(context);
  check_maps(context);
  check_mapped_pointers(context);
  check_read_maps(context);
  check_unmapped_memory(context);
  check_map_bounds(context);
  check_host_pointers(context);
  check_kernel_inputs(context);
  check_flushes(context);
  check_callbacks(context);
  check_leaks(context);
  check_unfinished(context);
  check_timeline(context);
  check_coverage(context);
}

// Advice would mislead if the schedule has to change anyway, or if its times are false.
bool worth_advice(const CheckContext& context) {
  using enum FindingKind;
  const auto is_error = [&context](FindingKind kind) { return context.has(kind, Severity::error); };
  return std::ranges::none_of(std::array{race, host_race, unflushed, mapped_access, deadlock},
                              is_error) &&
         (context.trace.simulated() || !context.has(bad_timeline, Severity::warning));
}

}  // namespace

std::string_view name(FindingKind kind) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(FindingKind::last) + 1>
      names{"race",         "possible-race",     "host-race",     "unflushed",
            "api-error",    "dead-event",        "mapped-access", "overrun",
            "dead-memory",  "aliased-buffers",   "uninitialized", "shared-kernel",
            "access-flags", "blocking-callback", "event-leak",    "unfinished",
            "bad-timeline", "unchecked",         "deadlock",      "slow-schedule"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view name(Severity severity) {
  static constexpr std::array<std::string_view, 3> names{"error", "warning", "advice"};
  return names[static_cast<std::size_t>(severity)];
}

std::vector<Finding> find_all(const Trace& trace, Window timed, Advice advice,
                              std::span<const std::string> places) {
  CheckContext context(trace, timed, places);
  check_faults(context);
  if (!worth_advice(context)) return context.findings(advice);
  const std::optional<Trace> shortened = without_compile_time(trace, timed);
  if (!shortened) {
    advise(context, timed);
    return context.findings(advice);
  }
  CheckContext schedule(*shortened, timed);
  advise(schedule, timed);
  std::vector<Finding> findings = context.findings(advice);
  std::ranges::move(schedule.findings(advice), std::back_inserter(findings));
  return findings;
}

std::vector<Finding> find_faults(const Trace& trace) {
  CheckContext context(trace);
  check_faults(context);
  return context.findings();
}

bool has_error(std::span<const Finding> findings) {
  return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
}

bool rules_out_safety(const Finding& finding, const Trace& trace) {
  return finding.severity == Severity::error ||
         (finding.kind == FindingKind::unchecked && trace.simulated());
}

}  // namespace overlap::analysis
