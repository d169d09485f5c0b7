#include "runtime/sim/memory_areas.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <fstream>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/sim/pages.hpp"

namespace overlap::runtime {
namespace {

constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which older headers lack.

std::atomic<std::uint64_t> compiler_memory{0};

// proc_pid_maps(5): each line starts with "BEGIN-END rwxp", where "s" for "p" means shared.
MemoryArea parse_area(std::string_view line) {
  MemoryArea area;
  const char* const end = line.data() + line.size();
  const char* const dash = std::from_chars(line.data(), end, area.bytes.begin, 16).ptr;
  const char* const mode = std::from_chars(dash + 1, end, area.bytes.end, 16).ptr + 1;
  area.readable = mode[0] == 'r';
  area.writable = mode[1] == 'w';
  area.shared = mode[3] == 's';
  return area;
}

// proc_pid_pagemap(5): bit 56 is set if no other process maps the page, and bit 61 if it belongs to
// a file. A write to any other page would take new memory.
bool is_own_page(std::uint64_t entry) { return (entry >> 56 & 1U) != 0 && (entry >> 61 & 1U) == 0; }

}  // namespace

bool for_each_memory_area(const std::function<void(const MemoryArea&)>& visit) {
  // Direct calls, because `read` is intercepted and takes locks.
  const long file = syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
  std::array<char, 4096> block{};
  std::array<char, 64> line{};
  std::size_t length = 0;
  long count = 0;
  while ((count = syscall(SYS_read, file, block.data(), block.size())) > 0) {
    for (const char next : std::string_view(block.data(), count)) {
      if (next == '\n') {
        visit(parse_area({line.data(), std::exchange(length, 0)}));
      } else if (length < line.size()) {
        line[length++] = next;
      }
    }
  }
  syscall(SYS_close, file);
  return count == 0;
}

bool is_read_only(std::uint64_t address) {
  // This succeeds only for a writable page, and is much faster than listing the areas.
  if (madvise(pointer_to(page_floor(address)), 1, populate_write) == 0) return false;
  bool found = false;
  for_each_memory_area([&](const MemoryArea& area) {
    if (area.bytes.begin <= address && address < area.bytes.end) {
      found = area.readable && !area.writable;
    }
  });
  return found;
}

std::uint64_t private_memory_in_use() {
  std::uint64_t size = 0;
  std::uint64_t resident = 0;
  std::uint64_t shared = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> shared;
  return (resident - shared) * getpagesize();
}

std::uint64_t memory_without_compiler() {
  constexpr std::uint64_t most = 256 << 20;  // Other threads may have allocated meanwhile.
  const std::uint64_t used = private_memory_in_use();
  return used - std::min({used, compiler_memory.load(), most});
}

void note_compiler_memory(std::uint64_t before) {
  compiler_memory += std::max(private_memory_in_use(), before) - before;
}

bool can_take_write_faults() { return madvise(nullptr, 0, populate_write) == 0; }

void take_write_faults() {
  constexpr std::uint64_t largest_area = std::uint64_t{4} << 30;  // A sanitizer reserves terabytes.
  const std::uint64_t page = getpagesize();
  const int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  std::vector<std::uint64_t> entries;
  for_each_memory_area([&](const MemoryArea& area) {
    if (area.shared || !area.writable || area.bytes.size() > largest_area) return;
    entries.assign(area.bytes.size() / page, 0);
    const auto offset = static_cast<off_t>(area.bytes.begin / page * sizeof entries[0]);
    if (pread(pagemap, entries.data(), entries.size() * sizeof entries[0], offset) < 0) return;
    for (auto last = entries.begin(); last != entries.end();) {
      const auto first = std::find_if(last, entries.end(), is_own_page);
      last = std::find_if_not(first, entries.end(), is_own_page);
      madvise(pointer_to(area.bytes.begin + (first - entries.begin()) * page),
              (last - first) * page, populate_write);
    }
  });
  close(pagemap);
}

}  // namespace overlap::runtime
