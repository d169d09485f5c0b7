#include "bench/report.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/process/scratch.hpp"
#include "base/text.hpp"
#include "bench/sizes.hpp"
#include "bench/statistics.hpp"

namespace overlap::bench {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Row timed_row(const char* name, const char* memory, Time time) {
  return {.name = name, .memory = memory, .warm = {time}, .set_up = {20ms}};
}

TEST(Report, ComparesStagingWithTheBestCorrectCudaVersion) {
  Comparison comparison{.job = "scramble",
                        .bytes = 1 << 30,
                        .rows = {timed_row(names::staging, names::pageable, 40ms),
                                 timed_row(names::cuda, names::pageable, 240ms),
                                 timed_row(names::cuda_registered, names::pageable, 120ms)}};
  comparison.rows.insert(comparison.rows.begin(),
                         timed_row(names::cuda_staged, names::pageable, 20ms));
  // Each row's set-up takes 20 ms.
  EXPECT_THAT(comparison_table(comparison), ContainsRegex("without staging +3.00 +2.33"));
  EXPECT_THAT(comparison_table(comparison), ContainsRegex("the same staging +0.50 +0.67"));
  EXPECT_THAT(comparison_table(comparison), HasSubstr("120 ms"));
  comparison.rows.back().correct = false;
  EXPECT_THAT(comparison_table(comparison), ContainsRegex("without staging +6.00 +4.33"));
  EXPECT_THAT(comparison_table(comparison), Not(HasSubstr("120 ms")));
}

TEST(Report, ComparesRingBuffersThatAreTunedForReuseOnlyWithEachOther) {
  const Comparison comparison{.job = "scramble",
                              .bytes = 1 << 30,
                              .rows = {timed_row(names::staging, names::pageable, 40ms),
                                       timed_row(names::cuda_staged, names::pageable, 20ms),
                                       timed_row(names::staging_reused, names::pageable, 10ms),
                                       timed_row(names::cuda_staged_reused, names::pageable, 9ms)}};
  EXPECT_THAT(comparison_table(comparison), ContainsRegex("the same staging +0.50"));
  EXPECT_THAT(comparison_table(comparison), ContainsRegex("tuned for reuse +0.90"));
}

TEST(Report, ComparesTheCapstoneWithCudaAtItsOwnRingSizeToo) {
  const Comparison comparison{.job = "blur",
                              .bytes = 1 << 30,
                              .rows = {timed_row(names::capstone, names::pageable, 40ms),
                                       timed_row(names::cuda_staged, names::pageable, 60ms),
                                       timed_row(names::cuda_same_ring, names::pageable, 36ms)}};
  EXPECT_THAT(comparison_table(comparison), ContainsRegex("the same staging +1.50"));
  EXPECT_THAT(comparison_table(comparison), ContainsRegex("as large a ring +0.90"));
}

TEST(Report, PairsTimesFromTheSameTurn) {
  EXPECT_DOUBLE_EQ(ratio({20ms, 30ms, 30ms}, {20ms, 20ms, 30ms}), 1);
  EXPECT_DOUBLE_EQ(ratio({20ms, 30ms, 30ms}, {20ms}), 1.5);
}

TEST(Report, KeepsADeviceNameAsText) {
  const Results results{.device = "<script>\x1b[2J", .predictions = {{"one", 1ms, {1ms}}}};
  EXPECT_THAT(plots(results).at("_errors.svg"), HasSubstr("measured: &lt;script&gt;"));
  EXPECT_THAT(tables(results), Not(HasSubstr("\x1b")));
}

TEST(ResultsFile, IsSavedAsVersion020SavedIt) {
  const process::ScratchFolder folder;
  for (const char* file : {"book/reference/h100_bench.json", "book/reference/h100_model.json"}) {
    save(load_results(file), folder.path() / "copy.json");
    EXPECT_TRUE(read_file(folder.path() / "copy.json") == read_file(file)) << file;
  }
}

TEST(ResultsFile, ErrorsNameTheKey) {
  const process::ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "results.json";
  save({.predictions = {{"one", 1ms, {Time(7)}}}}, file);
  const std::string good = read_file(file);
  for (const auto& [bad, key] : {std::pair{"[]", "predictions[0].measured"},
                                 {"[-7]", "predictions[0].measured[0]"},
                                 {R"([7], "extra": 1)", "extra"}}) {
    write_file(file, replace_all(good, "[7]", bad));
    EXPECT_THAT([&] { load_results(file); }, testing::ThrowsMessage<Error>(HasSubstr(key)));
  }
}

TEST(Sizes, AreReadWithTheirUnits) {
  EXPECT_EQ(parse_size("64MiB"), 64U << 20);
  EXPECT_EQ(parse_size("1.5 GiB"), 3U << 29);
  EXPECT_EQ(parse_size("4096"), 4096U);
  for (const char* bad : {"", "MiB", "64", "-1GiB", "1e99GiB", "nan", "64MB", "1 GiB each"}) {
    EXPECT_THROW(parse_size(bad), Error) << bad;
  }
}

TEST(Sizes, OfASweepAscendFromEndToEnd) {
  EXPECT_THAT(sweep_sizes(4096), testing::ElementsAre(4096));
  EXPECT_THAT(sweep_sizes(20000), testing::ElementsAre(4096, 5850, 8192, 16384, 20000));
}

// The page and its plots are made from the measured files, and must not drift from them.
TEST(Book, ShowsWhatItsDataFilesHold) {
  const std::filesystem::path folder = "book/reference";
  const std::string page = read_file(folder / "gpu_figures.md");
  for (const std::string name : {"h100_bench", "h100_sizes", "h100_model", "h100_waits"}) {
    const Results results = load_results(folder / (name + ".json"));
    EXPECT_FALSE(results.simulated);
    EXPECT_THAT(page, HasSubstr(tables(results)));
    for (const auto& [ending, picture] : plots(results)) {
      EXPECT_TRUE(read_file(folder / (name + ending)) == picture) << name << ending;
    }
  }
}

}  // namespace
}  // namespace overlap::bench
