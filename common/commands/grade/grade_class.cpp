#include "grade/grade_class.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "course/assignments/points.hpp"
#include "grade/history/migration.hpp"
#include "grade/input/worksheet.hpp"
#include "grade/output/console.hpp"
#include "grade/records.hpp"
#include "grade/scoring/holds.hpp"
#include "grade/scoring/scorer.hpp"

namespace overlap::grade {
namespace {

void require_valid(const GradeOptions& options) {
  if (options.jobs < 1 || options.jobs > 256) throw Error("--jobs must be from 1 to 256");
  if (!options.late.empty() && !course::parse_points(options.late)) {
    throw Error("--late must be a number of days, such as 2");
  }
  const fs::path out = fs::weakly_canonical(fs::absolute(options.out));
  if (options.submissions.empty()) {
    const bool graded = fs::exists(out / history_file) || fs::exists(out / gradebook_file);
    if (options.forget || !options.late.empty()) {
      throw Error("--late and --forget apply to one download: give that download again");
    }
    if (!graded) {
      throw Error("give the submissions: a folder of students, or a Canvas or Moodle download");
    }
    return;
  }
  const std::string submissions = fs::weakly_canonical(fs::absolute(options.submissions)) / "";
  if ((out / "").native().starts_with(submissions)) {
    throw Error("--out lies among the submissions, where it would pass for a student");
  }
}

/// One run of `grade`. It adds its inputs to the history, and derives every grade from that.
/// Nothing is recorded until all the checks are done, so a run that is cut off changes no grade.
class GradingRun {
 public:
  GradingRun(const course::CourseFile& course, const course::Assignment& assignment,
             const GradeOptions& options)
      : options_(options),
        assignment_(assignment),
        texts_(texts_of(course, assignment)),
        store_(options.out),
        chooser_(course.lessons, assignment, store_.sources()),
        previous_(previous_gradebook(options.out)) {
    const Sightings sightings = read_inputs();
    list_ = list_class(history_, roster_);
    // A roster that fits nobody must not keep an older one from replacing it.
    if (!list_.roster_fits) history_.roster.date = 0;
    apply_worksheet(list_, sightings);
    if (const auto days = course::parse_points(options.late)) {
      const std::size_t count = set_days_late(history_, sightings, *days);
      remarks_.push_back(
          count > 0 ? fmt::format("--late applies to {}.", counted(count, "attempt"))
                    : "--late changed nothing, since it is known how late these attempts are. To "
                      "correct that, --forget this download and grade it again.");
    }
    run_ = std::max(previous_ ? previous_->run + 1 : 1, history_.last_order());
    decisions_ = read_decisions(options.out, list_, assignment, previous_, run_, history_);
    import_ = import_for(history_.system(), roster_, history_.column, assignment);
  }

  int replay() {
    const std::vector<const Enrolled*> found =
        StudentFinder(list_.students).require(options_.student);
    list_.students = {*found[0]};
    // Use an empty store, so that the replay checks every file again.
    const process::ScratchFolder scratch;
    const ResultStore store(scratch.path());
    const Gradebook gradebook = grade(scorers(), store);
    const Grade& replayed = gradebook.grades[0];
    std::vector<Change> changes;
    if (previous_) changes = changes_between(previous_->grades, gradebook.grades);
    std::erase_if(changes,
                  [&](const Change& change) { return change.student.id != replayed.student.id; });
    print_replay(gradebook, changes, store);
    if (!previous_) return replayed.total ? 0 : 3;
    if (changes.empty()) fmt::print("The replay agrees with the record.\n");
    return changes.empty() ? 0 : 1;
  }

