#include "grade/scoring/scorer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "course/assignments/points.hpp"

namespace overlap::grade {
namespace {

constexpr const char* new_work_note = "new work has come since your decision";
constexpr const char* days_unknown =
    "it is not known how many days late it was: grade its download again with --late DAYS";
constexpr const char* moodle_days_unknown =
    "it is not known whether it was late: grade its download again with a fresh English worksheet "
    "as --roster, or with --late DAYS";

bool is_same_answer(const Answer& a, const Answer& b) {
  return a.mark.provenance.source == b.mark.provenance.source &&
         (a.mark.status == Status::graded || a.attempt == b.attempt);
}

/// A `late` row that names no attempt is about the late ones that were known when it was written.
/// If none of them was late, it is about the last.
bool covers(const Override& row, const Attempt& attempt, const std::vector<Attempt*>& attempts) {
  if (row.attempt != nullptr) return row.attempt == &attempt;
  if (attempt.order > row.run) return false;
  return attempt.days_late != 0 || std::ranges::none_of(attempts, [&](const Attempt* other) {
           return other->order <= row.run && (other->days_late != 0 || is_later(*other, attempt));
         });
}

void ask(Grade& grade, const Question& question) {
  if (std::ranges::count(grade.questions, question.rows, &Question::rows) == 0) {
    grade.questions.push_back(question);
  }
}

}  // namespace

void score_answer(const course::Task& task, Answer& answer, const ResultStore& store,
                  const GraderErrors& failures) {
  LessonGrade& mark = answer.mark;
  if (mark.status == Status::missing) mark.score = 0;
  if (mark.status != Status::graded) return;
  if (!failures.empty() && failures.contains(mark.provenance.key())) {
    mark.status = Status::error;
    mark.detail = failures.at(mark.provenance.key());
    return;
  }
  const CheckResult& result = store.verdict(mark.provenance);
  double share = result.share;
  if ((task.partial_credit || !task.weights.empty()) && !answer.untouched) {
    std::set<std::string> passed;
    for (const CriterionGrade& criterion : result.criteria) {
      if (criterion.passed) passed.insert(criterion.name);
    }
    share = course::share_of(task, passed);
  }
  mark.score = course::round_points(mark.points * share);
}

Scorer::Scorer(const course::Assignment& assignment, const FileChooser& chooser,
               const Enrolled& enrolled, const Decisions& decisions, bool ask_about_empty)
    : assignment_(assignment), chooser_(chooser), enrolled_(enrolled), decisions_(decisions) {
  for (const course::Task& task : assignment.tasks) {
    Lesson& lesson =
        lessons_.emplace_back(Lesson{.task = &task, .decision = decisions.find(task.lesson.id)});
    for (const Attempt* attempt : enrolled.attempts) {
      Answer answer = chooser.answer(task, *attempt);
      // Removing or renaming a file in the student's folder settles an ambiguity.
      const bool settled = answer.mark.status == Status::ambiguous &&
                           std::ranges::any_of(enrolled.attempts, [&](const Attempt* other) {
                             return is_corrected_folder(*other, *attempt);
                           });
      if (answer.mark.status != Status::missing && !settled) {
        lesson.answers.push_back(std::move(answer));
      }
    }
    // `submit` packs every lesson, so a starter does not take the place of earlier work.
    if (!std::ranges::all_of(lesson.answers, &Answer::untouched)) {
      std::erase_if(lesson.answers, [](const Answer& answer) { return answer.untouched; });
    }
  }
  if (ask_about_empty) add_empty_attempts();
  for (Lesson& lesson : lessons_) find_eligible(lesson);
}

/// A link or a report may be the student's real answer, unless they handed in exercises after it.
void Scorer::add_empty_attempts() {
  std::set<const Attempt*> with_answers;
  for (const Lesson& lesson : lessons_) {
    for (const Answer& answer : lesson.answers) with_answers.insert(answer.attempt);
  }
  for (const Attempt* attempt : enrolled_.attempts) {
    const auto is_earlier = [&](const Attempt* other) { return is_later(*attempt, *other); };
    const auto is_decided = [&](const Lesson& lesson) {
      return lesson.decision != nullptr && lesson.decision->run >= attempt->order;
    };
    if (!std::ranges::all_of(with_answers, is_earlier) || with_answers.contains(attempt) ||
        std::ranges::any_of(lessons_, is_decided)) {
      continue;
    }
    for (Lesson& lesson : lessons_) {
      Answer answer = chooser_.answer(*lesson.task, *attempt);
      if (answer.untouched) continue;
      answer.mark.status = Status::refused;
      answer.mark.detail = "nothing that was handed in answers these lessons";
      lesson.answers.push_back(std::move(answer));
    }
  }
}

void Scorer::find_eligible(Lesson& lesson) const {
  if (const Override* decision = lesson.decision) {
    lesson.new_work = new_work_since(decision->run, &lesson);
    if (lesson.new_work == nullptr && decision->attempt != nullptr) {
      lesson.eligible = {chooser_.answer(*lesson.task, *decision->attempt, decision->file)};
      return;
    }
  }
  for (const Answer& answer : lesson.answers) {
    const bool replaced = std::ranges::any_of(lesson.answers, [&](const Answer& other) {
      return is_later(*other.attempt, *answer.attempt);
    });
    const bool may_be_best = lesson.task->best_counts && answer.mark.status == Status::graded;
    if (!replaced || may_be_best) lesson.eligible.push_back(answer);
  }
  // The evidence for the order may contradict itself.
  if (lesson.eligible.empty()) lesson.eligible = lesson.answers;
}

/// The last attempt that came after that run with an answer that no attempt had before it.
const Attempt* Scorer::new_work_since(unsigned run, const Lesson* only) const {
  const Attempt* found = nullptr;
  for (const Lesson& lesson : lessons_) {
    if (only != nullptr && &lesson != only) continue;
    for (const Answer& answer : lesson.answers) {
      const auto was_known = [&](const Answer& old) {
        return old.attempt->order <= run && is_same_answer(old, answer);
      };
      if (std::ranges::any_of(lesson.answers, was_known)) continue;
      if (found == nullptr || answer.attempt->order > found->order) found = answer.attempt;
    }
  }
  return found;
}

std::vector<Provenance> Scorer::checks_needed() const {
  std::vector<Provenance> wanted;
  for (const Lesson& lesson : lessons_) {
    for (const Answer& answer : lesson.eligible) {
      if (answer.mark.status == Status::graded) wanted.push_back(answer.mark.provenance);
    }
  }
  return wanted;
}

std::vector<std::string> Scorer::unused_files(const Attempt& attempt) const {
  std::vector<std::string> unused;
  for (const Source& source : attempt.sources) {
    const auto is_it = [&](const Answer& answer) {
      return answer.mark.provenance.source == source.hash;
    };
    const bool used = std::ranges::any_of(lessons_, [&](const Lesson& lesson) {
      return std::ranges::any_of(lesson.answers, is_it) ||
             std::ranges::any_of(lesson.eligible, is_it);
    });
    if (!used) unused.push_back(source.path);
  }
  return unused;
}

bool Scorer::is_candidate(const Attempt& attempt, const std::string& path) const {
  return std::ranges::any_of(lessons_, [&](const Lesson& lesson) {
    return std::ranges::any_of(lesson.answers, [&](const Answer& answer) {
      return answer.attempt == &attempt && std::ranges::count(answer.candidates, path) > 0;
    });
  });
}

/// After any extension. Empty if that is not known.
std::optional<double> Scorer::days_late(const Attempt& attempt) const {
  std::optional<double> days = attempt.days_late;
  for (const Override& row : decisions_.days_late) {
    if (row.score && covers(row, attempt, enrolled_.attempts)) days = row.score->amount;
  }
  // A penalty that does not grow needs only the fact.
  if (!days && attempt.late && decisions_.extension == 0 && assignment_.late.percent_per_day == 0) {
    days = 1;
  }
  return days ? std::optional(std::max(0.0, *days - decisions_.extension)) : std::nullopt;
}

/// A file is only as late as the first attempt that held it.
Scorer::Lateness Scorer::lateness(const Lesson& lesson, const Answer& answer) const {
  Lateness found;
  const auto consider = [&](const Attempt& attempt) {
    const std::optional<double> days = days_late(attempt);
    if (!days) found.unknown = &attempt;
    if (days && (!found.days || days < found.days)) found.days = days;
  };
  consider(*answer.attempt);
  for (const Answer& other : lesson.answers) {
    if (is_same_answer(other, answer) && !is_later(*other.attempt, *answer.attempt)) {
      consider(*other.attempt);
    }
  }
  return found.days == 0 ? Lateness{.days = 0} : found;
}

void Scorer::apply_late_policy(const Lesson& lesson, Answer& answer, Grade& grade) const {
  const course::LatePolicy& policy = assignment_.late;
  LessonGrade& mark = answer.mark;
  if (mark.score.value_or(0) == 0 || (policy.percent == 0 && policy.percent_per_day == 0)) return;
  const auto [days, unknown] = lateness(lesson, answer);
  if (days == 0) return;
  if (unknown != nullptr) {
    mark.score.reset();
    mark.detail = unknown->system == System::moodle ? moodle_days_unknown : days_unknown;
    return ask(grade,
               {mark.detail, {override_row(enrolled_, course::late_row, "", unknown->label())}});
  }
  mark.late_percent =
      std::min(100.0, policy.percent + policy.percent_per_day * std::ceil(days.value_or(0)));
  mark.score = course::round_points(mark.score.value_or(0) * (100 - mark.late_percent) / 100);
}

void Scorer::ask_about(const Answer& answer, Grade& grade) const {
  const LessonGrade& mark = answer.mark;
  if (mark.status == Status::graded) return;
  Question question{.why = mark.detail};
  for (const std::string& path : answer.candidates) {
    question.rows.push_back(
        override_row(enrolled_, mark.provenance.lesson, "", mark.attempt + '/' + path));
  }
  if (question.rows.empty()) {
    question.rows = {override_row(
        enrolled_, mark.status == Status::refused ? total_row : mark.provenance.lesson, "", "")};
  }
  ask(grade, question);
}

/// Picks the answer that counts, or asks if the candidates have different scores.
LessonGrade Scorer::choose_mark(const Lesson& lesson, std::vector<Answer> scored,
                                Grade& grade) const {
  // Among equal scores the attempt that was seen last is shown.
  std::reverse(scored.begin(), scored.end());
  for (const Answer& answer : scored) {
    if (answer.mark.score) continue;
    ask_about(answer, grade);
    return answer.mark;
  }
  const auto score_of = [](const Answer& answer) { return answer.mark.score.value_or(0); };
  const Answer& best = *std::ranges::max_element(scored, {}, score_of);
  if (lesson.task->best_counts ||
      std::ranges::count(scored, score_of(best), score_of) == std::ssize(scored)) {
    const Lateness late = lateness(lesson, best);
    grade.student.late |= late.unknown != nullptr ? late.unknown->late : late.days > 0;
    return best.mark;
  }
  std::vector<std::string> options;
  Question question;
  for (const Answer& answer : scored) {
    options.push_back(fmt::format("{} from {}, which earns {}", answer.mark.attempt,
                                  answer.attempt->download.empty()
                                      ? "version 0.2.0"
                                      : fs::path(answer.attempt->download).filename().string(),
                                  course::points_text(answer.mark.score)));
    question.rows.push_back(
        override_row(enrolled_, lesson.task->lesson.id, "", answer.mark.attempt));
  }
  LessonGrade mark = chooser_.blank(*lesson.task);
  mark.status = Status::ambiguous;
  mark.detail = question.why = fmt::format("the latest could be {}", fmt::join(options, ", or "));
  ask(grade, question);
  return mark;
}

/// Offers a row that lets the new work count, and one that keeps the decision.
void Scorer::ask_again(const std::string& subject, const Override& decision, const Attempt& attempt,
                       Grade& grade) const {
  std::string file = decision.attempt != nullptr ? decision.attempt->label() : "";
  if (decision.file != nullptr) file += '/' + decision.file->path;
  const std::string score = decision.score ? decision.score->text : "";
  const bool manual = assignment_.manual.contains(subject);
  ask(grade, {fmt::format("{}: {}", subject, new_work_note),
              {override_row(enrolled_, subject, manual ? "" : "100%",
                            subject == total_row || manual ? attempt.label() : ""),
               override_row(enrolled_, subject, score, file, decision.reason)}});
}

void Scorer::add_lesson(const Lesson& lesson, const ResultStore& store,
                        const GraderErrors& failures, Grade& grade) const {
  const std::size_t asked = grade.questions.size();
  std::vector<Answer> scored = lesson.eligible;
  for (Answer& answer : scored) {
    score_answer(*lesson.task, answer, store, failures);
    apply_late_policy(lesson, answer, grade);
  }
  LessonGrade mark =
      scored.empty() ? chooser_.blank(*lesson.task) : choose_mark(lesson, std::move(scored), grade);
  if (mark.status == Status::missing) mark.score = 0;
  if (lesson.new_work != nullptr) {
    mark.score.reset();
    if (mark.detail.empty()) mark.detail = new_work_note;
    ask_again(lesson.task->lesson.id, *lesson.decision, *lesson.new_work, grade);
  } else if (const Override* decision = lesson.decision) {
    mark.overridden = decision->reason;
    if (decision->score) mark.score = decision->score->applied_to(mark.score);
    if (decision->score && decision->score->kind == ScoreChange::Kind::set) {
      mark.late_percent = 0;
      if (mark.status == Status::graded) mark.detail.clear();
      grade.questions.resize(asked);
    }
  }
  grade.marks.push_back(std::move(mark));
}

void Scorer::add_manual_column(const std::string& name, double points, Grade& grade) const {
  LessonGrade& mark = grade.marks.emplace_back(
      LessonGrade{.provenance = {.lesson = name}, .points = points, .status = Status::manual});
  const Override* decision = decisions_.find(name);
  if (decision == nullptr || !decision->score) {
    if (!grade.handed_in) mark.score = 0;
    if (grade.handed_in)
      ask(grade, {name + " is marked by hand", {override_row(enrolled_, name, "", "")}});
  } else if (const Attempt* new_work = new_work_since(decision->run)) {
    ask_again(name, *decision, *new_work, grade);
  } else {
    mark.score = decision->score->applied_to({});
    mark.overridden = decision->reason;
  }
}

void Scorer::add_total(Grade& grade) const {
  double sum = 0;
  for (const LessonGrade& mark : grade.marks) sum += mark.score.value_or(0);
  if (std::ranges::all_of(grade.marks,
                          [](const LessonGrade& mark) { return mark.score.has_value(); })) {
    grade.total = course::round_points(sum);
  }
  const Override* decision = decisions_.find(total_row);
  if (decision == nullptr || !decision->score) return;
  if (const Attempt* new_work = new_work_since(decision->run)) {
    grade.remarks.push_back(
        fmt::format("{} on the total{}", new_work_note,
                    grade.total ? ", and earns " + course::points_text(grade.total) : ""));
    grade.total.reset();
    return ask_again(total_row, *decision, *new_work, grade);
  }
  grade.total = decision->score->applied_to(grade.total);
  grade.overridden = decision->reason;
}

Grade Scorer::grade(const ResultStore& store, const GraderErrors& failures) const {
  Grade grade{.student = enrolled_.student, .handed_in = !enrolled_.attempts.empty()};
  for (const Lesson& lesson : lessons_) add_lesson(lesson, store, failures, grade);
  for (const auto& [name, points] : assignment_.manual) add_manual_column(name, points, grade);
  add_total(grade);
  if (!decisions_.days_late.empty()) grade.late_reason = decisions_.days_late.back().reason;
  if (grade.total) grade.questions.clear();
  const Attempt* newest = nullptr;
  for (const Attempt* attempt : enrolled_.attempts) {
    if (attempt->system != System::canvas) continue;
    if (newest == nullptr || !is_later(*newest, *attempt)) newest = attempt;
  }
  if (newest != nullptr) grade.download_name = newest->download_name;
  return grade;
}

}  // namespace overlap::grade
