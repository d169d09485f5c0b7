#include "judge/ending.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "analysis/error_codes.hpp"

namespace overlap::judge {
namespace {

using Cause = lab::CrashReport::Cause;

std::string at_line(const ExitDetails& details) {
  return details.line.empty() ? "" : " at " + details.line;
}

std::string text_of(const lab::CrashReport& crash) {
  std::string text(crash.text.begin(), std::find(crash.text.begin(), crash.text.end(), '\0'));
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

BadEnding looped(const ExitDetails& details) {
  return {Ending::looped, fmt::format("The exercise loops for ever: it was stopped{} after {} s of "
                                      "CPU time, and the whole job needs less than 1 s.",
                                      at_line(details), details.cpu_seconds)};
}

BadEnding exhausted(const char* what) {
  return {Ending::exhausted, fmt::format("The exercise was stopped because it {}.", what)};
}

BadEnding crashed(const ExitDetails& details, int signal) {
  if (signal == SIGXCPU) return looped(details);
  if (signal == SIGXFSZ) return exhausted("wrote a huge file, or made far too many OpenCL calls");
  std::string message =
      fmt::format("The exercise crashed{} ({}).", at_line(details), strsignal(signal));
  if (signal == SIGSEGV && !details.crash_report) {
    message += " It may have overflowed its stack, with a large local array or endless recursion.";
  } else if (signal == SIGSEGV && !text_of(*details.crash_report).empty()) {
    message += ' ' + text_of(*details.crash_report);
  } else if (signal == SIGSEGV || signal == SIGBUS) {
    message += details.line.empty()
                   ? " The crash was outside your own code, so check what you passed to OpenCL. "
                     "Look for a kernel range that is larger than its buffer, or a pointer to "
                     "memory that is too small or already freed."
                   : " It accessed invalid memory: check the indices and pointers there.";
  } else if (signal == SIGFPE) {
    const std::string meaning = details.crash_report ? text_of(*details.crash_report) : "";
    message += fmt::format(" Here that signal means {}.",
                           meaning.empty() ? "a division of integers by zero" : meaning);
  }
  return {Ending::crashed, message};
}

BadEnding threw(const ExitDetails& details, const lab::CrashReport& crash) {
  if (crash.cause == Cause::set_up) {
    return {Ending::threw,
            fmt::format("The lab failed outside the exercise: {}{}", text_of(crash),
                        crash.code != 0 ? " returned " + analysis::error_text(crash.code) : "")};
  }
  if (crash.cause == Cause::exception) {
    return {Ending::threw,
            fmt::format("The exercise threw an exception{}: {}", at_line(details), text_of(crash))};
  }
  const std::string_view cause = analysis::error_cause(crash.code);
  return {Ending::threw,
          fmt::format("The exercise threw an OpenCL error{}: {} returned {}.{}{}", at_line(details),
                      text_of(crash), analysis::error_text(crash.code), cause.empty() ? "" : " ",
                      cause)};
}

BadEnding classify(const ExitDetails& details) {
  if (!details.deadlock.empty())
    return {Ending::deadlocked, "The exercise deadlocked, and " + details.deadlock};
  switch (details.result.ending) {
    case process::Ending::timed_out:
      return looped(details);
    case process::Ending::stalled:
      return {Ending::deadlocked,
              details.last_wait.empty()
                  ? "The exercise deadlocked: every thread is asleep, and nothing will wake them."
                  : fmt::format("The exercise deadlocked: {} never returned. Does it wait, through "
                                "its wait lists, for a user event that nothing sets?",
                                details.last_wait)};
    case process::Ending::too_much_output:
      return {Ending::flooded,
              "The exercise prints without end, and was stopped after a mebibyte of text."};
    case process::Ending::too_much_memory:
      return exhausted("used far more memory than the job needs");
    case process::Ending::too_many_processes:
      return exhausted("started too many processes");
    case process::Ending::signalled:
    case process::Ending::exited:
      break;
  }
  // A sandbox turns a signal into an exit status, so check the crash report first.
  if (const auto& crash = details.crash_report; crash && crash->cause != Cause::exit) {
    return crash->cause == Cause::signal ? crashed(details, crash->code) : threw(details, *crash);
  }
  if (details.result.ending == process::Ending::signalled) {
    return crashed(details, details.result.code);
  }
  return {Ending::called_exit,
          fmt::format("The exercise called exit({}){}. It must return instead, or its output is "
                      "never collected.",
                      details.result.code, at_line(details))};
}

}  // namespace

BadEnding explain(const ExitDetails& details) {
  BadEnding bad_ending = classify(details);
  if (bad_ending.ending != Ending::looped && bad_ending.ending != Ending::exhausted) {
    return bad_ending;
  }
  if (details.download_fails) {
    bad_ending.message +=
        " Does a loop poll until the status equals CL_COMPLETE? A negative status is final too, so "
        "poll only while the status is greater than CL_COMPLETE.";
  } else if (details.many_calls) {
    bad_ending.message +=
        " It had made tens of thousands of calls. Is there an endless loop, or are the chunks far "
        "too small?";
  }
  return bad_ending;
}

}  // namespace overlap::judge
