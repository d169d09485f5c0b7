#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "book/links.hpp"
#include "book/markdown.hpp"
#include "book/render.hpp"
#include "book/saving.hpp"
#include "book/syntax.hpp"

namespace overlap::book {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Pages : public testing::Test {
 protected:
  Pages() {
    write("index", "# Front\n");
    write_file(lesson_.solution(), "int secret();\n");
    write("reference/findings", "# Findings\n\n## `host-race`, again\n");
  }

  void write(const std::string& name, const std::string& text) {
    write_file(root_.path() / "book" / (name + ".md"), text);
  }

  Rendering chapter(const std::string& body, const ExpandOptions& options = {}) {
    write("chapters/07_three", "# Three\n" + body);
    const Contents contents(root_.path(), {lesson_});
    return render_all(std::vector{contents.find("7")}, contents, options).front();
  }

  // The chapter after `book --refresh`, without its title.
  std::string saved(const std::string& body) {
    const Rendering page = chapter(body, {.run_again = true});
    EXPECT_THAT(page.errors, IsEmpty());
    for (const auto& [path, svg] : page.expansion.timelines) {
      write_file(root_.path() / "book/chapters" / path, svg);
    }
    return page.expansion.markdown.substr(page.expansion.markdown.find('\n') + 1);
  }

