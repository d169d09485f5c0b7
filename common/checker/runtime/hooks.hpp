#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>

/// How a parent process and the lab talk to the runtime, the library that stands in for the loader.
namespace overlap::runtime {

/// The folder in which each process that calls OpenCL leaves PID.trace.
inline constexpr const char* trace_folder_variable = "OVERLAP_TRACE_FOLDER";
/// The path of the real ICD loader.
inline constexpr const char* loader_variable = "OVERLAP_LOADER";
/// A profile, as JSON. If it is set, the program sees the simulated GPU and nothing else.
inline constexpr const char* profile_variable = "OVERLAP_PROFILE";
/// `gpu` or `cpu` shows the program the platform of the first such device, and an index shows it
/// one device. If neither this nor a profile is set, the program sees every platform.
inline constexpr const char* device_variable = "OVERLAP_DEVICE";
/// The paths of a file of kernel declarations, and of one that holds a model::KernelCosts.
inline constexpr const char* declarations_variable = "OVERLAP_DECLARATIONS";
inline constexpr const char* kernel_costs_variable = "OVERLAP_KERNEL_COSTS";
/// The folder that keeps a program's source for a later run that loads only its binary.
inline constexpr const char* source_cache_variable = "OVERLAP_SOURCE_CACHE";
/// If it is set, the simulated clock also runs during the program's own code, and the program's
/// clocks show it. Otherwise the simulated times are the same on every run.
inline constexpr const char* own_time_variable = "OVERLAP_OWN_TIME";

/// A piece of host work. The simulated GPU charges its declared cost, and a real clock measures it.
struct HostWorkRequest {
  const char* label = "";
  std::int64_t cost_ns = 0;
  std::uint64_t copied = 0;  ///< Bytes, charged at the profile's host_copy bandwidth.
  const void* reads = nullptr;
  std::size_t read_bytes = 0;
  const void* writes = nullptr;
  std::size_t written_bytes = 0;
  void (*run)(void*) = nullptr;
  void* argument = nullptr;
  /// If the work may end before `run` returns, `run` stores here how much earlier that was.
  const std::chrono::nanoseconds* ended_ago = nullptr;
  /// The program's code that is concurrent with a copy. Only the simulator calls it, before `run`.
  const std::function<void()>* meanwhile = nullptr;
};

}  // namespace overlap::runtime

// The real loader lacks these, so look them up with dlsym(RTLD_DEFAULT, ...).
extern "C" {
/// Runs and records the work.
void overlapHostWork(const overlap::runtime::HostWorkRequest* order);
/// Says that the host is about to read these bytes. The simulator then checks every one of them,
/// whereas its page protection sees only whole pages.
void overlapHostRead(const void* bytes, std::size_t size);
/// Nanoseconds on the trace's host clock, which is virtual on the simulated GPU.
std::int64_t overlapNow();
/// Puts a label into the sequence of calls.
void overlapMark(const char* label);
/// Removes the profile from the environment and keeps it out of the trace, so that a program that
/// should measure the device cannot look up the answers. Call it before any other function.
void overlapHideProfile();
}
