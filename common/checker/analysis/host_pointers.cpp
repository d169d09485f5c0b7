// Faults with CL_MEM_USE_HOST_PTR. A device may keep its own copy of such a buffer, and only a map
// and its unmap bring the copy and the host's memory together.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/checks.hpp"
#include "analysis/races.hpp"

namespace overlap::analysis {
namespace {

using trace::BufferId;
using trace::none;
using BufferSet = std::vector<bool>;  // By BufferId.

// Finds a buffer that is used after another one over the same host memory was written.
class AliasFinder {
 public:
  explicit AliasFinder(CheckContext& context)
      : context_(context),
        trace_(context.trace),
        aliases_(trace_.buffers.size()),
        reported_(trace_.buffers.size()) {}

  // Returns the buffers that it reported.
  BufferSet run() {
    for (const trace::Call& call : trace_.calls) {
      if (call.kind == trace::CallKind::create_buffer) {
        create(call.subject);
      } else if (call.kind == trace::CallKind::release_buffer) {
        alive_.erase({memory_of(call.subject).begin, call.subject});
      } else if (call.kind == trace::CallKind::enqueue && !context_.order.failed(call.subject)) {
        const std::vector<trace::Access>& accesses = trace_.commands[call.subject].accesses;
        for (const trace::Access& access : accesses) note_write({call.subject, &access});
        for (const trace::Access& access : accesses) check_use({call.subject, &access});
      }
    }
    return reported_;
  }

 private:
  struct Aliases {
    std::vector<BufferId> others;
    CommandAccess foreign_write{};  // To this buffer's memory, through one of the others.
  };

  [[nodiscard]] trace::ByteRange memory_of(BufferId id) const {
    const trace::Buffer& buffer = trace_.buffers[id];
    return {buffer.host_address, buffer.host_address + buffer.size};
  }

  [[nodiscard]] bool reaches(const trace::Access& access, BufferId other) const {
    const std::uint64_t base = memory_of(access.buffer).begin;
    const trace::ByteRange bytes = access.region.bounds();
    return !memory_of(other).common({base + bytes.begin, base + bytes.end}).empty();
  }

  void create(BufferId id) {
    // Enough to find the fault, and it keeps a program that leaks many aliases quick to check.
    constexpr std::size_t most_aliases = 16;
    const trace::ByteRange memory = memory_of(id);
    if (memory.begin == 0) return;
    for (auto other = alive_.lower_bound({memory.end, 0}); other != alive_.begin();) {
      if ((--other)->first + longest_ <= memory.begin) break;
      if (memory_of(other->second).common(memory).empty()) continue;
      std::vector<BufferId>& theirs = aliases_[other->second].others;
      if (theirs.size() == most_aliases) theirs.erase(theirs.begin());
      theirs.push_back(id);
      aliases_[id].others.push_back(other->second);
      if (aliases_[id].others.size() == most_aliases) break;
    }
    alive_.insert({memory.begin, id});
    longest_ = std::max(longest_, memory.size());
  }

  void note_write(CommandAccess use) {
    if (use.access->buffer == trace::host_memory || !use.access->writes) return;
    for (const BufferId other : aliases_[use.access->buffer].others) {
      CommandAccess& write = aliases_[other].foreign_write;
      if (reaches(*use.access, other) && (write.access == nullptr || is_certain(*use.access)))
        write = use;
    }
  }

  void check_use(CommandAccess use) {
    const BufferId used = use.access->buffer;
    if (used == trace::host_memory) return;
    const CommandAccess write = aliases_[used].foreign_write;
    if (write.access == nullptr || !reaches(*use.access, write.access->buffer)) return;
    aliases_[used].foreign_write = {};
    const BufferId written = write.access->buffer;
    reported_[written] = reported_[used] = true;
    const bool proven = is_certain(*write.access);
    const std::uint64_t one = context_.site_key(trace_.buffers[written].site);
    const std::uint64_t another = context_.site_key(trace_.buffers[used].site);
    context_.add(
        FindingKind::aliased_buffers, proven ? Severity::error : Severity::warning,
        {std::min(one, another), std::max(one, another)}, [&] {
          const Labels& labels = context_.labels;
          return MessageParts{
              fmt::format(
                  "{} and {} were made with CL_MEM_USE_HOST_PTR over the same "
                  "host memory. {} {} the first, and {} uses the second.",
                  labels.buffer(written), labels.buffer(used), labels.command_at(write.command),
                  proven ? "writes" : "may write",
                  write.command == use.command ? "it also" : labels.command_at(use.command)),
              "A device may keep a separate copy of each, so the result is undefined. Use "
              "one buffer, or give each buffer its own part of the memory.",
              write.command == use.command ? std::vector{use.command}
                                           : std::vector{write.command, use.command},
              {trace_.buffers[written].site, trace_.buffers[used].site}};
        });
  }

