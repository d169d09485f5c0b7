// Early reads that page protection cannot see.

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <future>
#include <mutex>
#include <numeric>
#include <semaphore>
#include <stdexcept>
#include <thread>

#include "setup.hpp"

namespace examples {
namespace {

void require(bool holds) {
  if (!holds) throw std::runtime_error("a correct program was disturbed");
}

// Downloads `numbers` numbers, which are all 21, and uses them before or after the wait.
void download_and(Setup& s, cl_int* to, std::size_t numbers, auto use) {
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, numbers * sizeof(cl_int), to);
  s.fixed ? s.downloads.finish() : s.downloads.flush();
  const bool right = use();
  s.downloads.finish();
  require(right || !s.fixed);
}

void first_element_read(Setup& s) {
  download_and(s, s.output.data(), count, [&] { return s.output.front() == 21; });
}

void last_element_read(Setup& s) {
  download_and(s, s.output.data(), count, [&] { return s.output.back() == 21; });
}

void scalar_read(Setup& s) {
  cl_int result = 0;
  download_and(s, &result, 1, [&] { return result == 21; });
}

void element_of_tiny_array_read(Setup& s) {
  alignas(8) std::array<cl_int, 8> results{};
  download_and(s, results.data(), results.size(), [&] { return results[5] == 21; });
}

// It starts in the middle of a word.
void small_array_summed(Setup& s) {
  cl_int* first = &s.output[1];
  download_and(s, first, 100, [&] { return std::accumulate(first, first + 100, 0) == 2100; });
}

void small_array_copied(Setup& s) {
  download_and(s, s.output.data(), 100,
               [&] { return Numbers(&s.output[0], &s.output[100])[7] == 21; });
}

void small_array_compared(Setup& s) {
  Numbers results(100);
  download_and(s, results.data(), 100, [&] { return results == Numbers(100, 21); });
}

void saved_with_fwrite(Setup& s) {
  std::FILE* file = std::tmpfile();
  download_and(s, s.output.data(), count,
               [&] { return std::fwrite(s.output.data(), 1, size, file) == size; });
  std::fclose(file);
}

void saved_with_a_stream(Setup& s) {
  std::ofstream file("/dev/null");
  download_and(s, s.output.data(), count, [&] {
    return file.write(reinterpret_cast<const char*>(s.output.data()), size).good();
  });
}

void one_number_saved_with_write(Setup& s) {
  const int file = open("/dev/null", O_WRONLY);
  download_and(s, s.output.data(), 100, [&] { return write(file, &s.output[37], 4) == 4; });
  close(file);
}

void file_read_into_destination(Setup& s) {
  const int file = open("/dev/zero", O_RDONLY);
  download_and(s, s.output.data(), count, [&] { return read(file, &s.output[count / 2], 4) == 4; });
  close(file);
}

void file_read_into_blocks(Setup& s) {
  const int file = open("/dev/zero", O_RDONLY);
  const iovec block{&s.output[count / 2], 4};
  download_and(s, s.output.data(), count, [&] { return readv(file, &block, 1) == 4; });
  close(file);
}

// The host waits for one chunk too few.
void next_chunk_read(Setup& s) {
  constexpr std::size_t chunk = 50;
  Events downloaded(8);
  for (std::size_t i = 0; i < downloaded.size(); ++i) {
    s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, chunk * sizeof(cl_int), &s.output[i * chunk],
                                  nullptr, &downloaded[i]);
  }
  for (std::size_t i = 1; i < downloaded.size(); ++i) {
    downloaded[s.fixed ? i : i - 1].wait();
    s.input[i] = std::accumulate(&s.output[i * chunk], &s.output[(i + 1) * chunk], 0);
  }
}

// Anything goes for the bytes beside a destination, although string functions load past them.
void neighbours_used(Setup& s) {
  struct alignas(64) {
    std::array<char, 8> before{"before"};
    cl_int result = 0;
    std::array<char, 8> after{"after"};
  } record;
  std::array<int, 2> ends{};
  require(pipe(ends.data()) == 0);
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof record.result, &record.result);
  for (char* text : {record.before.data(), record.after.data()}) {
    const std::string copy = text;
    require(std::strchr(text, 'z') == nullptr && std::strcmp(text, copy.c_str()) == 0);
    require(std::memcmp(text, copy.data(), copy.size()) == 0);
    require(write(ends[1], text, 8) == 8 && read(ends[0], text, 8) == 8);
    std::memset(text, 0, copy.size());
  }
  const volatile std::size_t nothing = 0;
  const volatile int order = std::memcmp(record.before.end(), record.after.data(), nothing);
  require(order == 0);
  // The program has no child, whatever the checker does.
  require(wait(nullptr) == -1);
  if (!s.fixed) s.input[0] = record.result;
  s.downloads.finish();
  require(record.result == 21);
}

