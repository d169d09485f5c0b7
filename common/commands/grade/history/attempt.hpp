#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace overlap::grade {

enum class System : std::uint8_t { folders, canvas, moodle };

inline constexpr std::array<std::string_view, 3> system_names{"folders", "canvas", "moodle"};

/// A C++ file of a submission that may be an exercise.
struct Source {
  std::string path;         ///< Within the submission. An archive in it counts as a folder.
  std::string hash;         ///< Of its clean text, which `source_file` locates.
  std::string lesson_line;  ///< The lesson that its `// lesson:` line names.
  bool is_text = true;
  /// Only its `main` suggests that it is an exercise, so it can answer only a whole-program lesson.
  bool main_only = false;
};

/// What a student or a group handed in at one time. Many downloads may hold the same attempt.
struct Attempt {
  System system = System::folders;
  std::string id;  ///< The id and the name are those in the download.
  std::string name;
  /// Tells attempts apart, by the id and the exercises, or by the other files if there are none.
  std::string hash;
  unsigned order = 0;         ///< The run of `grade` that first saw it.
  std::string download;       ///< That run's download. Empty if version 0.2.0 recorded the attempt.
  std::string download_name;  ///< The name of one of its files or its folder in the download.

  /// Grows with the time of submission: Canvas's attachment id or Moodle's time. 0 if unknown.
  std::uint64_t sequence = 0;
  std::int64_t first_date = 0;  ///< The earliest and the latest date that its files have had.
  std::int64_t last_date = 0;
  bool late = false;
  std::optional<double> days_late;  ///< Empty if unknown, since Canvas says only that it is late.
  bool draft = false;
  /// The roster's ids of the students whom it last matched. Their names and groups may change.
  std::vector<std::string> owners;
  std::size_t matched_from = 0;  ///< Where in a folder's name their login or group starts.

  std::vector<Source> sources;
  std::string refusal;  ///< Why it could not be read.
  std::vector<std::string> ignored;
  /// Why a lesson had no score in version 0.2.0, which recorded only the files that it chose.
  std::map<std::string, std::string> undecided;

  /// Its name in the `file` column of overrides.csv, such as attempt-3f09c1e2.
  [[nodiscard]] std::string label() const { return "attempt-" + hash.substr(0, 8); }
};

/// Whether `a` is known to have been handed in after `b`. Often neither is.
bool is_later(const Attempt& a, const Attempt& b);

/// Whether `copy` is the same folder, graded again after exercises were only removed or renamed.
bool is_corrected_folder(const Attempt& copy, const Attempt& original);

}  // namespace overlap::grade
