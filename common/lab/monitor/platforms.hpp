#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "runtime/loader/info.hpp"

namespace lab::monitor {

/// The platforms of a machine with several drivers, to show in place of the simulator's only one.
/// The first has a CPU, the second has a GPU, and the last has no device. The CPU is really the
/// simulator's first device, and the GPU is its second.
class Platforms {
 public:
  explicit Platforms(bool has_gpu) {
    std::array<cl_device_id, 2> devices{};
    clGetPlatformIDs(1, &real_, nullptr);
    clGetDeviceIDs(real_, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
    const void* dispatch = *reinterpret_cast<void**>(real_);
    shown_.push_back({dispatch, "overlap CPU driver", devices[0], CL_DEVICE_TYPE_CPU});
    if (has_gpu) shown_.push_back({dispatch, "overlap GPU driver", devices[1], CL_DEVICE_TYPE_GPU});
    shown_.push_back({dispatch, "overlap driver without a device"});
  }

  // Each `answer` stands in for the OpenCL function that is its first argument.

  cl_int answer(decltype(&clGetPlatformIDs) /*function*/, cl_uint room, cl_platform_id* list,
                cl_uint* count) {
    if (list != nullptr ? room == 0 : count == nullptr) return CL_INVALID_VALUE;
    for (size_t i = 0; list != nullptr && i < room && i < shown_.size(); ++i) {
      list[i] = shown_[i].id();
    }
    if (count != nullptr) *count = static_cast<cl_uint>(shown_.size());
    return CL_SUCCESS;
  }

  cl_int answer(decltype(&clGetPlatformInfo) function, cl_platform_id id, cl_platform_info name,
                size_t room, void* value, size_t* size) {
    const Platform* platform = find(id);
    if (platform == nullptr) return CL_INVALID_PLATFORM;
    if (name == CL_PLATFORM_NAME) return Reply{room, value, size}.text(platform->name);
    return function(real_, name, room, value, size);
  }

  cl_int answer(decltype(&clGetDeviceIDs) /*function*/, cl_platform_id id, cl_device_type type,
                cl_uint room, cl_device_id* list, cl_uint* count) {
    const Platform* platform = find(id);
    if (platform == nullptr) return CL_INVALID_PLATFORM;
    if (list != nullptr ? room == 0 : count == nullptr) return CL_INVALID_VALUE;
    const bool found =
        platform->device != nullptr && (type & (platform->type | CL_DEVICE_TYPE_DEFAULT)) != 0;
    if (count != nullptr) *count = found ? 1 : 0;
    if (found && list != nullptr) *list = platform->device;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
  }

  cl_int answer(decltype(&clGetDeviceInfo) function, cl_device_id device, cl_device_info name,
                size_t room, void* value, size_t* size) {
    const auto platform = std::ranges::find(shown_, device, &Platform::device);
    if (device == nullptr || platform == shown_.end()) return CL_INVALID_DEVICE;
    const Reply reply{room, value, size};
    if (name == CL_DEVICE_TYPE) return reply.value<cl_device_type>(platform->type);
    if (name == CL_DEVICE_PLATFORM) return reply.value<void*>(platform->id());
    return function(device, name, room, value, size);
  }

  cl_context answer(decltype(&clCreateContext) function, const cl_context_properties* properties,
                    cl_uint count, const cl_device_id* devices, auto notify, void* data,
                    cl_int* error) {
    // A context cannot have devices of two platforms, or of another platform than it names.
    cl_platform_id id = platform_in(properties);
    for (cl_uint i = 0; devices != nullptr && i < count; ++i) {
      const auto own = std::ranges::find(shown_, devices[i], &Platform::device);
      if (own == shown_.end() || (id != nullptr && id != own->id())) {
        return refuse(CL_INVALID_DEVICE, error);
      }
      id = own->id();
    }
    return function(nullptr, count, devices, notify, data, error);
  }

  cl_context answer(decltype(&clCreateContextFromType) /*function*/,
                    const cl_context_properties* properties, cl_device_type type, auto notify,
                    void* data, cl_int* error) {
    cl_device_id device = nullptr;
    const cl_int code = answer(clGetDeviceIDs, platform_in(properties), type, 1, &device, nullptr);
    if (code != CL_SUCCESS) return refuse(code, error);
    return clCreateContext(nullptr, 1, &device, notify, data, error);
  }

  cl_int answer(decltype(&clGetContextInfo) function, cl_context context, cl_context_info name,
                size_t room, void* value, size_t* size) {
    if (name != CL_CONTEXT_PROPERTIES) return function(context, name, room, value, size);
    // The simulator never saw the program's properties, so name the platform of the one device.
    using overlap::runtime::query_value;
    auto* device = query_value<cl_device_id>(function, context, CL_CONTEXT_DEVICES);
    if (device == nullptr) return CL_INVALID_CONTEXT;
    cl_platform_id id = std::ranges::find(shown_, device, &Platform::device)->id();
    return Reply{room, value, size}.list<cl_context_properties>(
        {CL_CONTEXT_PLATFORM, std::bit_cast<cl_context_properties>(id), 0});
  }

 private:
  using Reply = overlap::runtime::Reply;

  struct Platform {
    const void* dispatch = nullptr;  ///< The ICD loader expects this at the start of every object.
    const char* name = "";
    cl_device_id device = nullptr;
    cl_device_type type = 0;

    cl_platform_id id() { return reinterpret_cast<cl_platform_id>(this); }
  };

  /// OpenCL leaves open what a null platform means. Here it is the first one.
  Platform* find(cl_platform_id id) {
    const auto found =
        id == nullptr ? shown_.begin() : std::ranges::find(shown_, id, &Platform::id);
    return found == shown_.end() ? nullptr : &*found;
  }

  static cl_platform_id platform_in(const cl_context_properties* properties) {
    for (; properties != nullptr && properties[0] != 0; properties += 2) {
      if (properties[0] == CL_CONTEXT_PLATFORM) return std::bit_cast<cl_platform_id>(properties[1]);
    }
    return nullptr;
  }

  static cl_context refuse(cl_int code, cl_int* error) {
    if (error != nullptr) *error = code;
    return nullptr;
  }

  cl_platform_id real_ = nullptr;
  std::vector<Platform> shown_;
};

}  // namespace lab::monitor
