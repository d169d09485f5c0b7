#include "lab/copy.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include "lab/host.hpp"
#include "lab/mark.hpp"
#include "lab/thread_pool.hpp"

#ifdef __SSE2__
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace lab {
namespace {

// A smaller copy is faster on one thread than on the thread pool.
constexpr std::size_t min_parallel_bytes = 256 << 10;

#ifdef __SSE2__
constexpr std::size_t line_bytes = 64;
constexpr std::size_t page_bytes = 4096;
// The processor prefetches each page separately, so reading several pages in turn keeps more reads
// in progress.
constexpr std::size_t block_bytes = 4 * page_bytes;

// An ordinary store first reads the line that it overwrites. A streaming store does not.
void stream_line(const std::byte* from, std::byte* to) {
  const auto* source = reinterpret_cast<const __m128i*>(from);
  auto* target = reinterpret_cast<__m128i*>(to);
  const __m128i a = _mm_loadu_si128(source);
  const __m128i b = _mm_loadu_si128(source + 1);
  const __m128i c = _mm_loadu_si128(source + 2);
  const __m128i d = _mm_loadu_si128(source + 3);
  _mm_stream_si128(target, a);
  _mm_stream_si128(target + 1, b);
  _mm_stream_si128(target + 2, c);
  _mm_stream_si128(target + 3, d);
}

// A DMA engine reads the last-level cache faster than main memory, but a core's own cache slowly.
// CLDEMOTE moves a line from the core's cache to the last-level cache.
[[gnu::target("cldemote")]] void demote_line(const std::byte* from, std::byte* to) {
  std::memcpy(to, from, line_bytes);
  _cldemote(to);
}

bool can_demote() {
  std::array<unsigned, 4> registers{};
  auto& [eax, ebx, ecx, edx] = registers;
  return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_CLDEMOTE) != 0;
}

// [copy_lines]
// The attribute lets the compiler inline demote_line.
template <auto copy_line>
[[gnu::target("cldemote")]] void copy_lines(const std::byte* from, std::byte* to,
                                            std::size_t bytes) {
  std::size_t done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line_bytes);
  std::memcpy(to, from, done);
  for (; done + block_bytes <= bytes; done += block_bytes) {
    for (std::size_t line = done; line < done + page_bytes; line += line_bytes) {
      for (std::size_t at = line; at < line + block_bytes; at += page_bytes) {
        copy_line(from + at, to + at);
      }
    }
  }
  for (; done + line_bytes <= bytes; done += line_bytes) copy_line(from + done, to + done);
  std::memcpy(to + done, from + done, bytes - done);
  _mm_sfence();  // Makes the streaming stores visible to the upload that reads them.
}
// [copy_lines]

void copy_piece(const std::byte* from, std::byte* to, std::size_t bytes, NextUse next_use) {
  static const bool demote = can_demote();
  if (next_use == NextUse::upload && demote) return copy_lines<demote_line>(from, to, bytes);
  copy_lines<stream_line>(from, to, bytes);
}
#else
void copy_piece(const std::byte* from, std::byte* to, std::size_t bytes, NextUse /*next_use*/) {
  std::memcpy(to, from, bytes);
}
#endif

// Each thread should get several pieces, so that a slow one delays the copy little. But taking a
// piece must cost much less than copying it.
std::size_t piece_bytes(std::size_t bytes) {
  constexpr std::size_t smallest = 16 << 10;
  return smallest * std::clamp<std::size_t>(bytes / (64 * smallest), 1, 4);
}

// Returns how long ago the copy ended.
Clock::duration copy_bytes(std::span<const std::byte> from, std::byte* to, NextUse next_use,
                           const std::function<void()>& meanwhile) {
  if (from.size() < min_parallel_bytes) {
    // The calls go first, to keep the device busy. Their time is recorded as if it had followed the
    // copy, or a wait among them would count as the host's work and raise the lower bound.
    const ThreadPool::Time start = ThreadPool::Time::clock::now();
    if (meanwhile) meanwhile();
    const Clock::duration calls = ThreadPool::Time::clock::now() - start;
    std::copy(from.begin(), from.end(), to);
    return calls;
  }
  // If a range leaves valid memory, this crashes on the caller's thread, whose line can be
  // reported.
  *to = from.front();
  to[from.size() - 1] = from.back();
  // Never destroyed, so that an exercise may copy while the process exits.
  static ThreadPool& pool = *new ThreadPool(processors_near(from.data()));
  const std::size_t size = piece_bytes(from.size());
  const auto copy_one = [&](std::size_t piece) {
    const std::size_t at = piece * size;
    copy_piece(from.data() + at, to + at, std::min(size, from.size() - at), next_use);
  };
  const ThreadPool::Time end =
      pool.parallel_for((from.size() + size - 1) / size, copy_one, meanwhile);
  return ThreadPool::Time::clock::now() - end;
}

// Exists while this thread is in lab::copy. Nothing would check two copies against each other.
class Copying {
 public:
  Copying() {
    if (std::exchange(active, true)) {
      throw std::logic_error("lab::copy was called during another copy: make one after the other");
    }
  }
  Copying(const Copying&) = delete;
  Copying& operator=(const Copying&) = delete;
  ~Copying() { active = false; }

 private:
  static inline thread_local bool active = false;
};

}  // namespace

void copy(std::span<const Element> from, std::span<Element> to, NextUse next_use,
          const std::function<void()>& meanwhile) {
  if (from.size() > to.size()) {
    throw std::out_of_range("lab::copy(from, to): " + std::to_string(from.size()) +
                            " elements do not fit in " + std::to_string(to.size()));
  }
  if (from.empty()) return meanwhile ? meanwhile() : void();
  const auto source = std::as_bytes(from);
  const auto target = std::as_writable_bytes(to.first(from.size()));
  if (std::less()(source.data(), target.data() + target.size()) &&
      std::less<const std::byte*>()(target.data(), source.data() + source.size())) {
    throw std::invalid_argument("lab::copy(from, to): the two overlap");
  }
  const Copying copying;
  // An exception is held until the other threads have finished and the copy's end is recorded.
  std::exception_ptr error;
  std::function<void()> calls;
  if (meanwhile) {
    calls = [&] {
      try {
        meanwhile();
      } catch (...) {
        error = std::current_exception();
      }
    };
  }
  const std::function<void()> no_calls;
  const bool simulator_calls = calls && on_simulated_gpu();
  Clock::duration ended_ago{};
  const Work declared{.label = labels::copy,
                      .reads = source,
                      .writes = target,
                      .copied = source.size(),
                      .ended_ago = &ended_ago,
                      .meanwhile = simulator_calls ? &calls : nullptr};
  work(declared, [&] {
    ended_ago = copy_bytes(source, target.data(), next_use, simulator_calls ? no_calls : calls);
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace lab
