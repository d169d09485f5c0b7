#include "grade/result.hpp"

#include <fmt/format.h>

#include <set>

#include "base/archive/archive.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/installation.hpp"
#include "course/assignments/points.hpp"
#include "course/assignments/test_inputs.hpp"
#include "course/verdict.hpp"
#include "grade/input/submission.hpp"
#include "grade/records.hpp"
#include "recording/recording.hpp"
#include "view/svg.hpp"

namespace overlap::grade {
namespace {

constexpr std::uint64_t largest_file = std::uint64_t{1} << 30;

std::string folder_hashes(const fs::path& folder) {
  std::string hashes;
  if (!fs::exists(folder)) return hashes;
  walk(folder, [&](const Entry& entry) {
    if (entry.kind == Entry::Kind::file) hashes += sha256(entry.read(largest_file));
    return true;
  });
  return hashes;
}

/// A rebuilt grader may give different verdicts, so stored results depend on a hash of it.
const std::string& grader_hash() {
  static const std::string hash = [] {
    const process::Installation& course = process::installation();
    std::string hashes = sha256(read_file("/proc/self/exe", largest_file));
    for (const fs::path& folder :
         {course.libraries(), recording::kernel_folder(), recording::profile_folder(),
          course.headers() / "lab", course.headers() / "judge"}) {
      hashes += folder_hashes(folder);
    }
    return sha256(hashes);
  }();
  return hash;
}

std::vector<std::string> faults_of(const course::LessonResult& checked) {
  if (!checked.compile_error.empty()) return {"does not compile"};
  if (checked.outcome.ending != judge::Ending::returned) {
    return {std::string(judge::name(checked.outcome.ending))};
  }
  std::set<std::string> faults;
  for (const analysis::Finding& finding : checked.outcome.findings) {
    if (finding.severity == analysis::Severity::error) faults.emplace(analysis::name(finding.kind));
  }
  for (const course::CriterionResult& criterion : checked.criteria) {
    if (criterion.verdict == judge::Verdict::failed) faults.insert("fails " + criterion.name);
  }
  return {faults.begin(), faults.end()};
}

}  // namespace

std::string Provenance::key() const { return sha256(canonical_json(*this)).substr(0, 32); }

std::string Provenance::text() const {
  std::string settings;
  for (const auto& [name, value] : parameters) settings += fmt::format(", {} {}", name, value);
  return fmt::format("version {}, profile {}{}, source {}", version, profile, settings, source);
}

Provenance provenance_of(const course::Task& task) {
  const course::LessonInfo& lesson = task.lesson;
  if (!lesson.device.simulated()) {
    throw Error(lesson.id + " names a real device, but a class is graded on the simulated GPU");
  }
  std::string basis =
      grader_hash() + model::to_json(*recording::resolve_device(lesson.device).profile);
  for (const auto& [name, file] : course::result_inputs(lesson)) {
    basis += name + sha256(read_file(file, largest_file));
  }
  for (const course::Criterion& criterion : lesson.criteria) {
    basis += fmt::format("{}={} ", criterion.name, criterion.points);
  }
  return {.lesson = lesson.id,
          .version = fmt::format("{}+{}", OVERLAP_VERSION, sha256(basis).substr(0, 12)),
          .seed = task.seed,
          .profile = lesson.device.text(),
          .parameters = lesson.parameters};
}

CheckResult to_result(const Provenance& provenance, const course::LessonResult& checked) {
  CheckResult result{.provenance = provenance,
                     .share = course::share_of(checked),
                     .faults = faults_of(checked),
                     .text = plain_text(course::verdict_text(checked)),
                     .words = plain_text(course::verdict_text(checked, {.timeline = false}))};
  for (const course::CriterionResult& criterion : checked.criteria) {
    result.criteria.push_back({criterion.name, criterion.verdict == judge::Verdict::passed,
                               plain_text(criterion.message)});
  }
  if (checked.trace) {
    const judge::Assessment& outcome = checked.outcome;
    result.timeline =
        plain_text(view::svg(*checked.trace, {.window = {outcome.first_call, outcome.end_call},
                                              .inline_in_page = true}));
  }
  return result;
}

fs::path ResultStore::file(const Provenance& provenance) const {
  return folder_ / "results" / (provenance.key() + ".json");
}

bool ResultStore::has(const Provenance& provenance) const {
  // A power cut can leave a renamed file empty.
  std::error_code missing;
  return fs::file_size(file(provenance), missing) > 0 && !missing;
}

const CheckResult& ResultStore::verdict(const Provenance& provenance) const {
  const std::lock_guard lock(mutex_);
  const auto known = verdicts_.find(provenance);
  if (known != verdicts_.end()) return known->second;
  return verdicts_.emplace(provenance, load_record<CheckResult>(file(provenance))).first->second;
}

CheckResult ResultStore::load(const Provenance& provenance) const {
  CheckResult result = verdict(provenance);
  const fs::path timeline = file(provenance).replace_extension(".svg");
  if (fs::exists(timeline)) result.timeline = read_file(timeline);
  return result;
}

std::string ResultStore::source_text(const Provenance& provenance) const {
  return read_file(source_file(sources(), provenance.source));
}

void ResultStore::save(CheckResult result) const {
  // The timeline is most of a result and only one page needs it, so it has a file of its own.
  const fs::path path = file(result.provenance);
  if (!result.timeline.empty())
    write_file(fs::path(path).replace_extension(".svg"), result.timeline);
  result.timeline.clear();
  save_record(std::move(result), path);
}

}  // namespace overlap::grade
