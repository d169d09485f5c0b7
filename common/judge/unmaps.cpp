#include "judge/unmaps.hpp"

#include <fmt/format.h>

#include <vector>

#include "trace/order.hpp"

namespace overlap::judge {
namespace {

/// The first map that has no unmap, or `none`.
trace::CommandId open_map(const trace::Trace& trace) {
  std::vector<bool> unmapped(trace.commands.size());
  for (const trace::Command& command : trace.commands) {
    if (command.map != trace::none) unmapped[command.map] = true;
  }
  for (trace::CommandId id = 0; id < trace.commands.size(); ++id) {
    if (trace.commands[id].kind == trace::CommandKind::map && !unmapped[id]) return id;
  }
  return trace::none;
}

/// A transfer that uses the memory of `unmap` and may still be running when that starts, or `none`.
trace::CommandId transfer_in_flight(const trace::Trace& trace, const trace::Order& order,
                                    trace::CommandId unmap) {
  const trace::CommandId map = trace.commands[unmap].map;
  if (map == trace::none || trace.commands[map].accesses.empty()) return trace::none;
  const std::uint64_t start = trace.commands[map].mapped_at;
  const trace::ByteRange memory{start, start + trace.commands[map].accesses[0].region.bytes()};
  std::vector<bool> earlier(unmap + 1);
  order.graph().walk_back({&unmap, 1}, [&](trace::CommandId id) {
    if (id < map || earlier[id]) return false;
    earlier[id] = true;
    return true;
  });
  for (trace::CommandId id = map; id < unmap; ++id) {
    if (earlier[id] || order.known(id) < order.freed(unmap)) continue;
    for (const trace::Access& access : trace.commands[id].accesses) {
      if (access.buffer != trace::host_memory) continue;
      if (!access.region.bounds().common(memory).empty()) return id;
    }
  }
  return trace::none;
}

}  // namespace

std::string unmap_fault(const Run& run) {
  if (const trace::CommandId map = open_map(run.trace); map != trace::none) {
    return fmt::format(
        "The memory of {} was never unmapped. Call clEnqueueUnmapMemObject before "
        "the buffer is released, or the driver may keep it pinned.",
        run.label(map));
  }
  const trace::Order order(run.trace);
  for (trace::CommandId id = 0; id < run.trace.commands.size(); ++id) {
    const trace::CommandId transfer = transfer_in_flight(run.trace, order, id);
    if (transfer == trace::none) continue;
    return fmt::format(
        "The program enqueues {} while {} may still be using the mapped memory. Call clFinish on "
        "every queue before you unmap, even after an error.",
        run.label(id), run.label(transfer));
  }
  return {};
}

}  // namespace overlap::judge
