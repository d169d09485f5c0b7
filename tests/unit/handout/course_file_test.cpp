#include "course/check.hpp"
#include "support/small_course.hpp"

namespace overlap::handout {
namespace {

using CourseFiles = SmallCourse;

TEST_F(CourseFiles, WithoutAssignmentsEveryLessonCounts) {
  EXPECT_EQ(course(R"({"format": 1})").assignment("").points(), 30);
}

TEST_F(CourseFiles, APrivateLessonIsLeftOutUntilItIsAssigned) {
  put("own/lessons/51_exam/lesson.json", read_file(at("course/lessons/01_first/lesson.json")));
  put("own/tests/lessons/51_exam.cpp", "");
  const course::CourseFile file = course(R"({"format": 1, "private_lessons": "./own/"})");
  EXPECT_EQ(file.lessons.size(), 4);
  EXPECT_EQ(file.assignment("").tasks.size(), 3);
}

TEST_F(CourseFiles, TheNearestSettingWins) {
  const course::CourseFile file =
      course(R"({"format": 1, "seed": 5, "released": ["a", "tenth"], "assignments": [
    {"name": "a", "lessons": ["01"]},
    {"name": "b", "seed": 6, "lessons": [2, {"lesson": "tenth", "points": 2.5, "seed": 7,
                                             "profile": "half_lanes", "parameters": {"chunks": 8}}]}]})");
  EXPECT_EQ(file.assignment("a").tasks[0].seed, 5);
  const course::Assignment& second = file.assignment("b");
  EXPECT_EQ(second.points(), 12.5);
  EXPECT_EQ(second.tasks[0].seed, 6);
  EXPECT_EQ(second.tasks[1].seed, 7);
  EXPECT_EQ(second.tasks[1].lesson.device.text(), "sim:half_lanes");
  EXPECT_EQ(second.tasks[1].lesson.parameters.at("chunks"), 8);
  EXPECT_THAT(file.released, ElementsAre("01_first", "10_tenth"));
  EXPECT_THAT(error_of([&] { return file.assignment(""); }), HasSubstr("one of a, b"));
}

TEST_F(CourseFiles, AReleasedNumberIsALessonEvenIfAnAssignmentHasThatName) {
  EXPECT_THAT(
      course(R"({"format": 1, "released": [1], "assignments": [{"name": "1", "lessons": [1, 2]}]})")
          .released,
      ElementsAre("01_first"));
}

TEST_F(CourseFiles, NotepadsMarkAndLineEndingsChangeNothing) {
  EXPECT_EQ(course("\xEF\xBB\xBF{\r\n\"format\": 1,\r\n\"seed\": 9\r\n}\r\n")
                .assignment("")
                .tasks[0]
                .seed,
            9);
  EXPECT_EQ(course(utf16(u"{\"format\": 1, \"seed\": 9}")).assignment("").tasks[0].seed, 9);
}

TEST_F(CourseFiles, GradingNeverDefaultsToTheSeedThatStudentsPractiseWith) {
  EXPECT_NE(course().assignment("").tasks[0].seed, course::CheckOptions{}.seed);
}

TEST_F(CourseFiles, AFaultIsNamed) {
  const auto with_lessons = [](const std::string& lessons) {
    return R"({"format": 1, "assignments": [{"name": "a", "lessons": )" + lessons + "}]}";
  };
  const std::map<std::string, std::string> faults{
      {R"({"format": 2})", "update overlap"},
      {R"({"format": 1, "relased": []})", "unknown key \"relased\""},
      {R"({"format": 1, "seed": 1, "seed": 2})", "given twice"},
      {with_lessons(R"([{"lesson": 1, "point": 1}])"), "unknown key"},
      {R"({"format": 1, "seed": -1})", "whole number"},
      {R"({"format": 1, "private_lessons": "nowhere"})", "holds no lessons"},
      {"{\"format\": 1,\n}", "line 2"},
      {"{\"format\": 1, \"released\": [\"\xDC"
       "bung\"]}",
       "not UTF-8"},
      {with_lessons("[3]"), "unknown lesson '3'"},
      {with_lessons("[1, 1]"), "assigned twice"},
      {with_lessons("[]"), "no lesson with points"},
      {with_lessons("1"), "must be a list"},
      {with_lessons(R"([{"lesson": 1, "points": -1}])"),
       "lessons[0].points\" must be a number from 0"},
      {with_lessons(R"([{"lesson": 1, "profile": "fast"}])"), "unknown profile"}};
  for (const auto& fault : faults) {
    EXPECT_THAT(error_of([&] { course(fault.first); }),
                AllOf(HasSubstr("course.json"), HasSubstr(fault.second)));
  }
}

}  // namespace
}  // namespace overlap::handout
