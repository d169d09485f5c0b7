#pragma once

#include <cstddef>
#include <cstdint>

// The interface between `bench` and cuda_streams.cu. It uses only C types, because nvcc may use a
// different C++ standard library.

namespace overlap::bench {

/// In elements, as in lab::Chunk.
struct CudaChunk {
  std::size_t first;
  std::size_t count;
  std::size_t output_first;
  std::size_t output_count;
};

enum class CudaPass : std::uint8_t {
  streams,
  registered,  ///< Registers the input and the output before each pass, and unregisters them after.
  staged,      ///< Copies each chunk through a pinned slot, as lessons 31 and 32 do.
  hidden,      ///< The same, but its calls are made during the copies.
  kernel_alone
};

/// A ring buffer of pinned slots, and the calls of OpenCL or CUDA that use it.
struct Ring {
  std::uint32_t* pinned;
  std::size_t slots;
  void* api;  ///< The first argument of both functions.
  /// Starts a chunk's upload from `slot`, its kernel, and its download to `slot`.
  void (*enqueue)(void* api, std::size_t chunk, std::uint32_t* slot);
  void (*wait)(void* api, std::size_t chunk);
};

struct CudaJob {
  const std::uint32_t* input;
  std::uint32_t* output;
  std::size_t count;
  const CudaChunk* chunks;
  std::size_t chunk_count;
  std::size_t slot_bytes;
  std::uint32_t rounds;
  std::uint32_t width;  ///< 0 for scramble.
  std::size_t streams;
  CudaPass pass;
  /// Calls Job::timed on `job`, with `pass(argument)` as the work to measure.
  void (*timed)(void* job, void (*pass)(void*), void* argument);
  void* job;
  /// Calls lab::copy.
  void (*copy)(const std::uint32_t* from, std::uint32_t* to, std::size_t count, bool for_upload);
  /// Calls stage_with_hidden_calls.
  void (*stage)(void* job, const Ring* ring);
};

}  // namespace overlap::bench

// Each returns null on success, and otherwise an error message.
extern "C" {
const char* overlapCudaOpen(const char* pci_address);
const char* overlapCudaPin(void** memory, std::size_t bytes);
const char* overlapCudaRun(const overlap::bench::CudaJob* job);
}
