#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/window.hpp"
#include "trace/order_sweep.hpp"

namespace overlap::analysis {

/// An access whose bytes are in use until a command ends.
struct Use {
  const trace::Access* access = nullptr;
  CommandId command = trace::none;  ///< Or, if `on_host`, the call that declared the host's work.
  CommandId until = trace::none;    ///< None if the use never ends.
  std::uint8_t role = 0;      ///< The category, such as exact reads. A search covers one role.
  bool whole_buffer = false;  ///< It counts as a use of every byte of its buffer.
  bool on_host = false;
  trace::BufferId buffer = access->buffer;  ///< A copy, which is quicker to read.

  [[nodiscard]] const trace::Region& region() const {
    static constexpr trace::Region whole{.width = UINT64_MAX};
    return whole_buffer ? whole : access->region;
  }
};

/// Finds the earlier uses that overlap a use, and that nothing orders before it.
///
/// Uses that overlap, directly or through others, form a cluster. It has an interval tree of the
/// distinct regions of each role. A branch remembers a command that all its uses precede, so a
/// search skips the ordered past, however much of it overlaps the region.
class UseIndex {
 public:
  static constexpr std::uint8_t roles = 4;

  /// `uses` are in the order of Order::sequence, and must outlive the index.
  UseIndex(const Trace& trace, const trace::Order& order, std::span<const Use> uses);

  /// An earlier command's use in that role that overlaps `use` and does not precede it, or null.
  /// `use` is one of `uses`, and not an earlier one than in the last call.
  const Use* find(const Use& use, std::uint8_t role);

 private:
  using UseId = std::uint32_t;

  // How a set of uses relates to the current command, from best to worst.
  enum class Verdict : std::uint8_t { over, ordered, unsure, conflict };
  struct Summary {
    enum class Kind : std::uint8_t {
      over,     // The host has seen them all end.
      before,   // They all precede `command`.
      through,  // They all precede `command`, or belong to it.
      absent
    };
    Kind kind = Kind::over;
    CommandId command = trace::none;
  };
  // The tree of nodes [low, high) has its root in the middle.
  struct Node {
    trace::ByteRange bounds;
    std::uint64_t reach = 0;  // The greatest end in this branch.
    Summary branch;
    UseId newest = trace::none;   // A list of this region's uses.
    UseId checked = trace::none;  // `list` summarizes this use and all older ones.
    Summary list;
  };
  struct Link {
    std::uint32_t cluster = trace::none;  // None for a use that overlaps no other.
    std::uint32_t node = 0;
    UseId next = trace::none;
  };
  // Holds enough to sort most uses without reading their regions, which would miss the cache.
  struct Key {
    trace::ByteRange bounds;
    UseId id = trace::none;
    bool rectangular = false;
    std::uint8_t role = 0;
  };
  struct Query {
    const trace::Region& region;
    trace::ByteRange bounds;
    UseId found = trace::none;
  };

  [[nodiscard]] bool less(const Key& a, const Key& b) const;
  void build_clusters(std::span<Key> keys);
  void build_trees(std::span<const Key> cluster);
  std::uint64_t set_reach(std::uint32_t low, std::uint32_t high);
  void advance_to(UseId id);
  void add(UseId id);
  Verdict judge(Summary summary);
  bool precedes(UseId id);
  void unlink(Node& node, UseId& link);
  Verdict search(std::uint32_t low, std::uint32_t high, Query& query);
  Verdict scan(Node& node, Query& query);

  std::span<const Use> uses_;
  trace::Sweep sweep_;
  std::size_t entered_ = 0;  // How many commands the sweep has entered.
  UseId added_ = 0;          // How many uses a search can find.
  std::vector<Link> links_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> first_node_;  // For each cluster and role, and one past the last.
};

}  // namespace overlap::analysis
