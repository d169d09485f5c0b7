#pragma once

#include <optional>
#include <span>
#include <string>

#include "lab/description.hpp"
#include "lab/mark.hpp"
#include "lab/opencl.hpp"
#include "model/device_spec.hpp"
#include "trace/trace.hpp"

/// `calibrate` and `bench`. On a real device they call the driver directly, without the recorder.
namespace overlap::bench {

using trace::Time;

inline bool simulated() { return lab::on_simulated_gpu(); }

/// The simulated GPU is a library that must be preloaded when a process starts. If `device` names
/// it and it is not loaded, this runs `arguments` in a new process that has it, and returns that
/// exit status. Set `whole_jobs` if the run executes real kernels that take as long as its
/// transfers.
std::optional<int> run_again_simulated(const model::DeviceSpec& device,
                                       std::span<const std::string> arguments, bool whole_jobs);

/// The device that `--device` names. If there is none, throws an Error that says what to do.
cl::Device open_device(const model::DeviceSpec& device);

/// The device's name. For a real device, also the driver version and the number of host threads.
std::string describe_device(const cl::Device& device);

/// "0000:17:00.0", or empty if the driver does not say.
std::string pci_address(const cl::Device& device);

/// Reads kernels/NAME.cl.
lab::KernelSource course_kernel(const std::string& name);

}  // namespace overlap::bench
