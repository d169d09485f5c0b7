#include "runtime/sim/executor.hpp"

#include <set>
#include <utility>

#include "runtime/sim/access_flags.hpp"
#include "runtime/sim/pages.hpp"
#include "runtime/sim/uninitialized.hpp"

namespace overlap::runtime {
namespace {

using trace::CommandKind;

// A buffer that the device never used has its bytes in the shadow already, or on their way there.
bool moves_host_bytes(const Request& request) {
  const trace::Command& command = request.command;
  const bool map_of_nothing = command.kind == CommandKind::map && command.blocking &&
                              command.amount == 0 && request.overlapped_maps.empty();
  return request.host.width > 0 && !map_of_nothing;
}

bool is_upload_or_download(CommandKind kind) {
  return kind == CommandKind::upload || kind == CommandKind::download;
}

// The caller of a blocking command cannot touch its memory too early, but a callback can.
std::shared_ptr<Transfer> transfer_for(trace::CommandId id, const Request& request,
                                       bool watches_callbacks) {
  const CommandKind kind = request.command.kind;
  return std::make_shared<Transfer>(Transfer{
      .id = id,
      .host = request.host,
      .fills_host = kind == CommandKind::download || kind == CommandKind::map,
      .quiet = request.command.blocking && !(watches_callbacks && is_upload_or_download(kind)),
      .copy = request.invalidates ? nullptr : HostCopy::of(request.host.bounds())});
}

}  // namespace

void Executor::add_buffer(const Storage& storage, const DeviceMemory& memory) {
  buffers_[storage.id] = {storage.buffer.size, memory.pages, address_of(storage.host_ptr)};
  if (thorough_ && storage.host_ptr != nullptr && memory.pages) {
    host_pointers_.add(storage, memory.pages);
  }
}

void Executor::release_buffer(trace::BufferId id) {
  host_pointers_.remove(id);
  forget_read_maps(id);
  const Buffer buffer = buffers_.extract(id).mapped();
  if (buffer.shadow.empty()) return;
  unmapped_.remove(buffer.shadow.begin);
  // Another buffer may get this address before an unmap that waits for a user event is free to run.
  for (auto& entry : pending_) {
    std::uint64_t& pointer = entry.second.mapped_pointer;
    if (buffer.shadow.begin <= pointer && pointer < buffer.shadow.end) pointer = 0;
  }
  released_shadows_.push_back(buffer.shadow);
}

std::vector<trace::CommandId> Executor::users_of(trace::BufferId buffer,
                                                 trace::ByteRange bytes) const {
  const auto uses = [&](const trace::Access& access) {
    return access.buffer == buffer && !access.region.bounds().common(bytes).empty();
  };
  std::vector<trace::CommandId> users;
  for (const auto& [id, pending] : pending_) {
    if (std::ranges::any_of(pending.accesses, uses)) users.push_back(id);
  }
  std::ranges::sort(users);
  return users;
}

std::uint64_t Executor::host_address_of(trace::BufferId id) {
  Buffer& buffer = buffers_[id];
  if (buffer.host_ptr != 0) return buffer.host_ptr;
  if (!buffer.shadow.empty()) return buffer.shadow.begin;
  // The host may use a whole pitch for each row or slice of a mapped image, even beyond the image's
  // end. After a buffer, one more page reveals an overrun of a map.
  const bool is_image = !buffer.pages;
  const std::uint64_t size = buffer.size + (is_image ? buffer.size : page_ceiling(1));
  const std::uint64_t address = map_pages(size);
  if (address == 0) return 0;
  buffer.shadow = {address, address + size};
  if (is_thorough()) unmapped_.add_buffer(buffer.shadow, !is_image);
  return address;
}

void Executor::share_mapped_bytes(trace::CommandId map) {
  const auto found = pending_.find(map);
  if (found == pending_.end() || found->second.claimed) return;
  Transfer* transfer = found->second.transfer.get();
  if (transfer != nullptr && transfer->copy) transfer->quiet = transfer->shares_map = true;
}

cl_int Executor::submit_gated(Request& request, Pending& pending) {
  cl_int error = CL_SUCCESS;
  pending.gate = loader_.clCreateUserEvent(request.context, &error);
  if (error != CL_SUCCESS) return error;
  Submission gated{1, &pending.gate, nullptr, request.submission.host};
  const bool plain = is_upload_or_download(request.command.kind);
  if (plain && pending.transfer && pending.transfer->copy && gated.host != nullptr) {
    gated.host = pending.transfer->copy->at(address_of(gated.host));
  }
  error = request.submit(gated);
  if (error != CL_SUCCESS) {
    loader_.clReleaseEvent(pending.gate);
    return error;
  }
  request.submission.event = pending.event = gated.event;
  if (pending.event == pending.gate) loader_.clRetainCommandQueue(pending.queue = request.queue);
  if (!plain) pending.mapped = static_cast<char*>(gated.host);
  return CL_SUCCESS;
}

void Executor::copy_host_pointer_memory(trace::CommandId id, Pending& pending) {
  for (const trace::Access& access : pending.accesses) {
    const std::uint64_t base = buffers_[access.buffer].host_ptr;
    if (base == 0) continue;
    const trace::Region host{base + access.region.offset,
                             std::min(access.region.width, most_compared)};
    if (auto copy = HostCopy::of(host.bounds())) {
      pending.host_pointer_copies.push_back(
          std::make_shared<Transfer>(Transfer{.id = id, .host = host, .copy = std::move(copy)}));
    }
  }
}

void Executor::prepare_checks(trace::CommandId id, const Request& request, Pending& pending) {
  const trace::Command& command = request.command;
  for (const trace::Access& access : command.accesses) {
    if (access.buffer != trace::host_memory)
      pending.buffers[access.buffer] = buffers_[access.buffer].pages;
  }
  pending.arguments = request.arguments;
  pending.site = request.site;
  if (pending.transfer && pending.transfer->fills_host && !pending.transfer->quiet) {
    pending.transfer->site = request.site;
  }
  host_pointers_.enqueued(id, command);
  end_read_map(command.map);
  // One of the maps that share the bytes may be for writing.
  for (const trace::CommandId other : request.overlapped_maps) end_read_map(other);
  if (command.kind == CommandKind::map && !command.maps_to_write &&
      request.overlapped_maps.empty()) {
    read_maps_[id] = {
        command.accesses.front().buffer,
        std::make_shared<Transfer>(Transfer{.id = id, .host = request.host, .read_map = true})};
  }
  note_gaps(request, pending);
}

void Executor::track_maps(trace::CommandId id, const Request& request, Pending& pending) {
  pending.mapped_pointer = request.mapped_pointer;
  pending.maps_svm = request.maps_svm;
  if (request.host.width == 0 || pending.kind == CommandKind::unmap) return;
  if (pending.kind != CommandKind::map)
    return unmapped_.note_transfer(request.host.bounds(), request.site);
  unmapped_.note_map(request.host.bounds(), id);
}

void Executor::note_gaps(const Request& request, const Pending& pending) {
  if (pending.kind != CommandKind::kernel && pending.kind != CommandKind::copy) return;
  for (const trace::Access& access : pending.accesses) {
    const Buffer& buffer = buffers_[access.buffer];
    if (buffer.host_ptr != 0 && access.region.width > most_compared) {
      recorder_.unwatched(
          "Changes by the host to a CL_MEM_USE_HOST_PTR buffer's memory, after the first 256 KiB "
          "that a command uses.",
          request.site);
    }
    if (pending.kind != CommandKind::kernel) continue;
    if (!buffer.pages) {
      recorder_.unwatched(
          "Which pixels of an image a kernel uses, and whether they were ever written.",
          request.site);
    } else if (!buffer.pages->has_guard_pages()) {
      recorder_.unwatched(
          "Overruns of a buffer that got no guard pages, because too many others were alive.",
          request.site);
    }
  }
}

void Executor::end_read_map(trace::CommandId map) {
  const auto entry = read_maps_.extract(map);
  if (entry && entry.mapped().view->copy) guard_.release(*entry.mapped().view);
}

// With no unmap, the memory may be gone already, so it is not compared.
void Executor::forget_read_maps(trace::BufferId buffer) {
  for (auto next = read_maps_.begin(); next != read_maps_.end();) {
    auto& [id, map] = *next++;
    if (buffer != trace::none && map.buffer != buffer) continue;
    map.view->reported = true;
    end_read_map(id);
  }
}

cl_int Executor::prepare(trace::CommandId id, Request& request, bool callbacks_may_run) {
  const trace::Command& command = request.command;
  const bool map = command.kind == CommandKind::map;
  if (map) {
    const std::uint64_t shadow = host_address_of(command.accesses.front().buffer);
    if (shadow == 0) return CL_MAP_FAILURE;
    request.host.offset += shadow;
  }
  Pending pending{.accesses = command.accesses,
                  .transfer = moves_host_bytes(request)
                                  ? transfer_for(id, request, thorough_ && callbacks_may_run)
                                  : nullptr,
                  .kind = command.kind,
                  .map = command.map};
  if (const cl_int error = submit_gated(request, pending); error != CL_SUCCESS) return error;
  // Checked last, so that an invalid size gets the CPU runtime's error. The gate is never opened.
  if (pending.transfer && !pending.transfer->copy && !request.invalidates) {
    return CL_OUT_OF_HOST_MEMORY;
  }
  if (map) {
    if (pending.transfer) {
      pending.transfer->maps_host_pointer = buffers_[command.accesses.front().buffer].host_ptr != 0;
    }
    request.driver_pointer = pending.mapped;
    request.submission.host = pointer_to(request.host.offset);
  }
  for (const BufferArgument& argument : request.arguments) {
    pending.buffers[argument.buffer] = buffers_[argument.buffer].pages;
  }
  if (command.kind == CommandKind::kernel || command.kind == CommandKind::copy) {
    copy_host_pointer_memory(id, pending);
  }
  if (is_thorough()) track_maps(id, request, pending);
  if (thorough_) prepare_checks(id, request, pending);
  if (command.event_taken || command.blocking) loader_.clRetainEvent(pending.event);
  pending_.emplace(id, std::move(pending));
  for (const trace::CommandId other : request.overlapped_maps) {
    share_mapped_bytes(other);
    share_mapped_bytes(id);
  }
  return CL_SUCCESS;
}

void Executor::claim(trace::CommandId id) {
  const auto found = pending_.find(id);
  if (found == pending_.end()) return;
  Pending& pending = found->second;
  if (pending.kind == CommandKind::unmap) unmapped_.note_unmap(pending.mapped_pointer, id);
  if (!guarding_) return;
  if (pending.transfer && pending.transfer->site != trace::none && !pending.transfer->quiet) {
    partial_pages_.add(*pending.transfer);
    // A thread that spins on the destination stops at the poison, so it must be watched by then.
    guard_.claim(pending.transfer, [this] { partial_pages_.share(); });
  } else if (pending.transfer) {
    guard_.claim(pending.transfer);
  }
  for (const auto& copy : pending.host_pointer_copies) guard_.claim(copy);
  pending.claimed = true;
}

void Executor::open_gate(Pending& pending) {
  if (pending.ran) return;
  Transfer* transfer = pending.transfer.get();
  if (transfer != nullptr) {
    if (!std::exchange(pending.claimed, true)) {
      transfer->quiet = true;
      guard_.claim(pending.transfer);
    }
    transfer->before_run(pending.mapped);
    if (!guarding_ && !transfer->fills_host) guard_.release(*transfer);
  }
  loader_.clSetUserEventStatus(pending.gate, CL_COMPLETE);
  loader_.clWaitForEvents(1, &pending.event);
  if (transfer != nullptr) transfer->after_run(pending.mapped);
  pending.ran = true;
}

void Executor::run_watched(trace::CommandId id, Pending& pending) {
  const bool kernel = pending.kind == CommandKind::kernel && !pending.buffers.empty();
  std::vector<BufferUse> uses;
  if (kernel) {
    uses = watch_kernel(recorder_, id, pending.buffers, pending.arguments, pending.accesses,
                        [&] { open_gate(pending); });
  } else {
    open_gate(pending);
  }
  if (!thorough_) return;
  if (kernel) {
    check_kernel_inputs(recorder_, id, pending.buffers, pending.arguments, uses);
    check_access_flags(recorder_, id, pending.site, pending.arguments, uses);
  } else {
    uses = uses_of(pending.accesses);
  }
  note_writes(pending.buffers, uses);
  host_pointers_.ran(id, pending.kind, pending.transfer ? pending.transfer->host.offset : 0, uses);
}

void Executor::run(trace::CommandId id, bool terminated) {
  const auto found = pending_.find(id);
  if (found == pending_.end()) return;
  Pending& pending = found->second;
  // A terminated command's gate is never opened, because PoCL does not fail events reliably.
  if (!terminated) {
    unmapped_.unprotect_svm();
    // A faulty program's unmap can overtake its map, and the CPU runtime would not survive that.
    const auto map = pending_.find(pending.map);
    if (map != pending_.end() && !map->second.ended) open_gate(map->second);
    run_watched(id, pending);
    if (pending.maps_svm) {
      unmapped_.note_map({pending.mapped_pointer, pending.mapped_pointer + 1});
    } else if (pending.kind == CommandKind::other) {
      unmapped_.note_unmap(pending.mapped_pointer);
    }
    loader_.clReleaseEvent(pending.gate);
    loader_.clReleaseEvent(pending.event);
  }
  if (pending.queue != nullptr) loader_.clReleaseCommandQueue(pending.queue);
  pending.buffers.clear();
  pending.ended = true;
  if (!guarding_ || (!pending.transfer && pending.host_pointer_copies.empty())) hand_back(id);
}

void Executor::hand_back(trace::CommandId id) {
  const auto entry = pending_.extract(id);
  if (!entry) return;
  const Pending& pending = entry.mapped();
  partial_pages_.remove(id);
  if (pending.transfer) {
    guard_.release(*pending.transfer);
    if (is_thorough()) unmapped_.note_transfer_end(pending.transfer->host.bounds());
  }
  for (const auto& copy : pending.host_pointer_copies) guard_.release(*copy);
  if (!thorough_) return;
  host_pointers_.handed_back(pending.accesses);
  if (const auto map = read_maps_.find(id); map != read_maps_.end() && pending.ran) {
    const std::shared_ptr<Transfer>& view = map->second.view;
    view->copy = HostCopy::of(view->host.bounds());
    if (view->copy) guard_.claim(view);
  }
}

void Executor::close() {
  host_pointers_.remove_all();
  tidy();
  share_watchpoints({});
  set_watchpoints({});
}

bool Executor::is_in_use(trace::ByteRange host) {
  return guard_.owns_any(host) || std::ranges::any_of(pending_, [&](const auto& entry) {
           const auto& transfer = entry.second.transfer;
           return transfer && !transfer->host.bounds().common(host).empty();
         });
}

void Executor::tidy() {
  guard_.record_incidents();
  if (is_thorough()) {
    host_pointers_.record_incidents();
    partial_pages_.arm();
    unmapped_.protect([this](trace::ByteRange bytes) { return is_in_use(bytes); });
  }
  std::erase_if(released_shadows_, [this](trace::ByteRange bytes) {
    if (is_in_use(bytes)) return false;
    unmap_pages(bytes);
    return true;
  });
}

void Executor::stop_guarding() {
  guarding_ = thorough_ = false;
  host_pointers_.remove_all();
  forget_read_maps(trace::none);
  std::set<trace::CommandId> ended;
  for (const auto& [id, pending] : pending_) {
    if (pending.ended) ended.insert(id);
  }
  for (const trace::CommandId id : ended) hand_back(id);
}

}  // namespace overlap::runtime
