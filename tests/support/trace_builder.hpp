#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace overlap::testing {

/// Some bytes of a buffer.
struct Bytes {
  trace::BufferId buffer = trace::none;
  trace::Region region;
};

/// Writes a Trace the way a program would make it. Commands have no times until `ran` gives them
/// some, or model::replay does.
class TraceBuilder {
 public:
  using CommandId = trace::CommandId;
  using QueueId = trace::QueueId;
  using Waits = std::vector<CommandId>;

  /// Later calls come from this line of "program.cpp", or from this thread.
  TraceBuilder& line(std::uint32_t number);
  TraceBuilder& thread(std::uint32_t number);

  QueueId queue(bool out_of_order = false);
  /// All the bytes of a new buffer.
  Bytes buffer(std::uint64_t size, trace::Backing backing = trace::Backing::device);
  /// Host memory that nothing else has used.
  trace::Region host(std::uint64_t size);

  /// With no `host_side`, a transfer has pinned memory of its own.
  CommandId upload(QueueId queue, Bytes to, Waits waits = {}, trace::Region host_side = {});
  CommandId download(QueueId queue, Bytes from, Waits waits = {}, trace::Region host_side = {});
  /// A kernel whose ranges are declared. `undeclare` takes that away.
  CommandId kernel(QueueId queue, Bytes in, Bytes out, Waits waits = {}, trace::Time cost = {});
  CommandId undeclare(CommandId kernel);
  CommandId copy(QueueId queue, Bytes from, Bytes to, Waits waits = {});
  CommandId fill(QueueId queue, Bytes to, Waits waits = {});
  CommandId map(QueueId queue, Bytes bytes, bool to_write, Waits waits = {});
  CommandId unmap(QueueId queue, CommandId map, Waits waits = {});
  CommandId marker(QueueId queue, Waits waits = {});
  CommandId barrier(QueueId queue, Waits waits = {});
  CommandId user_event();
  CommandId enqueue(trace::Command command);

  /// Makes the command just enqueued a blocking one.
  CommandId block(CommandId id);
  void flush(QueueId queue);
  void wait(Waits events);
  void finish(QueueId queue);
  void poll(CommandId id, std::int32_t status);
  void callback(CommandId id);
  void set_user_event(CommandId id, std::int32_t status = trace::status::complete);
  void host_work(trace::Time cost, trace::Region reads = {}, trace::Region writes = {});
  /// A lab::copy whose caller makes the calls of `meanwhile`.
  void host_copy(trace::Region from, trace::Region to, const std::function<void()>& meanwhile);
  trace::CallId call(trace::CallKind kind, std::uint32_t subject, std::int32_t value = 0,
                     Waits events = {});
  void incident(trace::Incident incident);

  /// Gives a command the times and stamps of a measured trace.
  CommandId ran(CommandId id, trace::Time start, trace::Time end);

  trace::Trace trace{.device = "test device", .ended = true};

 private:
  CommandId transfer(trace::CommandKind kind, QueueId queue, Bytes bytes, Waits waits,
                     trace::Region host_side);
  trace::CallId begin_work(trace::HostWork work, trace::Region reads, trace::Region writes);

  std::map<std::uint32_t, trace::SiteId> sites_;
  trace::SiteId site_ = trace::none;
  std::uint32_t thread_ = 0;
  std::uint64_t next_address_ = 1 << 20;
};

/// `size` bytes from `offset` on.
inline Bytes part(Bytes whole, std::uint64_t offset, std::uint64_t size) {
  return {whole.buffer, {whole.region.offset + offset, size}};
}

}  // namespace overlap::testing
