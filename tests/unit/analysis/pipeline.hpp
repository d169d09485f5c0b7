#pragma once

#include "model/replay.hpp"
#include "unit/analysis/fixture.hpp"

namespace overlap::analysis {

/// A good pipeline, until a test spoils it.
struct Pipeline {
  enum class Queues : std::uint8_t { one, by_stage, by_chunk, one_a_chunk, out_of_order };
  /// How the host learns that a chunk is done, before it enqueues the next.
  enum class Waits : std::uint8_t { never, blocking, finishing, polling, callback };

  Queues queues = Queues::by_stage;
  std::uint64_t chunks = 32;
  std::uint64_t slots = 3;
  std::uint64_t parts = 1;  ///< The uploads, and the downloads, of each chunk.
  double kernel_share = 1;  ///< A kernel's time over that of its uploads.
  bool pageable = false;
  Waits waits = Waits::never;
  bool awaits_last_chunk = false;
  bool one_upload = false;  ///< The whole input goes up at once, into a slot for each chunk.
  bool buffers_in_loop = false;
  bool flushes = true;
  bool flushes_at_end = true;
  Time host_work{};
  model::Profile profile;

  [[nodiscard]] Trace run() const;
};

}  // namespace overlap::analysis
