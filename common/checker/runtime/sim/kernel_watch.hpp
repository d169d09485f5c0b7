#pragma once

#include <functional>
#include <map>

#include "runtime/record/backend.hpp"
#include "runtime/sim/footprint.hpp"
#include "runtime/sim/guarded_pages.hpp"

namespace overlap::runtime {

/// The buffers that a kernel is given. An image has no pages here.
using KernelBuffers = std::map<trace::BufferId, std::shared_ptr<GuardedPages>>;

/// Calls `run`, and records which buffers, and which sub-buffers among `arguments`, the kernel
/// overran. Where `accesses` are only assumed, it also records which parts the kernel touched.
/// Returns what the kernel did.
std::vector<BufferUse> watch_kernel(Recorder& recorder, trace::CommandId id,
                                    const KernelBuffers& buffers,
                                    std::span<const BufferArgument> arguments,
                                    const std::vector<trace::Access>& accesses,
                                    const std::function<void()>& run);

}  // namespace overlap::runtime
