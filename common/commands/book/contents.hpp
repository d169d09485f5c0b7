#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "course/lesson.hpp"

namespace overlap::book {

struct Page {
  std::string name;  ///< Its path under book/ without `.md`: "reference/findings".
  std::string title;
  std::filesystem::path file;  ///< Empty for a page that only lists those under it.
  std::string markdown;
  std::set<std::string> anchors;               ///< Of its headings.
  const course::LessonInfo* lesson = nullptr;  ///< Set for a chapter.
  std::vector<Page> children;

  /// "reference_findings".
  [[nodiscard]] std::string id() const;
  [[nodiscard]] std::string address() const { return id() + ".html"; }
  /// Throws Error if the page is not a chapter.
  [[nodiscard]] const course::LessonInfo& own_lesson() const;
};

/// The tree of the book's pages, built from the files that are present.
class Contents {
 public:
  /// The files of `left_out` are not pages. Throws Error for a page with no title.
  Contents(std::filesystem::path root, std::vector<course::LessonInfo> lessons,
           std::set<std::filesystem::path> left_out = {});
  Contents(const Contents&) = delete;
  Contents& operator=(const Contents&) = delete;

  /// The folder that holds book/.
  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] const std::vector<course::LessonInfo>& lessons() const { return lessons_; }
  [[nodiscard]] const Page& front() const { return front_; }
  /// In reading order.
  [[nodiscard]] const std::vector<const Page*>& pages() const { return pages_; }

  /// Takes a page's name, its path under book/, or a chapter's number. Null if there is none.
  [[nodiscard]] const Page* find(std::string name) const;
  /// The pages with these names, or all pages for no names. Throws Error for an unknown name.
  [[nodiscard]] std::vector<const Page*> chosen(const std::vector<std::string>& names) const;
  /// Whether the page is the chapter of a lesson that is kept outside the course's folder.
  [[nodiscard]] bool is_private(const Page& page) const;
  /// The page's file, from book/. A private chapter counts as being in book/chapters.
  [[nodiscard]] std::filesystem::path path_of(const Page& page) const;

 private:
  void add_course();
  void add_tree(const std::string& name, const std::string& title,
                std::vector<Page>& siblings) const;
  void list(const Page& page);

  std::filesystem::path root_;
  std::vector<course::LessonInfo> lessons_;
  std::set<std::filesystem::path> left_out_;
  Page front_;
  std::vector<const Page*> pages_;
};

}  // namespace overlap::book
