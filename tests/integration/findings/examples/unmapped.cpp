// Memory that the host may use only while it is mapped.

#include <algorithm>
#include <fstream>

#include "setup.hpp"

namespace examples {
namespace {

cl_int* map_numbers(Setup& s, const cl::Buffer& buffer, cl_map_flags flags) {
  return static_cast<cl_int*>(s.kernels.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, size));
}

void read_after_unmap(Setup& s) {
  cl_int* numbers = map_numbers(s, s.in, CL_MAP_READ);
  if (s.fixed) s.output[0] = numbers[5];
  s.kernels.enqueueUnmapMemObject(s.in, numbers);
  if (!s.fixed) s.output[0] = numbers[5];
}

void pointer_kept_for_the_next_round(Setup& s) {
  cl_int* numbers = nullptr;
  for (int round = 0; round < 2; ++round) {
    const bool maps = s.fixed || round == 0;
    if (maps) numbers = map_numbers(s, s.in, CL_MAP_WRITE);
    std::fill_n(numbers, count, round);
    if (maps) s.kernels.enqueueUnmapMemObject(s.in, numbers);
    s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count);
    s.kernels.enqueueReadBuffer(s.out, CL_TRUE, 0, size, s.output.data());
  }
  s.expect(2);
}

// A transfer that is enqueued before the unmap, on its queue, may use the pointer.
void staging_unmapped_before_the_upload(Setup& s) {
  cl_int* pinned = s.pinned(size);
  std::fill_n(pinned, count, 4);
  if (!s.fixed) s.uploads.enqueueUnmapMemObject(s.staging, pinned);
  s.uploads.enqueueWriteBuffer(s.in, CL_FALSE, 0, size, pinned);
  if (s.fixed) s.uploads.enqueueUnmapMemObject(s.staging, pinned);
  s.uploads.enqueueReadBuffer(s.in, CL_TRUE, 0, size, s.output.data());
  s.expect(4);
}

// The memory is protected only once the transfers that use it have ended.
void staging_read_after_the_upload(Setup& s) {
  cl_int* pinned = s.pinned(size);
  std::fill_n(pinned, count, 4);
  if (s.fixed) s.output[0] = pinned[5];
  s.uploads.enqueueWriteBuffer(s.in, CL_FALSE, 0, size, pinned);
  s.uploads.enqueueUnmapMemObject(s.staging, pinned);
  s.uploads.finish();
  if (!s.fixed) s.output[0] = pinned[5];
}

void unmap_behind_a_user_event(Setup& s) {
  cl::UserEvent gate(s.context);
  const Events gates{gate};
  cl_int* numbers = map_numbers(s, s.in, CL_MAP_READ);
  s.kernels.enqueueUnmapMemObject(s.in, numbers, &gates);
  if (s.fixed) std::copy_n(numbers, count, s.output.begin());
  gate.setStatus(CL_COMPLETE);
  if (!s.fixed) std::copy_n(numbers, count, s.output.begin());
  s.expect(21);
}

void second_map_still_open(Setup& s) {
  cl_int* first = map_numbers(s, s.in, CL_MAP_READ);
  cl_int* second = map_numbers(s, s.in, CL_MAP_READ);
  s.kernels.enqueueUnmapMemObject(s.in, first);
  if (s.fixed) std::copy_n(second, count, s.output.begin());
  s.kernels.enqueueUnmapMemObject(s.in, second);
  if (!s.fixed) std::copy_n(second, count, s.output.begin());
  s.expect(21);
}

// The second buffer is likely to be mapped at the address that the first one had.
void old_unmap_runs_late(Setup& s) {
  cl::UserEvent gate(s.context);
  const Events gates{gate};
  {
    const cl::Buffer old(s.context, CL_MEM_COPY_HOST_PTR, size, s.input.data());
    s.uploads.enqueueUnmapMemObject(old, map_numbers(s, old, CL_MAP_READ), &gates);
  }
  cl_int* numbers = map_numbers(s, s.in, CL_MAP_READ);
  gate.setStatus(CL_COMPLETE);
  if (s.fixed) std::copy_n(numbers, count, s.output.begin());
  s.kernels.enqueueUnmapMemObject(s.in, numbers);
  if (!s.fixed) std::copy_n(numbers, count, s.output.begin());
  s.expect(21);
}

constexpr std::size_t few = 16;

void use_svm(Setup& s, void* svm, bool maps, auto use) {
  if (maps) {
    clEnqueueSVMMap(s.kernels(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, svm, few * sizeof(cl_int), 0,
                    nullptr, nullptr);
  }
  use(static_cast<cl_int*>(svm));
  if (maps) clEnqueueSVMUnmap(s.kernels(), svm, 0, nullptr, nullptr);
}

// The host writes the numbers, a kernel doubles them, and the host reads one.
void double_in_svm(Setup& s, bool maps_to_write, bool maps_to_read) {
  void* svm = clSVMAlloc(s.context(), CL_MEM_READ_WRITE, few * sizeof(cl_int), 0);
  use_svm(s, svm, maps_to_write, [](cl_int* numbers) { std::fill_n(numbers, few, 3); });
  clSetKernelArgSVMPointer(s.twice(), 0, svm);
  clSetKernelArgSVMPointer(s.twice(), 1, svm);
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, few);
  s.kernels.finish();
  use_svm(s, svm, maps_to_read, [&](cl_int* numbers) { s.output.assign(count, numbers[5]); });
  clEnqueueSVMFree(s.kernels(), 1, &svm, nullptr, nullptr, 0, nullptr, nullptr);
  s.expect(6);
}

