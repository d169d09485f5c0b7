#include "analysis/error_codes.hpp"

#include <CL/cl.h>
#include <fmt/format.h>

namespace overlap::analysis {
namespace {

struct ErrorCode {
  std::int32_t code = 0;
  std::string_view name;
  std::string_view cause;
};

// The codes that an enqueue, a wait, a profiling call or the set-up for them can return.
#define NAMED(constant) constant, #constant
constexpr ErrorCode error_codes[] = {
    {NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), "The buffers do not fit in the device's memory."},
    {NAMED(CL_OUT_OF_RESOURCES)},
    {NAMED(CL_OUT_OF_HOST_MEMORY)},
    {NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
     "Timestamps need a queue with CL_QUEUE_PROFILING_ENABLE, and a command that is "
     "complete."},
    {NAMED(CL_MEM_COPY_OVERLAP)},
    {NAMED(CL_IMAGE_FORMAT_MISMATCH)},
    {NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED)},
    {NAMED(CL_MAP_FAILURE)},
    {NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
     "A sub-buffer's origin, in bytes, must be a multiple of "
     "CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is given in bits."},
    {NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
     "A command that it waits for has failed."},
    {NAMED(CL_INVALID_VALUE),
     "Look for an empty list of events, a null pointer, or bytes past the buffer's end."},
    {NAMED(CL_INVALID_DEVICE)},
    {NAMED(CL_INVALID_CONTEXT),
     "The queue, its buffers and the events must all belong to one context."},
    {NAMED(CL_INVALID_QUEUE_PROPERTIES)},
    {NAMED(CL_INVALID_COMMAND_QUEUE),
     "A queue is valid only until its last release, so finish it before you release it."},
    {NAMED(CL_INVALID_HOST_PTR)},
    {NAMED(CL_INVALID_MEM_OBJECT)},
    {NAMED(CL_INVALID_IMAGE_SIZE)},
    {NAMED(CL_INVALID_SAMPLER)},
    {NAMED(CL_INVALID_PROGRAM_EXECUTABLE)},
    {NAMED(CL_INVALID_KERNEL)},
    {NAMED(CL_INVALID_ARG_INDEX)},
    {NAMED(CL_INVALID_ARG_VALUE)},
    {NAMED(CL_INVALID_ARG_SIZE),
     "An argument needs the kernel's own type, and a std::size_t is not a cl_uint."},
    {NAMED(CL_INVALID_KERNEL_ARGS),
     "Every argument of the kernel must be set before it is enqueued, and its buffers must "
     "not have been released: setting one does not retain it."},
    {NAMED(CL_INVALID_WORK_DIMENSION),
     "The global size needs 1 to 3 dimensions. It comes after the offset, and only the "
     "offset and the local size may be cl::NullRange."},
    {NAMED(CL_INVALID_WORK_GROUP_SIZE),
     "The local size must divide the global size, and fit the device."},
    {NAMED(CL_INVALID_WORK_ITEM_SIZE)},
    {NAMED(CL_INVALID_GLOBAL_OFFSET)},
    {NAMED(CL_INVALID_EVENT_WAIT_LIST),
     "A wait list is null with a count of 0, or holds that many valid events. An event "
     "that no enqueue has filled in yet, such as a new cl::Event, is not valid."},
    {NAMED(CL_INVALID_EVENT),
     "An event is valid only from the enqueue that returns it until its last release."},
    {NAMED(CL_INVALID_OPERATION)},
    {NAMED(CL_INVALID_GL_OBJECT)},
    {NAMED(CL_INVALID_BUFFER_SIZE),
     "A buffer holds at least one byte, and at most CL_DEVICE_MAX_MEM_ALLOC_SIZE."},
    {NAMED(CL_INVALID_GLOBAL_WORK_SIZE), "Look for a chunk with no elements."},
};
#undef NAMED

ErrorCode find_code(std::int32_t code) {
  for (const ErrorCode& each : error_codes) {
    if (each.code == code) return each;
  }
  return {};
}

}  // namespace

std::string error_text(std::int32_t code) {
  const std::string_view constant = find_code(code).name;
  return constant.empty() ? fmt::format("error {}", code) : fmt::format("{} ({})", constant, code);
}

std::string_view error_cause(std::int32_t code) { return find_code(code).cause; }

}  // namespace overlap::analysis
