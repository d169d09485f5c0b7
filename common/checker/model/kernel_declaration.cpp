#include "model/kernel_declaration.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace overlap::model {
namespace {

// The names that every formula has, ahead of the kernel's arguments.
const std::array<std::string_view, 7> built_in_names{"items", "begin",  "end", "begin1",
                                                     "end1",  "begin2", "end2"};

bool in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

std::string last_word(std::string_view text) {
  const auto end = std::find_if(text.rbegin(), text.rend(), in_word);
  return {std::find_if_not(end, text.rend(), in_word).base(), end.base()};
}

// Removes and returns the text before `separator`, or all of it.
std::string_view cut(std::string_view& text, std::string_view separator) {
  const std::string_view before = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), before.size() + separator.size()));
  return before;
}

// The text after "// overlap " if the line is a declaration, and not an ordinary comment that
// starts with the same word.
std::string_view declaration_in(std::string_view line) {
  constexpr std::string_view prefix = "// overlap ";
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  if (!line.starts_with(prefix) || line.find(':') == std::string_view::npos) return {};
  line.remove_prefix(prefix.size());
  const bool known =
      line.starts_with("cost:") || line.starts_with("reads ") || line.starts_with("writes ");
  return known ? line : std::string_view();
}

void skip_attribute(std::string_view& text) {
  cut(text, "(");
  for (int depth = 1; depth > 0 && !text.empty(); text.remove_prefix(1)) {
    if (text.front() == '(') ++depth;
    if (text.front() == ')') --depth;
  }
}

// The code up to the first brace or semicolon, without comments, attributes and array sizes.
std::string signature_in(std::string_view text) {
  std::string code;
  while (!text.empty()) {
    if (text.starts_with("//")) {
      cut(text, "\n");
    } else if (text.starts_with("/*")) {
      cut(text, "*/");
    } else if (text.starts_with('[')) {
      cut(text, "]");
    } else if (text.starts_with("__attribute__")) {
      skip_attribute(text);
    } else if (text.front() == '{' || text.front() == ';') {
      break;
    } else {
      code += text.front();
      text.remove_prefix(1);
    }
  }
  return code;
}

bool has_code(std::string_view text) { return !last_word(signature_in(text)).empty(); }

int signed_bits_of(std::string_view parameter) {
  int bits = 0;
  while (!parameter.empty()) {
    const std::string_view word(parameter.begin(), std::ranges::find_if_not(parameter, in_word));
    parameter.remove_prefix(std::max<std::size_t>(word.size(), 1));
    if (word == "unsigned") return 0;
    if (word == "char") bits = 8;
    if (word == "short") bits = 16;
    if (word == "int" && bits == 0) bits = 32;
    if (word == "long") bits = 64;
  }
  return bits;
}

double number_from(std::uint64_t value, int signed_bits) {
  if (signed_bits == 0) return static_cast<double>(value);
  const int spare = 64 - signed_bits;
  return static_cast<double>(static_cast<std::int64_t>(value << spare) >> spare);
}

// Reads `BEGIN .. END`, which may be followed by `every PITCH until END`.
KernelDeclaration::Range parse_range(std::string_view text, std::span<const std::string> names) {
  const bool repeats = text.find(" every ") != std::string_view::npos;
  if (text.find("..") == std::string_view::npos ||
      (repeats && text.find(" until ") == std::string_view::npos)) {
    throw Error("the range \"" + std::string(trim(text)) +
                R"(" should have the form "BEGIN .. END" or "BEGIN .. END every PITCH until END")");
  }
  KernelDeclaration::Range range;
  range.begin = Formula(cut(text, ".."), names);
  range.end = Formula(cut(text, " every "), names);
  if (repeats) {
    range.pitch = Formula(cut(text, " until "), names);
    range.until = Formula(text, names);
  }
  return range;
}

// `lines` describe the first kernel of `source`.
KernelDeclaration declare(const std::vector<std::string_view>& lines, std::string_view source) {
  const std::string signature = signature_in(source);
  const std::size_t open = signature.rfind('(');
  if (open == std::string::npos) throw Error("an \"overlap\" comment stands above no kernel");
  KernelDeclaration declaration;
  declaration.kernel.name = last_word(std::string_view(signature).substr(0, open));
  std::vector<std::string> names(built_in_names.begin(), built_in_names.end());
  for (std::string_view list = std::string_view(signature).substr(open); !list.empty();) {
    const std::string_view parameter = cut(list, ",");
    if (last_word(parameter).empty() || last_word(parameter) == "void") break;
    names.push_back(last_word(parameter));
    declaration.signed_bits.push_back(signed_bits_of(parameter));
  }
  const auto arguments = names.begin() + built_in_names.size();
  for (std::string_view line : lines) {
    const std::string_view subject = cut(line, ":");
    if (subject == "cost") {
      declaration.cost = Formula(line, names);
      continue;
    }
    const auto argument = std::find(arguments, names.end(), last_word(subject));
    if (argument == names.end()) {
      throw Error("kernel " + declaration.kernel.name + " has no argument " + last_word(subject));
    }
    KernelDeclaration::Range& range = declaration.ranges.emplace_back(parse_range(line, names));
    range.argument = static_cast<std::size_t>(argument - arguments);
    range.writes = subject.starts_with("writes");
  }
  return declaration;
}

