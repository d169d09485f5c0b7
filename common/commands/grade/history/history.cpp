#include "grade/history/history.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"

namespace overlap::grade {
namespace {

Sighting see_again(Attempt& known, const Attempt& seen) {
  const bool newer = seen.last_date > known.last_date;
  const bool older = seen.first_date < known.first_date;
  // Canvas drops its LATE mark when the student gets an extension. A folder's work was on time if
  // an older copy of it was.
  constexpr std::int64_t rounding = 2'000'000'000;  // A ZIP stores dates to 2 seconds.
  const bool on_time =
      known.system == System::canvas
          ? !seen.late
          : known.system == System::folders && seen.first_date + rounding < known.first_date;
  if (on_time) {
    known.late = false;
    known.days_late = 0;
  }
  known.first_date = std::min(known.first_date, seen.first_date);
  known.last_date = std::max(known.last_date, seen.last_date);
  known.name = seen.name;
  known.ignored = seen.ignored;
  if (on_time && known.system == System::folders) return Sighting::first;
  if (older) return Sighting::older;
  return newer ? Sighting::newer : Sighting::repeated;
}

void copy_lateness(const Attempt& from, Attempt& to) {
  to.late = from.late;
  to.days_late = from.days_late;
}

/// A key that is the same for a folder before and after it is renamed.
std::string content_key(const Attempt& attempt) {
  std::string key = fmt::format("{}\n{}\n", attempt.download, attempt.first_date);
  for (const Source& source : attempt.sources) key += source.hash;
  return key;
}

/// Renaming a folder is how the instructor says whose it is, so its old name must not stay.
void drop_renamed_folders(History& history, const Sightings& sightings) {
  std::map<std::string, Attempt*> by_content;
  for (Attempt& attempt : history.attempts) {
    const auto seen = sightings.find(attempt.hash);
    if (seen != sightings.end() && seen->second == Sighting::first) {
      by_content[content_key(attempt)] = &attempt;
    }
  }
  std::set<std::string> renamed;
  for (const Attempt& old : history.attempts) {
    if (old.system != System::folders || sightings.contains(old.hash)) continue;
    const auto now = by_content.find(content_key(old));
    if (now == by_content.end()) continue;
    copy_lateness(old, *now->second);
    renamed.insert(old.hash);
  }
  std::erase_if(history.attempts, [&](const Attempt& old) { return renamed.contains(old.hash); });
}

}  // namespace

System History::system() const {
  for (const Attempt& attempt : attempts) {
    if (attempt.system != System::folders) return attempt.system;
  }
  return roster.system;
}

unsigned History::last_order() const {
  unsigned last = 0;
  for (const Attempt& attempt : attempts) last = std::max(last, attempt.order);
  return last;
}

Sightings add_download(History& history, const Download& download, unsigned order) {
  const System system = history.system();
  if (system != System::folders && download.system != System::folders &&
      download.system != system) {
    throw Error("one folder cannot hold grades for both Canvas and Moodle: give another --out");
  }
  std::map<std::string, std::size_t> known;
  std::map<std::string, std::size_t> last_by_id;
  for (std::size_t index = 0; index < history.attempts.size(); ++index) {
    known[history.attempts[index].hash] = last_by_id[history.attempts[index].id] = index;
  }
  Sightings sightings;
  for (const Attempt& attempt : download.attempts) {
    if (const auto found = known.find(attempt.hash); found != known.end()) {
      sightings[attempt.hash] = see_again(history.attempts[found->second], attempt);
    } else {
      sightings[attempt.hash] = Sighting::first;
      Attempt& added = history.attempts.emplace_back(attempt);
      added.order = order;
      const auto last = last_by_id.find(added.id);
      if (last != last_by_id.end() && is_corrected_folder(added, history.attempts[last->second])) {
        copy_lateness(history.attempts[last->second], added);
      }
    }
  }
  if (download.system == System::folders) drop_renamed_folders(history, sightings);
  return sightings;
}

std::size_t forget_download(History& history, const Download& download) {
  std::set<std::string> hashes;
  for (const Attempt& attempt : download.attempts) hashes.insert(attempt.hash);
  const auto is_in_download = [&](const Attempt& attempt) {
    return hashes.contains(attempt.hash) && attempt.download == download.attempts[0].download;
  };
  // An attempt that came with an earlier download stays, even if that one had the same path.
  unsigned last = 0;
  std::size_t on_record = 0;
  for (const Attempt& attempt : history.attempts) {
    if (is_in_download(attempt)) last = std::max(last, attempt.order);
    on_record += hashes.count(attempt.hash);
  }
  // The download was never graded, or is forgotten already.
  if (on_record < hashes.size()) return 0;
  return std::erase_if(history.attempts, [&](const Attempt& attempt) {
    return attempt.order == last && is_in_download(attempt);
  });
}

std::size_t set_days_late(History& history, const Sightings& sightings, double days) {
  std::size_t count = 0;
  for (Attempt& attempt : history.attempts) {
    const auto seen = sightings.find(attempt.hash);
    if (seen == sightings.end()) continue;
    const bool new_folder = attempt.system == System::folders && seen->second == Sighting::first;
    // An attempt is no later than the first download that held it.
    const bool sooner = attempt.system == System::canvas && attempt.days_late > days;
    if (!new_folder && !sooner && attempt.days_late) continue;
    attempt.days_late = days;
    attempt.late = days > 0;
    ++count;
  }
  return count;
}

}  // namespace overlap::grade
