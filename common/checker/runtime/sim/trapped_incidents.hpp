#pragma once

#include <mutex>
#include <vector>

#include "runtime/record/recorder.hpp"
#include "runtime/sim/watchpoints.hpp"

namespace overlap::runtime {

/// Incidents that a watcher of host memory has found. A trap may come while another thread holds
/// the runtime's lock, so they wait here until they can be recorded. The watcher's mutex guards it.
class TrappedIncidents {
 public:
  explicit TrappedIncidents(Recorder& recorder) : recorder_(recorder) {}

  void add(const trace::Incident& incident) { waiting_.push_back(incident); }
  [[nodiscard]] std::size_t size() const { return waiting_.size(); }

  /// From a trap: records all but the first `earlier` with the present site, if the lock is free.
  /// That cannot wait, since the wrong bytes may well crash the program.
  void record_from_trap(std::size_t earlier) {
    if (earlier == waiting_.size()) return;
    const Lock lock(recorder_.mutex(), std::try_to_lock);
    if (!lock) return;
    for (std::size_t i = earlier; i < waiting_.size(); ++i) {
      waiting_[i].site = recorder_.site();
      recorder_.incident(waiting_[i]);
    }
    waiting_.resize(earlier);
  }

  /// These two need the runtime's lock.
  trace::SiteId present_site() { return recorder_.site(); }
  void record() {
    for (const trace::Incident& incident : waiting_) recorder_.incident(incident);
    waiting_.clear();
  }

 private:
  Recorder& recorder_;
  std::vector<trace::Incident> waiting_;
};

/// Holds a watcher's mutex, and sets its flag for this thread. The flag keeps the watcher's own
/// calls of free, and signal handlers, from re-entering it.
class InsideWatcher {
 public:
  InsideWatcher(std::mutex& mutex, bool& flag) : mutex_(mutex), flag_(flag) {
    flag_ = true;
    mutex_.lock();
  }
  InsideWatcher(const InsideWatcher&) = delete;
  InsideWatcher& operator=(const InsideWatcher&) = delete;
  ~InsideWatcher() {
    mutex_.unlock();
    flag_ = false;
  }

 private:
  IgnoreWatchpoints ignore_;
  std::mutex& mutex_;
  bool& flag_;
};

}  // namespace overlap::runtime
