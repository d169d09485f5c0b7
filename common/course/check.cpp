#include "course/check.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <mutex>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/installation.hpp"
#include "base/process/scratch.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "course/answer.hpp"
#include "course/compiler.hpp"
#include "course/workspace.hpp"
#include "recording/recording.hpp"
#include "trace/trace_file.hpp"

namespace overlap::course {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largest_source = std::uint64_t{1} << 20;
constexpr std::uint64_t disk_space_for_runs = std::uint64_t{256} << 20;
constexpr std::size_t many_attempts = 5;

/// Removes the folders that interrupted checks left in `work`, and returns `work`.
fs::path remove_stale_folders(const fs::path& work) {
  std::error_code ignored;
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(12);
  for (const auto& entry : fs::directory_iterator(work, ignored)) {
    if (entry.last_write_time(ignored) < long_ago) fs::remove_all(entry.path(), ignored);
  }
  return work;
}

fs::path work_of(const CheckOptions& options) {
  return options.work.empty() ? remove_stale_folders(default_cache() / "work") : options.work;
}

fs::path kernel_cache_of(const CheckOptions& options) {
  if (!options.kernel_cache.empty()) return options.kernel_cache;
  const char* named = std::getenv("POCL_CACHE_DIR");
  return named != nullptr && *named != '\0' ? named : default_cache() / "kernels";
}

Compiler exercise_compiler(const LessonInfo& lesson, const Source& source,
                           const CheckOptions& options) {
  const bool debug = !options.debugger.empty();
  return {lesson.whole_program
              ? program_build_settings(debug, read_file(lesson.starter()), plain_text(source))
              : exercise_build_settings(debug),
          default_cache() / "headers"};
}

/// Precompiling the judge's header takes as long as compiling four judges without it. So it is done
/// only once a command that checks many files has created this folder.
fs::path judge_headers() { return default_cache() / "judge_headers"; }

Compiler judge_compiler() {
  BuildSettings settings = judge_build_settings();
  if (fs::exists(judge_headers())) return {settings, judge_headers()};
  settings.preamble.clear();
  return {settings, default_cache() / "headers"};
}

fs::path fetch_judge(const LessonInfo& lesson, const fs::path& folder) {
  const Compiler compiler = judge_compiler();
  try {
    return compiler.fetch({lesson.test(), read_file(lesson.test())}, folder, default_cache(),
                          {"-iquote", lesson.test().parent_path()});
  } catch (const CompileError& error) {
    throw Error(fmt::format("{} does not compile: {}", short_path(lesson.test()), error.what()));
  }
}

Source read_source(const LessonInfo& lesson, const fs::path& path, const CheckOptions& options) {
  Source source{.name = fs::absolute(path).lexically_normal()};
  // Messages about a starter, or about a submission, should read as they do for the student.
  if (source.name == lesson.starter()) source.name.replace_filename("exercise.cpp");
  if (!options.work.empty()) source.name = "exercise.cpp";
  if (is_answer_patch(lesson, path)) {
    return {.name = source.name.replace_extension(".cpp"), .text = expanded_source(lesson, path)};
  }
  try {
    source.text = read_file(path, largest_source);
  } catch (const Error& error) {
    throw CompileError(error.what());
  }
  return source;
}

fs::path compile_exercise(const LessonInfo& lesson, const Source& source,
                          const CheckOptions& options, const fs::path& folder) {
  const Compiler compiler = exercise_compiler(lesson, source, options);
  return options.work.empty() && options.sandbox.empty()
             ? compiler.fetch(source, folder, default_cache())
             : compiler.build(source, folder, options.sandbox);
}

/// Runs on a real device would disturb each other's timing, and a sandbox's limits allow only one.
unsigned concurrent_runs(const CheckOptions& options) {
  const bool simulated = recording::resolve_device(options.device).profile.has_value();
  return simulated && options.sandbox.empty() ? options.parallel_runs : 1;
}

judge::Request request_for(const LessonInfo& lesson, const CheckOptions& options) {
  judge::Request request{.device = options.device.is_default() ? lesson.device : options.device,
                         .probe_folder = options.probe_folder,
                         .seed = options.seed,
                         .parameters = options.parameters,
                         .data_folder = lesson.test().replace_extension(),
                         .sandbox = options.sandbox,
                         .debugger = options.debugger,
                         .parallel_runs = concurrent_runs(options),
                         .stop_at_first_failure = options.stop_at_first_failure};
  request.parameters.insert(lesson.parameters.begin(), lesson.parameters.end());
  const fs::path kernels = lesson.root / "kernels";
  if (kernels != recording::kernel_folder() && fs::is_directory(kernels)) {
    request.kernel_folders.push_back(kernels);
  }
  return request;
}

judge::Assessment skipped_outcome(const LessonInfo& lesson) {
  judge::Assessment outcome;
  for (const Criterion& criterion : lesson.criteria) outcome.criteria.push_back({criterion.name});
  return outcome;
}

LessonResult run_judge(const LessonInfo& lesson, const fs::path& program,
                       const judge::Request& request, const CheckOptions& options) {
  const fs::path request_file = program.parent_path() / "request.json";
  fs::create_directories(request.work);
  judge::save(request, request_file);
  process::Invocation command{.argv = {program, request_file},
                              .environment = {{"POCL_CACHE_DIR", kernel_cache_of(options)},
                                              {"GLIBC_TUNABLES", process::huge_page_tunables}},
                              .clean_environment = !options.sandbox.empty(),
                              .stop = options.stop};
  command.environment.merge(recording::driver_environment());
  if (!options.debugger.empty()) {
    process::run_attached(command);
    return score(lesson, skipped_outcome(lesson));
  }
  const process::Result run = process::run(command);
  if (!run.succeeded()) {
    std::string reason = run.errors.substr(0, run.errors.find('\n'));
    if (run.ending == process::Ending::exited && run.code == 2) throw Error(reason);
    throw Error(fmt::format("the judge of {} {}. {}", lesson.id, process::describe(run), reason));
  }
  LessonResult result =
      score(lesson, judge::load_assessment(request.work / judge::assessment_file));
  if (!result.outcome.trace.empty()) result.trace = trace::load(result.outcome.trace);
  if (!result.outcome.slow_trace.empty())
    result.slow_trace = trace::load(result.outcome.slow_trace);
  result.outcome.trace = result.outcome.slow_trace = "";
  return result;
}

/// A run that cannot write its output or its kernel crashes, through no fault of the exercise.
void require_disk_space(const fs::path& folder) {
  std::error_code missing;
  const std::uintmax_t available = fs::space(folder, missing).available;
  if (available >= disk_space_for_runs) return;
  throw Error(
      fmt::format("a run failed, and the disk of {} has only {} MiB left: free {} MiB there",
                  short_path(folder), available >> 20, disk_space_for_runs >> 20));
}

}  // namespace

