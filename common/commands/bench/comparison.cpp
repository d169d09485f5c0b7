#include "bench/comparison.hpp"

#include <fmt/format.h>

#include <random>

#include "analysis/labels.hpp"
#include "base/error.hpp"
#include "bench/progress.hpp"
#include "bench/statistics.hpp"
#include "bench/timing.hpp"

namespace overlap::bench {
namespace {

using namespace std::chrono_literals;

// In each round, a pass is repeated until one of these limits is reached, so a long one runs once.
constexpr Time least_timed = 15ms;
constexpr std::size_t most_passes = 15;
constexpr Time limited_budget = 400ms;
constexpr int interleaved_runs = 5;
constexpr Time tuning_budget = 2s;

// Times the pass that an exercise gives to Job::timed: once cold, and then warm.
class Stopwatch {
 public:
  Stopwatch(Workload& workload, Variant& variant) : workload_(workload), variant_(variant) {
    poison();
    start_ = now();
  }

  [[nodiscard]] bool used() const { return used_; }

  void operator()(const std::function<void()>& pass) {
    used_ = true;
    pass();
    const Time cold = now() - start_;
    std::vector<Time> times;
    Time total{};
    do {
      total += times.emplace_back(time_of(pass));
    } while (!simulated() && total < least_timed && times.size() < most_passes);
    variant_.row.warm.push_back(median(times));
    variant_.row.set_up.push_back(std::max(cold - median(times), Time{}));
    check();
    // The output may be correct only because the cold pass wrote it. So, in the first round, poison
    // the output and check one more pass. Poisoning it before the timed passes would distort them:
    // a download is slower into memory that the host has just written.
    const bool first_round = variant_.row.warm.size() == 1;
    if (!first_round || !variant_.checked || variant_.repetition == Repetition::limited) return;
    poison();
    pass();
    check();
  }

 private:
  void poison() {
    if (variant_.checked) workload_.poison_output();
  }
  void check() {
    if (variant_.checked && !workload_.output_is_correct()) variant_.row.correct = false;
  }

  Workload& workload_;
  Variant& variant_;
  Time start_{};
  bool used_ = false;
};

// The order in which the variants run. It is shuffled for each turn, because a driver's latency
// can follow a regular pattern, and a regular order would then favour one variant.
std::vector<std::size_t> running_order(const std::vector<Variant>& variants, std::size_t rounds) {
  std::vector<std::size_t> interleaved;
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    (variants[i].repetition == Repetition::interleaved ? interleaved : others).push_back(i);
  }
  std::vector<std::size_t> order;
  std::mt19937 random;
  const auto take_turn = [&](std::vector<std::size_t>& group) {
    std::shuffle(group.begin(), group.end(), random);
    order.insert(order.end(), group.begin(), group.end());
  };
  for (std::size_t round = 0; round < rounds; ++round) {
    take_turn(others);
    for (int run = 0; run < (simulated() ? 1 : interleaved_runs); ++run) take_turn(interleaved);
  }
  return order;
}

}  // namespace

Time run_once(Workload& workload, Variant& variant) {
  lab::Job::State& state = workload.prepare(
      variant.memory.empty() ? variant.row.memory : variant.memory, variant.chunks);
  const std::size_t pinned_before = state.mapped.size();
  const ForcedProfiling profiling(variant.row.profiling);
  lab::Job job(state);
  const Time start = now();
  Stopwatch stopwatch(workload, variant);
  const auto whole_exercise = [&] {
    variant.exercise(job);
    state.unpin_all_but(pinned_before);
  };
  try {
    state.run_timed = std::ref(stopwatch);
    whole_exercise();
    state.run_timed = nullptr;
    // If the exercise never called Job::timed, time the whole exercise instead.
    if (!stopwatch.used()) Stopwatch(workload, variant)(whole_exercise);
  } catch (const cl::Error& error) {
    throw Error(fmt::format("{} on {} memory: {} returned {}", variant.row.name, variant.row.memory,
                            error.what(), error.err()));
  }
  return now() - start;
}

Variant tune(Workload& workload, std::vector<Variant> candidates) {
  const std::string task = fmt::format("Tuning {} on {} memory", candidates.front().row.name,
                                       candidates.front().row.memory);
  // Compare the shortest times, because noise can only make a run slower.
  const auto best_time = [](const Variant& variant) {
    const bool single_job = variant.row.memory == names::pageable && !variant.reused;
    return std::ranges::min(single_job ? variant.row.with_set_up() : variant.row.warm);
  };
  const auto faster = [&](const Variant& a, const Variant& b) {
    return best_time(a) < best_time(b);
  };
  const bool checked = candidates.front().checked;
  const std::size_t full_rounds = simulated() ? 1 : 3;
  const std::size_t most_runs = (full_rounds + 1) * candidates.size();
  Time spent{};
  for (std::size_t round = 1, run = 0; candidates.size() > 1; ++round) {
    for (Variant& candidate : candidates) {
      show_progress(task, run++, most_runs);
      candidate.checked = false;
      spent += run_once(workload, candidate);
    }
    if (round < full_rounds && spent < tuning_budget) continue;
    // From now on, drop the slower half after each round, so that the best are timed most often.
    std::stable_sort(candidates.begin(), candidates.end(), faster);
    candidates.resize(candidates.size() / 2);
  }
  Variant& best = candidates.front();
  best.checked = checked;
  best.row.warm.clear();
  best.row.set_up.clear();
  return best;
}

Comparison compare(Workload& workload, std::vector<Variant> variants, std::size_t rounds) {
  const std::string task =
      fmt::format("Timing {} of {}", workload.kernel(), analysis::size_text(workload.bytes()));
  const std::vector<std::size_t> order = running_order(variants, rounds);
  std::vector<Time> spent(variants.size());
  for (std::size_t step = 0; step < order.size(); ++step) {
    show_progress(task, step, order.size());
    const std::size_t i = order[step];
    if (variants[i].repetition == Repetition::limited && spent[i] >= limited_budget) continue;
    spent[i] += run_once(workload, variants[i]);
  }
  clear_progress();
  Comparison comparison{.job = workload.kernel(), .bytes = workload.bytes()};
  for (Variant& variant : variants) comparison.rows.push_back(std::move(variant.row));
  return comparison;
}

}  // namespace overlap::bench