// The thread that enqueued the download may read it once another thread has waited.
void other_thread_waits(Setup& s) {
  cl_int result = 0;
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof result, &result);
  std::thread([&] { s.fixed ? s.downloads.finish() : s.downloads.flush(); }).join();
  require(result == 21 || !s.fixed);
  s.downloads.finish();
}

void new_thread_reads(Setup& s) {
  cl_int result = 0;
  download_and(s, &result, 1,
               [&] { return std::async(std::launch::async, [&] { return result == 21; }).get(); });
}

// The consumer is known to be waiting when the download is enqueued.
void waiting_thread_reads(Setup& s) {
  cl_int result = 0;
  std::mutex mutex;
  std::condition_variable changed;
  bool waiting = false;
  bool told = false;
  std::future<bool> consumer = std::async(std::launch::async, [&] {
    std::unique_lock lock(mutex);
    waiting = true;
    changed.notify_all();
    changed.wait(lock, [&] { return told; });
    return result == 21;
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return waiting; });
  download_and(s, &result, 1, [&] {
    told = true;
    lock.unlock();
    changed.notify_all();
    return consumer.get();
  });
}

// The faulty callback is on the command before the download.
void callback_reads(Setup& s) {
  struct Result {
    cl_int number = 0;
    std::promise<cl_int> seen;
  };
  static Result result;
  cl::Event computed;
  cl::Event downloaded;
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count, cl::NullRange, nullptr, &computed);
  s.kernels.enqueueReadBuffer(s.out, CL_FALSE, 0, sizeof(cl_int), &result.number, nullptr,
                              &downloaded);
  (s.fixed ? downloaded : computed).setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) {
    result.seen.set_value(cl_int{result.number});
  });
  s.kernels.flush();
  require(result.seen.get_future().get() == 42 || !s.fixed);
}

void callback_reads_during_finish(Setup& s) {
  static cl_int result = 0;
  static std::atomic<cl_int> seen = 0;
  // The kernel must still be running when clFinish begins, even on a busy machine.
  cl::Program program(s.context, "// overlap cost: 1000000000\nkernel void slow() {}");
  program.build("");
  cl::Event computed;
  s.kernels.enqueueNDRangeKernel(cl::Kernel(program, "slow"), cl::NullRange, 1, cl::NullRange,
                                 nullptr, &computed);
  s.kernels.enqueueReadBuffer(s.out, CL_FALSE, 0, sizeof result, &result);
  computed.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { seen = result; });
  s.kernels.finish();
}

// The faulty callback is on the kernel. `download` makes the download, and waits for it.
void callback_reads_beside(Setup& s, const cl_int& number, auto download) {
  static const cl_int* read = nullptr;
  static std::promise<cl_int> seen;
  read = &number;
  const auto callback = [](cl_event, cl_int, void*) { seen.set_value(cl_int{*read}); };
  cl::Event computed;
  cl::Event downloaded;
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count, cl::NullRange, nullptr, &computed);
  computed.setCallback(CL_COMPLETE, s.fixed ? +[](cl_event, cl_int, void*) {} : +callback);
  download(&downloaded);
  if (s.fixed) downloaded.setCallback(CL_COMPLETE, callback);
  require(seen.get_future().get() == 42 || !s.fixed);
}

void callback_reads_during_a_blocking_download(Setup& s) {
  callback_reads_beside(s, s.output[count / 2], [&](cl::Event* event) {
    s.kernels.enqueueReadBuffer(s.out, CL_TRUE, 0, size, s.output.data(), nullptr, event);
  });
}

void callback_reads_a_scalar_during_a_blocking_download(Setup& s) {
  cl_int result = 0;
  callback_reads_beside(s, result, [&](cl::Event* event) {
    s.kernels.enqueueReadBuffer(s.out, CL_TRUE, 0, sizeof result, &result, nullptr, event);
  });
}

