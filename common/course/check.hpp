#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/process/parallel.hpp"
#include "course/lesson.hpp"
#include "course/result.hpp"

namespace overlap::course {

struct CheckOptions {
  model::DeviceSpec device;
  std::filesystem::path probe_folder;  ///< As in judge::Request.
  std::uint64_t seed = 1;
  Parameters parameters;  ///< On top of LessonInfo::parameters.

  /// If set, the exercise is compiled and run in a fresh folder under this one, and nothing of it
  /// enters the cache.
  std::filesystem::path work;
  std::filesystem::path kernel_cache;  ///< POCL_CACHE_DIR; empty for the user's, or else our own.
  /// Put before the command line of the exercise's compiler, which starts in the one folder that
  /// it writes to, and passed on as judge::Request::sandbox. Both then get a clean environment.
  std::vector<std::string> sandbox;

  std::vector<std::string> debugger;  ///< As in judge::Request, for `debug`.
  /// How many processes may run concurrently. A real device or a sandbox limits this to one.
  unsigned parallel_runs = process::processors();
  bool stop_at_first_failure = false;
  std::stop_token stop;  ///< Ends the runs early, and the check with an Error.
};

/// Builds the precompiled headers and the lesson's judge, which `check` otherwise does on demand.
/// The folder `headers` of default_cache() holds only the exercises' precompiled headers, so a
/// sandbox may show it. Any number of threads and processes may share the cache.
void prepare(const LessonInfo& lesson);

/// Compiles `source`, runs the lesson's judge on it, and scores it. It touches no progress.
/// Any fault of the source gives a result. A broken set-up throws Error.
LessonResult check(const LessonInfo& lesson, const std::filesystem::path& source,
                   const CheckOptions& options = {});

struct Attempt {
  const LessonInfo* lesson = nullptr;
  std::filesystem::path source;
};

/// Checks concurrently. Calls `done` for one attempt at a time, in the order of `attempts`.
void check_all(std::span<const Attempt> attempts, const CheckOptions& options,
               const std::function<void(const Attempt&, LessonResult)>& done);

}  // namespace overlap::course
