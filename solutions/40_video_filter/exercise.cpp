// lesson: 40_video_filter
//
// A temporal denoiser for 8-bit 4:2:0 YUV4MPEG2 video. Each slot of a ring buffer has a thread that
// takes one frame after another through all five stages, so reading, uploading, filtering,
// downloading and writing all overlap.
//
//     c++ -std=c++20 -O2 exercise.cpp -lOpenCL -pthread
//     ffmpeg -i in.mp4 -pix_fmt yuv420p -f yuv4mpegpipe - |
//         ./a.out denoise.cl - - | ffmpeg -i - out.mp4

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <condition_variable>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <functional>
#include <future>
#include <limits>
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
#include <utility>
#include <vector>

namespace {

namespace fs = std::filesystem;

// Reading and writing take far longer than the device's three stages, so several slots do each.
constexpr std::size_t slot_count = 8;

// Tells the next frame's thread that it may use a file.
using EndTurn = std::function<void()>;

// A binary file that is closed by its destructor. The path "-" means standard input or output.
class File {
 public:
  static File open(const std::string& path) { return {path, "rb", stdin}; }
  static File create(const std::string& path) { return {path, "wb", stdout}; }
  static File create_new(const std::string& path) { return {path, "w+bx", stdout}; }

  // Fills `bytes`, unless the file ends first. Returns how many bytes were read.
  std::size_t read(std::span<char> bytes) {
    const std::size_t count = std::fread(bytes.data(), 1, bytes.size(), file_.get());
    if (std::ferror(file_.get()) != 0) fail("read");
    return count;
  }

  // The same, but a regular file ends the turn before the copy, so that several copies overlap.
  std::size_t read(std::span<char> bytes, const EndTurn& end_turn) {
    if (size() == 0) {
      const std::size_t count = read(bytes);
      end_turn();
      return count;
    }
    const off_t start = ftello(file_.get());
    if (fseeko(file_.get(), start + std::ssize(bytes), SEEK_SET) != 0) fail("read");
    end_turn();
    const ssize_t count = pread(descriptor(), bytes.data(), bytes.size(), start);
    if (count < 0) fail("read");
    return static_cast<std::size_t>(count);
  }

  std::string read_all() {
    std::string text;
    std::array<char, 4096> block{};
    while (const std::size_t count = read(block)) text.append(block.data(), count);
    return text;
  }

  void write(std::span<const char> bytes) {
    const std::size_t count = std::fwrite(bytes.data(), 1, bytes.size(), file_.get());
    if (count != bytes.size() || std::fflush(file_.get()) != 0) fail("write");
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  // 0 unless this is a regular file.
  [[nodiscard]] std::size_t size() const {
    struct stat status {};
    const bool regular = fstat(descriptor(), &status) == 0 && S_ISREG(status.st_mode);
    return regular ? static_cast<std::size_t>(status.st_size) : 0;
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const {
      if (file != stdin && file != stdout) std::fclose(file);
    }
  };

  File(const std::string& path, const char* mode, std::FILE* standard)
      : path_(path), file_(path == "-" ? standard : std::fopen(path.c_str(), mode)) {
    if (!file_) fail("open");
  }

  [[noreturn]] void fail(const char* action) const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            std::string("cannot ") + action + " '" + path_ + "'");
  }

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
};

