#include "course/check.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <atomic>
#include <future>
#include <thread>

#include "course/compiler.hpp"
#include "course/text.hpp"
#include "course/workspace.hpp"
#include "process/installation.hpp"
#include "process/recording.hpp"
#include "process/scratch.hpp"
#include "trace/error.hpp"
#include "trace/files.hpp"
#include "trace/trace_file.hpp"

namespace overlap::course {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largest_source = std::uint64_t{1} << 20;

fs::path cache_of(const CheckOptions& options) {
  return options.cache.empty() ? default_cache() : fs::absolute(options.cache);
}

/// Clears away what interrupted checks left there.
fs::path swept(const fs::path& work) {
  std::error_code ignored;
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(12);
  for (const auto& entry : fs::directory_iterator(work, ignored)) {
    if (entry.last_write_time(ignored) < long_ago) fs::remove_all(entry.path(), ignored);
  }
  return work;
}

fs::path work_of(const CheckOptions& options) {
  return options.work.empty() ? swept(cache_of(options) / "work") : options.work;
}

Compiler exercise_compiler(const CheckOptions& options) {
  return {exercise_recipe(!options.debugger.empty()), cache_of(options) / "headers"};
}

fs::path fetch_judge(const Lesson& lesson, const CheckOptions& options, const fs::path& folder) {
  const Compiler compiler(judge_recipe(), cache_of(options) / "judge_headers");
  try {
    return compiler.fetch({lesson.test(), read_file(lesson.test())}, folder, cache_of(options),
                          {"-iquote", lesson.test().parent_path()});
  } catch (const CompileError& error) {
    throw Error(fmt::format("{} does not compile: {}", short_path(lesson.test()), error.what()));
  }
}

Source read_source(const fs::path& path, const CheckOptions& options) {
  Source source{.name = fs::absolute(path).lexically_normal()};
  // Messages about a starter, or about a submission, should read as they do for the student.
  if (source.name.filename() == ".starter.cpp") source.name.replace_filename("exercise.cpp");
  if (!options.work.empty()) source.name = "exercise.cpp";
  try {
    source.text = read_file(path, largest_source);
  } catch (const Error& error) {
    throw CompileError(error.what());
  }
  return source;
}

fs::path compile_exercise(const Source& source, const CheckOptions& options,
                          const fs::path& folder) {
  const Compiler compiler = exercise_compiler(options);
  return options.work.empty() && options.sandbox.empty()
             ? compiler.fetch(source, folder, cache_of(options))
             : compiler.build(source, folder, options.sandbox);
}

judge::Request request_for(const Lesson& lesson, const CheckOptions& options) {
  judge::Request request{.device = options.device == "sim" ? lesson.device : options.device,
                         .survey_folder = options.survey_folder,
                         .seed = options.seed,
                         .parameters = options.parameters,
                         .sandbox = options.sandbox,
                         .debugger = options.debugger,
                         .parallel_runs = options.parallel_runs,
                         .stop_at_first_failure = options.stop_at_first_failure};
  request.parameters.insert(lesson.parameters.begin(), lesson.parameters.end());
  // A lesson's own profile is named from its root.
  if (options.device == "sim" && lesson.device.ends_with(".json")) {
    request.device = "sim:" + (lesson.root / lesson.device.substr(4)).string();
  }
  const fs::path kernels = lesson.root / "kernels";
  if (kernels != process::installation().kernels() && fs::is_directory(kernels)) {
    request.kernel_folders.push_back(kernels);
  }
  return request;
}

judge::Outcome skipped_outcome(const Lesson& lesson) {
  judge::Outcome outcome;
  for (const Criterion& criterion : lesson.criteria) outcome.criteria.push_back({criterion.name});
  return outcome;
}

LessonResult run_judge(const Lesson& lesson, const fs::path& program, const judge::Request& request,
                       const CheckOptions& options) {
  const fs::path request_file = program.parent_path() / "request.json";
  fs::create_directories(request.work);
  judge::save(request, request_file);
  process::Command command{.argv = {program, request_file},
                           .clean_environment = !options.sandbox.empty()};
  if (!options.kernel_cache.empty()) command.environment["POCL_CACHE_DIR"] = options.kernel_cache;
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
  LessonResult result = score(lesson, judge::load_outcome(request.work / judge::outcome_file));
  if (!result.outcome.trace.empty()) result.trace = trace::load(result.outcome.trace);
  result.outcome.trace.clear();
  return result;
}

unsigned processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace

void prepare(const Lesson& lesson, const CheckOptions& options) {
  const process::ScratchFolder scratch(work_of(options));
  exercise_compiler(options);
  fetch_judge(lesson, options, scratch.path());
}

LessonResult check(const Lesson& lesson, const fs::path& source, const CheckOptions& options) {
  const process::ScratchFolder scratch(work_of(options));
  std::future<fs::path> judge_program =
      std::async(options.parallel_runs > 1 ? std::launch::async : std::launch::deferred,
                 [&] { return fetch_judge(lesson, options, scratch.path() / "judge"); });
  LessonResult result;
  Source read;
  try {
    read = read_source(source, options);
    judge::Request request = request_for(lesson, options);
    request.exercise = compile_exercise(read, options, scratch.path() / "exercise");
    request.work = scratch.path() / "runs";
    result = run_judge(lesson, judge_program.get(), request, options);
  } catch (const CompileError& error) {
    result = score(lesson, skipped_outcome(lesson));
    result.compile_error = error.what();
  }
  result.seed = options.seed;
  result.source_hash = hash_bytes(read.text);
  return result;
}

void check_all(std::span<const Attempt> attempts, const CheckOptions& options,
               const std::function<void(const Attempt&, LessonResult)>& done) {
  if (attempts.empty()) return;
  const bool simulated = process::parse_device(options.device).profile.has_value();
  const std::size_t workers = simulated ? std::min<std::size_t>(processors(), attempts.size()) : 1;
  CheckOptions each = options;
  each.parallel_runs = static_cast<unsigned>(processors() / workers);
  const process::ScratchFolder survey(work_of(options));
  each.survey_folder = survey.path();

  std::vector<std::packaged_task<LessonResult()>> tasks;
  std::vector<std::future<LessonResult>> results;
  for (const Attempt& attempt : attempts) {
    tasks.emplace_back([&] { return check(*attempt.lesson, attempt.source, each); });
    results.push_back(tasks.back().get_future());
  }
  std::atomic<std::size_t> next = 0;
  // If a check throws, leaving this scope asks each thread to stop, and waits for it.
  std::vector<std::jthread> threads;
  for (std::size_t i = 0; i < workers; ++i) {
    threads.emplace_back([&](const std::stop_token& stop) {
      for (std::size_t at = 0; !stop.stop_requested() && (at = next++) < tasks.size();) tasks[at]();
    });
  }
  for (std::size_t i = 0; i < attempts.size(); ++i) done(attempts[i], results[i].get());
}

}  // namespace overlap::course
