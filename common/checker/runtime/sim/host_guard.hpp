#pragma once

#include <map>

#include "runtime/sim/pages.hpp"
#include "runtime/sim/transfer.hpp"
#include "runtime/sim/trapped_incidents.hpp"

namespace overlap::runtime {

/// Protects host memory that commands own, and reports any access to it by the host. A command owns
/// its bytes from when it no longer waits for a user event until the host has synchronized with it.
/// The public functions need the runtime's lock.
class HostGuard {
 public:
  explicit HostGuard(Recorder& recorder);

  /// Copies an upload's source. Poisons and protects a download's destination. It calls `first`
  /// before that, and a thread that is trapped from then on waits for the claim.
  void claim(const std::shared_ptr<Transfer>& transfer, const std::function<void()>& first = {});
  /// Checks that the host left the bytes alone, and delivers a download if it ran.
  void release(const Transfer& transfer);
  [[nodiscard]] bool owns_any(trace::ByteRange bytes);
  /// Records what was caught at a moment when it could not be recorded.
  void record_incidents();

 private:
  // Claims never overlap. A download takes its bytes from all that claimed them before.
  struct Claim {
    std::uint64_t end = 0;
    std::shared_ptr<HostCopy> copy;  // What the bytes are to become, or else must remain.
    // The download, or the maps, that are to fill them, and then the uploads that read them.
    std::vector<std::shared_ptr<Transfer>> owners;
    bool guarded = false;
    bool out_of_scope = false;  // The bytes were in a local array whose function has returned.

    [[nodiscard]] bool unfilled() const { return owners.front()->fills_host; }
    /// The transfer that an incident on these bytes names.
    [[nodiscard]] Transfer& reported_owner() const {
      return unfilled() ? *owners.front() : *owners.back();
    }
  };
  using Claims = std::map<std::uint64_t, Claim>;
  enum class Found : std::uint8_t { intact, changed, gone };

  static bool trap(trace::ByteRange bytes, Touch touch);
  bool caught(trace::ByteRange bytes, bool freed);
  bool note_stack_use(std::uint64_t address);
  Claims::iterator first_past(std::uint64_t address);
  Claims::iterator split_at(std::uint64_t address);
  void claim_run(const std::shared_ptr<Transfer>& transfer, trace::ByteRange run);
  void claim_unowned(const std::shared_ptr<Transfer>& transfer, trace::ByteRange bytes);
  bool join(const std::shared_ptr<Transfer>& transfer, Claims::value_type& entry);
  bool leave(const Transfer& transfer, Claims::value_type& entry);
  Found open_and_check(Claims::value_type& entry);
  void report(Transfer& transfer, trace::IncidentKind kind, trace::ByteRange bytes,
              trace::SiteId site = trace::none);

  // Separate from the runtime's lock, whose holder may be waiting for the thread that trapped.
  std::mutex mutex_;
  Claims claims_;
  TrappedIncidents incidents_;
};

}  // namespace overlap::runtime
