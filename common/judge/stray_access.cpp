#include "judge/stray_access.hpp"

#include <fmt/format.h>

#include "analysis/labels.hpp"

namespace overlap::judge {
namespace {

/// A program may round a zero-copy buffer up to whole pages, and no page is larger than this.
constexpr std::uint64_t largest_page = 64 << 10;

/// Whether `bytes` start in `array` or its padding, and end more than `slack` after the array.
bool ends_past(trace::ByteRange bytes, trace::ByteRange array, std::uint64_t slack = 0) {
  return bytes.begin >= array.begin && bytes.end > array.end + slack &&
         bytes.begin < array.end + lab::padding_after(array.size());
}

/// A transfer that starts past the end says more about the mistake, so it is preferred.
std::string stray_transfer(const Run& run, trace::ByteRange array, const char* name) {
  std::string too_long;
  for (trace::CommandId id = 0; id < run.trace.commands.size(); ++id) {
    for (const trace::Access& access : run.trace.commands[id].accesses) {
      const trace::ByteRange moved = access.region.bounds();
      if (access.buffer != trace::host_memory || !ends_past(moved, array)) continue;
      const std::string start =
          fmt::format("There is a transfer past the end of the {}: {}", name, run.label(id));
      if (moved.begin >= array.end) {
        return fmt::format(
            "{} starts at element {}, and there are only {}. Check its pointer: add the chunk's "
            "offset once, and count it in elements, not bytes.",
            start, (moved.begin - array.begin) / sizeof(lab::Element),
            array.size() / sizeof(lab::Element));
      }
      if (!too_long.empty()) continue;
      too_long = fmt::format(
          "{} transfers {} too much. {}", start, analysis::size_text(moved.end - array.end),
          moved.begin == array.begin
              ? "The whole job is smaller than that one transfer."
              : "Check its pointer and its size. The last chunk may be shorter than the others.");
    }
  }
  return too_long;
}

std::string stray_buffer(const Run& run, trace::ByteRange array, const char* name) {
  for (const trace::Buffer& buffer : run.trace.buffers) {
    const trace::ByteRange bytes{buffer.host_address, buffer.host_address + buffer.size};
    if (!ends_past(bytes, array, largest_page)) continue;
    return fmt::format(
        "A CL_MEM_USE_HOST_PTR buffer reaches {} past the end of the {}. Check its pointer, and "
        "that its size is in bytes.",
        analysis::size_text(bytes.end - array.end), name);
  }
  return {};
}

}  // namespace

JobMemory memory_of(const Run& run) {
  const auto range = [](std::uint64_t address, std::size_t count) {
    return trace::ByteRange{address, address + count * sizeof(lab::Element)};
  };
  return {range(run.report.input_address, run.plan.job.input_count),
          range(run.report.output_address, run.plan.job.output_count)};
}

std::string stray_access(const Run& run) {
  // A whole program, and an exercise that did not return, report no addresses.
  if (!run.trace.simulated() || run.report.input_address == 0) return {};
  const JobMemory memory = memory_of(run);
  for (const auto find : {stray_transfer, stray_buffer}) {
    if (std::string found = find(run, memory.input, "input"); !found.empty()) return found;
    if (std::string found = find(run, memory.output, "output"); !found.empty()) return found;
  }
  return {};
}

}  // namespace overlap::judge
