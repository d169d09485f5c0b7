#pragma once

#include <functional>

#include "trace/region.hpp"

/// What Linux says of this process's address space.
namespace overlap::runtime {

struct MemoryArea {
  trace::ByteRange bytes;
  bool readable = false;
  bool writable = false;
  bool shared = false;
};

/// Returns whether it could list them all. It allocates nothing, so a forked copy of one thread may
/// call it.
bool for_each_memory_area(const std::function<void(const MemoryArea&)>& visit);
/// False for a page that the simulator has protected.
bool is_read_only(std::uint64_t address);

/// The bytes of private memory that are in use. The time of a fork is proportional to it.
std::uint64_t private_memory_in_use();
/// The same without what the driver's compiler took, which depends on the driver's kernel cache.
std::uint64_t memory_without_compiler();
/// Called after a compilation, with the memory that was in use before it.
void note_compiler_memory(std::uint64_t before);

/// After a fork, the first write to each page takes a page fault. This takes them all now.
void take_write_faults();
/// False before Linux 5.14.
bool can_take_write_faults();

}  // namespace overlap::runtime
