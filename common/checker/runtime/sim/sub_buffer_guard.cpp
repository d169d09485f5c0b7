#include "runtime/sim/sub_buffer_guard.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

// Protecting all of a large parent would make each small launch slow.
constexpr std::uint64_t least_margin = 2 << 20;

// The argument's bytes, and up to `reach` more on each side that are closer to it than to another
// argument. With `only_writable`, arguments that the kernel may only read are not in the way.
trace::ByteRange with_margins(const BufferArgument& argument, std::uint64_t reach,
                              std::span<const BufferArgument> arguments, bool only_writable) {
  const trace::ByteRange own = argument.range;
  trace::ByteRange wide{own.begin - std::min(own.begin, reach), own.end + reach};
  for (const BufferArgument& other : arguments) {
    if (other.buffer != argument.buffer || (only_writable && other.read_only)) continue;
    if (other.range.end > own.end) wide.end = std::min(wide.end, (own.end + other.range.begin) / 2);
    if (other.range.begin < own.begin)
      wide.begin = std::max(wide.begin, (other.range.end + own.begin) / 2);
  }
  return wide.hull(own);
}

}  // namespace

SubBufferGuard::SubBufferGuard(const KernelBuffers& buffers,
                               std::span<const BufferArgument> arguments)
    : arguments_(arguments) {
  for (const BufferArgument& argument : arguments) {
    const auto& pages = buffers.at(argument.buffer);
    if (!pages || argument.range.size() >= pages->bytes().size()) continue;
    const trace::ByteRange parent = pages->bytes();
    const trace::ByteRange guarded =
        with_margins(argument, least_margin + argument.range.size(), arguments, false);
    const trace::ByteRange compared =
        with_margins(argument, argument.read_only ? 0 : page_ceiling(1), arguments, true);
    const trace::ByteRange after{parent.begin + argument.range.end, parent.end};
    const trace::ByteRange before{parent.begin, parent.begin + argument.range.begin};
    for (const trace::ByteRange side : {after, before}) {
      const auto on_side = [&](trace::ByteRange offsets) {
        return side.common({parent.begin + offsets.begin, parent.begin + offsets.end});
      };
      const trace::ByteRange near = on_side(compared);
      margins_.push_back({&argument,
                          parent.begin,
                          whole_pages(on_side(guarded)),
                          near,
                          {pointer_to(near.begin), near.size()}});
    }
  }
  for (const Margin& margin : margins_) protect_pages(margin.guarded);
}

bool SubBufferGuard::caught(std::uint64_t address) {
  for (Margin& margin : margins_) {
    if (address < margin.guarded.begin || address >= margin.guarded.end) continue;
    std::atomic_ref(margin.touched) = true;
    return unprotect_pages(margin.guarded);
  }
  return false;
}

// A kernel may cast `const` away, so only CL_MEM_READ_ONLY or `constant` rules out a write.
bool SubBufferGuard::may_write(const Margin& margin, std::uint64_t address) const {
  const std::uint64_t offset = address - margin.parent;
  return std::ranges::any_of(arguments_, [&](const BufferArgument& other) {
    return other.buffer == margin.argument->buffer && other.kernel_access != CL_MEM_READ_ONLY &&
           !other.constant_memory && other.range.begin <= offset && offset < other.range.end;
  });
}

SubBufferGuard::Overrun SubBufferGuard::take_overrun() {
  for (const Margin& margin : margins_) unprotect_whole_pages(margin.guarded);
  // The first argument with a certain overrun, and the first with one that a cast could explain.
  // A long overrun reaches the margins of later sub-buffers too.
  const BufferArgument* certain = nullptr;
  const BufferArgument* possible = nullptr;
  std::vector<const BufferArgument*> changed_before;
  for (const Margin& margin : margins_) {
    const trace::ByteRange changed = changed_bytes(margin.compared, margin.copy.data());
    if (!margin.touched && changed.empty()) continue;
    if (margin.compared.end == margin.parent + margin.argument->range.begin)
      changed_before.push_back(margin.argument);
    const bool explained =
        !margin.touched && may_write(margin, changed.begin) && may_write(margin, changed.end - 1);
    const BufferArgument*& first = explained ? possible : certain;
    if (first == nullptr || margin.argument->range.begin < first->range.begin)
      first = margin.argument;
  }
  if (certain == nullptr) return {possible, false};
  if (possible == nullptr) return {certain, true};
  // Another argument's overrun has probably run through this one, if this one is `const`, or if the
  // other comes first and the bytes just before this one have changed.
  const bool run_through = certain->read_only || (possible->range.begin < certain->range.begin &&
                                                  std::ranges::count(changed_before, certain) > 0);
  return {run_through ? possible : certain, true};
}

}  // namespace overlap::runtime
