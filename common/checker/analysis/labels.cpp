#include "analysis/labels.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "analysis/places.hpp"

namespace overlap::analysis {
namespace {

using trace::CallKind;
using trace::CommandKind;
using trace::none;

constexpr std::size_t command_kinds = static_cast<std::size_t>(CommandKind::last) + 1;

std::string made_at(const std::string& object, const std::string& site) {
  return site.empty() ? object : fmt::format("{} (made at {})", object, site);
}

}  // namespace

std::string_view name(CommandKind kind) {
  static constexpr std::array<std::string_view, command_kinds> names{
      "upload", "download", "kernel",  "copy",       "fill",   "map",
      "unmap",  "marker",   "barrier", "user event", "command"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view name(const trace::Command& command) {
  return command.is_migration() ? "migration" : name(command.kind);
}

std::string_view name(trace::Engine engine) {
  static constexpr std::array<std::string_view, 5> names{
      "no engine", "upload engine", "compute engine", "download engine", "copy engine"};
  return names[static_cast<std::size_t>(engine)];
}

std::string time_text(Time time) {
  auto value = static_cast<double>(time.count());
  if (std::abs(value) < 1000) return fmt::format("{} ns", time.count());
  std::string_view unit;
  for (const std::string_view next : {"us", "ms", "s"}) {
    unit = next;
    value /= 1000;
    if (std::abs(value) < 999.5) break;
  }
  const int decimals = std::abs(value) < 9.995 ? 2 : std::abs(value) < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}", value, decimals, unit);
}

std::string size_text(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} byte{}", bytes, bytes == 1 ? "" : "s");
  auto value = static_cast<double>(bytes);
  std::string_view unit;
  for (const std::string_view next : {"KiB", "MiB", "GiB"}) {
    unit = next;
    value /= 1024;
    if (value < 1024) break;
  }
  return fmt::format("{:.{}f} {}", value, value == std::floor(value) ? 0 : 1, unit);
}

Labels::Labels(const Trace& trace, Window window)
    : trace_(trace), several_devices_(trace.device_count() > 1), first_call_(window.first) {
  // Counted apart for the timed commands, and for maps that write.
  std::array<std::array<std::array<std::uint32_t, command_kinds>, 2>, 2> counts{};
  numbers_.reserve(trace.commands.size());
  for (const trace::Command& command : trace.commands) {
    auto& of_kind = counts[command.call < first_call_ ? 0 : 1][command.maps_to_write ? 1 : 0];
    numbers_.push_back(of_kind[static_cast<std::size_t>(command.kind)]++);
  }
  const auto has_maps = [&](std::size_t writes) {
    constexpr auto map = static_cast<std::size_t>(CommandKind::map);
    return counts[0][writes][map] + counts[1][writes][map] > 0;
  };
  maps_both_ways_ = has_maps(0) && has_maps(1);
  for (const trace::Site& site : trace.sites) sites_.push_back(name_of(site).text());
  sites_.emplace_back();
}

std::string Labels::command(CommandId id) const {
  const trace::Command& named = trace_.commands[id];
  const bool maps = named.kind == CommandKind::map || named.kind == CommandKind::unmap;
  const char* direction = named.maps_to_write ? "write " : "read ";
  return fmt::format("{}{}{} {}", named.call < first_call_ ? "untimed " : "",
                     maps && maps_both_ways_ ? direction : "", name(named), number(id));
}

const std::string& Labels::site(SiteId id) const { return id == none ? sites_.back() : sites_[id]; }

SiteId Labels::site_of(CommandId id) const {
  const CallId call = trace_.commands[id].call;
  return call == none ? none : trace_.calls[call].site;
}

std::string Labels::command_at(CommandId id) const { return at(command(id), site_of(id)); }

std::string Labels::call_at(CallId id) const {
  const trace::Call& call = trace_.calls[id];
  switch (call.kind) {
    case CallKind::enqueue:
      return "the enqueue of " + command_at(call.subject);
    case CallKind::flush:
      return at(call.value == 1 ? "the queue's release" : "the flush", call.site);
    case CallKind::wait:
      if (call.events.size() == 1) {
        const CommandId awaited = call.events[0];
        if (trace_.commands[awaited].blocking) return "the blocking " + command_at(awaited);
      }
      return at("the wait", call.site);
    case CallKind::finish:
      return at("the finish", call.site);
    case CallKind::host_work:
      return at(fmt::format("host work \"{}\"", trace_.host_work[call.subject].label), call.site);
    case CallKind::poll:
      return at("the status query", call.site);
    case CallKind::callback:
      return "the callback of " + command_at(call.subject);
    case CallKind::set_user_event:
      return at("the call that set " + command(call.subject), call.site);
    case CallKind::create_buffer:
      return at(fmt::format("the creation of buffer {}", call.subject), call.site);
    default:
      return at("the call", call.site);
  }
}

std::string Labels::of_device(std::uint32_t device) const {
  return several_devices_ ? fmt::format(" of device {}", device) : "";
}

std::string Labels::engine(trace::Engine which, std::uint32_t device) const {
  return std::string(name(which)) + of_device(device);
}

std::string Labels::queue(trace::QueueId id) const {
  const trace::Queue& named = trace_.queues[id];
  return made_at(fmt::format("queue {}{}", id, of_device(named.device)), site(named.site));
}

std::string Labels::buffer(trace::BufferId id) const {
  if (id == trace::host_memory) return "host memory";
  return made_at(fmt::format("buffer {}", id), site(trace_.buffers[id].site));
}

std::string Labels::at(std::string_view text, SiteId id) const {
  const std::string& where = site(id);
  return where.empty() ? std::string(text) : fmt::format("{} ({})", text, where);
}

}  // namespace overlap::analysis
