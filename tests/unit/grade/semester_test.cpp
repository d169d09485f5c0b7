// The weeks after the first download: late and emailed work, decisions, groups and regrades.
#include "semester.hpp"

#include <fmt/format.h>

#include "grade/history/attempt.hpp"
#include "grade/records.hpp"

namespace overlap::grade {
namespace {

const std::string two_in_canvas =
    canvas_header + "\"King, Ada\",11,aking,A,\n\"Li, Bo\",12,bli,A,\n";
const std::string monday = "\"Monday, 5 October 2026, 3:04 PM\"";
const std::string wednesday = "\"Wednesday, 7 October 2026, 9:00 AM\"";

TEST_F(Semester, AZeroForADeadLinkDoesNotApplyToLaterWork) {
  put("roster.csv", two_in_canvas);
  put_on(0, "first/kingada_11_link.html", "<a href=nowhere>");
  EXPECT_EQ(run("first", {.roster = "roster.csv"}), 3);
  decide("11,total,0,The link is dead,");
  EXPECT_EQ(run("first"), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "0"}}));

  put_on(1, "second/kingada_LATE_11_950_a.cpp", earning(10));
  EXPECT_EQ(run("second"), 3);
  EXPECT_THAT(canvas(), IsEmpty());
  EXPECT_THAT(said_, HasSubstr("new work has come since your decision on the total, and earns 10"));
  EXPECT_EQ(run("first"), 3) << "it waits until someone decides";
  const std::string keep = offered(1);
  decide(offered(0));
  EXPECT_EQ(run(""), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "10"}}));
  decide(keep);
  EXPECT_EQ(run(""), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "0"}}));
}

TEST_F(Semester, AZeroForADeadLinkDoesNotApplyToANewLink) {
  put("roster.csv", two_in_canvas);
  put_on(0, "first/kingada_11_link.html", "<a href=dead>");
  put_on(1, "again/kingada_11_link.html", "<a href=dead>");
  put_on(2, "second/kingada_LATE_11_link.html", "<a href=live>");
  run("first", {.roster = "roster.csv"});
  decide("11,total,0,The link is dead,");
  EXPECT_EQ(run("again"), 0);
  EXPECT_EQ(run("second"), 3);
  EXPECT_THAT(canvas(), IsEmpty());
}

TEST_F(Semester, ADecisionIsForTheWorkThatTheInstructorHadSeen) {
  put_on(0, "first/ada/a.cpp", earning(2));
  put_on(0, "first/ada/b.cpp", earning(2, "02_second"));
  run("first");
  decide("ada,01,7.50,Appeal,\nada,02,+1,,");
  put_on(1, "second/ada/a.cpp", earning(10));
  EXPECT_EQ(run("second"), 3);
  EXPECT_THAT(output("grades.csv"), HasSubstr("needs a decision,,3,"));
  put("out/overrides.csv", "student;lesson;score;reason\r\nada;1;7,5;Appeal upheld\r\n");
  EXPECT_EQ(run(""), 3) << "saving the file from a spreadsheet decides nothing";
  put("out/overrides.csv", "student,lesson\n");
  EXPECT_EQ(run(""), 0);
  EXPECT_EQ(totals().at("ada"), "12");
}

TEST_F(Semester, LateWorkStaysWhicheverDownloadIsGradedLast) {
  put("roster.csv", two_in_canvas);
  put_on(0, "first/kingada_11_900_a.cpp", earning(4));
  put_on(0, "first/libo_12_901_a.cpp", earning(5));
  put_on(0, "late/kingada_LATE_11_950_fixed.cpp", earning(10));
  for (const char* download : {"first", "late"}) run(download, {.roster = "roster.csv"});
  decide("12,01,6,,");
  EXPECT_EQ(run("first", {.roster = "roster.csv"}), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "10"}, {"12", "6"}}));
  EXPECT_EQ(run("first", {.student = "Ada King"}), 0);
  EXPECT_THAT(said_, AllOf(HasSubstr("fixed.cpp"), HasSubstr("agrees with the record")));

  out_ = "reversed";
  for (const char* download : {"late", "first"}) run(download, {.roster = "roster.csv"});
  EXPECT_EQ(canvas(), (Totals{{"11", "10"}, {"12", "5"}}));
}

TEST(Attempts, AFreshCopyOfAnOnTimeDownloadDoesNotReplaceMigratedLateWork) {
  const Attempt migrated{
      .system = System::canvas, .order = 1, .first_date = 5, .last_date = 5, .late = true};
  const Attempt on_time{.system = System::canvas,
                        .order = 2,
                        .sequence = 900,
                        .first_date = 9,
                        .last_date = 9,
                        .days_late = 0};
  EXPECT_FALSE(is_later(on_time, migrated));
}

TEST_F(Semester, WhereNothingTellsTheLatestAttemptItAsks) {
  put_on(1, "one/ada/a.cpp", earning(4));
  put_on(0, "two/ada/a.cpp", earning(8));
  run("one");
  EXPECT_EQ(run("two"), 3);
  EXPECT_THAT(said_, HasSubstr("from two, which earns 8"));
  decide(offered(0));
  EXPECT_EQ(run("one"), 0);
  EXPECT_EQ(totals().at("ada"), "8");
}

TEST_F(Semester, TheFixedDateInAnUnpackedSubmissionDoesNotMakeItTheEarlierOne) {
  put("unpacked/ada/a.cpp", earning(10));
  shell("touch -d 1980-01-01 unpacked/ada/a.cpp");
  put("other/ada/a.cpp", earning(2));
  run("unpacked", {.late = "1"});
  EXPECT_EQ(run("other"), 3);
}

TEST_F(Semester, EmailedWorkReachesCanvas) {
  put("roster.csv", two_in_canvas);
  put_on(0, "first/kingada_11_900_a.cpp", earning(4));
  put_on(0, "first/kingada_11_901_b.cpp", earning(3, "02_second"));
  run("first", {.roster = "roster.csv"});
  put_on(1, "mail/Ada King/a.cpp", earning(10));
  put_on(1, "mail/bli.cpp", earning(6));
  EXPECT_EQ(run("mail"), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "13"}, {"12", "6"}}));

  out_ = "reversed";
  for (const char* download : {"mail", "first"}) run(download, {.roster = "roster.csv"});
  EXPECT_EQ(canvas(), (Totals{{"11", "13"}, {"12", "6"}}));
}