// Fills a new file through a memory mapping. A file accepts only one `write` call at a time, but
// any number of threads can copy into its mapping.
class MappedWriter {
 public:
  MappedWriter(const File& file, std::size_t size) {
    // With its blocks reserved, the file cannot run out of disk space in the middle of a copy.
    if (size == 0 || fallocate(file.descriptor(), 0, 0, off_t(size)) != 0) return;
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0);
    if (start == MAP_FAILED) return;
    madvise(start, size, MADV_HUGEPAGE);
    bytes_ = {static_cast<char*>(start), size};
  }

  MappedWriter(const MappedWriter&) = delete;
  MappedWriter& operator=(const MappedWriter&) = delete;

  ~MappedWriter() {
    if (is_mapped()) munmap(bytes_.data(), bytes_.size());
  }

  [[nodiscard]] bool is_mapped() const { return !bytes_.empty(); }

  // The first store to a page is slow, because the system must allocate and clear the page.
  void touch_pages(const std::stop_token& stop) {
    for (std::size_t i = 0; i < bytes_.size() && !stop.stop_requested(); i += page) bytes_[i] = 0;
  }

  void write_at(std::size_t position, std::span<const char> from) {
    if (position + from.size() > bytes_.size()) throw std::runtime_error("the input has grown");
    std::copy(from.begin(), from.end(), bytes_.data() + position);
    // Unmapping the filled pages now leaves less for the one thread that calls `munmap`. The
    // mapping is shared, so no data is lost, even from a page that another thread is filling.
    const std::size_t first = position / page * page;
    madvise(bytes_.data() + first, (position + from.size()) / page * page - first, MADV_DONTNEED);
  }

 private:
  static inline const std::size_t page = sysconf(_SC_PAGESIZE);

  std::span<char> bytes_;
};

// Ctrl-C and `kill` end a program without running its destructors, so a handler removes the file.
void remove_on_signal(const std::string& path) {
  static std::string path_to_remove;
  path_to_remove = path;
  const auto handler = [](int number) {
    unlink(path_to_remove.c_str());
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    if (std::signal(number, SIG_IGN) != SIG_IGN) std::signal(number, handler);
  }
}

// A result goes to a temporary file, which replaces `path` only in `commit`. So after an error, an
// existing file is unchanged. Standard output, a pipe or a device is written directly.
class OutputFile {
 public:
  // `size` is the most that will be written, or 0 if that is not known.
  OutputFile(const std::string& path, std::size_t size)
      : target_(can_replace(path) ? fs::weakly_canonical(path).string() : ""),
        temporary_(target_.empty() ? "" : target_ + '.' + std::to_string(getpid()) + ".tmp"),
        file_(target_.empty() ? File::create(path) : File::create_new(temporary_)),
        mapping_(file_, target_.empty() ? 0 : size) {
    if (target_.empty()) return;
    remove_on_signal(temporary_);
    // The old file may be private, so copy its permissions before any data is written.
    struct stat old {};
    if (stat(target_.c_str(), &old) == 0) chmod(temporary_.c_str(), old.st_mode & 0777);
  }

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  ~OutputFile() { std::remove(temporary_.c_str()); }

  // Prepares the file on another thread, until that thread is destroyed. Do not write before then.
  [[nodiscard]] std::jthread prepare() {
    return std::jthread([this](const std::stop_token& stop) { mapping_.touch_pages(stop); });
  }

  void write(std::span<const char> bytes) {
    write(bytes, [] {});
  }

  // The same, but a mapped file ends the turn before the copy, so that several copies overlap.
  void write(std::span<const char> bytes, const EndTurn& end_turn) {
    const std::size_t position = std::exchange(written_, written_ + bytes.size());
    if (mapping_.is_mapped()) {
      end_turn();
      mapping_.write_at(position, bytes);
    } else {
      file_.write(bytes);
      end_turn();
    }
  }

  void commit() {
    if (target_.empty()) return;
    fs::resize_file(temporary_, written_);
    fs::rename(temporary_, target_);
  }

 private:
  // A rename would replace even a read-only file. Opening that file reports the error instead.
  static bool can_replace(const std::string& path) {
    if (path == "-" || path == "/dev/stdout") return false;
    if (!fs::exists(fs::symlink_status(path))) return true;
    return fs::is_regular_file(path) && access(path.c_str(), W_OK) == 0;
  }

  std::string target_;  // Empty if the file is written directly.
  std::string temporary_;
  File file_;
  MappedWriter mapping_;
  std::size_t written_ = 0;
};