void prepare(const LessonInfo& lesson) {
  const process::ScratchFolder scratch(work_of({}));
  if (lesson.whole_program) {
    // A program that starts differently from its starter gets an empty precompiled header.
    exercise_compiler(lesson, {.text = read_file(lesson.starter())}, {});
  }
  exercise_compiler(lesson, {}, {});
  fs::create_directories(judge_headers());
  fetch_judge(lesson, scratch.path());
}

LessonResult check(const LessonInfo& lesson, const fs::path& source, const CheckOptions& options) {
  const process::ScratchFolder scratch(work_of(options));
  judge::Request request = request_for(lesson, options);
  request.work = scratch.path() / "runs";
  std::optional<std::string> text;
  fs::path judge_program;
  LessonResult result;
  try {
    const Source read = read_source(lesson, source, options);
    text = read.text;
    process::in_parallel(2, request.parallel_runs, [&](std::size_t part) {
      if (part == 0)
        request.exercise = compile_exercise(lesson, read, options, scratch.path() / "exercise");
      if (part == 1) judge_program = fetch_judge(lesson, scratch.path() / "judge");
    });
    result = run_judge(lesson, judge_program, request, options);
  } catch (const CompileError& error) {
    result = score(lesson, skipped_outcome(lesson));
    result.compile_error = error.what();
  }
  if (result.outcome.ending != judge::Ending::returned && options.sandbox.empty()) {
    require_disk_space(scratch.path().parent_path());
    require_disk_space(kernel_cache_of(options));
  }
  result.seed = options.seed;
  result.source = std::move(text);
  return result;
}

void check_all(std::span<const Attempt> attempts, const CheckOptions& options,
               const std::function<void(const Attempt&, LessonResult)>& done) {
  if (attempts.empty()) return;
  const auto workers =
      static_cast<unsigned>(std::min<std::size_t>(concurrent_runs(options), attempts.size()));
  CheckOptions each = options;
  const process::ScratchFolder probes(work_of(options));
  if (attempts.size() >= many_attempts) fs::create_directories(judge_headers());
  each.probe_folder = probes.path();
  each.parallel_runs /= workers;

  std::mutex report_mutex;
  std::vector<std::optional<LessonResult>> results(attempts.size());
  std::size_t reported = 0;
  process::in_parallel(attempts.size(), workers, [&](std::size_t index) {
    LessonResult result = check(*attempts[index].lesson, attempts[index].source, each);
    const std::lock_guard lock(report_mutex);
    results[index] = std::move(result);
    while (reported < results.size() && results[reported]) {
      const std::size_t turn = reported++;
      done(attempts[turn], std::move(results[turn]).value());
    }
  });
}

}  // namespace overlap::course
