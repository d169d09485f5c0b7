#include "grade/input/submission.hpp"
#include "grade/input/download.hpp"
#include "grade/input/file_choice.hpp"
#include "support/small_course.hpp"

namespace overlap::grade {
namespace {

const std::string first = exercise("01_first");
const std::string second = exercise("02_second");

class Submissions : public SmallCourse {
 protected:
  struct ByStudent : Download {
    std::map<std::string, Attempt> submissions;
  };

  ByStudent download(const std::string& name) {
    ByStudent found{read_download(at(name), at("spool"))};
    for (const Attempt& attempt : found.attempts) found.submissions[attempt.id] = attempt;
    return found;
  }

  /// The marks for the assignment's two lessons.
  std::vector<LessonGrade> attempts(const Attempt& attempt) {
    EXPECT_EQ(attempt.refusal, "");
    const course::CourseFile file = course();
    const FileChooser chooser(file.lessons, file.assignments[0], at("spool"));
    const std::vector<course::Task>& tasks = file.assignments[0].tasks;
    return {chooser.answer(tasks[0], attempt).mark, chooser.answer(tasks[1], attempt).mark};
  }

  std::vector<LessonGrade> attempts(const Files& files) {
    return attempts(read_submission(put("one.zip", zipped(files)), at("spool")));
  }

