#include "grade/input/download.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <set>

#include "base/error.hpp"
#include "grade/input/submission.hpp"

namespace overlap::grade {
namespace {

/// The student that a top-level file or folder belongs to. `own_name` is the name that the student
/// gave the file, and is empty for the student's folder itself.
struct Owner {
  Student student;
  std::string own_name;
  std::uint64_t attachment = 0;  ///< Canvas numbers files in the order that they are uploaded.
};

/// Each name at one level, and whether it is a folder.
using Names = std::map<std::string, bool>;

bool matches(const std::string& name, const std::regex& pattern, std::smatch& parts) {
  // std::regex uses stack space for each character, and no file system allows a longer name.
  return name.size() < 1024 && std::regex_match(name, parts, pattern);
}

std::optional<Owner> moodle_owner(const std::string& name) {
  static const std::regex pattern(R"((.*?)_(\d+)_assignsubmission_[a-z]+_?(.*))");
  std::smatch parts;
  if (!matches(name, pattern, parts)) return std::nullopt;
  return Owner{{.id = parts[2], .name = parts[1]}, parts[3]};
}

Owner canvas_owner_from(const std::smatch& parts) {
  const std::string shown = parts[1].length() != 0 ? parts[1] : parts[3];
  return {{.id = parts[3], .name = shown, .late = parts[2].matched},
          parts[5],
          std::strtoull(parts.str(4).c_str(), nullptr, 10)};
}

/// In team_1_1001_900_a.cpp, the 1 may end a group's name. It may also be the id of a user whose
/// own name for the file starts with a number.
bool is_group_number(const Owner& as_user, const Owner& as_group, const Roster* roster) {
  if (roster != nullptr && roster->system == System::canvas) {
    const auto user = roster->members.find(as_user.student.id);
    const bool listed = user != roster->members.end();
    if (listed && holds_name(as_user.student.name, user->second.student.name)) return false;
    if (listed != roster->members.contains(as_group.student.id)) return !listed;
  }
  return as_user.student.id.size() <= 2 &&
         (as_group.attachment >= 100 || as_group.own_name.empty());
}

std::optional<Owner> canvas_owner(const std::string& name, const Roster* roster = nullptr) {
  static const std::string rest = R"(_(?:(\d+)_(.+)|(?:text|link)\.html))";
  static const std::regex named(R"((.*?)(_LATE)?_(\d+))" + rest);
  static const std::regex numbered_group(R"((.*?_\d+)(_LATE)?_([1-9]\d*))" + rest);
  static const std::regex anonymous(R"(()(LATE_)?(anon_[A-Za-z0-9]+))" + rest);
  std::smatch parts;
  if (!matches(name, anonymous, parts) && !matches(name, named, parts)) return std::nullopt;
  const Owner owner = canvas_owner_from(parts);
  if (!matches(name, numbered_group, parts)) return owner;
  const Owner group = canvas_owner_from(parts);
  const bool same_number = group.student.name == owner.student.name + '_' + owner.student.id;
  return same_number && is_group_number(owner, group, roster) ? group : owner;
}

/// Moodle's folder for a student who has one name may start with a dot, as in ". Name_41_...".
bool is_hidden(const std::string& name) {
  return is_generated(name) && (name.starts_with("._") || !moodle_owner(name));
}

std::optional<Owner> owner_of(System system, const std::string& name, bool folder,
                              const Roster* roster = nullptr) {
  if (system == System::moodle) return moodle_owner(name);
  if (system == System::canvas) return canvas_owner(name, roster);
  if (folder) return Owner{{.id = name, .name = name}};
  const std::size_t ending = std::max(archive_ending(name), source_ending(name));
  if (ending == 0 || lower_case(name).ends_with(".txt")) return std::nullopt;
  const std::string stem = name.substr(0, name.size() - ending);
  return Owner{{.id = stem, .name = stem}, name};
}

/// Whether the first numbers in a name are a date, as in ada_2027_01_04.zip, and not Canvas's ids.
bool is_dated(const std::string& name) {
  static const std::regex pattern(R"(\D*_(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(\D.*)?)");
  std::smatch parts;
  return matches(name, pattern, parts);
}

System system_of(const Names& names) {
  std::map<std::string, std::string> canvas_names;
  std::size_t canvas_files = 0;
  std::size_t moodle_names = 0;
  std::size_t others = 0;
  bool ids_are_unique = true;
  for (const auto& [name, folder] : names) {
    if (moodle_owner(name)) {
      ++moodle_names;
      continue;
    }
    const std::optional<Owner> owner = folder || is_dated(name) ? std::nullopt : canvas_owner(name);
    if (owner) {
      ++canvas_files;
      // If several names share an id, it is no user id: it may be a year, as in
      // ada_2024_01_work.zip.
      const Student& student = owner->student;
      ids_are_unique &=
          canvas_names.emplace(student.id, student.name).first->second == student.name;
    } else if (owner_of(System::folders, name, folder)) {
      ++others;
    }
  }
  // Students choose part of each name in Canvas's download, so the majority of names decides.
  if (moodle_names > canvas_files) return System::moodle;
  return canvas_files > others && ids_are_unique ? System::canvas : System::folders;
}

std::pair<std::string, std::string> split_first(const std::string& path) {
  const std::size_t slash = path.find('/');
  return {path.substr(0, slash), slash == std::string::npos ? "" : path.substr(slash + 1)};
}

/// The names directly under `prefix`.
Names names_under(const fs::path& source, const std::string& prefix) {
  Names names;
  walk(source, [&](const Entry& entry) {
    if (!entry.path.starts_with(prefix)) return entry.path + '/' == prefix;
    const auto [name, rest] = split_first(entry.path.substr(prefix.size()));
    if (!name.empty() && !is_hidden(name))
      names[name] |= entry.kind != Entry::Kind::file || !rest.empty();
    return false;
  });
  return names;
}

bool looks_like_one_students_work(const Names& names) {
  static const std::regex own(R"(lessons|\d\d_[a-z_]+|exercise.*)", std::regex::icase);
  return std::any_of(names.begin(), names.end(), [](const auto& entry) {
    std::smatch parts;
    return matches(entry.first, own, parts);
  });
}

/// Whether there are only loose files, of which no two answer the same lesson.
bool has_one_file_per_lesson(const fs::path& source, const Names& names,
                             const fs::path& source_folder) {
  for (const auto& [name, folder] : names) {
    if (folder || archive_ending(name) > 0) return false;
  }
  const Attempt all = read_submission(source, source_folder);
  std::set<std::string> lessons;
  for (const Source& file : all.sources) lessons.insert(file.lesson_line);
  return all.refusal.empty() && lessons.size() == all.sources.size() && !lessons.contains("");
}

/// Packing or unpacking a class often leaves one folder around it.
std::string wrapper_of(const fs::path& source, const Names& top, const fs::path& source_folder) {
  if (top.size() != 1 || !top.begin()->second || system_of(top) != System::folders) return "";
  std::string prefix = top.begin()->first + '/';
  const Names inner = names_under(source, prefix);
  if (system_of(inner) != System::folders) return prefix;
  const bool packed_class = !fs::is_directory(source) && inner.size() > 1 &&
                            !looks_like_one_students_work(inner) &&
                            !has_one_file_per_lesson(source, inner, source_folder);
  return packed_class ? prefix : "";
}

}  // namespace

Download read_download(const fs::path& source, const fs::path& source_folder,
                       const Roster* roster) {
  Names names = names_under(source, "");
  const std::string wrapper = wrapper_of(source, names, source_folder);
  if (!wrapper.empty()) names = names_under(source, wrapper);
  Download download{.system = system_of(names)};
  if (download.system == System::folders &&
      (names.contains("lessons") || names.contains("exercise.cpp"))) {
    throw Error(source.string() + " is one student's work: give the folder that holds the class");
  }
  std::set<std::string> unmatched_files;
  std::map<std::string, Submission> students;
  walk(source, [&](const Entry& entry) {
    if (!entry.path.starts_with(wrapper)) return entry.path + '/' == wrapper;
    const auto [name, rest] = split_first(entry.path.substr(wrapper.size()));
    const auto listed = names.find(name);
    std::optional<Owner> owner;
    if (listed != names.end()) owner = owner_of(download.system, name, listed->second, roster);
    if (!owner) {
      const bool hidden = is_hidden(name) && !leaves_its_folder(entry.path);
      if (!name.empty() || !rest.empty())
        unmatched_files.insert(plain_line(hidden ? name : entry.path));
      return false;
    }
    // Add a hash, so that two ids that differ only in unprintable bytes stay distinct.
    const Student& student = owner->student;
    std::string id = plain_line(student.id);
    if (id != student.id) id += '-' + sha256(student.id).substr(0, 6);
    Submission& work = students.try_emplace(id, source_folder).first->second;
    Attempt& attempt = work.attempt;
    attempt.name = plain_line(student.name);
    attempt.late |= student.late;
    attempt.sequence = std::max(attempt.sequence, owner->attachment);
    if (attempt.download_name.empty()) attempt.download_name = plain_line(name);
    std::string path =
        owner->own_name + (owner->own_name.empty() || rest.empty() ? "" : "/") + rest;
    if (path.empty() && entry.kind == Entry::Kind::link) path = "the folder of lessons";
    if (path.empty() && entry.kind == Entry::Kind::file) path = name;
    return work.add(path, entry);
  });
  if (students.empty()) throw Error(source.string() + " holds no student's submission");
  const std::string origin = plain_line((fs::weakly_canonical(fs::absolute(source))).native());
  for (auto& [id, work] : students) {
    Attempt& attempt = work.attempt;
    attempt.system = download.system;
    attempt.id = id;
    attempt.download = origin;
    // Moodle's download does not say what is late.
    if (download.system != System::moodle && !attempt.late) attempt.days_late = 0;
    download.attempts.push_back(work.finish());
  }
  download.unmatched_files.assign(unmatched_files.begin(), unmatched_files.end());
  return download;
}

}  // namespace overlap::grade
