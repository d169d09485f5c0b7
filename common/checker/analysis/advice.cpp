#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/bottleneck.hpp"
#include "analysis/checks.hpp"
#include "analysis/flaws.hpp"
#include "analysis/host_time.hpp"
#include "analysis/sort_by.hpp"

namespace overlap::analysis {
namespace {

using namespace std::chrono_literals;
using trace::none;

constexpr std::size_t max_flaws = 3;

bool has(const std::vector<Flaw>& flaws, Flaw::Kind kind) {
  return std::ranges::count(flaws, kind, &Flaw::kind) > 0;
}

// Moves the problem of `other` into `message`.
void absorb(MessageParts& message, MessageParts& other) {
  message.problem += " Also, " + std::exchange(other.problem, {});
  for (const CommandId id : other.commands) {
    if (std::ranges::count(message.commands, id) == 0) message.commands.push_back(id);
  }
  for (const SiteId site : other.sites) message.sites.push_back(site);
}

class Adviser {
 public:
  Adviser(CheckContext& context, Window window)
      : context_(context),
        trace_(context.trace),
        labels_(context.labels),
        window_(window),
        figures_(measure(trace_, window)),
        busiest_(find_bottleneck(trace_, window, figures_)),
        delays_(trace_, context.order, window),
        own_work_(clipped(own_work(trace_, window), figures_.extent)) {}

  void run() {
    if (busiest_.engine == trace::Engine::no_engine || has_unknown_work()) return;
    std::vector<Flaw> flaws;
    if (busiest_.slow) flaws = find_flaws(context_, delays_, figures_.extent.start);
    // The most costly come first.
    while (!flaws.empty() && !worth_reporting(flaws.back().lost)) flaws.pop_back();

    advise_pinning();
    advise_larger_chunks(has(flaws, Flaw::Kind::host_calls));
    if (busiest_.slow || busiest_.host_bound) advise_on_own_work();
    if (busiest_.slow) {
      advise_on_buffer_creation();
      advise_on(flaws);
      advise_more_chunks();
    }
    report_by_cost();
  }

 private:
  struct Suggestion {
    Time cost;
    MessageParts message;
  };

  [[nodiscard]] const trace::Command& command(CommandId id) const { return trace_.commands[id]; }
  [[nodiscard]] bool worth_reporting(Time time) const {
    return time >= least_gain && notable(time, figures_);
  }
  [[nodiscard]] std::string share(Time time) const {
    return fmt::format("{} of the {} elapsed time", time_text(time), time_text(figures_.span));
  }

  // An extension's command, such as a command buffer, may use engines that seem to be idle.
  [[nodiscard]] bool has_unknown_work() const {
    if (trace_.simulated() || trace_.unchecked.empty()) return false;
    Intervals times;
    for (const trace::Command& each : trace_.commands) {
      if (each.kind != trace::CommandKind::other || !ran_in(each, window_)) continue;
      times.push_back({trace_.calls[each.call].at, each.timing.ran.end});
    }
    return trace_.traits.hidden_order || notable(total(unite(std::move(times))), figures_);
  }

  void suggest(Time gain, MessageParts message) {
    if (worth_reporting(gain)) suggestions_.push_back({gain, std::move(message)});
  }

  void add_idle(trace::Engine engine, Time idle, std::uint64_t places, MessageParts message) {
    message.problem += fmt::format(" That leaves the {} idle for {}{}.", name(engine), share(idle),
                                   places > 1 ? fmt::format(", in {} places", places) : "");
    suggest(std::min(idle, busiest_.slack), std::move(message));
  }

  // Problems that have the same fix become one finding.
  void report_by_cost() {
    sort_by(suggestions_, [](const Suggestion& each) { return -each.cost.count(); });
    for (std::size_t i = 0; i < suggestions_.size(); ++i) {
      MessageParts& message = suggestions_[i].message;
      if (message.problem.empty()) continue;
      for (Suggestion& later : std::span(suggestions_).subspan(i + 1)) {
        if (later.message.fix == message.fix) absorb(message, later.message);
      }
      context_.add(FindingKind::slow_schedule, Severity::advice, {i}, [&] { return message; });
    }
  }

