#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "runtime/record/recorder.hpp"
#include "runtime/sim/transfer.hpp"
#include "runtime/sim/watchpoints.hpp"

namespace overlap::runtime {

/// Watches the memory of downloads and maps in the pages that they only partly cover, which cannot
/// be protected. It spends the four watchpoints on the byte that a scout touched and on the words
/// that a program most likely reads first, and notes in the trace what remains unwatched. All
/// functions need the runtime's lock.
class PartialPages {
 public:
  explicit PartialPages(Recorder& recorder) : recorder_(recorder) {}

  void add(const Transfer& transfer);
  void remove(trace::CommandId id);
  /// Brings the other threads' watchpoints up to date.
  void share();
  /// The same, and those of the calling thread.
  void arm();
  /// Finds out which unwatched byte the calling thread will touch before its next call, if any, and
  /// watches that. The caller must then return to the program.
  void scout_ahead();

 private:
  struct Download {
    trace::Region host;
    trace::SiteId site = trace::none;
    std::vector<trace::ByteRange> unprotected;
    std::uint64_t earlier_ignored_hits = ignored_hits();
  };

  void choose_words();
  void note_gaps();

  Recorder& recorder_;
  std::map<trace::CommandId, Download> downloads_;
  std::vector<trace::CommandId> fully_watched_;  // So far, or not yet looked at.
  std::unordered_map<trace::SiteId, std::uint64_t> counts_;
  std::set<trace::SiteId> scouted_sites_;
  std::uint64_t scout_costs_ = 0;
  int thread_updates_left_ = 0;
  trace::ByteRange predicted_;
  WatchedWords words_;
  bool changed_ = false;
};

}  // namespace overlap::runtime
