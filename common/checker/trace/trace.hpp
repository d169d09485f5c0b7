#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "trace/region.hpp"

/// What one process asked of OpenCL, and when each command ran.
namespace overlap::trace {

using Time = std::chrono::nanoseconds;

// Each id is an index into the matching vector of Trace.
using CommandId = std::uint32_t;
using CallId = std::uint32_t;
using QueueId = std::uint32_t;
using BufferId = std::uint32_t;
using KernelId = std::uint32_t;
using SiteId = std::uint32_t;

/// An id that refers to nothing.
inline constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
/// The BufferId of the process's own memory, where an offset is an address.
inline constexpr BufferId host_memory = none - 1;

struct Interval {
  Time start{};
  Time end{};

  [[nodiscard]] Time length() const { return end - start; }
  bool operator==(const Interval&) const = default;
};

/// A return address: a binary's path, and the address within it as addr2line takes it.
struct Frame {
  std::string module;
  std::uint64_t address = 0;
  std::string function;      ///< Empty if it is not known.
  bool interpreted = false;  ///< `module` is a Python file, and `address` is a line in it.
  bool operator==(const Frame&) const = default;
};

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
  bool operator==(const SourceLine&) const = default;
};

/// Where a call came from, innermost first. The runtime records `frames`, which already point into
/// the call instruction. `lines` is filled afterwards, and leaves out system headers.
struct Site {
  std::vector<Frame> frames;
  std::vector<SourceLine> lines;
  /// If the first line called a library that has no lines, the function that it called.
  std::string library_call;
  bool operator==(const Site&) const = default;
};

struct Queue {
  std::uint32_t device = 0;  ///< Index into Trace::devices. Each has its own clock and engines.
  bool out_of_order = false;
  bool profiling = false;  ///< Whether the program asked for it.
  SiteId site = none;
  bool operator==(const Queue&) const = default;
};

enum class Backing : std::uint8_t { device, alloc_host_ptr, use_host_ptr, last = use_host_ptr };

/// A buffer or an image that owns its bytes. Sub-buffers appear as ranges of their parent.
struct Buffer {
  std::uint64_t size = 0;
  Backing backing = Backing::device;
  SiteId site = none;
  std::uint64_t host_address = 0;  ///< Of a CL_MEM_USE_HOST_PTR buffer's memory. 0 for an image.
  bool operator==(const Buffer&) const = default;
};

struct Kernel {
  std::string name;
  std::uint64_t source_hash = 0;  ///< Of the whole program's source; 0 for a binary.
  bool operator==(const Kernel&) const = default;
};

/// Bytes that a command, or the host's work, reads or writes.
struct Access {
  BufferId buffer = host_memory;
  Region region;
  bool writes = false;
  bool exact = true;        ///< False if a kernel may touch only part of the region, or none of it.
  bool sub_buffer = false;  ///< Made through a sub-buffer. Mapping a sibling does not affect it.
  /// If not 0, the simulator saw the kernel touch at least one byte of the region in every block of
  /// this size. Blocks are counted from the start of the buffer.
  std::uint32_t grain = 0;
  bool operator==(const Access&) const = default;
};

/// A kernel's argument: a range of a buffer, or a number of up to eight bytes, zero-extended.
struct Argument {
  BufferId buffer = none;
  ByteRange range;
  std::uint64_t value = 0;
  bool read_only = false;
  bool sub_buffer = false;
  bool operator==(const Argument&) const = default;
};

/// The inputs from which a declared kernel's cost and accesses are computed.
struct Launch {
  std::array<std::uint64_t, 3> offset{0, 0, 0};
  std::array<std::uint64_t, 3> size{1, 1, 1};
  std::vector<Argument> arguments;
  bool operator==(const Launch&) const = default;
};

