// The lifetimes of memory objects, and buffers with their sub-buffers.

#include <utility>

#include "setup.hpp"

namespace examples {
namespace {

cl_mem new_buffer(Setup& s) {
  return clCreateBuffer(s.context(), CL_MEM_COPY_HOST_PTR, size, s.input.data(), nullptr);
}

// [argument_released_before_launch]
void argument_released_before_launch(Setup& s) {
  cl_mem temporary = new_buffer(s);
  clSetKernelArg(s.twice(), 0, sizeof(cl_mem), &temporary);
  clReleaseMemObject(temporary);
  clEnqueueNDRangeKernel(s.kernels(), s.twice(), 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
}
// [argument_released_before_launch]

// [argument_released_after_launch]
void argument_released_after_launch(Setup& s) {
  cl_mem temporary = new_buffer(s);
  clSetKernelArg(s.twice(), 0, sizeof(cl_mem), &temporary);
  clEnqueueNDRangeKernel(s.kernels(), s.twice(), 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
  clReleaseMemObject(temporary);
}
// [argument_released_after_launch]

// Uses a buffer after one release, which a retain has balanced if fixed.
void use_after_release(Setup& s, auto use) {
  cl_mem buffer = new_buffer(s);
  if (s.fixed) clRetainMemObject(buffer);
  clReleaseMemObject(buffer);
  // A driver would give the next buffer the same handle.
  const cl::Buffer next(new_buffer(s));
  use(buffer);
  s.finish();
}

void buffer_released_twice(Setup& s) { use_after_release(s, clReleaseMemObject); }

void downloaded_after_release(Setup& s) {
  use_after_release(s, [&](cl_mem buffer) {
    clEnqueueReadBuffer(s.downloads(), buffer, CL_TRUE, 0, size, s.output.data(), 0, nullptr,
                        nullptr);
  });
  s.expect(21);
}

void argument_set_after_release(Setup& s) {
  use_after_release(s,
                    [&](cl_mem buffer) { clSetKernelArg(s.twice(), 0, sizeof(cl_mem), &buffer); });
}

cl::Buffer half_of(cl::Buffer& whole, std::size_t which) {
  return numbers_of(whole, which * count / 2, count / 2);
}

void parent_released_twice(Setup& s) {
  cl::Buffer whole(new_buffer(s));
  const cl::Buffer half = half_of(whole, 0);
  cl_mem handle = std::exchange(whole(), nullptr);
  clReleaseMemObject(handle);
  if (!s.fixed) clReleaseMemObject(handle);
}

void parent_beside_sub_buffer(Setup& s) {
  s.kernels.enqueueFillBuffer(half_of(s.in, 0), cl_int{1}, 0, size / 2);
  s.uploads.enqueueWriteBuffer(s.fixed ? half_of(s.in, 1) : s.in, CL_FALSE, s.fixed ? 0 : size / 2,
                               size / 2, s.input.data());
}

// Both may be read concurrently.
void parent_read_beside_sub_buffer(Setup& s) {
  const cl::Buffer half = half_of(s.in, 0);
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", s.fixed ? half : s.out, s.fixed ? s.out : half),
                                 cl::NullRange, count / 2);
  s.downloads.enqueueReadBuffer(s.in, CL_TRUE, size / 2, size / 2, s.output.data());
}

void svm_freed_under_a_fill(Setup& s) {
  void* shared = clSVMAlloc(s.context(), CL_MEM_READ_WRITE, size, 0);
  const cl_int zero = 0;
  clEnqueueSVMMemFill(s.uploads(), shared, &zero, sizeof zero, size, 0, nullptr, nullptr);
  s.fixed ? s.uploads.finish() : s.uploads.flush();
  clSVMFree(s.context(), shared);
}

// Only the commands that use the memory need to have ended.
void svm_freed_under_a_kernel(Setup& s) {
  auto* shared = static_cast<cl_int*>(clSVMAlloc(s.context(), CL_MEM_READ_WRITE, size, 0));
  clSetKernelArgSVMPointer(s.twice(), 1, shared + count / 2);
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count / 2);
  if (s.fixed) s.kernels.finish();
  s.kernels.enqueueFillBuffer(s.out, cl_int{0}, 0, size);
  clSVMFree(s.context(), shared);
}

void svm_freed_under_a_migration(Setup& s) {
  void* shared = clSVMAlloc(s.context(), CL_MEM_READ_WRITE, size, 0);
  const void* migrated = shared;
  clEnqueueSVMMigrateMem(s.uploads(), 1, &migrated, nullptr, 0, 0, nullptr, nullptr);
  s.fixed ? s.uploads.finish() : s.uploads.flush();
  clSVMFree(s.context(), shared);
}

const Family memory_objects_family{
    {"svm_freed_under_a_migration", "dead-memory", svm_freed_under_a_migration},
    {"svm_freed_under_a_fill", "dead-memory", svm_freed_under_a_fill},
    {"svm_freed_under_a_kernel", "dead-memory", svm_freed_under_a_kernel},
    {"argument_released_before_launch", "dead-memory", argument_released_before_launch,
     argument_released_after_launch},
    {"buffer_released_twice", "dead-memory", buffer_released_twice},
    {"downloaded_after_release", "dead-memory", downloaded_after_release},
    {"argument_set_after_release", "dead-memory", argument_set_after_release},
    {"parent_released_twice", "dead-memory", parent_released_twice},
    {"parent_beside_sub_buffer", "race", parent_beside_sub_buffer},
    {"parent_read_beside_sub_buffer", "race", parent_read_beside_sub_buffer}};

}  // namespace
}  // namespace examples
