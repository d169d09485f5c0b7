#pragma once

#include <filesystem>

#include "trace/records.hpp"

namespace overlap::trace {

/// A trace file that grows as a program runs. It is written through a shared mapping, so the
/// kernel keeps every committed record however the process ends. Not thread-safe.
class Journal {
 public:
  /// Throws Error if the file cannot be made.
  explicit Journal(std::filesystem::path path);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// Adds a record, which a reader sees after the next commit.
  void add(Tag tag, const auto&... values) { pending_(tag, values...); }
  void commit() {
    append(pending_.bytes());
    pending_.clear();
  }
  /// Writes records from another encoder. They come before any that are not yet committed.
  void append(std::string_view records);
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Drops all further records: a forked child shares the mapping with its parent.
  void close() { closed_ = true; }

 private:
  bool grow(std::size_t needed);

  std::filesystem::path path_;
  Encoder pending_;
  char* file_ = nullptr;
  std::size_t capacity_ = 0;
  std::uint64_t seal_ = 0;
  bool closed_ = false;
};

}  // namespace overlap::trace
