#include "book/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "book/markdown.hpp"

namespace overlap::book {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view output_start = "<!-- output of {{";
constexpr std::string_view output_end = "<!-- end of {{";
constexpr std::string_view comment_start = "<!-- {{";
constexpr std::string_view comment_end = "}} -->";
constexpr std::string_view figure_tag = "<span";
constexpr std::string_view figure_attribute = "data-from='";
constexpr std::string_view figure_end = "</span>";

// A directive must not end the comment that holds it.
std::string in_comment(std::string_view start, std::string_view text) {
  return fmt::format("{}{}{}\n", start, replace_all(text, "-->", "--&gt;"), comment_end);
}

class Splitter {
 public:
  explicit Splitter(std::string_view markdown) {
    for (const std::string& line : lines_of(markdown)) text_ += line + '\n';
    find_code();
  }

  std::vector<Piece> split() {
    for (std::size_t at = next_braces(0); at != nowhere;
         at = next_braces(std::max(at + 2, done_))) {
      const std::string_view line = trim(line_at(at));
      if (const std::optional<Marker> marker = marker_on(line)) {
        take_line(at, *marker);
      } else if (!in_inline_code_.contains(at) && !is_comment(line) &&
                 !before(at).ends_with('\\')) {
        take_figure(at);
      }
    }
    take_markdown(text_.size());
    return std::move(pieces_);
  }

 private:
  // Finds the braces that are in code. It parses a copy of the page in which each `{{` is followed
  // by its position. One more `{{` follows the page, and is code only if a fence is left open.
  void find_code() {
    constexpr std::string_view numbered = "{{\1";
    const std::string page = text_ + "\n{{";
    std::string copy;
    for (std::size_t from = 0, at = 0; (at = page.find("{{", from)) != nowhere; from = at + 2) {
      // Like a heading, a directive on a line of its own is no part of a paragraph.
      const bool alone = at < text_.size() && trim(before(at).substr(line_start(at))).empty() &&
                         marker_on(line_at(at));
      copy +=
          fmt::format("{}{}{}{}\1", page.substr(from, at - from), alone ? "# " : "", numbered, at);
    }
    const Document document(copy);
    for (const cmark_node_type type : {CMARK_NODE_CODE, CMARK_NODE_CODE_BLOCK}) {
      for (cmark_node* node : document.all(type)) {
        const std::string_view code = cmark_node_get_literal(node);
        for (std::size_t at = 0; (at = code.find(numbered, at)) != nowhere;) {
          at += numbered.size();
          (type == CMARK_NODE_CODE ? in_inline_code_ : in_code_block_)
              .insert(std::strtoul(code.substr(at).data(), nullptr, 10));
        }
        if (!in_code_block_.contains(page.size() - 2)) continue;
        throw Error(
            fmt::format("line {}: this code is never closed", cmark_node_get_start_line(node)));
      }
    }
  }

  [[nodiscard]] std::size_t next_braces(std::size_t from) const {
    std::size_t at = text_.find("{{", from);
    while (in_code_block_.contains(at)) at = text_.find("{{", at + 2);
    return at;
  }

  [[nodiscard]] std::string_view before(std::size_t at) const {
    return std::string_view(text_).substr(0, at);
  }
  [[nodiscard]] std::size_t line_start(std::size_t at) const { return before(at).rfind('\n') + 1; }
  [[nodiscard]] std::size_t line_end(std::size_t at) const { return text_.find('\n', at) + 1; }
  [[nodiscard]] std::string_view line_at(std::size_t at) const {
    return before(line_end(at)).substr(line_start(at));
  }
  [[nodiscard]] std::size_t line_number(std::size_t at) const {
    return 1 + static_cast<std::size_t>(std::ranges::count(before(at), '\n'));
  }
  [[nodiscard]] Error error_at(std::size_t at, std::string_view message) const {
    return Error(fmt::format("line {}: {}", line_number(at), message));
  }

  void take_markdown(std::size_t end) {
    if (end <= done_) return;
    pieces_.push_back(
        {Piece::Kind::markdown, line_number(done_), text_.substr(done_, end - done_)});
    done_ = end;
  }

  void take_line(std::size_t at, const Marker& marker) {
    if (marker.kind == Marker::Kind::output_ends)
      throw error_at(at, "no output starts before this");
    take_markdown(line_start(at));
    Piece piece{Piece::Kind::whole_line, line_number(at), marker.text, indentation(line_at(at))};
    done_ = line_end(at);
    if (marker.kind == Marker::Kind::output_starts) {
      const std::size_t end = end_of_output(at);
      piece.output.emplace();
      for (const std::string& line : lines_of(before(line_start(end)).substr(done_))) {
        *piece.output += line.substr(std::min(piece.indent, indentation(line))) + '\n';
      }
      done_ = line_end(end);
    }
    pieces_.push_back(std::move(piece));
  }

  [[nodiscard]] std::size_t end_of_output(std::size_t start) const {
    for (std::size_t at = next_braces(line_end(start)); at != nowhere; at = next_braces(at + 2)) {
      const std::optional<Marker> marker = marker_on(line_at(at));
      if (marker && marker->kind == Marker::Kind::output_ends) return at;
      if (marker && marker->kind == Marker::Kind::output_starts) break;
    }
    throw error_at(start, "this output has lost its `<!-- end of` line");
  }

