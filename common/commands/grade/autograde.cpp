#include "grade/autograde.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/files.hpp"
#include "grade/checking/checker.hpp"
#include "grade/input/submission.hpp"
#include "grade/scoring/scorer.hpp"

namespace overlap::grade {
namespace {

std::string test_output(const LessonGrade& mark, const ResultStore& store) {
  if (mark.status == Status::missing) return "No file for this lesson was found.";
  if (mark.status != Status::graded) {
    return fmt::format("Not checked ({}): {}. Fix that, and submit again.", name(mark.status),
                       mark.detail);
  }
  return fmt::format("{}\n{}", mark.file, store.load(mark.provenance).text);
}

/// The first `checked` lessons have scores. The others say that time ran out, which is what the
/// student sees if the run is stopped now.
std::string gradescope_results(const std::vector<Answer>& answers, std::size_t checked,
                               const ResultStore& store) {
  auto tests = nlohmann::json::array();
  for (const Answer& answer : answers) {
    const LessonGrade& mark = answer.mark;
    const bool reached = tests.size() < checked;
    const bool passed =
        reached && mark.status == Status::graded && store.load(mark.provenance).share == 1;
    tests.push_back({{"name", mark.provenance.lesson.substr(3)},
                     {"number", mark.provenance.lesson.substr(0, 2)},
                     {"score", mark.score.value_or(0)},
                     {"max_score", mark.points},
                     {"status", passed ? "passed" : "failed"},
                     {"output", reached ? test_output(mark, store)
                                        : "Time ran out before this lesson was checked."},
                     {"output_format", "text"},
                     {"visibility", "visible"},
                     {"extra_data", {{"provenance", mark.provenance.text()}}}});
  }
  return nlohmann::json{{"tests", tests}, {"stdout_visibility", "hidden"}}.dump(1) + '\n';
}

}  // namespace

int autograde(const course::CourseFile& course, const fs::path& submission, const fs::path& results,
              const ResultStore& store) try {
  const course::Assignment& assignment = course.assignment("");
  const FileChooser chooser(course.lessons, assignment, store.sources());
  const Attempt attempt = read_submission(submission, store.sources());
  std::vector<Answer> answers;
  for (const course::Task& task : assignment.tasks)
    answers.push_back(chooser.answer(task, attempt));
  for (std::size_t index = 0; index < answers.size(); ++index) {
    write_file(results, gradescope_results(answers, index, store));
    if (answers[index].mark.status != Status::graded) continue;
    const GraderErrors failures =
        check_missing(assignment, {answers[index].mark.provenance}, store,
                      {.sources = store.sources(),
                       .isolation = Isolation::unprivileged_user,
                       .secrets = {submission, results, results.parent_path()}});
    if (!failures.empty()) throw Error(failures.begin()->second);
    score_answer(assignment.tasks[index], answers[index], store);
  }
  write_file(results, gradescope_results(answers, answers.size(), store));
  return 0;
} catch (...) {
  fs::remove(results);
  throw;
}

}  // namespace overlap::grade