// The kernel ends while the host computes, so its callback is due as `wait` begins.
void callback_reads_as_a_wait_begins(Setup& s, auto wait) {
  cl_int result = 0;
  callback_reads_beside(s, result, [&](cl::Event* event) {
    s.kernels.enqueueReadBuffer(s.out, CL_FALSE, 0, sizeof result, &result, nullptr, event);
    s.kernels.flush();
    compute_for(std::chrono::microseconds(100));
    wait(*event);
  });
}

void callback_reads_as_finish_begins(Setup& s) {
  callback_reads_as_a_wait_begins(s, [&](const cl::Event&) { s.kernels.finish(); });
}

void callback_reads_while_the_host_polls(Setup& s) {
  callback_reads_as_a_wait_begins(s, [](const cl::Event& event) {
    while (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) continue;
  });
}

// As on a busy machine, the callback began long before the wait, but has hardly run.
void delayed_callback_reads(Setup& s) {
  static cl_int result = 0;
  static std::binary_semaphore go{0};
  static std::promise<cl_int> seen;
  cl::Event computed;
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count, cl::NullRange, nullptr, &computed);
  s.kernels.enqueueReadBuffer(s.out, CL_FALSE, 0, sizeof result, &result);
  computed.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) {
    go.acquire();
    compute_for(std::chrono::microseconds(500));
    seen.set_value(cl_int{result});
  });
  s.kernels.flush();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  go.release();
  s.kernels.finish();
  seen.get_future().wait();
}

void text_measured(Setup& s) {
  cl_int text = 0;
  download_and(s, &text, 1, [&] { return strnlen(reinterpret_cast<char*>(&text), 4) < 4; });
}

// Reads a number with every signal blocked, as the C library does with its stack in `system`.
cl_int read_with_signals_blocked(const volatile cl_int& number) {
  const std::uint64_t all = ~std::uint64_t{0};
  std::uint64_t before = 0;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  const cl_int value = number;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, nullptr, sizeof before);
  return value;
}

// This thread wakes up during another thread's download, and again after it.
void woken_thread_reads(Setup& s) {
  cl_int result = 0;
  std::promise<void> enqueued;
  std::promise<void> woken;
  std::thread worker([&] {
    s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof result, &result);
    enqueued.set_value();
    woken.get_future().wait();
    s.downloads.finish();
  });
  enqueued.get_future().wait();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (!s.fixed) s.output[0] = result;
  woken.set_value();
  worker.join();
  require(!s.fixed || read_with_signals_blocked(result) == 21);
}

// The consumer is known to be spinning when the download is enqueued.
void spinning_thread_reads(Setup& s) {
  cl_int result = 0;
  std::atomic<bool> spinning = false;
  std::atomic<bool> told = false;
  std::future<bool> consumer = std::async(std::launch::async, [&] {
    spinning = true;
    while (!told) continue;
    return result == 21;
  });
  while (!spinning) std::this_thread::yield();
  download_and(s, &result, 1, [&] {
    told = true;
    return consumer.get();
  });
}

// Another thread takes a change of the result for the end of the download.
void thread_spins_on_the_result(Setup& s) {
  cl_int result = 0;
  std::atomic<bool> spinning = false;
  std::atomic<bool> ended = false;
  std::thread consumer([&] {
    spinning = true;
    while (s.fixed ? !ended : *static_cast<volatile cl_int*>(&result) == 0) continue;
  });
  while (!spinning) std::this_thread::yield();
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof result, &result);
  s.fixed ? s.downloads.finish() : s.downloads.flush();
  ended = true;
  consumer.join();
  s.downloads.finish();
}

// The consumer spins when the download starts and sleeps when it ends, so it keeps its watchpoint.
// It then reads the result in a handler that blocks every signal.
void signal_handler_reads(Setup& s) {
  static cl_int result = 0;
  static std::atomic<cl_int> seen = 0;
  struct sigaction action {};
  action.sa_handler = [](int) { seen = result; };
  sigfillset(&action.sa_mask);
  sigaction(SIGUSR1, &action, nullptr);
  std::atomic<bool> spinning = false;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::thread consumer([&] {
    spinning = true;
    while (spinning) continue;
    const std::lock_guard told(mutex);
    std::raise(SIGUSR1);
  });
  while (!spinning) std::this_thread::yield();
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof result, &result);
  spinning = false;
  poll(nullptr, 0, 100);
  s.fixed ? s.downloads.finish() : s.downloads.flush();
  lock.unlock();
  consumer.join();
  s.downloads.finish();
  require(seen == 21 || !s.fixed);
}

