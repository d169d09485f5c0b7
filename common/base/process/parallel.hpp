#pragma once

#include <cstddef>
#include <functional>

namespace overlap::process {

/// How many processors this process may run on.
unsigned processors();

/// Calls `step` with each number below `count`, on up to `workers` threads, the caller's among
/// them. Steps start in order. Once one has thrown no other starts. When those under way have
/// ended, the exception of the lowest number is passed on, as a plain loop would do.
void in_parallel(std::size_t count, unsigned workers, const std::function<void(std::size_t)>& step);

}  // namespace overlap::process
