#include "book/links.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "book/markdown.hpp"
#include "course/assignments/course_file.hpp"

namespace overlap::book {
namespace {

namespace fs = std::filesystem;

// Doxygen and this library both quote every attribute, and escape quotation marks in text.
std::set<std::string> attribute_values(const std::string& html, std::string_view attribute) {
  const std::string opening = fmt::format(" {}=\"", attribute);
  std::set<std::string> values;
  for (std::size_t at = html.find(opening); at != std::string::npos; at = html.find(opening, at)) {
    at += opening.size();
    values.insert(html.substr(at, html.find('"', at) - at));
  }
  return values;
}

}  // namespace

std::string address_of(const std::string& target, const Page& from, const Contents& contents) {
  const LinkTarget link(target);
  // Doxygen's pages for the lab do not exist yet. broken_links checks those.
  if (link.external() || link.path.ends_with(".html")) return target;
  const bool by_number = link.path.find_first_not_of("0123456789") == std::string::npos;
  const fs::path base = contents.path_of(from).parent_path();
  const std::string name = by_number ? link.path : (base / link.path).lexically_normal().string();
  if (name == "../common/lab/lab.hpp") return "namespacelab.html";
  const Page* page = link.path.empty() ? &from : contents.find(name);
  if (page == nullptr) {
    // A chapter with the same number shows that the link is out of date, unless that chapter is
    // of a private lesson which replaces the course's. A handout does not say which those are.
    const Page* same_number =
        name.starts_with("chapters/") ? contents.find(name.substr(9, 2)) : nullptr;
    const bool renamed = same_number != nullptr && !contents.is_private(*same_number) &&
                         !course::is_handout(contents.root());
    const bool optional = by_number || name.starts_with("chapters/") || name.starts_with("parts/");
    if (optional && !renamed) return {};
    throw Error(fmt::format("the link `{}` leads to no page of the book", target));
  }
  if (link.anchor.empty()) return page->address();
  if (!page->anchors.contains(link.anchor)) {
    throw Error(fmt::format("the link `{}` leads to no heading of {}", target, page->name));
  }
  return page->address() + '#' + link.anchor;
}

std::vector<std::string> broken_links(const fs::path& site) {
  std::map<std::string, std::string> pages;
  std::map<std::string, std::set<std::string>> anchors;
  for (const fs::directory_entry& entry : fs::directory_iterator(site)) {
    if (entry.path().extension() != ".html") continue;
    const std::string name = entry.path().filename();
    pages[name] = read_file(entry.path());
    anchors[name] = attribute_values(pages[name], "id");
    anchors[name].merge(attribute_values(pages[name], "name"));
  }
  std::vector<std::string> broken;
  for (const auto& [name, html] : pages) {
    for (const std::string_view attribute : {"href", "src"}) {
      for (const std::string& value : attribute_values(html, attribute)) {
        const LinkTarget link(value);
        if (attribute == "href" && (link.external() || value.starts_with("data:"))) continue;
        const std::string& file = link.path.empty() ? name : link.path;
        if (fs::exists(site / file) &&
            (link.anchor.empty() || anchors[file].contains(link.anchor))) {
          continue;
        }
        broken.push_back(fmt::format("{}: `{}` is not in the book", name, value));
      }
    }
  }
  return broken;
}

}  // namespace overlap::book
