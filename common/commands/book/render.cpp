#include "book/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/error.hpp"
#include "base/process/parallel.hpp"
#include "base/text.hpp"
#include "book/doxygen.hpp"
#include "book/links.hpp"
#include "book/markdown.hpp"
#include "book/syntax.hpp"

namespace overlap::book {
namespace {

// Stands in the page's HTML where Doxygen is to highlight a block of code.
constexpr std::string_view code_mark = "<!-- code -->";

constexpr std::string_view explorer_html =
    R"(<div id="explorer"><noscript>The explorer needs JavaScript.</noscript></div>)"
    R"(<script src="explorer_data.js"></script><script src="explorer.js"></script>)";

// Replaces a node with HTML, and frees it.
void replace(cmark_node* node, const Markup& html) {
  const bool block = (cmark_node_get_type(node) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK;
  cmark_node* other = cmark_node_new(block ? CMARK_NODE_HTML_BLOCK : CMARK_NODE_HTML_INLINE);
  cmark_node_set_literal(other, html.source().c_str());
  cmark_node_replace(node, other);
  cmark_node_free(node);
}

Markup diff_html(std::string_view diff) {
  Markup html;
  for (const std::string& line : lines_of(diff)) {
    const char* tag = line.starts_with('+') ? "ins" : line.starts_with('-') ? "del" : "span";
    html += markup("<{0}>{1}</{0}>\n", tag, line);
  }
  return html;
}

// Turns an expanded page into the site's HTML, by changing its nodes in reading order.
class Renderer {
 public:
  Renderer(const Page& page, const Contents& contents, Expansion expansion)
      : page_(page), contents_(contents), result_{std::move(expansion)} {
    result_.errors = result_.expansion.errors;
    result_.sections.emplace_back();
  }

  Rendering render() {
    const Document document(result_.expansion.markdown);
    visit_children(document.root());
    // The theme's rules are written for Doxygen's tables, whose head is a row like the others.
    std::string html = replace_all(document.html(), "<table>\n<thead>",
                                   "<table class=\"markdownTable\">\n<tbody>");
    html = replace_all(html, "</thead>\n<tbody>", "");
    for (const std::string& code : code_) {
      const std::size_t end = html.find(code_mark);
      result_.doxygen += raw_block(Markup::trusted(html.substr(0, end))) + highlighted_block(code);
      html.erase(0, end + code_mark.size());
    }
    result_.doxygen += raw_block(Markup::trusted(html));
    return std::move(result_);
  }

 private:
  void report(cmark_node* node, std::string_view message, std::vector<std::string>& list) {
    while (cmark_node_get_start_line(node) == 0) node = cmark_node_parent(node);
    const auto line = static_cast<std::size_t>(cmark_node_get_start_line(node));
    list.push_back(located(page_, contents_, result_.expansion.source_lines.at(line - 1), message));
  }

  [[nodiscard]] bool within(std::string_view fold) const {
    return std::ranges::find(folds_, fold) != folds_.end();
  }

  void visit_children(cmark_node* parent) {
    for (cmark_node* next = cmark_node_first_child(parent); next != nullptr;) {
      visit(std::exchange(next, cmark_node_next(next)));
    }
  }

  void visit(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HTML_BLOCK) return replace(node, html_block(node));
    // The site has its own form of these.
    if (output_ == "navigation" || output_ == "explorer") return cmark_node_free(node);
    if (type == CMARK_NODE_HEADING) return replace(node, heading(node));
    if (type == CMARK_NODE_CODE_BLOCK) return replace(node, code(node));
    if (type == CMARK_NODE_HTML_INLINE) return visit_html_inline(node);
    if (type == CMARK_NODE_IMAGE) return replace(node, picture(node));
    if (type == CMARK_NODE_PARAGRAPH && std::exchange(output_starts_, false)) {
      return replace(node, figure_start(node));
    }
    if (type == CMARK_NODE_PARAGRAPH || cmark_node_get_type_string(node) == std::string("table")) {
      add_text(plain_text(node), type == CMARK_NODE_PARAGRAPH);
    }
    visit_children(node);
    if (type == CMARK_NODE_LINK) visit_link(node);
  }

  void add_text(const std::string& text, bool paragraph) {
    result_.text += text + "\n\n";
    const bool first = result_.sections.size() == 1 && result_.opening.empty();
    if (first && paragraph && folds_.empty()) result_.opening = text + '\n';
    if (within("solution") || within("hint") || within("answer")) return;
    result_.sections.back().text += text + '\n';
  }

  // An author's own HTML is shown as text.
  Markup html_block(cmark_node* node) {
    const std::string html = cmark_node_get_literal(node);
    const std::optional<Marker> marker = marker_on(html);
    if (!marker) return is_invisible(html) ? Markup{} : markup("<p>{}</p>", html);
    const Directive directive = parse_directive(marker->text);
    if (marker->kind == Marker::Kind::directive) return fold(directive);
    const bool starts = marker->kind == Marker::Kind::output_starts;
    const std::string& name = directive.name;
    output_ = starts ? name : "";
    output_starts_ =
        starts && (name == "listing" || name == "timeline" || name == "verdict" || name == "run");
    if (name == "task") return Markup::trusted(starts ? R"(<div class="task">)" : "</div>");
    if (name == "explorer" && starts) return Markup::trusted(explorer_html);
    return std::exchange(figure_end_, {});
  }

  Markup fold(const Directive& directive) {
    if (!opens_fold(directive)) {
      if (!folds_.empty()) folds_.pop_back();
      return markup("</div></details>");
    }
    folds_.push_back(directive.name);
    result_.text += '[' + fold_title(directive) + "]\n";
    return markup(R"(<details class="{}"><summary>{}</summary><div>)", directive.name,
                  fold_title(directive));
  }

  // The first paragraph of a directive's output holds a timeline's picture, or else a title.
  Markup figure_start(cmark_node* paragraph) {
    std::string title = plain_text(paragraph);
    result_.text += title + '\n';
    const char* url = cmark_node_get_url(cmark_node_first_child(paragraph));
    if (url != nullptr && result_.expansion.timelines.contains(url)) {
      figure_end_ = markup("</figcaption></figure>");
      return markup(R"(<figure class="drawn">{}<figcaption>)",
                    Markup::trusted(result_.expansion.timelines.at(url)));
    }
    constexpr std::string_view from = ", from line ";
    const std::size_t at = std::min(title.rfind(from), title.size());
    const long line = at < title.size() ? std::strtol(&title[at + from.size()], nullptr, 10) : 1;
    title.resize(at);
    if (title.ends_with(':')) title.pop_back();
    figure_end_ = markup("</figure>");
    return markup(
        R"(<figure class="{}" style="counter-reset: line {}"><figcaption>{}</figcaption>)",
        output_ == "listing" ? "listing" : "output", line - 1, title);
  }

  Markup heading(cmark_node* node) {
    const int level = cmark_node_get_heading_level(node);
    const std::string text = plain_text(node);
    result_.text += fmt::format("{:#<{}} {}\n\n", "", level, text);
    if (level == 1) {
      if (std::exchange(titled_, true)) {
        report(node, "a page has one `#` title; use `##`", result_.errors);
      }
      return {};
    }
    if (within("solution")) {
      report(node, "a solution holds no headings: a handout would lose them", result_.errors);
    }
    result_.sections.push_back({text, anchor_of(text)});
    return markup(R"(<h{0} id="{1}" class="section"><a href="#{1}">{2}</a></h{0}>)", level,
                  anchor_of(text), text);
  }

  Markup code(cmark_node* node) {
    const std::string text = cmark_node_get_literal(node);
    const std::string_view language = cmark_node_get_fence_info(node);
    output_starts_ = false;
    result_.text += text + '\n';
    if (language == "diff") return markup(R"(<pre class="plain diff">{}</pre>)", diff_html(text));
    if (language != "cpp" && language != "c") return markup(R"(<pre class="plain">{}</pre>)", text);
    code_.push_back(text);
    return Markup::trusted(code_mark);
  }

  static void visit_html_inline(cmark_node* node) {
    const std::string html = cmark_node_get_literal(node);
    // A figure stays on one line with its unit.
    cmark_node* next = cmark_node_next(node);
    if (html.starts_with("<span data-from=") && cmark_node_get_type(next) == CMARK_NODE_TEXT) {
      cmark_node_set_literal(next, replace_all(plain_text(next), " ", "\u00a0").c_str());
    }
    replace(node, is_invisible(html) ? Markup{} : markup("{}", html));
  }

  Markup picture(cmark_node* node) {
    const std::string target = cmark_node_get_url(node);
    const std::filesystem::path file =
        (page_.file.parent_path() / LinkTarget(target).path).lexically_normal();
    if (!is_regular_file(file)) {
      report(node, "there is no picture " + target, result_.broken_links);
      return {};
    }
    // Pictures from different folders may have the same name.
    const std::string name =
        fmt::format("{}_{}{}", page_.id(), result_.pictures.size(), file.extension().string());
    result_.pictures[name] = file;
    return markup(R"(<img class="picture" src="{}" alt="{}"/>)", name, plain_text(node));
  }

  void visit_link(cmark_node* link) {
    std::string address;
    try {
      address = address_of(cmark_node_get_url(link), page_, contents_);
    } catch (const Error& error) {
      report(link, error.what(), result_.broken_links);
    }
    cmark_node_set_url(link, address.c_str());
    if (!address.empty()) return;
    while (cmark_node* child = cmark_node_first_child(link)) cmark_node_insert_before(link, child);
    cmark_node_free(link);
  }

  const Page& page_;
  const Contents& contents_;
  Rendering result_;
  bool titled_ = false;
  std::vector<std::string> folds_;
  std::string output_;          // The name of the directive whose output is being read.
  bool output_starts_ = false;  // Its next paragraph starts a <figure>.
  Markup figure_end_;
  std::vector<std::string> code_;  // One for each code_mark.
};

}  // namespace

std::vector<Rendering> render_all(std::span<const Page* const> pages, const Contents& contents,
                                  const ExpandOptions& options) {
  const Runner runner(contents);
  std::vector<Rendering> renderings(pages.size());
  process::in_parallel(pages.size(), process::processors(), [&](std::size_t index) {
    const Page& page = *pages[index];
    renderings[index] = Renderer(page, contents, expand(page, contents, runner, options)).render();
  });
  return renderings;
}

}  // namespace overlap::book
