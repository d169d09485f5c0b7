#include "user.hpp"

namespace overlap::end_to_end {
namespace {

/// The real launcher, over a project that builds in no time: its program is a copied script.
class Launcher : public User {
 protected:
  Launcher() {
    write_file(workspace_.root / "a checkout/CMakeLists.txt", R"(
      cmake_minimum_required(VERSION 3.22)
      project(small NONE)
      file(WRITE "${PROJECT_BINARY_DIR}/lib/overlap/data_folder" "${PROJECT_SOURCE_DIR}")
      add_custom_target(overlap COMMENT "Building" VERBATIM
        COMMAND install -D "${PROJECT_SOURCE_DIR}/common/program" bin/overlap
        COMMAND sh -c "printf . >>builds"))");
    write_file(workspace_.root / "a checkout/common/program",
               "#!/bin/sh\nprintf '<%s>' \"$PWD\" \"$@\"; cat; exit 3\n");
    type(R"(cd "a checkout"; mkdir kernels lessons
            cp "$CHECKOUT/overlap" .; cp -r "$CHECKOUT/common/launcher" common)");
  }

  /// A script's first lines, which remove these programs from PATH.
  static std::string without(const std::string& programs) {
    return "mkdir -p ../tools; cp -sn /usr/bin/* /usr/local/bin/* \"$(command -v cmake)\" ../tools "
           "2>&-; "
           "(cd ../tools; rm -f " +
           programs + "); PATH=${PWD%/*}/tools; unset OVERLAP_BUILD\n";
  }

  std::size_t builds() { return read_file(workspace_.root / "a checkout/build/builds").size(); }
};

TEST_F(Launcher, RunsFromAnotherFolderThroughALink) {
  const Result result =
      type(R"(ln -s "a checkout/overlap" link; echo typed | ./link list 'a b' '')");
  EXPECT_EQ(result.code, 3) << result.errors;
  EXPECT_EQ(result.output, '<' + workspace_.root.string() + "><list><a b><>typed\n");
}

TEST_F(Launcher, UsesTheWorkspaceThatHoldsItsLink) {
  write_file(workspace_.root / "a checkout/common/program",
             "#!/bin/sh\ncd \"$OVERLAP_WORKSPACE\" && echo \"${PWD##*/}\"\n");
  write_file(workspace_.root / "mine/.overlap/workspace.json", R"({"format": 1})");
  const Result result = type(R"(ln -s "../a checkout/overlap" mine; mine/overlap list
                                unset OVERLAP_WORKSPACE; mine/overlap list)");
  EXPECT_EQ(result.output, "my work\nmine\n") << result.errors;
}

TEST_F(Launcher, TakesHelpAsTheHelpOfTheCommandAfterIt) {
  EXPECT_THAT(type("'a checkout/overlap' help list").output, testing::EndsWith("><list><--help>"));
}

TEST_F(Launcher, BuildsOnlyAfterTheFrameworkHasChanged) {
  type(R"(cd "a checkout"; ./overlap list)");
  EXPECT_EQ(type(R"(cd "a checkout"; touch lessons/exercise.cpp; ./overlap hint)").errors, "");
  EXPECT_EQ(builds(), 1U);
  type(R"(cd "a checkout"; touch common/program; ./overlap list)");
  EXPECT_EQ(builds(), 2U);
}

TEST_F(Launcher, UsesMakeWhereNinjaIsAbsentAndKeepsTheSettings) {
  const Result first = type(without("ninja ninja-build") + "'a checkout/overlap' list");
  EXPECT_EQ(first.code, 3) << first.errors;
  const Result result = type(R"(cd "a checkout"; cmake -DCHOICE=mine build
                                ./overlap list; grep CHOICE build/CMakeCache.txt; ls build)");
  EXPECT_THAT(result.output, HasSubstr("=mine\n"));
  EXPECT_THAT(result.output, HasText("Makefile"));
  EXPECT_THAT(result.output, Not(HasText("build.ninja")));
}

TEST_F(Launcher, DoesNotRunTheOriginalOfACopiedCheckout) {
  EXPECT_EQ(type(R"("a checkout/overlap" list >&2; cp -a "a checkout" copy; copy/overlap list >&2
                    cat copy/build/lib/overlap/data_folder)")
                .output,
            workspace_.root / "copy");
}

TEST_F(Launcher, CanRunSeveralTimesConcurrently) {
  const Result result =
      type(R"(for i in 1 2 3; do ("a checkout/overlap" list >&2; echo $?) & done; wait)");
  EXPECT_EQ(result.output, "3\n3\n3\n") << result.errors;
}

TEST_F(Launcher, NamesAMissingPackageThatItCannotInstall) {
  EXPECT_TRUE(is_refusal(type(without("cmake apt-get") + "'a checkout/overlap' list"),
                         "missing packages: cmake"));
}

TEST_F(Launcher, InstallsOnlyWhatTheCommandLacks) {
  write_file(workspace_.root / "apt-get",
             "#!/bin/sh\necho \"$@\" >>asked; echo offline; exit 100\n");
  write_file(workspace_.root / "sudo", "#!/bin/sh\nshift; exec \"$@\"\n");
  const Result result = type(without("cmake doxygen bwrap apt-get sudo") +
                             "install apt-get sudo ../tools; 'a checkout/overlap' list");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.errors, testing::EndsWith("cmake; the command above failed: offline\n"));
  EXPECT_THAT(read_file(workspace_.root / "asked"), HasText("--no-install-recommends cmake -o"));
}

TEST_F(Launcher, LooksForPackagesAgainWhenTheCourseGetsAPrivateLesson) {
  const Result result = type(R"script(cd "a checkout"; unset OVERLAP_WORKSPACE
    echo '
          add_custom_target(overlap-verify install -D /bin/echo bin/overlap-verify)
          if(EXISTS "${PROJECT_SOURCE_DIR}/package")
            add_custom_target(overlap-class)
          endif()' >>CMakeLists.txt
    ./overlap test 07
    touch package; echo '{"private_lessons": "mine"}' >course.json
    ./overlap test 51)script");
  EXPECT_EQ(result.output, "test 07\ntest 51\n") << result.errors;
}

TEST_F(Launcher, SaysWhereTheLogOfAFailedBuildIs) {
  const Result result = type(R"(rm "a checkout/common/program"; "a checkout/overlap" list)");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.errors, testing::EndsWith("a checkout/build/build.log\n"));
}

}  // namespace
}  // namespace overlap::end_to_end
