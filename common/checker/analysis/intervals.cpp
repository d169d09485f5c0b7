#include "analysis/intervals.hpp"

#include <algorithm>

#include "analysis/sort_by.hpp"

namespace overlap::analysis {

using trace::Interval;

Intervals unite(Intervals intervals) {
  sort_by(intervals, [](const Interval& each) { return each.start.count(); });
  std::size_t kept = 0;
  for (const Interval& next : intervals) {
    if (next.end <= next.start) continue;
    if (kept > 0 && next.start <= intervals[kept - 1].end) {
      intervals[kept - 1].end = std::max(intervals[kept - 1].end, next.end);
    } else {
      intervals[kept++] = next;
    }
  }
  intervals.resize(kept);
  return intervals;
}

Intervals unite(const Intervals& a, const Intervals& b) {
  Intervals both(a.size() + b.size());
  std::merge(a.begin(), a.end(), b.begin(), b.end(), both.begin(),
             [](const Interval& x, const Interval& y) { return x.start < y.start; });
  return unite(std::move(both));
}

Intervals intersect(const Intervals& a, const Intervals& b) {
  Intervals both;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end();) {
    const Interval common{std::max(i->start, j->start), std::min(i->end, j->end)};
    if (common.start < common.end) both.push_back(common);
    ++(i->end < j->end ? i : j);
  }
  return both;
}

trace::Time total(const Intervals& intervals) {
  trace::Time sum{};
  for (const Interval& interval : intervals) sum += interval.length();
  return sum;
}

}  // namespace overlap::analysis
