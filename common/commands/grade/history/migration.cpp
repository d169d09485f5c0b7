#include "grade/history/migration.hpp"

#include <algorithm>

#include "grade/output/publish.hpp"

namespace overlap::grade {
namespace {

Attempt attempt_from(const Grade& grade, System system) {
  const Student& student = grade.student;
  const bool has_number = student.id.find_first_not_of("0123456789") == std::string::npos;
  Attempt attempt{
      .system = has_number || student.id.starts_with("anon_") ? system : System::folders,
      .id = student.id,
      .name = student.name,
      .hash = sha256("0.2.0 " + student.id),
      .late = student.late};
  if (!student.late) attempt.days_late = 0;
  for (const LessonGrade& mark : grade.marks) {
    if (!mark.provenance.source.empty()) {
      attempt.sources.push_back({mark.file, mark.provenance.source, mark.provenance.lesson});
    } else if (mark.status == Status::refused) {
      attempt.refusal = mark.detail;
    } else if (mark.status == Status::ambiguous) {
      attempt.undecided[mark.provenance.lesson] = mark.detail;
    }
  }
  return attempt;
}

bool is_same_work(const Attempt& migrated, const Attempt& whole, const FileChooser& chooser,
                  const course::Assignment& assignment) {
  return std::ranges::all_of(assignment.tasks, [&](const course::Task& task) {
    const std::string found = chooser.answer(task, whole).mark.provenance.source;
    const auto chosen = std::ranges::find(migrated.sources, task.lesson.id, &Source::lesson_line);
    if (chosen == migrated.sources.end()) return found.empty();
    return std::ranges::count(whole.sources, chosen->hash, &Source::hash) > 0;
  });
}

}  // namespace

History history_from(const Gradebook& gradebook, const fs::path& out, System next) {
  // Without a worksheet, a Moodle class had no file to upload.
  System system = next == System::moodle ? next : System::folders;
  if (fs::exists(out / "moodle.csv")) system = System::moodle;
  if (fs::exists(out / "canvas.csv")) system = System::canvas;
  History history{.assignment = gradebook.assignment};
  const std::int64_t date = modified_time(out / gradebook_file);
  for (const Grade& grade : gradebook.grades) {
    if (grade.is_uploadable()) {
      history.uploaded[grade.student.id] = {grade.total.value_or(0) / gradebook.points};
    }
    if (!grade.handed_in) continue;
    Attempt& attempt = history.attempts.emplace_back(attempt_from(grade, system));
    attempt.order = gradebook.run;
    attempt.first_date = attempt.last_date = date;
  }
  return history;
}

void complete_migrated_attempts(History& history, const Download& download,
                                const FileChooser& chooser, const course::Assignment& assignment) {
  std::map<std::string, Attempt*> migrated;
  std::set<std::string> known;
  for (Attempt& attempt : history.attempts) {
    if (attempt.download.empty()) migrated[attempt.id] = &attempt;
    known.insert(attempt.hash);
  }
  for (const Attempt& whole : download.attempts) {
    if (!migrated.contains(whole.id) || known.contains(whole.hash)) continue;
    Attempt& old = *migrated.at(whole.id);
    if ((whole.late && !old.late) || !is_same_work(old, whole, chooser, assignment)) continue;
    const unsigned order = old.order;
    old = whole;
    old.order = order;
  }
}

}  // namespace overlap::grade
