#include "grade/input/submission.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "course/lesson.hpp"
#include "grade/text.hpp"

namespace overlap::grade {
namespace {

constexpr std::uint64_t max_source_bytes = std::uint64_t{1} << 20;
constexpr std::uint64_t max_archive_bytes = std::uint64_t{512} << 20;
constexpr std::uint64_t max_own_bytes = std::uint64_t{256} << 20;
constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{4} << 30;
constexpr std::uint64_t max_entries = 100'000;
constexpr std::size_t max_sources = 2'000;
constexpr std::size_t longest_path = 1'024;
constexpr std::size_t most_ignored_names = 100;
constexpr int deepest_archive = 4;

/// Thrown to stop reading one submission. A failure of the grader's own disk is an Error instead,
/// and ends the whole run.
struct Refusal {
  std::string reason;
};

std::string content_of(const Entry& entry, std::uint64_t limit) {
  try {
    return entry.read(limit);
  } catch (const Error& error) {
    throw Refusal{error.what()};
  }
}

/// The path up to its first part that a tool made, such as `work/build`.
std::string generated_part(const fs::path& path) {
  fs::path start;
  for (const fs::path& part : path) {
    start /= part;
    if (is_generated(part)) break;
  }
  return start;
}

}  // namespace

std::size_t source_ending(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const std::string_view ending : {".cpp", ".cc", ".cxx", ".c++", ".c", ".cpp.txt", ".txt"}) {
    if (lower.ends_with(ending)) return ending.size();
  }
  return 0;
}

bool is_generated(const fs::path& path) {
  return std::any_of(path.begin(), path.end(), [](const std::string& part) {
    return part.starts_with('.') || part == "__MACOSX" || part == "build" || part == "CMakeFiles" ||
           part.starts_with("cmake-build-") || part == "compile_commands.json";
  });
}

fs::path source_file(const fs::path& source_folder, const std::string& hash) {
  return source_folder / (hash + ".cpp");
}

bool Submission::add(const std::string& path, const Entry& entry) {
  if (!attempt.refusal.empty()) return false;
  try {
    return add_entry(path, entry, 0);
  } catch (const Refusal& refusal) {
    attempt.refusal = plain_line(refusal.reason);
    attempt.sources.clear();
    return false;
  }
}

bool Submission::add_entry(const std::string& path, const Entry& entry, int depth) {
  if (path.size() > longest_path) throw Refusal{path.substr(0, 60) + "... has too long a name"};
  if (leaves_its_folder(entry.path)) throw Refusal{entry.path + " points outside the archive"};
  if (++entries_ > max_entries) throw Refusal{fmt::format("it has over {} files", max_entries)};
  const bool generated = is_generated(path);
  const bool archive = archive_ending(path) != 0;
  if (entry.packed) {
    const std::uint64_t size = std::min(entry.size, max_unpacked_bytes + 1);
    all_bytes_ += size;
    if (!generated && !archive) own_bytes_ += size;
    if (all_bytes_ > max_unpacked_bytes || own_bytes_ > max_own_bytes) {
      throw Refusal{fmt::format("it expands too far, at {} ({} MiB)", path, entry.size >> 20)};
    }
  }
  if (generated) {
    ignored_.insert(generated_part(path));
    return false;
  }
  if (entry.kind == Entry::Kind::folder) return true;
  if (depth == 0) attempt.first_date = std::max(attempt.first_date, entry.modified);
  const bool source = source_ending(path) != 0;
  if (entry.kind == Entry::Kind::link) {
    // Links are never followed. Only one that could lead to an exercise is a reason to refuse, and
    // the link that `init` makes to the launcher cannot.
    const bool launcher = fs::path(path).filename() == "overlap";
    if (!launcher && (archive || source || path.find("lesson") != std::string::npos)) {
      throw Refusal{path + " is a link or a device, not a file"};
    }
    ignored_.insert(path);
  } else if (archive) {
    add_archive(path, entry, depth);
  } else if (!source || !add_source(path, entry)) {
    ignored_.insert(path);
    // Canvas and Moodle deliver a link as a small page. Other files are not worth reading.
    const bool page = path.ends_with(".html") && entry.size <= max_source_bytes;
    other_files_.insert(fmt::format("{} {} {}\n", path, entry.size,
                                    page ? sha256(content_of(entry, max_source_bytes)) : ""));
  }
  return true;
}

