#pragma once

#include <string>

#include "judge/dataflow.hpp"
#include "judge/run.hpp"

namespace overlap::judge {

/// Where the job's input and output were in the exercise's process.
JobMemory memory_of(const Run& run);

/// Explains a transfer or a CL_MEM_USE_HOST_PTR buffer that reaches the lab's padding after the
/// input or output. Empty if there is none, or if the run was on a real device.
std::string stray_access(const Run& run);

}  // namespace overlap::judge
