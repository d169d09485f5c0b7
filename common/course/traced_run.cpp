#include "course/traced_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/labels.hpp"
#include "course/text.hpp"
#include "course/verdict.hpp"
#include "view/terminal.hpp"

namespace overlap::course {
namespace {

constexpr std::size_t most_findings_a_process = 20;

std::size_t findings_of(const TracedRun& run, analysis::Severity severity) {
  std::size_t count = 0;
  for (const TracedProcess& process : run.processes) {
    count += std::count_if(process.findings.begin(), process.findings.end(),
                           [&](auto& finding) { return finding.severity == severity; });
  }
  return count;
}

std::string figures_text(const TracedProcess& process) {
  const analysis::Figures& figures = process.figures;
  if (figures.span.count() <= 0) return wrap("No transfer or kernel ran.");
  return wrap(
      fmt::format("{} on {}. The span is {}, and for {:.0f}% of it two stages ran at once.",
                  counted(process.trace.commands.size(), "command"),
                  counted(figures.queues_used, "queue"), analysis::time_text(figures.span),
                  100 * (std::chrono::duration<double>(figures.overlapped) / figures.span)));
}

std::string process_text(const TracedProcess& process, bool colour) {
  std::string text;
  if (process.figures.span.count() > 0) {
    text += view::timeline(process.trace, {.width = columns, .colour = colour}) + '\n';
  }
  text += figures_text(process);
  const std::size_t shown = std::min(process.findings.size(), most_findings_a_process);
  for (std::size_t i = 0; i < shown; ++i) text += '\n' + finding_text(process.findings[i]);
  if (shown < process.findings.size()) {
    text += '\n' + wrap(fmt::format("--report lists {}.",
                                    counted(process.findings.size() - shown, "more finding")));
  }
  if (!process.trace.unseen.empty()) text += '\n';
  for (const std::string& gap : process.trace.unseen) text += wrap("Not checked: " + gap);
  if (!process.trace.ended) {
    text +=
        '\n' +
        wrap("The process was killed, crashed or called _exit. This is what it had done by then.");
  }
  return text;
}

}  // namespace

bool TracedRun::passed() const {
  return ending.succeeded() && findings_of(*this, analysis::Severity::error) == 0;
}

std::string run_text(const TracedRun& run, bool colour) {
  const trace::Trace& first = run.processes.front().trace;
  std::string text =
      '\n' +
      wrap(fmt::format("overlap trace ({})", origin_text(first.simulated(), first.device)), 0);
  for (std::size_t i = 0; i < run.processes.size(); ++i) {
    if (run.processes.size() > 1) {
      text += fmt::format("\nProcess {} of {}\n", i + 1, run.processes.size());
    }
    text += '\n' + process_text(run.processes[i], colour);
  }
  text += '\n';
  text += wrap(first.simulated()
                   ? "These times are the model's. The program's own host clocks stayed real."
                   : "On a real device, what the host does to memory in flight is not seen.");
  const std::string word =
      run.passed() ? paint("ok", Colour::green, colour) : paint("FAILED", Colour::red, colour);
  text += fmt::format("{}: {}, {}.\n", word,
                      counted(findings_of(run, analysis::Severity::error), "error"),
                      counted(findings_of(run, analysis::Severity::warning), "warning"));
  if (!run.ending.succeeded()) text += fmt::format("The program {}.\n", describe(run.ending));
  return text;
}

}  // namespace overlap::course