  void expect_both(const std::vector<LessonGrade>& found) {
    EXPECT_EQ(found[0].provenance.source, sha256(first)) << found[0].detail;
    EXPECT_EQ(found[1].provenance.source, sha256(second)) << found[1].detail;
  }
};

TEST_F(Submissions, UntidyOnesGiveTheSameFilesAsACleanOne) {
  const std::string windows =
      "\xEF\xBB\xBF// lesson: 01_first\r\nvoid exercise() {\r\n  mine();\r\n}\r\n";
  const Files clean{{"lessons/01_first/exercise.cpp", {first}},
                    {"lessons/02_second/exercise.cpp", {second}}};
  Files clone = clean;
  for (const char* path : {"solutions/01_first/exercise.cpp", "tests/answers/01_first/late.cpp",
                           "build/cache/exercise/source.cpp", ".overlap/backups/01_first.cpp",
                           "common/lab/main.cpp", "lessons/01_first/.starter.cpp"}) {
    clone[path] = {exercise("01_first", "other();")};
  }
  for (const Files& files : std::vector<Files>{
           clean,
           clone,
           {{"a.cpp", {windows}}, {"b.cpp", {second}}},
           {{"a.cpp", {utf16({first.begin(), first.end()})}}, {"b.cpp", {second}}},
           {{"my work/week 1/Exercise.CPP", {first}}, {"exercise-1.cpp", {second}}},
           {{"exercise.cpp.txt", {first}},
            {"exercise (10).cpp", {second}},
            {"notes.txt", {"my exercise"}}},
           {{"hw.ZIP", {zipped({{"inner.zip", {zipped(clone)}}})}}},
           {{"hw\\a.cpp", {first}}, {"copy of a.cpp", {windows}}, {"b.cpp", {second}}},
           {{"a.cpp", {first}}, {"b.cpp", {second}}, {"__MACOSX/._a.cpp", {std::string(9, '\0')}}},
           {{"a.cpp", {first}},
            {"b.cpp", {second}},
            {"old.cpp", {exercise("01_first", "todo();")}}}}) {
    SCOPED_TRACE(files.begin()->first);
    expect_both(attempts(files));
  }
}

TEST_F(Submissions, AnUneditedStarterOfVersion020IsNotAnAttempt) {
  const fs::path sources = fs::path(__FILE__).replace_filename("written_by_0.2.0/sources");
  const std::string old =
      read_file(sources / "571ada057edf5eeb7529cb0d9308e7b74d98b118a70bd7dda36ba8fe401c0761.cpp");
  fs::rename(at("course/lessons/01_first"), at("course/lessons/01_serial"));
  put("course/tests/lessons/01_serial.cpp", "");
  const std::string edited = old + "void mine();\n";
  const Files files{
      {"old.cpp", {old}}, {"signed.cpp", {"// By Ada\n" + old}}, {"new.cpp", {edited}}};
  EXPECT_EQ(attempts(files)[0].file, "new.cpp");
}

TEST_F(Submissions, CommentsAndLayoutDoNotChangeAStartersCode) {
  put("course/lessons/01_first/.starter.cpp", "#include <a>\nvoid f() { g(\"// x\"); }\n");
  course::LessonInfo lesson = course().lessons[0];
  const auto is_starter = [&](const std::string& text) {
    return course::StarterCode(lesson).matches(text);
  };
  EXPECT_TRUE(is_starter("/* Ada's */\n#include <a>  // Why?\nvoid f() {\n  g(\"// x\");\n}"));
  EXPECT_FALSE(is_starter("#include <a>\nvoid f() { g(\"// y\"); }\n"));
  EXPECT_FALSE(is_starter("#include <a>\nvoid f() { /* g(\"// x\"); */ }\n"));
  const fs::path old = fs::path(__FILE__).replace_filename("written_by_0.2.0/starter_27.txt");
  EXPECT_FALSE(is_starter(read_file(old))) << "it may be an answer to another lesson";
  fs::rename(lesson.folder(), at("course/lessons/27_broken_timeline"));
  lesson.id = "27_broken_timeline";
  EXPECT_TRUE(is_starter("// By Ada King\n" + read_file(old)));
}

TEST_F(Submissions, AKernelsDeclarationInARawStringIsCode) {
  const auto program = [](const std::string& range, const std::string& comment) {
    return "auto source = R\"cl(\n// overlap reads in: " + range + "\n)cl\"; // " + comment + '\n';
  };
  put("course/lessons/01_first/.starter.cpp", program("0 .. 4", "TODO"));
  const course::StarterCode starter(course().lessons[0]);
  EXPECT_TRUE(starter.matches(program("0 .. 4", "Ada's")));
  EXPECT_FALSE(starter.matches(program("0 .. 8", "TODO")));
}

TEST_F(Submissions, APathNamesTheLessonOfAFileWithoutItsLine) {
  const std::vector<LessonGrade> found =
      attempts({{"Lesson 1/exercise.cpp", {"a"}}, {"02-second.cpp", {"void exercise();"}}});
  EXPECT_EQ(found[0].file, "Lesson 1/exercise.cpp");
  EXPECT_EQ(found[1].file, "02-second.cpp");
}

TEST_F(Submissions, TwoAttemptsAreBothNamed) {
  const std::vector<LessonGrade> found =
      attempts({{"exercise.cpp", {first}},
                {"exercise-1.cpp", {exercise("01_first", "other();")}},
                {"b.cpp", {second}}});
  EXPECT_EQ(found[0].provenance.source, "");
  EXPECT_THAT(found[0].detail, HasSubstr("exercise-1.cpp or exercise.cpp"));
  EXPECT_EQ(found[1].file, "b.cpp");
}

TEST_F(Submissions, AFileOfEitherLessonIsNeverGuessed) {
  for (const Files& files :
       {Files{{"02_second/exercise.cpp", {first}}}, Files{{"exercise.cpp", {"x"}}}}) {
    for (const LessonGrade& choice : attempts(files)) {
      EXPECT_EQ(choice.provenance.source, "");
      EXPECT_THAT(choice.detail, HasSubstr(files.begin()->first));
    }
  }
}

TEST_F(Submissions, ACopyInTheNextLessonDoesNotMakeTheOriginalAmbiguous) {
  const std::vector<LessonGrade> found =
      attempts({{"01_first/exercise.cpp", {first}},
                {"10_tenth/exercise.cpp", {exercise("01_first", "more();")}}});
  EXPECT_EQ(found[0].provenance.source, sha256(first));
  EXPECT_EQ(found[1].provenance.source + found[1].detail, "") << "it is missing, not ambiguous";
}

TEST_F(Submissions, ABadArchiveRefusesThatStudentAlone) {
  put("class/good/a.cpp", first);
  put("class/good/b.cpp", second);
  put("class/climbs.zip", zipped({{"a.cpp", {first}}, {"../../escaped.cpp", {first}}}));
  put("class/absolute.zip", zipped({{at("escaped.cpp"), {first}}}));
  put("class/cut.zip", zipped({{"a.cpp", {first}}}).substr(0, 50));
  put("class/lies.zip", zipped({{"a.cpp", {std::string(2 << 20, ' ')}}}));
  std::string nested = zipped({{"a.cpp", {first}}});
  for (int depth = 0; depth < 5; ++depth) nested = zipped({{"again.zip", {nested}}});
  put("class/nests.zip", nested);
  shell(
      "ln -s class/good/a.cpp a.cpp; tar cf class/links.tar a.cpp; mkdir class/clone; mv a.cpp "
      "class/clone;"
      "truncate -s 8G huge; tar cSf class/expands.tar huge");
  const ByStudent found = download("class");
  const std::map<std::string, std::string> reasons{
      {"climbs", "outside"},       {"absolute", "outside"},        {"cut", "cannot be unpacked"},
      {"lies", "more than 1 MiB"}, {"nests", "too many archives"}, {"links", "is a link"},
      {"clone", "is a link"},      {"expands", "too far"}};
  for (const auto& [student, reason] : reasons) {
    EXPECT_THAT(found.submissions.at(student).refusal, HasSubstr(reason)) << student;
    EXPECT_THAT(found.submissions.at(student).sources, IsEmpty());
  }
  expect_both(attempts(found.submissions.at("good")));
  EXPECT_FALSE(fs::exists(at("escaped.cpp")));
}

TEST_F(Submissions, ABuildFoldersLinksAreHarmless) {
  put("repo/lessons/01_first/exercise.cpp", first);
  put("repo/lessons/02_second/exercise.cpp", second);
  shell(
      "mkdir class repo/build; ln -s x.so.1 repo/build/x.so; ln -s build/x "
      "repo/compile_commands.json;"
      "tar czf class/ada.tar.gz repo");
  expect_both(attempts(download("class").submissions.at("ada")));
}

TEST_F(Submissions, CanvasNamesAreTakenApart) {
  put("class.zip", zipped({{"núñezjosé_11_900_exercise.cpp", {first}},
                           {"núñezjosé_11_901_exercise-1.cpp", {second}},
                           {"lee_ann_LATE_12_902_1_2_work.zip",
                            {zipped({{"a.cpp", {first}}, {"b.cpp", {second}}})}},
                           {"typed_13_text.html", {"hello"}},
                           {"../nobody.cpp", {first}}}));
  const ByStudent found = download("class.zip");
  EXPECT_EQ(found.system, System::canvas);
  EXPECT_EQ(found.submissions.size(), 3);
  EXPECT_EQ(found.submissions.at("11").name, "núñezjosé");
  EXPECT_EQ(found.submissions.at("12").name, "lee_ann");
  EXPECT_TRUE(found.submissions.at("12").late);
  EXPECT_THAT(found.unmatched_files, ElementsAre("../nobody.cpp"));
  for (const char* id : {"11", "12"}) expect_both(attempts(found.submissions.at(id)));
}

TEST_F(Submissions, MoodlesThreeLayoutsReadAlike) {
  for (const std::string prefix :
       {"Zoë Li_41_assignsubmission_file/", "Zoë Li_41_assignsubmission_file_/",
        "Zoë Li_41_assignsubmission_file_", "unpacked/Zoë Li_41_assignsubmission_file/"}) {
    put("class.zip", zipped({{prefix + "a.cpp", {first}}, {prefix + "b.cpp", {second}}}));
    const ByStudent found = download("class.zip");
    EXPECT_EQ(found.system, System::moodle);
    EXPECT_EQ(found.submissions.at("41").name, "Zoë Li");
    expect_both(attempts(found.submissions.at("41")));
  }
}

TEST_F(Submissions, OneStudentsFileNameDoesNotDecideTheSystem) {
  put("class/ada_1_900_a.cpp", first);
  put("class/bob_2_901_Bob Li_41_assignsubmission_file_a.cpp", first);
  const ByStudent found = download("class");
  EXPECT_TRUE(found.submissions.contains("1") && found.submissions.contains("2"));
}

TEST_F(Submissions, DatesInNamesDoNotMergeStudents) {
  put("class/ada_2024_01_work.cpp", first);
  put("class/bob_2024_01_work.cpp", first);
  EXPECT_EQ(download("class").submissions.size(), 2);
}

TEST_F(Submissions, AZippedClassLosesItsOuterFolder) {
  put("class.zip", zipped({{"hw/ada/a.cpp", {first}}, {"hw/bob/a.cpp", {first}}}));
  EXPECT_TRUE(download("class.zip").submissions.contains("bob"));
}

TEST_F(Submissions, AZippedFolderWithOneFileForEachLessonIsOneStudent) {
  put("one.zip", zipped({{"ada/a.cpp", {first}}, {"ada/b.cpp", {second}}}));
  expect_both(attempts(download("one.zip").submissions.at("ada")));
  put("one.zip", zipped({{"ada/a.cpp", {first}}, {"ada/report.pdf", {"%PDF"}}}));
  EXPECT_TRUE(download("one.zip").submissions.contains("ada"));
  put("class.zip", zipped({{"hw/ada.cpp", {first}}, {"hw/bob.cpp", {first}}}));
  EXPECT_TRUE(download("class.zip").submissions.contains("bob"));
}

TEST_F(Submissions, WhatIsNoClassIsRefused) {
  EXPECT_THAT(error_of([&] { download("course"); }), HasSubstr("one student's work"));
  EXPECT_THAT(error_of([&] { download("absent"); }), HasSubstr("does not exist"));
  put("empty/readme.md", "");
  EXPECT_THAT(error_of([&] { download("empty"); }), HasSubstr("no student"));
}

}  // namespace
}  // namespace overlap::grade
