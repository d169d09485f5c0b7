#include "judge/run.hpp"

#include <cctype>

#include "analysis/labels.hpp"

namespace overlap::judge {

std::vector<trace::CommandId> Run::commands(trace::CommandKind kind) const {
  std::vector<trace::CommandId> ids;
  for (trace::CommandId id = 0; id < trace.commands.size(); ++id) {
    const trace::Command& command = trace.commands[id];
    if (command.kind == kind && window.holds(command.call)) ids.push_back(id);
  }
  return ids;
}

std::vector<double> Run::answer(const std::string& name) const {
  const auto found = report.answers.find(name);
  return found == report.answers.end() ? std::vector<double>{} : found->second;
}

std::string Run::label(trace::CommandId command) const {
  return analysis::Labels(trace, window).command_at(command);
}

std::string Run::about(std::string message) const {
  if (plan.where.empty() || message.size() < 2) return message;
  const auto letter = [&](std::size_t i) { return static_cast<unsigned char>(message[i]); };
  if (std::isupper(letter(1)) == 0) message[0] = static_cast<char>(std::tolower(letter(0)));
  return plan.where + ": " + message;
}

}  // namespace overlap::judge
