#include "bench/pcie_link.hpp"

#include <fmt/format.h>

#include <fstream>

namespace overlap::bench {
namespace {

// Returns 0 if the width is not known. A device without a PCIe link reports 0 or a reserved value.
int lanes_in(const std::filesystem::path& file) {
  constexpr int widest_link = 32;
  int lanes = 0;
  std::ifstream(file) >> lanes;
  return lanes > 0 && lanes <= widest_link ? lanes : 0;
}

}  // namespace

std::string describe_pcie_link(const std::string& address, const std::filesystem::path& sysfs) {
  constexpr std::string_view instead =
      "Compare the bandwidths above with that of its slot instead.";
  if (address.empty()) {
    return fmt::format("The link's width is not known: the driver gives no PCI address. {}",
                       instead);
  }
  std::error_code missing;
  const auto device = weakly_canonical(sysfs / "bus/pci/devices" / address, missing);
  const int supported = lanes_in(device / "max_link_width");
  int used = lanes_in(device / "current_link_width");
  if (used == 0 || supported == 0) {
    return fmt::format("The link's width is not known: this system does not show it for {}. {}",
                       address, instead);
  }
  // A card with an on-board bridge reports all its lanes even in a narrow slot, so take the
  // narrowest link between the device and the root.
  for (auto above = device.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (const int lanes = lanes_in(above / "current_link_width")) used = std::min(used, lanes);
  }
  if (used >= supported) return fmt::format("The link runs at its full width, x{}.", supported);
  return fmt::format(
      "The link runs at x{}, {} the x{} that the device supports. Look for a riser, a narrow slot, "
      "or a slot that shares its lanes.",
      used, used * 2 == supported ? "half" : "less than", supported);
}

}  // namespace overlap::bench
