#include "grade/input/overrides.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "course/assignments/points.hpp"

namespace overlap::grade {
namespace {

using course::late_row;

struct OverrideRow {
  std::string student;
  std::string lesson;
  std::string score;
  std::string file;
  std::string reason;

  [[nodiscard]] std::string key() const {
    return fmt::format("{}|{}|{}|{}", student, lesson, score, file);
  }
};

std::vector<OverrideRow> read_override_rows(const fs::path& path) {
  if (!fs::exists(path)) return {};
  const auto is_header = [](const csv::Row& row) {
    return csv::find_column(row, {"student"}) && csv::find_column(row, {"lesson"});
  };
  // Appending waiting.csv leaves its byte-order mark in the middle of the file.
  const std::string text = replace_all(read_text(path), "\uFEFF", "");
  const csv::Table table = csv::parse_table(text, path, is_header, "student and lesson");
  std::vector<OverrideRow> rows;
  for (const csv::Row& row : table.rows) {
    const auto cell = [&](const char* title) {
      const std::optional<std::size_t> column = csv::find_column(table.header, {title});
      return column ? row[*column] : "";
    };
    rows.push_back({cell("student"), cell("lesson"), cell("score"), cell("file"), cell("reason")});
  }
  return rows;
}

/// What a row decides, and the most that its score can be.
struct Subject {
  std::string name;
  double most = 0;
  bool is_lesson = false;
};

Subject subject_of(const course::Assignment& assignment, const std::string& name) {
  if (lower_case(name) == total_row) return {total_row, assignment.points()};
  if (lower_case(name) == late_row) return {late_row, 366};
  for (const auto& [column, points] : assignment.manual) {
    if (lower_case(name) == lower_case(column)) return {column, points};
  }
  std::vector<std::string> names;
  for (const course::Task& task : assignment.tasks) {
    try {
      return {course::find_lesson({&task.lesson, 1}, name).id, task.points, true};
    } catch (const Error&) {
      names.push_back(task.lesson.number());
    }
  }
  for (const auto& column : assignment.manual) names.push_back(column.first);
  throw Error(fmt::format("{} has no such lesson: write {}, {} or {}", assignment.name,
                          fmt::join(names, ", "), total_row, late_row));
}

ScoreChange parse_score(std::string text, const Subject& subject) {
  using Kind = ScoreChange::Kind;
  // A spreadsheet needs an apostrophe before a sign.
  if (text.starts_with('\'')) text.erase(0, 1);
  text = replace_all(text, "\u2212", "-");
  std::string_view number = text;
  Kind kind = Kind::set;
  if (text.ends_with('%')) {
    kind = Kind::scale;
    number.remove_suffix(1);
  } else if (text.starts_with('+') || text.starts_with('-')) {
    kind = Kind::add;
    number.remove_prefix(1);
  }
  const std::optional<double> amount = course::parse_points(std::string(trim(number)));
  if (!amount && subject.name == late_row)
    throw Error("its score must be the days late, such as 2");
  if (!amount) throw Error("it needs a score such as 7.5, -2 or 80%, or a lesson and a file");
  const bool may_be_relative = subject.is_lesson || subject.name == total_row;
  if (kind != Kind::set && !may_be_relative) {
    throw Error("it needs a plain number, since there is no score for it to change");
  }
  if (kind == Kind::scale ? *amount > 100 : *amount > course::round_points(subject.most)) {
    throw Error(fmt::format("{} is more than the {} that is possible{}", text,
                            kind == Kind::scale ? "100%" : course::points_text(subject.most),
                            may_be_relative && kind != Kind::add ? ". For a bonus, write +2" : ""));
  }
  return {kind, text.starts_with('-') ? -*amount : *amount, text};
}

/// `name` is an attempt's label, a path, or both with a slash between. A path alone means the
/// newest attempt with that path among those that the decision was made for.
void find_file(const Enrolled& enrolled, const std::string& name, Override& decision) {
  std::vector<std::string> known;
  for (const Attempt* attempt : enrolled.attempts) {
    if (name == attempt->label()) decision.attempt = attempt;
    known.push_back(attempt->label());
    for (const Source& source : attempt->sources) {
      known.push_back(source.path);
      const bool newest = decision.attempt == nullptr || (attempt->order <= decision.run &&
                                                          !is_later(*decision.attempt, *attempt));
      if (name == attempt->label() + '/' + source.path || (name == source.path && newest)) {
        decision.attempt = attempt;
        decision.file = &source;
      }
    }
  }
  if (decision.attempt == nullptr) {
    throw Error(fmt::format("it names {}, but {}'s attempts and files are: {}", plain_line(name),
                            enrolled.student.name, fmt::join(known, ", ")));
  }
  decision.run = std::max(decision.run, decision.attempt->order);
}

void add_decision(Decisions& decisions, const std::string& subject, const Override& decision) {
  if (subject == late_row) {
    std::vector<Override>& rows = decisions.days_late;
    rows.insert(std::ranges::upper_bound(rows, decision.run, {}, &Override::run), decision);
    return;
  }
  const auto [old, is_new] = decisions.by_lesson.emplace(subject, decision);
  if (is_new) return;
  if (old->second.run == decision.run)
    throw Error("another row decides the same thing: keep only one of them");
  if (old->second.run < decision.run) old->second = decision;
}

std::map<std::string, Decisions> read_extensions(const course::Assignment& assignment,
                                                 const StudentFinder& finder, bool has_roster,
                                                 std::vector<std::string>& remarks) try {
  std::map<std::string, Decisions> decisions;
  for (const auto& [name, days] : assignment.extensions) {
    // Without a roster, a student is unknown until they hand in work.
    const std::vector<const Enrolled*> students =
        has_roster ? finder.require(name) : finder.find(name);
    if (students.empty())
      remarks.push_back("No work matches the extension for " + plain_line(name));
    for (const Enrolled* enrolled : students) {
      double& extension = decisions[enrolled->student.id].extension;
      extension = std::max(extension, days);
    }
  }
  return decisions;
} catch (const Error& error) {
  throw Error(fmt::format("in the course file's extensions, {}", error.what()));
}

/// Ties each row to the run whose grades the instructor had seen when they wrote it.
class Bindings {
 public:
  Bindings(const std::vector<Binding>& known, const std::optional<Gradebook>& previous,
           unsigned run)
      : last_run_(previous ? previous->run : 0), run_(run) {
    for (const Binding& binding : known) known_[binding.row] = binding;
    if (!previous) return;
    for (const Grade& grade : previous->grades) listed_.insert(grade.student.id);
  }

