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
  kernel_alone
};

/// A function and its argument.
struct CudaClosure {
  void (*call)(void*);
  void* argument;

  void operator()() const { call(argument); }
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
  std::uint32_t* ring;  ///< For a staged pass, a slot for each stream. It is not yet pinned.
  /// Calls Job::timed on `job`.
  void (*timed)(void* job, CudaClosure pass);
  void* job;
  /// Calls lab::copy.
  void (*copy)(const std::uint32_t* from, std::uint32_t* to, std::size_t count, bool for_upload,
               CudaClosure meanwhile);
};

}  // namespace overlap::bench

// Each returns null on success, and otherwise an error message.
extern "C" {
const char* overlapCudaOpen(const char* pci_address);
const char* overlapCudaPin(void** memory, std::size_t bytes);
const char* overlapCudaRun(const overlap::bench::CudaJob* job);
}
