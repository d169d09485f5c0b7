#pragma once

#include <functional>
#include <span>

#include "lab/chunk.hpp"

namespace lab {

/// What will read the result of a copy. It changes only the copy's speed on a real machine.
enum class NextUse : bool { later, upload };

/// Copies `from` to the start of `to`, and returns when the copy is complete. To reach the
/// bandwidth of host memory, it uses several threads and bypasses the processor's caches. With
/// NextUse::upload it leaves the result in the last-level cache, if the processor can. The copy
/// appears on the timeline as host work. On the simulated GPU, its speed is the profile's
/// `host_copy_gb_s`. Throws if `from` does not fit in `to`, or if the two overlap.
///
/// While the other threads copy, the calling thread runs `meanwhile`, which hides the time of the
/// OpenCL calls that it makes. It must not use `to`, change `from`, or start another copy. If it
/// throws, the copy is completed first.
void copy(std::span<const Element> from, std::span<Element> to, NextUse next_use = NextUse::later,
          const std::function<void()>& meanwhile = {});

namespace labels {
inline constexpr const char* copy = "copy";
}  // namespace labels

}  // namespace lab
