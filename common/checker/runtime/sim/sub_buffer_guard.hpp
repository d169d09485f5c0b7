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
  struct Overrun {
    const BufferArgument* argument = nullptr;  ///< Null if there was none.
    bool certain = false;  ///< False if a cast of another argument's `const` would explain it too.
  };

  SubBufferGuard(const KernelBuffers& buffers, std::span<const BufferArgument> arguments);

  /// Notes a touch of protected memory, on any thread. Returns whether it was beside a sub-buffer.
  bool caught(std::uint64_t address);
  /// Removes the protection.
  Overrun take_overrun();

 private:
  // The parent's memory on one side of a sub-buffer, as addresses.
  struct Margin {
    const BufferArgument* argument = nullptr;
    std::uint64_t parent = 0;
    trace::ByteRange guarded;
    trace::ByteRange compared;
    std::string copy;
    bool touched = false;
  };

  [[nodiscard]] bool may_write(const Margin& margin, std::uint64_t address) const;

  std::span<const BufferArgument> arguments_;
  std::vector<Margin> margins_;
};

}  // namespace overlap::runtime
