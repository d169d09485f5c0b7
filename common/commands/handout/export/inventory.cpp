#include "handout/export/inventory.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <regex>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/installation.hpp"
#include "base/text.hpp"
#include "book/syntax.hpp"

namespace overlap::handout {
namespace {

/// The first group of each match.
std::vector<std::string> all_matches(const std::string& text, const std::regex& pattern) {
  return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), {}};
}

/// A link to a folder counts as a file, and is not followed.
void list_files(const fs::path& folder, std::set<fs::path>& files) {
  if (!fs::is_directory(folder)) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || !entry.is_directory()) files.insert(entry.path());
  }
}

/// Takes a page out of `unknown`, with all that it names. Its links start at `folder`.
void recognize_page(const fs::path& page, const fs::path& folder, std::set<fs::path>& unknown) {
  static const std::regex path(R"(\b(book/[\w./-]*\w))");
  if (unknown.erase(page) == 0 || page.extension() != ".md") return;
  const std::string markdown = read_file(page);
  std::vector<book::Piece> whole;
  std::vector<book::Piece> open;
  try {
    whole = book::split_page(markdown);
    // A page that only an explained solution links to may explain it too.
    open = book::cut_solutions(whole, [](const std::string&) { return false; });
  } catch (const Error&) {
    return;  // Exporting the page reports its mistake.
  }
  for (const std::string& target : book::links_in(whole)) {
    const fs::path linked = page.parent_path() / target;
    if (linked.extension() != ".md") unknown.erase(linked.lexically_normal());
  }
  for (const std::string& name : all_matches(markdown, path)) {
    if (!name.ends_with(".md")) unknown.erase(checkout() / name);
  }
  for (const std::string& target : book::links_in(open)) {
    const fs::path linked = (folder / target).lexically_normal();
    recognize_page(linked, linked.parent_path(), unknown);
  }
}

void recognize_lesson(const course::LessonInfo& lesson, const fs::path& book,
                      std::set<fs::path>& unknown) {
  for (const char* name : {"lesson.json", "exercise.cpp", "starter.cpp", ".starter.cpp"}) {
    unknown.erase(lesson.folder() / name);
  }
  unknown.erase(lesson.solution());
  unknown.erase(fs::path(lesson.device.profile).lexically_normal());
  for (const auto& file : course::test_inputs(lesson)) unknown.erase(file.second);
  recognize_page(lesson.chapter(), book / "chapters", unknown);
}

}  // namespace

fs::path checkout() { return process::installation().data.lexically_normal(); }

FileList test_files(const course::LessonInfo& lesson) {
  FileList files = course::test_inputs(lesson);
  for (const auto& [path, file] : files) {
    if (!path.starts_with("tests/lessons/") && !path.starts_with("kernels/") &&
        !path.starts_with("lessons/" + lesson.id + '/')) {
      throw Error(fmt::format("{} needs {}, which an export cannot hold: move it to {}", lesson.id,
                              short_path(file), short_path(lesson.test().parent_path())));
    }
    if (!fs::is_regular_file(file)) {
      throw Error(fmt::format("{} declares {}, which is not a file", lesson.id, short_path(file)));
    }
    if (fs::exists(checkout() / path) && read_file(checkout() / path) != read_file(file)) {
      throw Error(fmt::format("the course has its own {}: rename the private one", path));
    }
  }
  return files;
}

Inventory::Inventory(const std::vector<course::LessonInfo>& lessons, const fs::path& root,
                     const std::set<std::string>& withheld) {
  if (!fs::exists(root / "CMakeLists.txt")) {
    throw Error("an export holds the course's source, so make it from a checkout");
  }
  std::vector<std::string> patterns =
      lines_of(read_file(checkout() / "common/commands/handout/course_files.txt"));
  std::erase_if(patterns, [](const std::string& line) { return line.empty() || line[0] == '#'; });

  std::set<fs::path> roots{root};
  for (const course::LessonInfo& lesson : lessons) roots.insert(lesson.root);
  for (const fs::path& top : roots) {
    for (const char* folder :
         {".devcontainer", "book", "common", "kernels", "lessons", "solutions", "tests/lessons"}) {
      list_files(top / folder, unknown);
    }
  }
  std::set<fs::path> candidates = unknown;
  for (const std::string& pattern : patterns) {
    if (fs::exists(root / pattern)) candidates.insert(root / pattern);
  }
  for (const fs::path& file : candidates) {
    const std::string path = file.lexically_relative(root);
    const auto found = std::find_if(patterns.begin(), patterns.end(), [&](const auto& pattern) {
      return fnmatch(pattern.c_str() + (pattern[0] == '!' ? 1 : 0), path.c_str(), 0) == 0;
    });
    if (found == patterns.end() || fs::is_symlink(file)) continue;
    if (!found->starts_with('!')) {
      if (path.starts_with("book/")) {
        recognize_page(file, file.parent_path(), unknown);
      } else {
        framework[path] = file;
      }
    }
    unknown.erase(file);
  }
  for (const course::LessonInfo& lesson : lessons) {
    // recognize_page follows the links only of a page that is still unknown.
    if (withheld.contains(lesson.id)) unknown.erase(lesson.chapter());
    recognize_lesson(lesson, root / "book", unknown);
  }
}

void print_left_out(const Inventory& inventory) {
  for (const fs::path& file : inventory.unknown) {
    fmt::print("Left out {}\n", printable(short_path(file)));
  }
  if (inventory.unknown.empty()) return;
  fmt::print(
      "An export holds only the files that it knows. To add a file, list it under \"data\" in its\n"
      "lesson's lesson.json. To add a page of the book, link to it from a chapter.\n");
}

}  // namespace overlap::handout
