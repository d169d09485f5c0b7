#include <fmt/format.h>

#include "analysis/checks.hpp"

namespace overlap::analysis {

void check_callbacks(CheckContext& context) {
  using trace::CallKind;
  const std::vector<trace::Call>& calls = context.trace.calls;
  // For each thread, the callbacks that it is running. A driver may call one inside another.
  std::vector<std::vector<CallId>> running;
  for (CallId id = 0; id < calls.size(); ++id) {
    const trace::Call& call = calls[id];
    if (call.thread >= running.size()) running.resize(call.thread + 1);
    std::vector<CallId>& own = running[call.thread];
    if (call.kind == CallKind::callback) own.push_back(id);
    if (own.empty()) continue;
    const CallId callback = own.back();
    if (call.kind == CallKind::resume && call.subject == callback) own.pop_back();
    if (call.kind != CallKind::wait && call.kind != CallKind::finish) continue;
    context.add(
        FindingKind::blocking_callback, Severity::warning, {context.site_key(call.site)}, [&] {
          return MessageParts{
              fmt::format("{} is called inside {}.", context.labels.call_at(id),
                          context.labels.call_at(callback)),
              "OpenCL leaves a blocking call in a callback undefined, and some drivers deadlock. "
              "Use a non-blocking call with a callback of its own, or let another thread wait.",
              {calls[callback].subject},
              {call.site}};
        });
  }
}

}  // namespace overlap::analysis