enum class CommandKind : std::uint8_t {
  upload,
  download,
  kernel,
  copy,  ///< Within the device.
  fill,
  map,
  unmap,
  marker,
  barrier,
  user_event,  ///< Has no queue. It ends at its CallKind::set_user_event.
  other,       ///< Ordered like any command, but uses no engine: SVM, migration, interop.
  last = other
};

/// The four profiling timestamps, on the device's clock, as the driver reported them.
struct Timestamps {
  Time queued{};
  Time submit{};
  Time start{};
  Time end{};
  bool operator==(const Timestamps&) const = default;
};
using Stamps = Timestamps;  ///< Lesson tests may use either name.

enum class Completion : std::uint8_t {
  unknown,  ///< It had not ended when the trace did, and it has no times.
  complete,
  failed,  ///< Terminated, for instance by a user event with a negative status.
  last = failed
};

/// The part of the device that runs a command. A device with one copy engine uses `copy` for both
/// directions, and a device with none runs its transfers on `compute`. A measured trace is laid out
/// as if there were two copy engines.
enum class Engine : std::uint8_t { no_engine, upload, compute, download, copy, last = copy };

struct Timing {
  Completion outcome = Completion::unknown;
  Engine engine = Engine::no_engine;  ///< Markers, and maps that move no bytes, use none.
  Timestamps stamps;
  Interval ran;  ///< Start and end on the host's clock: exact if simulated, else from `stamps`.
  bool operator==(const Timing&) const = default;
};

/// A command that was accepted. Its event has the same id, whether or not the program took it.
struct Command {
  CommandKind kind = CommandKind::marker;
  QueueId queue = none;
  CallId call = none;           ///< The call that enqueued it, which has its site.
  bool blocking = false;        ///< If so, a `wait` and a `resume` for it follow its `enqueue`.
  bool pageable = false;        ///< An upload or download whose host side is not pinned.
  bool maps_to_write = false;   ///< For a map and for its unmap.
  bool event_taken = false;     ///< The program asked for the command's event.
  bool event_released = false;  ///< The program released its last reference to that event.
  /// How many later commands were enqueued before that release. 0 in a trace of format 1.
  std::uint32_t event_held_for = 0;
  CommandId map = none;         ///< For an unmap, the map that it ends.
  std::uint64_t mapped_at = 0;  ///< For a map, the address that it returned.
  KernelId kernel = none;
  std::uint32_t launch = none;  ///< Index into Trace::launches, for a declared kernel.
  /// Work-items for a kernel, else bytes moved. A map or unmap that needs no transfer has 0.
  std::uint64_t amount = 0;
  Time cost{};                   ///< A declared kernel's time at a kernel_scale of 1.
  std::vector<CommandId> waits;  ///< The wait list. Every id is less than this command's.
  /// A map reads its region. An unmap writes it if maps_to_write, and otherwise has no access.
  std::vector<Access> accesses;
  Timing timing;

  /// Of the commands that have no kind of their own, only a migration is recorded with accesses.
  [[nodiscard]] bool is_migration() const {
    return kind == CommandKind::other && !accesses.empty();
  }
  bool operator==(const Command&) const = default;
};

/// Work that the host declared through the lab.
struct HostWork {
  std::string label;
  Time cost{};
  std::uint64_t copied = 0;  ///< Bytes, charged at the host_copy bandwidth in addition to `cost`.
  std::vector<Access> accesses;
  bool operator==(const HostWork&) const = default;
};

