#pragma once

#include <cstdint>
#include <set>

#include "analysis/check_context.hpp"

namespace overlap::analysis {

/// The CheckContext::command_key of each transfer whose host memory is known to have a race.
using RacedTransfers = std::set<std::uint64_t>;

/// race, possible-race, and host-race against declared host work.
RacedTransfers check_races(CheckContext& context);
/// host-race from the runtime's incidents and from downloads that are never awaited, except for
/// the transfers in `explained`.
void check_host_incidents(CheckContext& context, RacedTransfers explained);
/// api-error and dead-event.
void check_calls(CheckContext& context);
/// race and possible-race between a buffer and its sub-buffer, in bytes that they do not share.
void check_sub_buffers(CheckContext& context);
void check_dead_memory(CheckContext& context);
/// aliased-buffers, and mapped-access for CL_MEM_USE_HOST_PTR memory that is used with no map.
void check_host_pointers(CheckContext& context);
/// uninitialized, access-flags and shared-kernel.
void check_kernel_inputs(CheckContext& context);
/// mapped-access for a write through a map that is only for reading.
void check_read_maps(CheckContext& context);
/// mapped-access for a pointer that is used after its unmap, or SVM that is used with no map.
void check_unmapped_memory(CheckContext& context);
/// mapped-access for a pointer that is used outside the bytes of its map.
void check_map_bounds(CheckContext& context);
/// blocking-callback.
void check_callbacks(CheckContext& context);
/// deadlock.
void check_deadlock(CheckContext& context);
void check_overruns(CheckContext& context);
void check_leaks(CheckContext& context);
void check_unfinished(CheckContext& context);
void check_maps(CheckContext& context);
/// mapped-access by declared host work.
void check_mapped_pointers(CheckContext& context);
void check_flushes(CheckContext& context);
void check_timeline(CheckContext& context);
/// unchecked.
void check_coverage(CheckContext& context);
/// slow-schedule.
void advise(CheckContext& context, Window window);

}  // namespace overlap::analysis
