#include "runtime/sim/kernel_watch.hpp"

#include "runtime/sim/pages.hpp"
#include "runtime/sim/sub_buffer_guard.hpp"

namespace overlap::runtime {
namespace {

std::pair<std::vector<trace::Access>, std::vector<BufferUse>> run_trapped(
    const KernelBuffers& buffers, SubBufferGuard& sub_buffers,
    const std::vector<trace::Access>& accesses, const std::function<void()>& run) {
  std::vector<Footprint::Watched> watched;
  for (const trace::Access& access : accesses) {
    const auto& pages = buffers.at(access.buffer);
    watched.push_back({access, pages ? pages->bytes().begin : 0});
  }
  const Footprint footprint(watched);
  const auto trap = [&](std::uint64_t address, bool written) {
    return footprint.caught(address, written) || sub_buffers.caught(address) ||
           std::ranges::any_of(buffers, [address](const auto& buffer) {
             return buffer.second && buffer.second->caught(address);
           });
  };
  with_kernel_trap(trap, run);
  return {footprint.accesses(), footprint.uses()};
}

}  // namespace

std::vector<BufferUse> watch_kernel(Recorder& recorder, trace::CommandId id,
                                    const KernelBuffers& buffers,
                                    std::span<const BufferArgument> arguments,
                                    const std::vector<trace::Access>& accesses,
                                    const std::function<void()>& run) {
  SubBufferGuard sub_buffers(buffers, arguments);
  auto [seen, uses] = run_trapped(buffers, sub_buffers, accesses, run);
  // A runtime that works on a copy of its own would show no touch at all.
  if (std::ranges::any_of(seen, [](const trace::Access& access) { return access.grain > 0; })) {
    recorder.add(trace::Tag::accesses_seen, id, seen);
  } else {
    uses = uses_of(accesses);
  }
  using enum trace::IncidentKind;
  const auto report = [&](trace::IncidentKind kind, trace::BufferId buffer,
                          trace::ByteRange bytes) {
    recorder.incident(
        {.kind = kind, .command = id, .code = static_cast<std::int32_t>(buffer), .bytes = bytes});
  };
  const auto [argument, certain] = sub_buffers.take_overrun();
  if (certain) report(sub_buffer_overrun, argument->buffer, argument->range);
  for (const auto& [buffer, pages] : buffers) {
    const auto offset = pages ? pages->take_overrun() : std::nullopt;
    if (offset) report(kernel_overrun, buffer, {*offset, *offset});
  }
  // Only a launch's first overrun is reported, so this must not hide a certain one.
  if (argument != nullptr && !certain)
    report(const_neighbour_changed, argument->buffer, argument->range);
  return std::move(uses);
}

}  // namespace overlap::runtime
