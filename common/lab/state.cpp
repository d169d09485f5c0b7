#include "lab/state.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <stdexcept>

#include "lab/crash_report.hpp"
#include "lab/huge_pages.hpp"
#include "lab/mark.hpp"

namespace lab {
namespace {

constexpr std::size_t largest_page = 64 << 10;

/// The size of the fewest whole pages that hold more than `bytes`.
constexpr std::size_t in_whole_pages(std::size_t bytes, std::size_t page) {
  return (bytes / page + 1) * page;
}

// A buffer's size counts in the simulated times, so it must not follow the machine's page size.
constexpr std::size_t pinned_page = page_elements * sizeof(Element);

/// The size of a pinned buffer that has room for `count` elements in whole, aligned pages.
constexpr std::size_t pinned_bytes(std::size_t count) {
  return in_whole_pages(count * sizeof(Element), pinned_page) + pinned_page;
}

std::vector<cl::Device> job_devices() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  platforms.at(0).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  return on_simulated_gpu() ? devices : std::vector{devices.at(0)};
}

/// Protects both ends of the memory that holds the job's array `name`, of `count` elements.
void protect_ends(std::span<std::byte> memory, const std::string& name, std::size_t count) {
  protect(memory.first(guard_bytes), "It reached memory before the start of the job's " + name +
                                         ". Check what you subtract from the pointer or the index: "
                                         "nothing comes before the first chunk.");
  protect(memory.last(guard_bytes),
          "It went past the end of the job's " + name + ", whose length is " +
              std::to_string(count) +
              ". Check the size: the last chunk, or the whole job, may be small. Check the pointer "
              "too: count its offset in elements, not bytes.");
}

std::string build_failure_text(std::string log) {
  // Shorten a long log, so that the advice after it fits in a CrashReport.
  log = log.substr(0, std::min(log.find_last_not_of(" \n") + 1, sizeof(CrashReport::text) / 2));
  std::string text = "the OpenCL driver could not build a kernel. Its build log " +
                     (log.empty() ? "is empty" : "says \"" + log + '"') +
                     ". Run overlap doctor to find the cause.";
  if (const char* cache = std::getenv("POCL_CACHE_DIR"); cache != nullptr && *cache != '\0') {
    text += std::string(
                " If the driver is PoCL, one possibility is that it cannot write to its "
                "kernel cache, ") +
            cache + '.';
  }
  return text;
}

}  // namespace

bool is_real_nvidia_gpu(const cl::Device& device) {
  constexpr cl_uint nvidia = 0x10DE;
  return !on_simulated_gpu() && device.getInfo<CL_DEVICE_VENDOR_ID>() == nvidia;
}

Job::State::State(Description job, cl::Context on, std::span<Element> from, std::span<Element> to)
    : description(std::move(job)),
      context(std::move(on)),
      device(context.getInfo<CL_CONTEXT_DEVICES>().at(0)),
      mapping_queue(context, device),
      input(from),
      output(to) {
  for (const KernelSource& kernel : description.kernels) {
    programs[kernel.name] = build(kernel.source);
  }
}

Job::State::State(Description job) : State(std::move(job), cl::Context(job_devices()), {}, {}) {
  // A common mistake is to transfer a whole slot for a short last chunk. With padding after the
  // data, that does not crash, and the judge can explain it.
  const auto allocate_with_padding = [this](std::size_t count, const std::string& name) {
    // If the exercise splits the job itself, no slot is larger than the memory limit.
    const std::size_t spare =
        description.chunks.size() > 1 ? description.slot_bytes() : description.memory_limit;
    const std::size_t padded = in_whole_pages(count * sizeof(Element) + spare, largest_page);
    if (!on_simulated_gpu())
      return allocate(padded / sizeof(Element), description.pinned).first(count);
    const std::span<Element> memory =
        allocate((padded + 2 * guard_bytes) / sizeof(Element), description.pinned);
    protect_ends(std::as_writable_bytes(memory), name, count);
    return memory.subspan(guard_bytes / sizeof(Element), count);
  };
  input = allocate_with_padding(description.input_count, "input");
  output = allocate_with_padding(description.output_count, "output");
}

std::span<Element> Job::State::allocate(std::size_t count, bool pinned) {
  // Whole pages, so that the runtime can watch all of a transfer that begins or ends with the data.
  if (!pinned) {
    void* memory = operator new (in_whole_pages(count * sizeof(Element), largest_page),
                                 std::align_val_t{largest_page});
    return {static_cast<Element*>(memory), count};
  }
  std::size_t space = pinned_bytes(count);
  void* memory = map({context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, space});
  std::align(pinned_page, space - pinned_page, memory, space);
  return {static_cast<Element*>(memory), count};
}

std::span<Element> Job::State::allocate_staging(std::size_t count) {
  // Other drivers may copy the memory of CL_MEM_USE_HOST_PTR instead of pinning it.
  if (!is_real_nvidia_gpu(device)) return allocate(count, true);
  const std::size_t bytes = pinned_bytes(count);
  const std::shared_ptr<void> pages = allocate_huge_pages(bytes);
  void* memory = map({context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, pages.get()}, pages);
  return {static_cast<Element*>(memory), count};
}

void* Job::State::map(const cl::Buffer& buffer, std::shared_ptr<void> backing) {
  void* memory = mapping_queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                                buffer.getInfo<CL_MEM_SIZE>());
  const std::lock_guard lock(mutex);
  mapped.push_back({std::move(backing), buffer, memory});
  return memory;
}

void Job::State::unpin_all_but(std::size_t kept) {
  const std::lock_guard lock(mutex);
  for (; mapped.size() > kept; mapped.pop_back()) {
    mapping_queue.enqueueUnmapMemObject(mapped.back().buffer, mapped.back().pointer);
    mapping_queue.finish();
  }
}

cl::Program Job::State::build(const std::string& source) const {
  cl::Program program(context, source);
  try {
    program.build(context.getInfo<CL_CONTEXT_DEVICES>());
  } catch (const cl::Error&) {
    throw std::runtime_error(
        build_failure_text(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
  }
  return program;
}

}  // namespace lab
