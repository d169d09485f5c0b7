#include "runtime/record/timing_reader.hpp"

#include "runtime/loader/info.hpp"

namespace overlap::runtime {

[[gnu::flatten]] bool TimingReader::try_read(const Held& held, Reading reading) {
  const auto stamp = [&](cl_profiling_info which) {
    // An out-of-range timestamp would make the trace unreadable.
    const auto ns = query_value<cl_ulong>(loader_.clGetEventProfilingInfo, held.event, which);
    return trace::Time(ns >> 62 == 0 ? ns : 0);
  };
  // Only a complete command has timestamps.
  trace::Time end = stamp(CL_PROFILING_COMMAND_END);
  cl_int status = CL_COMPLETE;
  if (end == trace::Time{}) {
    if (reading == Reading::timed) return false;
    status =
        query_value<cl_int>(loader_.clGetEventInfo, held.event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status > CL_COMPLETE && reading != Reading::all) return false;
    // The command may have ended between the two queries.
    end = stamp(CL_PROFILING_COMMAND_END);
  }
  trace::MeasuredTiming timing{held.id};
  if (status < CL_COMPLETE) timing.outcome = trace::Completion::failed;
  if (status == CL_COMPLETE) {
    timing.outcome = trace::Completion::complete;
    timing.stamps = {stamp(CL_PROFILING_COMMAND_QUEUED), stamp(CL_PROFILING_COMMAND_SUBMIT),
                     stamp(CL_PROFILING_COMMAND_START), end};
  }
  records_(trace::Tag::measured_timing, timing);
  loader_.clReleaseEvent(held.event);
  return true;
}

std::string_view TimingReader::read(Reading reading) {
  records_.clear();
  for (auto queue = unfinished_.begin(); queue != unfinished_.end();) {
    std::deque<Held>& events = queue->second;
    while (!events.empty() && try_read(events.front(), reading)) events.pop_front();
    queue = events.empty() ? unfinished_.erase(queue) : std::next(queue);
  }
  for (const Held& held : fresh_) {
    if (unfinished_.contains(held.queue) || !try_read(held, reading))
      unfinished_[held.queue].push_back(held);
  }
  fresh_.clear();
  return records_.bytes();
}

}  // namespace overlap::runtime
