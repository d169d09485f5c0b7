// The programs that video.sh compares the solution of lesson 40 with. They use the solution's own
// classes and its driver setting.
//
//     baselines pinned|pageable|copy KERNEL.cl IN OUT

#define main solution_main
#include "../../../solutions/40_video_filter/exercise.cpp"
#undef main

namespace {

// Reads, uploads, filters, downloads and writes one frame after another, on one queue and with
// ordinary writes.
void one_queue(const std::string& kernel_path, VideoReader input, File output, bool pin) {
  limit_hardware_queues();
  const std::size_t size = input.frame_bytes();
  const cl::Context context(choose_device());
  cl::Kernel kernel = build_kernel(context, kernel_path, "denoise");
  const cl::CommandQueue queue(context);
  std::vector<char> pageable(pin ? 0 : size);
  const auto pinned = pin ? std::make_unique<PinnedMemory>(queue, size) : nullptr;
  const std::span<char> bytes = pin ? pinned->bytes() : pageable;
  const cl::Buffer noisy(context, CL_MEM_READ_ONLY, size);
  const cl::Buffer clean(context, CL_MEM_READ_WRITE, size);
  kernel.setArg(0, noisy);
  kernel.setArg(1, noisy);
  kernel.setArg(2, clean);

  output.write(input.header());
  for (std::string line; input.read_frame(line, bytes, [] {});) {
    queue.enqueueWriteBuffer(noisy, CL_FALSE, 0, size, bytes.data());
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(size));
    queue.enqueueReadBuffer(clean, CL_TRUE, 0, size, bytes.data());
    kernel.setArg(1, clean);
    output.write(line);
    output.write(bytes);
  }
}

// Copies the file with the solution's threads and mapped output, and no GPU.
void copy(VideoReader input, const std::string& output_path) {
  OutputFile output(output_path, input.file_size());
  output.write(input.header());
  Turns turns;
  const auto run_slot = [&](std::size_t frame) {
    std::vector<char> bytes(input.frame_bytes());
    for (std::string line; turns.wait(Step::read, frame); frame += slot_count) {
      if (!input.read_frame(line, bytes, [&] { turns.end(Step::read); })) break;
      turns.wait(Step::write, frame);
      output.write(line);
      output.write(bytes, [&] { turns.end(Step::write); });
    }
    turns.cancel_from(frame);
  };
  std::vector<std::jthread> threads;
  while (threads.size() < slot_count) threads.emplace_back(run_slot, threads.size());
  threads.clear();
  output.commit();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const std::string_view way = argv[1];
  if (way == "copy") {
    copy(VideoReader(argv[3]), argv[4]);
  } else {
    one_queue(argv[2], VideoReader(argv[3]), File::create(argv[4]), way == "pinned");
  }
}