  process::ScratchFolder root_;
  course::LessonInfo lesson_{
      .id = "07_three", .part = "Two and three", .hints = {"Look left."}, .root = root_.path()};
};

TEST_F(Pages, TheContentsComeFromTheFilesPresent) {
  write("chapters/07_three", "# Three\n");
  write("chapters/00_first", "# First\n");
  write("parts/two_and_three", "# Summary\n");
  write("reference/findings/race", "# Race\n");
  write("reference/zebra", "# Zebra\n<!-- order: 1 -->\n");
  const Contents contents(root_.path(), {lesson_, {.id = "08_unwritten", .root = root_.path()}});
  std::vector<std::string> titles;
  for (const Page* page : contents.pages()) titles.push_back(page->title);
  EXPECT_THAT(titles, ElementsAre("Front", "First", "Two and three", "07 Three", "Summary",
                                  "Reference", "Zebra", "Findings", "Race"));
}

TEST_F(Pages, ASolutionIsListedOnlyWhereItCanBeCutOut) {
  for (const std::string directive :
       {"listing solution", "listing 07/an_answer", "listing ./solutions/07_three/exercise.cpp",
        "run overlap solution 7", "changes"}) {
    EXPECT_THAT(chapter("{{" + directive + "}}\n").errors,
                ElementsAre(HasSubstr("07_three.md:2: this gives a solution away")));
  }
  const Rendering folded = chapter("{{solution}}\n{{listing solution}}\n{{/solution}}\n");
  EXPECT_THAT(folded.errors, IsEmpty());
  EXPECT_THAT(folded.text, HasSubstr("int secret();"));
}

TEST_F(Pages, SearchIndexOmitsAnswersHintsAndSolutions) {
  const Rendering page = chapter(
      "Open.\n{{hints}}\n{{solution}}\nHidden.\n{{/solution}}\n"
      "{{answer}}\nYes.\n{{/answer}}\n");
  EXPECT_THAT(page.text, HasSubstr("Look left."));
  EXPECT_EQ(page.sections.at(0).text, "Open.\n");
}

TEST_F(Pages, TheOpeningIsNoFoldedText) {
  EXPECT_EQ(chapter("{{solution}}\nHidden.\n{{/solution}}\n\n*Why?*\n\nMore.\n").opening, "Why?\n");
}

TEST_F(Pages, LinksAreCheckedDownToTheHeading) {
  const Rendering page = chapter(
      "[a](../reference/findings.md#host-race-again) [b](7) [left out](13)\n\n"
      "[c](../reference/findings.md#nothing)\n\n[d](../nothing.md)\n\n[e](07_misspelt.md)\n");
  EXPECT_THAT(page.doxygen, HasSubstr("reference_findings.html#host-race-again"));
  EXPECT_THAT(page.doxygen, HasSubstr("chapters_07_three.html"));
  EXPECT_THAT(page.broken_links,
              ElementsAre(HasSubstr(":4: "), HasSubstr(":6: "), HasSubstr(":8: ")));
}

TEST_F(Pages, EscapesInAnAddressAreDecoded) {
  write("reference/our rules", "# Rules\n\n## Prüfung\n");
  const std::filesystem::path folder = root_.path() / "book/chapters";
  const std::vector pictures{folder / "a plan.svg", folder / "50%/a plan.svg"};
  for (const auto& picture : pictures) write_file(picture, "<svg/>");
  const Rendering page = chapter(
      "![a](a%20plan.svg) ![b](50%/a%20plan.svg) [c](../reference/our%20rules.md#pr%C3%BCfung)\n");
  EXPECT_THAT(page.broken_links, IsEmpty());
  EXPECT_THAT(page.pictures, ElementsAre(testing::Pair(testing::_, pictures[0]),
                                         testing::Pair(testing::_, pictures[1])));
  EXPECT_THAT(page.doxygen, HasSubstr("reference_our_rules.html#pr%C3%BCfung"));
}

TEST_F(Pages, AHandoutMayHaveAnotherLessonOfTheLinkedNumber) {
  write_file(root_.path() / ".handout.json", "");
  EXPECT_THAT(chapter("[a](07_replaced.md)\n").broken_links, IsEmpty());
}

TEST_F(Pages, EveryMistakeIsReportedWithItsLine) {
  EXPECT_THAT(chapter("{{timelime starter}}\n{{timeline starter rows=queue}}\n{{/answer}}\n"
                      "{{fold \"Open}}\n{{answer}}\n")
                  .errors,
              ElementsAre(HasSubstr(":2: there is no directive"),
                          HasSubstr(":3: `timeline` has no"), HasSubstr(":4: no `answer`"),
                          HasSubstr(":5: a quotation"), HasSubstr("never closed")));
}

TEST_F(Pages, DirectivesInCodeStayText) {
  const Rendering page = chapter("`{{figure x}}`\n\n```\n{{hints}}\n```\n\n    {{task}}\n");
  EXPECT_THAT(page.errors, IsEmpty());
  EXPECT_THAT(page.text, HasSubstr("{{figure x}}\n\n{{hints}}\n\n{{task}}\n"));
}

TEST_F(Pages, LinksAndEmphasisAreReadAsOnGitHub) {
  const Rendering page = chapter(
      "[a](https://example.org/Queue_(data)) [b](../reference/findings.md \"Title\")\n"
      "*one **two** three* [c][later]\n\n[later]: ../index.md\n");
  EXPECT_THAT(page.broken_links, IsEmpty());
  for (const char* html : {R"x(href="https://example.org/Queue_(data)">a<)x",
                           R"(href="reference_findings.html" title="Title")",
                           "<em>one <strong>two</strong> three</em>", R"(href="index.html">c<)"}) {
    EXPECT_THAT(page.doxygen, HasSubstr(html));
  }
}

constexpr const char* every_directive = R"({{task}}
{{hints}}
{{figure model:queues=3 span}} at the start of a line, and in `{{figure code}}`.
{{timeline model:queues=3 caption="It takes {{figure model:queues=3 span}} --> less."}}
- An item.
  {{fold "a `<b>`"}}
  {{listing book/index.md}}
  {{/fold}}
{{solution}}
{{listing solution}}
{{changes}}
{{/solution}}
)";

TEST_F(Pages, ASavedPageShowsNoDirectiveAndIsSavedTheSameAgain) {
  write_file(lesson_.folder() / "starter.cpp", "// ```\n");
  const std::string once = saved(every_directive);
  EXPECT_EQ(saved(once), once);
  EXPECT_EQ(saved(replace_all(once, "\n", "\r\n")), once);
  EXPECT_EQ(chapter(once).doxygen, chapter(every_directive).doxygen);

  const Document document(once);
  std::string shown;
  for (cmark_node* text : document.all(CMARK_NODE_TEXT)) shown += plain_text(text);
  EXPECT_THAT(shown, Not(HasSubstr("{{")));
  EXPECT_THAT(shown, HasSubstr("Look left."));
  EXPECT_THAT(shown, testing::ContainsRegex("It takes [0-9.]+ ms --> less"));
  EXPECT_THAT(document.html(), HasSubstr("-// ```\n+int secret();\n</code></pre>"));
  EXPECT_THAT(document.html(), HasSubstr("<summary>a &lt;b&gt;</summary>"));
  EXPECT_THAT(links_in(split_page(once)), ElementsAre(testing::StartsWith("timelines/07_three_")));
}

