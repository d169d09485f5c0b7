#include "runtime/sim/unmapped_memory.hpp"

#include <pthread.h>

#include <utility>

#include "runtime/record/activity.hpp"
#include "runtime/record/memory_table.hpp"

namespace overlap::runtime {

namespace {

// Every command has to unprotect them all.
constexpr std::size_t most_svm_areas = 64;
// A process has a limited number of mappings, and an area that is partly open takes three.
constexpr std::size_t most_bounded_areas = 4096;

UnmappedMemory* the_unmapped_memory = nullptr;
thread_local bool inside_unmapped_memory __attribute__((tls_model("initial-exec"))) = false;

}  // namespace

UnmappedMemory::UnmappedMemory(Recorder& recorder) : recorder_(recorder), incidents_(recorder) {
  the_unmapped_memory = this;
  // A thread that a forked child did not inherit may hold the mutex.
  pthread_atfork(nullptr, nullptr, [] { set_trap(Watcher::unmapped_memory, nullptr); });
}

UnmappedMemory::Area* UnmappedMemory::find(std::uint64_t address) {
  const auto found = areas_.upper_bound(address);
  return found != areas_.end() && found->second.pages.begin <= address ? &found->second : nullptr;
}

void UnmappedMemory::add_buffer(trace::ByteRange bytes, bool checks_bounds) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  const trace::ByteRange pages = enclosing_pages(bytes);
  set_trap(Watcher::unmapped_memory, trap);
  const bool bounded = checks_bounds && areas_.size() < most_bounded_areas && protect_pages(pages);
  areas_[pages.end] = {.pages = pages, .opened = bounded ? trace::ByteRange{} : pages};
}

void* UnmappedMemory::allocate_svm(std::size_t size,
                                   const std::function<void*(std::size_t)>& allocate) {
  const std::uint64_t padded = page_ceiling(size) + page_ceiling(1);
  const bool can_watch = svm_.size() < most_svm_areas && size > 0 && padded > size;
  void* const block = can_watch ? allocate(padded) : nullptr;
  if (block == nullptr) {
    void* const plain = allocate(size);
    if (plain != nullptr) {
      recorder_.unwatched(
          "Use of shared virtual memory with no map, beyond 64 allocations at a time.",
          recorder_.site());
    }
    return plain;
  }
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  const std::uint64_t first = page_ceiling(address_of(block));
  const trace::ByteRange pages = enclosing_pages({first, first + size});
  areas_[pages.end] = {.pages = pages, .svm_block = block, .watched = pages, .opened = pages};
  svm_.insert(pages.end);
  to_protect_.insert(pages.end);
  return pointer_to(first);
}

void* UnmappedMemory::driver_pointer(void* pointer) {
  const Area* area = find(address_of(pointer));
  return area != nullptr && area->svm_block != nullptr ? area->svm_block : pointer;
}

void UnmappedMemory::remove(std::uint64_t address) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  Area* area = find(address);
  if (area == nullptr) return;
  unprotect(*area);
  const std::uint64_t key = area->pages.end;
  svm_.erase(key);
  to_protect_.erase(key);
  areas_.erase(key);
  if (areas_.empty()) set_trap(Watcher::unmapped_memory, nullptr);
}

void UnmappedMemory::stop_watching(std::uint64_t address) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  if (Area* area = find(address)) {
    area->stopped = true;
    unprotect(*area);
    open(*area, area->pages);
  }
}

void UnmappedMemory::note_map(trace::ByteRange bytes, trace::CommandId map) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  Area* area = find(bytes.begin);
  if (area == nullptr) return;
  unprotect(*area);
  if (area->svm_block == nullptr && area->maps == 0) area->watched = {};
  area->watched = area->watched.hull(enclosing_pages(bytes));
  open(*area, area->watched);
  area->last_map = map;
  ++area->maps;
}

void UnmappedMemory::note_unmap(std::uint64_t address, trace::CommandId unmap) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  Area* area = find(address);
  if (area == nullptr || area->maps == 0) return;
  area->last_unmap = unmap;
  if (--area->maps == 0) to_protect_.insert(area->pages.end);
}

void UnmappedMemory::note_transfer(trace::ByteRange bytes, trace::SiteId site) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  Area* area = find(bytes.begin);
  if (area == nullptr) return;
  check_bounds(*area, bytes, true, site);
  // A command may use SVM that is not mapped.
  if (area->svm_block == nullptr && area->maps == 0 && !area->stopped) report(*area, site);
  unprotect(*area);
}

void UnmappedMemory::note_transfer_end(trace::ByteRange bytes) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  if (const Area* area = find(bytes.begin)) to_protect_.insert(area->pages.end);
}

void UnmappedMemory::unprotect_svm() {
  if (svm_.empty()) return;
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  for (const std::uint64_t key : svm_) unprotect(areas_[key]);
}

void UnmappedMemory::unprotect(Area& area) {
  if (!std::exchange(area.is_protected, false)) return;
  unprotect_pages(area.watched);
  to_protect_.insert(area.pages.end);
}

// The pages that were open already are left alone, because a transfer may have protected them.
void UnmappedMemory::open(Area& area, trace::ByteRange pages) {
  const trace::ByteRange old =
      area.opened.empty() ? trace::ByteRange{pages.end, pages.end} : area.opened;
  area.opened = area.opened.hull(pages);
  unprotect_whole_pages({area.opened.begin, old.begin});
  unprotect_whole_pages({old.end, area.opened.end});
}

void UnmappedMemory::protect(const std::function<bool(trace::ByteRange)>& is_in_use) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  incidents_.record();
  for (const std::uint64_t key : std::exchange(to_protect_, {})) {
    Area& area = areas_[key];
    if (area.maps > 0 || area.stopped || is_in_use(area.pages)) continue;
    set_trap(Watcher::unmapped_memory, trap);
    area.is_protected = protect_pages(area.watched);
  }
}

void UnmappedMemory::check_bounds(Area& area, trace::ByteRange bytes, bool by_program,
                                  trace::SiteId site) {
  if (area.opened.hull(bytes.common(area.pages)) == area.opened) return;
  open(area, area.pages);
  if (!by_program || area.last_map == trace::none) return;
  incidents_.add(
      {.kind = trace::IncidentKind::outside_map_touched, .site = site, .command = area.last_map});
}

void UnmappedMemory::report(Area& area, trace::SiteId site) {
  area.stopped = true;
  incidents_.add(
      {.kind = trace::IncidentKind::unmapped_touched, .site = site, .command = area.last_unmap});
}

bool UnmappedMemory::trap(trace::ByteRange bytes, Touch touch) {
  return touch != Touch::free && !inside_unmapped_memory && the_unmapped_memory->caught(bytes);
}

bool UnmappedMemory::caught(trace::ByteRange bytes) {
  const InsideWatcher inside(mutex_, inside_unmapped_memory);
  Area* area = find(bytes.begin);
  if (area == nullptr) return false;
  const std::size_t earlier = incidents_.size();
  // The driver may read it too, for instance to fill a new buffer.
  const bool by_program = current_activity() == Activity::program;
  check_bounds(*area, bytes, by_program, trace::none);
  if (area->is_protected && by_program) report(*area, trace::none);
  unprotect(*area);
  incidents_.record_from_trap(earlier);
  return true;
}

}  // namespace overlap::runtime