TEST_F(Semester, AnEmailFromBeforeTheDownloadDoesNotReplaceItUnasked) {
  put("roster.csv", two_in_canvas);
  put_on(0, "mail/aking/a.cpp", earning(2));
  put_on(1, "class/kingada_11_900_a.cpp", earning(10));
  run("class", {.roster = "roster.csv"});
  EXPECT_EQ(run("mail"), 3);
  EXPECT_THAT(canvas(), IsEmpty());
}

TEST_F(Semester, RemovingOrRenamingAFileSettlesAnAmbiguityAndKeepsThePenalty) {
  assign(R"("lessons": [1, 2], "late": {"percent": 50})");
  put_on(0, "mail/ada/a.cpp", earning(10));
  put_on(1, "mail/ada/b.cpp", earning(2));
  put_on(0, "mail/bob/02.cpp", earning(4));
  EXPECT_EQ(run("mail", {.late = "1"}), 3);
  fs::remove(at("mail/ada/b.cpp"));
  fs::rename(at("mail/bob/02.cpp"), at("mail/bob/01.cpp"));
  EXPECT_EQ(run("mail"), 0) << said_;
  EXPECT_EQ(totals(), (Totals{{"ada", "5"}, {"bob", "2"}}));
}

TEST_F(Semester, ForgettingADownloadKeepsAnEarlierOneOfTheSameName) {
  put("roster.csv", "login\nada\nbob\n");
  put_on(0, "clones/ada/a.cpp", earning(4));
  put_on(0, "clones/bob/a.cpp", earning(6));
  run("clones", {.roster = "roster.csv"});
  put_on(1, "clones/ada/a.cpp", earning(10));
  run("clones");
  EXPECT_EQ(run("clones", {.forget = true}), 0);
  EXPECT_EQ(totals(), (Totals{{"ada", "4"}, {"bob", "6"}}));
  run("clones", {.forget = true});
  EXPECT_EQ(totals(), (Totals{{"ada", "4"}, {"bob", "6"}})) << "an interrupted run is repeated";
}

TEST_F(Semester, PackingLateWorkDoesNotWaiveItsPenalty) {
  assign(R"("lessons": [1], "late": {"percent": 50})");
  put("mail/ada/a.cpp", earning(10));
  shell("touch -d @1800000001.5 mail/ada/a.cpp; tar cf mail.tar -C mail ada/a.cpp");
  run("mail", {.late = "1"});
  run("mail.tar");
  EXPECT_EQ(totals(), (Totals{{"ada", "5"}}));
  put("deadline/ada/a.cpp", earning(10));
  shell("touch -d @1799990000 deadline/ada/a.cpp");
  run("deadline");
  EXPECT_EQ(totals(), (Totals{{"ada", "10"}})) << "an older copy was on time";
}

TEST_F(Semester, EmailedWorkReachesMoodleOnceItsFolderNamesAStudent) {
  put("roster.csv", worksheet_header + "Participant 41,Ada King,Submitted for grading,,20," +
                        monday + ",-,\nParticipant 42,Bo Li,No submission,,20,-,-,\n");
  put("first/Ada King_41_assignsubmission_file/a.cpp", earning(4));
  run("first", {.roster = "roster.csv"});
  put("mail/bobby/a.cpp", earning(6));
  EXPECT_EQ(run("mail", {.roster = "roster.csv"}), 3);
  EXPECT_EQ(totals(), (Totals{{"41", "4"}, {"42", ""}, {"bobby", ""}}));
  fs::rename(at("mail/bobby"), at("mail/li_bo"));
  EXPECT_EQ(run("mail", {.roster = "roster.csv"}), 0);
  EXPECT_EQ(moodle(), (Totals{{"Participant 41", "4"}, {"Participant 42", "6"}}));
}

TEST_F(Semester, AFolderThatIsRenamedStaysLate) {
  assign(R"("lessons": [1, 2], "late": {"percent": 50})");
  put("roster.csv", two_in_canvas);
  put("mail/Ada King-12/a.cpp", earning(10));
  EXPECT_EQ(run("mail", {.roster = "roster.csv", .late = "1"}), 3) << "12 may number a copy";
  fs::rename(at("mail/Ada King-12"), at("mail/aking"));
  EXPECT_EQ(run("mail"), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "5"}}));
  run("mail", {.late = "0"});
  EXPECT_THAT(said_, HasSubstr("--late changed nothing"));
}

TEST_F(Semester, TheEndOfAHyphenatedNameIsNotAnotherStudentsLogin) {
  put("roster.csv",
      canvas_header + "\"Smith-Jones, Mary\",11,msj,A,\n\"Jones, Tom\",12,jones,A,\n");
  for (const auto& [folder, expected] :
       std::map<std::string, Totals>{{"Mary Smith-Jones", {{"11", "10"}}},
                                     {"mary-smith-jones", {{"11", "10"}}},
                                     {"smith-jones-msj", {{"11", "10"}}},
                                     {"M Smith-Jones", {}},
                                     {"week1-jones", {{"12", "10"}}}}) {
    out_ = "out " + folder;
    put(fmt::format("mail {0}/{0}/a.cpp", folder), earning(10));
    run("mail " + folder, {.roster = "roster.csv"});
    EXPECT_EQ(canvas(), expected) << folder;
  }
}

TEST_F(Semester, AHyphenatedNameDoesNotPassToAnotherStudentWhenItLeavesTheRoster) {
  const std::string tom = canvas_header + "\"Jones, Tom\",12,jones,A,\n";
  put("mail/Mary Smith-Jones/a.cpp", earning(10));
  put("roster.csv", tom + "\"Smith-Jones, Mary\",11,msj,A,\n");
  run("mail", {.roster = "roster.csv"});
  put("roster.csv", tom + "\"Byron, Mary\",11,msj,A,\n");
  run("", {.roster = "roster.csv"});
  EXPECT_EQ(canvas(), (Totals{{"11", "10"}}));
  put("roster.csv", tom);
  run("", {.roster = "roster.csv"});
  EXPECT_THAT(canvas(), IsEmpty());
}

TEST_F(Semester, TheEndOfAnAssignmentsNameIsNotTakenForPartOfAStudentsName) {
  put("roster.csv", "login,name\nada-10,\nada,\njones,Tom A. Jones\n");
  for (const std::string lab : {"lab-10", "lab-a"}) {
    out_ = "out " + lab;
    for (const char* login : {"ada-10", "ada", "jones"}) {
      put(fmt::format("{0}/{0}-{1}/a.cpp", lab, login), earning(4));
    }
    EXPECT_EQ(run(lab, {.roster = "roster.csv"}), 0);
    EXPECT_EQ(totals(),
              (Totals{{lab + "-ada-10", "4"}, {lab + "-ada", "4"}, {lab + "-jones", "4"}}));
  }
}