TEST_F(Pages, ASavedRunIsReusedButAListingFollowsItsFile) {
  const std::string body =
      "It takes <span data-from='{{figure model:queues=3 span}}'>1 s</span>.\n" +
      saved("{{solution}}\n{{listing solution}}\n{{/solution}}\n");
  write_file(lesson_.solution(), "int newer();\n");
  EXPECT_THAT(chapter(body).text, testing::AllOf(HasSubstr("takes 1 s."), HasSubstr("newer")));
  EXPECT_THAT(chapter(body, {.run_again = true}).text, Not(HasSubstr("takes 1 s.")));
}

TEST_F(Pages, ErrorsHaveTheLineOfTheSavedPage) {
  const std::string body = saved("{{hints}}\n") + "\n[a](../nothing.md)\n";
  EXPECT_THAT(chapter(body).broken_links,
              ElementsAre(HasSubstr(':' + std::to_string(lines_of(body).size() + 1) + ": ")));
}

// Otherwise a refresh would delete the author's text up to the next output's end.
TEST_F(Pages, AnOutputThatLostItsEndIsAnError) {
  const std::string body = saved("{{task}}\nMy words.\n{{hints}}\n");
  EXPECT_THAT(chapter(replace_all(body, "<!-- end of {{task}} -->", "")).errors,
              ElementsAre(HasSubstr("has lost its")));
}

TEST_F(Pages, ASavedFigureSurvivesRewrappingButNotALostEnd) {
  const std::string body = saved("It takes {{figure model:queues=3 span}}, and no more.\n");
  const std::string sentence = body.substr(0, body.find('\n') + 1);
  const std::string wrapped = replace_all(sentence, " ", "\n");
  EXPECT_EQ(replace_all(saved(wrapped), "\n", " "), replace_all(body, "\n", " "));
  EXPECT_EQ(replace_all(chapter(wrapped).text, "\n", " "),
            replace_all(chapter(body).text, "\n", " "));

  const std::string unclosed = replace_all(replace_all(sentence, "</span>", ""), "\n", " ");
  for (const std::string& page : {unclosed + sentence, replace_all(sentence, "'>", "'")}) {
    EXPECT_THAT(chapter(page).errors, ElementsAre(HasSubstr("has lost its")));
  }
}

// Once saved there, a solution's fold would be text, and an export would not cut it out.
TEST_F(Pages, ADirectiveThatWouldBeSavedAsCodeOrInACommentIsAnError) {
  for (const char* body :
       {"Text.\n    {{solution}}\n    Hidden.\n    {{/solution}}\n", "<!--\n{{task}}\n-->\n"}) {
    EXPECT_THAT(chapter(body).errors, testing::Contains(HasSubstr(":3: this directive is")))
        << body;
  }
}

TEST_F(Pages, IndentedCodeMayFollowADirectiveDirectly) {
  const Rendering page = chapter("{{answer}}\n    std::array a{{1, 2}};\n{{/answer}}\n");
  EXPECT_THAT(page.errors, IsEmpty());
  EXPECT_THAT(page.doxygen, HasSubstr("<pre class=\"plain\">std::array a{{1, 2}};"));
}

TEST_F(Pages, AFoldsTitleIsOneLineOfText) {
  for (const std::string title : {"1. Upload", "> 3 queues", "<T>", "# of queues"}) {
    const Rendering page = chapter("{{fold \"" + title + "\"}}\n{{/fold}}\n");
    EXPECT_THAT(page.text, HasSubstr('[' + title + ']'));
  }
  EXPECT_THAT(chapter("{{fold \"{{figure solution span}}\"}}\n{{/fold}}\n").errors,
              ElementsAre(HasSubstr("cannot hold a figure")));
}

