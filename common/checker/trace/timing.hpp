#pragma once

#include "trace/trace.hpp"

namespace overlap::trace {

/// The engine that runs a command on a device with two copy engines.
Engine natural_engine(const Command& command);

/// Whether this is a call of lab::sleep_for, which lets time pass and does no work.
bool is_sleep(const HostWork& work);

/// Whether the work is a lab::copy, which runs concurrently with every call before its `resume`.
bool is_copy(const HostWork& work);

/// Call::value for the `resume` of work that ended `ago`.
std::int32_t resume_value(const HostWork& work, Time ago);

/// When the wait, work or callback that `resume` returns from was in progress.
Interval resumed_interval(const Trace& trace, const Call& resume);

/// Fills each Timing's `engine` and `ran` from a driver's timestamps. A device's clock is shifted
/// by the least amount that puts every QUEUED timestamp at or after its enqueue call. Outliers, and
/// commands that use no engine, are ignored in choosing the shift.
void place_on_host_clock(Trace& trace);

/// The time that the program's own code took between the previous call and this one. A measured
/// trace has only the calls' starts, so there it is an estimate that leaves out short gaps.
Time own_time_before(const Trace& trace, CallId id);

}  // namespace overlap::trace
