#include "runtime/sim/guarded_pages.hpp"

#include <sys/resource.h>

#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

// Guard pages use only address space. The one after the buffer is long enough for a launch whose
// size is a count of bytes instead of elements, or the whole job instead of a chunk.
constexpr std::uint64_t guard_before = 2 << 20;
constexpr std::uint64_t least_guard_after = 64 << 20;
constexpr std::uint64_t sizes_after = 8;
// A process has a limited number of mappings, so further buffers get no guard pages.
constexpr int most_guarded = 4096;

std::atomic<int> buffers_alive{0};

// Under `ulimit -v`, most of the address space must be left to the program.
bool has_room_for(std::uint64_t total) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return buffers_alive < most_guarded && total <= limit.rlim_cur / 4 / (buffers_alive + 1);
}

}  // namespace

std::shared_ptr<GuardedPages> GuardedPages::make(std::uint64_t size) {
  const std::uint64_t pages = page_ceiling(size);
  const std::uint64_t total = guard_before + pages + least_guard_after + sizes_after * pages;
  const bool guarded = has_room_for(total) && pages >= size && total / sizes_after > pages;
  if (const std::uint64_t base = guarded ? map_pages(total, false) : 0) {
    const trace::ByteRange bytes{base + guard_before, base + guard_before + size};
    if (unprotect_pages(bytes)) {
      prefer_huge_pages(bytes);
      return std::make_shared<GuardedPages>(bytes, trace::ByteRange{base, base + total});
    }
    unmap_pages({base, base + total});
  }
  const std::uint64_t base = map_pages(size);
  if (base == 0) return nullptr;
  return std::make_shared<GuardedPages>(trace::ByteRange{base, base + size},
                                        trace::ByteRange{base, base + pages});
}

GuardedPages::GuardedPages(trace::ByteRange bytes, trace::ByteRange all)
    : bytes_(bytes), all_(all) {
  ++buffers_alive;
  fill_with_poison(slack());
}

GuardedPages::~GuardedPages() {
  unmap_pages(all_);
  --buffers_alive;
}

trace::ByteRange GuardedPages::slack() const { return {bytes_.end, page_ceiling(bytes_.end)}; }

bool GuardedPages::caught(std::uint64_t address) {
  const bool early = address < bytes_.begin;
  const trace::ByteRange side = early ? before() : after();
  if (address < side.begin || address >= side.end) return false;
  (early ? touched_before_ : touched_after_) = true;
  return unprotect_pages(side);
}

std::optional<std::uint64_t> GuardedPages::take_overrun() {
  const bool early = touched_before_.exchange(false);
  const bool late = touched_after_.exchange(false) || !holds_only_poison(slack());
  if (!early && !late) return std::nullopt;
  protect_pages(before());
  protect_pages(after());
  fill_with_poison(slack());
  return late ? bytes_.size() : 0;
}

}  // namespace overlap::runtime
