#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

/// Running other programs.
namespace overlap::process {

using Time = std::chrono::nanoseconds;

/// Variables set on top of this process's own. An empty value removes the variable.
using Environment = std::map<std::string, std::string>;

/// A value of GLIBC_TUNABLES with which malloc grows the heap 32 MiB at a time, in huge pages. That
/// saves many page faults, and makes a fork cheaper.
inline constexpr const char* huge_page_tunables =
    "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432";

/// Each limit holds for the child and all that it starts, together. Zero means no limit.
struct Limits {
  Time cpu{};
  Time wall{};
  Time asleep{};  ///< Time without progress and without a thread that wants to run.
  std::uint64_t output = std::uint64_t{1} << 20;  ///< Bytes on stdout and stderr.
  std::uint64_t memory = 0;                       ///< Resident bytes.
  std::uint64_t file_size = 0;                    ///< A larger file raises SIGXFSZ.
  std::uint64_t processes = 0;
};

struct Invocation {
  std::vector<std::string> argv;  ///< The program is looked up on PATH.
  Environment environment;
  std::filesystem::path folder;  ///< Where it starts; empty for the current folder.
  Limits limits;
  /// Inherits only PATH and LD_LIBRARY_PATH, so that the child sees none of the user's secrets.
  bool clean_environment = false;
  std::stop_token stop;  ///< Makes `run` kill the child early.
};

enum class Ending : std::uint8_t {
  exited,     ///< Result::code is the exit status.
  signalled,  ///< Result::code is the signal.
  timed_out,  ///< Past Limits::cpu or Limits::wall.
  stalled,    ///< Past Limits::asleep.
  too_much_output,
  too_much_memory,
  too_many_processes
};

struct Result {
  Ending ending = Ending::exited;
  int code = 0;
  std::string output;  ///< stdout
  std::string errors;  ///< stderr
  int id = 0;          ///< The process, if `run_attached` ran it.

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && code == 0; }
};

/// Runs a command without input, and captures what it prints. Nothing that it started outlives the
/// call, even if the caller is killed. Any thread may call it. Throws Error if it cannot start.
Result run(const Invocation& command);

/// Runs a command on this process's own streams and terminal, with no limits. Ctrl-C, SIGTERM and
/// SIGHUP go to the child, and the caller lives on to report. Throws Error if it cannot start.
Result run_attached(const Invocation& command);

/// Replaces this process with the command. Returns only by throwing Error.
[[noreturn]] void replace_with(const Invocation& command);

/// Throws Error, which names the package, unless the program can be run.
void require_program(const std::string& program, const std::string& package);

/// A sandbox's command line, with each `{run}` in it replaced by the folder to write in.
std::vector<std::string> sandbox_for(std::vector<std::string> sandbox,
                                     const std::filesystem::path& folder);

/// How it ended, to follow a subject: "exited with status 3", "crashed (Segmentation fault)".
std::string describe(const Result& result);

}  // namespace overlap::process
