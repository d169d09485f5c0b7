#include <base/text.hpp>
#include <judge/judge.hpp>

using namespace overlap;
using namespace std::chrono_literals;

namespace {

double ns(judge::Time time) { return static_cast<double>(time.count()); }

// The kernel is scaled with the link, so that a few rounds always match an upload exactly.
model::Profile device(std::string description, model::Rate rate, judge::Time latency) {
  return {.description = std::move(description),
          .upload = rate,
          .download = rate,
          .duplex = 2 * rate,
          .transfer_latency = latency,
          .kernel_latency = latency,
          .kernel_scale = model::Profile{}.upload / rate};
}

struct Range {
  double low = 0;
  double high = 0;
};

// A device whose latency is a share of the time that the whole upload takes.
judge::Setting unseen(const char* name, Range rates, Range shares, judge::Random& random) {
  const double share = random.real(shares.low, shares.high);
  const model::Rate rate = random.real(rates.low, rates.high);
  const auto elements = static_cast<std::size_t>(random.integer(1500, 2500)) * lab::page_elements;
  const judge::Time latency(
      std::llround(share * static_cast<double>(elements * sizeof(lab::Element)) / rate));
  return {.name = name,
          .profile = device("another PCIe link", rate, latency),
          .elements = elements,
          .where = fmt::format("On a device with a {} latency", share < 1e-3   ? "short"
                                                                : share < 1e-2 ? "medium"
                                                                               : "long")};
}

// The whole upload takes much less than one latency, so the formula gives less than one chunk.
judge::Setting tiny() {
  return {.name = "tiny",
          .profile = device("a job so small that one chunk is best", 12, 400us),
          .elements = 64 * lab::page_elements,
          .timed = false,
          .where = "With a job so small that one chunk is best"};
}

struct Best {
  judge::Time elapsed = judge::Time::max();
  std::int64_t chunks = 0;
};

// The best of all the ways to split the job into equal chunks.
Best best_of(const judge::Plan& plan) {
  Best best;
  for (std::int64_t chunks = 1; chunks <= 4096; ++chunks) {
    const judge::Time step =
        plan.profile.transfer_latency + plan.upload_time(plan.input.size()) / chunks;
    if (step * (chunks + 2) < best.elapsed) best = {step * (chunks + 2), chunks};
  }
  return best;
}

}  // namespace

// No fixed number or size of chunks is near the best on both `prompt` and `sluggish`.
judge::Lesson judge::lesson(Random& random) {
  return {.chunks = 64,
          .runs = {{.profile = device("a latency of 10 us", 12, 10us)},
                   unseen("prompt", {0.6, 1}, {1e-4, 2e-4}, random),
                   unseen("middling", {2, 4}, {2e-3, 5e-3}, random),
                   unseen("sluggish", {16, 28}, {0.06, 0.1}, random),
                   tiny()}};
}

TEST(ChunkSize, output) { judge::expect_output(); }

TEST(ChunkSize, safety) { judge::expect_safe(); }

TEST(ChunkSize, fit) {
  for (const judge::Run* run : judge::timed_runs()) {
    const model::Profile& link = run->plan.profile;
    // The host's clock includes the cost of the calls, and an event's timestamps do not. Accept
    // both.
    const double call = ns(link.enqueue_cost + link.flush_cost + link.wake_cost + link.query_cost);
    const double latency = ns(link.transfer_latency) + call / 2;
    judge::expect_answer(*run, "latency_ns", latency, call / 2 + 0.1 * latency,
                         "The latency is the time that a very small upload takes.");
    judge::expect_answer(*run, "gb_s", link.upload, 0.03 * link.upload,
                         "Time two uploads of different sizes. The bandwidth is the difference in "
                         "bytes divided by the difference in time.");
  }
}

// Where the latency is long, half or twice the best number of chunks takes 1.1 times the best time.
TEST(ChunkSize, overlap) {
  for (const judge::Run* run : judge::timed_runs()) {
    const Best best = best_of(run->plan);
    const auto chunks = static_cast<std::int64_t>(run->figures.kernel.commands);
    const char* cost =
        chunks > best.chunks
            ? "too many: each chunk pays the latency again."
            : "too few: with large chunks, filling and draining the pipeline takes too long.";
    const bool overlapped = chunks < 3 || run->figures.all_three > 0ns;
    judge::expect_overlap(
        *run, {.margin = 1.08,
               .advice = overlapped ? fmt::format("You used {}, which is {}",
                                                  counted(chunks, "chunk"), cost)
                                    : "An upload, a kernel and a download never ran concurrently. "
                                      "Keep the pipeline in run() as it was.",
               .best = best.elapsed});
  }
}
