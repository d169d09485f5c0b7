#include "book/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <mutex>

#include "base/text.hpp"

namespace overlap::book {
namespace {

cmark_node* parse(std::string_view markdown) {
  // The library's extensions change global tables while they parse.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  cmark_gfm_core_extensions_ensure_registered();
  cmark_parser* parser = cmark_parser_new(CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE);
  for (const char* name : {"table", "strikethrough", "autolink"}) {
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(name));
  }
  cmark_parser_feed(parser, markdown.data(), markdown.size());
  cmark_node* root = cmark_parser_finish(parser);
  cmark_parser_free(parser);
  return root;
}

void collect(cmark_node* node, cmark_node_type type, std::vector<cmark_node*>& found) {
  for (; node != nullptr; node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) == type) found.push_back(node);
    collect(cmark_node_first_child(node), type, found);
  }
}

// At least `length` backticks, and more than `code` has in a row.
std::string backticks_around(std::string_view code, std::size_t length) {
  std::string backticks(length, '`');
  while (code.find(backticks) != std::string_view::npos) backticks += '`';
  return backticks;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char byte = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
    const bool escape = text[at] == '%' && end - digits.data() == 2;
    decoded += escape ? static_cast<char>(byte) : text[at];
    if (escape) at += 2;
  }
  return decoded;
}

}  // namespace

LinkTarget::LinkTarget(std::string_view address) {
  const std::size_t mark = address.find('#');
  path = percent_decoded(address.substr(0, mark));
  if (mark != std::string_view::npos) anchor = percent_decoded(address.substr(mark + 1));
}

Document::Document(std::string_view markdown) : root_(parse(markdown), cmark_node_free) {}

std::vector<cmark_node*> Document::all(cmark_node_type type) const {
  std::vector<cmark_node*> found;
  collect(root(), type, found);
  return found;
}

std::string Document::html() const {
  const std::unique_ptr<char, void (*)(void*)> html(
      cmark_render_html(root(), CMARK_OPT_UNSAFE, nullptr), std::free);
  return html.get();
}

std::string plain_text(cmark_node* node) {
  const cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) return "\n";
  if (const char* literal = cmark_node_get_literal(node)) {
    return type == CMARK_NODE_HTML_INLINE && is_invisible(literal) ? "" : literal;
  }
  std::string text;
  for (cmark_node* child = cmark_node_first_child(node); child; child = cmark_node_next(child)) {
    text += plain_text(child);
  }
  const std::string_view name = cmark_node_get_type_string(node);
  if (name == "table_cell" && cmark_node_next(node) != nullptr) return text + " | ";
  return name == "table_header" || name == "table_row" ? text + '\n' : text;
}

bool is_comment(std::string_view html) {
  return trim(html).starts_with("<!--") && trim(html).ends_with("-->");
}

bool is_invisible(std::string_view html) {
  return is_comment(html) || html.starts_with("<span data-from=") || html == "</span>";
}

std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const unsigned char c : heading) {
    if (c == ' ') anchor += '-';
    if (std::isalnum(c) || c == '-' || c == '_' || c > 0x7f) {
      anchor += static_cast<char>(std::tolower(c));
    }
  }
  return anchor;
}

std::string escape_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<&{~").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string code_span(std::string_view code) {
  const std::string backticks = backticks_around(code, 1);
  return fmt::format("{0}{1}{2}{1}{0}", backticks, backticks.size() > 1 ? " " : "", code);
}

std::string code_block(std::string_view code, std::string_view language) {
  return fmt::format("{0}{1}\n{2}{3}{0}\n", backticks_around(code, 3), language, code,
                     code.empty() || code.ends_with('\n') ? "" : "\n");
}

std::string cut_code_blocks(std::string_view markdown, std::string_view notice,
                            const std::function<bool(std::string_view)>& cut) {
  const Document document(markdown);
  std::vector<std::string> lines = lines_of(markdown);
  for (std::string& line : lines) line += '\n';
  for (cmark_node* block : document.all(CMARK_NODE_CODE_BLOCK)) {
    if (!cut(cmark_node_get_literal(block))) continue;
    const auto first = lines.begin() + cmark_node_get_start_line(block) - 1;
    const auto end = std::min(lines.end(), lines.begin() + cmark_node_get_end_line(block));
    std::fill(first, end, "");
    *first = fmt::format("{}\n", notice);
  }
  std::string kept;
  for (const std::string& line : lines) kept += line;
  return kept;
}

}  // namespace overlap::book
