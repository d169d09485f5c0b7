#include "lab/huge_pages.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>

#include <cstring>
#include <limits>

namespace lab {
namespace {

bool is_mapped(void* start, std::size_t bytes) { return msync(start, bytes, MS_ASYNC) == 0; }

TEST(HugePages, AreWholeAndAlignedUntilTheLastOwnerReleasesThem) {
  for (const std::size_t bytes : {std::size_t{1}, huge_page_bytes, huge_page_bytes + 1}) {
    std::shared_ptr<void> pages = allocate_huge_pages(bytes);
    void* const start = pages.get();
    const std::size_t whole = (bytes + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(start) % huge_page_bytes, 0U);
    ASSERT_TRUE(is_mapped(start, whole));
    std::memset(start, 1, whole);
    pages.reset();
    EXPECT_FALSE(is_mapped(start, 1));
  }
}

TEST(HugePages, RefusesMoreThanTheAddressSpace) {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
  EXPECT_THROW(allocate_huge_pages(most), std::bad_alloc);
  EXPECT_THROW(allocate_huge_pages(most / 2), std::bad_alloc);
}

}  // namespace
}  // namespace lab
