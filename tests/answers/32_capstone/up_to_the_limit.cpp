// lesson: 32_capstone
// expect: passes
//
// Pins exactly job.memory_limit(), in five equal spans.

#include <lab/lab.hpp>

void exercise(lab::Job& job) {
  const std::size_t width = job.parameter("width");
  const std::size_t height = job.parameter("height");
  if (height == 0) return;
  const bool staged = !job.parameter<bool>("pinned");
  const std::size_t rows = (height + 31) / 32;
  const std::size_t tiles = (height + rows - 1) / rows;
  const std::size_t row_bytes = width * sizeof(cl_uint);

  constexpr std::size_t slots = 5;
  std::vector<cl::CommandQueue> queues;
  std::vector<cl::Buffer> in;
  std::vector<cl::Buffer> out;
  std::vector<std::span<cl_uint>> pinned;
  for (std::size_t i = 0; i < slots; ++i) {
    queues.emplace_back(job.context(), job.device());
    in.emplace_back(job.context(), CL_MEM_READ_ONLY, (rows + 2) * row_bytes);
    out.emplace_back(job.context(), CL_MEM_WRITE_ONLY, rows * row_bytes);
    pinned.push_back(job.pinned(job.memory_limit() / sizeof(cl_uint) / slots));
  }
  cl::Kernel kernel = job.kernel();
  kernel.setArg(2, static_cast<cl_uint>(width));

  const auto output = [&](std::size_t t) {
    return job.output().subspan(t * rows * width, std::min(rows, height - t * rows) * width);
  };
  const auto launch = [&](std::size_t t) {
    const std::size_t s = t % slots;
    const std::size_t first = t == 0 ? 0 : t * rows - 1;
    const std::size_t end = std::min((t + 1) * rows + 1, height);
    const std::span<const cl_uint> input =
        job.input().subspan(first * width, (end - first) * width);
    if (staged) lab::copy(input, pinned[s]);
    queues[s].enqueueWriteBuffer(in[s], CL_FALSE, 0, input.size_bytes(),
                                 staged ? pinned[s].data() : input.data());
    kernel.setArg(0, in[s]);
    kernel.setArg(1, out[s]);
    kernel.setArg(3, static_cast<cl_uint>(end - first));
    kernel.setArg(4, static_cast<cl_uint>(t * rows - first));
    queues[s].enqueueNDRangeKernel(kernel, cl::NullRange,
                                   cl::NDRange(width, output(t).size() / width));
    queues[s].flush();
  };
  const auto download = [&](std::size_t t) {
    const std::size_t s = t % slots;
    queues[s].enqueueReadBuffer(out[s], CL_FALSE, 0, output(t).size_bytes(),
                                staged ? pinned[s].data() : output(t).data());
    queues[s].flush();
  };

  for (std::size_t t = 0; t < tiles + slots; ++t) {
    if (t >= slots) {
      queues[t % slots].finish();
      if (staged) lab::copy(pinned[t % slots].first(output(t - slots).size()), output(t - slots));
    }
    if (t < tiles) launch(t);
    if (t >= 1 && t <= tiles) download(t - 1);
  }
}
