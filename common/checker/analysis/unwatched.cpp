#include "analysis/unwatched.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/labels.hpp"
#include "base/text.hpp"

namespace overlap::analysis {

std::vector<std::string> unwatched_notes(const trace::Trace& trace) {
  constexpr std::size_t most_named = 4;
  if (trace.unwatched.empty()) return {};
  const Labels labels(trace);
  std::map<std::string, std::set<std::string>> places;
  for (const trace::Unwatched& gap : trace.unwatched) {
    // That one has a finding of its own.
    if (std::ranges::count(trace.unchecked, gap.what) > 0) continue;
    std::set<std::string>& sites = places[gap.what];
    if (!labels.site(gap.site).empty()) sites.insert(labels.site(gap.site));
  }
  std::vector<std::string> notes;
  for (const auto& [what, sites] : places) {
    std::vector<std::string> named(sites.begin(), sites.end());
    if (named.size() > most_named) {
      named.resize(most_named);
      named.back() = fmt::format("and {} more", sites.size() - most_named + 1);
    }
    notes.push_back(named.empty() ? what : fmt::format("{} Where: {}.", what, joined(named, ", ")));
  }
  return notes;
}

}  // namespace overlap::analysis
