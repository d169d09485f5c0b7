#include "analysis/races.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/checks.hpp"
#include "analysis/host_time.hpp"
#include "analysis/use_index.hpp"
#include "trace/timing.hpp"

namespace overlap::analysis {
namespace {

using trace::Access;
using trace::host_memory;
using trace::none;

constexpr std::uint8_t role_of(bool writes, bool exact) {
  return static_cast<std::uint8_t>((writes ? 2 : 0) + (exact ? 1 : 0));
}

// Whether `shared` holds a whole block that the simulator saw a kernel touch.
bool covers_a_block(const trace::Access& seen, trace::ByteRange shared) {
  const auto covers = [&](std::uint64_t block) {
    const trace::ByteRange bytes =
        seen.region.bounds().common({block * seen.grain, (block + 1) * seen.grain});
    return !bytes.empty() && bytes.common(shared) == bytes;
  };
  return covers(shared.begin / seen.grain) || covers(shared.begin / seen.grain + 1);
}

// The accesses of each command when it is allowed to start, and the host's declared ones between.
std::vector<Use> list_accesses(const Trace& trace, const trace::Order& order) {
  std::vector<Use> uses;
  uses.reserve(2 * trace.commands.size());
  CallId call = 0;
  const auto add_host_work_before = [&](std::size_t end) {
    for (; call < end && !trace.host_work.empty(); ++call) {
      if (trace.calls[call].kind != trace::CallKind::host_work) continue;
      for (const Access& access : trace.host_work[trace.calls[call].subject].accesses) {
        const std::uint8_t role = role_of(access.writes, access.exact);
        uses.push_back({.access = &access, .command = call, .role = role, .on_host = true});
      }
    }
  };
  for (const CommandId id : order.sequence()) {
    add_host_work_before(order.freed(id));
    if (order.failed(id)) continue;
    for (const Access& access : trace.commands[id].accesses) {
      uses.push_back({&access, id, id, role_of(access.writes, access.exact)});
    }
  }
  add_host_work_before(trace.calls.size());
  return uses;
}

class RaceFinder {
 public:
  explicit RaceFinder(CheckContext& context) : context_(context) {}

  RacedTransfers run() {
    const std::vector<Use> uses = list_accesses(context_.trace, context_.order);
    UseIndex index(context_.trace, context_.order, uses);
    for (const Use& use : uses) {
      // One unordered write and, if the use writes, one unordered read. An exact one is preferred,
      // since it proves the race.
      const auto find = [&](bool writer) {
        const Use* exact = index.find(use, role_of(writer, true));
        return exact != nullptr ? exact : index.find(use, role_of(writer, false));
      };
      const bool writes = use.access->writes;
      proven_reader_ = {};
      for (const Use* other : {writes ? find(false) : nullptr, find(true)}) {
        if (other == nullptr) continue;
        const CommandAccess earlier{other->command, other->access};
        use.on_host ? add_host_race(earlier, use.command, *use.access)
                    : add_race(earlier, {use.command, use.access});
      }
    }
    for (const HostPeriod& work : declared_work(context_.trace, {})) check_calls_during(work);
    for (const trace::Incident& incident : context_.trace.incidents) {
      if (incident.kind == trace::IncidentKind::copy_changed) add_changed_copy(incident.site);
    }
    return raced_;
  }

 private:
  // The uses hold only the start of the host's work, but a copy goes on until its `resume`.
  void check_calls_during(const HostPeriod& period) {
    const Trace& trace = context_.trace;
    const trace::HostWork& work = trace.host_work[trace.calls[period.from].subject];
    if (!trace::is_copy(work)) return;
    const auto& sequence = context_.order.sequence();
    const auto freed = [this](CommandId id) { return context_.order.freed(id); };
    for (auto id = std::ranges::upper_bound(sequence, period.from, {}, freed);
         id != sequence.end() && freed(*id) < period.to; ++id) {
      if (context_.order.failed(*id)) continue;
      for (const Access& transferred : trace.commands[*id].accesses) {
        for (const Access& copied : work.accesses) {
          if (transferred.buffer == host_memory && (transferred.writes || copied.writes) &&
              trace::first_common(transferred.region, copied.region)) {
            add_host_race({*id, &transferred}, period.from, copied);
          }
        }
      }
    }
  }

