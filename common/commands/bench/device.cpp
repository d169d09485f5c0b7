#include "bench/device.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/installation.hpp"
#include "base/process/parallel.hpp"
#include "base/process/scratch.hpp"
#include "recording/recording.hpp"
#include "runtime/loader/devices.hpp"

namespace overlap::bench {

std::optional<int> run_again_simulated(const model::DeviceSpec& device,
                                       std::span<const std::string> arguments, bool whole_jobs) {
  recording::Device parsed = recording::resolve_device(device);
  if (!parsed.profile || simulated()) return std::nullopt;
  if (whole_jobs) parsed.profile = model::with_affordable_kernels(*parsed.profile);
  const process::ScratchFolder traces;
  process::Invocation command{
      .argv = {process::installation().programs() / "overlap-bench"},
      .environment = recording::recording_environment(parsed, traces.path())};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  const process::Result result = process::run_attached(command);
  if (result.ending != process::Ending::exited) {
    throw Error("the run on the simulated GPU " + process::describe(result));
  }
  return result.code;
}

cl::Device open_device(const model::DeviceSpec& device) {
  if (simulated()) return cl::Device::getDefault();
  return cl::Device(runtime::choose_device(runtime::open_loader(), device.text()).device, true);
}

std::string describe_device(const cl::Device& device) {
  if (simulated()) return device.getInfo<CL_DEVICE_NAME>();
  return fmt::format("{}, driver {}, {} host threads", device.getInfo<CL_DEVICE_NAME>(),
                     device.getInfo<CL_DRIVER_VERSION>(), process::processors());
}

std::string pci_address(const cl::Device& device) {
  cl_device_pci_bus_info_khr place{};
  if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_pci_bus_info") == std::string::npos ||
      clGetDeviceInfo(device(), CL_DEVICE_PCI_BUS_INFO_KHR, sizeof place, &place, nullptr) !=
          CL_SUCCESS) {
    return "";
  }
  return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", place.pci_domain, place.pci_bus, place.pci_device,
                     place.pci_function);
}

lab::KernelSource course_kernel(const std::string& name) {
  return {name, read_file(recording::kernel_folder() / (name + ".cl"))};
}

}  // namespace overlap::bench