TEST_F(Semester, AMoodleTimeThatAnotherTimeZoneOrTheClocksSetBackDoesNotDecide) {
  const std::string row = worksheet_header + "Participant 41,Ada King,Submitted for grading,,20,";
  put_on(0, "one.csv", row + "\"Sunday, 25 October 2026, 1:50 AM\",-,\n");
  put_on(1, "two.csv", row + "\"Sunday, 25 October 2026, 1:10 AM\",-,\n");
  put_on(0, "one/Ada King_41_assignsubmission_file/a.cpp", earning(2));
  put_on(1, "two/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  run("one", {.roster = "one.csv"});
  EXPECT_EQ(run("two", {.roster = "two.csv"}), 3);
  EXPECT_THAT(moodle(), IsEmpty());
}

TEST_F(Semester, EmailedWorkStaysWithAStudentWhoseNameChanges) {
  put("mail/Ada King/a.cpp", earning(10));
  for (const std::string& roster : {two_in_canvas, replace_all(two_in_canvas, "King", "Byron")}) {
    put("roster.csv", roster);
    EXPECT_EQ(run("mail", {.roster = "roster.csv"}), 0);
    EXPECT_EQ(canvas(), (Totals{{"11", "10"}})) << roster;
  }
}

TEST_F(Semester, EmailedWorkWaitsOnceANamesakeJoins) {
  put("mail/Ada King/a.cpp", earning(10));
  put("roster.csv", two_in_canvas);
  run("mail", {.roster = "roster.csv"});
  put("roster.csv", two_in_canvas + "\"King, Ada\",13,aking2,A,\n");
  EXPECT_EQ(run("", {.roster = "roster.csv"}), 3) << "the newcomer may have sent it";
  EXPECT_THAT(canvas(), IsEmpty());
  fs::rename(at("mail/Ada King"), at("mail/13"));
  EXPECT_EQ(run("mail"), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "0"}, {"13", "10"}}));
}

TEST_F(Semester, ADateInTheNameOfAnEmailedFileIsNoCanvasId) {
  put("roster.csv", two_in_canvas);
  for (const std::string date : {"2027_01_04", "12_11_2027"}) {
    out_ = "out" + date;
    put(fmt::format("{0}/Ada King_{0}.cpp", date), earning(10));
    EXPECT_EQ(run(date, {.roster = "roster.csv"}), 3);
    EXPECT_THAT(canvas(), IsEmpty());
    fs::rename(at(fmt::format("{0}/Ada King_{0}.cpp", date)), at(date + "/Ada King.cpp"));
    EXPECT_EQ(run(date), 0);
    EXPECT_EQ(canvas(), (Totals{{"11", "10"}}));
  }
}

TEST_F(Semester, TheWaitingRowsCanBeAppendedWithTheirHeader) {
  assign(R"("lessons": [1], "manual": {"style": 5})");
  put("class/ada/a.cpp", earning(10));
  run("class");
  decide(replace_all(output("waiting.csv"), "style,", "style,4"));
  EXPECT_EQ(run(""), 0);
  EXPECT_EQ(totals().at("ada"), "14");
}

TEST_F(Semester, EarlierWorkStaysWithAMoodleStudentWhoseNameChanges) {
  assign(R"("lessons": [1, 2], "late": {"percent": 50})");
  const std::string row = worksheet_header + "Participant 41,Ada ";
  put("one.csv", row + "King,Submitted for grading,,20," + monday + ",-,\n");
  put("two.csv", row + "Byron,Submitted for grading - 1 day late,,20," + wednesday + ",-,\n");
  put("one/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  put("two/Ada Byron_41_assignsubmission_file/a.cpp", earning(10));
  put("two/Ada Byron_41_assignsubmission_file/b.cpp", earning(10, "02_second"));
  run("one", {.roster = "one.csv"});
  EXPECT_EQ(run("two", {.roster = "two.csv"}), 0);
  EXPECT_EQ(totals(), (Totals{{"41", "15"}}));
}

TEST_F(Semester, TheWorkOfAStudentWhoDropsGoesToNobodyElse) {
  put("roster.csv", "login\nli\nMary-Li\n");
  put("class/hw-li/a.cpp", earning(2));
  put("class/hw-Mary-Li/a.cpp", earning(10));
  run("class", {.roster = "roster.csv"});
  put("roster.csv", "login\nli\n");
  EXPECT_EQ(run("", {.roster = "roster.csv"}), 0);
  EXPECT_EQ(totals(), (Totals{{"hw-li", "2"}}));
  EXPECT_THAT(said_, HasSubstr("hw-Mary-Li is no longer on the roster"));
  decide("Mary-Li,01,-1,,");
  EXPECT_THAT(error_of([&] { run(""); }), HasSubstr("if they have left the class"));
}

TEST_F(Semester, AScoreAboveThePointsIsRefused) {
  put("class/ada/a.cpp", earning(5));
  for (const char* row : {"ada,1,160", "ada,total,21", "ada,1,+11", "ada,1,800%"}) {
    put("out/overrides.csv", std::string("student,lesson,score\n") + row);
    EXPECT_THAT(error_of([&] { run("class"); }), HasSubstr("is more than the")) << row;
  }
  EXPECT_FALSE(fs::exists(at("out/grades.csv")));
}

TEST_F(Semester, AnOverrideCanBeRelative) {
  put("class/ada/a.cpp", earning(5));
  for (const auto& [rows, total] : Totals{{"ada,1,-2", "3"},
                                          {"ada,1,-9", "0"},
                                          {"ada,1,80%", "4"},
                                          {"ada,1,'+7", "12"},
                                          {"ada,1,-1\nada,total,50 %", "2"}}) {
    put("out/overrides.csv", "student,lesson,score\n" + rows);
    run("class");
    EXPECT_EQ(totals().at("ada"), total) << rows;
  }
}

TEST_F(Semester, AMoodleStudentWithOneNameIsGraded) {
  put("roster.csv", worksheet_header + "Participant 41,. Sukarno,Submitted for grading,,20,-,-,\n");
  put("class.zip", zipped({{". Sukarno_41_assignsubmission_file/a.cpp", {earning(10)}},
                           {"._. Sukarno_41_assignsubmission_file", {"\x05"}}}));
  EXPECT_EQ(run("class.zip", {.roster = "roster.csv"}), 0);
  EXPECT_EQ(moodle(), (Totals{{"Participant 41", "10"}}));
}

TEST_F(Semester, NobodyGetsATotalIfNoSubmissionMatchesTheRoster) {
  put("roster.csv", two_in_canvas);
  put("anonymous/anon_aB3dE_900_a.cpp", earning(10));
  EXPECT_EQ(run("anonymous", {.roster = "roster.csv"}), 3);
  EXPECT_EQ(totals(), (Totals{{"11", ""}, {"12", ""}, {"anon_aB3dE", ""}}));
  put("named/kingada_11_900_a.cpp", earning(10));
  EXPECT_EQ(run("named"), 0);
  EXPECT_EQ(totals(), (Totals{{"11", "10"}, {"12", "0"}}));

  out_ = "moodle";
  put("roster.csv", worksheet_header + "Participant 41,李明,Submitted for grading,,20,-,-,\n");
  put("groups/第一组_41_assignsubmission_file/a.cpp", earning(10));
  EXPECT_EQ(run("groups", {.roster = "roster.csv"}), 3);
  EXPECT_EQ(totals(), (Totals{{"41", ""}, {"第一组-41", ""}}));
}

TEST_F(Semester, AMoodleGroupsWorkCountsForItsMembers) {
  put("roster.csv",
      "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)\n"
      "Participant 41,Ada King,Submitted for grading,Team_A,,20,-\n"
      "Participant 42,Bo Li,Submitted for grading,Team_A,,20,-\n"
      "Participant 43,Eva Diaz,No submission,Team_B,,20,-\n");
  put("class/Team A_43_assignsubmission_file/a.cpp", earning(10));
  EXPECT_EQ(run("class", {.roster = "roster.csv"}), 0);
  EXPECT_EQ(totals(), (Totals{{"41", "10"}, {"42", "10"}, {"43", "0"}}));
}

TEST_F(Semester, ACanvasGroupsWorkCountsForItsMembers) {
  put("roster.csv", two_in_canvas + "\"Diaz, Eva\",1,ediaz,A,\n");
  put("class/team_1_11_900_a.cpp", earning(10));
  EXPECT_EQ(run("class", {.roster = "roster.csv"}), 3);
  EXPECT_EQ(totals(), (Totals{{"1", ""}, {"11", "10"}, {"12", ""}}));
  EXPECT_THAT(said_, HasSubstr("give --groups"));

  put("groups.csv",
      "name,canvas_user_id,user_id,login_id,sections,group_name\n"
      "Ada,11,,aking,A,Team_1\nBo,12,,bli,A,Team_1\nEva,1,,ediaz,A,Team_2\n");
  EXPECT_EQ(run("class", {.groups = "groups.csv"}), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "10"}, {"12", "10"}}));
  decide("12,total,-2,,");
  EXPECT_EQ(run(""), 3) << "Canvas would give both the same";
  decide("Team_1,total,-1,,");
  EXPECT_EQ(run(""), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "9"}, {"12", "9"}}));

  out_ = "without_roster";
  run("class");
  EXPECT_EQ(totals(), (Totals{{"11", "10"}}));
}

