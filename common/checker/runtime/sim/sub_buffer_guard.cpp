#include "runtime/sim/sub_buffer_guard.hpp"

#include <atomic>
#include <utility>

#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

// Protecting all of a large parent would make each small launch slow.
constexpr std::uint64_t least_margin = 2 << 20;

bool is_any(const BufferArgument& /*argument*/) { return true; }
bool is_declared_writable(const BufferArgument& argument) { return !argument.read_only; }
// A kernel may cast `const` away, so only the flag rules out a write.
bool may_be_written(const BufferArgument& argument) {
  return argument.kernel_access != CL_MEM_READ_ONLY;
}

// The argument's bytes, and up to `reach` more on each side that are closer to it than to another
// argument that is `in_the_way`.
trace::ByteRange with_margins(const BufferArgument& argument, std::uint64_t reach,
                              std::span<const BufferArgument> arguments,
                              bool (*in_the_way)(const BufferArgument&)) {
  const trace::ByteRange own = argument.range;
  trace::ByteRange wide{own.begin - std::min(own.begin, reach), own.end + reach};
  for (const BufferArgument& other : arguments) {
    if (other.buffer != argument.buffer || !in_the_way(other)) continue;
    if (other.range.end > own.end) wide.end = std::min(wide.end, (own.end + other.range.begin) / 2);
    if (other.range.begin < own.begin)
      wide.begin = std::max(wide.begin, (other.range.end + own.begin) / 2);
  }
  return wide.hull(own);
}

}  // namespace

SubBufferGuard::SubBufferGuard(const KernelBuffers& buffers,
                               std::span<const BufferArgument> arguments) {
  for (const BufferArgument& argument : arguments) {
    const auto& pages = buffers.at(argument.buffer);
    if (!pages || argument.range.size() >= pages->bytes().size()) continue;
    const trace::ByteRange parent = pages->bytes();
    const trace::ByteRange guarded =
        with_margins(argument, least_margin + argument.range.size(), arguments, is_any);
    const std::uint64_t reach = argument.read_only ? 0 : page_ceiling(1);
    const trace::ByteRange compared =
        with_margins(argument, reach, arguments, is_declared_writable);
    const trace::ByteRange forbidden = with_margins(argument, reach, arguments, may_be_written);
    const trace::ByteRange after{parent.begin + argument.range.end, parent.end};
    const trace::ByteRange before{parent.begin, parent.begin + argument.range.begin};
    for (const trace::ByteRange side : {after, before}) {
      const auto on_side = [&](trace::ByteRange offsets) {
        return side.common({parent.begin + offsets.begin, parent.begin + offsets.end});
      };
      const trace::ByteRange near = on_side(compared);
      margins_.push_back({&argument,
                          whole_pages(on_side(guarded)),
                          near,
                          on_side(forbidden),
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

SubBufferGuard::Overrun SubBufferGuard::take_overrun() {
  for (const Margin& margin : margins_) unprotect_whole_pages(margin.guarded);
  // A long overrun reaches the margin of the next sub-buffer too, so the first one is named.
  const auto rank = [](const Overrun& overrun) {
    return std::pair(!overrun.certain, overrun.argument->range.begin);
  };
  Overrun first;
  for (const Margin& margin : margins_) {
    const trace::ByteRange changed = changed_bytes(margin.compared, margin.copy.data());
    if (!margin.touched && changed.empty()) continue;
    const Overrun found{margin.argument,
                        margin.touched || !changed.common(margin.forbidden).empty()};
    if (first.argument == nullptr || rank(found) < rank(first)) first = found;
  }
  return first;
}

}  // namespace overlap::runtime