// This thread keeps its watchpoint, because it waits for the other one in a system call. Its
// handler then runs with the mask of `wait`.
void handler_reads_during(Setup& s, void (*wait)(const sigset_t*)) {
  static cl_int result = 0;
  static std::atomic<cl_int> seen = 0;
  seen = 0;
  std::signal(SIGUSR1, [](int) { seen = result; });
  sigset_t mask;
  sigfillset(&mask);
  pthread_sigmask(SIG_BLOCK, &mask, nullptr);
  sigdelset(&mask, SIGUSR1);
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof result, &result);
  std::thread waiter([&, reader = pthread_self()] {
    poll(nullptr, 0, 20);
    s.fixed ? s.downloads.finish() : s.downloads.flush();
    pthread_kill(reader, SIGUSR1);
  });
  while (seen == 0) wait(&mask);
  waiter.join();
  s.downloads.finish();
  require(seen == 21 || !s.fixed);
}

void handler_reads_during_a_wait(Setup& s) {
  handler_reads_during(s, [](const sigset_t* mask) { sigsuspend(mask); });
  handler_reads_during(s, [](const sigset_t* mask) { ppoll(nullptr, 0, nullptr, mask); });
  handler_reads_during(
      s, [](const sigset_t* mask) { pselect(0, nullptr, nullptr, nullptr, nullptr, mask); });
  handler_reads_during(s, [](const sigset_t* mask) {
    epoll_event event{};
    epoll_pwait(epoll_create1(0), &event, 1, -1, mask);
  });
}

// This thread keeps an old watchpoint, and hits it while another thread waits for it inside the
// checker. That is usually a wait for malloc's lock. Here it is a page that is supplied on demand.
void old_watchpoint_hit_while_a_thread_waits(Setup& s) {
  static volatile cl_int result = 0;
  static std::atomic<bool> page_wanted = false;
  static std::atomic<bool> result_read = false;
  static std::atomic<bool> gave_up = false;
  static void* const page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sigset_t updates;  // With this signal, the checker would remove the watchpoint.
  sigemptyset(&updates);
  sigaddset(&updates, SIGSTKFLT);
  pthread_sigmask(SIG_BLOCK, &updates, nullptr);
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof result, const_cast<cl_int*>(&result));
  if (!s.fixed) s.input[0] = result;
  std::thread uploader([&] {
    s.downloads.finish();
    std::signal(SIGSEGV, [](int) {
      page_wanted = true;
      for (int ms = 0; ms < 10'000 && !result_read; ++ms) poll(nullptr, 0, 1);
      gave_up = !result_read;
      mprotect(page, 1, PROT_READ);
    });
    s.uploads.enqueueWriteBuffer(s.out, CL_TRUE, 0, sizeof(cl_int), page);
  });
  while (!page_wanted) poll(nullptr, 0, 1);
  result_read = result == 21;
  uploader.join();
  require(!gave_up);
}

// The mask is saved before there is a download, and restored during one.
void read_with_a_restored_mask(Setup& s) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  sigjmp_buf saved;
  if (sigsetjmp(saved, 1) == 0) {
    s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, size, s.output.data());
    siglongjmp(saved, 1);
  }
  if (!s.fixed) s.input[0] = s.output[count / 2];
  s.downloads.finish();
  s.expect(21);
}

// Another thread makes system calls that any signal would interrupt or cut short.
void busy_thread_is_not_disturbed(Setup& s) {
  std::atomic<bool> ended = false;
  std::future<void> worker = std::async(std::launch::async, [&] {
    const int zeros = open("/dev/zero", O_RDONLY);
    std::vector<char> block(1 << 20);
    for (int round = 1; !ended; ++round) {
      require(read(zeros, block.data(), block.size()) == std::ssize(block));
      if (round % 200 == 0) require(poll(nullptr, 0, 1) == 0);
    }
    close(zeros);
  });
  cl_int result = 0;
  for (int round = 0; round < 4; ++round) download_and(s, &result, 1, [&] { return result == 21; });
  ended = true;
  worker.get();
}

