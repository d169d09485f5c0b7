#pragma once

#include <functional>
#include <map>
#include <set>

#include "runtime/sim/pages.hpp"
#include "runtime/sim/trapped_incidents.hpp"

namespace overlap::runtime {

/// Protects memory that the host may use only while it is mapped, and reports any other access.
/// That is the memory behind a buffer's mapped pointers, and coarse-grained shared virtual memory
/// (SVM). An address anywhere in an area identifies it, and other addresses are ignored. The public
/// functions need the runtime's lock.
class UnmappedMemory {
 public:
  explicit UnmappedMemory(Recorder& recorder);

  /// `bytes` must share no page with other data. With `checks_bounds`, an access outside the bytes
  /// of the maps is reported too.
  void add_buffer(trace::ByteRange bytes, bool checks_bounds);
  /// Allocates SVM on pages of its own. `allocate` makes the real call for a given size.
  void* allocate_svm(std::size_t size, const std::function<void*(std::size_t)>& allocate);
  /// The driver's allocation that a pointer from `allocate_svm` lies in.
  [[nodiscard]] void* driver_pointer(void* pointer);
  void remove(std::uint64_t address);
  void stop_watching(std::uint64_t address);

  void note_map(trace::ByteRange bytes, trace::CommandId map = trace::none);
  void note_unmap(std::uint64_t address, trace::CommandId unmap = trace::none);
  /// An upload or a download was given these bytes as its host memory.
  void note_transfer(trace::ByteRange bytes, trace::SiteId site);
  /// A transfer, a map or an unmap no longer uses these bytes.
  void note_transfer_end(trace::ByteRange bytes);
  /// Lets a command use all SVM, since a kernel may follow pointers to any of it.
  void unprotect_svm();
  /// Protects each area that has no map, unless a transfer still uses it. Such an area is
  /// considered again after `note_transfer_end`.
  void protect(const std::function<bool(trace::ByteRange)>& is_in_use);

 private:
  struct Area {
    trace::ByteRange pages;
    void* svm_block = nullptr;
    trace::ByteRange watched;  // All of SVM. Of a buffer, the pages of its latest maps.
    trace::ByteRange opened;   // Covers all maps so far. The other pages are always protected.
    int maps = 0;
    trace::CommandId last_map = trace::none;
    trace::CommandId last_unmap = trace::none;
    bool is_protected = false;
    bool stopped = false;
  };

  static bool trap(trace::ByteRange bytes, Touch touch);
  bool caught(trace::ByteRange bytes);
  Area* find(std::uint64_t address);
  void unprotect(Area& area);
  static void open(Area& area, trace::ByteRange pages);
  void check_bounds(Area& area, trace::ByteRange bytes, bool by_program, trace::SiteId site);
  void report(Area& area, trace::SiteId site);

  Recorder& recorder_;
  std::mutex mutex_;                     // For the rest, which traps use.
  std::map<std::uint64_t, Area> areas_;  // Each of these three is keyed by the end of an area.
  std::set<std::uint64_t> svm_;
  std::set<std::uint64_t> to_protect_;
  TrappedIncidents incidents_;
};

}  // namespace overlap::runtime
