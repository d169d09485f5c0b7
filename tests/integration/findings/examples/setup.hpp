#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

#include "lab/opencl.hpp"

namespace examples {

using Events = std::vector<cl::Event>;
using Numbers = std::vector<cl_int>;

constexpr std::size_t side = 256;  // A buffer also serves as a square of numbers.
constexpr std::size_t count = side * side;
constexpr std::size_t size = count * sizeof(cl_int);
constexpr std::size_t pitch = side * sizeof(cl_int);

/// What every example starts from. `twice` doubles `in` into `out`, and declares its ranges.
struct Setup {
  bool fixed = false;  ///< For an example that holds both its faulty and its correct form.
  cl::Context context{CL_DEVICE_TYPE_ALL};
  cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();
  cl::CommandQueue uploads{context, device};
  cl::CommandQueue kernels{context, device};
  cl::CommandQueue downloads{context, device};
  Numbers input = Numbers(count, 21);
  Numbers output = Numbers(count, 0);
  cl::Buffer in{context, CL_MEM_COPY_HOST_PTR, size, input.data()};
  cl::Buffer out{context, CL_MEM_COPY_HOST_PTR, size, output.data()};
  cl::Program program = build();
  cl::Kernel twice = kernel("twice", in, out);
  cl::Buffer staging;

  [[nodiscard]] cl::Program build() const;
  [[nodiscard]] cl::Kernel kernel(const char* name, const cl::Buffer& from,
                                  const cl::Buffer& to) const;
  [[nodiscard]] cl::CommandQueue out_of_order_queue() const;
  /// `events` if fixed, and otherwise null.
  [[nodiscard]] const Events* if_fixed(const Events& events) const {
    return fixed ? &events : nullptr;
  }
  /// Host memory that lasts as long as this does: a CL_MEM_ALLOC_HOST_PTR buffer, mapped once.
  cl_int* pinned(std::size_t bytes);
  void finish();
  /// If fixed, throws unless every number of `output` is `value`.
  void expect(cl_int value) const;
};

inline cl::Buffer numbers_of(cl::Buffer& parent, std::size_t first, std::size_t numbers) {
  const cl_buffer_region region{first * sizeof(cl_int), numbers * sizeof(cl_int)};
  return parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

/// Keeps this thread busy, without a call that the runtime records.
inline void compute_for(std::chrono::microseconds time) {
  const auto end = std::chrono::steady_clock::now() + time;
  while (std::chrono::steady_clock::now() < end) continue;
}

/// A faulty program, and a correct one that looks like it. If its finding is "-", it has its own
/// test.
struct Example {
  std::string_view name;
  std::string_view
      finding;  ///< The kind that the faulty one earns, alone among errors and warnings.
  void (*faulty)(Setup&);
  void (*fixed)(Setup&) = faulty;
};

/// Makes examples known to main.
struct Family {
  Family(std::initializer_list<Example> members);
};

/// Runs the random programs of these seeds, or one mutant of each, with a mark before each.
void run_random_programs(Setup& setup, std::uint32_t seeds);

}  // namespace examples
