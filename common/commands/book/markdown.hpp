#pragma once

#include <cmark-gfm.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

/// Turns the pages under book/ into a site. book/README.md describes what they may say.
namespace overlap::book {

/// GitHub's Markdown, parsed by cmark-gfm.
class Document {
 public:
  explicit Document(std::string_view markdown);

  [[nodiscard]] cmark_node* root() const { return root_.get(); }
  /// The nodes of one type, in reading order.
  [[nodiscard]] std::vector<cmark_node*> all(cmark_node_type type) const;
  /// HTML nodes are copied as they are.
  [[nodiscard]] std::string html() const;

 private:
  std::unique_ptr<cmark_node, void (*)(cmark_node*)> root_;
};

/// The words of a node and of the nodes in it, without Markdown syntax or comments.
std::string plain_text(cmark_node* node);

bool is_comment(std::string_view html);
/// Whether a piece of HTML shows nothing: a comment, or a tag around a saved figure.
bool is_invisible(std::string_view html);

/// The two parts of a link's or a picture's address, with escapes such as %20 decoded.
struct LinkTarget {
  std::string path;
  std::string anchor;

  explicit LinkTarget(std::string_view address);
  [[nodiscard]] bool external() const {
    return path.find("://") != std::string::npos || path.starts_with("mailto:");
  }
};

/// A heading's anchor, as GitHub makes it.
std::string anchor_of(std::string_view heading);

/// Markdown that shows `text` as it is, within a line.
std::string escape_markdown(std::string_view text);
/// Markdown that shows `code` as it is: a span of code, or a fenced block of whole lines.
std::string code_span(std::string_view code);
std::string code_block(std::string_view code, std::string_view language);

/// Puts the paragraph `notice` in the place of each block of code for which `cut` returns true.
std::string cut_code_blocks(std::string_view markdown, std::string_view notice,
                            const std::function<bool(std::string_view)>& cut);

}  // namespace overlap::book
