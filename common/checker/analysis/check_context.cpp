#include "analysis/check_context.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/places.hpp"
#include "analysis/sort_by.hpp"

namespace overlap::analysis {
namespace {

// A command that was not recorded may supply the order, or the flush, that seems to be missing.
void downgrade_to_warning(Finding& finding) {
  using enum FindingKind;
  if (finding.kind == race) finding.kind = possible_race;
  const FindingKind kind = finding.kind;
  if (kind == possible_race || kind == host_race || kind == unflushed || kind == mapped_access) {
    finding.severity = Severity::warning;
  }
}

}  // namespace

CheckContext::CheckContext(const Trace& checked, Window timed, std::span<const std::string> places)
    : trace(checked), order(checked), labels(checked, timed) {
  std::map<std::string, SiteId> by_text;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    std::string text = labels.site(id);
    for (const std::string& place : places) text += is_at(trace.sites[id], place) ? '+' : '-';
    first_alike_.push_back(by_text.try_emplace(text, id).first->second);
  }
}

bool CheckContext::count(const Fault& fault) {
  const auto [entry, first] = entry_of_.try_emplace(fault, entries_.size());
  if (!first) ++entries_[entry->second].count;
  return first;
}

void CheckContext::add_message(FindingKind kind, Severity severity, MessageParts&& message) {
  entries_.push_back({kind, severity, std::move(message)});
}

std::uint64_t CheckContext::site_key(SiteId id) const {
  return id == trace::none ? id : first_alike_[id];
}

std::uint64_t CheckContext::command_key(CommandId id) const {
  return site_key(labels.site_of(id)) << 8 | static_cast<std::uint8_t>(trace.commands[id].kind);
}

bool CheckContext::has(FindingKind kind, Severity severity) const {
  return std::ranges::any_of(entries_, [=](const Entry& entry) {
    return entry.kind == kind && entry.severity == severity;
  });
}

std::vector<Finding> CheckContext::findings(Advice advice) const {
  std::vector<Finding> findings;
  for (const Entry& entry : entries_) {
    const MessageParts& message = entry.message;
    Finding finding{entry.kind, entry.severity, message.problem, message.commands, {}, entry.count};
    if (trace.traits.hidden_order) downgrade_to_warning(finding);
    if (entry.count > 1) finding.message += fmt::format(" It happens {} times.", entry.count);
    const bool withheld = (entry.severity == Severity::advice && advice != Advice::with_fix) ||
                          (entry.kind == FindingKind::race && advice == Advice::no_race_fix);
    if (!message.fix.empty() && !withheld) finding.message += " " + message.fix;
    sort_by(finding.commands, [](CommandId id) { return id; });
    const auto add_site = [&finding](SiteId site) {
      if (site != trace::none && std::ranges::count(finding.sites, site) == 0) {
        finding.sites.push_back(site);
      }
    };
    for (const CommandId id : finding.commands) add_site(labels.site_of(id));
    for (const SiteId site : message.sites) add_site(site);
    findings.push_back(std::move(finding));
  }
  sort_by(findings, [](const Finding& finding) { return static_cast<int>(finding.severity); });
  return findings;
}

std::string bytes_text(trace::ByteRange bytes) {
  if (bytes.size() == 1) return fmt::format("byte {}", bytes.begin);
  return fmt::format("bytes {} to {}", bytes.begin, bytes.end - 1);
}

}  // namespace overlap::analysis
