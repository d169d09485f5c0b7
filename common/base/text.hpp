#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace overlap {

/// Replaces a tab with a space, and any other control character with `?`. A terminal would
/// interpret those characters, and XML forbids them.
std::string printable(std::string_view text);

/// For an element's text or a quoted attribute, in HTML or XML.
std::string escape_html(std::string_view text);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Like fmt::join, which takes much longer to compile.
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

std::string_view trim(std::string_view text);
/// How many spaces a line starts with.
std::size_t indentation(std::string_view line);

/// The lines of a text file, without their ends (LF or CRLF) or a byte-order mark.
std::vector<std::string> lines_of(std::string_view text);

/// "1 queue", "3 queues".
std::string counted(std::size_t count, std::string_view noun);
/// Only ASCII letters change.
std::string lower_case(std::string_view text);
/// Quoted, unless a shell would take it as it is.
std::string shell_word(const std::string& word);
/// The path from the current folder, if that is the shorter one.
std::string short_path(const std::filesystem::path& path);

}  // namespace overlap
