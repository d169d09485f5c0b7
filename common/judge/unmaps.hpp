#pragma once

#include <string>

#include "judge/run.hpp"

namespace overlap::judge {

/// A message about a map that a whole program never ends, or ends while a transfer still uses its
/// memory. Empty if there is none.
std::string unmap_fault(const Run& run);

/// A message about a download into memory that is mapped only for reading. Empty if there is none.
std::string read_map_fault(const Run& run);

}  // namespace overlap::judge
