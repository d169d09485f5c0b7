#include <fmt/format.h>

#include <algorithm>

#include "analysis/checks.hpp"
#include "base/text.hpp"

namespace overlap::analysis {
namespace {

using trace::none;

class DeadlockDescriber {
 public:
  explicit DeadlockDescriber(const CheckContext& context)
      : context_(context), trace_(context.trace), labels_(context.labels) {}

  void add_waits() {
    for (const trace::Order::Wait& wait : context_.order.waits()) {
      const CommandId root = wait.resume == none ? first_held(context_.order.awaited(wait)) : none;
      if (root == none || !is_new(trace_.calls[wait.call].site)) continue;
      const bool in_root =
          trace_.commands[root].blocking && trace_.calls[wait.call].kind == trace::CallKind::wait;
      add_chain(labels_.call_at(wait.call) + (in_root ? " cannot return, because it"
                                                      : " cannot return, because it waits for " +
                                                            labels_.command_at(root) + ", which"),
                root);
    }
  }

  void add_threads(const trace::Deadlock& deadlock) {
    // A library's idle threads have no lines, and are named only if there is nothing else to name.
    const auto has_lines = [this](SiteId site) { return !trace_.sites[site].lines.empty(); };
    const bool any_lines = std::ranges::any_of(deadlock.sites, has_lines);
    for (const SiteId site : deadlock.sites) {
      if (!(has_lines(site) || (!any_lines && parts_.empty())) || !is_new(site)) continue;
      parts_.push_back(labels_.at("a thread", site) +
                       " is blocked on a lock, a condition variable, a future or another thread");
    }
    const CommandId root = first_held(deadlock.callbacks);
    if (root == none || !message_.commands.empty()) return;
    add_chain(
        "the callback of " + labels_.command_at(root) + " is never called, because that command",
        root);
  }

  // For a program that waits outside OpenCL, or polls, while some thread can still run.
  void add_stall() {
    std::vector<bool> running(trace_.calls.size());
    for (CallId id = 0; id < trace_.calls.size(); ++id) {
      const trace::Call& call = trace_.calls[id];
      if (call.kind == trace::CallKind::callback) running[id] = true;
      if (call.kind == trace::CallKind::resume) running[call.subject] = false;
    }
    for (CallId id = 0; id < running.size(); ++id) {
      if (running[id] && is_new(trace_.calls[id].site))
        parts_.push_back(labels_.call_at(id) + " has not returned");
    }
    for (auto id = static_cast<CommandId>(trace_.commands.size()); id-- > 0 && empty();) {
      if (trace_.commands[id].queue == none || context_.order.freed(id) != none) continue;
      add_chain(labels_.command_at(id) + " cannot start, because it", id);
    }
  }

  [[nodiscard]] bool names_released_event() const { return names_released_event_; }
  [[nodiscard]] bool empty() const { return parts_.empty(); }

  MessageParts finish(std::string_view opening) {
    message_.problem = fmt::format("{}{}{}.", opening, empty() ? "" : ": ", joined(parts_, "; "));
    message_.fix =
        message_.commands.empty()
            ? "Check that every path, also after an error, wakes the thread that waits for it, and "
              "that no callback needs a lock which a waiting thread holds."
            : "Set the user event with clSetUserEventStatus before this wait, or from a thread or "
              "a callback that does not depend on it. Do so on every path, also after an error.";
    return message_;
  }

 private:
  // The first of the commands that an unset user event holds back.
  [[nodiscard]] CommandId first_held(std::span<const CommandId> ids) const {
    const auto found =
        std::ranges::find(ids, none, [this](CommandId id) { return context_.order.freed(id); });
    return found == ids.end() ? none : *found;
  }

  bool is_new(SiteId site) {
    constexpr std::size_t most_places = 4;
    if (places_.size() == most_places || !places_.insert(context_.site_key(site)).second) {
      return false;
    }
    message_.sites.push_back(site);
    return true;
  }

  // Continues `text`, whose last words stand for `root`, to the user event that holds it back.
  void add_chain(std::string text, CommandId root) {
    constexpr std::size_t named_at_each_end = 2;
    std::vector<CommandId> chain;
    for (CommandId id = root; id != none;
         id = first_held(context_.order.graph().predecessors(id))) {
      chain.push_back(id);
    }
    message_.commands.push_back(root);
    const bool shortened = chain.size() > 2 * named_at_each_end + 2;
    for (std::size_t i = 1; i < chain.size(); ++i) {
      const std::vector<CommandId>& listed = trace_.commands[chain[i - 1]].waits;
      const char* link =
          std::ranges::count(listed, chain[i]) > 0 ? "waits for" : "is queued behind";
      if (shortened && i == named_at_each_end + 1) {
        const std::size_t skipped = chain.size() - named_at_each_end - i;
        text += fmt::format(" depends, through {} more commands, on", skipped);
        i += skipped;
      } else {
        text += fmt::format(" {}", link);
      }
      text += fmt::format(" {}, which", labels_.command_at(chain[i]));
      message_.commands.push_back(chain[i]);
    }
    const bool released = trace_.commands[chain.back()].event_released;
    names_released_event_ = names_released_event_ || released;
    parts_.push_back(text + (released ? " was released without being set" : " was never set"));
  }

  const CheckContext& context_;
  const Trace& trace_;
  const Labels& labels_;
  std::vector<std::string> parts_;
  std::set<std::uint64_t> places_;
  MessageParts message_;
  bool names_released_event_ = false;
};

}  // namespace

void check_deadlock(CheckContext& context) {
  const Trace& trace = context.trace;
  if (trace.ended) return;
  DeadlockDescriber describer(context);
  describer.add_waits();
  const bool stalled = std::ranges::any_of(trace.incidents, [&](const trace::Incident& incident) {
    return incident.kind == trace::IncidentKind::stalled && incident.before == trace.calls.size();
  });
  if (stalled && trace.deadlocks.empty()) describer.add_stall();
  if (!trace.deadlocks.empty()) {
    describer.add_threads(trace.deadlocks.front());
    context.add(FindingKind::deadlock, Severity::error, {}, [&] {
      return describer.finish(describer.names_released_event() ? "a wait can never end"
                                                               : "no thread can go on");
    });
  } else if (!describer.empty()) {
    context.add(FindingKind::deadlock, Severity::warning, {}, [&] {
      return describer.finish("the program was stopped in what may be a deadlock");
    });
  }
}

}  // namespace overlap::analysis
