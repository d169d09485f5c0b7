#include "judge/unmaps.hpp"

#include <fmt/format.h>

#include <algorithm>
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

/// Whether a transfer's host memory is within what `map` returned.
bool uses_memory_of(const trace::Command& transfer, const trace::Command& map) {
  if (map.accesses.empty()) return false;
  const trace::ByteRange memory{map.mapped_at, map.mapped_at + map.accesses[0].region.bytes()};
  return std::ranges::any_of(transfer.accesses, [&](const trace::Access& access) {
    return access.buffer == trace::host_memory && !access.region.bounds().common(memory).empty();
  });
}

/// A transfer that uses the memory of `unmap` and may still be running when that starts, or `none`.
trace::CommandId transfer_in_flight(const trace::Trace& trace, const trace::Order& order,
                                    trace::CommandId unmap) {
  const trace::CommandId map = trace.commands[unmap].map;
  if (map == trace::none) return trace::none;
  std::vector<bool> earlier(unmap + 1);
  order.graph().walk_back({&unmap, 1}, [&](trace::CommandId id) {
    if (id < map || earlier[id]) return false;
    earlier[id] = true;
    return true;
  });
  for (trace::CommandId id = map; id < unmap; ++id) {
    if (earlier[id] || order.known(id) < order.freed(unmap)) continue;
    if (uses_memory_of(trace.commands[id], trace.commands[map])) return id;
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

std::string read_map_fault(const Run& run) {
  std::vector<trace::CommandId> read_maps;  // Those that have no unmap yet.
  for (trace::CommandId id = 0; id < run.trace.commands.size(); ++id) {
    const trace::Command& command = run.trace.commands[id];
    if (command.kind == trace::CommandKind::map && !command.maps_to_write) read_maps.push_back(id);
    if (command.kind == trace::CommandKind::unmap) std::erase(read_maps, command.map);
    if (command.kind != trace::CommandKind::download) continue;
    for (const trace::CommandId map : read_maps) {
      if (!uses_memory_of(command, run.trace.commands[map])) continue;
      return fmt::format(
          "The memory of {} is mapped only for reading, but {} writes to it. Map pinned memory "
          "with CL_MAP_READ | CL_MAP_WRITE.",
          run.label(map), run.label(id));
    }
  }
  return {};
}

}  // namespace overlap::judge
