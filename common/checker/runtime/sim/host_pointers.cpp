#include "runtime/sim/host_pointers.hpp"

#include <pthread.h>

#include "runtime/sim/stacks.hpp"

namespace overlap::runtime {
namespace {

// Every call of free looks through them.
constexpr std::size_t most_stale = 64;
constexpr trace::ByteRange all_memory{0, UINT64_MAX};

HostPointers* the_host_pointers = nullptr;
thread_local bool inside_host_pointers __attribute__((tls_model("initial-exec"))) = false;

}  // namespace

HostPointers::HostPointers(Recorder& recorder, HostGuard& guard)
    : recorder_(recorder), guard_(guard), incidents_(recorder) {
  the_host_pointers = this;
  pthread_atfork([] { the_host_pointers->stop_watching(all_memory); }, nullptr, nullptr);
}

trace::ByteRange HostPointers::Buffer::differences(trace::ByteRange bytes) const {
  const trace::ByteRange found =
      changed_bytes(on_host(bytes), pointer_to(pages->bytes().begin + bytes.begin));
  return found.empty() ? found : trace::ByteRange{found.begin - host, found.end - host};
}

void HostPointers::add(const Storage& storage, std::shared_ptr<GuardedPages> pages) {
  const std::uint64_t host = address_of(storage.host_ptr);
  // A function may return without releasing its buffer, and its callers then reuse the stack.
  buffers_[storage.id] = {.host = host,
                          .pages = std::move(pages),
                          .site = storage.buffer.site,
                          .protectable = !is_on_this_stack(host)};
}

void HostPointers::remove(trace::BufferId id) {
  const auto entry = buffers_.extract(id);
  if (entry) stop_watching(entry.mapped().on_host({0, entry.mapped().pages->bytes().size()}));
}

void HostPointers::remove_all() {
  buffers_.clear();
  stop_watching(all_memory);
}

void HostPointers::enqueued(trace::CommandId id, const trace::Command& command) {
  using enum trace::CommandKind;
  if (const auto map = open_maps_.extract(command.map); map && buffers_.contains(map.mapped())) {
    --buffers_[map.mapped()].users;
  }
  for (const trace::Access& access : command.accesses) {
    const auto found = buffers_.find(access.buffer);
    if (found == buffers_.end()) continue;
    Buffer& buffer = found->second;
    const trace::ByteRange whole{0, buffer.pages->bytes().size()};
    stop_watching(buffer.on_host(whole));
    const std::uint64_t first = access.region.offset;
    const trace::ByteRange bytes =
        access.region.bounds().common({first, first + most_compared}).common(whole);
    if ((command.kind == kernel || command.kind == copy) && buffer.users == 0 && !buffer.diverged &&
        !bytes.empty() && !guard_.owns_any(buffer.on_host(bytes)) &&
        is_mapped(buffer.on_host(bytes))) {
      buffer.reader = id;
      buffer.changed = buffer.differences(bytes);
    }
    ++buffer.users;
    if (command.kind == map) {
      open_maps_[id] = access.buffer;
      ++buffer.users;
    }
  }
}

void HostPointers::ran(trace::CommandId id, trace::CommandKind kind, std::uint64_t host,
                       std::span<const BufferUse> uses) {
  using enum trace::CommandKind;
  for (const BufferUse& use : uses) {
    const auto found = buffers_.find(use.buffer);
    if (found == buffers_.end()) continue;
    Buffer& buffer = found->second;
    if (buffer.reader == id && use.reads && !use.bytes.common(buffer.changed).empty()) {
      buffer.reader = trace::none;
      recorder_.incident({.kind = trace::IncidentKind::written_without_map,
                          .command = id,
                          .code = static_cast<std::int32_t>(use.buffer),
                          .bytes = buffer.changed});
    }
    if (kind == map || kind == unmap || host == buffer.host + use.bytes.begin) {
      buffer.unfetched = {};
      if (use.bytes.size() == buffer.pages->bytes().size()) buffer.diverged = false;
    } else if (use.writes) {
      buffer.diverged = true;
      if (!use.certain || kind == upload || kind == other) continue;
      buffer.writer = id;
      buffer.unfetched = buffer.unfetched.hull(use.bytes).common({0, buffer.pages->bytes().size()});
    }
  }
}

void HostPointers::handed_back(std::span<const trace::Access> accesses) {
  for (const trace::Access& access : accesses) {
    const auto found = buffers_.find(access.buffer);
    if (found == buffers_.end()) continue;
    if (--found->second.users == 0 && !found->second.unfetched.empty())
      watch(found->first, found->second);
  }
}

void HostPointers::watch(trace::BufferId id, const Buffer& buffer) {
  const trace::ByteRange bytes = buffer.on_host(buffer.unfetched);
  // Where watchpoints do not work, a debugger may be attached, and it would stop at every fault.
  const bool can =
      buffer.protectable && watchpoints_work() && !guard_.owns_any(bytes) && is_mapped(bytes);
  if (!can || whole_pages(bytes) != bytes) {
    recorder_.unwatched(
        "Reads with no map in some of a CL_MEM_USE_HOST_PTR buffer's memory, such as the pages "
        "that it only partly covers.",
        buffer.site);
  }
  if (!can) return;
  const InsideWatcher inside(mutex_, inside_host_pointers);
  drop_stale(bytes);
  if (stale_.size() == most_stale) drop_stale(stale_.front().bytes());
  stale_.push_back({id, buffer});
  set_trap(Watcher::host_pointers, trap);
  protect_pages(bytes);
}

void HostPointers::stop_watching(trace::ByteRange host) {
  const InsideWatcher inside(mutex_, inside_host_pointers);
  drop_stale(host);
}

void HostPointers::drop_stale(trace::ByteRange host) {
  std::erase_if(stale_, [&](const Stale& stale) {
    if (stale.bytes().common(host).empty()) return false;
    if (stale.watched) unprotect_whole_pages(stale.bytes());
    return true;
  });
  if (stale_.empty()) set_trap(Watcher::host_pointers, nullptr);
}

void HostPointers::record_incidents() {
  const InsideWatcher inside(mutex_, inside_host_pointers);
  incidents_.record();
}

bool HostPointers::trap(trace::ByteRange bytes, Touch touch) {
  return !inside_host_pointers && the_host_pointers->caught(bytes, touch);
}

bool HostPointers::caught(trace::ByteRange bytes, Touch touch) {
  const InsideWatcher inside(mutex_, inside_host_pointers);
  if (touch == Touch::free) {
    drop_stale(bytes);
    return false;
  }
  bool ours = false;
  const std::size_t earlier = incidents_.size();
  // An entry stays after its watch ends, because another thread's fault may be on its way.
  for (Stale& stale : stale_) {
    const trace::ByteRange touched = stale.bytes().common(bytes);
    if (touched.empty()) continue;
    ours = true;
    if (!stale.watched) continue;
    if (touch == Touch::read) {
      // The host may read what no kernel changed. A fault gives only the first byte of a number.
      unprotect_pages(touched);
      const std::uint64_t host = stale.buffer.host;
      const trace::ByteRange numbers{touched.begin - host, (touched.end - host + 3) / 4 * 4};
      const trace::ByteRange on_opened_pages{0, page_ceiling(touched.end) - host};
      const trace::ByteRange old =
          stale.buffer.differences(numbers.common(stale.buffer.unfetched).common(on_opened_pages));
      if (old.empty()) continue;
      incidents_.add({.kind = trace::IncidentKind::read_without_map,
                      .command = stale.buffer.writer,
                      .code = static_cast<std::int32_t>(stale.id),
                      .bytes = old});
    }
    stale.watched = false;
    unprotect_whole_pages(stale.bytes());
  }
  incidents_.record_from_trap(earlier);
  return ours;
}

}  // namespace overlap::runtime