TEST_F(Semester, ACanvasGroupKeepsItsWorkWhenTheMemberInItsFileNameDrops) {
  put("groups.csv", "id,group\n11,Red\n12,Red\n");
  put("class/red_11_900_a.cpp", earning(10));
  put_on(0, "both.csv", two_in_canvas);
  put_on(1, "one.csv", canvas_header + "\"Li, Bo\",12,bli,A,\n");
  run("class", {.roster = "both.csv", .groups = "groups.csv"});
  for (const char* out : {"out", "dropped_before_grading"}) {
    out_ = out;
    EXPECT_EQ(run("class", {.roster = "one.csv", .groups = "groups.csv"}), 0);
    EXPECT_EQ(canvas(), (Totals{{"12", "10"}})) << out;
  }
}

TEST_F(Semester, AStudentWhoChangesGroupsDoesNotOverwriteTheGradeOfTheNewOne) {
  put("roster.csv", two_in_canvas + "\"Oh, Cy\",13,coh,A,\n");
  put("groups.csv", "id,group\n11,Red\n12,Blue\n13,Blue\n");
  put("class/blue_12_900_a.cpp", earning(10));
  put("class/red_13_901_a.cpp", earning(2));
  EXPECT_EQ(run("class", {.roster = "roster.csv", .groups = "groups.csv"}), 3);
  EXPECT_EQ(canvas(), (Totals{{"11", "2"}}));
}

TEST_F(Semester, AGroupThatIsNamedAfterAStudentDoesNotGetTheirOwnWork) {
  put("roster.csv", two_in_canvas);
  put("groups.csv", "id,group\n12,King Ada\n");
  put("class/kingada_11_900_a.cpp", earning(10));
  run("class", {.roster = "roster.csv", .groups = "groups.csv"});
  EXPECT_EQ(canvas(), (Totals{{"11", "10"}}));
}

TEST_F(Semester, GroupsWhoseNamesDifferOnlyInSymbolsStayApart) {
  put("roster.csv", two_in_canvas);
  put("groups.csv", "id,group\n11,Team C++\n12,Team C#\n");
  put("class/teamc_11_900_a.cpp", earning(10));
  put("class/teamc_12_901_a.cpp", earning(2));
  run("class", {.roster = "roster.csv", .groups = "groups.csv"});
  decide("Team C#,total,+1,,");
  EXPECT_EQ(run(""), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "10"}, {"12", "3"}}));

  out_ = "dropped";
  fs::rename(at("class/teamc_11_900_a.cpp"), at("class/teamc_11_902_a.cpp"));
  run("class", {.roster = "roster.csv", .groups = "groups.csv"});
  put("roster.csv", canvas_header + "\"Li, Bo\",12,bli,A,\n");
  run("", {.roster = "roster.csv"});
  EXPECT_EQ(canvas(), (Totals{{"12", "2"}})) << "the work of a group that left goes to nobody";

  out_ = "moodle";
  put("roster.csv",
      "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
      "Participant 41,Ada King,Submitted for grading,Lab 1.12,,20\n"
      "Participant 42,Bo Li,No submission,Lab 11.2,,20\n");
  put("groups/Lab 1.12_7_assignsubmission_file/a.cpp", earning(10));
  EXPECT_EQ(run("groups", {.roster = "roster.csv"}), 0);
  EXPECT_EQ(moodle(), (Totals{{"Participant 41", "10"}}));
}

