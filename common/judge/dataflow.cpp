#include "judge/dataflow.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "analysis/sort_by.hpp"
#include "base/error.hpp"
#include "judge/byte_set.hpp"
#include "trace/order.hpp"

namespace overlap::judge {
namespace {

using trace::Access;
using trace::ByteRange;
using trace::CommandKind;

/// Limits the time spent on one trace. It is far more than any lesson needs.
constexpr std::uint64_t max_ranges = 4'000'000;

enum class Role : std::uint8_t { upload, kernel, download, copy };

/// Something that moves or computes data.
struct Move {
  trace::CallId position = 0;  ///< The call after which it could run.
  Role role = Role::copy;
  trace::CommandId command = trace::none;  ///< None for host work.
  std::vector<Access> accesses;
};

/// Walking back from the output, the next source that a range of bytes must have: first a download,
/// then a kernel, then the input.
enum Origin : std::uint8_t { from_download, from_kernel, from_input, origin_count };

Origin origin_before(Role role, Origin origin) {
  if (role == Role::download && origin == from_download) return from_kernel;
  if (role == Role::kernel) return from_input;
  return origin;
}

/// A map that transfers data counts as a download to the mapped pointer. An unmap that transfers
/// data counts as an upload from it.
std::vector<Access> with_mapped_memory(const trace::Trace& trace, const trace::Command& command) {
  const bool is_map = command.kind == CommandKind::map;
  if (command.accesses.empty() || (!is_map && command.map == trace::none)) return {};
  const Access& device = command.accesses.front();
  const std::uint64_t address = is_map ? command.mapped_at : trace.commands[command.map].mapped_at;
  return {device, {.region = {address, device.region.bytes()}, .writes = is_map}};
}

std::optional<Move> move_of(const trace::Trace& trace, const trace::Command& command) {
  switch (command.kind) {
    case CommandKind::upload:
      return Move{.role = Role::upload, .accesses = command.accesses};
    case CommandKind::download:
      return Move{.role = Role::download, .accesses = command.accesses};
    case CommandKind::copy:
      return Move{.role = Role::copy, .accesses = command.accesses};
    case CommandKind::kernel:
      if (command.launch == trace::none) return {};
      return Move{.role = Role::kernel, .accesses = command.accesses};
    case CommandKind::map:
    case CommandKind::unmap:
      if (command.amount == 0) return {};
      return Move{.role = command.kind == CommandKind::map ? Role::download : Role::upload,
                  .accesses = with_mapped_memory(trace, command)};
    case CommandKind::other:
      // A migration that discards its buffers writes them, and passes nothing on.
      if (!command.is_migration() || !command.accesses.front().writes) return {};
      return Move{.accesses = command.accesses};
    default:
      return {};
  }
}

std::vector<Move> moves_in_order(const trace::Trace& trace, analysis::Window window) {
  std::vector<Move> moves;
  const trace::Order order(trace);
  for (trace::CommandId id = 0; id < trace.commands.size(); ++id) {
    const trace::Command& command = trace.commands[id];
    if (!analysis::ran_in(command, window)) continue;
    if (std::optional<Move> move = move_of(trace, command)) {
      move->position = order.freed(id);
      move->command = id;
      moves.push_back(std::move(*move));
    }
  }
  for (trace::CallId id = 0; id < trace.calls.size(); ++id) {
    const trace::Call& call = trace.calls[id];
    if (call.kind != trace::CallKind::host_work || !window.holds(id)) continue;
    const std::vector<Access>& accesses = trace.host_work[call.subject].accesses;
    // Work that reads nothing cannot pass on downloaded data, so it is left out.
    if (std::any_of(accesses.begin(), accesses.end(), [](const Access& a) { return !a.writes; })) {
      moves.push_back({.position = id, .accesses = accesses});
    }
  }
  // Sorting by this, and then by id, respects every order that OpenCL guarantees.
  analysis::sort_by(moves, [](const Move& move) { return move.position; });
  return moves;
}

/// The bytes that the output depends on, at one point of the walk back.
class RequiredBytes {
 public:
  RequiredBytes(const JobMemory& memory, std::size_t buffers)
      : memory_(memory), required_(buffers + 1) {
    required_of(trace::host_memory)[from_download].add(memory.output);
    input_left_.add(memory.input);
  }

