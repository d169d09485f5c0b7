// Programs whose resources are limited, as those of a batch job often are.

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "setup.hpp"

namespace examples {
namespace {

// The guard pages of all the small buffers would leave no room for the program's own memory.
void address_space_limited(Setup& s) {
  s.kernels.enqueueNDRangeKernel(s.kernel("negate", s.in, s.out), cl::NullRange,
                                 s.fixed ? count : count + 1);
  s.kernels.finish();
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  // The CPU runtime's threads take more address space on a machine with more cores.
  const rlim_t room = std::max(pages * getpagesize(), rlim_t{2} << 30);
  const rlim_t most = pages * getpagesize() + room;
  const rlimit limit{most, most};
  setrlimit(RLIMIT_AS, &limit);
  std::vector<cl::Buffer> buffers(room / (32 << 20));
  for (cl::Buffer& buffer : buffers) buffer = cl::Buffer(s.context, CL_MEM_READ_WRITE, size);
  std::vector<char>().reserve(room / 16);
}

const Family limits_family{{"address_space_limited", "overrun", address_space_limited}};

}  // namespace
}  // namespace examples
