#pragma once

#include "analysis/check_context.hpp"

namespace overlap::analysis {

/// How likely two accesses whose regions overlap are to share a byte.
enum class Sharing : std::uint8_t {
  neighbours,  ///< They overlap only as much as adjacent chunks of one buffer would.
  possible,
  certain
};

/// Whether the command is known to touch the region, and was not just given it.
inline bool is_certain(const trace::Access& access) { return access.exact || access.grain > 0; }

Sharing sharing(const trace::Access& a, const trace::Access& b);

/// One side of a race.
struct CommandAccess {
  CommandId command;
  const trace::Access* access;
};

/// `first` was enqueued before `second`.
MessageParts describe_race(const CheckContext& context, CommandAccess first, CommandAccess second);
/// A race between a transfer and an access of the host's declared work.
MessageParts describe_host_race(const CheckContext& context, CommandAccess transfer, CallId work,
                                const trace::Access& access);
/// A race between the copy at `site` and the host's own code.
MessageParts describe_changed_copy(const CheckContext& context, trace::SiteId site);

}  // namespace overlap::analysis