TEST_F(Semester, AChangeInAHeaderThatTheTestIncludesIsRegraded) {
  put("course/tests/lessons/01_first.cpp", "#include \"shared/outer.hpp\"\n");
  put("course/tests/lessons/shared/outer.hpp",
      " # include \"limits.hpp\"\n#include \"outer.hpp\"\n");
  put("course/tests/lessons/shared/limits.hpp", "constexpr int limit = 1;\n");
  put("class/ada/a.cpp", exercise("01_first"));
  run("class");
  share_ = 1;
  run("class");
  EXPECT_THAT(said_, HasSubstr("No grade changed"));
  put("course/tests/lessons/shared/limits.hpp", "constexpr int limit = 2;\n");
  run("class");
  EXPECT_THAT(said_, HasSubstr("01_first: 5 to 10 (test or grader)"));
}

TEST_F(Semester, AChangeInALessonsDataFileIsRegraded) {
  course_.assignments[0].tasks[0].lesson.data = {"tests/lessons/01_first/limits.csv"};
  put("course/tests/lessons/01_first/limits.csv", "1");
  put("class/ada/a.cpp", exercise("01_first"));
  run("class");
  share_ = 1;
  put("course/tests/lessons/01_first/limits.csv", "2");
  run("");
  EXPECT_EQ(totals().at("ada"), "10");
}

TEST_F(Semester, AWholeProgramIsGradedWithoutItsLessonLine) {
  course_.assignments[0].tasks[1].lesson.whole_program = true;
  const std::string program = "int main() { earns(7); }\n";
  for (const char* path : {"ada/02_second.c", "bob/main.cpp", "cy/01_first/scratch.cpp"}) {
    put(std::string("class/") + path, program);
    put("class" / *fs::path(path).begin() / "01_first/exercise.cpp", earning(10));
  }
  EXPECT_EQ(run("class"), 3);
  EXPECT_EQ(totals(), (Totals{{"ada", "17"}, {"bob", ""}, {"cy", "10"}}));
  decide(offered(0));
  EXPECT_EQ(run(""), 0);
  EXPECT_EQ(totals().at("bob"), "17");
}

TEST_F(Semester, TheCoursesExampleInACloneIsNotTakenForAWholeProgram) {
  course_.assignments[0].tasks[1].lesson.whole_program = true;
  put("class/ada/lessons/01_first/exercise.cpp", earning(10));
  put("class/ada/lessons/02_second/exercise.cpp", exercise("02_second", "todo();"));
  put("class/ada/examples/one_queue.cpp", "int main() { earns(7); }\n");
  EXPECT_EQ(run("class"), 0);
  EXPECT_EQ(totals().at("ada"), "10");
}

TEST_F(Semester, AnEnglishWorksheetMayHaveItsColumnsInAnyOrder) {
  assign(R"("lessons": [1], "late": {"percent": 50})");
  put("class/Ada King_41_assignsubmission_file/a.cpp", earning(8));
  const std::map<std::string, std::string> cells{{"Identifier", "Participant 41"},
                                                 {"Full name", "Ada King"},
                                                 {"Status", "Submitted for grading - 2 hours late"},
                                                 {"ID number", "1234"},
                                                 {"Grade", ""},
                                                 {"Maximum grade", "20"},
                                                 {"Feedback comments", ""}};
  int runs = 0;
  for (const csv::Row& titles :
       std::vector<csv::Row>{{"Identifier", "Full name", "ID number", "Status", "Grade",
                              "Maximum grade", "Feedback comments"},
                             {"Full name", "Status", "Identifier", "Maximum grade",
                              "Feedback comments", "ID number", "Grade"},
                             {"Feedback comments", "Grade", "ID number", "Maximum grade", "Status",
                              "Full name", "Identifier"}}) {
    csv::Row row;
    for (const std::string& title : titles) row.push_back(cells.at(title));
    put("roster.csv", csv::line(titles) + csv::line(row));
    out_ = "out" + std::to_string(++runs);
    EXPECT_EQ(run("class", {.roster = "roster.csv"}), 0);
    EXPECT_EQ(moodle(), (Totals{{"Participant 41", "8"}}));
    EXPECT_EQ(column("grades.csv", "id", "student"), (Totals{{"41", "Ada King"}}));
    // Moodle ignores comments that are in the first column.
    EXPECT_THAT(output("moodle.csv"), testing::StartsWith("Identifier,"));
  }
}

TEST_F(Semester, AReorderedWorksheetInAnotherLanguageIsRefusedWithTheCause) {
  put("class/Ada King_41_assignsubmission_file/a.cpp", earning(8));
  for (const char* text :
       {"Name,ID,Status,Bewertung,Bestwertung\nAda King,Teilnehmer/in41,ok,,20\n",
        "Bestwertung,ID,Name,Status,Bewertung\n20,Teilnehmer/in41,Ada King,ok,\n",
        "ID,Name,Status,Bestwertung,Bewertung\nTeilnehmer/in41,Ada King,ok,20,\n",
        "ID,Name,Bewertung,Matrikel,Bestwertung\nTeilnehmer/in41,Ada King,,1234,20\n"
        "Teilnehmer/in42,Bo Li,,1235,20\n"}) {
    put("roster.csv", text);
    EXPECT_THAT(error_of([&] { run("class", {.roster = "roster.csv", .column = "Bewertung"}); }),
                HasSubstr("its columns in Moodle's order"));
  }
}

TEST_F(Semester, AnUploadedGradeIsTakenBackWhenItsWorkIsForgotten) {
  put("roster.csv", two_in_canvas);
  put("first/kingada_11_900_a.cpp", earning(4));
  put("too_late/libo_LATE_12_950_a.cpp", earning(10));
  run("first", {.roster = "roster.csv"});
  EXPECT_THAT(said_, HasSubstr("canvas.csv leaves out 1 student who handed in nothing"));
  run("too_late");
  EXPECT_EQ(run("too_late", {.forget = true}), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "4"}, {"12", "0"}}));
}

TEST_F(Semester, AMoodleDraftAndAGradeEnteredByHandAreNotOverwritten) {
  for (const char* student : {"Ada King_41", "Bo Li_42", "Eva Diaz_43"}) {
    put(std::string("class/") + student + "_assignsubmission_file/a.cpp", earning(10));
  }
  const auto download_worksheet = [&](const std::string& evas_grade) {
    put("roster.csv", worksheet_header +
                          "Participant 41,Ada King,Draft (not submitted),,100,-,-,\n"
                          "Participant 42,Bo Li,Submitted for grading - Graded,35.00,100,-,-,\n"
                          "Participant 43,Eva Diaz,Submitted for grading," +
                          evas_grade + ",100,-,-,-2 for style\n");
  };
  download_worksheet("");
  EXPECT_EQ(run("class", {.roster = "roster.csv"}), 3);
  EXPECT_EQ(moodle(), (Totals{{"Participant 43", "50"}}));
  EXPECT_THAT(output("grades.csv"),
              AllOf(HasSubstr("as a draft"), HasSubstr("35.00 was entered by hand")));
  EXPECT_THAT(output("moodle.csv"), HasSubstr(",-2 for style\n"));

  decide(offered(0) + '\n' + offered(2) + "\n43,total,-1,,");
  download_worksheet("50.00");
  EXPECT_EQ(run("", {.roster = "roster.csv"}), 0) << "50 is what was uploaded";
  EXPECT_EQ(moodle(),
            (Totals{{"Participant 41", "50"}, {"Participant 42", "35"}, {"Participant 43", "45"}}));
  download_worksheet("60.00");
  EXPECT_EQ(run("", {.roster = "roster.csv"}), 3) << "it was entered after the decision";
  EXPECT_FALSE(moodle().contains("Participant 43"));
}

