#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/window.hpp"

namespace overlap::analysis {

enum class FindingKind : std::uint8_t {
  race,
  possible_race,
  host_race,
  unflushed,
  api_error,
  dead_event,
  mapped_access,
  overrun,
  dead_memory,
  aliased_buffers,
  uninitialized,
  shared_kernel,
  access_flags,
  blocking_callback,
  event_leak,
  unfinished,
  bad_timeline,
  unchecked,
  deadlock,
  slow_schedule,
  last = slow_schedule
};

enum class Severity : std::uint8_t { error, warning, advice, last = advice };

/// One fault, however often it happens.
struct Finding {
  FindingKind kind = FindingKind::race;
  Severity severity = Severity::error;
  /// Whole sentences on one line, without the kind: what happened, where, how often, and the fix.
  std::string message;
  std::vector<CommandId> commands;  ///< Those of the first occurrence, earliest first.
  std::vector<SiteId> sites;        ///< The calls that the message names, where they are known.
  std::uint64_t count = 1;
  bool operator==(const Finding&) const = default;
};

/// As reports spell them: "possible-race", "warning".
std::string_view name(FindingKind kind);
std::string_view name(Severity severity);

/// Which findings end with how to fix the problem. A lesson leaves that for the student to find.
enum class Advice : std::uint8_t {
  with_fix,
  cause_only,  ///< Advice has no fix. Errors and warnings keep theirs.
  no_race_fix  ///< Neither advice nor a race between two commands has a fix.
};

/// Every finding: errors, then warnings, then advice. Errors and warnings cover the whole trace,
/// and advice covers only the `timed` window. An occurrence at one of the `places` is never folded
/// into one finding with an occurrence elsewhere.
std::vector<Finding> find_all(const Trace& trace, Window timed = {},
                              Advice advice = Advice::with_fix,
                              std::span<const std::string> places = {});
/// The errors and warnings alone.
std::vector<Finding> find_faults(const Trace& trace);

bool has_error(std::span<const Finding> findings);
/// Whether the finding keeps the program from counting as safe: it is an error, or a part of a
/// simulated run could not be checked. A real driver hides things even from a safe program.
bool rules_out_safety(const Finding& finding, const Trace& trace);

}  // namespace overlap::analysis