void interior_element_read(Setup& s) {
  download_and(s, s.output.data(), 100, [&] { return s.output[17] == 21; });
}

void interior_element_on_the_stack_read(Setup& s) {
  std::array<cl_int, 100> results{};
  download_and(s, results.data(), results.size(), [&] { return results[17] == 21; });
}

// The destination starts in the middle of a page, and has whole pages after that.
void interior_element_of_first_page_read(Setup& s) {
  alignas(4096) static std::array<cl_int, count> results;
  download_and(s, &results[100], count - 100, [&] { return results[105] == 21; });
}

void interior_element_read_after_a_message_and_a_sleep(Setup& s) {
  download_and(s, s.output.data(), 100, [&] {
    std::fputs("waiting\n", stderr);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return s.output[17] == 21;
  });
}

// One scout comes to the effect, which must still happen only once. The next finds the read.
void interior_element_read_after(Setup& s, auto effect) {
  download_and(s, s.output.data(), 100, [&] {
    effect();
    s.kernels.flush();
    return s.output[17] == 21;
  });
}

void file_written_once(Setup& s) {
  std::FILE* file = std::tmpfile();
  interior_element_read_after(s, [&] { require(write(fileno(file), "once", 4) == 4); });
  require(lseek(fileno(file), 0, SEEK_END) == 4);
  std::fclose(file);
}

void pipe_read_once(Setup& s) {
  std::array<int, 2> ends{};
  require(pipe(ends.data()) == 0 && write(ends[1], "ab", 2) == 2);
  char letter = 0;
  interior_element_read_after(s, [&] { require(read(ends[0], &letter, 1) == 1); });
  require(letter == 'a');
}

void shared_memory_changed_once(Setup& s) {
  auto* const shared = static_cast<int*>(
      mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  interior_element_read_after(s, [&] { ++*shared; });
  require(*shared == 1);
}

void scout_is_no_child(Setup& s) {
  static std::atomic<int> signs_of_a_child = 0;
  std::signal(SIGCHLD, [](int) { ++signs_of_a_child; });
  pthread_atfork([] { ++signs_of_a_child; }, nullptr, nullptr);
  interior_element_read_after(s, [] { require(wait(nullptr) == -1); });
  require(signs_of_a_child == 0);
  std::signal(SIGCHLD, SIG_DFL);
}

// Both blocks are large enough to have protected pages, and the second keeps the first from
// growing.
void destination_reallocated(Setup& s) {
  constexpr std::size_t bytes = size / 4;
  void* results = std::malloc(bytes);
  void* const neighbour = std::malloc(bytes);
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, bytes, results);
  if (s.fixed) s.downloads.finish();
  void* const larger = std::realloc(results, size);
  s.downloads.finish();
  std::free(larger);
  std::free(neighbour);
}

void destination_goes_out_of_scope(Setup& s) {
  [&] {
    std::array<cl_int, count> results{};
    s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, size, results.data());
    if (s.fixed) s.downloads.finish();
  }();
  s.downloads.finish();
}

// Each call uses a little more stack, so the protected pages are first reached inside malloc or
// free, with a lock held.
void allocate(int calls) {
  std::free(std::malloc(size / 4));
  if (calls > 1) allocate(calls - 1);
}

void stack_reused_by_the_allocator(Setup& s) {
  [&] {
    std::array<cl_int, count> results{};
    s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, size / 2, results.data());
    if (s.fixed) s.downloads.finish();
  }();
  allocate(size / 32);
  s.downloads.finish();
}

// Rust gives each thread a signal stack of this size, which is too small for reporting a finding.
void read_with_a_small_signal_stack(Setup& s) {
  std::array<cl_int, count> local{};
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, size, local.data());
  s.downloads.finish();
  std::thread([&] {
    constexpr std::size_t bytes = 8 << 10;
    void* const pages = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const stack_t stack{.ss_sp = static_cast<char*>(pages) + size / 2, .ss_size = bytes};
    mprotect(stack.ss_sp, bytes, PROT_READ | PROT_WRITE);
    sigaltstack(&stack, nullptr);
    download_and(s, s.output.data(), count, [&] { return s.output[count / 2] == 21; });
  }).join();
}

