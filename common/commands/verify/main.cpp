// overlap-verify test LESSON... [--only CHECK | --expand DIR]
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "course/answer.hpp"
#include "course/workspace.hpp"
#include "verify/checks.hpp"
#include "verify/expectations.hpp"

namespace overlap::verify {
namespace {

int verify_lessons(const std::vector<std::string>& names, const std::string& only) {
  const std::vector<LessonInfo> lessons = course::find_workspace().lessons();
  bool all = true;
  const auto wanted = [&](const char* check) { return only.empty() || only == check; };
  for (const std::string& name : names) {
    const LessonInfo& lesson = course::find_lesson(lessons, name);
    print_text(fmt::format("{:<31} time/bound   score\n", lesson.id));
    if (wanted("solution")) all = verify_solution(lesson) && all;
    if (wanted("starter")) all = verify_starter(lesson) && all;
    if (wanted("answers")) all = verify_answers(lesson) && all;
    if (wanted("earlier")) all = verify_earlier_solutions(lesson, lessons) && all;
    if (wanted("files")) all = verify_files(lesson) && all;
    if (wanted("export")) all = verify_export(lesson) && all;
  }
  print_text(all ? "Verified.\n" : "Not verified: see each WRONG above.\n");
  return all ? 0 : 1;
}

/// Writes each answer as FOLDER/ID/NAME.cpp, for tools that need whole files.
int expand_answers(const std::vector<std::string>& names, const std::filesystem::path& folder) {
  if (exists(folder) && !is_empty(folder)) {
    throw Error(short_path(folder) + " is not empty: give --expand a new folder");
  }
  const std::vector<LessonInfo> lessons = course::find_workspace().lessons();
  for (const std::string& name : names) {
    const LessonInfo& lesson = course::find_lesson(lessons, name);
    for (const Answer& answer : read_answers(lesson)) {
      write_file(folder / lesson.id / answer.file.filename().replace_extension(".cpp"),
                 course::expanded_source(lesson, answer.file));
    }
  }
  return 0;
}

}  // namespace
}  // namespace overlap::verify

int main(int argc, char** argv) {
  std::vector<std::string> names;
  std::string only;
  std::string folder;
  overlap::cli::Commands commands("Verifies that lessons grade as their authors expect.");
  commands.add("test", "Verify lessons")
      .option("lessons", names, "7, 07 or three_queues")
      .required()
      .option("--only", only, "Run one of the checks")
      .one_of({"solution", "starter", "answers", "earlier", "files", "export"})
      .option("--expand", folder, "Only write the answers to this folder, as whole files")
      .excludes("--only")
      .runs([&] {
        return folder.empty() ? overlap::verify::verify_lessons(names, only)
                              : overlap::verify::expand_answers(names, folder);
      });
  return commands.run(argc, argv);
}
