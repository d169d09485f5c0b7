#pragma once

// The only header that an exercise needs. It provides the OpenCL C++ bindings (with exceptions
// enabled), lab::Job, and the helpers for work on the host.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "lab/copy.hpp"
#include "lab/host.hpp"
#include "lab/job.hpp"
#include "lab/stream.hpp"

/// Every exercise defines this function. The job's output must be complete when it returns.
void exercise(lab::Job& job);
