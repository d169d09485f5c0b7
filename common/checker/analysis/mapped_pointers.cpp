#include <fmt/format.h>

#include <map>

#include "analysis/checks.hpp"
#include "analysis/staging.hpp"
#include "trace/timing.hpp"

namespace overlap::analysis {
namespace {

using trace::CallKind;
using trace::CommandKind;
using trace::none;

constexpr const char* read_map_fix =
    "The device may never see those bytes. Map with CL_MAP_WRITE or "
    "CL_MAP_WRITE_INVALIDATE_REGION.";

constexpr const char* unmapped_fix =
    "The unmap may run immediately. Enqueue it only after the last use of the pointer, or map the "
    "buffer again.";

// The simulator maps a buffer at one address until it is released. A driver may give the memory
// back at the unmap, and the program may then rightly get the same address from `new`.
class PointerChecker {
 public:
  explicit PointerChecker(CheckContext& context)
      : context_(context),
        trace_(context.trace),
        on_device_(buffers_on_device(trace_)),
        released_(trace_.buffers.size()) {}

  void run() {
    auto next = context_.order.sequence().begin();
    for (CallId id = 0; id < trace_.calls.size(); ++id) {
      // An unmap that a user event holds back leaves the pointer with the host until then.
      for (; next != context_.order.sequence().end() && context_.order.freed(*next) <= id; ++next) {
        note(*next);
      }
      const trace::Call& call = trace_.calls[id];
      if (call.kind == CallKind::release_buffer) {
        released_[call.subject] = true;
      } else if (call.kind == CallKind::host_work) {
        check(id);
      } else if (call.kind == CallKind::resume && id > call.subject + 1) {
        // A copy needs its maps to the end, whatever calls its caller has made meanwhile.
        const trace::Call& begun = trace_.calls[call.subject];
        if (begun.kind == CallKind::host_work && trace::is_copy(trace_.host_work[begun.subject])) {
          check(call.subject);
        }
      }
    }
  }

 private:
  // A buffer, as the host sees it through its maps.
  struct View {
    trace::BufferId buffer = none;
    std::vector<CommandId> maps;  // The maps that have no unmap yet.
    CommandId last_unmap = none;
  };

  [[nodiscard]] const trace::Command& command(CommandId id) const { return trace_.commands[id]; }

  void check(CallId work) {
    for (const trace::Access& access : trace_.host_work[trace_.calls[work].subject].accesses) {
      check(work, access);
    }
  }

  View* view_of(const trace::Command& map) {
    if (map.mapped_at == 0 || map.accesses.empty()) return nullptr;
    const trace::Access& access = map.accesses.front();
    // The pointer belongs to the program, and stays valid after an unmap.
    if (access.buffer == trace::host_memory ||
        trace_.buffers[access.buffer].backing == trace::Backing::use_host_ptr) {
      return nullptr;
    }
    if (released_[access.buffer]) return nullptr;
    View& view = views_[map.mapped_at - access.region.offset];
    if (view.buffer != access.buffer) view = {access.buffer};
    return &view;
  }

  void note(CommandId id) {
    if (command(id).kind == CommandKind::map) {
      if (View* view = view_of(command(id))) view->maps.push_back(id);
    } else if (command(id).kind == CommandKind::unmap && command(id).map != none) {
      if (View* view = view_of(command(command(id).map))) {
        std::erase(view->maps, command(id).map);
        view->last_unmap = id;
      }
    }
  }

  void check(CallId work, const trace::Access& access) {
    const auto after = views_.upper_bound(access.region.offset);
    if (after == views_.begin() || access.region.bytes() == 0) return;
    const auto& [address, view] = *std::prev(after);
    const trace::Region bytes{access.region.offset - address, access.region.bytes()};
    if (released_[view.buffer] || bytes.offset >= trace_.buffers[view.buffer].size) return;
    CommandId read_map = none;
    for (const CommandId map : view.maps) {
      if (bytes.bounds().common(command(map).accesses.front().region.bounds()).empty()) continue;
      // Pinned memory is read through the pointer alone, so nothing written there is lost.
      if (!access.writes || command(map).maps_to_write || !on_device_[view.buffer]) return;
      read_map = map;
    }
    const CommandId other = read_map == none ? view.last_unmap : read_map;
    if (other == none) return;
    const trace::BufferId buffer = view.buffer;
    context_.add(FindingKind::mapped_access, Severity::error,
                 {context_.site_key(trace_.calls[work].site), context_.command_key(other)},
                 [&] { return describe(work, access, buffer, other); });
  }

