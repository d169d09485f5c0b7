#pragma once

#include <memory>

#include "trace/trace.hpp"

namespace overlap::runtime {

/// The simulator's private copy of some host memory, laid out like it, gaps included.
class HostCopy {
 public:
  /// Null if there is no room. It takes no memory until it is filled.
  static std::shared_ptr<HostCopy> of(trace::ByteRange bytes);

  /// Where the host's byte at `address` is kept.
  [[nodiscard]] char* at(std::uint64_t address) const { return bytes_.get() + (address - base_); }

 private:
  std::uint64_t base_ = 0;
  std::unique_ptr<char[]> bytes_;
};

/// The host's side of an upload, a download, a map or an unmap.
struct Transfer {
  /// Some of its bytes that are kept in the copy of another transfer.
  struct Shared {
    std::shared_ptr<HostCopy> copy;
    trace::ByteRange bytes;
  };

  trace::CommandId id = trace::none;
  trace::SiteId site = trace::none;  ///< Set if its partial pages are to be watched.
  trace::Region host;
  bool fills_host = false;
  bool quiet = false;       ///< The host's bytes are neither poisoned nor checked.
  bool shares_map = false;  ///< A map whose bytes the host may be reading through another.
  bool read_map = false;    ///< Stands for a map that has ended and is open only for reading.
  bool maps_host_pointer = false;  ///< A map of a CL_MEM_USE_HOST_PTR buffer.
  bool reported = false;
  bool ran = false;
  /// What the CPU runtime reads or writes. Null for a map that fetches nothing, and once it is
  /// over.
  std::shared_ptr<HostCopy> copy;
  std::vector<Shared> shared;

  /// Called before and after the real command. `mapped` is the CPU runtime's mapping, if any.
  void before_run(char* mapped);
  void after_run(const char* mapped);
};

}  // namespace overlap::runtime
