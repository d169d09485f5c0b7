#pragma once

#include <string>

#include "judge/dataflow.hpp"
#include "judge/run.hpp"

namespace overlap::judge {

/// Where the job's input and output were in the exercise's process.
JobMemory memory_of(const Run& run);

/// Explains a command, or declared work such as lab::copy, that goes past the end of the
/// input or output, or else a plain write past the end of the output. Empty if there is none. The
/// exercise must have returned, on a simulated GPU.
std::string find_stray_access(const Run& run);

}  // namespace overlap::judge