/// The meaning of Call::subject and Call::value for each kind.
enum class CallKind : std::uint8_t {
  enqueue,    ///< subject: the command. Creating a user event counts as one.
  flush,      ///< subject: the queue. value: 1 if implied by releasing the queue.
  wait,       ///< The host starts to wait for Call::events, and flushes their queues.
  finish,     ///< subject: the queue. The host flushes it and starts to wait for it.
  host_work,  ///< subject: index into Trace::host_work. The host starts on it.
  /// subject: the wait, finish, host_work or callback that has now returned. value: for a copy, how
  /// many nanoseconds ago it ended, because its caller may have been making calls since then.
  resume,
  poll,            ///< subject: the command. value: the execution status that the host saw.
  callback,        ///< subject: the command. value: the status that the callback was set for.
  set_user_event,  ///< subject: the command. value: its status.
  create_buffer,   ///< subject: the buffer. value: 1 if the call filled it from the host.
  release_buffer,  ///< subject: the buffer, whose last reference the program gave up.
  read_clock,      ///< On the simulated GPU. value: 1 for OpenCL's timers, 0 for lab::Clock.
  mark,            ///< subject: index into Trace::marks.
  last = mark
};

/// Execution statuses, with OpenCL's values. A failure is negative.
namespace status {
inline constexpr std::int32_t complete = 0;
inline constexpr std::int32_t running = 1;
inline constexpr std::int32_t submitted = 2;
inline constexpr std::int32_t queued = 3;
}  // namespace status

/// How many status queries of an unflushed command count as a polling loop.
inline constexpr int polls_in_a_loop = 3;

/// One action of the host. The calls of all threads form one sequence, in the order recorded.
struct Call {
  CallKind kind = CallKind::mark;
  std::uint32_t thread = 0;  ///< Numbered by first call.
  SiteId site = none;
  std::uint32_t subject = none;
  std::int32_t value = 0;
  Time at{};  ///< When it began, on the host's clock, which starts with the trace.
  std::vector<CommandId> events;
  /// On the simulated GPU, the time that the program's own code took since the previous call.
  Time own{};
  bool operator==(const Call&) const = default;
};

enum class IncidentKind : std::uint8_t {
  api_error,     ///< `function` returned `code`.
  dead_event,    ///< `function` was given the event of `command` after its last release.
  host_touched,  ///< The host read or wrote `bytes` while the download or map `command` owned them.
  host_changed,  ///< `bytes` changed while `command` owned them. The site is not known.
  host_freed,    ///< The host freed `bytes` while `command` owned them.
  /// The kernel `command` overran the buffer whose id is `code`, at the offset `bytes.begin`.
  kernel_overrun,
  dead_memory,       ///< `function` was given the buffer `code` after its last release.
  read_map_written,  ///< `bytes` changed while the map `command` was open only for reading.
  /// The host read `bytes` of the CL_MEM_USE_HOST_PTR buffer `code` with no map, after `command`
  /// had written them.
  read_without_map,
  /// The host had changed `bytes` of the CL_MEM_USE_HOST_PTR buffer `code` with no map, and then
  /// `command` used them.
  written_without_map,
  uninitialized_read,  ///< The kernel `command` read `bytes` of the buffer `code`, never written.
  /// The kernel `command` was launched with an argument, number `code`, that another thread had
  /// overwritten at `site`.
  argument_overwritten,
  /// The host used a mapped pointer after the unmap `command`. If that is none, it used shared
  /// virtual memory that was not mapped.
  unmapped_touched,
  read_only_written,  ///< The kernel `command` wrote `bytes` of the CL_MEM_READ_ONLY buffer `code`.
  write_only_read,    ///< The kernel `command` read `bytes` of the CL_MEM_WRITE_ONLY buffer `code`.
  stalled,            ///< The program made no call for seconds, in a state that may be a deadlock.
  outside_map_touched,  ///< The host went outside the bytes that the map `command` gave it.
  copy_changed,  ///< The source or destination of the copy at `site` changed during that copy.
  /// The kernel `command` overran the sub-buffer that holds `bytes` of the buffer `code`.
  sub_buffer_overrun,
  /// It did the same, or else it cast `const` away from the argument that lies beside those bytes.
  const_neighbour_changed,
  last = const_neighbour_changed
};