void refuse_same_file(const std::string& input_path, const std::string& output_path) {
  const fs::path input = input_path == "-" ? "/dev/stdin" : input_path;
  const fs::path output = output_path == "-" ? "/dev/stdout" : output_path;
  std::error_code ignored;
  if (fs::is_regular_file(input, ignored) && fs::equivalent(input, output, ignored)) {
    throw std::runtime_error("the output would overwrite the input");
  }
}

// Reads a YUV4MPEG2 stream: a header line, and then for each frame a line and the frame's bytes.
class VideoReader {
 public:
  explicit VideoReader(const std::string& path) : file_(File::open(path)), header_(read_line()) {
    if (!header_.starts_with("YUV4MPEG2 ")) throw std::runtime_error("the input is not YUV4MPEG2");
    if (!header_.ends_with('\n')) throw std::runtime_error("the stream's header has no end");
    // These differ only in where the chroma samples lie. No tag means 420jpeg.
    const std::string format(tag('C'));
    if (!format.empty() && format != "420" && format != "420jpeg" && format != "420mpeg2" &&
        format != "420paldv") {
      throw std::runtime_error("the pixel format C" + format +
                               " is not supported: convert it with ffmpeg -pix_fmt yuv420p");
    }
    // A luma plane, and two chroma planes of half the width and height, rounded up.
    const std::size_t width = dimension('W');
    const std::size_t height = dimension('H');
    frame_bytes_ = width * height + 2 * ((width + 1) / 2) * ((height + 1) / 2);
  }

  [[nodiscard]] const std::string& header() const { return header_; }
  [[nodiscard]] std::size_t frame_bytes() const { return frame_bytes_; }
  [[nodiscard]] std::size_t file_size() const { return file_.size(); }

  // Reads the next frame's line and samples. Returns false at the end of the stream.
  bool read_frame(std::string& line, std::span<char> samples, const EndTurn& end_turn) {
    line = read_line();
    if (line.empty()) return false;
    const std::string frame = "frame " + std::to_string(++frames_);
    if (line.ends_with('\n') && line != "FRAME\n" && !line.starts_with("FRAME ")) {
      throw std::runtime_error(frame + " does not start with FRAME");
    }
    if (!line.ends_with('\n') || file_.read(samples, end_turn) != samples.size()) {
      throw std::runtime_error("the stream is truncated or damaged in " + frame);
    }
    return true;
  }

 private:
  static constexpr std::size_t max_line = 4096;
  static constexpr std::size_t max_dimension = 16384;

  // The result ends with a newline, unless the file ends first or the line is too long.
  std::string read_line() {
    std::string line;
    for (char next = 0; next != '\n' && line.size() < max_line && file_.read({&next, 1}) == 1;) {
      line += next;
    }
    return line;
  }

  // The value of a tag in the header, such as "1920" for " W1920". Empty if there is none.
  [[nodiscard]] std::string_view tag(char letter) const {
    const std::size_t found = header_.find(std::string{' ', letter});
    if (found == std::string::npos) return {};
    const std::string_view rest = std::string_view(header_).substr(found + 2);
    return rest.substr(0, rest.find_first_of(" \n"));
  }

  [[nodiscard]] std::size_t dimension(char letter) const {
    const std::string_view text = tag(letter);
    std::size_t value = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
    if (end != text.data() + text.size() || value == 0 || value > max_dimension) {
      throw std::runtime_error("the stream's header needs a width and a height from 1 to " +
                               std::to_string(max_dimension));
    }
    return value;
  }

  File file_;
  std::string header_;
  std::size_t frame_bytes_ = 0;
  std::size_t frames_ = 0;
};

// The first GPU of any platform or, if there is none, the first device of any kind.
cl::Device choose_device() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    throw std::runtime_error("no OpenCL driver is installed");
  }
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> found;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &found);
    devices.insert(devices.end(), found.begin(), found.end());
  }
  if (devices.empty()) throw std::runtime_error("no OpenCL device was found");
  for (const cl::Device& device : devices) {
    if ((device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0) return device;
  }
  return devices.front();
}

