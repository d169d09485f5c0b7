#include "grade/scoring/holds.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "course/assignments/points.hpp"

namespace overlap::grade {
namespace {

/// The student's grade in Canvas or Moodle, unless it is empty or one of `ours`, which are
/// fractions of the points.
std::string entered_by_hand(const Enrolled& enrolled, const GradeImport& import,
                            const std::set<double>& ours) {
  if (enrolled.member == nullptr || !import.grade_column) return "";
  const std::string& cell = enrolled.member->row[*import.grade_column];
  if (cell == "-" || cell == "N/A" || lower_case(cell) == "ex") return "";
  const std::optional<double> entered = course::parse_points(cell);
  const std::size_t point = cell.find_first_of(".,");
  const double decimals =
      point == std::string::npos ? 0 : static_cast<double>(cell.size() - point - 1);
  const double rounding = std::pow(10, -std::min(decimals, 2.0)) / 2 + 1e-6;
  const auto is_shown = [&](double share) {
    const auto near = [&](double value) {
      return entered && std::abs(value - *entered) <= rounding;
    };
    // Moodle gets at most its maximum.
    return near(share * import.worth) || near(std::min(share, 1.0) * import.worth);
  };
  return std::ranges::any_of(ours, is_shown) ? "" : plain_line(cell);
}

void hold(Grade& grade, const Question& question) {
  grade.total.reset();
  grade.remarks.push_back(question.why);
  grade.questions.push_back(question);
}

/// Canvas copies an imported grade to the whole group, so the last row would win.
void hold_divided_groups(Gradebook& gradebook, const ClassList& list) {
  std::map<std::string, std::set<std::optional<double>>> totals;
  for (std::size_t index = 0; index < list.students.size(); ++index) {
    const Enrolled& enrolled = list.students[index];
    if (enrolled.graded_as_group) totals[enrolled.group].insert(gradebook.grades[index].total);
  }
  for (std::size_t index = 0; index < list.students.size(); ++index) {
    const Enrolled& enrolled = list.students[index];
    Grade& grade = gradebook.grades[index];
    if (!enrolled.graded_as_group || totals.at(enrolled.group).size() == 1 || !grade.total)
      continue;
    hold(grade, {"Canvas gives a group one grade, but the totals in " + enrolled.group + " differ",
                 {override_row(enrolled, total_row, "", "")}});
  }
}

}  // namespace

void hold_doubtful_totals(Gradebook& gradebook, const ClassList& list,
                          const std::map<std::string, Decisions>& decisions,
                          const GradeImport& import, History& history) {
  std::map<std::string, Notice> reported;
  for (Notice& notice : history.notices) reported[notice.student] = notice;
  history.notices.clear();
  for (std::size_t index = 0; index < list.students.size(); ++index) {
    const Enrolled& enrolled = list.students[index];
    Grade& grade = gradebook.grades[index];
    const std::string& id = grade.student.id;
    std::vector<std::string> doubts = enrolled.doubts;
    std::vector<std::string> rows{
        override_row(enrolled, total_row, grade.handed_in ? "100%" : "", "")};

    std::set<double> ours =
        history.uploaded.contains(id) ? history.uploaded.at(id) : std::set<double>{};
    grade.was_uploaded = !ours.empty();
    if (grade.is_uploadable()) ours.insert(grade.total.value_or(0) / gradebook.points);
    if (const std::string entered = entered_by_hand(enrolled, import, ours); !entered.empty()) {
      const std::optional<double> points = course::parse_points(entered);
      const std::string text = fmt::format("the grade {} was entered by hand{}", entered,
                                           points == 0 ? ", or by a policy for missing work" : "");
      // Without work or a decision there is no row to upload, so that grade is in no danger.
      (grade.handed_in || grade.is_uploadable() ? doubts : grade.remarks).push_back(text);
      if (points) {
        // With only two decimals, scaling it back could give another grade.
        const double kept = *points / import.worth * gradebook.points;
        rows.push_back(override_row(enrolled, total_row, fmt::format("{:.7g}", kept), ""));
      }
    }
    if (doubts.empty()) continue;

    Notice notice{id, fmt::format("{}", fmt::join(doubts, "; ")), gradebook.run};
    if (reported[id].text == notice.text) notice.run = reported[id].run;
    history.notices.push_back(notice);
    const Override* decision = decisions.contains(id) ? decisions.at(id).find(total_row) : nullptr;
    if (decision == nullptr || decision->run < notice.run) hold(grade, {notice.text, rows});
  }
  hold_divided_groups(gradebook, list);
  for (const Grade& grade : gradebook.grades) {
    if (import.head.empty() || !grade.is_uploadable()) continue;
    history.uploaded[grade.student.id].insert(grade.total.value_or(0) / gradebook.points);
  }
}

}  // namespace overlap::grade
