#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/record/backend.hpp"
#include "runtime/sim/kernel_watch.hpp"

namespace overlap::runtime {

/// Sees whether a kernel leaves a sub-buffer for other bytes of its parent. The whole pages on each
/// side are protected while it runs, and the nearest bytes are compared afterwards.
class SubBufferGuard {
 public:
  SubBufferGuard(const KernelBuffers& buffers, std::span<const BufferArgument> arguments);

  /// Notes a touch of protected memory, on any thread. Returns whether it was beside a sub-buffer.
  bool caught(std::uint64_t address);
  /// Removes the protection. Returns an argument that the kernel overran, or null.
  const BufferArgument* take_overrun();

 private:
  // The parent's memory on one side of a sub-buffer, as addresses.
  struct Margin {
    const BufferArgument* argument = nullptr;
    trace::ByteRange guarded;
    trace::ByteRange compared;
    std::string copy;
    bool touched = false;
  };

  std::vector<Margin> margins_;
};

}  // namespace overlap::runtime
