#include "grade/input/class_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"

namespace overlap::grade {
namespace {

std::string sorted_words(const std::string& name) {
  std::vector<std::string> words = words_of(name);
  std::sort(words.begin(), words.end());
  return fmt::format("{}", fmt::join(words, " "));
}

/// "Ada King" gives adaking and kingada, which is how Canvas writes it.
std::set<std::string> spellings_of(const std::string& name) {
  std::set<std::string> spellings;
  std::vector<std::string> words = words_of(name);
  for (std::size_t turn = 0; turn < words.size(); ++turn) {
    spellings.insert(fmt::format("{}", fmt::join(words, "")));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  return spellings;
}

bool is_anonymous(const Attempt& attempt) {
  return attempt.system == System::canvas && attempt.id.starts_with("anon_");
}

/// Gives each attempt to its student, or to each member of its group.
class Matcher {
 public:
  Matcher(History& history, const std::optional<Roster>& roster)
      : history_(history), roster_(roster) {
    if (!roster) return;
    std::map<std::string, std::string> groups;
    if (!history.groups.empty()) groups = parse_groups(history.groups, "the list of groups");
    for (const auto& [id, member] : roster->members) {
      Enrolled& enrolled = students_[id] = {member.student, &member, member.group};
      for (const std::string& login : member.logins) {
        if (groups.contains(login)) enrolled.group = groups.at(login);
      }
      if (!enrolled.group.empty()) by_group_[letters_of(enrolled.group)].push_back(&enrolled);
      index(enrolled, member.logins);
    }
  }

  ClassList list() {
    const bool names_revealed = std::ranges::any_of(history_.attempts, [](const Attempt& attempt) {
      return attempt.system == System::canvas && !is_anonymous(attempt);
    });
    // The system's attempts come first, since without a roster they say who is in the class.
    for (const bool folders : {false, true}) {
      for (Attempt& attempt : history_.attempts) {
        if ((attempt.system == System::folders) != folders) continue;
        if (is_anonymous(attempt) && names_revealed) {
          remarks_.insert("The anonymous attempts are left out, now that a download has names.");
        } else {
          place(attempt);
        }
      }
    }
    ClassList list{.remarks = {remarks_.begin(), remarks_.end()},
                   .roster_fits = !roster_ || matched_ > 0 || history_.attempts.empty()};
    for (auto& [id, enrolled] : students_) {
      std::sort(enrolled.attempts.begin(), enrolled.attempts.end());
      add_doubts(enrolled, list.roster_fits);
      use_folder_name_as_id(enrolled);
      list.students.push_back(std::move(enrolled));
    }
    std::stable_sort(list.students.begin(), list.students.end(), [](const auto& a, const auto& b) {
      return lower_case(a.student.name) < lower_case(b.student.name);
    });
    return list;
  }

 private:
  using Students = std::vector<Enrolled*>;

  void index(Enrolled& enrolled, const std::vector<std::string>& logins) {
    for (const std::string& login : logins) by_login_[lower_case(login)].insert(&enrolled);
    for (const std::string& name : spellings_of(enrolled.student.name)) {
      by_name_[name].insert(&enrolled);
    }
    // Logins and initials are left out. Otherwise ada-1 or Ada A. King would hide the login in
    // lab-1-ada or lab-a-king.
    if (enrolled.student.name == enrolled.student.id) return;
    const std::vector<std::string> words = words_of(enrolled.student.name);
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (words[at].size() > 1) adjacent_words_.emplace(words[at], words[(at + 1) % words.size()]);
    }
  }

  /// Whether the text is cut within a student's name, as between Smith and Jones.
  [[nodiscard]] bool splits_a_name(std::string_view text, std::size_t at) const {
    const std::vector<std::string> before = words_of(text.substr(0, at));
    const std::vector<std::string> after = words_of(text.substr(at));
    return !before.empty() && !after.empty() && adjacent_words_.contains({before.back(), after[0]});
  }

  /// Downloads drop symbols from a name. If groups differ only in those, `whole_name` decides.
  [[nodiscard]] Students group_called(const std::string& name,
                                      const std::string& whole_name) const {
    const auto found = by_group_.find(letters_of(name));
    if (found == by_group_.end()) return {};
    Students members = found->second;
    const auto outside = [](const std::string& group) {
      return [=](const Enrolled* member) { return lower_case(member->group) != lower_case(group); };
    };
    if (std::ranges::any_of(members, outside(members[0]->group))) {
      std::erase_if(members, outside(whole_name));
    }
    return members;
  }

  Students owners_of_folder(Attempt& attempt) {
    const std::string& folder = attempt.id;
    // A git classroom names each clone ASSIGNMENT-LOGIN, or ASSIGNMENT-TEAM.
    // Once it has matched, shorter endings are not tried: if mary-li leaves, li gets nothing.
    const std::size_t end = attempt.owners.empty() ? folder.size() : attempt.matched_from + 1;
    for (std::size_t at = 0; at < std::min(end, folder.size()); ++at) {
      if (at > 0 && (folder[at - 1] != '-' || splits_a_name(folder, at))) continue;
      const std::string name = lower_case(folder.substr(at));
      // The 2 in "Ada King-2" numbers a copy, and is neither user 2 nor group 2.
      const bool copy_number = name.size() < std::min<std::size_t>(folder.size(), 3);
      Students owners = copy_number ? Students{} : group_called(name, name);
      const auto login = by_login_.find(name);
      if (login != by_login_.end() && login->second.size() == 1 &&
          (!copy_number || system_ == System::folders)) {
        owners = {*login->second.begin()};
      }
      if (owners.empty()) continue;
      attempt.matched_from = at;
      return owners;
    }
    std::set<Enrolled*> namesakes;
    for (const std::string& name : spellings_of(folder)) {
      const auto found = by_name_.find(name);
      if (found != by_name_.end()) namesakes.insert(found->second.begin(), found->second.end());
    }
    // A namesake who joins the class may have sent the work before the roster listed them.
    if (namesakes.size() > 1) attempt.owners.clear();
    if (namesakes.size() != 1) return {};
    attempt.matched_from = 0;
    return {*namesakes.begin()};
  }

  Students owners_in_moodle(const Attempt& attempt, Enrolled* numbered) {
    // Since Moodle 4.1 a group's folder has the group's number, which a participant may have too.
    if (Students group = group_called(attempt.name, attempt.name); !group.empty()) return group;
    if (numbered == nullptr || numbered->member == nullptr) return {};
    const std::string& identifier = numbered->member->row[0];
    if (letters_of(attempt.name + attempt.id) == letters_of(identifier)) {
      return {numbered};
    }
    return holds_name(attempt.name, numbered->student.name) ? Students{numbered} : Students{};
  }

  /// Canvas gives a group's work the name of the group, and the id of one member.
  Students owners_in_canvas(const Attempt& attempt, Enrolled* numbered) {
    const bool listed = numbered != nullptr && numbered->member != nullptr;
    Students owners = group_called(attempt.name, listed ? numbered->group : "");
    const bool in_group = std::ranges::count(owners, numbered) > 0;
    if (listed) ++canvas_attempts_;
    if (listed && !in_group && holds_name(attempt.name, numbered->student.name)) {
      numbered->graded_as_group = false;
      return {numbered};
    }
    // When a whole group has left the class, another one with a similar name may remain.
    const auto had_it = [&](const Enrolled* owner) {
      return std::ranges::count(attempt.owners, owner->student.id) > 0;
    };
    if (!listed && !attempt.owners.empty() && std::ranges::none_of(owners, had_it)) return {};
    for (Enrolled* owner : owners) owner->graded_as_group = true;
    // The member has left the group since, or the groups are not known.
    if (listed && !in_group) {
      ++under_other_names_;
      owners.push_back(numbered);
    }
    return owners;
  }

  Students owners_of(Attempt& attempt) {
    if (attempt.system == System::folders) return owners_of_folder(attempt);
    const auto found = students_.find(attempt.id);
    Enrolled* numbered = found == students_.end() ? nullptr : &found->second;
    return attempt.system == System::moodle ? owners_in_moodle(attempt, numbered)
                                            : owners_in_canvas(attempt, numbered);
  }

  void place(Attempt& attempt) {
    Students owners = owners_of(attempt);
    if (owners.empty() && roster_) {
      for (const std::string& id : attempt.owners) {
        if (roster_->members.contains(id)) owners.push_back(&students_.at(id));
      }
    }
    for (Enrolled* owner : owners) {
      for (const Attempt* other : owner->attempts) {
        if (attempt.system == System::folders && other->order == attempt.order &&
            other->id != attempt.id && other->download == attempt.download &&
            !other->download.empty()) {
          throw Error(fmt::format("{} and {} both match {} on the roster: rename or remove one",
                                  other->id, attempt.id, owner->student.id));
        }
      }
      owner->attempts.push_back(&attempt);
    }
    if (owners.empty()) return place_unlisted(attempt);
    if (owners[0]->member == nullptr) return;
    ++matched_;
    attempt.owners.clear();
    for (const Enrolled* owner : owners) attempt.owners.push_back(owner->student.id);
  }

  void place_unlisted(Attempt& attempt) {
    const bool id_taken = roster_ && roster_->members.contains(attempt.id);
    if (!attempt.owners.empty() && roster_ && !id_taken) {
      remarks_.insert(attempt.name + " is no longer on the roster, and is left out");
      return;
    }
    const std::string id = id_taken ? attempt.name + '-' + attempt.id : attempt.id;
    Enrolled& enrolled = students_[id];
    enrolled.student = {id, attempt.name};
    enrolled.attempts.push_back(&attempt);
    if (!roster_ && attempt.system != System::folders) return index(enrolled, {id});
    if (!roster_ && system_ == System::folders) return;
    remarks_.insert(id + " is not on the roster, and is only in grades.csv");
    // A user id of Canvas's is certain. Any other name may stand for someone who is on the roster.
    if (attempt.system == System::canvas && !is_anonymous(attempt)) return;
    if (unmatched_name_.empty()) unmatched_name_ = attempt.name;
    if (system_ != System::folders && enrolled.doubts.empty()) {
      enrolled.doubts.emplace_back(
          attempt.system == System::folders
              ? "it matches no student, so its grade cannot be uploaded: rename it to their id"
              : "it matches nobody on the roster, so its grade cannot be uploaded");
    }
  }

  void add_doubts(Enrolled& enrolled, bool roster_fits) const {
    if (!roster_fits) {
      enrolled.doubts = {
          "no submission matches the roster: both must come from one assignment, and an anonymous "
          "one must be downloaded again once the names are shown"};
    } else if (enrolled.attempts.empty() && !unmatched_name_.empty()) {
      enrolled.doubts.push_back("no work was found, but the work of " + unmatched_name_ +
                                " matches nobody on the roster and may be theirs");
    } else if (enrolled.attempts.empty() &&
               2 * under_other_names_ >= std::max(canvas_attempts_, 1U)) {
      enrolled.doubts.emplace_back(
          "the download has the names of groups, and this student may be in one: give --groups");
    }
  }

  /// With a plain roster, a student's id is the name of their first folder.
  void use_folder_name_as_id(Enrolled& enrolled) const {
    if (system_ != System::folders || enrolled.attempts.empty() || !enrolled.group.empty()) return;
    enrolled.student.id = enrolled.attempts[0]->id;
  }

  History& history_;
  const std::optional<Roster>& roster_;
  System system_ = history_.system();
  std::map<std::string, Enrolled> students_;
  std::map<std::string, std::set<Enrolled*>> by_login_;
  std::map<std::string, std::set<Enrolled*>> by_name_;
  std::map<std::string, Students> by_group_;
  std::set<std::pair<std::string, std::string>> adjacent_words_;  ///< In the students' names.
  std::set<std::string> remarks_;
  std::string unmatched_name_;  ///< The name on an attempt that could be anyone's.
  unsigned matched_ = 0;
  unsigned canvas_attempts_ = 0;
  unsigned under_other_names_ = 0;  ///< Canvas attempts whose name is not their user's.
};

}  // namespace

ClassList list_class(History& history, const std::optional<Roster>& roster) {
  return Matcher(history, roster).list();
}

StudentFinder::StudentFinder(const std::vector<Enrolled>& students) {
  const auto add = [](Index& index, const std::string& key, const Enrolled& enrolled) {
    if (key.empty()) return;
    // The text may be copied from grades.csv, apostrophe and all.
    for (const std::string& text : {key, csv::spreadsheet_text(key)}) {
      std::vector<const Enrolled*>& found = index[text];
      if (found.empty() || found.back() != &enrolled) found.push_back(&enrolled);
    }
  };
  for (const Enrolled& enrolled : students) {
    add(by_id_, enrolled.student.id, enrolled);
    add(by_name_, enrolled.student.name, enrolled);
    add(by_words_, sorted_words(enrolled.student.name), enrolled);
    add(by_group_, enrolled.group, enrolled);
    add(by_group_, letters_of(enrolled.group), enrolled);
    if (enrolled.member != nullptr) add(by_folder_, enrolled.member->student.id, enrolled);
    for (const Attempt* attempt : enrolled.attempts) {
      if (attempt->system == System::folders) add(by_folder_, attempt->id, enrolled);
    }
  }
}

std::vector<const Enrolled*> StudentFinder::find(const std::string& name) const {
  std::vector<std::pair<const Index*, std::string>> searches{
      {&by_id_, name},     {&by_name_, name},
      {&by_folder_, name}, {&by_words_, sorted_words(name)},
      {&by_group_, name},  {&by_group_, letters_of(name)}};
  // Without a roster, the only names are those in Canvas's download, such as kingada.
  for (const std::string& spelling : spellings_of(name))
    searches.emplace_back(&by_words_, spelling);
  for (const auto& [index, key] : searches) {
    const auto found = index->find(key);
    if (found == index->end()) continue;
    if (found->second.size() == 1 || index == &by_group_ || index == &by_folder_)
      return found->second;
    throw Error(fmt::format("several students are called '{}': use the id column of grades.csv",
                            plain_line(name)));
  }
  return {};
}

std::vector<const Enrolled*> StudentFinder::require(const std::string& name) const {
  std::vector<const Enrolled*> found = find(name);
  if (!found.empty()) return found;
  throw Error(
      fmt::format("no student in the class is called '{}': use the id column of grades.csv, or "
                  "remove the entry if they have left the class",
                  plain_line(name)));
}

}  // namespace overlap::grade
