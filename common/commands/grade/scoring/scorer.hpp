#pragma once

#include <string>
#include <vector>

#include "grade/input/file_choice.hpp"
#include "grade/input/overrides.hpp"

namespace overlap::grade {

/// Fills in the score from the stored result, with the course file's weights. It takes no account
/// of other attempts, lateness or the instructor's decisions.
void score_answer(const course::Task& task, Answer& answer, const ResultStore& store,
                  const GraderErrors& failures = {});

/// Derives one student's grade from all their attempts, the late policy and the instructor's
/// decisions. Where those do not settle a score, it leaves a question instead.
class Scorer {
 public:
  /// The arguments must outlive it. With `ask_about_empty`, an attempt without any exercise needs a
  /// decision. That suits Canvas and Moodle, where it may be a link, but not an empty Git clone.
  Scorer(const course::Assignment& assignment, const FileChooser& chooser, const Enrolled& enrolled,
         const Decisions& decisions, bool ask_about_empty);

  /// What must be checked before `grade` is called.
  [[nodiscard]] std::vector<Provenance> checks_needed() const;
  [[nodiscard]] Grade grade(const ResultStore& store, const GraderErrors& failures) const;
  /// The attempt's exercises that answer none of the assignment's lessons.
  [[nodiscard]] std::vector<std::string> unused_files(const Attempt& attempt) const;
  /// Whether that file of the attempt is a candidate for an ambiguous lesson.
  [[nodiscard]] bool is_candidate(const Attempt& attempt, const std::string& path) const;

 private:
  struct Lesson {
    const course::Task* task = nullptr;
    std::vector<Answer> answers;   ///< From each attempt that has something for it.
    std::vector<Answer> eligible;  ///< Those that no later answer replaces, or may be the best.
    const Override* decision = nullptr;
    const Attempt* new_work = nullptr;  ///< Came after the decision, with a new answer.
  };

  struct Lateness {
    std::optional<double> days;
    const Attempt* unknown = nullptr;  ///< If set, `days` depends on how late this attempt was.
  };

  void add_empty_attempts();
  void find_eligible(Lesson& lesson) const;
  [[nodiscard]] const Attempt* new_work_since(unsigned run, const Lesson* only = nullptr) const;
  [[nodiscard]] std::optional<double> days_late(const Attempt& attempt) const;
  [[nodiscard]] Lateness lateness(const Lesson& lesson, const Answer& answer) const;
  void apply_late_policy(const Lesson& lesson, Answer& answer, Grade& grade) const;
  [[nodiscard]] LessonGrade choose_mark(const Lesson& lesson, std::vector<Answer> scored,
                                        Grade& grade) const;
  void ask_about(const Answer& answer, Grade& grade) const;
  void ask_again(const std::string& subject, const Override& decision, const Attempt& attempt,
                 Grade& grade) const;
  void add_lesson(const Lesson& lesson, const ResultStore& store, const GraderErrors& failures,
                  Grade& grade) const;
  void add_manual_column(const std::string& name, double points, Grade& grade) const;
  void add_total(Grade& grade) const;

  const course::Assignment& assignment_;
  const FileChooser& chooser_;
  const Enrolled& enrolled_;
  const Decisions& decisions_;
  std::vector<Lesson> lessons_;
};

}  // namespace overlap::grade