  int grade_all() {
    const fs::path out = options_.out;
    std::error_code missing;
    if (fs::equivalent(options_.roster, out / import_.file_name, missing)) {
      throw Error("the grades would be written over the roster: keep it outside --out");
    }
    if (list_.students.empty()) throw Error("no student would be left: remove the folder instead");
    const std::vector<Scorer> all = scorers();
    const Gradebook gradebook = grade(all, store_);
    save_record(history_, out / history_file);
    const std::size_t ignored = write_ignored(all);
    const PublishResult published = publish(gradebook, previous_, store_, import_, texts_);

    remarks_.insert(remarks_.end(), list_.remarks.begin(), list_.remarks.end());
    for (const std::string& remark : remarks_) fmt::print("{}\n", remark);
    if (ignored > 0)
      fmt::print("Not graded: {}, named in ignored.csv.\n", counted(ignored, "file"));
    if (previous_) print_regrade(published);
    if (!published.backup.empty()) {
      fmt::print("Your edited grades.csv is now {}. Only overrides.csv survives a regrade.\n",
                 published.backup.filename().string());
    }
    const bool all_graded = print_totals(gradebook);
    fmt::print("Wrote grades.csv, summary.html, feedback/ and junit.xml in {}\n", options_.out);
    if (!import_.advice.empty()) fmt::print("{}\n", import_.advice);
    for (const std::string& remark : published.remarks) fmt::print("{}\n", remark);
    return all_graded ? 0 : 3;
  }

 private:
  Sightings read_inputs() {
    const fs::path out = options_.out;
    const bool recorded = fs::exists(out / history_file);
    history_ = recorded
                   ? load_record<History>(out / history_file)
                   : History{.assignment = previous_ ? previous_->assignment : assignment_.name};
    if (history_.assignment != assignment_.name) {
      throw Error(fmt::format("{} holds the grades of {}: give each assignment its own folder",
                              options_.out, plain_line(history_.assignment)));
    }
    StoredRoster given;
    if (!options_.roster.empty()) {
      given.text = read_text(options_.roster, options_.encoding);
      given.system = roster_system(given.text);
      given.date = modified_time(options_.roster);
    }
    const Download download = read_submissions(given.text.empty() ? history_.roster : given);
    if (!recorded && previous_) history_ = history_from(*previous_, out, download.system);
    Sightings sightings = record(download);
    if (!options_.roster.empty()) take_roster(std::move(given), sightings);
    const StoredRoster& stored = history_.roster;
    // A plain list of students cannot tell who is who in Canvas or Moodle.
    if (stored.system != history_.system()) history_.roster = {};
    if (!stored.text.empty()) {
      roster_ = parse_roster(stored.text,
                             options_.roster.empty() ? "the roster on record" : options_.roster,
                             stored.system);
    }
    if (!options_.groups.empty()) {
      if (!roster_) throw Error("--groups needs --roster");
      history_.groups = read_text(options_.groups, options_.encoding);
      parse_groups(history_.groups, options_.groups);
    }
    if (!options_.column.empty()) history_.column = options_.column;
    return sightings;
  }

  Download read_submissions(const StoredRoster& roster) {
    if (options_.submissions.empty()) return {};
    std::optional<Roster> users;
    if (roster.system == System::canvas)
      users = parse_roster(roster.text, options_.roster, roster.system);
    Download download =
        read_download(options_.submissions, store_.sources(), users ? &*users : nullptr);
    for (const std::string& stray : download.unmatched_files) {
      remarks_.push_back(stray + " belongs to no student, and was left out");
    }
    return download;
  }

  Sightings record(const Download& download) {
    if (options_.forget) {
      const std::size_t count = forget_download(history_, download);
      remarks_.push_back(count > 0
                             ? fmt::format("Removed {} from the record.", counted(count, "attempt"))
                             : "--forget changed nothing. It needs the download as it was graded, "
                               "at the same path.");
      return {};
    }
    complete_migrated_attempts(history_, download, chooser_, assignment_);
    return add_download(history_, download,
                        std::max(previous_ ? previous_->run : 0, history_.last_order()) + 1);
  }

