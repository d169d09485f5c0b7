#include "judge/ending.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "analysis/error_codes.hpp"

namespace overlap::judge {
namespace {

using Cause = lab::LastWords::Cause;

std::string at_line(const Remains& remains) {
  return remains.line.empty() ? "" : " at " + remains.line;
}

std::string text_of(const lab::LastWords& words) {
  std::string text(words.text.begin(), std::find(words.text.begin(), words.text.end(), '\0'));
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

Mishap looped(const Remains& remains) {
  return {Ending::looped,
          fmt::format("The exercise loops for ever: it was stopped{} after {} s of computing, and "
                      "the whole job needs less than one.",
                      at_line(remains), remains.cpu_seconds)};
}

Mishap exhausted(const char* what) {
  return {Ending::exhausted, fmt::format("The exercise was stopped because it {}.", what)};
}

Mishap crashed(const Remains& remains, int signal) {
  if (signal == SIGXCPU) return looped(remains);
  if (signal == SIGXFSZ) return exhausted("wrote a huge file, or made calls without end");
  std::string story =
      fmt::format("The exercise crashed{} ({}).", at_line(remains), strsignal(signal));
  if (signal == SIGSEGV && !remains.last_words) {
    story += " It may have overflowed its stack, with a large local array or endless recursion.";
  } else if (signal == SIGSEGV || signal == SIGBUS) {
    story += remains.line.empty()
                 ? " That was outside your own code, so look at what you gave OpenCL: a kernel "
                   "range larger than its buffer, or a pointer to memory that is gone or too small."
                 : " It used memory that is not its own: check the indices and pointers there.";
  } else if (signal == SIGFPE) {
    story += " Despite its name, that signal means a division of integers by zero.";
  }
  return {Ending::crashed, story};
}

Mishap threw(const Remains& remains, const lab::LastWords& words) {
  if (words.cause == Cause::set_up) {
    return {Ending::threw,
            fmt::format("The lab failed outside the exercise: {}{}", text_of(words),
                        words.code != 0 ? " gave " + analysis::error_text(words.code) : "")};
  }
  if (words.cause == Cause::exception) {
    return {Ending::threw,
            fmt::format("The exercise threw an exception{}: {}", at_line(remains), text_of(words))};
  }
  const std::string_view cause = analysis::error_cause(words.code);
  return {Ending::threw,
          fmt::format("The exercise threw an OpenCL error{}: {} gave {}.{}{}", at_line(remains),
                      text_of(words), analysis::error_text(words.code), cause.empty() ? "" : " ",
                      cause)};
}

Mishap tell(const Remains& remains) {
  switch (remains.result.ending) {
    case process::Ending::ran_for_ever:
      return looped(remains);
    case process::Ending::slept_for_ever:
      return {Ending::deadlocked,
              remains.last_wait.empty()
                  ? "The exercise deadlocked: every thread is asleep, and nothing will wake them."
                  : fmt::format("The exercise deadlocked: {} never returned. Does it wait, through "
                                "its wait lists, for a user event that nothing sets?",
                                remains.last_wait)};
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
  // A sandbox turns a signal into an exit status, so the last words come first.
  if (const auto& words = remains.last_words; words && words->cause != Cause::exit) {
    return words->cause == Cause::signal ? crashed(remains, words->code) : threw(remains, *words);
  }
  if (remains.result.ending == process::Ending::signalled) {
    return crashed(remains, remains.result.code);
  }
  return {Ending::called_exit,
          fmt::format("The exercise called exit({}){}. It must return instead, or its output is "
                      "never collected.",
                      remains.result.code, at_line(remains))};
}

}  // namespace

Mishap explain(const Remains& remains) {
  Mishap mishap = tell(remains);
  if (remains.many_calls &&
      (mishap.ending == Ending::looped || mishap.ending == Ending::exhausted)) {
    mishap.story += " It had made tens of thousands of OpenCL calls. Are its chunks far too small?";
  }
  return mishap;
}

}  // namespace overlap::judge
