#include "lab/crash_report.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "lab/description.hpp"
#include "lab/opencl.hpp"

namespace lab {
namespace {

using Cause = CrashReport::Cause;

std::atomic<bool> in_exercise = false;
std::uintptr_t program_base = 0;
std::uintptr_t program_end = 0;

struct Guard {
  std::string explanation;
  std::uintptr_t begin;
  std::uintptr_t end;
};
std::vector<Guard> guards;

/// The first object that the dynamic linker lists is the program.
int find_program(dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
  program_base = object->dlpi_addr;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    program_end = std::max(program_end, program_base + segment.p_vaddr + segment.p_memsz);
  }
  return 1;
}

/// Adds the frame to a CrashReport if it lies in the program.
_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* report) {
  auto& frames = static_cast<CrashReport*>(report)->frames;
  const auto unused = std::ranges::find(frames, 0);
  if (unused == frames.end()) return _URC_END_OF_STACK;
  // A return address lies after its call. The address of an interrupted instruction is exact.
  int interrupted = 0;
  std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted == 0) --address;
  if (address > program_base && address < program_end) *unused = address - program_base;
  return _URC_NO_REASON;
}

/// Safe in a signal handler. Only the first call writes the file, so the abort that follows an
/// uncaught exception does not replace the exception's report.
void write_crash_report(Cause cause, int code, std::string_view text = {}) {
  CrashReport crash{.cause = cause, .code = code};
  text.copy(crash.text.data(), crash.text.size() - 1);
  _Unwind_Backtrace(add_frame, &crash);

  const int file = open(files::crash_report, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
  if (file < 0) return;
  [[maybe_unused]] const ssize_t written = write(file, &crash, sizeof crash);
  close(file);
}

std::string_view explanation_at(const void* guarded) {
  const auto address = reinterpret_cast<std::uintptr_t>(guarded);
  for (const Guard& guard : guards) {
    if (guard.begin <= address && address < guard.end) return guard.explanation;
  }
  return {};
}

void on_fatal_signal(int number, siginfo_t* info, void* /*context*/) {
  // __builtin_trap raises SIGILL on x86-64, and SIGTRAP on arm64.
  write_crash_report(Cause::signal, number == SIGTRAP ? SIGILL : number,
                     number == SIGSEGV ? explanation_at(info->si_addr) : "");
  std::signal(number, SIG_DFL);
  std::raise(number);
}

/// An uncaught exception does not unwind the stack, so the stack still shows where it was thrown.
[[noreturn]] void on_terminate() {
  const auto cause = [](Cause own) { return in_exercise ? own : Cause::set_up; };
  try {
    if (const auto thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const cl::Error& error) {
    write_crash_report(cause(Cause::opencl_error), error.err(), error.what());
  } catch (const std::exception& error) {
    write_crash_report(cause(Cause::exception), 0, error.what());
  } catch (...) {
    write_crash_report(Cause::exception, 0, "something that is not a std::exception");
  }
  std::abort();
}

}  // namespace

void install_crash_handlers(int cpu_seconds) {
  dl_iterate_phdr(find_program, nullptr);

  static std::array<char, 1 << 16> spare_stack;  // For when the stack itself has overflowed.
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU}) {
    sigaction(number, &action, nullptr);
  }

  std::set_terminate(on_terminate);
  std::atexit([] {
    if (in_exercise) write_crash_report(Cause::exit, 0);
  });

  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  rlimit cpu{};
  if (cpu_seconds > 0 && getrlimit(RLIMIT_CPU, &cpu) == 0) {
    cpu.rlim_cur = std::min<rlim_t>(cpu.rlim_cur, cpu_seconds);
    setrlimit(RLIMIT_CPU, &cpu);
  }
}

void protect(std::span<std::byte> guard, std::string explanation) {
  const auto page = static_cast<std::size_t>(getpagesize());
  void* start = guard.data();
  std::size_t size = guard.size();
  if (std::align(page, page, start, size) == nullptr) return;
  size -= size % page;
  mprotect(start, size, PROT_NONE);
  const auto begin = reinterpret_cast<std::uintptr_t>(start);
  guards.push_back({std::move(explanation), begin, begin + size});
}

void crash_in_arithmetic(const char* meaning) {
  write_crash_report(Cause::signal, SIGFPE, meaning);
  // A driver may have installed a handler that ignores the signal.
  std::signal(SIGFPE, SIG_DFL);
  std::raise(SIGFPE);
  std::abort();
}

void set_in_exercise(bool inside) { in_exercise = inside; }

}  // namespace lab
