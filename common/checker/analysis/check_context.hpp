#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "analysis/findings.hpp"
#include "analysis/labels.hpp"
#include "trace/order.hpp"

namespace overlap::analysis {

/// The message for a finding's first occurrence. The number of occurrences is inserted between the
/// problem and the fix.
struct MessageParts {
  std::string problem;
  std::string fix;
  std::vector<CommandId> commands;
  std::vector<SiteId> sites;  ///< In addition to the sites of `commands`.
};

/// What every check reads, and where it puts its findings. Repeats of a fault become one finding.
class CheckContext {
 public:
  /// Two occurrences are the same fault if the same line of a check adds both, with the same kind,
  /// severity and key.
  using Key = std::array<std::uint64_t, 3>;

  explicit CheckContext(const Trace& checked, Window timed = {},
                        std::span<const std::string> places = {});

  /// Counts an occurrence. `describe` returns its MessageParts, and is called only for the first.
  template <class Describe>
  void add(FindingKind kind, Severity severity, const Key& key, const Describe& describe) {
    // Each lambda has its own type, so this variable's address tells the calls of `add` apart.
    static char caller;
    if (count({&caller, kind, severity, key})) add_message(kind, severity, describe());
  }
  /// Parts of a Key. They are equal for sites with the same label and `places`, and for commands of
  /// one kind enqueued at such sites.
  [[nodiscard]] std::uint64_t site_key(SiteId id) const;
  [[nodiscard]] std::uint64_t command_key(CommandId id) const;

  [[nodiscard]] bool has(FindingKind kind, Severity severity) const;
  /// By severity, and then in the order added.
  [[nodiscard]] std::vector<Finding> findings(Advice advice = Advice::with_fix) const;

  const Trace& trace;
  const trace::Order order;
  const Labels labels;

 private:
  struct Fault {
    const void* caller;
    FindingKind kind;
    Severity severity;
    Key key;
    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy misreads the generated comparison with 0.
    auto operator<=>(const Fault&) const = default;
  };
  struct Entry {
    FindingKind kind;
    Severity severity;
    MessageParts message;
    std::uint64_t count = 1;
  };

  /// Returns true for the first occurrence, whose message must be added next.
  bool count(const Fault& fault);
  [[gnu::cold]] void add_message(FindingKind kind, Severity severity, MessageParts&& message);

  std::vector<SiteId> first_alike_;
  std::map<Fault, std::size_t> entry_of_;
  std::vector<Entry> entries_;
};

/// "bytes 0 to 4095".
std::string bytes_text(trace::ByteRange bytes);

}  // namespace overlap::analysis
