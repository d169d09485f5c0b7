#pragma once

#include <functional>
#include <span>

#include "runtime/hooks.hpp"
#include "runtime/loader/loader.hpp"
#include "runtime/record/recorder.hpp"

namespace overlap::runtime {

/// The parts of an enqueue call that a backend chooses. The call itself never blocks.
struct Submission {
  cl_uint count = 0;
  const cl_event* waits = nullptr;
  cl_event event = nullptr;
  void* host = nullptr;  ///< The call's host pointer. A map sets it.
};

/// A memory object that a kernel is given.
struct BufferArgument {
  trace::BufferId buffer = trace::none;
  bool counter = false;            ///< The kernel takes it as an array of int or long.
  cl_mem_flags kernel_access = 0;  ///< As in Memory.
  trace::ByteRange range;          ///< The bytes of the buffer that it gives the kernel.
  bool read_only = false;          ///< By its flags or by the parameter's type.
  bool constant_memory = false;    ///< The parameter is in the `constant` address space.
};

/// An enqueue call on its way to a backend.
struct Request {
  cl_command_queue queue = nullptr;
  cl_context context = nullptr;
  trace::Command command;
  Submission submission;  ///< As the program gave it and, afterwards, as it gets it back.
  /// The host's bytes of an upload, a download, a map or an unmap. For a map, the backend is given
  /// the mapped bytes of the buffer, and moves them to where the program will see them.
  trace::Region host;
  void* driver_pointer = nullptr;                 ///< What the driver's own map returned.
  bool invalidates = false;                       ///< A map that discards what the buffer holds.
  std::vector<trace::CommandId> overlapped_maps;  ///< For a map: open maps of the same bytes.
  std::vector<BufferArgument> arguments;          ///< For a kernel on the simulated GPU.
  std::uint64_t mapped_pointer = 0;               ///< As given to an unmap, or to a map of SVM.
  bool maps_svm = false;
  trace::SiteId site = trace::none;           ///< On the simulated GPU.
  std::function<cl_int(Submission&)> submit;  ///< Makes the real call.
};

/// An event that the program holds.
struct EventHandle {
  trace::CommandId id = trace::none;
  cl_event handle = nullptr;
};

/// Runs the program's callback and records it. Called with the lock.
using Callback = std::function<void(Lock&, cl_int status)>;

/// What carries out the program's commands: a real driver, or the simulated GPU. The runtime has
/// checked the handles, holds the lock, and records the call. A backend records timings.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual trace::Time now() const = 0;

  /// On success the command has the recorder's next id, and the caller a reference to its event if
  /// the command blocks or its event is taken.
  virtual cl_int enqueue(Lock& lock, Request& request) = 0;
  virtual cl_int flush(Lock& lock, trace::QueueId id, cl_command_queue queue) = 0;
  virtual cl_int finish(Lock& lock, trace::QueueId id, cl_command_queue queue) = 0;
  virtual cl_int wait(Lock& lock, std::span<const trace::CommandId> ids,
                      std::span<const cl_event> events) = 0;
  virtual cl_int set_user_event(Lock& lock, EventHandle event, cl_int status) = 0;
  virtual cl_int set_callback(Lock& lock, EventHandle event, cl_int status, Callback callback) = 0;
  /// Runs the work, and returns how long ago it ended.
  virtual trace::Time work(Lock& lock, const trace::HostWork& work,
                           const HostWorkRequest& order) = 0;

  struct Poll {
    cl_int status;
    bool took_time;  ///< If so it must be recorded, for the trace to replay to itself.
  };
  virtual Poll poll(Lock& lock, EventHandle event) = 0;

  /// Called at the end of every OpenCL call, to do any work that has become due.
  virtual void settle(Lock& /*lock*/) {}
  /// Records the timings that are still missing, as the process exits.
  virtual void close(Lock& lock) = 0;
};

}  // namespace overlap::runtime
