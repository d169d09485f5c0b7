#include "judge/stray_access.hpp"

#include <fmt/format.h>

#include "analysis/labels.hpp"
#include "base/text.hpp"
#include "lab/copy.hpp"

namespace overlap::judge {
namespace {

/// Whether the device itself makes the command's accesses, and they are known exactly. A map does
/// not count, because a size that is rounded up for alignment does no harm. Nor does an undeclared
/// kernel, which is only assumed to use the whole of each buffer.
bool works_on_the_device(const trace::Command& command) {
  return command.kind == trace::CommandKind::fill || command.kind == trace::CommandKind::copy ||
         command.launch != trace::none;
}

/// The command's accesses, with those to a CL_MEM_USE_HOST_PTR buffer moved to its host memory.
std::vector<trace::Access> in_host_memory(const trace::Command& command,
                                          const trace::Trace& trace) {
  std::vector<trace::Access> accesses;
  for (trace::Access access : command.accesses) {
    if (access.buffer != trace::host_memory) {
      const std::uint64_t start = trace.buffers[access.buffer].host_address;
      if (start == 0) continue;
      access.region.offset += start;
      access.buffer = trace::host_memory;
    }
    accesses.push_back(access);
  }
  return accesses;
}

/// The host memory that goes furthest past the end of `array` says most about the mistake.
struct Furthest {
  trace::ByteRange array;
  trace::ByteRange bytes = array;

  /// Returns whether one of the accesses went further than all before it.
  bool update(const std::vector<trace::Access>& accesses) {
    const std::uint64_t before = bytes.end;
    for (const trace::Access& access : accesses) {
      const trace::ByteRange used = access.region.bounds();
      const bool starts_there =
          array.begin <= used.begin && used.begin < array.end + lab::guard_bytes;
      if (access.buffer == trace::host_memory && starts_there && used.end > bytes.end) bytes = used;
    }
    return bytes.end > before;
  }

  /// Completes a sentence about the access. `verb` and `noun` say what it did with the bytes.
  [[nodiscard]] std::string describe(const char* verb, const char* noun) const {
    if (bytes.begin >= array.end) {
      return fmt::format(
          "starts at element {}, and there are only {}. Check its pointer: add the chunk's offset "
          "once, and count it in elements, not bytes.",
          (bytes.begin - array.begin) / sizeof(lab::Element), array.size() / sizeof(lab::Element));
    }
    return fmt::format(
        "{} {} too much. {}", verb, analysis::size_text(bytes.end - array.end),
        bytes.begin == array.begin
            ? fmt::format("The whole job is smaller than that one {}, so give it the exact size.",
                          noun)
            : "Check its pointer and its size. The last chunk may be shorter than the others.");
  }
};

std::string stray_access_to(const Run& run, trace::ByteRange array, const char* name) {
  Furthest furthest{array};
  std::string message;
  for (trace::CommandId id = 0; id < run.trace.commands.size(); ++id) {
    const trace::Command& command = run.trace.commands[id];
    const bool in_place = works_on_the_device(command);
    if (!furthest.update(in_place ? in_host_memory(command, run.trace) : command.accesses))
      continue;
    message = in_place ? fmt::format("The device goes past the end of the {}: {} {}", name,
                                     run.label(id), furthest.describe("uses", "command"))
                       : fmt::format("There is a transfer past the end of the {}: {} {}", name,
                                     run.label(id), furthest.describe("transfers", "transfer"));
  }
  for (const trace::HostWork& work : run.trace.host_work) {
    if (!furthest.update(work.accesses)) continue;
    const std::string who = work.label == lab::labels::copy ? "lab::copy" : printable(work.label);
    message = fmt::format("The host goes past the end of the {}: {} {}", name, who,
                          furthest.describe("uses", "call"));
  }
  return message;
}

}  // namespace

JobMemory memory_of(const Run& run) {
  const auto range = [](std::uint64_t address, std::size_t count) {
    return trace::ByteRange{address, address + count * sizeof(lab::Element)};
  };
  return {range(run.report.input_address, run.plan.job.input_count),
          range(run.report.output_address, run.plan.job.output_count)};
}

std::string find_stray_access(const Run& run) {
  const JobMemory memory = memory_of(run);
  std::string message = stray_access_to(run, memory.input, "input");
  if (message.empty()) message = stray_access_to(run, memory.output, "output");
  if (!message.empty() || !run.report.wrote_after_output) return message;
  return "The exercise wrote past the end of the output. Check the size of each loop or copy that "
         "writes to it. The last chunk may be shorter than the others.";
}

}  // namespace overlap::judge