TEST_F(Pages, ARefreshKeepsAnEditThatWasMadeWhileItRan) {
  const process::ScratchFolder private_root;
  lesson_.root = private_root.path();
  write_file(lesson_.chapter(), "# Three\n{{hints}}\n");
  const Contents contents(root_.path(), {lesson_});
  write_file(lesson_.chapter(), "# Three\nNew words.\n");
  EXPECT_THAT(save_output(contents, {}, {.only = {"07"}, .refresh = true}),
              ElementsAre(HasSubstr("was edited")));
  EXPECT_EQ(read_file(lesson_.chapter()), "# Three\nNew words.\n");
}

TEST_F(Pages, ARefreshSavesNothingOfAPrivateLessonInAPublicPage) {
  const process::ScratchFolder private_root;
  const course::LessonInfo variant{.id = lesson_.id, .root = private_root.path()};
  const std::string page = "# A\n{{solution 07}}\n{{listing 07/solution}}\n{{/solution}}\n";
  write_file(variant.solution(), "int unpublished();\n");
  write_file(variant.chapter(), page);
  write("chapters/07_three", "# Three\n");
  write("reference/lab", page);
  EXPECT_THAT(save_output(Contents(root_.path(), {variant}), {lesson_}, {.refresh = true}),
              IsEmpty());
  EXPECT_THAT(read_file(root_.path() / "book/reference/lab.md"), HasSubstr("int secret();"));
  EXPECT_THAT(read_file(root_.path() / "book/index.md"), HasSubstr("[07 Three]"));
  EXPECT_THAT(read_file(variant.chapter()), HasSubstr("int unpublished();"));
}

TEST_F(Pages, AnExportHasNeitherASavedSolutionNorAWithheldHint) {
  const std::string body = saved(
      "{{hints}}\n{{solution}}\n{{listing solution}}\n{{timeline "
      "model:queues=3}}\n{{/solution}}\n");
  lesson_.hints = {"Later."};
  const Expansion page = chapter(body, {.has_solution = [](const std::string&) { return false; },
                                        .has_page = [](const Page&) { return false; }})
                             .expansion;
  EXPECT_THAT(page.markdown, HasSubstr("Later."));
  for (const char* text : {"secret", "Look left", "Findings"}) {
    EXPECT_THAT(body, HasSubstr(text));
    EXPECT_THAT(page.markdown, Not(HasSubstr(text)));
  }
  EXPECT_THAT(page.timelines, IsEmpty());
}

TEST_F(Pages, MissingAndRemoteFilesAreBrokenLinks) {
  write_file(root_.path() / "a.html", R"(<a id="hère" href="a.html#h%C3%A8re"> <a href="#there">
      <a href="b.html"> <a href="https://example.org/"> <img src="https://example.org/x.png">)");
  EXPECT_THAT(broken_links(root_.path()),
              ElementsAre(HasSubstr("#there"), HasSubstr("b.html"), HasSubstr("x.png")));
}

TEST(CutSolutions, CutsWhatIsNotKeptAndRefusesUnpairedMarks) {
  const auto cut = [](std::string_view markdown) {
    std::string kept;
    const auto keep = [](const std::string& lesson) { return lesson == "06"; };
    for (const Piece& piece : cut_solutions(split_page(markdown), keep)) kept += piece.text;
    return kept;
  };
  EXPECT_EQ(cut("a\r\n {{ solution }} \r\nb\r\n{{/solution}}\r\n"
                "{{solution 06}}\r\nc\r\n{{/solution}}\r\n"),
            "a\nsolution 06c\n/solution");
  EXPECT_EQ(cut("`a\n{{solution}}\nb\n{{/solution}}\nc`\n"), "`a\nc`\n");
  EXPECT_THROW(cut("{{solution}}\nb\n"), Error);
  EXPECT_THROW(cut("```\n{{solution}}\nb\n{{/solution}}\n"), Error);
  EXPECT_THROW(cut("b\n{{/solution}}\n"), Error);
}

}  // namespace
}  // namespace overlap::book
