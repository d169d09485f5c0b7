// CL_MEM_USE_HOST_PTR buffers, and maps that are only for reading.

#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>

#include "setup.hpp"

namespace examples {
namespace {

void fetch(Setup& s, const cl::Buffer& buffer) {
  const std::size_t bytes = buffer.getInfo<CL_MEM_SIZE>();
  s.kernels.enqueueUnmapMemObject(
      buffer, s.kernels.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 0, bytes));
  s.kernels.finish();
}

// [one_array_two_buffers]
void one_array_two_buffers(Setup& s) {
  const cl::Buffer from(s.context, CL_MEM_USE_HOST_PTR, size, s.input.data());
  const cl::Buffer to(s.context, CL_MEM_USE_HOST_PTR, size, s.input.data());
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", from, to), cl::NullRange, count);
  fetch(s, to);
}
// [one_array_two_buffers]

// [one_array_one_buffer]
void one_array_one_buffer(Setup& s) {
  const cl::Buffer both(s.context, CL_MEM_USE_HOST_PTR, size, s.input.data());
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", both, both), cl::NullRange, count);
  fetch(s, both);
}
// [one_array_one_buffer]

// Two buffers over the same memory may both be read.
void aliases_read(Setup& s) {
  const cl::Buffer whole(s.context, CL_MEM_USE_HOST_PTR, size, s.input.data());
  const cl::Buffer half(s.context, CL_MEM_USE_HOST_PTR, size / 2, &s.input[count / 2]);
  s.kernels.enqueueCopyBuffer(s.fixed ? half : s.out, s.fixed ? s.out : half, 0, 0, size / 2);
  s.kernels.enqueueCopyBuffer(whole, s.out, 0, 0, size);
  s.kernels.finish();
}

// A buffer that is only waiting to be released, as in a language with garbage collection.
void old_alias_kept(Setup& s) {
  const cl::Buffer old(s.context, CL_MEM_USE_HOST_PTR, size, s.output.data());
  s.kernels.enqueueCopyBuffer(old, s.out, 0, 0, size);
  s.kernels.finish();
  const cl::Buffer results(s.context, CL_MEM_USE_HOST_PTR, size, s.output.data());
  s.kernels.enqueueNDRangeKernel(s.kernel("twice", s.in, results), cl::NullRange, count);
  fetch(s, s.fixed ? results : old);
  s.expect(42);
}

void results_never_fetched(Setup& s) {
  std::array<cl_int, 4> sums{};
  const cl::Buffer results(s.context, CL_MEM_USE_HOST_PTR, sizeof sums, sums.data());
  s.kernels.enqueueNDRangeKernel(s.kernel("tally", s.in, results), cl::NullRange, count);
  s.kernels.finish();
  if (s.fixed) fetch(s, results);
  s.input[0] = sums[0];
}

// The host may look at the half that the kernel leaves alone.
void results_read_before_the_map(Setup& s) {
  const cl::Buffer results(s.context, CL_MEM_USE_HOST_PTR, size, s.output.data());
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", s.in, results), cl::NullRange, count / 2);
  s.kernels.finish();
  const auto half = s.output.begin() + (s.fixed ? count / 2 : 0);
  s.input[0] = std::accumulate(half, half + count / 2, 0);
  fetch(s, results);
}

// A download into the buffer's own memory fetches it as a map does.
void results_saved_before_the_download(Setup& s) {
  const cl::Buffer results(s.context, CL_MEM_USE_HOST_PTR, size, s.output.data());
  s.kernels.enqueueNDRangeKernel(s.kernel("twice", s.in, results), cl::NullRange, count);
  s.kernels.finish();
  if (s.fixed) s.kernels.enqueueReadBuffer(results, CL_TRUE, 0, size, s.output.data());
  std::FILE* file = std::tmpfile();
  std::fwrite(s.output.data(), 1, size, file);
  std::fclose(file);
  s.kernels.enqueueReadBuffer(results, CL_TRUE, 0, size, s.output.data());
  s.expect(42);
}

void input_changed_with_no_map(Setup& s) {
  const cl::Buffer from(s.context, CL_MEM_USE_HOST_PTR, size, s.input.data());
  void* view = s.fixed ? s.kernels.enqueueMapBuffer(from, CL_TRUE, CL_MAP_WRITE, 0, size) : nullptr;
  std::ranges::fill(s.input, 5);
  if (s.fixed) s.kernels.enqueueUnmapMemObject(from, view);
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", from, s.out), cl::NullRange, count);
  s.kernels.enqueueReadBuffer(s.out, CL_TRUE, 0, size, s.output.data());
  s.expect(-5);
}

void written_through_read_map(Setup& s) {
  const cl_map_flags flags = s.fixed ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ;
  auto* view = static_cast<cl_int*>(s.kernels.enqueueMapBuffer(s.in, CL_TRUE, flags, 0, size));
  view[3] = 4;
  s.kernels.enqueueUnmapMemObject(s.in, view);
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count);
}

// Pinned memory that is mapped for reading may take downloads, since the device never uses it.
void staging_mapped_for_reading(Setup& s) {
  const cl::Buffer staging(s.context, CL_MEM_ALLOC_HOST_PTR, size);
  auto* view =
      static_cast<cl_int*>(s.kernels.enqueueMapBuffer(staging, CL_TRUE, CL_MAP_READ, 0, size));
  std::fill_n(view, count, 1);
  s.kernels.enqueueReadBuffer(s.in, CL_TRUE, 0, size, view);
  s.output.assign(view, view + count);
  s.kernels.enqueueUnmapMemObject(staging, view);
  if (!s.fixed) s.kernels.enqueueCopyBuffer(staging, s.out, 0, 0, size);
  s.expect(21);
}

void constant_table_mapped(Setup& s) {
  static constexpr std::array<cl_int, count> table{4};
  const cl::Buffer from(s.context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, size,
                        const_cast<cl_int*>(table.data()));
  s.kernels.enqueueNDRangeKernel(s.kernel("twice", from, s.out), cl::NullRange, count);
  void* view = s.kernels.enqueueMapBuffer(from, CL_TRUE, CL_MAP_READ, 0, size);
  if (!s.fixed) s.kernels.enqueueCopyBuffer(s.in, from, 0, 0, size);
  s.kernels.enqueueUnmapMemObject(from, view);
  view = s.kernels.enqueueMapBuffer(from, CL_FALSE, CL_MAP_READ, 0, size);
  s.kernels.enqueueUnmapMemObject(from, view);
  s.kernels.finish();
}

const Family host_pointers_family{
    {"constant_table_mapped", "mapped-access", constant_table_mapped},
    {"one_array_two_buffers", "aliased-buffers", one_array_two_buffers, one_array_one_buffer},
    {"aliases_read", "aliased-buffers", aliases_read},
    {"old_alias_kept", "aliased-buffers", old_alias_kept},
    {"results_never_fetched", "mapped-access", results_never_fetched},
    {"results_read_before_the_map", "mapped-access", results_read_before_the_map},
    {"results_saved_before_the_download", "mapped-access", results_saved_before_the_download},
    {"input_changed_with_no_map", "mapped-access", input_changed_with_no_map},
    {"written_through_read_map", "mapped-access", written_through_read_map},
    {"staging_mapped_for_reading", "mapped-access", staging_mapped_for_reading}};

}  // namespace
}  // namespace examples