// If the source does not compile, the exception carries the compiler's messages.
cl::Kernel build_kernel(const cl::Context& context, const std::string& path, const char* name) {
  cl::Program program(context, File::open(path).read_all());
  try {
    program.build();
  } catch (const cl::BuildError& error) {
    std::string message = "cannot build '" + path + "':\n";
    for (const auto& [device, log] : error.getBuildLog()) message += log;
    throw std::runtime_error(message);
  }
  return {program, name};
}

// Pinned (page-locked) host memory: a buffer that the driver allocates, and that stays mapped.
// Transfers on other queues than `queue` must have ended before it is destroyed.
class PinnedMemory {
 public:
  PinnedMemory(const cl::CommandQueue& queue, std::size_t size)
      : queue_(queue),
        buffer_(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, size),
        bytes_(static_cast<char*>(
                   queue.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size)),
               size) {}

  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  // A destructor must not throw, so this one calls the C functions.
  ~PinnedMemory() {
    clEnqueueUnmapMemObject(queue_(), buffer_(), bytes_.data(), 0, nullptr, nullptr);
    clFinish(queue_());
  }

  [[nodiscard]] std::span<char> bytes() const { return bytes_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::span<char> bytes_;
};

// Everything that one frame needs.
struct Slot {
  Slot(const cl::Context& context, const cl::CommandQueue& queue, std::size_t frame_bytes)
      : pinned(queue, frame_bytes),
        noisy(context, CL_MEM_READ_ONLY, frame_bytes),
        clean(context, CL_MEM_READ_WRITE, frame_bytes) {}

  std::string line;
  PinnedMemory pinned;  // Holds the frame as it was read, and then its result.
  cl::Buffer noisy;
  cl::Buffer clean;
  cl::Event downloaded;
};

// The device's side of the pipeline: a ring buffer of slots, and a queue for each stage.
class Denoiser {
 public:
  Denoiser(const std::string& kernel_path, std::size_t frame_bytes)
      : context_(choose_device()),
        kernel_(build_kernel(context_, kernel_path, "denoise")),
        uploads_(context_),
        kernels_(context_),
        downloads_(context_) {
    while (slots_.size() < slot_count) slots_.emplace_back(context_, uploads_, frame_bytes);
  }

  Denoiser(const Denoiser&) = delete;
  Denoiser& operator=(const Denoiser&) = delete;

  // After an exception, commands may still be using the slots' pinned memory.
  ~Denoiser() {
    for (const cl::CommandQueue* queue : {&uploads_, &kernels_, &downloads_}) clFinish((*queue)());
  }

  std::list<Slot>& slots() { return slots_; }

  // Starts the next frame, without waiting. The slot's earlier download must have completed.
  void start(Slot& slot) {
    const std::span<char> bytes = slot.pinned.bytes();
    std::vector<cl::Event> uploaded(1);
    uploads_.enqueueWriteBuffer(slot.noisy, CL_FALSE, 0, bytes.size(), bytes.data(), nullptr,
                                uploaded.data());
    uploads_.flush();

    // All kernels share one in-order queue. So this one runs after the kernel that wrote its
    // previous frame, and after the last kernel that read `slot.clean`.
    kernel_.setArg(0, slot.noisy);
    kernel_.setArg(1, previous_ != nullptr ? previous_->clean : slot.noisy);
    kernel_.setArg(2, slot.clean);
    std::vector<cl::Event> filtered(1);
    kernels_.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(bytes.size()), cl::NullRange,
                                  &uploaded, filtered.data());
    kernels_.flush();

