#include "handout/export/inventory.hpp"

#include "book/handout.hpp"
#include "handout/export/variant.hpp"
#include "support/small_course.hpp"

namespace overlap::handout {
namespace {

class Inventories : public SmallCourse {
 protected:
  Inventories() { put("course/CMakeLists.txt", ""); }

  course::LessonInfo declaring(const std::string& data) {
    put("course/lessons/01_first/lesson.json",
        R"({"format": 1, "title": "", "part": "", "task": "", "hints": [],
            "criteria": [{"name": "overlap", "points": 10}], "data": [)" +
            data + "]}");
    return course::load_lesson(at("course"), "01_first");
  }
};

TEST_F(Inventories, AStrayFileInAnyFolderIsUnknown) {
  std::set<fs::path> strays;
  for (const std::string path :
       {".devcontainer/token", "book/guide/exam.md", "book/chapters/notes.md",
        "book/theme/answers.pdf", "common/answer.cpp", "common/judge/notes.txt",
        "common/lab/job.cpp.orig", "kernels/exam.cl", "lessons/01_first/notes.md",
        "lessons/01_first/solution.zip", "solutions/01_first/marking.pdf",
        "tests/lessons/notes.hpp", "tests/lessons/01_first/key.csv"}) {
    strays.insert(put("course/" + path, ""));
  }
  put("course/common/lab/job.cpp", "");
  put("course/common/commands/bench/pipelines.cpp", "");
  fs::create_symlink(at("course/solutions/01_first/marking.pdf"), at("course/common/lab/link.hpp"));
  strays.insert(at("course/common/lab/link.hpp"));
  const Inventory inventory(course().lessons, at("course"));
  EXPECT_EQ(inventory.unknown, strays);
  EXPECT_THAT(inventory.framework,
              ElementsAre(testing::Key("CMakeLists.txt"), testing::Key("common/lab/job.cpp")));
}

TEST_F(Inventories, TheBookHasOnlyListedAndLinkedPages) {
  put("course/book/index.md", "# Front\n\nRead [the rules](guide/our%20rules.md).\n");
  put("course/book/guide/our rules.md", "# Rules\n\n![A plan](a%20plan.svg)\n");
  put("course/book/guide/a plan.svg", "<svg/>");
  put("course/book/guide/exam.md", "A note without a title.\n");
  put("course/book/theme/book.css", "");
  put("course/book/theme/answers.pdf", "");
  put("course/book/Doxyfile", "");
  const std::vector<course::LessonInfo> lessons = course().lessons;
  book::write_handout(at("course"), at("out"), {}, {}, lessons,
                      Inventory(lessons, at("course")).unknown);
  std::set<std::string> written;
  walk(at("out/book"), [&](const Entry& entry) {
    if (entry.kind == Entry::Kind::file) written.insert(entry.path);
    return true;
  });
  EXPECT_THAT(written, ElementsAre("Doxyfile", "guide/a plan.svg", "guide/our rules.md", "index.md",
                                   "theme/book.css"));
}

TEST_F(Inventories, APageThatOnlyAWithheldLessonLinksToIsLeftOut) {
  put("course/book/chapters/01_first.md", "# Exam\n\nRead [the problem](../guide/problem.md).\n");
  const fs::path page = put("course/book/guide/problem.md", "# The problem\n");
  EXPECT_THAT(Inventory(course().lessons, at("course")).unknown, IsEmpty());
  EXPECT_THAT(Inventory(course().lessons, at("course"), {"01_first"}).unknown, ElementsAre(page));
}

TEST_F(Inventories, ATestBringsItsHeadersKernelsAndDeclaredData) {
  put("course/tests/lessons/01_first.cpp", "#include \"limits.hpp\"\n#include \"judge/blur.hpp\"");
  put("course/tests/lessons/limits.hpp", R"(kernels = {"count","merge"};)");
  for (const std::string name : {"count", "merge", "later"})
    put("course/kernels/" + name + ".cl", "");
  put("course/lessons/01_first/table.csv", "");
  using testing::Key;
  EXPECT_THAT(test_files(declaring(R"("lessons/01_first/table.csv")")),
              ElementsAre(Key("kernels/count.cl"), Key("kernels/merge.cl"),
                          Key("lessons/01_first/table.csv"), Key("tests/lessons/01_first.cpp"),
                          Key("tests/lessons/limits.hpp")));

  put("course/solutions/01_first/exercise.cpp", "");
  const Files variant = variant_files(course().lessons[0], "50_exam");
  EXPECT_THAT(variant.at("tests/lessons/50_exam.cpp").bytes, HasSubstr("\"50_exam_limits.hpp\""));
  EXPECT_TRUE(variant.contains("tests/lessons/50_exam_limits.hpp"));
  EXPECT_TRUE(variant.contains("lessons/50_exam/table.csv"));
}

TEST_F(Inventories, DataThatAnExportCannotHoldIsRefused) {
  const auto exporting = [&](const std::string& path) {
    return error_of([&] { test_files(declaring('"' + path + '"')); });
  };
  EXPECT_THAT(exporting("lessons/01_first/missing.csv"), HasSubstr("not a file"));
  for (const char* path : {"../course.json", "/etc/passwd", "tests/lessons/../../solutions/x"}) {
    EXPECT_THAT(exporting(path), HasSubstr("cannot hold")) << path;
  }
}

TEST_F(Inventories, EveryLessonOfTheCourseHasAVariant) {
  const std::vector<course::LessonInfo> lessons = course::load_lessons(std::vector{checkout()});
  ASSERT_GE(lessons.size(), 32);
  for (const course::LessonInfo& original : lessons) {
    for (const auto& [path, file] : variant_files(original, "90_exam")) {
      EXPECT_THAT(path, HasSubstr("90_exam"));
      put(original.id + '/' + path, file.bytes);
    }
    const course::LessonInfo variant = course::load_lesson(at(original.id), "90_exam");
    EXPECT_EQ(course::lesson_marker(read_file(variant.starter())), "90_exam");
    EXPECT_EQ(course::lesson_marker(read_file(variant.solution())), "90_exam");
    EXPECT_EQ(test_files(variant).size(), test_files(original).size()) << original.id;
  }
}

}  // namespace
}  // namespace overlap::handout
