#include "model/kernel_costs.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "model/engines.hpp"

namespace overlap::model {

trace::Time kernel_cost(double ns) {
  constexpr double day = 24 * 3600e9;
  return trace::Time(std::llround(std::clamp(ns, 1.0, day)));
}

void KernelCosts::learn(const trace::Trace& measured, const Profile& profile) {
  std::map<std::pair<std::string, std::uint64_t>, std::vector<trace::Time>> lengths;
  for (const trace::Command& command : measured.commands) {
    if (command.kind != trace::CommandKind::kernel || command.amount == 0 ||
        command.timing.engine == trace::Engine::no_engine)
      continue;
    lengths[{measured.kernels[command.kernel].name, command.amount}].push_back(
        command.timing.ran.length());
  }
  for (auto& [key, times] : lengths) {
    const auto& [kernel, items] = key;
    // The lower of two middle values, since a first launch often includes a compilation.
    const auto middle = times.begin() + (std::ssize(times) - 1) / 2;
    std::ranges::nth_element(times, middle);
    costs_[kernel][items] =
        kernel_ns(profile, static_cast<double>(items), *middle) / profile.kernel_scale;
  }
}

trace::Time KernelCosts::cost(const std::string& kernel, std::uint64_t items) const {
  const auto known = costs_.find(kernel);
  if (known == costs_.end() || items == 0) return {};
  const auto& sizes = known->second;
  using Point = std::pair<double, double>;
  const auto point = [](auto entry) {
    return Point{static_cast<double>(entry->first), entry->second};
  };
  const auto above = sizes.lower_bound(items);
  const bool inside = above != sizes.begin() && above != sizes.end();
  const Point low = inside ? point(std::prev(above)) : Point{};
  const Point high = point(above == sizes.end() ? std::prev(above) : above);
  const double share = (static_cast<double>(items) - low.first) / (high.first - low.first);
  return kernel_cost(std::lerp(low.second, high.second, share));
}

std::string KernelCosts::text() const {
  std::ostringstream out;
  out << std::setprecision(17);
  for (const auto& [kernel, sizes] : costs_) {
    for (const auto& [items, ns] : sizes)
      out << std::quoted(kernel) << ' ' << items << ' ' << ns << '\n';
  }
  return out.str();
}

KernelCosts KernelCosts::parse(const std::string& text) {
  KernelCosts parsed;
  std::istringstream in(text);
  in.imbue(std::locale::classic());  // The traced program may have chosen another.
  std::string kernel;
  std::uint64_t items = 0;
  for (double ns = 0; in >> std::quoted(kernel) >> items >> ns;) parsed.costs_[kernel][items] = ns;
  return parsed;
}

}  // namespace overlap::model
