#include "book/handout.hpp"

#include <gmock/gmock.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "book/site.hpp"
#include "browser.hpp"
#include "course/assignments/course_file.hpp"

namespace overlap::book {
namespace {

namespace fs = std::filesystem;

TEST(Handout, BuildsWithItsTargetTimelinesAndNoUnreleasedSolution) {
  const process::ScratchFolder out;
  const fs::path root = fs::current_path();
  write_handout(root, out.path(), {"01_serial", "07_three_queues"}, {"01_serial"},
                course::load_lessons({&root, 1}));
  write_file(out.path() / course::manifest_file, "");

  // These lessons have no sources, so every figure has to come from its page.
  std::vector<course::LessonInfo> lessons{course::load_lesson(root, "01_serial"),
                                          course::load_lesson(root, "07_three_queues")};
  for (course::LessonInfo& lesson : lessons) lesson.root = out.path();
  const Contents contents(out.path(), lessons);
  const std::vector<Rendering> renderings = render_all(contents.pages(), contents);
  for (const Rendering& rendering : renderings) {
    EXPECT_THAT(rendering.errors, testing::IsEmpty());
    EXPECT_THAT(rendering.broken_links, testing::IsEmpty());
    EXPECT_THAT(rendering.expansion.markdown,
                testing::Not(testing::HasSubstr("`solutions/07_three_queues/exercise.cpp`, from")));
  }
  EXPECT_THAT(write_site(contents, contents.pages(), renderings, out.path()), testing::IsEmpty());

  Browser& browser = Browser::shared();
  browser.open(out.path() / "html/chapters_01_serial.html");
  EXPECT_GT(browser.count("details.solution figure.listing"), 0);
  browser.open(out.path() / "html/chapters_07_three_queues.html");
  EXPECT_EQ(browser.count("details.solution"), 0);
  EXPECT_EQ(browser.count("details.hint"), 3);
  EXPECT_GT(browser.count("svg.timeline"), 0);

  const course::LessonInfo hidden = course::load_lesson(root, "07_three_queues");
  const std::string handed = read_file(out.path() / "book/chapters/07_three_queues.md");
  const std::string starter = read_file(hidden.starter());
  int secrets = 0;
  for (const std::string& line : lines_of(read_file(hidden.solution()))) {
    if (starter.find(trim(line)) != std::string::npos) continue;
    ++secrets;
    EXPECT_EQ(handed.find(trim(line)), std::string::npos) << line;
  }
  EXPECT_GT(secrets, 0);
}

}  // namespace
}  // namespace overlap::book
