#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "book/directive.hpp"

/// How a page holds its directives. An author writes one as `{{name ...}}`. In its saved form, the
/// directive is hidden in a comment or a tag, and its output stands beside it as plain Markdown.
namespace overlap::book {

/// A line that has a directive and nothing else.
struct Marker {
  enum class Kind : std::uint8_t { directive, output_starts, output_ends };
  Kind kind = Kind::directive;
  std::string text;  ///< Everything between the braces.
};

std::optional<Marker> marker_on(std::string_view line);

/// The saved forms. A fold's title is plain text.
std::string saved_figure(const Directive& directive, std::string_view output);
std::string saved_block(const Directive& directive, std::string_view output);
std::string saved_fold(const Directive& directive);

bool opens_fold(const Directive& directive);
std::string fold_title(const Directive& directive);

/// A stretch of Markdown, or one directive in either form.
struct Piece {
  enum class Kind : std::uint8_t { markdown, within_line, whole_line };
  Kind kind = Kind::markdown;
  std::size_t line = 0;  ///< The first, counted from 1.
  std::string text;      ///< For a directive, everything between the braces.
  std::size_t indent = 0;
  std::optional<std::string> output;  ///< What is saved beside a directive.

  /// Whether it is a directive of this name, on a line of its own.
  [[nodiscard]] bool is(std::string_view name) const;
};

/// Braces in code are text. Throws Error for a code fence or a saved output that is never closed,
/// because it could hide a `{{solution}}` directive.
std::vector<Piece> split_page(std::string_view markdown);

/// Removes each `{{solution}}` fold for which `keep` returns false. `keep` receives the lesson
/// that the fold names, or an empty string for the page's own lesson. Throws Error if the opening
/// and closing directives do not match.
std::vector<Piece> cut_solutions(const std::vector<Piece>& pieces,
                                 const std::function<bool(const std::string&)>& keep);

/// The paths of the links and pictures, except those of the generated navigation.
std::vector<std::string> links_in(const std::vector<Piece>& pieces);

}  // namespace overlap::book
