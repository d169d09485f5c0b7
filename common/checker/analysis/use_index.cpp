#include "analysis/use_index.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace overlap::analysis {

using trace::none;

UseIndex::UseIndex(const Trace& trace, const trace::Order& order, std::span<const Use> uses)
    : uses_(uses), sweep_(trace, order), links_(uses.size()), first_node_{0} {
  const std::size_t buffers = trace.buffers.size();
  const auto row = [buffers](const Use& use) { return std::min<std::size_t>(use.buffer, buffers); };
  std::vector<std::uint32_t> place(buffers + 2);
  for (const Use& use : uses) ++place[row(use) + 1];
  std::partial_sum(place.begin(), place.end(), place.begin());
  std::vector<Key> keys(uses.size());
  for (UseId id = 0; id < uses.size(); ++id) {
    const Use& use = uses[id];
    // An empty use overlaps nothing, and may have no rows to take bounds from.
    const trace::Region& region = use.region();
    const auto bounds = region.bytes() == 0 ? trace::ByteRange{} : region.bounds();
    keys[place[row(use)]++] = {bounds, id, region.runs() > 1, use.role};
  }
  nodes_.reserve(uses.size());
  for (std::uint32_t i = 0, first = 0; i <= buffers; first = place[i++]) {
    build_clusters(std::span(keys).subspan(first, place[i] - first));
  }
}

bool UseIndex::less(const Key& a, const Key& b) const {
  if (a.bounds.begin != b.bounds.begin) return a.bounds.begin < b.bounds.begin;
  if (a.bounds.end != b.bounds.end) return a.bounds.end < b.bounds.end;
  if (!a.rectangular || !b.rectangular) return b.rectangular;
  const auto shape = [this](const Key& key) {
    const trace::Region& r = uses_[key.id].region();
    return std::tie(r.width, r.rows, r.row_pitch, r.slices, r.slice_pitch);
  };
  return shape(a) < shape(b);
}

void UseIndex::build_clusters(std::span<Key> keys) {
  const auto ascending = [this](const Key& a, const Key& b) { return less(a, b); };
  if (!std::is_sorted(keys.begin(), keys.end(), ascending)) {
    std::stable_sort(keys.begin(), keys.end(), ascending);
  }
  while (!keys.empty()) {
    std::size_t size = 1;
    for (std::uint64_t end = keys[0].bounds.end;
         size < keys.size() && keys[size].bounds.begin < end;) {
      end = std::max(end, keys[size++].bounds.end);
    }
    if (size > 1) build_trees(keys.first(size));
    keys = keys.subspan(size);
  }
}

void UseIndex::build_trees(std::span<const Key> cluster) {
  const auto number = static_cast<std::uint32_t>(first_node_.size() / roles);
  for (std::uint8_t role = 0; role < roles; ++role) {
    const Key* previous = nullptr;
    for (const Key& key : cluster) {
      if (key.role != role) continue;
      if (previous == nullptr || less(*previous, key)) nodes_.push_back({key.bounds});
      links_[key.id] = {number, static_cast<std::uint32_t>(nodes_.size() - 1)};
      previous = &key;
    }
    set_reach(first_node_.back(), static_cast<std::uint32_t>(nodes_.size()));
    first_node_.push_back(static_cast<std::uint32_t>(nodes_.size()));
  }
}

std::uint64_t UseIndex::set_reach(std::uint32_t low, std::uint32_t high) {
  if (low == high) return 0;
  const std::uint32_t middle = std::midpoint(low, high);
  Node& node = nodes_[middle];
  node.reach = std::max({set_reach(low, middle), node.bounds.end, set_reach(middle + 1, high)});
  return node.reach;
}

UseIndex::Verdict UseIndex::judge(Summary summary) {
  if (summary.kind == Summary::Kind::absent) return Verdict::unsure;
  if (summary.kind == Summary::Kind::over || sweep_.known(summary.command)) return Verdict::over;
  if (sweep_.current() == none) return Verdict::unsure;
  if (summary.command == sweep_.current() || sweep_.precedes(summary.command)) {
    return Verdict::ordered;
  }
  // Commands with the same few predecessors, such as one barrier, are ordered after the same uses.
  constexpr std::size_t few = 8;
  const auto awaited = sweep_.order().graph().predecessors(summary.command);
  const bool same_past =
      summary.kind == Summary::Kind::before && awaited.size() <= few &&
      std::ranges::all_of(awaited, [this](CommandId id) { return sweep_.precedes(id); });
  return same_past ? Verdict::ordered : Verdict::unsure;
}

