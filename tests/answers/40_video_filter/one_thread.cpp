// lesson: 40_video_filter
// expect: passes
//
// One thread, iostreams, and a queue for each slot. Each kernel waits for the event of the one
// before, which orders every use of the result buffers.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <CL/opencl.hpp>
#include <deque>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>

namespace {

struct Slot {
  Slot(const cl::Context& context, std::size_t size)
      : queue(context),
        pinned(context, CL_MEM_ALLOC_HOST_PTR, size),
        in(context, CL_MEM_READ_ONLY, size),
        out(context, CL_MEM_READ_WRITE, size),
        host(static_cast<char*>(
            queue.enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size))) {}
  Slot(const Slot&) = delete;
  ~Slot() {
    clEnqueueUnmapMemObject(queue(), pinned(), host, 0, nullptr, nullptr);
    clFinish(queue());
  }

  cl::CommandQueue queue;
  cl::Buffer pinned, in, out;
  char* host;
  std::string line;
};

std::streamsize frame_size(const std::string& header) {
  const std::set<std::string> formats{"C420", "C420jpeg", "C420mpeg2", "C420paldv"};
  std::istringstream words(header);
  std::string word;
  if (!(words >> word) || word != "YUV4MPEG2") throw std::runtime_error("not YUV4MPEG2");
  std::streamsize width = 0;
  std::streamsize height = 0;
  while (words >> word) {
    if (word[0] == 'W') width = std::stol(word.substr(1));
    if (word[0] == 'H') height = std::stol(word.substr(1));
    if (word[0] == 'C' && !formats.contains(word)) throw std::runtime_error("unsupported " + word);
  }
  return width * height + 2 * ((width + 1) / 2) * ((height + 1) / 2);
}

void filter(const std::string& source, std::istream& in, std::ostream& out) {
  std::string header;
  if (!std::getline(in, header).good()) throw std::runtime_error("the header has no end");
  const std::streamsize size = frame_size(header);
  out << header << '\n';

  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  cl::Program program(context, source);
  program.build();
  cl::Kernel kernel(program, "denoise");
  std::deque<Slot> ring;
  while (ring.size() < 4) ring.emplace_back(context, size);

  std::size_t written = 0;
  const auto write_oldest = [&] {
    const Slot& slot = ring[written++ % ring.size()];
    slot.queue.finish();
    (out << slot.line << '\n').write(slot.host, size);
  };
  std::size_t frames = 0;
  std::vector<cl::Event> last_kernel;
  for (std::string line; std::getline(in, line); ++frames) {
    if (frames >= ring.size()) write_oldest();
    Slot& slot = ring[frames % ring.size()];
    if (!line.starts_with("FRAME")) throw std::runtime_error("a frame has no FRAME line");
    slot.line = line;
    if (!in.read(slot.host, size)) throw std::runtime_error("the last frame is incomplete");
    slot.queue.enqueueWriteBuffer(slot.in, CL_FALSE, 0, size, slot.host);
    kernel.setArg(0, slot.in);
    kernel.setArg(1, frames == 0 ? slot.in : ring[(frames - 1) % ring.size()].out);
    kernel.setArg(2, slot.out);
    cl::Event filtered;
    slot.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(size), cl::NullRange,
                                    &last_kernel, &filtered);
    last_kernel = {filtered};
    slot.queue.enqueueReadBuffer(slot.out, CL_FALSE, 0, size, slot.host);
    slot.queue.flush();
  }
  while (written < frames) write_oldest();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  try {
    const std::vector<std::string> paths(argv + 1, argv + argc);
    std::ostringstream source;
    source << std::ifstream(paths[0]).rdbuf();
    std::ifstream in(paths[1], std::ios::binary);
    std::ofstream out;
    if (paths[2] != "-") out.open(paths[2], std::ios::binary);
    filter(source.str(), paths[1] != "-" ? in : std::cin, paths[2] != "-" ? out : std::cout);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  return 0;
}