  /// An older roster never replaces a newer one, since it may lack a grade that was entered by
  /// hand.
  void take_roster(StoredRoster given, const Sightings& sightings) {
    if (history_.system() != System::folders) given.system = history_.system();
    if (given.text.empty()) throw Error(options_.roster + " is empty");
    StoredRoster& stored = history_.roster;
    if (given.date >= stored.date || given.system != stored.system) {
      stored = std::move(given);
      return;
    }
    if (given.text == stored.text) return;
    remarks_.push_back(options_.roster +
                       " is older than the roster on record, which is used instead. To go back to "
                       "it, save it again.");
    if (given.system != System::moodle) return;
    // Only the old worksheet says when the work in an old download was handed in.
    const std::optional<Roster> old = parse_roster(given.text, options_.roster, given.system);
    ClassList list = list_class(history_, old);
    apply_worksheet(list, sightings);
  }

  std::vector<Scorer> scorers() {
    const bool ask_about_empty = history_.system() != System::folders;
    std::vector<Scorer> scorers;
    scorers.reserve(list_.students.size());
    for (const Enrolled& enrolled : list_.students) {
      scorers.emplace_back(assignment_, chooser_, enrolled, decisions_[enrolled.student.id],
                           ask_about_empty);
    }
    return scorers;
  }

  Gradebook grade(const std::vector<Scorer>& scorers, const ResultStore& store) {
    std::vector<Provenance> wanted;
    for (const Scorer& scorer : scorers)
      std::ranges::move(scorer.checks_needed(), std::back_inserter(wanted));
    CheckerOptions checking{.sources = store_.sources(),
                            .jobs = static_cast<unsigned>(options_.jobs),
                            .progress = ProgressLine()};
    if (!options_.submissions.empty()) checking.secrets = {options_.submissions};
    const GraderErrors failures = options_.check(assignment_, wanted, store, checking);
    Gradebook gradebook{
        .assignment = assignment_.name, .points = assignment_.points(), .run = run_};
    for (const Scorer& scorer : scorers) gradebook.grades.push_back(scorer.grade(store, failures));
    hold_doubtful_totals(gradebook, list_, decisions_, import_, history_);
    return gradebook;
  }

  /// Returns how many files it names.
  std::size_t write_ignored(const std::vector<Scorer>& scorers) const {
    std::string table = csv_line({"student", "id", "attempt", "file", "why"});
    std::size_t count = 0;
    for (std::size_t index = 0; index < scorers.size(); ++index) {
      const Student& student = list_.students[index].student;
      for (const Attempt* attempt : list_.students[index].attempts) {
        const auto add = [&](const std::string& file, const char* why) {
          table += csv_line({student.name, student.id, attempt->label(), file, why});
          ++count;
        };
        for (const std::string& file : attempt->ignored) add(file, "it is not an exercise");
        for (const std::string& file : scorers[index].unused_files(*attempt)) {
          add(file, scorers[index].is_candidate(*attempt, file)
                        ? "its lesson is ambiguous, and this file has not been chosen"
                        : "it is not the answer to any of these lessons");
        }
      }
    }
    write_file(store_.folder() / "ignored.csv", table);
    return count;
  }

  const GradeOptions& options_;
  const course::Assignment& assignment_;
  const AssignmentTexts texts_;
  const ResultStore store_;
  const FileChooser chooser_;
  const std::optional<Gradebook> previous_;
  History history_;
  std::optional<Roster> roster_;
  ClassList list_;
  std::map<std::string, Decisions> decisions_;
  GradeImport import_;
  std::vector<std::string> remarks_;
  unsigned run_ = 0;
};

}  // namespace

int grade_class(const course::CourseFile& course, const course::Assignment& assignment,
                const GradeOptions& options) {
  require_valid(options);
  // Counting them or leaving them out could each give wrong totals.
  if (course.self_study && std::ranges::any_of(course.lessons, course::is_private)) {
    throw Error(
        "the course file has private lessons and no assignments, so it is not clear which lessons "
        "count: list them in an assignment");
  }
  const process::FileLock lock(fs::path(options.out) / ".lock");
  GradingRun run(course, assignment, options);
  return options.student.empty() ? run.grade_all() : run.replay();
}

}  // namespace overlap::grade
