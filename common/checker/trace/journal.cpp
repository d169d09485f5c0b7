#include "trace/journal.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "trace/trace_file.hpp"

namespace overlap::trace {
namespace {

constexpr std::size_t first_capacity = 64 << 10;
constexpr std::size_t greatest_growth = 1 << 20;
// Kept free for the record that says why the trace stops.
constexpr std::size_t last_record_room = 256;

}  // namespace

Journal::Journal(std::filesystem::path path) : path_(std::move(path)) {
  const FileHeader header{.version = format_version};
  write_file(path_, {reinterpret_cast<const char*>(&header), sizeof header});
  if (!grow(first_capacity)) {
    throw Error("cannot write " + path_.string() + ": " + std::strerror(errno));
  }
}

Journal::~Journal() { munmap(file_, capacity_); }

bool Journal::grow(std::size_t needed) {
  const std::size_t capacity = std::max(needed, capacity_ + std::min(capacity_, greatest_growth));
  if (capacity > max_file_size) return false;
  // Opened afresh, because a program may close descriptors that it does not know.
  const int descriptor = open(path_.c_str(), O_RDWR | O_CLOEXEC);
  void* file = MAP_FAILED;
  // Reserving the blocks turns a full disk into an error here, not a SIGBUS later.
  if (posix_fallocate(descriptor, static_cast<off_t>(capacity_),
                      static_cast<off_t>(capacity - capacity_)) == 0) {
    file = file_ != nullptr
               ? mremap(file_, capacity_, capacity, MREMAP_MAYMOVE)
               : mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  }
  ::close(descriptor);
  if (file == MAP_FAILED) return false;
  file_ = static_cast<char*>(file);
  // One call for all the new pages costs far less than a fault for each. Old kernels ignore it.
  madvise(file_ + capacity_, capacity - capacity_, MADV_POPULATE_WRITE);
  capacity_ = capacity;
  return true;
}

void Journal::append(std::string_view records) {
  if (closed_) return;
  const std::size_t used = sizeof(FileHeader) + static_cast<std::uint32_t>(seal_);
  if (const std::size_t needed = used + records.size() + last_record_room;
      needed > capacity_ && !grow(needed)) {
    pending_.clear();
    add(Tag::unchecked, std::string("The trace ran out of room, so later calls were not checked."));
    records = pending_.bytes();
    closed_ = true;
  }
  records.copy(file_ + used, records.size());
  seal_ = extend_seal(seal_, records);
  std::atomic_ref(reinterpret_cast<FileHeader*>(file_)->seal)
      .store(seal_, std::memory_order_release);
}

}  // namespace overlap::trace
