#include "trace/validate.hpp"

#include "base/error.hpp"

namespace overlap::trace {
namespace {

constexpr std::uint64_t largest_size = std::uint64_t{1} << 57;
constexpr Time longest_run = std::chrono::hours(24 * 365);
constexpr Time max_timestamp{std::int64_t{1} << 62};

void require(bool holds, const char* what) {
  if (!holds) throw Error(std::string("the trace is corrupt: it has ") + what);
}

bool optional_id(std::uint32_t id, std::size_t count) { return id == none || id < count; }
bool within(Time time, Time limit) { return time >= Time{} && time < limit; }

void validate_accesses(const Trace& trace, const std::vector<Access>& accesses) {
  for (const Access& access : accesses) {
    require(access.buffer == host_memory || access.buffer < trace.buffers.size(),
            "an access to an unknown buffer");
    const Region& r = access.region;
    require(r.rows > 0 && r.slices > 0 && r.offset < largest_size && r.width < largest_size &&
                r.row_pitch < largest_size / r.rows && r.slice_pitch < largest_size / r.slices &&
                (r.rows == 1 || r.row_pitch >= r.width) &&
                (r.slices == 1 || r.slice_pitch >= r.row_pitch * (r.rows - 1) + r.width) &&
                (r.width > 0 || r.runs() == 1),
            "an impossible region");
  }
}

void validate_command(const Trace& trace, CommandId id) {
  const Command& command = trace.commands[id];
  require(command.kind == CommandKind::user_event ? command.queue == none && command.waits.empty()
                                                  : command.queue < trace.queues.size(),
          "a command on an unknown queue");
  require(command.kind == CommandKind::kernel ? command.kernel < trace.kernels.size()
                                              : command.kernel == none && command.launch == none,
          "an unknown kernel");
  require(optional_id(command.launch, trace.launches.size()), "an unknown launch");
  require(command.map == none ||
              (command.map < id && trace.commands[command.map].kind == CommandKind::map),
          "an unmap of an unknown map");
  require(command.kind != CommandKind::map || !command.accesses.empty(), "a map of nothing");
  for (const CommandId awaited : command.waits) require(awaited < id, "a wait on a later command");
  validate_accesses(trace, command.accesses);
  const Timing& timing = command.timing;
  for (const Time timestamp :
       {timing.stamps.queued, timing.stamps.submit, timing.stamps.start, timing.stamps.end}) {
    require(within(timestamp, max_timestamp), "an impossible timestamp");
  }
  require(command.amount < largest_size && within(command.cost, longest_run), "an impossible cost");
  require(!trace.simulated() ||
              (within(timing.ran.start, longest_run) && within(timing.ran.end, longest_run)),
          "an impossible time");
}

bool has_subject(const Trace& trace, CallId id, CommandId enqueued) {
  const std::uint32_t subject = trace.calls[id].subject;
  switch (trace.calls[id].kind) {
    case CallKind::enqueue:
      return subject == enqueued && subject < trace.commands.size() &&
             trace.commands[subject].call == id;
    case CallKind::flush:
    case CallKind::finish:
      return subject < trace.queues.size();
    case CallKind::host_work:
      return subject < trace.host_work.size();
    case CallKind::resume: {
      if (subject >= id) return false;
      const CallKind begun = trace.calls[subject].kind;
      if (begun == CallKind::host_work) return trace.calls[id].value >= 0;
      return trace.calls[id].value == 0 &&
             (begun == CallKind::wait || begun == CallKind::finish || begun == CallKind::callback);
    }
    case CallKind::poll:
    case CallKind::callback:
      return subject < enqueued;
    case CallKind::set_user_event:
      return subject < enqueued && trace.commands[subject].kind == CommandKind::user_event;
    case CallKind::create_buffer:
    case CallKind::release_buffer:
      return subject < trace.buffers.size();
    case CallKind::mark:
      return subject < trace.marks.size();
    case CallKind::wait:
    case CallKind::read_clock:
      return subject == none;
  }
  return false;
}

}  // namespace

void validate(const Trace& trace) {
  const auto known_site = [&](SiteId site) {
    require(optional_id(site, trace.sites.size()), "an unknown call site");
  };
  for (const Queue& queue : trace.queues) {
    known_site(queue.site);
    require(queue.device < std::max(trace.queues.size(), trace.devices.size()),
            "an unknown device");
  }
  for (const Buffer& buffer : trace.buffers) {
    known_site(buffer.site);
    require(buffer.size < largest_size && buffer.host_address < largest_size,
            "an impossible buffer");
  }
  for (const Launch& launch : trace.launches) {
    for (const Argument& argument : launch.arguments) {
      require(optional_id(argument.buffer, trace.buffers.size()) &&
                  argument.range.begin <= argument.range.end && argument.range.end < largest_size,
              "an impossible kernel argument");
    }
  }
  for (const HostWork& work : trace.host_work) {
    validate_accesses(trace, work.accesses);
    require(within(work.cost, longest_run) && work.copied < largest_size, "impossible host work");
  }
  for (CommandId id = 0; id < trace.commands.size(); ++id) validate_command(trace, id);

  CommandId enqueued = 0;
  for (CallId id = 0; id < trace.calls.size(); ++id) {
    const Call& call = trace.calls[id];
    known_site(call.site);
    require(has_subject(trace, id, enqueued), "a call on something unknown");
    require(within(call.at, longest_run) && within(call.own, longest_run) && call.thread <= id,
            "an impossible call");
    for (const CommandId event : call.events) require(event < enqueued, "an unknown event");
    if (call.kind == CallKind::enqueue) ++enqueued;
  }
  require(enqueued == trace.commands.size(), "a command that no call enqueued");
  require(trace.first_timed_call == 0 || trace.first_timed_call < trace.calls.size(),
          "a warm-up that does not end");

  for (const Incident& incident : trace.incidents) {
    known_site(incident.site);
    using enum IncidentKind;
    const bool needs_no_command = incident.kind == api_error || incident.kind == dead_memory ||
                                  incident.kind == unmapped_touched || incident.kind == stalled ||
                                  incident.kind == copy_changed;
    require(
        incident.before <= trace.calls.size() && (incident.command < trace.commands.size() ||
                                                  (needs_no_command && incident.command == none)),
        "an incident of an unknown command");
    require(
        !names_buffer(incident.kind) || static_cast<BufferId>(incident.code) < trace.buffers.size(),
        "an incident of an unknown buffer");
  }
  for (const SvmFree& freed : trace.svm_frees) {
    known_site(freed.site);
    for (const CommandId id : freed.users) require(id < enqueued, "an unknown user of memory");
  }
  for (const Compilation& each : trace.compilations) {
    require(within(each.time.end, longest_run) && within(each.time.start, each.time.end),
            "an impossible compilation");
  }
  for (const Deadlock& deadlock : trace.deadlocks) {
    for (const SiteId site : deadlock.sites)
      require(site < trace.sites.size(), "an unknown thread");
    for (const CommandId id : deadlock.callbacks) require(id < enqueued, "an unknown callback");
  }
  for (const Unwatched& gap : trace.unwatched) known_site(gap.site);
}

}  // namespace overlap::trace
