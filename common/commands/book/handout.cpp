#include "book/handout.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"
#include "book/render.hpp"

namespace overlap::book {
namespace {

namespace fs = std::filesystem;

void write_page(const Page& page, const Rendering& rendering, const fs::path& file) {
  if (!rendering.errors.empty()) throw Error(rendering.errors.front());
  write_file(file, rendering.expansion.markdown);
  for (const auto& [path, svg] : rendering.expansion.timelines) {
    write_file(file.parent_path() / path, svg);
  }
  for (const auto& picture : rendering.pictures) {
    write_file(file.parent_path() / picture.second.lexically_relative(page.file.parent_path()),
               read_file(picture.second));
  }
}

}  // namespace

void write_handout(const fs::path& course_root, const fs::path& out_root,
                   const std::set<std::string>& lessons, const std::set<std::string>& released,
                   std::vector<course::LessonInfo> all, const std::set<fs::path>& left_out) {
  const Contents contents(course_root, std::move(all), left_out);
  const auto is_assigned = [&](const Page& page) {
    return page.lesson != nullptr && lessons.contains(page.lesson->id);
  };
  std::vector<const Page*> pages{&contents.front()};
  for (const Page* parent : contents.pages()) {
    const std::vector<Page>& children = parent->children;
    // A part's summary is left out if none of the part's chapters is assigned.
    const bool unused = parent->name.starts_with("part/") &&
                        std::none_of(children.begin(), children.end(), is_assigned);
    for (const Page& page : children) {
      if (!unused && !page.file.empty() && (!page.lesson || is_assigned(page)))
        pages.push_back(&page);
    }
  }
  const std::vector<Rendering> renderings = render_all(
      pages, contents,
      {.has_solution = [&](const std::string& id) { return released.contains(id); },
       .has_page = [&](const Page& page) { return std::ranges::count(pages, &page) > 0; }});
  for (std::size_t i = 0; i < pages.size(); ++i) {
    write_page(*pages[i], renderings[i], out_root / "book" / contents.path_of(*pages[i]));
  }
  std::vector<fs::path> layout(fs::directory_iterator(course_root / "book/theme"), {});
  layout.push_back(course_root / "book/Doxyfile");
  for (const fs::path& file : layout) {
    if (!fs::is_regular_file(file) || left_out.contains(file)) continue;
    write_file(out_root / file.lexically_relative(course_root), read_file(file));
  }
}

}  // namespace overlap::book
