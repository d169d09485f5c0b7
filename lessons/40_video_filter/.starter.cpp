// lesson: 40_video_filter
//
// IN and OUT are YUV4MPEG2 streams, and "-" means standard input or output. The kernel is in
// kernels/denoise.cl:
//
//     kernel void denoise(global const uchar* frame, global const uchar* previous,
//                         global uchar* out)
//
// The check compiles faster if you keep these #define and #include lines. You may add more headers.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <CL/opencl.hpp>
#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <condition_variable>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fprintf(stderr, "usage: %s KERNEL.cl IN OUT\n", argv[0]);
    return 2;
  }
  // TODO: Write the filter.
  return 0;
}