// A child has its own copy of the memory, which no command owns.
void child_reuses_destination(Setup& s) {
  s.downloads.enqueueReadBuffer(s.in, CL_FALSE, 0, size, s.output.data());
  const pid_t child = fork();
  if (child == 0 || !s.fixed) std::ranges::fill(s.output, 1);
  if (child == 0) _exit(0);
  int status = 1;
  require(waitpid(child, &status, 0) == child && status == 0);
  s.downloads.finish();
  s.expect(21);
}

void never_awaited(Setup& s) {
  static cl_int result = 0;
  const cl::CommandQueue queue(s.context, s.device);
  queue.enqueueReadBuffer(s.in, CL_FALSE, 0, sizeof result, &result);
  s.fixed ? queue.finish() : queue.flush();
}

const Family early_reads_family{
    {"first_element_read", "host-race", first_element_read},
    {"last_element_read", "host-race", last_element_read},
    {"scalar_read", "host-race", scalar_read},
    {"element_of_tiny_array_read", "host-race", element_of_tiny_array_read},
    {"small_array_summed", "host-race", small_array_summed},
    {"small_array_copied", "host-race", small_array_copied},
    {"small_array_compared", "host-race", small_array_compared},
    {"saved_with_fwrite", "host-race", saved_with_fwrite},
    {"saved_with_a_stream", "host-race", saved_with_a_stream},
    {"one_number_saved_with_write", "host-race", one_number_saved_with_write},
    {"file_read_into_destination", "host-race", file_read_into_destination},
    {"file_read_into_blocks", "host-race", file_read_into_blocks},
    {"next_chunk_read", "host-race", next_chunk_read},
    {"neighbours_used", "host-race", neighbours_used},
    {"other_thread_waits", "host-race", other_thread_waits},
    {"new_thread_reads", "host-race", new_thread_reads},
    {"waiting_thread_reads", "host-race", waiting_thread_reads},
    {"callback_reads", "host-race", callback_reads},
    {"callback_reads_during_finish", "-", callback_reads_during_finish},
    {"callback_reads_during_a_blocking_download", "host-race",
     callback_reads_during_a_blocking_download},
    {"callback_reads_a_scalar_during_a_blocking_download", "host-race",
     callback_reads_a_scalar_during_a_blocking_download},
    {"callback_reads_as_finish_begins", "host-race", callback_reads_as_finish_begins},
    {"callback_reads_while_the_host_polls", "host-race", callback_reads_while_the_host_polls},
    {"delayed_callback_reads", "-", delayed_callback_reads},
    {"text_measured", "-", text_measured},
    {"woken_thread_reads", "host-race", woken_thread_reads},
    {"spinning_thread_reads", "host-race", spinning_thread_reads},
    {"thread_spins_on_the_result", "host-race", thread_spins_on_the_result},
    {"signal_handler_reads", "host-race", signal_handler_reads},
    {"handler_reads_during_a_wait", "host-race", handler_reads_during_a_wait},
    {"old_watchpoint_hit_while_a_thread_waits", "host-race",
     old_watchpoint_hit_while_a_thread_waits},
    {"read_with_a_restored_mask", "host-race", read_with_a_restored_mask},
    {"busy_thread_is_not_disturbed", "host-race", busy_thread_is_not_disturbed},
    {"interior_element_read", "host-race", interior_element_read},
    {"interior_element_on_the_stack_read", "host-race", interior_element_on_the_stack_read},
    {"interior_element_of_first_page_read", "host-race", interior_element_of_first_page_read},
    {"interior_element_read_after_a_message_and_a_sleep", "host-race",
     interior_element_read_after_a_message_and_a_sleep},
    {"file_written_once", "host-race", file_written_once},
    {"pipe_read_once", "host-race", pipe_read_once},
    {"shared_memory_changed_once", "host-race", shared_memory_changed_once},
    {"scout_is_no_child", "host-race", scout_is_no_child},
    {"destination_reallocated", "host-race", destination_reallocated},
    {"destination_goes_out_of_scope", "host-race", destination_goes_out_of_scope},
    {"stack_reused_by_the_allocator", "host-race", stack_reused_by_the_allocator},
    {"read_with_a_small_signal_stack", "host-race", read_with_a_small_signal_stack},
    {"child_reuses_destination", "host-race", child_reuses_destination},
    {"never_awaited", "host-race", never_awaited}};

}  // namespace
}  // namespace examples
