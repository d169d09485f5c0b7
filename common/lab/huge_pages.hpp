#pragma once

#include <cstddef>
#include <memory>

namespace lab {

inline constexpr std::size_t huge_page_bytes = 2 << 20;

/// Allocates fresh memory that starts on a huge page, and asks Linux to back it with huge pages.
/// NVIDIA's driver pins it in about half the time that it takes to allocate pinned memory itself.
std::shared_ptr<void> allocate_huge_pages(std::size_t bytes);

}  // namespace lab
