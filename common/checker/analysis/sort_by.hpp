#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace overlap::analysis {

struct SortKey {
  std::int64_t value;
  std::size_t index;
  bool operator<(const SortKey& other) const { return value < other.value; }
};

/// A stable sort by the integer that `key` returns for each item. Only the keys are sorted, so all
/// callers share one copy of std::stable_sort, which is slow to compile.
template <class Item, class Key>
void sort_by(std::vector<Item>& items, const Key& key) {
  std::size_t ordered = 1;
  while (ordered < items.size() && key(items[ordered - 1]) <= key(items[ordered])) ++ordered;
  if (ordered >= items.size()) return;
  std::vector<SortKey> keys(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) keys[i] = {key(items[i]), i};
  std::stable_sort(keys.data(), keys.data() + keys.size());
  std::vector<Item> sorted(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) sorted[i] = std::move(items[keys[i].index]);
  items.swap(sorted);
}

}  // namespace overlap::analysis
