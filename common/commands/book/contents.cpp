#include "book/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "book/markdown.hpp"

namespace overlap::book {
namespace {

namespace fs = std::filesystem;

Page read_page(const fs::path& file, const std::string& name) {
  Page page{.name = name, .file = file, .markdown = read_file(file)};
  const Document document(page.markdown);
  cmark_node* first = cmark_node_first_child(document.root());
  while (cmark_node_get_type(first) == CMARK_NODE_HTML_BLOCK &&
         is_invisible(cmark_node_get_literal(first))) {
    first = cmark_node_next(first);
  }
  if (cmark_node_get_heading_level(first) != 1) {
    throw Error(file.string() + ": a page starts with a line `# Title`");
  }
  page.title = plain_text(first);
  for (cmark_node* heading : document.all(CMARK_NODE_HEADING)) {
    if (heading != first) page.anchors.insert(anchor_of(plain_text(heading)));
  }
  return page;
}

// The names of a folder's pages and folders, without `.md`.
std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  if (!fs::is_directory(folder)) return names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().stem().string();
    if (name.starts_with('.') || name == "index") continue;
    if (entry.is_directory() || entry.path().extension() == ".md") names.insert(name);
  }
  return names;
}

long order_of(const Page& page) {
  constexpr std::string_view mark = "<!-- order:";
  const std::size_t at = page.markdown.find(mark);
  return at == std::string::npos ? 50 : std::strtol(&page.markdown[at + mark.size()], nullptr, 10);
}

}  // namespace

// Adds the page NAME.md or NAME/index.md to `siblings`, with the pages in the folder NAME as its
// children. Adds nothing if there is neither a page nor a child.
void Contents::add_tree(const std::string& name, const std::string& title,
                        std::vector<Page>& siblings) const {
  const fs::path book = root_ / "book";
  Page page{name, title};
  for (const fs::path& file : {book / (name + ".md"), book / name / "index.md"}) {
    if (fs::exists(file) && !left_out_.contains(file)) page = read_page(file, name);
  }
  for (const std::string& child : names_in(book / name)) {
    add_tree(fmt::format("{}/{}", name, child), child, page.children);
  }
  std::stable_sort(page.children.begin(), page.children.end(), [](const Page& a, const Page& b) {
    return std::pair(order_of(a), anchor_of(a.title)) < std::pair(order_of(b), anchor_of(b.title));
  });
  if (!page.file.empty() || !page.children.empty()) siblings.push_back(std::move(page));
}

std::string Page::id() const { return replace_all(replace_all(name, "/", "_"), " ", "_"); }

const course::LessonInfo& Page::own_lesson() const {
  if (lesson == nullptr) throw Error("this page is no lesson's chapter");
  return *lesson;
}

Contents::Contents(fs::path root, std::vector<course::LessonInfo> lessons,
                   std::set<fs::path> left_out)
    : root_(std::move(root)),
      lessons_(std::move(lessons)),
      left_out_(std::move(left_out)),
      front_(read_page(root_ / "book/index.md", "index")) {
  add_course();
  add_tree("explorer", "Explorer", front_.children);
  add_tree("guide", "Field guide", front_.children);
  add_tree("instructor", "Instructor's guide", front_.children);
  add_tree("reference", "Reference", front_.children);
  add_tree("maintainers", "Maintainer's guide", front_.children);
  list(front_);
}

void Contents::add_course() {
  const fs::path book = root_ / "book";
  std::set<std::string> loose = names_in(book / "chapters");
  std::vector<Page> parts;
  for (const course::LessonInfo& lesson : lessons_) {
    if (!fs::exists(lesson.chapter())) continue;
    loose.erase(lesson.id);
    const std::string name = "part/" + replace_all(anchor_of(lesson.part), "-", "_");
    auto part = std::find_if(parts.begin(), parts.end(),
                             [&](const Page& page) { return page.name == name; });
    if (part == parts.end()) part = parts.insert(part, {name, lesson.part});
    Page& chapter =
        part->children.emplace_back(read_page(lesson.chapter(), "chapters/" + lesson.id));
    chapter.title = lesson.number() + " " + chapter.title;
    chapter.lesson = &lesson;
  }
  for (const std::string& name : names_in(book / "parts")) {
    const auto part = std::find_if(parts.begin(), parts.end(),
                                   [&](const Page& page) { return page.name == "part/" + name; });
    add_tree("parts/" + name, name, part == parts.end() ? parts : part->children);
  }
  // The chapter of a lesson that a private one replaces is left out.
  std::erase_if(loose,
                [&](const std::string& name) { return fs::exists(root_ / "lessons" / name); });
  for (const std::string& name : loose) add_tree("chapters/" + name, name, front_.children);
  front_.children.insert(front_.children.end(), parts.begin(), parts.end());
}

void Contents::list(const Page& page) {
  pages_.push_back(&page);
  for (const Page& child : page.children) list(child);
}

const Page* Contents::find(std::string name) const {
  if (name.starts_with("book/")) name.erase(0, 5);
  for (const std::string_view ending : {".md", "/index", "/"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  const std::string chapter = fmt::format("chapters/{:0>2}_", name);
  const auto found = std::find_if(pages_.begin(), pages_.end(), [&](const Page* page) {
    return page->name == name || page->name == "chapters/" + name ||
           page->name.starts_with(chapter);
  });
  return found == pages_.end() ? nullptr : *found;
}

std::vector<const Page*> Contents::chosen(const std::vector<std::string>& names) const {
  if (names.empty()) return pages_;
  std::vector<const Page*> pages;
  for (const std::string& name : names) {
    const Page* page = find(name);
    if (page == nullptr) throw Error(fmt::format("the book has no page '{}'", name));
    if (std::find(pages.begin(), pages.end(), page) == pages.end()) pages.push_back(page);
  }
  return pages;
}

bool Contents::is_private(const Page& page) const {
  return page.lesson != nullptr && !fs::equivalent(page.lesson->root, root_);
}

fs::path Contents::path_of(const Page& page) const {
  return page.lesson ? fs::path(page.name + ".md") : page.file.lexically_relative(root_ / "book");
}

}  // namespace overlap::book
