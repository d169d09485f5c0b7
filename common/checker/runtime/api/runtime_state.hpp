#pragma once

#include <atomic>
#include <optional>

#include "model/kernel_declaration.hpp"
#include "runtime/api/deadlock_watch.hpp"
#include "runtime/loader/devices.hpp"
#include "runtime/loader/info.hpp"
#include "runtime/record/activity.hpp"
#include "runtime/record/argument_setters.hpp"
#include "runtime/record/event_table.hpp"
#include "runtime/record/memory_table.hpp"
#include "runtime/record/svm_table.hpp"
#include "runtime/sim/simulator.hpp"

namespace overlap::runtime {

struct QueueEntry {
  trace::QueueId id = trace::none;
  cl_context context = nullptr;
  cl_command_queue_properties properties = 0;  ///< As the program asked for them.
  std::vector<cl_queue_properties> property_list;
  int references = 1;
  cl_device_id device = nullptr;
};

struct KernelEntry {
  trace::KernelId id = trace::none;
  std::string name;
  std::optional<model::KernelDeclaration> declaration;
  std::vector<trace::Argument> arguments;
  std::vector<bool> read_only_type;   ///< For each argument, whether its type forbids writing.
  std::vector<bool> constant_memory;  ///< For each argument, whether it is declared `constant`.
  std::vector<cl_mem> objects;        ///< For each argument, its memory object or null.
  std::vector<bool> counters;         ///< For each argument, whether it points to int or long.
  /// Its SVM pointers by argument. Those of clSetKernelExecInfo are under `none`.
  std::multimap<std::uint32_t, const void*> svm;
  ArgumentSetters setters;
  std::uint64_t destructions_checked = 0;  ///< MemoryTable::destructions when all were last alive.
};

/// The real loader.
const Loader& real();

/// All that the runtime knows of this process. It is never destroyed, since programs call OpenCL
/// from their own destructors. What does not change after start-up needs no lock.
struct RuntimeState {
  [[gnu::noinline]] RuntimeState();

  [[nodiscard]] bool shows(cl_device_id device) const;
  /// Whether the program sees two simulated GPUs. The CPU runtime then runs all the commands of a
  /// context on its first device, so that it never migrates a buffer by itself.
  [[nodiscard]] bool simulates_two_gpus() const {
    return simulator != nullptr && shown_devices.size() > 1;
  }

  Recorder recorder;
  std::vector<DeviceEntry> shown_devices;  ///< All of one platform. If empty, nothing is hidden.
  std::unique_ptr<Backend> backend;
  Simulator* simulator = nullptr;  ///< The backend, if it is the simulated GPU.

  DeadlockWatch deadlocks{recorder};
  EventTable events;
  MemoryTable memory;
  SvmTable svm;
  /// Whether a real driver may make memory objects unseen, which can take a destroyed one's handle.
  std::atomic<bool> has_foreign_memory = false;
  std::unordered_map<cl_command_queue, QueueEntry> queues;
  std::unordered_map<cl_kernel, KernelEntry> kernels;
  std::map<std::pair<std::string, std::uint64_t>, trace::KernelId> kernel_ids;
  std::unordered_map<cl_program, std::optional<std::string>> build_options;
  std::unordered_map<cl_program, std::string> program_sources;  ///< Where the driver has none.
  std::unordered_map<cl_context, int> context_retains;
  std::unordered_map<std::uintptr_t, cl_command_queue> command_buffer_queues;
  std::vector<cl_device_id> devices;  ///< Those that have a queue, by first use.
  std::atomic<bool> uses_svm = false;
  trace::Command spare_command;  ///< Its vectors are reused, so an enqueue allocates nothing.
};

/// Creates the state on first use. If that fails, it prints why and exits with status 2.
RuntimeState& runtime_state();

/// Takes the runtime's lock. If a signal handler has called exit while this thread holds it, a
/// destructor's call could never get it, so the process ends here with the handler's status.
Lock lock_for_call();

/// Arranges to collect a real driver's last timestamps at exit, before the driver shuts down.
void collect_at_exit();

}  // namespace overlap::runtime