  void advise_pinning() {
    const std::uint64_t bytes = figures_.upload.pageable_bytes + figures_.download.pageable_bytes;
    if (bytes == 0 || trace_.traits.shares_host_memory) return;
    Intervals times;
    CommandId longest = none;
    for (CommandId id = 0; id < trace_.commands.size(); ++id) {
      if (!command(id).pageable || !ran_in(command(id), window_)) continue;
      times.push_back(command(id).timing.ran);
      if (longest == none || command(id).amount > command(longest).amount) longest = id;
    }
    const Time time = total(unite(std::move(times)));
    // Faster transfers cannot shorten the kernels, or the host's own work.
    const Time gain = std::min(
        time, figures_.span - std::max({figures_.kernel.busy, figures_.host_work,
                                        busiest_.host_bound ? busiest_.own_time : Time{}}));
    MessageParts message{.commands = {longest}};
    message.problem = fmt::format(
        "{} uses pageable memory, which is slower and blocks the host even in a non-blocking "
        "call. Such transfers move {}, and take {}.",
        labels_.command_at(longest), size_text(bytes), share(time));
    message.fix =
        "Keep the data in pinned memory: make a buffer with CL_MEM_ALLOC_HOST_PTR, map it once, "
        "and use that pointer for the transfers. Pinning is slow too, so pass data that moves only "
        "once through a few small pinned buffers in turn.";
    suggest(gain, std::move(message));
  }

  void advise_larger_chunks(bool slow_to_enqueue) {
    const auto ids = delays_.ran_on(busiest_.engine, busiest_.device);
    const Time mean = busiest_.time / std::ssize(ids);
    // An engine spends a microsecond or more on any command, and the host several.
    if (ids.size() < 64 || mean > (slow_to_enqueue ? 50us : 5us)) return;
    // Long periods of the program's own code would take as long with any number of chunks.
    Time gain = figures_.span;
    for (const HostPeriod& period : own_work_) {
      if (period.time.length() > 50us) gain -= period.time.length();
    }
    if (gain < figures_.span / 2) return;
    MessageParts message{.commands = {ids.front()}};
    message.problem = fmt::format(
        "the chunks are too small. The {} runs {} commands, such as {}, of {} on average, so the "
        "fixed cost of each command sets the elapsed time of {}.",
        name(busiest_.engine), ids.size(), labels_.command_at(ids.front()), time_text(mean),
        time_text(figures_.span));
    message.fix = "Use fewer and larger chunks: about 16 are enough to keep every engine busy.";
    suggest(gain, std::move(message));
  }

  // Groups the program's own work by the source lines before and after it, and returns the group
  // that takes longest.
  [[nodiscard]] std::vector<HostPeriod> longest_own_work() const {
    const auto site = [this](CallId id) { return context_.site_key(trace_.calls[id].site); };
    std::map<CheckContext::Key, std::pair<Time, std::vector<HostPeriod>>> groups;
    for (HostPeriod period : own_work_) {
      const trace::Call& from = trace_.calls[period.from];
      if (from.kind == trace::CallKind::resume) period.from = from.subject;
      auto& [time, periods] = groups[{site(period.from), site(period.to)}];
      time += period.time.length();
      periods.push_back(period);
    }
    const auto longest =
        std::ranges::max_element(groups, {}, [](auto& group) { return group.second.first; });
    return longest == groups.end() ? std::vector<HostPeriod>{} : longest->second.second;
  }

  [[nodiscard]] Time idle_during(const std::vector<HostPeriod>& periods) const {
    const Intervals times = times_of(periods);
    return total(times) - total(intersect(times, busiest_.busy));
  }

  void advise_on_own_work() {
    const std::vector<HostPeriod> periods = longest_own_work();
    const Time idle = idle_during(periods);
    if (!busiest_.host_bound && (idle < least_own_time || !worth_reporting(idle))) return;
    const HostPeriod& first = periods.front();
    MessageParts message{.sites = {trace_.calls[first.from].site, trace_.calls[first.to].site}};
    const std::string place =
        fmt::format("from {} to {}", labels_.call_at(first.from), labels_.call_at(first.to));
    if (!busiest_.host_bound) {
      message.problem = fmt::format("the program's own code takes a long time {}.", place);
      message.fix =
          "Enqueue and flush the next chunk before whatever the host does there, so that the "
          "device has work meanwhile.";
      return add_idle(busiest_.engine, idle, periods.size(), std::move(message));
    }
    message.problem = fmt::format(
        "the program is host-bound: its own code takes {}, and the {} works for only {}. The "
        "largest part, {}, runs {}.",
        share(busiest_.own_time), name(busiest_.engine), time_text(busiest_.time),
        time_text(total(times_of(periods))), place);
    message.fix = "Make that code faster, or share it among threads.";
    message.fix += busiest_.slow
                       ? " Enqueue and flush the next chunk before it, so that the device works "
                         "meanwhile: that saves up to " +
                             time_text(busiest_.slack) + "."
                       : " More overlap would save at most " + time_text(busiest_.slack) + ".";
    suggestions_.push_back({busiest_.own_time - busiest_.time, std::move(message)});
  }

