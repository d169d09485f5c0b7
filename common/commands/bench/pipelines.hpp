#pragma once

#include <functional>

#include "lab/job.hpp"

namespace overlap::bench {

/// A function with the signature of a lesson's `exercise`: it sets up, then passes the work to be
/// measured (one "pass") to Job::timed.
using Exercise = std::function<void(lab::Job&)>;

/// Distributes the job's chunks round-robin over `count` in-order queues, each with its own
/// buffers.
Exercise on_queues(std::size_t count);

/// Only the job's transfers: in one direction, or in both concurrently.
Exercise transfers_alone(bool upload, bool download);

/// Only the job's kernel, without transfers.
void kernel_alone(lab::Job& job);

/// While an instance with `on` exists, every new queue has profiling enabled, even if its creator
/// did not ask for it.
class ForcedProfiling {
 public:
  explicit ForcedProfiling(bool on);
  ForcedProfiling(const ForcedProfiling&) = delete;
  ForcedProfiling& operator=(const ForcedProfiling&) = delete;
  ~ForcedProfiling();
};

/// The width of the job's image, or 0 if its kernel is `scramble`.
std::size_t image_width(const lab::Job& job);

}  // namespace overlap::bench
