#pragma once

#include <cstdint>

#include "judge/run.hpp"

// The criteria of a whole program. `expect_output`, `expect_safe` and `expect_overlap` work too.

namespace overlap::judge {

/// Each run that cannot succeed ends with a non-zero status, and a message on standard error. A
/// race in such a run counts here, and not against `expect_safe`.
void expect_clear_errors();

/// When it ends, the program has released every OpenCL object and event, and ended every map
/// after the transfers that use it. With `after_errors`, the runs that fail are judged too.
void expect_no_leaks(bool after_errors = false);

/// In the timed runs, every transfer uses pinned memory, no download writes to a map that is only
/// for reading, and the buffers in pinned memory and in device memory stay within these limits.
void expect_buffers_within(std::uint64_t pinned_bytes, std::uint64_t device_bytes);

/// In the runs with a pipe, the program never reads more than `bytes` ahead of its output.
void expect_streaming(std::uint64_t bytes);

/// The program looks for a GPU, uses it in the runs with `cpu_first`, and still does its job in the
/// runs that have none.
void expect_device_choice();

/// The program was compiled without OpenCL's C++ bindings.
void expect_c_api();

}  // namespace overlap::judge