/// Whether an incident's `code` is a BufferId.
constexpr bool names_buffer(IncidentKind kind) {
  using enum IncidentKind;
  return kind == kernel_overrun || kind == dead_memory || kind == read_without_map ||
         kind == written_without_map || kind == uninitialized_read || kind == read_only_written ||
         kind == write_only_read || kind == sub_buffer_overrun || kind == const_neighbour_changed;
}

/// A fault that the runtime saw while the program ran, and that the calls alone would not show.
struct Incident {
  IncidentKind kind = IncidentKind::api_error;
  CallId before = 0;  ///< How many calls had been recorded.
  SiteId site = none;
  CommandId command = none;
  std::string function;
  std::int32_t code = 0;
  ByteRange bytes;  ///< Counted from the start of the buffer `code`, or of the command's memory.
  bool operator==(const Incident&) const = default;
};

/// A call of clSVMFree.
struct SvmFree {
  CallId before = 0;  ///< How many calls had been recorded.
  SiteId site = none;
  std::vector<CommandId> users;  ///< The last commands on each queue that used the memory.
  bool operator==(const SvmFree&) const = default;
};

/// Something that the runtime could not watch, and a call that it applies to.
struct Unwatched {
  std::string what;  ///< A sentence. If it is in Trace::unchecked too, this only gives its place.
  SiteId site = none;
  bool operator==(const Unwatched&) const = default;
};

/// A call in which a real driver may have compiled kernels.
struct Compilation {
  CallId before = 0;  ///< How many calls had been recorded when it returned.
  Interval time;
  bool operator==(const Compilation&) const = default;
};

/// No thread could go on, so the runtime ended the process. The threads that were blocked in OpenCL
/// are those whose wait has no resume.
struct Deadlock {
  std::vector<SiteId> sites;         ///< Where the other threads were blocked.
  std::vector<CommandId> callbacks;  ///< The commands whose callbacks could never be called.
  bool operator==(const Deadlock&) const = default;
};

/// Facts about the whole run.
struct Traits {
  bool counts_own_time = false;     ///< The simulated clock ran during the program's own code.
  bool shares_host_memory = false;  ///< The device needs no PCIe link, so pinning gains nothing.
  bool hidden_order = false;        ///< Commands that were not recorded may have ordered others.
  bool operator==(const Traits&) const = default;
};

struct Trace {
  std::string device;           ///< The device's name, or the profile's description.
  std::string profile;          ///< The profile as JSON if the trace is simulated, else empty.
  bool ended = false;           ///< False if the process was killed or crashed.
  CallId first_timed_call = 0;  ///< The calls before it are the program's warm-up.
  /// The names of the devices that have a queue, by first use. Format 1 has none.
  std::vector<std::string> devices;
  Traits traits;
  std::vector<Site> sites;
  std::vector<Queue> queues;
  std::vector<Buffer> buffers;
  std::vector<Kernel> kernels;
  std::vector<Launch> launches;
  std::vector<HostWork> host_work;
  std::vector<std::string> marks;
  std::vector<Command> commands;
  std::vector<Call> calls;
  std::vector<Incident> incidents;
  std::vector<SvmFree> svm_frees;
  std::vector<Unwatched> unwatched;
  std::vector<Compilation> compilations;  ///< In the order of their ends.
  std::vector<Deadlock> deadlocks;        ///< At most one.
  std::vector<std::string>
      unchecked;  ///< One sentence for each feature used that cannot be checked.

  [[nodiscard]] bool simulated() const { return !profile.empty(); }
  /// 0 for a user event, which has no queue.
  [[nodiscard]] std::uint32_t device_of(const Command& command) const {
    return command.queue == none ? 0 : queues[command.queue].device;
  }
  /// At least 1. It takes time in proportion to the number of queues.
  [[nodiscard]] std::uint32_t device_count() const {
    std::uint32_t count = 1;
    for (const Queue& queue : queues) count = queue.device < count ? count : queue.device + 1;
    return count;
  }
  bool operator==(const Trace&) const = default;
};

}  // namespace overlap::trace
