#include <cmath>
#include <set>

#include "recording/recording.hpp"
#include "user.hpp"

namespace overlap::end_to_end {
namespace {

class Calibrate : public User {
 protected:
  nlohmann::json read(const std::string& name) {
    return nlohmann::json::parse(read_file(workspace_.root / name));
  }

  // The simulated GPU has no clock for CPU time, and `calibrate` measures one device.
  const std::set<std::string> cannot_be_measured{"wait_spin_ns", "sleep_cpu_ns", "callbacks_spin",
                                                 "second_gpu_speed"};

  // A key that is 0 must come back as 0.
  void expect_recovered(const std::string& name) {
    const Result result = type("overlap calibrate --out found.json --device sim:" + name);
    ASSERT_EQ(result.code, 0) << result.errors;
    EXPECT_TRUE(is_plain_and_narrow(result.output));
    const nlohmann::json found = read("found.json");
    const fs::path own = workspace_.root / name;
    const auto truth =
        nlohmann::json::parse(to_json(recording::find_profile(exists(own) ? own.string() : name)));
    for (const auto& item : truth.items()) {
      if (cannot_be_measured.contains(item.key())) continue;
      const nlohmann::json& got = found.at(item.key());
      if (item.value().is_number()) {
        const auto wanted = item.value().get<double>();
        EXPECT_NEAR(got.get<double>(), wanted, 0.02 * std::abs(wanted))
            << name << ' ' << item.key();
      } else if (item.key() != "description") {
        EXPECT_EQ(got, item.value()) << name << ' ' << item.key();
      }
    }
  }
};

TEST_F(Calibrate, RecoversEveryShippedProfileWithinTwoPercent) {
  ASSERT_GE(recording::shipped_profiles().size(), 8U);
  for (const std::string& name : recording::shipped_profiles()) expect_recovered(name);
}

TEST_F(Calibrate, RecoversAProfileUnlikeAnyShippedOne) {
  write_file(workspace_.root / "odd.json",
             R"({"format": 1, "upload_gb_s": 3.1, "download_gb_s": 4.7, "duplex_gb_s": 6.2,
                 "pageable_upload_gb_s": 1.3, "pageable_download_gb_s": 2.2, "dispatch": "fifo",
                 "transfer_latency_ns": 7000, "kernel_latency_ns": 4100, "event_latency_ns": 900,
                 "flush_cost_ns": 9000, "profiling_cost_ns": 1500, "first_touch_gb_s": 20,
                 "warm_up_ns": 300000, "kernel_scale": 1.7, "clock_drift_ppm": -80})");
  expect_recovered("odd.json");
}

TEST_F(Calibrate, PredictsTheSimulatedGpuOnSchedulesThatItWasNotFittedTo) {
  ASSERT_EQ(type("overlap calibrate --device sim:one_engine_fifo --predict test.json").code, 0);
  const nlohmann::json predictions = read("test.json").at("predictions");
  EXPECT_GE(predictions.size(), 20U);
  for (const nlohmann::json& one : predictions) {
    const auto took = one.at("measured").at(0).get<double>();
    EXPECT_NEAR(one.at("predicted").get<double>(), took, 0.01 * took) << one.at("schedule");
  }
  EXPECT_TRUE(exists(workspace_.root / "test_errors.svg"));
  EXPECT_EQ(type("overlap check 7 --solution --device sim:.overlap/profile.json").code, 3);
}

TEST_F(Calibrate, ALessonPassesOnTheProfileThatItMadeOfAnH100) {
  const Result result = type("overlap check 7 --solution --device sim:h100");
  EXPECT_EQ(result.code, 0) << result.output;
}

using Bench = Calibrate;

// The warm time of a row in a results file.
double time_in(const nlohmann::json& results, const std::string& name, const std::string& memory,
               bool profiling = false) {
  for (const nlohmann::json& race : results.at("races")) {
    for (const nlohmann::json& row : race.at("rows")) {
      if (row.at("name") == name && row.at("memory") == memory &&
          row.at("profiling") == profiling) {
        return row.at("warm").at(0);
      }
    }
  }
  throw std::out_of_range("no row " + name);
}

TEST_F(Bench, TimesTheStudentsOwnFilesWithProfilingOffAndOn) {
  solve("31");
  write_file(workspace_.root / "slow_profiling.json",
             R"({"format": 1, "profiling_cost_ns": 20000})");
  const Result result =
      type("overlap bench --device sim:slow_profiling.json --size 1MiB --sweep 8KiB");
  ASSERT_EQ(result.code, 0) << result.output << result.errors;
  EXPECT_THAT(result.output, testing::StartsWith("Simulated"));
  EXPECT_TRUE(is_plain_and_narrow(result.output));

  const nlohmann::json results = read(".overlap/bench.json");
  const double staged = time_in(results, "lesson 31", "pageable");
  EXPECT_LT(3 * staged, time_in(results, "1 queue", "pageable"));
  EXPECT_GT(time_in(results, "lesson 31", "pageable", true), 2 * staged);
  EXPECT_TRUE(exists(workspace_.state() / "bench_pipelines.svg"));
  EXPECT_THAT(result.output,
              testing::StartsWith(type("overlap bench --show .overlap/bench.json").output));
}

TEST_F(Bench, CountsNoWrongOutputAndGoesOnWithoutAFileThatDoesNotCompile) {
  write_exercise("31", "#include <lab/lab.hpp>\nvoid exercise(lab::Job&) {}\n");
  write_exercise("32", "this is not C++\n");
  const Result result = type("overlap bench --device sim --size 64KiB");
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.output, testing::ContainsRegex("lesson 31 +pageable +WRONG"));
  EXPECT_THAT(result.output, HasText("3 queues"));
  EXPECT_THAT(result.errors, HasText("Lesson 32 is left out: it does not compile"));
}

