#pragma once

#include <deque>
#include <map>

#include "runtime/loader/loader.hpp"
#include "trace/records.hpp"

namespace overlap::runtime {

/// Which events to read. Each value includes those before it.
enum class Reading : std::uint8_t {
  nothing,
  timed,  ///< Those with timestamps. This avoids status queries, which make some drivers flush.
  ended,  ///< Also those that ended without timestamps.
  all     ///< Also those that have not ended.
};

/// Holds a real driver's events until their commands end, and reads their timestamps. One thread at
/// a time may use it.
class TimingReader {
 public:
  struct Held {
    trace::CommandId id;
    trace::QueueId queue;
    cl_event event;
  };

  explicit TimingReader(const Loader& loader) : loader_(loader) {}

  /// Takes over the references in `events`, and leaves it empty. `read` must come next.
  void take(std::vector<Held>& events) { fresh_.swap(events); }
  /// Reads and releases each queue's events, up to the first that `reading` does not include.
  /// Returns their records, which are valid until the next call.
  std::string_view read(Reading reading);

 private:
  bool try_read(const Held& held, Reading reading);

  const Loader& loader_;
  std::vector<Held> fresh_;
  std::map<trace::QueueId, std::deque<Held>> unfinished_;
  trace::Encoder records_;
};

}  // namespace overlap::runtime