TEST_F(Semester, KeepingAGradeThatWasEnteredByHandDoesNotRoundIt) {
  put("roster.csv", "Student,ID,Section,hw (8)\nPoints Possible,,,30\n\"King, Ada\",11,A,25.00\n");
  put("class/kingada_11_900_a.cpp", earning(4));
  EXPECT_EQ(run("class", {.roster = "roster.csv"}), 3);
  decide(offered(1));
  EXPECT_EQ(run(""), 0);
  EXPECT_EQ(canvas(), (Totals{{"11", "25"}}));
  EXPECT_EQ(totals(), (Totals{{"11", "16.67"}}));
}

TEST_F(Semester, AnOldRosterDoesNotHideAGradeEnteredInCanvas) {
  put_on(0, "old.csv", two_in_canvas);
  put_on(1, "new.csv", replace_all(two_in_canvas, "aking,A,", "aking,A,17.00"));
  put("class/kingada_11_900_a.cpp", earning(4));
  EXPECT_EQ(run("class", {.roster = "old.csv"}), 0);
  EXPECT_EQ(run("class", {.roster = "new.csv"}), 3);
  EXPECT_EQ(run("class", {.roster = "old.csv"}), 3);
  EXPECT_THAT(canvas(), IsEmpty());

  out_ = "reversed";
  for (const char* roster : {"new.csv", "old.csv"}) EXPECT_EQ(run("class", {.roster = roster}), 3);
}