void svm_written_with_no_map(Setup& s) { double_in_svm(s, s.fixed, true); }
void svm_read_with_no_map(Setup& s) { double_in_svm(s, true, s.fixed); }

// Commands need no map to use it.
void svm_copied_by_the_host(Setup& s) {
  void* svm = clSVMAlloc(s.context(), CL_MEM_READ_WRITE, size, 0);
  clEnqueueSVMMemcpy(s.kernels(), CL_TRUE, svm, s.input.data(), size, 0, nullptr, nullptr);
  if (s.fixed) {
    clEnqueueSVMMemcpy(s.kernels(), CL_TRUE, s.output.data(), svm, size, 0, nullptr, nullptr);
  } else {
    std::copy_n(static_cast<cl_int*>(svm), count, s.output.begin());
  }
  clSVMFree(s.context(), svm);
  s.expect(21);
}

void map_size_in_elements(Setup& s) {
  void* view = s.kernels.enqueueMapBuffer(s.in, CL_TRUE, CL_MAP_WRITE, 0, s.fixed ? size : count);
  std::fill_n(static_cast<cl_int*>(view), count, 4);
  s.kernels.enqueueUnmapMemObject(s.in, view);
}

void file_read_past_the_map(Setup& s) {
  void* view = s.kernels.enqueueMapBuffer(s.in, CL_TRUE, CL_MAP_WRITE, 0, s.fixed ? size : count);
  std::ifstream file("/dev/zero", std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.read(static_cast<char*>(view), size);
  s.kernels.enqueueUnmapMemObject(s.in, view);
}

void map_offset_added_twice(Setup& s) {
  void* view = s.kernels.enqueueMapBuffer(s.in, CL_TRUE, CL_MAP_READ, size / 2, size / 2);
  s.output[0] = static_cast<cl_int*>(view)[s.fixed ? 0 : count / 2];
  s.kernels.enqueueUnmapMemObject(s.in, view);
}

void staging_mapped_in_part(Setup& s) {
  const cl::Buffer staging(s.context, CL_MEM_ALLOC_HOST_PTR, size);
  void* view = s.downloads.enqueueMapBuffer(staging, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                            s.fixed ? size : count);
  s.downloads.enqueueReadBuffer(s.in, CL_TRUE, 0, size, view);
  s.downloads.enqueueUnmapMemObject(staging, view);
}

// The quarters are mapped out of order, and the faulty host reads before the first one.
void map_read_before_its_start(Setup& s) {
  for (const std::size_t quarter : {2, 0, 3, 1}) {
    void* view =
        s.kernels.enqueueMapBuffer(s.in, CL_TRUE, CL_MAP_READ, quarter * size / 4, size / 4);
    const cl_int* numbers = static_cast<cl_int*>(view) - (!s.fixed && quarter == 2 ? 1 : 0);
    std::copy_n(numbers, count / 4, &s.output[quarter * count / 4]);
    s.kernels.enqueueUnmapMemObject(s.in, view);
  }
  s.expect(21);
}

// The specification lets the host read a whole pitch for each row, here past the image's end.
void image_corner_read_after_unmap(Setup& s) {
  constexpr std::size_t width = count / 16;
  const cl::Image2D image(s.context, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNSIGNED_INT8}, width, 16,
                          0, s.input.data());
  std::size_t row_pitch = 0;
  void* view = s.kernels.enqueueMapImage(image, CL_TRUE, CL_MAP_READ, {width - 8, 12, 0}, {8, 4, 1},
                                         &row_pitch, nullptr);
  if (!s.fixed) s.kernels.enqueueUnmapMemObject(image, view);
  // PoCL itself has no memory there.
  if (s.device.getInfo<CL_DEVICE_TYPE>() == CL_DEVICE_TYPE_GPU) {
    std::copy_n(static_cast<cl_int*>(view), 4 * row_pitch / sizeof(cl_int), s.output.begin());
  }
  if (s.fixed) s.kernels.enqueueUnmapMemObject(image, view);
  s.kernels.finish();
}

const Family unmapped_family{
    {"image_corner_read_after_unmap", "mapped-access", image_corner_read_after_unmap},
    {"map_size_in_elements", "mapped-access", map_size_in_elements},
    {"file_read_past_the_map", "mapped-access", file_read_past_the_map},
    {"map_offset_added_twice", "mapped-access", map_offset_added_twice},
    {"staging_mapped_in_part", "mapped-access", staging_mapped_in_part},
    {"map_read_before_its_start", "mapped-access", map_read_before_its_start},
    {"read_after_unmap", "mapped-access", read_after_unmap},
    {"pointer_kept_for_the_next_round", "mapped-access", pointer_kept_for_the_next_round},
    {"staging_unmapped_before_the_upload", "mapped-access", staging_unmapped_before_the_upload},
    {"staging_read_after_the_upload", "mapped-access", staging_read_after_the_upload},
    {"unmap_behind_a_user_event", "mapped-access", unmap_behind_a_user_event},
    {"second_map_still_open", "mapped-access", second_map_still_open},
    {"old_unmap_runs_late", "mapped-access", old_unmap_runs_late},
    {"svm_written_with_no_map", "mapped-access", svm_written_with_no_map},
    {"svm_read_with_no_map", "mapped-access", svm_read_with_no_map},
    {"svm_copied_by_the_host", "mapped-access", svm_copied_by_the_host}};

}  // namespace
}  // namespace examples