bool Submission::add_source(const std::string& path, const Entry& entry) {
  // Notes and logs also end in .txt, so such a file counts only if it has a `// lesson:` line.
  const bool note = lower_case(path).ends_with(".txt") && source_ending(path) == 4;
  if (note && entry.size > max_source_bytes) return false;
  const std::string text = clean_text(content_of(entry, max_source_bytes));
  Source source{.path = plain_line(path),
                .hash = sha256(text),
                .lesson_line = course::lesson_marker(text).value_or(""),
                .is_text = text.find('\0') == std::string::npos};
  if (source.lesson_line.empty()) {
    const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
    source.main_only = source.is_text && !has("exercise") &&
                       lower_case(path).find("exercise") == std::string::npos;
    if (note || (source.main_only && !has("main(") && !has("main ("))) return false;
  }
  if (attempt.sources.size() == max_sources) {
    throw Refusal{fmt::format("it has over {} exercises", max_sources)};
  }
  const fs::path kept = source_file(source_folder_, source.hash);
  if (!fs::exists(kept)) write_file(kept, text);
  attempt.sources.push_back(source);
  return true;
}

void Submission::add_archive(const std::string& path, const Entry& entry, int depth) {
  if (depth == deepest_archive) throw Refusal{path + " is nested in too many archives"};
  // A ZIP's list of links is at its end, so it must be a file that libarchive can seek in.
  const process::ScratchFolder scratch;
  const fs::path copy = scratch.path() / "archive";
  write_file(copy, content_of(entry, max_archive_bytes));
  bool visiting = false;
  try {
    walk(copy, [&](const Entry& inner) {
      visiting = true;
      add_entry(path + '/' + inner.path, inner, depth + 1);
      visiting = false;
      return true;
    });
  } catch (const Error& error) {
    if (visiting) throw;
    throw Refusal{fmt::format("{}: the {}", path, error.what())};
  }
}

/// A clone of the course holds solutions and test answers, which are not the student's work.
void Submission::ignore_course_folders() {
  std::set<std::string> folders;
  for (const Source& source : attempt.sources) {
    const std::size_t at = ('/' + source.path).rfind("/lessons/");
    if (at == std::string::npos) continue;
    for (const char* folder : {"solutions/", "tests/", "common/", "book/", "examples/", "build"}) {
      folders.insert(source.path.substr(0, at) + folder);
    }
  }
  for (const std::string& folder : folders) {
    const auto inside = [&](const std::string& path) { return path.starts_with(folder); };
    const std::size_t sources =
        std::erase_if(attempt.sources, [&](const Source& source) { return inside(source.path); });
    if (std::erase_if(ignored_, inside) + sources > 0) ignored_.insert(folder);
  }
}

Attempt Submission::finish() {
  ignore_course_folders();
  for (const std::string& name : ignored_) {
    if (attempt.ignored.size() == most_ignored_names) {
      attempt.ignored.push_back(fmt::format("and {} more", ignored_.size() - most_ignored_names));
      break;
    }
    attempt.ignored.push_back(plain_line(name));
  }
  attempt.last_date = attempt.first_date;
  // Sorted, because an archive and its unpacked copy list their files in different orders.
  std::set<std::string> files;
  for (const Source& source : attempt.sources) files.insert(source.hash + source.path + '\n');
  attempt.hash = sha256(fmt::format("{}\n{}\n{}\n{}\n{}", static_cast<int>(attempt.system),
                                    attempt.id, attempt.sequence, attempt.refusal,
                                    fmt::join(files.empty() ? other_files_ : files, "")));
  return std::move(attempt);
}

Attempt read_submission(const fs::path& source, const fs::path& source_folder) {
  Submission submission(source_folder);
  walk(source, [&](const Entry& entry) { return submission.add(entry.path, entry); });
  return submission.finish();
}

}  // namespace overlap::grade
