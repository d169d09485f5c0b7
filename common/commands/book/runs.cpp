#include "book/runs.hpp"

#include <fmt/format.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "analysis/figures.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/json/writer.hpp"
#include "base/process/child.hpp"
#include "base/process/installation.hpp"
#include "base/process/scratch.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "book/schedule.hpp"
#include "book/timestamps.hpp"
#include "course/answer.hpp"
#include "course/assignments/test_inputs.hpp"
#include "course/cache.hpp"
#include "course/check.hpp"
#include "course/verdict.hpp"
#include "course/workspace.hpp"
#include "model/replay.hpp"
#include "recording/recording.hpp"
#include "trace/trace_file.hpp"

namespace overlap::book {
namespace {

namespace fs = std::filesystem;

// Changes when a file at or under one of the paths does.
std::uint64_t fingerprint_of(const std::vector<fs::path>& paths) {
  std::uint64_t fingerprint = 0;
  for (const fs::path& path : paths) {
    fingerprint += course::fingerprint(path, hash_bytes(path.native()));
    if (fs::is_directory(path)) fingerprint += fingerprint_of({fs::directory_iterator(path), {}});
  }
  return fingerprint;
}

// The JSON that is cached in `entry`. Calls `make` to produce it if there is none yet.
template <class Make>
nlohmann::json cached(course::CacheEntry& entry, Make make) {
  if (!entry.holds("facts")) {
    write_file(entry.folder() / "draft", json_text(make()));
    entry.store(entry.folder() / "draft", "facts", "");
  }
  return nlohmann::json::parse(read_file(entry.folder() / "facts"));
}

Run replayed(Run run, const model::Profile& profile) {
  run.trace = model::replay(std::move(run.trace), profile);
  const analysis::Figures figures = analysis::measure(run.trace, run.window);
  run.floor = model::elapsed_lower_bound(
      {figures.upload.bytes, figures.download.bytes, figures.kernel.busy, figures.host_work},
      profile);
  run.verdict.clear();
  return run;
}

Run scheduled(const Schedule& schedule, const model::Profile& profile) {
  const std::string queues =
      schedule.queue_per_stage ? "A queue a stage" : counted(schedule.queues, "queue");
  return {.title = queues + ", " + counted(schedule.chunks, "chunk"),
          .trace = simulate(schedule, profile),
          .floor = model::elapsed_lower_bound(schedule.work(profile), profile)};
}

}  // namespace

ExerciseFile find_exercise(const Contents& contents, const course::LessonInfo* own,
                           const std::string& name) {
  const std::size_t slash = name.find('/');
  ExerciseFile exercise{own, name.substr(slash + 1)};
  if (slash != std::string::npos) {
    exercise.lesson = &course::find_lesson(contents.lessons(), name.substr(0, slash));
  }
  const course::LessonInfo* lesson = exercise.lesson;
  if (lesson == nullptr) throw Error(fmt::format("name the lesson too, as in 07/{}", name));
  exercise.file = exercise.name == "starter"    ? lesson->starter()
                  : exercise.name == "solution" ? lesson->solution()
                                                : course::answer_file(*lesson, exercise.name);
  return exercise;
}

Runner::Runner(const Contents& contents)
    : contents_(contents), cache_(course::default_cache() / "book") {
  const process::Installation& installed = process::installation();
  const fs::path& root = contents.root();
  tools_ = fingerprint_of({installed.libraries(), recording::kernel_folder(),
                           recording::profile_folder(), installed.programs() / "overlap",
                           installed.programs() / "overlap-inspect",
                           installed.programs() / "overlap-book"});
  course_ = tools_ + fingerprint_of({root / "lessons", root / "solutions", root / "tests/lessons"});
}

Run Runner::run(const course::LessonInfo* own, const std::string& name) const {
  const std::size_t at = name.find('@');
  const std::string subject = name.substr(0, at);
  const std::string profile = at == std::string::npos ? "" : name.substr(at + 1);
  if (subject.starts_with("model:")) {
    return scheduled(parse_schedule(subject.substr(subject.find(':') + 1)),
                     profile.empty() ? model::Profile{} : recording::find_profile(profile));
  }
  if (subject.ends_with(".csv") || subject.ends_with(".json")) {
    return {.trace = load_timestamps(contents_.root() / subject)};
  }
  // A device, such as sim:h100, runs the exercise again. A profile's name alone replays its trace.
  const auto device = model::DeviceSpec::parse_device_or_profile(profile);
  const bool run_again = device.simulated() && device.profile != profile;
  Run run;
  if (subject.ends_with(".trace")) {
    run.trace = trace::load(contents_.root() / subject);
  } else {
    const ExerciseFile exercise = find_exercise(contents_, own, subject);
    run = check(exercise, run_again ? device : model::DeviceSpec{});
    if (exercise.lesson != own) run.title += " of " + exercise.lesson->number();
  }
  if (profile.empty() || run_again) return run;
  return replayed(std::move(run), recording::find_profile(profile));
}

Run Runner::check(const ExerciseFile& exercise, const model::DeviceSpec& device) const {
  const course::LessonInfo& lesson = *exercise.lesson;
  if (!fs::exists(exercise.file)) throw Error("there is no " + exercise.file.string());
  std::vector<fs::path> inputs{lesson.folder() / "lesson.json", lesson.device.profile,
                               device.profile};
  for (const auto& input : course::result_inputs(lesson)) inputs.push_back(input.second);
  course::CacheEntry entry(
      cache_, exercise.file.string() + '\n' + device.text(),
      tools_ + hash_bytes(course::expanded_source(lesson, exercise.file)) + fingerprint_of(inputs));
  const fs::path trace_file = entry.folder() / "trace";
  const nlohmann::json cached_result = cached(entry, [&] {
    const course::LessonResult result =
        course::check(lesson, exercise.file, {.device = device, .parallel_runs = 1});
    trace::save(result.trace.value_or(trace::Trace{}), trace_file);
    return nlohmann::json{{"first", result.outcome.first_call},
                          {"end", result.outcome.end_call},
                          {"floor", result.outcome.floor.count()},
                          {"verdict", course::verdict_text(result)}};
  });
  std::string title = replace_all(exercise.name, "_", " ");
  title.front() = static_cast<char>(std::toupper(title.front()));
  return {title,
          trace::load(trace_file),
          {cached_result.at("first").get<trace::CallId>(),
           cached_result.at("end").get<trace::CallId>()},
          trace::Time{cached_result.at("floor").get<std::int64_t>()},
          cached_result.at("verdict").get<std::string>()};
}

CommandOutput Runner::overlap(const std::vector<std::string>& arguments) const {
  course::CacheEntry entry(cache_, json_text(arguments), course_);
  const nlohmann::json cached_result = cached(entry, [&] {
    const process::ScratchFolder scratch;
    for (const course::LessonInfo& lesson : contents_.lessons()) {
      // Not Workspace::exercise, which for a private lesson is its author's own file.
      write_file(scratch.path() / "lessons" / lesson.id / "exercise.cpp",
                 read_file(lesson.starter()));
    }
    process::Invocation command{
        .argv = {process::installation().programs() / "overlap"},
        .environment = {{course::workspace_variable, scratch.path()}, {"NO_COLOR", "1"}},
        .folder = scratch.path(),
        .limits = {.wall = std::chrono::minutes(10)}};
    command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
    const process::Result result = process::run(command);
    if (result.ending != process::Ending::exited) throw Error("it " + process::describe(result));
    std::string text = result.output + result.errors;
    for (const fs::path& folder : {scratch.path(), contents_.root()}) {
      text = replace_all(text, folder.string() + "/", "");
    }
    return nlohmann::json{{"status", result.code}, {"text", text}};
  });
  return {cached_result.at("status").get<int>(), cached_result.at("text").get<std::string>()};
}

}  // namespace overlap::book
