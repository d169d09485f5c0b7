#include "runtime/sim/host_guard.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "runtime/sim/memory_areas.hpp"
#include "runtime/sim/stacks.hpp"

namespace overlap::runtime {
namespace {

// Of the uploads that read the same bytes, only the latest are watched.
constexpr std::size_t most_owners = 16;

HostGuard* the_guard = nullptr;
thread_local bool inside_guard __attribute__((tls_model("initial-exec"))) = false;

}  // namespace

HostGuard::HostGuard(Recorder& recorder) : incidents_(recorder) {
  the_guard = this;
  // A forked child has its own memory, and a thread that it did not inherit may hold the mutex.
  pthread_atfork(nullptr, nullptr, [] {
    set_trap(Watcher::transfers, nullptr);
    const Lock lock(the_guard->mutex_, std::try_to_lock);
    if (!lock) return;
    for (const auto& [begin, claim] : the_guard->claims_) {
      if (claim.guarded) unprotect_pages({begin, claim.end});
    }
  });
}

HostGuard::Claims::iterator HostGuard::first_past(std::uint64_t address) {
  const auto next = claims_.upper_bound(address);
  return next != claims_.begin() && std::prev(next)->second.end > address ? std::prev(next) : next;
}

// Returns the first claim that starts at or after `address`.
HostGuard::Claims::iterator HostGuard::split_at(std::uint64_t address) {
  const auto claim = first_past(address);
  if (claim == claims_.end() || claim->first >= address) return claim;
  const auto tail = claims_.emplace(address, claim->second).first;
  claim->second.end = address;
  return tail;
}

void HostGuard::claim(const std::shared_ptr<Transfer>& transfer,
                      const std::function<void()>& first) {
  const InsideWatcher inside(mutex_, inside_guard);
  set_trap(Watcher::transfers, trap);
  if (first) first();
  // A buffer over a constant table or a read-only file has nothing new to deliver.
  if (transfer->maps_host_pointer && is_read_only(transfer->host.offset)) return;
  for (std::uint64_t i = 0; i < transfer->host.runs(); ++i) {
    claim_run(transfer, transfer->host.run(i));
  }
}

void HostGuard::claim_run(const std::shared_ptr<Transfer>& transfer, trace::ByteRange run) {
  split_at(run.end);
  std::uint64_t next = run.begin;
  for (auto claim = split_at(run.begin); claim != claims_.end() && claim->first < run.end;) {
    if (join(transfer, *claim)) {
      claim_unowned(transfer, {next, claim->first});
      next = (claim++)->second.end;
    } else {
      claim = claims_.erase(claim);
    }
  }
  claim_unowned(transfer, {next, run.end});
}

void HostGuard::claim_unowned(const std::shared_ptr<Transfer>& transfer, trace::ByteRange bytes) {
  if (bytes.empty()) return;
  if (!is_mapped(bytes)) return report(*transfer, trace::IncidentKind::host_freed, bytes);
  Claim claim{bytes.end, transfer->copy, {transfer}};
  if (!transfer->fills_host) {
    std::memcpy(claim.copy->at(bytes.begin), pointer_to(bytes.begin), bytes.size());
  } else if (!transfer->quiet) {
    if (claim.copy) fill_with_poison(bytes);
    // If the array's function returns, the stack grows into the protected pages.
    if (!whole_pages(bytes).empty() && is_on_this_stack(bytes.begin)) use_signal_stack();
    claim.guarded = protect_pages(bytes);
  }
  claims_.emplace(bytes.begin, std::move(claim));
}

// Returns false if the transfer cannot share the claim, which has then had its last check.
bool HostGuard::join(const std::shared_ptr<Transfer>& transfer, Claims::value_type& entry) {
  Claim& claim = entry.second;
  const bool waits_for_bytes = claim.unfilled() && (!transfer->fills_host || transfer->shares_map);
  if (!waits_for_bytes && (open_and_check(entry) != Found::intact || transfer->fills_host)) {
    return false;
  }
  if (claim.copy) transfer->shared.push_back({claim.copy, {entry.first, claim.end}});
  if (claim.owners.size() == most_owners) {
    const auto oldest = std::ranges::find(claim.owners, false, &Transfer::fills_host);
    if (oldest != claim.owners.end()) claim.owners.erase(oldest);
  }
  claim.owners.push_back(transfer);
  return true;
}

HostGuard::Found HostGuard::open_and_check(Claims::value_type& entry) {
  Claim& claim = entry.second;
  const trace::ByteRange bytes{entry.first, claim.end};
  Transfer& reported_owner = claim.reported_owner();
  if (claim.out_of_scope || !is_mapped(bytes)) {
    const trace::SiteId site = claim.out_of_scope ? incidents_.present_site() : trace::none;
    report(reported_owner, trace::IncidentKind::host_freed, bytes, site);
    return Found::gone;
  }
  if (std::exchange(claim.guarded, false)) unprotect_pages(bytes);
  if (!claim.copy || (reported_owner.quiet && claim.unfilled())) return Found::intact;
  if (reported_owner.read_map && reported_owner.reported) return Found::changed;
  const trace::ByteRange changed =
      changed_bytes(bytes, claim.unfilled() ? nullptr : claim.copy->at(bytes.begin));
  if (changed.empty()) return Found::intact;
  if (!reported_owner.quiet) report(reported_owner, trace::IncidentKind::host_changed, changed);
  return Found::changed;
}

// Returns whether the claim lives on for its other owners.
bool HostGuard::leave(const Transfer& transfer, Claims::value_type& entry) {
  Claim& claim = entry.second;
  if (transfer.fills_host) {
    if (open_and_check(entry) == Found::gone || !transfer.ran || !claim.copy) return false;
    std::memcpy(pointer_to(entry.first), claim.copy->at(entry.first), claim.end - entry.first);
  } else if (!claim.unfilled() && open_and_check(entry) != Found::intact) {
    return false;
  }
  // Maps of the same bytes fetch the same values, so one delivers for all.
  std::erase_if(claim.owners, [&](const auto& owner) {
    return owner.get() == &transfer || (transfer.fills_host && owner->fills_host);
  });
  return !claim.owners.empty();
}

void HostGuard::release(const Transfer& transfer) {
  note_stack_use(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
  const InsideWatcher inside(mutex_, inside_guard);
  const auto is_it = [&](const auto& owner) { return owner.get() == &transfer; };
  for (std::uint64_t i = 0; i < transfer.host.runs(); ++i) {
    const trace::ByteRange run = transfer.host.run(i);
    for (auto claim = first_past(run.begin); claim != claims_.end() && claim->first < run.end;) {
      const bool stays =
          std::ranges::none_of(claim->second.owners, is_it) || leave(transfer, *claim);
      claim = stays ? std::next(claim) : claims_.erase(claim);
    }
  }
  if (!claims_.empty()) return;
  set_trap(Watcher::transfers, nullptr);
  stop_using_signal_stacks();
}

bool HostGuard::owns_any(trace::ByteRange bytes) {
  const InsideWatcher inside(mutex_, inside_guard);
  const auto claim = first_past(bytes.begin);
  return claim != claims_.end() && claim->first < bytes.end;
}

void HostGuard::report(Transfer& transfer, trace::IncidentKind kind, trace::ByteRange bytes,
                       trace::SiteId site) {
  if (std::exchange(transfer.reported, true)) return;
  if (transfer.read_map) {
    if (kind != trace::IncidentKind::host_changed) return;
    kind = trace::IncidentKind::read_map_written;
  }
  const std::uint64_t base = transfer.host.offset;
  incidents_.add({.kind = kind,
                  .site = site,
                  .command = transfer.id,
                  .bytes = {bytes.begin - base, bytes.end - base}});
}

void HostGuard::record_incidents() {
  const InsideWatcher inside(mutex_, inside_guard);
  incidents_.record();
}

bool HostGuard::trap(trace::ByteRange bytes, Touch touch) {
  if (touch == Touch::stack_use) return the_guard->note_stack_use(bytes.begin);
  return !inside_guard && the_guard->caught(bytes, touch == Touch::free);
}

// A stack that grows into a claim shows that a local array's function has returned. The thread may
// be inside malloc, so the report, which allocates, is left to `open_and_check`. Returns whether
// the claim was protected.
bool HostGuard::note_stack_use(std::uint64_t address) {
  std::optional<InsideWatcher> inside;  // The guard's own frames may be what reached the claim.
  if (!inside_guard) inside.emplace(mutex_, inside_guard);
  const auto found = first_past(address);
  if (found == claims_.end() || found->first > address) return false;
  Claim& claim = found->second;
  claim.out_of_scope = true;
  return std::exchange(claim.guarded, false) && unprotect_pages({found->first, claim.end});
}

bool HostGuard::caught(trace::ByteRange bytes, bool freed) {
  const InsideWatcher inside(mutex_, inside_guard);
  const std::size_t earlier = incidents_.size();
  bool ours = false;
  for (auto claim = first_past(bytes.begin); claim != claims_.end() && claim->first < bytes.end;) {
    Transfer& owner = claim->second.reported_owner();
    // The host may read a source, and a change to it is found by comparing.
    if (freed || (claim->second.unfilled() && !owner.quiet && !claim->second.out_of_scope)) {
      ours = true;
      const trace::ByteRange owned{claim->first, claim->second.end};
      if (std::exchange(claim->second.guarded, false)) unprotect_pages(owned);
      report(owner, freed ? trace::IncidentKind::host_freed : trace::IncidentKind::host_touched,
             owned);
    }
    // Nothing may be delivered into memory that the allocator has taken back.
    claim = freed ? claims_.erase(claim) : std::next(claim);
  }
  incidents_.record_from_trap(earlier);
  return ours;
}

}  // namespace overlap::runtime