  [[nodiscard]] Binding bind(const std::string& row, unsigned copies,
                             const Enrolled& enrolled) const {
    const auto known = known_.find(row);
    if (known != known_.end() && copies <= known->second.copies) {
      return {row, copies, known->second.run};
    }
    const bool seen = listed_.contains(enrolled.student.id) ||
                      (enrolled.member != nullptr && listed_.contains(enrolled.member->student.id));
    return {row, copies, seen ? last_run_ : run_};
  }

 private:
  std::map<std::string, Binding> known_;
  std::set<std::string> listed_;
  unsigned last_run_;
  unsigned run_;
};

}  // namespace

std::optional<double> ScoreChange::applied_to(std::optional<double> earned) const {
  if (kind == Kind::set) return amount;
  if (!earned) return std::nullopt;
  const double changed = kind == Kind::add ? *earned + amount : *earned * amount / 100;
  return course::round_points(std::max(0.0, changed));
}

const Override* Decisions::find(const std::string& lesson) const {
  const auto found = by_lesson.find(lesson);
  return found == by_lesson.end() ? nullptr : &found->second;
}

std::string override_row(const Enrolled& enrolled, const std::string& lesson,
                         const std::string& score, const std::string& file,
                         const std::string& reason) {
  std::string line = csv_line({enrolled.graded_as_group ? enrolled.group : enrolled.student.id,
                               lesson, score, reason, file});
  line.pop_back();
  return line;
}

std::map<std::string, Decisions> read_decisions(const fs::path& out, ClassList& list,
                                                const course::Assignment& assignment,
                                                const std::optional<Gradebook>& previous,
                                                unsigned run, History& history) {
  const StudentFinder finder(list.students);
  std::map<std::string, Decisions> decisions =
      read_extensions(assignment, finder, !history.roster.text.empty(), list.remarks);
  const Bindings bindings(history.bindings, previous, run);
  history.bindings.clear();
  std::map<std::string, std::vector<OverrideRow>> copies;
  const auto explain = [&](const OverrideRow& row, const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      throw Error(fmt::format("{}: in the row for {}, {}: {}", (out / overrides_file).string(),
                              plain_line(row.student), plain_line(row.lesson), error.what()));
    }
  };
  for (const OverrideRow& row : read_override_rows(out / overrides_file)) {
    explain(row, [&] {
      // A spreadsheet may save 07 as 7 and 7.50 as 7.5, which must not renew the decision.
      const Subject subject = subject_of(assignment, row.lesson);
      OverrideRow plain{row.student, subject.name, "", row.file};
      if (!row.score.empty() || row.file.empty() || !subject.is_lesson) {
        const ScoreChange score = parse_score(row.score, subject);
        plain.score = fmt::format("{}:{}", static_cast<int>(score.kind), score.amount);
      }
      copies[plain.key()].push_back(row);
    });
  }
  for (const auto& entry : copies) {
    const OverrideRow& row = entry.second.back();
    explain(row, [&] {
      const Subject subject = subject_of(assignment, row.lesson);
      const std::vector<const Enrolled*> students = finder.require(row.student);
      const Binding& binding = history.bindings.emplace_back(
          bindings.bind(entry.first, static_cast<unsigned>(entry.second.size()), *students[0]));
      for (const Enrolled* enrolled : students) {
        Override decision{.reason = row.reason, .run = binding.run};
        if (!row.score.empty()) decision.score = parse_score(row.score, subject);
        if (!row.file.empty()) find_file(*enrolled, row.file, decision);
        add_decision(decisions[enrolled->student.id], subject.name, decision);
      }
    });
  }
  return decisions;
}

}  // namespace overlap::grade