  void take_figure(std::size_t at) {
    const std::size_t close = text_.find("}}", at);
    if (close >= text_.find("\n\n", at)) return;
    Piece piece{Piece::Kind::within_line, line_number(at),
                replace_all(text_.substr(at + 2, close - at - 2), "\n", " ")};
    std::size_t end = close + 2;
    // An editor that wraps the paragraph may put a line break in the place of any space.
    if (before(at).ends_with(figure_attribute)) {
      const std::size_t start = before(at - figure_attribute.size()).find_last_not_of(" \n") + 1;
      const std::size_t first = end + 2;
      const std::size_t last = std::min(text_.find('<', end), text_.size());
      if (!before(start).ends_with(figure_tag) || !before(first).ends_with("'>") ||
          !before(last + figure_end.size()).ends_with(figure_end)) {
        throw error_at(at, "this figure has lost its `<span ...>` or its `</span>`");
      }
      piece.output = replace_all(text_.substr(first, last - first), "\n", " ");
      at = start - figure_tag.size();
      end = last + figure_end.size();
    }
    take_markdown(at);
    pieces_.push_back(std::move(piece));
    done_ = end;
  }

  std::string text_;
  std::set<std::size_t> in_inline_code_;
  std::set<std::size_t> in_code_block_;
  std::size_t done_ = 0;  // The text before this position is in `pieces_`.
  std::vector<Piece> pieces_;
};

}  // namespace

std::optional<Marker> marker_on(std::string_view line) {
  line = trim(line);
  if (line.starts_with("{{") && line.ends_with("}}")) {
    const std::string_view text = trim(line.substr(2, line.size() - 4));
    if (text.starts_with("figure ")) return {};
    return Marker{Marker::Kind::directive, std::string(text)};
  }
  if (!line.ends_with(comment_end)) return {};
  line.remove_suffix(comment_end.size());
  const auto after = [&](std::string_view start, Marker::Kind kind) {
    return Marker{kind, replace_all(line.substr(line.find(start) + start.size()), "--&gt;", "-->")};
  };
  if (line.starts_with(output_start)) return after(output_start, Marker::Kind::output_starts);
  if (line.starts_with(output_end)) return after(output_end, Marker::Kind::output_ends);
  const bool fold = line.starts_with("<details") || line.starts_with("</details>");
  if (!fold || line.find(comment_start) == nowhere) return {};
  return after(comment_start, Marker::Kind::directive);
}

std::string saved_figure(const Directive& directive, std::string_view output) {
  return fmt::format("{} {}{{{{{}}}}}'>{}{}", figure_tag, figure_attribute, directive.text, output,
                     figure_end);
}

std::string saved_block(const Directive& directive, std::string_view output) {
  return fmt::format("{}{}{}", in_comment(output_start, directive.text), output,
                     in_comment(output_end, directive.name));
}

std::string saved_fold(const Directive& directive) {
  const std::string comment = in_comment(comment_start, directive.text);
  if (!opens_fold(directive)) return "</details>" + comment;
  return fmt::format("<details><summary>{}</summary>{}", escape_html(fold_title(directive)),
                     comment);
}

bool opens_fold(const Directive& directive) {
  const std::string& name = directive.name;
  return name == "answer" || name == "solution" || name == "hint" || name == "fold";
}

std::string fold_title(const Directive& directive) {
  if (directive.name == "answer") return "Answer";
  if (directive.name == "solution") return "Solution, explained";
  // It is read as a heading, so that a title such as "1. Upload" does not become a list.
  return directive.words.empty() ? "" : plain_text(Document("# " + directive.words[0]).root());
}

bool Piece::is(std::string_view name) const {
  return kind == Kind::whole_line && text.substr(0, text.find_first_of(" \t")) == name;
}

std::vector<Piece> split_page(std::string_view markdown) { return Splitter(markdown).split(); }

std::vector<Piece> cut_solutions(const std::vector<Piece>& pieces,
                                 const std::function<bool(const std::string&)>& keep) {
  std::vector<Piece> kept;
  const Piece* opening = nullptr;
  bool cutting = false;
  for (const Piece& piece : pieces) {
    if (piece.is(opening != nullptr ? "solution" : "/solution")) {
      throw Error(fmt::format("line {}: `{}` has no partner", piece.line, piece.text));
    }
    if (piece.is("solution")) {
      const std::vector<std::string> words = parse_directive(piece.text).words;
      opening = &piece;
      cutting = !keep(words.empty() ? "" : words.front());
    }
    if (opening == nullptr || !cutting) kept.push_back(piece);
    if (piece.is("/solution")) opening = nullptr;
  }
  if (opening) throw Error(fmt::format("line {}: `solution` is never closed", opening->line));
  return kept;
}

std::vector<std::string> links_in(const std::vector<Piece>& pieces) {
  std::string markdown;
  for (const Piece& piece : pieces) {
    if (piece.is("navigation")) continue;
    // A directive's own text is included for the links in a caption.
    const std::string text = piece.output.value_or(piece.text);
    markdown += piece.kind == Piece::Kind::whole_line ? '\n' + text + "\n\n" : text;
  }
  const Document document(markdown);
  std::vector<std::string> targets;
  for (const cmark_node_type type : {CMARK_NODE_LINK, CMARK_NODE_IMAGE}) {
    for (cmark_node* node : document.all(type)) {
      targets.push_back(LinkTarget(cmark_node_get_url(node)).path);
    }
  }
  return targets;
}

}  // namespace overlap::book