TEST_F(Bench, StagesBothJobsCorrectlyOnARealDevice) {
  const Result result = type("overlap bench --device cpu --solution --size 9MiB --rounds 1");
  ASSERT_EQ(result.code, 0) << result.output << result.errors;
  EXPECT_THAT(result.output, testing::ContainsRegex("lesson 31 +pageable +[0-9].*blur.*"
                                                    "lesson 32 +pageable +[0-9]"));
}

TEST_F(Bench, RefusesASweepWithoutItsLessonBeforeItMeasures) {
  write_exercise("32", "this is not C++\n");
  const Result result = type("overlap bench --device sim --size 64KiB --sweep 8KiB");
  EXPECT_NE(result.code, 0);
  EXPECT_THAT(result.errors, HasText("--sweep times lesson 32"));
  EXPECT_THAT(result.errors, testing::Not(HasText("Timing")));
}

TEST_F(Bench, RefusesBadRequestsBeforeItMeasures) {
  EXPECT_TRUE(is_refusal(type("overlap bench --device sim --size lots"), "not a size"));
  EXPECT_TRUE(is_refusal(type("overlap bench --device sim --size 900GiB"), "does not fit"));
  EXPECT_TRUE(is_refusal(type("overlap bench --device sim --rounds 99999999"), "--rounds"));
  EXPECT_TRUE(is_refusal(type("overlap calibrate --device sim:nothing"), "unknown profile"));
  EXPECT_TRUE(is_refusal(type("overlap calibrate --device sim --out ."), "cannot write"));
  EXPECT_TRUE(is_refusal(type("overlap calibrate --device sim --out a.json --predict ./a.json"),
                         "would overwrite the profile"));
  write_file(workspace_.root / "new.json", R"({"format": 2})");
  EXPECT_TRUE(is_refusal(type("overlap bench --show new.json"), "format 2"));
  write_file(workspace_.root / "cut.json",
             R"({"format": 1, "device": "", "simulated": true, "races": [],
                 "predictions": [{"schedule": "", "predicted": 1, "measured": []}]})");
  EXPECT_TRUE(is_refusal(type("overlap bench --show cut.json"), "predictions[0].measured"));
}

}  // namespace
}  // namespace overlap::end_to_end