    downloads_.enqueueReadBuffer(slot.clean, CL_FALSE, 0, bytes.size(), bytes.data(), &filtered,
                                 &slot.downloaded);
    downloads_.flush();
    previous_ = &slot;
  }

 private:
  cl::Context context_;
  cl::Kernel kernel_;
  cl::CommandQueue uploads_;
  cl::CommandQueue kernels_;
  cl::CommandQueue downloads_;
  std::list<Slot> slots_;  // Unlike a vector, a list never moves its elements.
  const Slot* previous_ = nullptr;
};

enum class Step : std::uint8_t { read, start, write };

// Makes the frames take each step in order, although they are on different threads.
class Turns {
 public:
  // Waits until the previous frame has ended this step. Returns false if `frame` is cancelled.
  bool wait(Step step, std::size_t frame) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return next_[step] == frame || frame >= cancelled_; });
    return frame < cancelled_;
  }

  void end(Step step) {
    const std::lock_guard lock(mutex_);
    ++next_[step];
    changed_.notify_all();
  }

  // Cancels `frame` and all later ones. The earlier ones continue.
  void cancel_from(std::size_t frame) {
    const std::lock_guard lock(mutex_);
    cancelled_ = std::min(cancelled_, frame);
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Step, std::size_t> next_;
  std::size_t cancelled_ = std::numeric_limits<std::size_t>::max();
};

void stream(VideoReader& input, Denoiser& denoiser, OutputFile& output) {
  Turns turns;
  // Returns false if the stream has ended, or an earlier frame has failed.
  const auto filter = [&](std::size_t frame, Slot& slot) {
    if (!turns.wait(Step::read, frame)) return false;
    const std::span<char> samples = slot.pinned.bytes();
    if (!input.read_frame(slot.line, samples, [&] { turns.end(Step::read); })) return false;

    if (!turns.wait(Step::start, frame)) return false;
    denoiser.start(slot);
    turns.end(Step::start);
    slot.downloaded.wait();

    if (!turns.wait(Step::write, frame)) return false;
    output.write(slot.line);
    output.write(samples, [&] { turns.end(Step::write); });
    return true;
  };
  const auto run_slot = [&](std::size_t frame, Slot* slot) {
    try {
      while (filter(frame, *slot)) frame += slot_count;
      turns.cancel_from(frame);
    } catch (...) {
      turns.cancel_from(frame);
      throw;
    }
  };

  // A future's `get` passes on its thread's exception, and its destructor waits for the thread.
  std::vector<std::future<void>> threads;
  try {
    for (Slot& slot : denoiser.slots()) {
      threads.push_back(std::async(std::launch::async, run_slot, threads.size(), &slot));
    }
  } catch (...) {
    turns.cancel_from(0);  // The threads that did start must not wait for one that did not.
    throw;
  }
  for (std::future<void>& thread : threads) thread.get();
}

// NVIDIA's driver creates eight hardware queues by default, which makes it slow to start and to
// stop. This pipeline needs only one, and other drivers ignore the variable. Call this before any
// OpenCL function, and before any thread starts.
void limit_hardware_queues() { setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", /*replace=*/0); }

void run(const std::string& kernel_path, const std::string& input_path,
         const std::string& output_path) {
  limit_hardware_queues();
  refuse_same_file(input_path, output_path);
  VideoReader input(input_path);
  OutputFile output(output_path, input.file_size());
  // Starting a driver takes about a fifth of a second, which is time to prepare the output.
  std::jthread preparing = output.prepare();
  Denoiser denoiser(kernel_path, input.frame_bytes());
  preparing = {};  // Stops that thread, and waits for it.
  output.write(input.header());
  stream(input, denoiser, output);
  output.commit();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fprintf(stderr, "usage: %s KERNEL.cl IN OUT\n", argv[0]);
    return 2;
  }
  try {
    run(argv[1], argv[2], argv[3]);
    return 0;
  } catch (const cl::Error& error) {
    std::fprintf(stderr, "%s: %s failed with OpenCL error %d\n", argv[0], error.what(),
                 error.err());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
  }
  return 1;
}