// Clamped so that sums cannot overflow. Not-a-number gives 0.
std::int64_t rounded(double value) {
  constexpr double limit = 1e15;
  return std::isnan(value) ? 0 : std::llround(std::clamp(value, -limit, limit));
}

// The bytes of a range that lie within an argument of `bytes` bytes. An edge of the argument can
// cut a row of a repeated range, so the result has three parts, of which any may be empty: the row
// that is cut at the start, the whole rows, and the row that is cut at the end.
std::array<trace::Region, 3> regions_of(const KernelDeclaration::Range& range,
                                        std::span<const double> values, std::uint64_t bytes) {
  const std::int64_t size = rounded(static_cast<double>(bytes));
  const auto within = [size](std::int64_t from, std::int64_t to) {
    const std::uint64_t offset = std::clamp<std::int64_t>(from, 0, size);
    return trace::Region{offset, std::clamp<std::int64_t>(to, 0, size) - offset};
  };
  const std::int64_t begin = rounded(range.begin(values));
  const std::int64_t end = rounded(range.end(values));
  const std::int64_t pitch = rounded(range.pitch(values));
  if (end <= begin) return {};
  if (pitch <= 0) return {within(begin, end)};
  const std::int64_t rows = (std::max(rounded(range.until(values)), end) - end) / pitch + 1;
  if (end - begin >= pitch) return {within(begin, end + (rows - 1) * pitch)};  // The rows touch.

  const auto row = [&](std::int64_t index) {
    const bool exists = index >= 0 && index < rows;
    return exists ? within(begin + index * pitch, end + index * pitch) : trace::Region{};
  };
  const auto first_whole = std::clamp<std::int64_t>((pitch - 1 - begin) / pitch, 0, rows);
  const auto end_of_whole = std::clamp((size - end + pitch) / pitch, first_whole, rows);
  trace::Region whole = end_of_whole > first_whole ? row(first_whole) : trace::Region{};
  if (end_of_whole > first_whole + 1) {
    whole.rows = static_cast<std::uint32_t>(end_of_whole - first_whole);
    whole.row_pitch = pitch;
    whole.slice_pitch = whole.rows * whole.row_pitch;
  }
  return {row(first_whole - 1), whole, row(end_of_whole)};
}

}  // namespace

std::vector<KernelDeclaration> parse_declarations(std::string_view source) {
  std::vector<KernelDeclaration> declarations;
  std::vector<std::string_view> lines;
  std::string_view from_first_line;
  for (std::string_view rest = source; !rest.empty() || !lines.empty();) {
    if (lines.empty()) from_first_line = rest;
    const std::string_view line = cut(rest, "\n");
    if (const std::string_view declared = declaration_in(line); !declared.empty()) {
      lines.push_back(declared);
    } else if (!lines.empty() &&
               (rest.empty() || has_code({from_first_line.begin(), line.end()}))) {
      declarations.push_back(declare(lines, from_first_line));
      lines.clear();
    }
  }
  const std::uint64_t source_hash = hash_bytes(source);
  for (KernelDeclaration& declaration : declarations) declaration.kernel.source_hash = source_hash;
  return declarations;
}

std::vector<KernelDeclaration> parse_declaration_file(std::string_view text) {
  std::string source;
  std::size_t number = 0;
  for (const std::string& line : lines_of(text)) {
    ++number;
    const std::string packed = lower_case(replace_all(trim(line), " ", ""));
    if (packed.starts_with("//overlap") && line.find(':') != std::string::npos &&
        declaration_in(line).empty()) {
      throw Error("line " + std::to_string(number) +
                  " should start with \"// overlap cost:\", \"// overlap reads NAME:\" or \"// "
                  "overlap writes NAME:\"");
    }
    source += line + '\n';
  }
  std::vector<KernelDeclaration> declarations = parse_declarations(source);
  if (declarations.empty()) throw Error("it has no \"// overlap\" comment above a kernel");
  return declarations;
}

trace::Access assumed_access(const trace::Argument& argument) {
  return {argument.buffer,
          {argument.range.begin, argument.range.size()},
          !argument.read_only,
          false,
          argument.sub_buffer};
}

void KernelDeclaration::apply(const trace::Launch& launch, trace::Command& command) const {
  std::vector<double> values{1};
  for (std::size_t i = 0; i < launch.size.size(); ++i) {
    values[0] *= static_cast<double>(launch.size[i]);
    values.push_back(static_cast<double>(launch.offset[i]));
    values.push_back(values.back() + static_cast<double>(launch.size[i]));
  }
  for (std::size_t i = 0; i < std::min(launch.arguments.size(), signed_bits.size()); ++i) {
    values.push_back(number_from(launch.arguments[i].value, signed_bits[i]));
  }
  command.amount = rounded(values[0]);
  command.cost = std::max(trace::Time(rounded(cost(values))), trace::Time{});
  command.accesses.clear();
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const trace::Argument& argument = launch.arguments[i];
    if (argument.buffer == trace::none) continue;
    bool declared = false;
    for (const Range& range : ranges) {
      if (range.argument != i) continue;
      declared = true;
      for (trace::Region region : regions_of(range, values, argument.range.size())) {
        if (region.width == 0) continue;
        region.offset += argument.range.begin;
        command.accesses.push_back(
            {argument.buffer, region, range.writes, true, argument.sub_buffer});
      }
    }
    if (!declared) command.accesses.push_back(assumed_access(argument));
  }
}

}  // namespace overlap::model
