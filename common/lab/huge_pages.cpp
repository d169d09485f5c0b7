#include "lab/huge_pages.hpp"

#include <sys/mman.h>

#include <new>

namespace lab {

// malloc could return pages that are already in use as small ones, so this calls mmap.
std::shared_ptr<void> allocate_huge_pages(std::size_t bytes) {
  // One more page to round the start up, and one to round the end up.
  const std::size_t size = bytes + 2 * huge_page_bytes;
  if (size < bytes) throw std::bad_alloc();
  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<void> mapping(start, [size](void* first) { munmap(first, size); });
  madvise(start, size, MADV_HUGEPAGE);
  std::size_t space = size;
  return {mapping, std::align(huge_page_bytes, bytes, start, space)};
}

}  // namespace lab