  /// Steps back over a move. Returns whether it wrote anything that was needed.
  bool step_back(const Move& move) {
    // Remove all the written ranges before adding the read ones, because a move may write the same
    // bytes that it reads.
    std::array<std::vector<ByteRange>, origin_count> met;
    for (const Access& access : move.accesses) {
      if (!access.writes) continue;
      if (memory_.unseen_copies && move.role == Role::download) add(access, from_download);
      for (const Origin origin : {from_download, from_kernel, from_input})
        take(access, origin, met[origin]);
    }
    bool useful = false;
    for (const Origin origin : {from_download, from_kernel, from_input}) {
      if (met[origin].empty()) continue;
      useful = true;
      pass_on(move, met[origin], origin_before(move.role, origin));
    }
    return useful;
  }

  [[nodiscard]] std::uint64_t unmet(Origin origin) const {
    std::uint64_t bytes = 0;
    for (const ByOrigin& each : required_) bytes += each[origin].size();
    return bytes;
  }
  [[nodiscard]] std::uint64_t unused_input() const { return input_left_.size(); }

 private:
  using ByOrigin = std::array<ByteSet, origin_count>;

  ByOrigin& required_of(trace::BufferId buffer) {
    return buffer == trace::host_memory ? required_.back() : required_[buffer];
  }

  /// After a plain copy, only the matching source bytes are required. After any other move, all the
  /// bytes that it reads are required.
  void pass_on(const Move& move, const std::vector<ByteRange>& met, Origin origin) {
    if (move.role != Role::kernel && move.accesses.size() == 2) {
      const Access& from = move.accesses[move.accesses[0].writes ? 1 : 0];
      const trace::Region& to = move.accesses[move.accesses[0].writes ? 0 : 1].region;
      if (!from.writes && from.region.runs() == 1 && to.runs() == 1 &&
          from.region.width == to.width) {
        const std::uint64_t shift = from.region.offset - to.offset;
        for (const ByteRange range : met) {
          add(from.buffer, {range.begin + shift, range.end + shift}, origin);
        }
        return;
      }
    }
    for (const Access& access : move.accesses) {
      if (!access.writes) add(access, origin);
    }
  }

  void take(const Access& access, Origin origin, std::vector<ByteRange>& met) {
    for (std::uint64_t i = 0; i < access.region.runs(); ++i) {
      count_range();
      const std::vector<ByteRange> taken =
          required_of(access.buffer)[origin].take(access.region.run(i));
      met.insert(met.end(), taken.begin(), taken.end());
    }
  }

  void add(const Access& access, Origin origin) {
    for (std::uint64_t i = 0; i < access.region.runs(); ++i) {
      add(access.buffer, access.region.run(i), origin);
    }
  }

  void add(trace::BufferId buffer, ByteRange range, Origin origin) {
    count_range();
    required_of(buffer)[origin].add(range);
    if (buffer == trace::host_memory && origin == from_input) input_left_.take(range);
  }

  void count_range() {
    if (++ranges_ > max_ranges) throw Error("it transfers data in too many small pieces to check");
  }

  JobMemory memory_;
  std::vector<ByOrigin> required_;  ///< For each buffer, and then for host memory.
  ByteSet input_left_;
  std::uint64_t ranges_ = 0;
};

}  // namespace

Dataflow follow_data(const trace::Trace& trace, analysis::Window window, const JobMemory& memory) {
  Dataflow flow{.useful = std::vector<bool>(trace.commands.size())};
  RequiredBytes required(memory, trace.buffers.size());
  const std::vector<Move> moves = moves_in_order(trace, window);
  for (auto move = moves.rbegin(); move != moves.rend(); ++move) {
    if (!required.step_back(*move) || move->command == trace::none) continue;
    const trace::Command& command = trace.commands[move->command];
    flow.useful[move->command] = true;
    if (move->role == Role::upload) flow.uploaded += command.amount;
    if (move->role == Role::download) flow.downloaded += command.amount;
    if (move->role == Role::kernel) {
      ++flow.launches;
      flow.kernel_cost += command.cost;
    }
  }
  flow.not_downloaded = required.unmet(from_download);
  flow.not_computed = required.unmet(from_kernel);
  flow.not_uploaded = required.unused_input();
  return flow;
}

}  // namespace overlap::judge
