#pragma once

#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "runtime/record/call_sites.hpp"
#include "runtime/record/python_stack.hpp"
#include "trace/journal.hpp"

namespace overlap::runtime {

/// The runtime's one lock. Whoever is handed it may let go of it while waiting.
using Lock = std::unique_lock<std::mutex>;

/// Runs `work` without the lock.
inline auto unlocked(Lock& lock, auto work) {
  struct Relock {
    Lock& lock;
    ~Relock() { lock.lock(); }
  } const relock{lock};
  lock.unlock();
  return work();
}

/// Numbers what happens and writes it to the trace. Everything but `mutex` needs the lock.
class Recorder {
 public:
  explicit Recorder(const std::filesystem::path& path) : journal_(path) {}

  [[nodiscard]] std::mutex& mutex() { return mutex_; }
  [[nodiscard]] trace::CommandId next_command() const { return count(trace::Tag::command); }
  [[nodiscard]] trace::CallId next_call() const { return count(trace::Tag::call); }
  [[nodiscard]] trace::SiteId site(std::span<const trace::Frame> script = python_stack()) {
    return sites_.current(journal_, script);
  }

  /// Adds a record that a reader sees along with the next one that is written. Returns how many
  /// of its kind came before it.
  std::uint32_t add(trace::Tag tag, const auto&... values) {
    journal_.add(tag, values...);
    return counts_[static_cast<std::size_t>(tag)]++;
  }
  std::uint32_t write(trace::Tag tag, const auto&... values) {
    const std::uint32_t id = add(tag, values...);
    commit();
    return id;
  }
  /// Writes records that were encoded without the lock. They must be of a kind that has no ids.
  void write_encoded(std::string_view records) { journal_.append(records); }
  void commit() { journal_.commit(); }

  [[nodiscard]] const std::filesystem::path& path() const { return journal_.path(); }

  /// The program's own time that the next call will carry.
  void add_own_time(trace::Time time) { own_time_ += time; }
  void drop_own_time() { own_time_ = {}; }
  void note(bool trace::Traits::*trait) {
    if (!std::exchange(traits_.*trait, true)) write(trace::Tag::traits, traits_);
  }

  trace::CallId call(trace::Call& call);
  void incident(trace::Incident incident);
  /// Says, once, that the program uses something that cannot be checked.
  void unchecked(const std::string& sentence);
  /// Says, once for each site, that a fault of some kind would not have been seen there.
  void unwatched(std::string_view sentence, trace::SiteId site);
  void close() { journal_.close(); }

 private:
  [[nodiscard]] std::uint32_t count(trace::Tag tag) const {
    return counts_[static_cast<std::size_t>(tag)];
  }

  std::mutex mutex_;
  trace::Journal journal_;
  CallSites sites_;
  std::array<std::uint32_t, static_cast<std::size_t>(trace::Tag::last) + 1> counts_{};
  std::uint32_t threads_ = 0;
  trace::Time own_time_{};
  trace::Traits traits_;
  std::set<std::string> unchecked_;
  std::map<std::string, std::set<trace::SiteId>, std::less<>> unwatched_;
};

}  // namespace overlap::runtime