bool UseIndex::precedes(UseId id) {
  return uses_[id].until != none && sweep_.precedes(uses_[id].until);
}

void UseIndex::unlink(Node& node, UseId& link) {
  if (node.checked == link) node.checked = links_[link].next;
  link = links_[link].next;
}

// Adds the uses of all earlier commands, and moves the sweep to the command or the call of `id`.
void UseIndex::advance_to(UseId id) {
  const Use& use = uses_[id];
  const auto enter = [this](CommandId command) {
    while (sweep_.current() != command) sweep_.enter(sweep_.order().sequence()[entered_++]);
  };
  for (; added_ < id; ++added_) {
    const Use& earlier = uses_[added_];
    if (earlier.on_host || links_[added_].cluster == none) continue;
    if (!use.on_host && earlier.command == use.command) break;
    enter(earlier.command);
    add(added_);
  }
  use.on_host ? sweep_.enter_host(use.command) : enter(use.command);
}

void UseIndex::add(UseId id) {
  const Use& use = uses_[id];
  const std::uint32_t tree = links_[id].cluster * roles + use.role;
  const bool current = use.until == sweep_.current();
  const std::uint32_t target = links_[id].node;
  for (std::uint32_t low = first_node_[tree], high = first_node_[tree + 1];;) {
    const std::uint32_t middle = std::midpoint(low, high);
    Summary& summary = nodes_[middle].branch;
    const bool follows_all = current && judge(summary) != Verdict::unsure;
    summary = {follows_all ? Summary::Kind::through : Summary::Kind::absent, use.until};
    if (middle == target) break;
    if (target < middle) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  // Whatever conflicts with an earlier use of this region will conflict with this one too.
  Node& node = nodes_[target];
  while (current && node.newest != none && precedes(node.newest)) unlink(node, node.newest);
  links_[id].next = node.newest;
  node.newest = id;
}

const Use* UseIndex::find(const Use& use, std::uint8_t role) {
  const auto id = static_cast<UseId>(&use - uses_.data());
  if (links_[id].cluster == none) return nullptr;
  const std::uint32_t tree = links_[id].cluster * roles + role;
  if (first_node_[tree] == first_node_[tree + 1]) return nullptr;
  advance_to(id);
  Query query{use.region(), use.region().bounds()};
  search(first_node_[tree], first_node_[tree + 1], query);
  return query.found == none ? nullptr : &uses_[query.found];
}

UseIndex::Verdict UseIndex::search(std::uint32_t low, std::uint32_t high, Query& query) {
  if (low == high) return Verdict::over;
  const std::uint32_t middle = std::midpoint(low, high);
  Node& node = nodes_[middle];
  if (node.branch.kind == Summary::Kind::over) return Verdict::over;
  if (query.bounds.common({nodes_[low].bounds.begin, node.reach}).empty()) return Verdict::unsure;
  Verdict verdict = judge(node.branch);
  if (verdict != Verdict::unsure) return verdict;

  verdict = search(middle + 1, high, query);
  if (verdict != Verdict::conflict) verdict = std::max(verdict, scan(node, query));
  if (verdict != Verdict::conflict) verdict = std::max(verdict, search(low, middle, query));
  if (verdict == Verdict::over) node.branch = {};
  if (verdict == Verdict::ordered) node.branch = {Summary::Kind::before, sweep_.current()};
  return verdict;
}

UseIndex::Verdict UseIndex::scan(Node& node, Query& query) {
  if (node.newest == none) return Verdict::over;
  if (query.bounds.common(node.bounds).empty()) return Verdict::unsure;
  for (UseId* link = &node.newest; *link != none;) {
    const UseId id = *link;
    if (id == node.checked && judge(node.list) == Verdict::ordered) {
      if (id == node.newest) return Verdict::ordered;
      break;
    }
    if (!precedes(id)) {
      // Move it to the front of the list, where the next search finds it first.
      unlink(node, *link);
      links_[id].next = node.newest;
      node.newest = id;
      if (!trace::first_common(uses_[id].region(), query.region)) return Verdict::unsure;
      query.found = id;
      return Verdict::conflict;
    }
    if (sweep_.known(uses_[id].until)) {
      unlink(node, *link);
    } else {
      link = &links_[id].next;
    }
  }
  if (node.newest == none) return Verdict::over;
  node.checked = node.newest;
  node.list = {Summary::Kind::before, sweep_.current()};
  return Verdict::ordered;
}

}  // namespace overlap::analysis
