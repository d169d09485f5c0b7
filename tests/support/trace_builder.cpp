#include "support/trace_builder.hpp"

#include <utility>

namespace overlap::testing {

using namespace trace;

TraceBuilder& TraceBuilder::line(std::uint32_t number) {
  const auto [place, added] = sites_.try_emplace(number, static_cast<SiteId>(trace.sites.size()));
  if (added) trace.sites.push_back({{}, {{"src/program.cpp", number}}});
  site_ = place->second;
  return *this;
}

TraceBuilder& TraceBuilder::thread(std::uint32_t number) {
  thread_ = number;
  return *this;
}

QueueId TraceBuilder::queue(bool out_of_order) {
  trace.queues.push_back({.out_of_order = out_of_order, .site = site_});
  return static_cast<QueueId>(trace.queues.size() - 1);
}

Bytes TraceBuilder::buffer(std::uint64_t size, Backing backing) {
  const auto id = static_cast<BufferId>(trace.buffers.size());
  trace.buffers.push_back({size, backing, site_});
  call(CallKind::create_buffer, id);
  return {id, {0, size}};
}

Region TraceBuilder::host(std::uint64_t size) {
  return {std::exchange(next_address_, next_address_ + size), size};
}

CommandId TraceBuilder::transfer(CommandKind kind, QueueId queue, Bytes bytes, Waits waits,
                                 Region host_side) {
  const bool up = kind == CommandKind::upload;
  if (host_side.width == 0) host_side = host(bytes.region.bytes());
  return enqueue({.kind = kind,
                  .queue = queue,
                  .amount = bytes.region.bytes(),
                  .waits = std::move(waits),
                  .accesses = {{bytes.buffer, bytes.region, up}, {host_memory, host_side, !up}}});
}

CommandId TraceBuilder::upload(QueueId queue, Bytes to, Waits waits, Region host_side) {
  return transfer(CommandKind::upload, queue, to, std::move(waits), host_side);
}

CommandId TraceBuilder::download(QueueId queue, Bytes from, Waits waits, Region host_side) {
  return transfer(CommandKind::download, queue, from, std::move(waits), host_side);
}

CommandId TraceBuilder::kernel(QueueId queue, Bytes in, Bytes out, Waits waits, Time cost) {
  if (trace.kernels.empty()) {
    trace.kernels.push_back({"work"});
    trace.launches.emplace_back();
  }
  return enqueue({.kind = CommandKind::kernel,
                  .queue = queue,
                  .kernel = 0,
                  .launch = 0,
                  .amount = out.region.bytes(),
                  .cost = cost,
                  .waits = std::move(waits),
                  .accesses = {{in.buffer, in.region, false}, {out.buffer, out.region, true}}});
}

CommandId TraceBuilder::undeclare(CommandId kernel) {
  trace.commands[kernel].launch = none;
  for (Access& access : trace.commands[kernel].accesses) {
    access.region = {0, trace.buffers[access.buffer].size};
    access.exact = false;
  }
  return kernel;
}

CommandId TraceBuilder::copy(QueueId queue, Bytes from, Bytes to, Waits waits) {
  return enqueue({.kind = CommandKind::copy,
                  .queue = queue,
                  .amount = to.region.bytes(),
                  .waits = std::move(waits),
                  .accesses = {{from.buffer, from.region, false}, {to.buffer, to.region, true}}});
}

CommandId TraceBuilder::fill(QueueId queue, Bytes to, Waits waits) {
  return enqueue({.kind = CommandKind::fill,
                  .queue = queue,
                  .amount = to.region.bytes(),
                  .waits = std::move(waits),
                  .accesses = {{to.buffer, to.region, true}}});
}

CommandId TraceBuilder::map(QueueId queue, Bytes bytes, bool to_write, Waits waits) {
  return enqueue({.kind = CommandKind::map,
                  .queue = queue,
                  .maps_to_write = to_write,
                  .amount = bytes.region.bytes(),
                  .waits = std::move(waits),
                  .accesses = {{bytes.buffer, bytes.region, false}}});
}

CommandId TraceBuilder::unmap(QueueId queue, CommandId map, Waits waits) {
  const Command& mapped = trace.commands[map];
  Command command{.kind = CommandKind::unmap,
                  .queue = queue,
                  .maps_to_write = mapped.maps_to_write,
                  .map = map,
                  .waits = std::move(waits)};
  if (mapped.maps_to_write) {
    command.amount = mapped.amount;
    command.accesses = mapped.accesses;
    command.accesses[0].writes = true;
  }
  return enqueue(std::move(command));
}

CommandId TraceBuilder::marker(QueueId queue, Waits waits) {
  return enqueue({.kind = CommandKind::marker, .queue = queue, .waits = std::move(waits)});
}

CommandId TraceBuilder::barrier(QueueId queue, Waits waits) {
  return enqueue({.kind = CommandKind::barrier, .queue = queue, .waits = std::move(waits)});
}

CommandId TraceBuilder::user_event() { return enqueue({.kind = CommandKind::user_event}); }

CommandId TraceBuilder::enqueue(Command command) {
  const auto id = static_cast<CommandId>(trace.commands.size());
  command.call = call(CallKind::enqueue, id);
  trace.commands.push_back(std::move(command));
  return id;
}

CommandId TraceBuilder::block(CommandId id) {
  trace.commands[id].blocking = true;
  wait({id});
  return id;
}

void TraceBuilder::flush(QueueId queue) { call(CallKind::flush, queue); }

void TraceBuilder::wait(Waits events) {
  call(CallKind::resume, call(CallKind::wait, none, 0, std::move(events)));
}

void TraceBuilder::finish(QueueId queue) { call(CallKind::resume, call(CallKind::finish, queue)); }

void TraceBuilder::poll(CommandId id, std::int32_t status) { call(CallKind::poll, id, status); }

void TraceBuilder::callback(CommandId id) {
  call(CallKind::resume, call(CallKind::callback, id, status::complete));
}

void TraceBuilder::set_user_event(CommandId id, std::int32_t status) {
  call(CallKind::set_user_event, id, status);
}

CallId TraceBuilder::begin_work(HostWork work, Region reads, Region writes) {
  if (reads.width > 0) work.accesses.push_back({host_memory, reads, false});
  if (writes.width > 0) work.accesses.push_back({host_memory, writes, true});
  trace.host_work.push_back(std::move(work));
  return call(CallKind::host_work, static_cast<std::uint32_t>(trace.host_work.size() - 1));
}

void TraceBuilder::host_work(Time cost, Region reads, Region writes) {
  call(CallKind::resume, begin_work({.label = "prepare", .cost = cost}, reads, writes));
}

void TraceBuilder::host_copy(Region from, Region to, const std::function<void()>& meanwhile) {
  const CallId begun = begin_work({.label = "copy", .copied = from.bytes()}, from, to);
  meanwhile();
  call(CallKind::resume, begun);
}

CallId TraceBuilder::call(CallKind kind, std::uint32_t subject, std::int32_t value, Waits events) {
  trace.calls.push_back({kind, thread_, site_, subject, value, {}, std::move(events)});
  return static_cast<CallId>(trace.calls.size() - 1);
}

void TraceBuilder::incident(Incident incident) {
  incident.before = static_cast<CallId>(trace.calls.size());
  if (incident.kind != IncidentKind::host_changed) incident.site = site_;
  trace.incidents.push_back(std::move(incident));
}

CommandId TraceBuilder::ran(CommandId id, Time start, Time end) {
  Command& command = trace.commands[id];
  const Engine engine = command.amount == 0                     ? Engine::no_engine
                        : command.kind == CommandKind::upload   ? Engine::upload
                        : command.kind == CommandKind::download ? Engine::download
                                                                : Engine::compute;
  command.timing = {Completion::complete, engine, {{}, {}, start, end}, {start, end}};
  return id;
}

}  // namespace overlap::testing
