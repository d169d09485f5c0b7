#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "lab/description.hpp"
#include "lab/job.hpp"

namespace lab {

/// Whether the device is one of NVIDIA's, and not a simulation of one.
bool is_real_nvidia_gpu(const cl::Device& device);

/// The implementation of a Job: the device, the built kernels, and the host memory.
struct Job::State {
  /// Takes the first device of the first platform, or every simulated GPU. The input is left for
  /// the caller to fill.
  explicit State(Description job);
  /// Works on the caller's context and memory, as a benchmark does.
  State(Description job, cl::Context on, std::span<Element> from, std::span<Element> to);

  /// Allocates page-aligned memory. It is never freed, because a faulty exercise may return while
  /// commands still use it.
  std::span<Element> allocate(std::size_t count, bool pinned);
  /// Allocates pinned memory for Job::pinned, in the way that takes the driver the least time.
  std::span<Element> allocate_staging(std::size_t count);
  /// Maps the whole of a buffer that is backed by host memory, and keeps it mapped. It keeps
  /// `backing` for as long as the buffer.
  void* map(const cl::Buffer& buffer, std::shared_ptr<void> backing = {});
  /// Unmaps and releases all but the first `kept` mapped buffers. A benchmark calls this after an
  /// exercise has finished.
  void unpin_all_but(std::size_t kept);
  [[nodiscard]] cl::Program build(const std::string& source) const;

  Description description;
  cl::Context context;
  cl::Device device;
  cl::CommandQueue mapping_queue;
  std::map<std::string, cl::Program> programs;

  struct Mapped {
    std::shared_ptr<void> backing;
    cl::Buffer buffer;
    void* pointer;
  };
  std::mutex mutex;  ///< Guards `mapped` and `answers`.
  std::vector<Mapped> mapped;
  std::map<std::string, std::vector<double>> answers;
  std::atomic<std::size_t> host_steps_done = 0;

  std::span<Element> input;
  std::span<Element> output;

  /// If this is set, Job::timed calls it with the pass, instead of running the pass itself.
  std::function<void(const std::function<void()>&)> run_timed;
};

}  // namespace lab
