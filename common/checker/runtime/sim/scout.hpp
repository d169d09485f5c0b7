#pragma once

#include <optional>
#include <span>

#include "trace/region.hpp"

/// A *scout* is a forked copy of the calling thread that runs ahead of the program, to find out
/// which watched byte the program is going to touch. It protects every page that holds such a byte,
/// and single-steps each access to the other bytes there. The program itself could not do that: its
/// system calls on those bytes would fail. A scout can change nothing outside its own memory.
namespace overlap::runtime {

/// Starts a scout, waits for it, and returns the address of the first watched byte that it touched.
/// Like fork, this also returns in the scout, with nothing, and the caller must then go back to the
/// program. Call it only if `watchpoints_work`.
std::optional<std::uint64_t> run_scout(std::span<const trace::ByteRange> watched);

bool is_scout();
/// Called at the start of an OpenCL call.
void end_if_scout();

}  // namespace overlap::runtime
