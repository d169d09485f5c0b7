// A programmer who does only what the advice says must end with a fast pipeline.

#include <array>
#include <random>
#include <utility>

#include "analysis/figures.hpp"
#include "unit/analysis/pipeline.hpp"

namespace overlap::analysis {
namespace {

template <class Value>
bool change(Value& setting, Value wanted) {
  return std::exchange(setting, wanted) != wanted;
}

// Returns whether there was anything to change.
bool follow(const std::string& advice, Pipeline& p) {
  const auto says = [&advice](const char* words) { return advice.find(words) != advice.npos; };
  if (says("pinned memory")) return change(p.pageable, false);
  if (says("in-order queue each") || says("on one in-order queue")) {
    return change(p.queues, Pipeline::Queues::by_stage);
  }
  if (says("do not wait there")) return change(p.waits, Pipeline::Waits::never);
  if (says("Flush each queue")) return change(p.flushes, true);
  if (says("Make the buffers once")) return change(p.buffers_in_loop, false);
  if (says("Wait only for")) return change(p.awaits_last_chunk, false);
  if (says("Add a slot")) return ++p.slots <= 4;
  if (!says("16 or more chunks")) return false;
  const bool cut_upload = change(p.one_upload, false);
  return change(p.chunks, std::uint64_t{32}) || cut_upload;
}

Pipeline spoiled(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto any = [&random](auto... choices) {
    return std::array{choices...}[random() % sizeof...(choices)];
  };
  Pipeline p;
  p.queues = static_cast<Pipeline::Queues>(random() % 5);
  p.chunks = any(1, 2, 4, 32, 32);
  p.slots = any(1, 2, 3, 32);
  p.parts = any(1, 2);
  p.kernel_share = any(0.1, 1.0, 3.0);
  p.pageable = any(true, false, false);
  p.waits = static_cast<Pipeline::Waits>(any(0, 0, 0, 1, 2, 3, 4));
  p.awaits_last_chunk = any(true, false, false, false);
  p.one_upload = any(true, false, false, false);
  p.buffers_in_loop = any(true, false, false, false);
  p.profile.out_of_order = any(model::OutOfOrder::working, model::OutOfOrder::serial);
  p.profile.copy_engines = any(2, 2, 1);
  // Anything else would be an error, and get no advice.
  const bool may_skip_flushes = p.waits == Pipeline::Waits::never && !p.pageable;
  p.flushes = !may_skip_flushes || any(true, false);
  return p;
}

TEST(FollowingAdvice, LeadsEverySpoiledPipelineToAFastOne) {
  for (std::uint32_t seed = 0; seed < 1000; ++seed) {
    Pipeline p = spoiled(seed);
    const Time best =
        measure(Pipeline{.kernel_share = p.kernel_share, .profile = p.profile}.run()).span;
    std::string rounds = "seed " + std::to_string(seed);
    Trace trace = p.run();
    for (auto findings = find_all(trace); !findings.empty(); findings = find_all(trace = p.run())) {
      rounds += '\n' + findings.front().message;
      ASSERT_TRUE(follow(findings.front().message, p)) << "nothing to change: " << rounds;
    }
    ASSERT_LE(measure(trace).span.count(), best.count() * 5 / 4)
        << "the advice ends too soon: " << rounds;
  }
}

}  // namespace
}  // namespace overlap::analysis