  CheckContext& context_;
  const Trace& trace_;
  std::set<std::pair<std::uint64_t, BufferId>> alive_;  // By address.
  std::uint64_t longest_ = 0;
  std::vector<Aliases> aliases_;
  BufferSet reported_;
};

constexpr const char* fetch_fix =
    "On a device with memory of its own, the host's memory keeps its old values until the buffer "
    "is mapped. Call clEnqueueMapBuffer with CL_MAP_READ, and read while it is mapped.";

MessageParts describe_missing_map(const CheckContext& context, const trace::Incident& incident) {
  const Labels& labels = context.labels;
  const std::string buffer = labels.buffer(static_cast<BufferId>(incident.code));
  MessageParts message{.commands = {incident.command}, .sites = {incident.site}};
  if (incident.kind == trace::IncidentKind::read_without_map) {
    message.problem = fmt::format(
        "{} read the CL_MEM_USE_HOST_PTR memory of {} with no map, after {} had written the "
        "buffer.",
        labels.at("the host", incident.site), buffer, labels.command_at(incident.command));
    message.fix = fetch_fix;
  } else {
    message.problem = fmt::format(
        "the host changed the CL_MEM_USE_HOST_PTR memory of {} with no map, in {}, and then {} "
        "read the buffer.",
        buffer, bytes_text(incident.bytes), labels.command_at(incident.command));
    message.fix =
        "A device with memory of its own still has the old values. Change the memory between "
        "clEnqueueMapBuffer with CL_MAP_WRITE and its unmap.";
  }
  return message;
}

void check_missing_maps(CheckContext& context, BufferSet& explained) {
  using enum trace::IncidentKind;
  BufferSet reported(explained.size());
  for (const trace::Incident& incident : context.trace.incidents) {
    if (incident.kind == read_map_written || incident.kind == host_changed) {
      for (const trace::Access& access : context.trace.commands[incident.command].accesses) {
        if (access.buffer != trace::host_memory) explained[access.buffer] = true;
      }
    }
    if (incident.kind != read_without_map && incident.kind != written_without_map) continue;
    const auto buffer = static_cast<BufferId>(incident.code);
    if (explained[buffer]) continue;
    reported[buffer] = true;
    context.add(FindingKind::mapped_access, Severity::warning,
                {context.site_key(context.trace.buffers[buffer].site),
                 static_cast<std::uint64_t>(incident.kind)},
                [&] { return describe_missing_map(context, incident); });
  }
  for (BufferId buffer = 0; buffer < reported.size(); ++buffer) {
    if (reported[buffer]) explained[buffer] = true;
  }
}

// A kernel that works in place does not consume its own result.
bool writes_too(const trace::Command& command, BufferId buffer) {
  return std::ranges::any_of(command.accesses, [buffer](const trace::Access& access) {
    return access.buffer == buffer && access.writes && is_certain(access);
  });
}

// Results that no command ever reads can be meant only for the host. This needs no watch of memory.
void check_unfetched_results(CheckContext& context, const BufferSet& explained) {
  const Trace& trace = context.trace;
  if (!trace.ended || !trace.unchecked.empty()) return;
  std::vector<CommandId> writers(trace.buffers.size(), none);  // The first kernel to write each.
  BufferSet read_later(trace.buffers.size());
  for (const CommandId id : context.order.sequence()) {
    const trace::Command& command = trace.commands[id];
    if (context.order.failed(id)) continue;
    for (const trace::Access& access : command.accesses) {
      if (access.buffer == trace::host_memory ||
          trace.buffers[access.buffer].backing != trace::Backing::use_host_ptr) {
        continue;
      }
      const bool writes = access.writes && is_certain(access);
      if (writers[access.buffer] == none) {
        if (writes && command.kind == trace::CommandKind::kernel) writers[access.buffer] = id;
      } else if (!writes && !writes_too(command, access.buffer)) {
        read_later[access.buffer] = true;
      }
    }
  }
  for (BufferId buffer = 0; buffer < writers.size(); ++buffer) {
    const CommandId writer = writers[buffer];
    if (writer == none || read_later[buffer] || explained[buffer]) continue;
    context.add(
        FindingKind::mapped_access, Severity::warning,
        {context.site_key(trace.buffers[buffer].site)}, [&] {
          return MessageParts{
              fmt::format("{} wrote {}, which has CL_MEM_USE_HOST_PTR, but no map or download ever "
                          "fetched the result.",
                          context.labels.command_at(writer), context.labels.buffer(buffer)),
              fetch_fix,
              {writer}};
        });
  }
}

}  // namespace

void check_host_pointers(CheckContext& context) {
  if (std::ranges::count(context.trace.buffers, trace::Backing::use_host_ptr,
                         &trace::Buffer::backing) == 0)
    return;
  BufferSet explained = AliasFinder(context).run();
  check_missing_maps(context, explained);
  check_unfetched_results(context, explained);
}

}  // namespace overlap::analysis
