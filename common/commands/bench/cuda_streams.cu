// The benchmark's jobs on CUDA streams. `bench` compiles this with nvcc, where there is one.

#include <vector>

#include "bench/cuda_streams.hpp"

using overlap::bench::CudaChunk;
using overlap::bench::CudaClosure;
using overlap::bench::CudaJob;
using overlap::bench::CudaPass;

namespace {

// These definitions let the course's OpenCL kernels compile as CUDA without changes.
using uint = unsigned;
__device__ size_t get_global_id(int dimension) {
  return dimension == 0 ? size_t{blockIdx.x} * blockDim.x + threadIdx.x
                        : size_t{blockIdx.y} * blockDim.y + threadIdx.y;
}
#define kernel __device__
#define global
#include "blur.cl"
#include "scramble.cl"
#undef global
#undef kernel

// A CUDA grid is made of whole blocks, so it may have more threads than there are elements.
__global__ void scramble_grid(const uint* in, uint* out, size_t count, uint rounds) {
  if (get_global_id(0) < count) scramble(in, out, rounds);
}

__global__ void blur_grid(const uint* in, uint* out, uint width, uint rows, uint in_rows,
                          uint halo) {
  if (get_global_id(0) < width && get_global_id(1) < rows) blur(in, out, width, in_rows, halo);
}

uint blocks(size_t items, uint block) { return static_cast<uint>((items + block - 1) / block); }

template <class Function>
CudaClosure closure(Function& function) {
  return {[](void* argument) { (*static_cast<Function*>(argument))(); }, &function};
}

class Streams {
 public:
  explicit Streams(const CudaJob& job) : job_(job), slots_(job.streams) {
    for (Slot& slot : slots_) {
      check(cudaStreamCreateWithFlags(&slot.stream, cudaStreamNonBlocking));
      check(cudaMalloc(&slot.in, job.slot_bytes));
      check(cudaMalloc(&slot.out, job.slot_bytes));
    }
    if (job.ring != nullptr) {
      check(cudaHostRegister(job.ring, job.streams * job.slot_bytes, cudaHostRegisterDefault));
    }
    if (job.pass != CudaPass::kernel_alone) return;
    check(cudaMemcpy(slots_[0].in, job.input, job.slot_bytes, cudaMemcpyHostToDevice));
  }
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;
  ~Streams() {
    for (const Slot& slot : slots_) {
      cudaFree(slot.in);
      cudaFree(slot.out);
      if (slot.stream != nullptr) cudaStreamDestroy(slot.stream);
    }
    if (job_.ring != nullptr) cudaHostUnregister(job_.ring);
  }

  [[nodiscard]] cudaError_t error() const { return error_; }

  void pass() {
    if (error_ != cudaSuccess) return;
    if (job_.pass == CudaPass::staged) return staged_pass();
    void* const arrays[] = {const_cast<uint*>(job_.input), job_.output};
    if (job_.pass == CudaPass::registered) {
      for (void* array : arrays) {
        check(cudaHostRegister(array, job_.count * sizeof(uint), cudaHostRegisterDefault));
      }
    }
    for (size_t i = 0; i < job_.chunk_count; ++i) {
      const CudaChunk& chunk = job_.chunks[i];
      enqueue(slots_[i % slots_.size()], chunk, job_.input + chunk.first,
              job_.output + chunk.output_first);
    }
    check(cudaDeviceSynchronize());
    if (job_.pass == CudaPass::registered) {
      for (void* array : arrays) check(cudaHostUnregister(array));
    }
  }

 private:
  struct Slot {
    cudaStream_t stream = nullptr;
    uint* in = nullptr;
    uint* out = nullptr;
  };

  void check(cudaError_t error) {
    if (error_ == cudaSuccess) error_ = error;
  }

  // The loop of lesson 31: each of a step's two copies hides some of its calls.
  void staged_pass() {
    const size_t lag = slots_.size() - 1;
    const auto slot = [&](size_t i) -> const Slot& { return slots_[i % slots_.size()]; };
    const auto pinned = [&](size_t i) {
      return job_.ring + i % slots_.size() * (job_.slot_bytes / sizeof(uint));
    };
    const auto chunk = [&](size_t i) {
      return i < job_.chunk_count ? job_.chunks[i] : CudaChunk{};
    };
    for (size_t i = 0; i < job_.chunk_count + lag; ++i) {
      const CudaChunk newest = chunk(i);
      const CudaChunk oldest = i >= lag ? chunk(i - lag) : CudaChunk{};
      auto wait = [&] { check(cudaStreamSynchronize(slot(i + 1).stream)); };
      auto start = [&] {
        if (newest.count > 0) enqueue(slot(i), newest, pinned(i), pinned(i));
      };
      job_.copy(job_.input + newest.first, pinned(i), newest.count, /*for_upload=*/true,
                closure(wait));
      job_.copy(pinned(i + 1), job_.output + oldest.output_first, oldest.output_count,
                /*for_upload=*/false, closure(start));
    }
  }

  void enqueue(const Slot& slot, const CudaChunk& chunk, const uint* from, uint* to) {
    if (job_.pass == CudaPass::kernel_alone) return launch(slot, chunk);
    check(cudaMemcpyAsync(slot.in, from, chunk.count * sizeof(uint), cudaMemcpyHostToDevice,
                          slot.stream));
    launch(slot, chunk);
    check(cudaMemcpyAsync(to, slot.out, chunk.output_count * sizeof(uint), cudaMemcpyDeviceToHost,
                          slot.stream));
  }

  void launch(const Slot& slot, const CudaChunk& chunk) {
    const uint width = job_.width;
    if (width == 0) {
      scramble_grid<<<blocks(chunk.count, 256), 256, 0, slot.stream>>>(slot.in, slot.out,
                                                                       chunk.count, job_.rounds);
    } else {
      const auto rows = [width](size_t pixels) { return static_cast<uint>(pixels / width); };
      const dim3 block(32, 8);
      const dim3 grid(blocks(width, block.x), blocks(rows(chunk.output_count), block.y));
      blur_grid<<<grid, block, 0, slot.stream>>>(slot.in, slot.out, width, rows(chunk.output_count),
                                                 rows(chunk.count),
                                                 rows(chunk.output_first - chunk.first));
    }
    check(cudaGetLastError());
  }

  const CudaJob& job_;
  std::vector<Slot> slots_;
  cudaError_t error_ = cudaSuccess;
};

const char* message(cudaError_t error) {
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

}  // namespace

const char* overlapCudaOpen(const char* pci_address) {
  int device = 0;
  const cudaError_t error = cudaDeviceGetByPCIBusId(&device, pci_address);
  return message(error != cudaSuccess ? error : cudaSetDevice(device));
}

const char* overlapCudaPin(void** memory, size_t bytes) {
  return message(cudaHostAlloc(memory, bytes, cudaHostAllocDefault));
}

const char* overlapCudaRun(const CudaJob* job) {
  Streams streams(*job);
  auto pass = [&] { streams.pass(); };
  job->timed(job->job, closure(pass));
  return message(streams.error());
}
