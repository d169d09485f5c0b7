#pragma once

#include <unordered_map>

#include "runtime/record/backend.hpp"
#include "runtime/record/memory_table.hpp"
#include "runtime/sim/device_memory.hpp"
#include "runtime/sim/host_guard.hpp"
#include "runtime/sim/host_pointers.hpp"
#include "runtime/sim/kernel_watch.hpp"
#include "runtime/sim/partial_pages.hpp"
#include "runtime/sim/unmapped_memory.hpp"
#include "runtime/thorough.hpp"

namespace overlap::runtime {

/// Runs commands on the CPU runtime, one at a time, when the model says so. Each real command is
/// enqueued immediately behind a user event, its *gate*, so the CPU runtime validates it and
/// captures its arguments. The CPU runtime never sees the program's own memory, only private
/// copies.
class Executor {
 public:
  Executor(const Loader& loader, Recorder& recorder)
      : loader_(loader),
        recorder_(recorder),
        guard_(recorder),
        partial_pages_(recorder),
        host_pointers_(recorder, guard_),
        unmapped_(recorder) {}

  void add_buffer(const Storage& storage, const DeviceMemory& memory);
  void release_buffer(trace::BufferId id);
  /// The commands on these bytes that have not ended, or that still own host memory.
  [[nodiscard]] std::vector<trace::CommandId> users_of(trace::BufferId buffer,
                                                       trace::ByteRange bytes) const;

  /// With `callbacks_may_run`, the program's code can run even while the command blocks its caller.
  cl_int prepare(trace::CommandId id, Request& request, bool callbacks_may_run);
  /// From here on, the command owns its host memory.
  void claim(trace::CommandId id);
  /// Runs the command, unless it was terminated.
  void run(trace::CommandId id, bool terminated);
  /// The host has synchronized with the command, and gets its memory back.
  void hand_back(trace::CommandId id);
  /// Cleans up after a batch of the calls above.
  void tidy();
  /// The process is about to exit.
  void close();

  /// Makes transfers touch host memory when they run, for programs that look at it in ways that
  /// are legal and that the simulator cannot follow.
  void stop_guarding();
  [[nodiscard]] UnmappedMemory& unmapped_memory() { return unmapped_; }
  [[nodiscard]] PartialPages& partial_pages() { return partial_pages_; }

 private:
  struct Pending {
    cl_event gate = nullptr;
    cl_event event = nullptr;
    cl_command_queue queue = nullptr;  // Held, as a real command would hold it.
    std::vector<trace::Access> accesses;
    std::shared_ptr<Transfer> transfer;
    // Memory given with CL_MEM_USE_HOST_PTR, which a device may read for as long as it works on it.
    std::vector<std::shared_ptr<Transfer>> host_pointer_copies;
    trace::CommandKind kind = trace::CommandKind::other;
    KernelBuffers buffers;  // A kernel's arguments. If `thorough_`, those of other commands too.
    std::vector<BufferArgument> arguments;  // Only if `thorough_`.
    trace::SiteId site = trace::none;
    std::uint64_t mapped_pointer = 0;  // These two are as in Request.
    bool maps_svm = false;
    char* mapped = nullptr;              // The runtime's own mapping, for a map or an unmap.
    trace::CommandId map = trace::none;  // For an unmap.
    bool claimed = false;
    bool ended = false;
    bool ran = false;
  };
  struct Buffer {
    std::uint64_t size = 0;
    std::shared_ptr<GuardedPages> pages;
    std::uint64_t host_ptr = 0;
    // The memory returned by maps if there is no `host_ptr`. The CPU runtime's own mapping would
    // alias the device's memory.
    trace::ByteRange shadow;
  };

  // A map that is open only for reading. Once it has ended, its bytes must not change.
  struct ReadMap {
    trace::BufferId buffer = trace::none;
    std::shared_ptr<Transfer> view;
  };

  std::uint64_t host_address_of(trace::BufferId id);
  void share_mapped_bytes(trace::CommandId map);
  cl_int submit_gated(Request& request, Pending& pending);
  void copy_host_pointer_memory(trace::CommandId id, Pending& pending);
  void prepare_checks(trace::CommandId id, const Request& request, Pending& pending);
  void track_maps(trace::CommandId id, const Request& request, Pending& pending);
  [[nodiscard]] bool is_in_use(trace::ByteRange host);
  void note_gaps(const Request& request, const Pending& pending);
  void end_read_map(trace::CommandId map);
  void forget_read_maps(trace::BufferId buffer);
  void open_gate(Pending& pending);
  void run_watched(trace::CommandId id, Pending& pending);

  const Loader& loader_;
  Recorder& recorder_;
  HostGuard guard_;
  PartialPages partial_pages_;
  HostPointers host_pointers_;
  UnmappedMemory unmapped_;
  bool guarding_ = true;
  bool thorough_ = is_thorough();  // Only while guarding.
  std::unordered_map<trace::CommandId, ReadMap> read_maps_;
  std::unordered_map<trace::CommandId, Pending> pending_;
  std::unordered_map<trace::BufferId, Buffer> buffers_;
  std::vector<trace::ByteRange> released_shadows_;
};

}  // namespace overlap::runtime