  void advise_on_buffer_creation() {
    const std::vector<HostPeriod> periods =
        clipped(buffer_creation(trace_, window_), figures_.extent);
    if (periods.empty()) return;
    const trace::Call& first = trace_.calls[periods.front().from];
    add_idle(
        busiest_.engine, idle_during(periods), periods.size(),
        {.problem =
             fmt::format("the host spends time creating buffers from host memory, such as {}.",
                         labels_.buffer(first.subject)),
         .fix =
             "Each must be pinned or copied before the call returns. Make the buffers once, before "
             "the first chunk, and move each chunk with non-blocking writes and reads.",
         .sites = {first.site}});
  }

  void advise_on(const std::vector<Flaw>& flaws) {
    // While the other queues are unflushed, one queue's order is only a symptom.
    const bool explained = advise_more_queues() || has(flaws, Flaw::Kind::late_flush);
    std::size_t advised = 0;
    for (const Flaw& each : flaws) {
      if (each.kind == Flaw::Kind::host_calls) continue;
      if (explained && each.kind == Flaw::Kind::shared_queue) continue;
      if (advised++ == max_flaws) break;
      add_idle(command(each.held).timing.engine, each.lost, each.count,
               describe_flaw(context_, each));
    }
  }

  bool advise_more_queues() {
    const CommandId first = delays_.ran_on(busiest_.engine, busiest_.device).front();
    const trace::QueueId queue = command(first).queue;
    if (figures_.queues_used != 1 || busiest_.working_engines < 2) return false;
    if (queue == none || trace_.queues[queue].out_of_order) return false;
    MessageParts message{.commands = {first}, .sites = {trace_.queues[queue].site}};
    message.problem = fmt::format(
        "every command is on one queue, {}, which runs them one at a time. The busiest engine "
        "works for only {}.",
        labels_.queue(queue), share(busiest_.time));
    message.fix = fmt::format(
        "{} Give the chunks two or three slots of device buffers in turn, and make a command that "
        "overwrites a slot wait for the last one that used it.",
        pipeline_recipe);
    suggest(busiest_.slack, std::move(message));
    return true;
  }

  // The stage with the fewest commands decides the number of chunks, unless it is too short to
  // matter, like the download of a single sum.
  [[nodiscard]] std::pair<std::string_view, std::uint64_t> fewest_chunks() const {
    std::pair<std::string_view, std::uint64_t> fewest{"work is", figures_.kernel.commands};
    const auto consider = [&](std::string_view subject, const StageFigures& stage) {
      if (!notable(stage.busy, figures_)) return;
      if (fewest.second == 0 || stage.commands < fewest.second) fewest = {subject, stage.commands};
    };
    consider("uploads are", figures_.upload);
    consider("downloads are", figures_.download);
    return fewest;
  }

  // Nothing can overlap the stages before the busiest engine in the first chunk, or those after it
  // in the last chunk. Smaller chunks shorten both.
  void advise_more_chunks() {
    if (busiest_.working_engines < 2) return;
    const auto [subject, chunks] = fewest_chunks();
    const Time stages = figures_.upload.busy + figures_.kernel.busy + figures_.download.busy;
    // With one chunk, a single copy engine is busy at both ends and idle in the middle.
    const Time ends = chunks == 1 ? busiest_.slack
                                  : (busiest_.busy.front().start - figures_.extent.start) +
                                        (figures_.extent.end - busiest_.busy.back().end);
    const Time exposed =
        std::min(ends, (stages - busiest_.time) / std::max<Time::rep>(1, Time::rep(chunks)));
    if (!worth_reporting(exposed)) return;
    MessageParts message{.commands = {delays_.ran_on(busiest_.engine, busiest_.device).front()}};
    message.problem = fmt::format(
        "the {} in too few chunks: {}. Nothing can overlap the first upload or the last download, "
        "so the {} has nothing to do for {}.",
        subject, chunks, name(busiest_.engine), share(exposed));
    message.fix =
        "If parts of the data can be processed separately, split it into 16 or more chunks, each "
        "with its own upload, kernel and download.";
    suggest(std::min(exposed, busiest_.slack), std::move(message));
  }

  CheckContext& context_;
  const Trace& trace_;
  const Labels& labels_;
  Window window_;
  Figures figures_;
  Bottleneck busiest_;
  DelayAnalysis delays_;
  std::vector<HostPeriod> own_work_;
  std::vector<Suggestion> suggestions_;
};

}  // namespace

void advise(CheckContext& context, Window window) { Adviser(context, window).run(); }

}  // namespace overlap::analysis
