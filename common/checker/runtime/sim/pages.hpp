#pragma once

#include <csignal>
#include <functional>

#include "trace/region.hpp"

/// Page protection, and the traps by which the simulator learns who touches what.
namespace overlap::runtime {

enum class Touch : std::uint8_t { read, write, free, stack_use };
enum class Watcher : std::uint8_t {
  transfers,
  host_pointers,
  unmapped_memory,
  last = unmapped_memory
};

/// Told of what the host does to memory. Returns whether the bytes were its concern. It may be
/// called on any thread, and in a signal handler.
using Trap = bool (*)(trace::ByteRange bytes, Touch touch);
void set_trap(Watcher watcher, Trap trap);
/// Tells every trap that is set. Returns whether the bytes concerned any.
bool report_touch(trace::ByteRange bytes, Touch touch);
/// Input may stop short of the room that it is given, so only its first byte counts as written.
/// But room that starts in a map must end in it, whatever the length of the input.
void report_input(trace::ByteRange room);

/// Told first of every touch of protected memory, and whether it is a write. A write may be
/// told as a read first, so a read must not make the page writable.
using KernelTrap = std::function<bool(std::uint64_t address, bool written)>;
/// Runs a kernel with that trap set. One kernel runs at a time.
void with_kernel_trap(const KernelTrap& trap, const std::function<void()>& run);

#ifdef __x86_64__
inline constexpr bool faults_tell_writes = true;
#else
inline constexpr bool faults_tell_writes = false;
#endif

/// A fault kills a thread that blocks its signal. Threads started later inherit the change.
void unblock_signal(int signal);
/// Installs a handler. If that replaces a different one, it is stored in `previous`.
void put_handler_first(int signal, void (*handler)(int, siginfo_t*, void*), int flags,
                       struct sigaction& previous);

std::uint64_t page_floor(std::uint64_t address);
std::uint64_t page_ceiling(std::uint64_t address);
/// The pages that lie wholly in `bytes`.
trace::ByteRange whole_pages(trace::ByteRange bytes);
/// The pages that hold any of `bytes`.
inline trace::ByteRange enclosing_pages(trace::ByteRange bytes) {
  return {page_floor(bytes.begin), page_ceiling(bytes.end)};
}
/// Faulting small pages in costs more than filling them.
void prefer_huge_pages(trace::ByteRange bytes);
/// The address of new, zeroed pages, which take no memory until they are used; 0 on failure.
std::uint64_t map_pages(std::uint64_t size, bool accessible = true);
void unmap_pages(trace::ByteRange bytes);

/// Forbids access to the pages that lie wholly in `bytes`. Returns whether there were any.
bool protect_pages(trace::ByteRange bytes);
/// Undoes that.
void unprotect_whole_pages(trace::ByteRange bytes);
/// Allows access to every page that holds some of `bytes`. Returns whether it could.
bool unprotect_pages(trace::ByteRange bytes, bool writable = true);
/// False if the bytes have gone back to the system.
bool is_mapped(trace::ByteRange bytes);

/// What memory holds while its contents are undefined.
inline constexpr char poison = '\xDB';
void fill_with_poison(trace::ByteRange bytes);
bool holds_only_poison(trace::ByteRange bytes);
/// From the first byte that differs from `expected` to the last. A null `expected` means poison.
trace::ByteRange changed_bytes(trace::ByteRange bytes, const char* expected);

inline char* pointer_to(std::uint64_t address) { return reinterpret_cast<char*>(address); }

}  // namespace overlap::runtime
