#include "bench/pipelines.hpp"

#include <dlfcn.h>

namespace overlap::bench {
namespace {

cl_command_queue_properties forced_properties = 0;

struct Slot {
  Slot(const lab::Job& job, std::size_t bytes)
      : queue(job.context(), job.device()),
        in(job.context(), CL_MEM_READ_ONLY, bytes),
        out(job.context(), CL_MEM_WRITE_ONLY, bytes) {}

  cl::CommandQueue queue;
  cl::Buffer in;
  cl::Buffer out;
};

// Sets the arguments of the job's kernel, `scramble` or `blur`, and enqueues it for one chunk.
class Launcher {
 public:
  explicit Launcher(const lab::Job& job) : kernel_(job.kernel()), width_(image_width(job)) {
    kernel_.setArg(2, width_ > 0 ? static_cast<cl_uint>(width_) : job.rounds());
  }

  void operator()(const Slot& slot, const lab::Chunk& chunk) {
    kernel_.setArg(0, slot.in);
    kernel_.setArg(1, slot.out);
    cl::NDRange items(chunk.count);
    if (width_ > 0) {
      kernel_.setArg(3, static_cast<cl_uint>(chunk.count / width_));
      kernel_.setArg(4, static_cast<cl_uint>((chunk.output_first - chunk.first) / width_));
      items = {width_, chunk.output_count / width_};
    }
    slot.queue.enqueueNDRangeKernel(kernel_, cl::NullRange, items);
  }

 private:
  cl::Kernel kernel_;
  std::size_t width_;
};

}  // namespace

std::size_t image_width(const lab::Job& job) {
  return job.kernel().getInfo<CL_KERNEL_FUNCTION_NAME>() == "blur" ? job.parameter("width") : 0;
}

Exercise on_queues(std::size_t count) {
  return [count](lab::Job& job) {
    Launcher launch(job);
    std::vector<Slot> slots;
    while (slots.size() < count) slots.emplace_back(job, job.slot_bytes());
    job.timed([&] {
      for (const lab::Chunk& chunk : job.chunks()) {
        const Slot& slot = slots[chunk.index % count];
        slot.queue.enqueueWriteBuffer(slot.in, CL_FALSE, 0, chunk.bytes(), job.input(chunk).data());
        launch(slot, chunk);
        slot.queue.enqueueReadBuffer(slot.out, CL_FALSE, 0, chunk.output_bytes(),
                                     job.output(chunk).data());
        if (count > 1) slot.queue.flush();
      }
      for (const Slot& slot : slots) slot.queue.finish();
    });
  };
}

Exercise transfers_alone(bool upload, bool download) {
  return [upload, download](lab::Job& job) {
    const std::size_t bytes = job.input().size_bytes();
    const Slot slot(job, bytes);
    const cl::CommandQueue other(job.context(), job.device());
    // A driver may skip the download of a buffer that was never written, so fill it first.
    other.enqueueFillBuffer(slot.out, cl_uint{1}, 0, bytes);
    other.finish();
    job.timed([&] {
      if (upload) slot.queue.enqueueWriteBuffer(slot.in, CL_FALSE, 0, bytes, job.input().data());
      slot.queue.flush();
      if (download) other.enqueueReadBuffer(slot.out, CL_FALSE, 0, bytes, job.output().data());
      other.finish();
      slot.queue.finish();
    });
  };
}

void kernel_alone(lab::Job& job) {
  Launcher launch(job);
  const Slot slot(job, job.slot_bytes());
  const lab::Chunk& whole = job.chunks().front();
  slot.queue.enqueueWriteBuffer(slot.in, CL_TRUE, 0, whole.bytes(), job.input().data());
  job.timed([&] {
    launch(slot, whole);
    slot.queue.finish();
  });
}

ForcedProfiling::ForcedProfiling(bool on) {
  forced_properties = on ? CL_QUEUE_PROFILING_ENABLE : 0;
}

ForcedProfiling::~ForcedProfiling() { forced_properties = 0; }

}  // namespace overlap::bench

// Intercepts clCreateCommandQueue for ForcedProfiling. The dynamic linker prefers this definition
// to the ICD loader's, also in an exercise that is loaded with dlopen.
extern "C" cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties,
                                                 cl_int* error) {
  using Create = cl_command_queue(cl_context, cl_device_id, cl_command_queue_properties, cl_int*);
  static auto* const real = reinterpret_cast<Create*>(dlsym(RTLD_NEXT, "clCreateCommandQueue"));
  return real(context, device, properties | overlap::bench::forced_properties, error);
}
