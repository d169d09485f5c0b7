#pragma once

#include <functional>

#include "lab/copy.hpp"

namespace lab {

/// Copies like `copy`, but the calling thread runs `meanwhile` before it helps the other threads.
/// `meanwhile` must not copy, or use the memory of this copy.
///
/// This is for the benchmark, and not for exercises: the copy is neither checked nor recorded,
/// because a trace cannot show one thread doing two things concurrently.
void copy_concurrently(std::span<const Element> from, Element* to, NextUse next_use,
                       const std::function<void()>& meanwhile);

}  // namespace lab
