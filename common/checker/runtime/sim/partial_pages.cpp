#include "runtime/sim/partial_pages.hpp"

#include <unistd.h>

#include "runtime/record/activity.hpp"
#include "runtime/sim/memory_areas.hpp"
#include "runtime/sim/pages.hpp"
#include "runtime/sim/scout.hpp"
#include "runtime/sim/thread_state.hpp"

namespace overlap::runtime {
namespace {

// Setting watchpoints is slow, so a line that runs very often has only a sample watched.
constexpr std::uint64_t always_watched = 256;
constexpr std::uint64_t later_one_in = 61;  // A prime, so that it visits every slot of a ring.
// How often running threads get new watchpoints after a line's first download.
constexpr int thread_updates_for_a_line = 8;
// A scout's time is proportional to the process's memory, so that is what a run's allowance counts.
// Beyond the first part of it, only a line that has had no scout gets one.
constexpr std::uint64_t least_scout_cost = 32 << 20;
constexpr std::uint64_t allowance_for_any_call = 4 * least_scout_cost;
constexpr std::uint64_t scout_allowance = 12 * least_scout_cost;
constexpr std::size_t most_scouted_ranges = 256;

constexpr const char* partly_watched =
    "Early reads in a page that a download or a map only partly covers. Only a few words there "
    "were watched throughout, such as the first and the last. Memory that starts and ends on a "
    "page boundary is watched in full.";
constexpr const char* not_watched =
    "Early reads in a page that a download or a map only partly covers. They need hardware "
    "watchpoints, which need x86-64 and ptrace, and no debugger.";
constexpr const char* not_in_all_threads =
    "Early reads in a page that a download or a map only partly covers, by another thread, such as "
    "one that was waiting for a mutex.";
constexpr const char* not_in_string_functions =
    "Early reads by a function such as strlen or printf, which also loads the bytes beside its "
    "argument. Such a load reached the memory of a download or a map.";

std::vector<trace::ByteRange> unprotected_parts(const trace::Region& host) {
  std::vector<trace::ByteRange> parts;
  for (std::uint64_t i = 0; i < host.runs(); ++i) {
    const trace::ByteRange run = host.run(i);
    const trace::ByteRange pages = whole_pages(run);
    if (pages.empty()) {
      parts.push_back(run);
      continue;
    }
    if (run.begin < pages.begin) parts.push_back({run.begin, pages.begin});
    if (pages.end < run.end) parts.push_back({pages.end, run.end});
  }
  return parts;
}

bool cover(const WatchedWords& words, trace::ByteRange bytes) {
  std::uint64_t watched = 0;
  for (const trace::ByteRange word : words) watched += word.common(bytes).size();
  return watched >= bytes.size();
}

// The largest word of `run` that holds `address`. It is empty if its page is protected anyway.
trace::ByteRange word_at(std::uint64_t address, trace::ByteRange run) {
  for (std::uint64_t size = 8; size > 0; size /= 2) {
    const trace::ByteRange word{address - address % size, address - address % size + size};
    if (word.common(run) != word) continue;
    return word.common(whole_pages(run)).empty() ? word : trace::ByteRange{};
  }
  return {};
}

// Most likely first. They cover all of an array that has four words or fewer.
WatchedWords likely_words(const trace::Region& host) {
  const trace::ByteRange first_run = host.run(0);
  const trace::ByteRange last_run = host.run(host.runs() - 1);
  const trace::ByteRange middle_run = host.run(host.runs() / 2);
  const trace::ByteRange first = word_at(first_run.begin, first_run);
  const trace::ByteRange second = word_at(first.end, first_run);
  const bool tiny = host.bytes() <= sizeof(std::uint64_t) * WatchedWords().size();
  return {first, word_at(last_run.end - 1, last_run),
          tiny ? word_at(second.end, first_run)
               : word_at(middle_run.begin + host.width / 2, middle_run),
          second};
}

}  // namespace

void PartialPages::add(const Transfer& transfer) {
  std::vector<trace::ByteRange> unprotected = unprotected_parts(transfer.host);
  if (unprotected.empty()) return;
  if (!watchpoints_work()) return recorder_.unwatched(not_watched, transfer.site);
  const std::uint64_t earlier = counts_[transfer.site]++;
  if (earlier >= always_watched && earlier % later_one_in != 0) {
    return recorder_.unwatched(partly_watched, transfer.site);
  }
  if (earlier == 0) thread_updates_left_ = thread_updates_for_a_line;
  downloads_[transfer.id] = {transfer.host, transfer.site, std::move(unprotected)};
  fully_watched_.push_back(transfer.id);
  changed_ = true;
}

void PartialPages::remove(trace::CommandId id) {
  const auto entry = downloads_.extract(id);
  if (!entry) return;
  // One that is no longer fully watched has its note already.
  if (std::ranges::count(fully_watched_, id) > 0) {
    const Download& download = entry.mapped();
    if (has_program_threads()) recorder_.unwatched(not_in_all_threads, download.site);
    if (ignored_hits() != download.earlier_ignored_hits) {
      recorder_.unwatched(not_in_string_functions, download.site);
    }
  }
  if (!predicted_.common(entry.mapped().host.bounds()).empty()) predicted_ = {};
  changed_ = true;
  // The delivery is about to hit this thread's watchpoints, and other threads may hit theirs.
  keep_watchpoint_handler();
}

// A program reads too early either the next download in line, or the one that it has just enqueued.
void PartialPages::choose_words() {
  std::vector<WatchedWords> wanted;
  auto oldest = downloads_.begin();
  auto newest = downloads_.end();
  while (oldest != newest && wanted.size() < words_.size()) {
    wanted.push_back(likely_words((wanted.size() % 2 == 0 ? oldest++ : --newest)->second.host));
  }
  words_ = {predicted_};
  auto* next = words_.begin() + (predicted_.empty() ? 0 : 1);
  for (std::size_t rank = 0; rank < words_.size(); ++rank) {
    for (const WatchedWords& candidates : wanted) {
      const trace::ByteRange word = candidates[rank];
      if (next == words_.end() || word.empty() || std::ranges::count(words_, word) > 0) continue;
      *next++ = word;
    }
  }
}

void PartialPages::note_gaps() {
  std::erase_if(fully_watched_, [this](trace::CommandId id) {
    const auto found = downloads_.find(id);
    if (found == downloads_.end()) return true;
    const auto is_covered = [this](trace::ByteRange part) { return cover(words_, part); };
    if (std::ranges::all_of(found->second.unprotected, is_covered)) return false;
    recorder_.unwatched(partly_watched, found->second.site);
    return true;
  });
}

void PartialPages::share() {
  if (!std::exchange(changed_, false)) return;
  choose_words();
  note_gaps();
  share_watchpoints(words_);
  const bool alone = !has_program_threads() && this_thread() == getpid();
  if (alone || thread_updates_left_ == 0) return;
  // The last update leaves them no words, since those would go out of date.
  --thread_updates_left_ > 0 ? watch_in_running_threads() : stop_watching_in_running_threads();
}

void PartialPages::arm() {
  share();
  set_watchpoints(words_);
}

void PartialPages::scout_ahead() {
  const bool all_watched = downloads_.size() <= fully_watched_.size();
  if (all_watched || scout_costs_ >= scout_allowance) return;
  const bool is_new_line = scouted_sites_.insert(recorder_.site()).second;
  if (!is_new_line && scout_costs_ >= allowance_for_any_call) return;
  scout_costs_ += std::max(memory_without_compiler(), least_scout_cost);
  if (scout_costs_ > scout_allowance) return;
  std::vector<trace::ByteRange> watched;
  for (const auto& [id, download] : downloads_) {
    for (const trace::ByteRange part : download.unprotected) {
      if (watched.size() < most_scouted_ranges) watched.push_back(part);
    }
  }
  // A scout only predicts. There is no finding unless the program itself hits the watchpoint.
  if (const std::optional<std::uint64_t> address = run_scout(watched)) {
    predicted_ = {*address, *address + 1};
    changed_ = true;
    arm();
  }
}

}  // namespace overlap::runtime
