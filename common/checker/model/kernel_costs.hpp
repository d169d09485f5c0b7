#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/profile.hpp"
#include "trace/trace.hpp"

namespace overlap::model {

/// `ns` as a command's cost. It is never zero, which would mean that the cost is not known.
trace::Time kernel_cost(double ns);

/// What kernels cost, by name and by number of work-items, as a real device measured them.
class KernelCosts {
 public:
  /// Finds the costs with which each kernel, at each size, takes its median time on `profile`.
  void learn(const trace::Trace& measured, const Profile& profile);

  /// Interpolated between the nearest sizes, and beyond them in proportion to `items`. Zero for a
  /// kernel that was not measured.
  [[nodiscard]] trace::Time cost(const std::string& kernel, std::uint64_t items) const;
  [[nodiscard]] bool empty() const { return costs_.empty(); }

  /// The form in which `trace` hands them to the runtime.
  [[nodiscard]] std::string text() const;
  static KernelCosts parse(const std::string& text);

 private:
  std::map<std::string, std::map<std::uint64_t, double>> costs_;  // In nanoseconds.
};

}  // namespace overlap::model