  [[nodiscard]] MessageParts describe(CallId work, const trace::Access& access,
                                      trace::BufferId buffer, CommandId other) const {
    const Labels& labels = context_.labels;
    const std::string action =
        fmt::format("{} {} {} through a mapped pointer", labels.call_at(work),
                    access.writes ? "writes" : "reads", labels.buffer(buffer));
    MessageParts message{.commands = {other}, .sites = {trace_.calls[work].site}};
    if (command(other).kind == CommandKind::map) {
      message.problem =
          fmt::format("{}, but {} is only for reading.", action, labels.command_at(other));
      message.fix = read_map_fix;
    } else {
      message.problem =
          fmt::format("{}, after {} has given it back.", action, labels.command_at(other));
      message.fix = unmapped_fix;
    }
    return message;
  }

  CheckContext& context_;
  const Trace& trace_;
  std::map<std::uint64_t, View> views_;  // By the address of the buffer's first byte.
  std::vector<bool> on_device_;
  std::vector<bool> released_;
};

}  // namespace

void check_mapped_pointers(CheckContext& context) {
  if (context.trace.simulated() && !context.trace.host_work.empty()) PointerChecker(context).run();
}

void check_unmapped_memory(CheckContext& context) {
  const Labels& labels = context.labels;
  for (const trace::Incident& incident : context.trace.incidents) {
    if (incident.kind != trace::IncidentKind::unmapped_touched) continue;
    const bool svm = incident.command == none;
    // SVM needs no map on a device that shares the host's memory, so that is only a warning.
    context.add(
        FindingKind::mapped_access, svm ? Severity::warning : Severity::error,
        {context.site_key(incident.site)}, [&]() -> MessageParts {
          const std::string host = labels.at("the host", incident.site);
          if (svm) {
            return {host + " used coarse-grained shared virtual memory that was not mapped.",
                    "A device may keep its own copy of it. Use it only after clEnqueueSVMMap has "
                    "completed, and before clEnqueueSVMUnmap.",
                    {},
                    {incident.site}};
          }
          return {fmt::format("{} used a mapped pointer after {}.", host,
                              labels.command_at(incident.command)),
                  unmapped_fix,
                  {incident.command},
                  {incident.site}};
        });
  }
}

void check_map_bounds(CheckContext& context) {
  for (const trace::Incident& incident : context.trace.incidents) {
    if (incident.kind != trace::IncidentKind::outside_map_touched) continue;
    context.add(
        FindingKind::mapped_access, Severity::error, {context.site_key(incident.site)}, [&] {
          return MessageParts{
              fmt::format("{} used a mapped pointer outside the bytes that {} maps.",
                          context.labels.at("the host", incident.site),
                          context.labels.command_at(incident.command)),
              "A map's offset and size count bytes, not elements, and its pointer already includes "
              "the offset.",
              {incident.command},
              {incident.site}};
        });
  }
}

void check_read_maps(CheckContext& context) {
  const Trace& trace = context.trace;
  std::vector<CommandId> last_use;  // For each buffer.
  for (const trace::Incident& incident : trace.incidents) {
    if (incident.kind != trace::IncidentKind::read_map_written) continue;
    const trace::Command& map = trace.commands[incident.command];
    if (map.accesses.empty() || map.accesses.front().buffer == trace::host_memory) continue;
    if (last_use.empty()) last_use = last_device_uses(trace);
    const trace::BufferId buffer = map.accesses.front().buffer;
    // Pinned memory is read through the pointer alone, so nothing written there is lost.
    if (last_use[buffer] == none) continue;
    const bool used_later = last_use[buffer] > incident.command;
    context.add(
        FindingKind::mapped_access, used_later ? Severity::error : Severity::warning,
        {context.command_key(incident.command)}, [&] {
          return MessageParts{
              fmt::format(
                  "the host changed {} of what {} maps of {}, but that map is only for reading.",
                  bytes_text(incident.bytes), context.labels.command_at(incident.command),
                  context.labels.buffer(buffer)),
              read_map_fix,
              {incident.command}};
        });
  }
}

}  // namespace overlap::analysis
