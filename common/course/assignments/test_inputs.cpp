#include "course/assignments/test_inputs.hpp"

#include <regex>

#include "base/files.hpp"
#include "base/process/installation.hpp"

namespace overlap::course {
namespace {

namespace fs = std::filesystem;

void add_source(const LessonInfo& lesson, const fs::path& file, FileList& files) {
  static const std::regex include(R"re(#\s*include\s*"([^"\n]+)")re");
  static const std::regex quoted_word(R"re("(\w+)(?="))re");
  if (!files.emplace(file.lexically_relative(lesson.root), file).second) return;
  const std::string text = read_file(file);
  for (std::sregex_iterator name(text.begin(), text.end(), include), end; name != end; ++name) {
    // The compiler looks beside the including file, and then beside the test.
    for (const fs::path& folder : {file.parent_path(), lesson.test().parent_path()}) {
      const fs::path header = (folder / name->str(1)).lexically_normal();
      if (fs::is_regular_file(header)) add_source(lesson, header, files);
    }
  }
  for (std::sregex_iterator word(text.begin(), text.end(), quoted_word), end; word != end; ++word) {
    const std::string kernel = "kernels/" + word->str(1) + ".cl";
    for (const fs::path& root : {lesson.root, process::installation().data.lexically_normal()}) {
      if (fs::exists(root / kernel)) files.emplace(kernel, root / kernel);
    }
  }
}

}  // namespace

FileList test_inputs(const LessonInfo& lesson) {
  FileList files;
  add_source(lesson, lesson.test(), files);
  for (const std::string& path : lesson.data) files[path] = lesson.root / path;
  return files;
}

FileList result_inputs(const LessonInfo& lesson) {
  FileList files = test_inputs(lesson);
  for (const fs::path& folder : {lesson.test().replace_extension(), lesson.root / "kernels"}) {
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, missing)) {
      if (!entry.is_regular_file(missing)) continue;
      files.emplace(entry.path().lexically_relative(lesson.root), entry.path());
    }
  }
  return files;
}

}  // namespace overlap::course
