#include "course/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iomanip>
#include <sstream>

#include "base/decode.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/child.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "course/cache.hpp"
#include "course/diagnostic.hpp"

namespace overlap::course {
namespace {

constexpr const char* compiler_output = "errors.txt";
constexpr process::Limits compiler_limits{.cpu = std::chrono::seconds(60),
                                          .asleep = std::chrono::seconds(20),
                                          .memory = std::uint64_t{2} << 30,
                                          .file_size = std::uint64_t{1} << 30};

process::Result run_compiler(const std::filesystem::path& folder, const Words& sandbox,
                             std::initializer_list<Words> parts) {
  // ccache cannot use a precompiled header, and would only add time.
  process::Invocation command{.argv = process::sandbox_for(sandbox, folder),
                              .environment = {{"LC_ALL", "C"},
                                              {"CCACHE_DISABLE", "1"},
                                              {"TMPDIR", "."},
                                              {"GLIBC_TUNABLES", process::huge_page_tunables}},
                              .folder = folder,
                              .limits = compiler_limits,
                              .clean_environment = !sandbox.empty()};
  for (const Words& part : parts) command.argv.insert(command.argv.end(), part.begin(), part.end());
  return process::run(command);
}

std::string as_compiled(const Source& source) {
  std::ostringstream text;
  text << "#line 1 " << std::quoted(source.name.native()) << '\n' << plain_text(source);
  return text.str();
}

}  // namespace

std::string plain_text(const Source& source) {
  std::string text = decode(source.text);
  if (text.find('\0') != std::string::npos) {
    throw CompileError(
        source.name.filename().string() +
        " is not plain text, or is UTF-16 without a byte order mark. Save it as UTF-8.");
  }
  return text;
}

Compiler::Compiler(BuildSettings settings, const std::filesystem::path& headers)
    : settings_(std::move(settings)) {
  const std::string name = "precompiled.hpp";
  CacheEntry entry(headers,
                   fmt::format("{}{}", settings_.preamble, fmt::join(settings_.compile, "\n")),
                   fingerprint(settings_.compile.front(), hash_bytes(settings_.preamble)));
  header_ = entry.folder() / name;
  if (!entry.holds(name + ".gch")) {
    write_file(header_, settings_.preamble);
    const process::Result result =
        run_compiler(entry.folder(), {},
                     {settings_.compile,
                      {"-x", "c++-header", header_, "-MD", "-MF", "included", "-o", "draft"}});
    if (!result.succeeded()) {
      const std::string message = first_message(result, {});
      throw Error(fmt::format("cannot compile the {}'s headers: {}", settings_.name,
                              message.substr(0, message.find('\n'))));
    }
    entry.store(entry.folder() / "draft", name + ".gch", read_file(entry.folder() / "included"));
  }
  header_stamp_ = entry.stamp();
}

void Compiler::compile(const Source& source, const std::filesystem::path& folder,
                       const Words& sandbox, const Words& flags) const {
  write_file(folder / "source.cpp", as_compiled(source));
  const process::Result result =
      run_compiler(folder, sandbox,
                   {settings_.compile,
                    flags,
                    {"-include", header_, "source.cpp", "-o", settings_.name},
                    settings_.link});
  if (result.succeeded()) return;
  // In a sandbox, running out of disk or memory means that the exercise passed its own limit.
  if (const auto shortage = resource_shortage(result); shortage && sandbox.empty()) {
    throw Error(fmt::format("the compiler ran out of disk or memory in {}: {}", short_path(folder),
                            *shortage));
  }
  if (sandbox.empty()) write_file(folder / compiler_output, result.errors);
  throw CompileError(first_message(result, source));
}

std::filesystem::path Compiler::build(const Source& source, const std::filesystem::path& folder,
                                      const Words& sandbox) const {
  compile(source, folder, sandbox, {});
  return folder / settings_.name;
}

std::filesystem::path Compiler::fetch(const Source& source, const std::filesystem::path& folder,
                                      const std::filesystem::path& cache,
                                      const Words& flags) const {
  const std::string identity = fmt::format("{}\n{}\n{}\n{}", source.name.native(), header_.native(),
                                           fmt::join(flags, "\n"), fmt::join(settings_.link, "\n"));
  CacheEntry entry(cache / settings_.name, identity, hash_bytes(source.text, header_stamp_));
  if (!entry.holds(settings_.name)) {
    Words all_flags = flags;
    all_flags.insert(all_flags.end(), {"-MD", "-MF", "included"});
    const std::filesystem::path draft = entry.folder() / "draft";
    std::filesystem::remove(draft / compiler_output);
    try {
      compile(source, draft, {}, all_flags);
    } catch (const CompileError& error) {
      // Keep the draft folder until this file compiles. It has no output if the file was not text.
      if (!std::filesystem::exists(draft / compiler_output)) throw;
      throw CompileError(fmt::format("{}\nThe compiler's full output is in {}", error.what(),
                                     short_path(draft / compiler_output)));
    }
    entry.store(draft / settings_.name, settings_.name, read_file(draft / "included"));
    std::filesystem::remove_all(draft);
  }
  // A copy, because another check may refill the entry while this one runs.
  std::filesystem::create_directories(folder);
  std::filesystem::copy_file(entry.folder() / settings_.name, folder / settings_.name);
  return folder / settings_.name;
}

}  // namespace overlap::course