TEST_F(Semester, ADownloadedDraftIsNotTakenForTheSubmissionThatFollowedIt) {
  const std::string row = worksheet_header + "Participant 41,Ada King,";
  put_on(0, "one.csv", row + "Draft (not submitted),,20," + monday + ",-,\n");
  put_on(1, "two.csv", row + "Submitted for grading,,20," + wednesday + ",-,\n");
  put_on(0, "one/Ada King_41_assignsubmission_file/a.cpp", earning(2));
  put_on(1, "edited/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  put_on(1, "unchanged/Ada King_41_assignsubmission_file/a.cpp", earning(2));
  for (const auto& [download, total] : Totals{{"edited", "10"}, {"unchanged", "2"}}) {
    out_ = "out_" + download;
    run("one", {.roster = "one.csv"});
    EXPECT_EQ(run("one", {.roster = "two.csv"}), 3);
    EXPECT_EQ(run(download), 0) << said_;
    EXPECT_EQ(moodle(), (Totals{{"Participant 41", total}}));
  }
}

TEST_F(Semester, AddingAReportInMoodleDoesNotMakeTheExercisesLate) {
  assign(R"("lessons": [1, 2], "late": {"percent": 50})");
  const std::string row = worksheet_header + "Participant 41,Ada King,Submitted for grading";
  put_on(0, "one.csv", row + ",,20," + monday + ",-,\n");
  put_on(1, "two.csv", row + " - 1 day late,,20," + wednesday + ",-,\n");
  put_on(0, "one/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  put_on(1, "two/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  put_on(1, "two/Ada King_41_assignsubmission_file/report.pdf", "%PDF");
  for (const auto& [first, second] : Totals{{"one", "two"}, {"two", "one"}}) {
    out_ = "out_" + first;
    run(first, {.roster = first + ".csv"});
    EXPECT_EQ(run(second, {.roster = second + ".csv"}), 0) << said_;
    EXPECT_EQ(moodle(), (Totals{{"Participant 41", "10"}})) << first;
  }
}

TEST_F(Semester, AStudentWhomMoodleListsAsSubmittedNeverGetsASilentZero) {
  put("class/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  for (const std::string& text :
       {worksheet_header + "Participant 41,Ada King,Submitted for grading,,20,-,-,\n"
                           "Participant 42,Bo Li,Submitted for grading,,20,-,-,\n"
                           "Participant 43,Eva Diaz,No submission,,20,-,-,\n",
        std::string("ID,Name,Status,Grade,Bestwertung\nT41,Ada King,Abgegeben - 1 Tag zu spät,,20\n"
                    "T42,Bo Li,Abgegeben,,20\nT43,Eva Diaz,Keine Abgabe,,20\n")}) {
    put("roster.csv", text);
    EXPECT_EQ(run("class", {.roster = "roster.csv"}), 3);
    EXPECT_EQ(totals(), (Totals{{"41", "10"}, {"42", ""}, {"43", "0"}}));
  }
}

TEST_F(Semester, MoodlesWorksheetGivesTheOrderAndTheDaysLate) {
  assign(R"("lessons": [1, 2], "late": {"percent_per_day": 10})");
  const std::string row = worksheet_header + "Participant 41,Ada King,Submitted for grading";
  put("one.csv", row + ",,20," + monday + ",-,\n");
  put("two.csv", row + " - 1 day 2 hours late,,20," + wednesday + ",-,\n");
  put_on(0, "one/Ada King_41_assignsubmission_file/a.cpp", earning(2));
  put_on(0, "one/Ada King_41_assignsubmission_file/b.cpp", earning(10, "02_second"));
  put_on(0, "two/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  put_on(0, "two/Ada King_41_assignsubmission_file/b.cpp", earning(10, "02_second"));
  run("one", {.roster = "one.csv"});
  EXPECT_EQ(run("one", {.roster = "two.csv"}), 3);
  EXPECT_THAT(said_, HasSubstr("Moodle lists a newer submission"));
  EXPECT_EQ(run("two"), 0);
  EXPECT_EQ(totals().at("41"), "18") << "the file that did not change was on time";
}

TEST_F(Semester, LatePenaltiesAllowForExtensions) {
  put("roster.csv", two_in_canvas);
  put("class/kingada_LATE_11_900_a.cpp", earning(10));
  put("class/libo_LATE_12_901_a.cpp", earning(10));
  assign(R"("lessons": [1, 2], "late": {"percent": 20})");
  EXPECT_EQ(run("class", {.roster = "roster.csv"}), 0);
  EXPECT_EQ(totals(), (Totals{{"11", "8"}, {"12", "8"}}));
  assign(
      R"("lessons": [1, 2], "late": {"percent": 20, "percent_per_day": 5}, "extensions": {"Bo Li": 2})");
  EXPECT_EQ(run("class"), 3) << "Canvas does not say how late";
  EXPECT_EQ(run("class", {.late = "3"}), 0);
  EXPECT_EQ(totals(), (Totals{{"11", "6.5"}, {"12", "7.5"}}));
  decide("11,late,0,Ill,\n12,late,2,,");
  EXPECT_EQ(run("class"), 0);
  EXPECT_EQ(totals(), (Totals{{"11", "10"}, {"12", "10"}}));
  assign(R"("lessons": [1], "extensions": {"Bob Lee": 2})");
  EXPECT_THAT(error_of([&] { run(""); }),
              HasSubstr("extensions, no student in the class is called 'Bob Lee'"));
}

TEST_F(Semester, WorkThatMoodleCallsOneDayLateIsInItsSecondDay) {
  assign(R"("lessons": [1], "late": {"percent_per_day": 10})");
  put("class/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  for (const auto& [late, total] : Totals{{"23 hours 59 mins", "9"}, {"1 day", "8"}}) {
    out_ = "out" + total;
    put("roster.csv",
        fmt::format("{}Participant 41,Ada King,Submitted for grading - {} late,,20,-,-,\n",
                    worksheet_header, late));
    run("class", {.roster = "roster.csv"});
    EXPECT_EQ(totals().at("41"), total);
  }
}

TEST_F(Semester, UnknownLatenessSaysWhatToGive) {
  assign(R"("lessons": [1], "late": {"percent_per_day": 10})");
  put("moodle/Ada King_41_assignsubmission_file/a.cpp", earning(10));
  EXPECT_EQ(run("moodle"), 3);
  EXPECT_THAT(said_, HasSubstr("grade its download again with a fresh English worksheet"));
  EXPECT_THAT(error_of([&] { run("", {.late = "2"}); }), HasSubstr("give that download again"));
}

TEST_F(Semester, AnExtensionNeedsNoRosterAndItsWorkIsNotCalledLate) {
  assign(R"("lessons": [1], "late": {"percent": 50},
            "extensions": {"11": 2, "Ada King": 1, "Bob Lee": 2})");
  put("class/kingada_LATE_11_900_a.cpp", earning(10));
  put("class/libo_LATE_12_901_a.cpp", earning(10));
  put("class/leebob_LATE_13_902_a.cpp", earning(10));
  EXPECT_EQ(run("class", {.late = "2"}), 0);
  EXPECT_EQ(column("grades.csv", "id", "notes"),
            (Totals{{"11", ""}, {"12", "01 lost 50% for being late | late"}, {"13", ""}}));
  assign(R"("lessons": [1], "extensions": {"Bo Lee": 2})");
  run("");
  EXPECT_THAT(said_, HasSubstr("No work matches the extension for Bo Lee"));
}

TEST_F(Semester, AnAppealShowsWhyAScoreIsLowerThanItsVerdict) {
  assign(R"("lessons": [1], "late": {"percent_per_day": 10})");
  put("class/ada/a.cpp", earning(10));
  run("class", {.late = "3"});
  decide("ada,late,1,Ill for two days,\nada,total,-1,No name,");
  run("");
  EXPECT_EQ(run("", {.student = "ada"}), 0);
  for (const std::string& text : {said_, output("feedback/ada.html")}) {
    EXPECT_THAT(text, AllOf(HasSubstr("Total: 8 of 10"), HasSubstr("lost 10% for being late"),
                            HasSubstr("Ill for two days"), HasSubstr("No name")));
  }
}

TEST_F(Semester, TheLatestOrTheBestAttemptCountsForEachLesson) {
  assign(R"("lessons": [1, {"lesson": 2, "counts": "best"}], "late": {"percent": 50})");
  put_on(0, "one/ada/a.cpp", earning(6));
  put_on(0, "one/ada/b.cpp", earning(6, "02_second"));
  put_on(1, "two/ada/a.cpp", earning(10));
  put_on(1, "two/ada/b.cpp", earning(10, "02_second"));
  put_on(2, "three/ada/a.cpp", exercise("01_first", "todo();"));
  run("one");
  run("two", {.late = "1"});
  run("three");
  EXPECT_THAT(output("grades.csv"),
              HasSubstr("ada,ada,11,20,graded,5,6,01 lost 50% for being late | late"));
  EXPECT_EQ(run("two", {.forget = true}), 0);
  EXPECT_EQ(totals().at("ada"), "12");
}

TEST_F(Semester, AnOverrideCanSayThatTheLastAttemptWasLate) {
  assign(R"("lessons": [1, 2], "late": {"percent_per_day": 10})");
  put_on(0, "one/ada/a.cpp", earning(10));
  put_on(1, "two/ada/b.cpp", earning(10, "02_second"));
  run("one");
  run("two");
  decide("ada,late,2.5,,");
  EXPECT_EQ(run(""), 0);
  EXPECT_THAT(output("grades.csv"), HasSubstr("ada,ada,17,20,graded,10,7,"));
}

TEST_F(Semester, CriteriaCanBeReweightedAndEarnPartialCredit) {
  put("class/slow/a.cpp", earning(0));
  put("class/wrong/a.cpp", exercise("01_first", "wrong();"));
  put("class/idle/a.cpp", exercise("01_first", "todo();") + "// By Ida Dell\n");
  check_ = [](const Provenance& provenance, const std::string& text) {
    const bool wrong = text.find("wrong") != std::string::npos;
    return CheckResult{.provenance = provenance,
                       .criteria = {{"output", !wrong}, {"overlap", wrong}}};
  };
  run("class");
  EXPECT_EQ(totals(), (Totals{{"idle", "0"}, {"slow", "0"}, {"wrong", "0"}}));
  assign(R"("lessons": [{"lesson": 1, "criteria": {"output": 2, "overlap": 6}}])");
  run("class");
  EXPECT_EQ(totals(), (Totals{{"idle", "0"}, {"slow", "2"}, {"wrong", "0"}}));
  assign(
      R"("partial_credit": true, "lessons": [{"lesson": 1, "points": 4, "criteria": {"output": 2, "overlap": 6}}])");
  run("class");
  EXPECT_EQ(totals(), (Totals{{"idle", "0"}, {"slow", "1"}, {"wrong", "3"}}));
  assign(R"("partial_credit": true, "lessons": [{"lesson": 1, "points": 4}])");
  run("class");
  EXPECT_EQ(totals().at("wrong"), "2") << "a wrong output must not earn full marks";
  EXPECT_THAT(said_, HasSubstr("wrong, 01_first: 3 to 2 (criteria or partial credit)"));
  EXPECT_THAT(error_of([&] { assign(R"("lessons": [{"lesson": 1, "criteria": {"speed": 2}}])"); }),
              HasSubstr("unknown key"));
}

TEST_F(Semester, AManualColumnWaitsForItsMarks) {
  assign(R"("lessons": [1], "manual": {"style": 5})");
  put("roster.csv", "login\nada\nbob\n");
  put("class/ada/a.cpp", earning(10));
  EXPECT_EQ(run("class", {.roster = "roster.csv"}), 3);
  EXPECT_EQ(offered(0), "ada,style,,,");
  decide("ada,Style,4,Clear names,");
  EXPECT_EQ(run(""), 0);
  EXPECT_THAT(output("grades.csv"),
              HasSubstr("01_first,style,notes\nada,ada,14,15,graded,10,4,\nbob,bob,0,15,"));
  EXPECT_THAT(output("summary.html"), HasSubstr("<td>style</td><td>1</td>"));
  EXPECT_THAT(error_of([&] { assign(R"("lessons": [1], "manual": {"Total": 5})"); }),
              HasSubstr("a name of its own"));
}

TEST_F(Semester, AStarterWithNewCommentsDoesNotReplaceEarlierWork) {
  put_on(1, "first/ada/a.cpp", earning(7));
  put_on(2, "second/ada/a.cpp", exercise("01_first", "todo();  // By Ada"));
  run("first");
  EXPECT_EQ(run("second"), 0);
  EXPECT_EQ(totals().at("ada"), "7");
}

TEST_F(Semester, AChangeToAnUndeclaredDataFileChecksEveryFileAgain) {
  put("course/tests/lessons/01_first/expected.csv", "wrong");
  put("class/ada/a.cpp", exercise("01_first"));
  run("class");
  put("course/tests/lessons/01_first/expected.csv", "right");
  share_ = 1;
  run("class");
  EXPECT_EQ(totals().at("ada"), "10");
}

TEST_F(Semester, EachIgnoredFileIsNamed) {
  put("ada/lessons/01_first/exercise.cpp", earning(10));
  put("ada/lessons/10_tenth/exercise.cpp", earning(10, "10_tenth"));
  put("ada/solutions/01_first/exercise.cpp", earning(1));
  put("ada/report.pdf", "%PDF");
  put("ada/build/a/b.o", "");
  put("class/notes.md", "");
  // The link is the one that `init` makes.
  shell("mv ada lesson1; ln -s /course/overlap lesson1/overlap; tar cf class/ada.tar lesson1");
  EXPECT_EQ(run("class"), 0);
  EXPECT_EQ(totals().at("ada"), "10");
  EXPECT_THAT(said_, AllOf(HasSubstr("notes.md belongs to no student"),
                           HasSubstr("5 files, named in ignored.csv")));
  for (const char* file :
       {"10_tenth/exercise.cpp", "solutions/", "report.pdf", "build", "overlap"}) {
    EXPECT_THAT(output("ignored.csv"), HasSubstr('/' + std::string(file) + ','));
  }
}

TEST_F(Semester, TheFilesOfAnAmbiguousLessonAreListedAsSuch) {
  put("class/ada/a.cpp", earning(10));
  put("class/ada/b.cpp", earning(2));
  put("class/ada/c.cpp", earning(2, "10_tenth"));
  run("class");
  const Totals why = column("ignored.csv", "file", "why");
  EXPECT_THAT(why.at("a.cpp"), HasSubstr("ambiguous"));
  EXPECT_THAT(why.at("b.cpp"), HasSubstr("ambiguous"));
  EXPECT_THAT(why.at("c.cpp"), HasSubstr("not the answer"));
}

/// Version 0.2.0 wrote that folder. It graded a Canvas download of lesson 01 with a solution, a
/// starter and a link, and then a late download with two overrides. Its pages are left out.
TEST_F(Semester, AFolderOfVersion020KeepsItsGradesAndDecisions) {
  fs::copy(fs::path(__FILE__).replace_filename("written_by_0.2.0"), at("out"),
           fs::copy_options::recursive);
  const auto old = load_record<Gradebook>(at("out/gradebook.json"));
  const ResultStore store(at("out"));
  const Provenance solved = old.grades.at(1).marks.at(0).provenance;
  const Provenance untouched = old.grades.at(2).marks.at(0).provenance;
  EXPECT_THAT(store.load(solved).timeline, HasSubstr("<svg"));
  fs::rename(at("course/lessons/01_first"), at("course/lessons/01_serial"));
  put("course/lessons/01_serial/.starter.cpp", store.source_text(untouched));
  put("course/tests/lessons/01_serial.cpp", "");
  assign(R"("lessons": [1])");
  check_ = [&](const Provenance& provenance, const std::string&) {
    CheckResult result = store.load(provenance.source == solved.source ? solved : untouched);
    result.provenance = provenance;
    return result;
  };
  const std::string grades = output("grades.csv");
  const std::string upload = output("canvas.csv");
  const std::string changes = output("changes.csv");
  put("roster.csv",
      "Student,ID,Section,hw (7)\nPoints Possible,,,100\n\"King, Ada\",1001,A,100.00\n"
      "\"Li, Bo\",1002,A,40.00\n\"Diaz, Eva\",1003,A,0.00\n\"Okafor, Chi\",1004,A,\n\"Novak, "
      "Ivo\",1005,A,\n");
  put("first/kingada_1001_900_exercise.cpp", store.source_text(solved));
  put("first/libo_1002_901_exercise.cpp", store.source_text(untouched));
  put("first/diazeva_1003_link.html", "<a href=elsewhere>");
  for (const char* download : {"", "first"}) {
    EXPECT_EQ(run(download, {.roster = "roster.csv"}), 0) << said_;
    EXPECT_EQ(output("grades.csv"), grades);
    EXPECT_EQ(output("canvas.csv"), upload);
    EXPECT_EQ(output("changes.csv"), changes);
  }
  put("late/diazeva_LATE_1003_990_exercise.cpp", store.source_text(solved));
  EXPECT_EQ(run("late"), 3) << "the old 0 was for the link";
}

}  // namespace
}  // namespace overlap::grade