  // If the reader reads the writer's result, a wait for the reader fixes both races.
  [[nodiscard]] static bool same_wait_fixes(CommandAccess reader, CommandAccess writer) {
    return reader.access != nullptr && writer.command < reader.command &&
           trace::first_common(writer.access->region, reader.access->region);
  }

  [[nodiscard]] CheckContext::Key key_of(CommandAccess first, CommandAccess second,
                                         Sharing shared) const {
    // Report possible races with adjacent chunks once for each kernel, wherever those are enqueued.
    if (shared == Sharing::neighbours) {
      return {context_.command_key((first.access->exact ? second : first).command), 0, 1};
    }
    return {context_.command_key(first.command), context_.command_key(second.command)};
  }

  void add_race(CommandAccess other, CommandAccess current) {
    const Sharing shared = sharing(*other.access, *current.access);
    const bool proven = shared == Sharing::certain;
    if (other.access->buffer == host_memory) {
      raced_.insert({context_.command_key(other.command), context_.command_key(current.command)});
    }
    if (other.access->writes && same_wait_fixes(proven_reader_, other)) return;
    if (proven && !other.access->writes) proven_reader_ = other;

    const std::tuple pair{other.command, current.command, proven};
    if (std::exchange(last_pair_, pair) == pair) return;
    const CommandAccess first = other.command < current.command ? other : current;
    const CommandAccess second = other.command < current.command ? current : other;
    context_.add(proven ? FindingKind::race : FindingKind::possible_race,
                 proven ? Severity::error : Severity::warning, key_of(first, second, shared),
                 [&] { return describe_race(context_, first, second); });
  }

  void add_host_race(CommandAccess transfer, CallId call, const Access& access) {
    const std::pair pair{transfer.command, call};
    if (std::exchange(last_host_pair_, pair) == pair) return;
    const CheckContext::Key key{context_.command_key(transfer.command),
                                context_.site_key(context_.trace.calls[call].site)};
    context_.add(FindingKind::host_race, Severity::error, key,
                 [&] { return describe_host_race(context_, transfer, call, access); });
    raced_.insert(key[0]);
    if (transfer.access->writes) raced_with_download_.insert(key[1]);
  }

  void add_changed_copy(trace::SiteId site) {
    const std::uint64_t key = context_.site_key(site);
    if (raced_with_download_.contains(key)) return;  // That race explains the change.
    context_.add(FindingKind::host_race, Severity::error, {key},
                 [&] { return describe_changed_copy(context_, site); });
  }

  CheckContext& context_;
  CommandAccess proven_reader_{};  // A read that the current use certainly races with.
  // A kernel, or host work, that reads and writes the same bytes is one occurrence, not two.
  std::tuple<CommandId, CommandId, bool> last_pair_{none, none, false};
  std::pair<CommandId, CallId> last_host_pair_{none, none};
  RacedTransfers raced_;
  std::set<std::uint64_t> raced_with_download_;  // The site keys of such host work.
};

}  // namespace

Sharing sharing(const trace::Access& a, const trace::Access& b) {
  if (a.exact && b.exact) return Sharing::certain;
  const trace::Access& inexact = a.exact ? b : a;
  const trace::Access& other = a.exact ? a : b;
  const auto shared = trace::first_common(a.region, b.region);
  if (!shared) return Sharing::possible;
  if (inexact.grain == 0) {
    const bool part = other.exact && other.region.bytes() < inexact.region.bytes();
    return part ? Sharing::neighbours : Sharing::possible;
  }
  if (other.exact) return covers_a_block(inexact, *shared) ? Sharing::certain : Sharing::neighbours;
  // Two kernels in the same blocks may take alternate columns, or count with atomics.
  const bool edge = shared->size() <= inexact.grain && shared->size() < inexact.region.bytes();
  return edge ? Sharing::neighbours : Sharing::possible;
}

RacedTransfers check_races(CheckContext& context) { return RaceFinder(context).run(); }

}  // namespace overlap::analysis
