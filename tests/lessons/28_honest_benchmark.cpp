#include <judge/judge.hpp>
#include <map>
#include <model/clock.hpp>
#include <set>
#include <trace/order.hpp>

using namespace overlap;
using namespace std::chrono_literals;

namespace {

constexpr std::size_t least_uploads = 100;

double ns(judge::Time time) { return static_cast<double>(time.count()); }

double bytes_of(const judge::Plan& plan) {
  return static_cast<double>(plan.job.input_count * sizeof(lab::Element));
}

// Whether every hundred commands have exactly two outliers. If a seed puts many outliers close
// together, even a correct use of the median can fail.
bool is_even(const model::Profile& device) {
  for (std::uint64_t first = 0; first < 600; first += 100) {
    int outliers = 0;
    for (std::uint64_t id = first; id < first + 100; ++id) {
      if (model::chance(device.seed, model::Draw::outlier, id) < device.outlier_chance) ++outliers;
    }
    if (outliers != 2) return false;
  }
  return true;
}

// The bandwidths are scaled with the job's size, so that each cost is the same share of the time at
// any size. A larger job would only make the hundreds of uploads slow to simulate.
void draw_device(judge::Plan& plan, judge::Random& random) {
  lab::Description& job = plan.job;
  job.input_count = job.output_count =
      std::clamp<std::size_t>(job.input_count, lab::page_elements, judge::mebibyte);
  job.chunks = lab::split(job.input_count, job.input_count, 0);
  model::Profile& device = plan.profile;
  device.description = "a cold, noisy device";
  device.upload = bytes_of(plan) / random.real(80e3, 110e3);
  device.duplex = device.upload + device.download;
  device.first_touch = bytes_of(plan) / random.real(150e3, 300e3);
  device.transfer_latency = 500ns;
  device.enqueue_cost = 200ns;
  device.wake_cost = 5us;
  device.profiling_cost = judge::Time(random.integer(9'000, 15'000));
  device.warm_up = judge::Time(random.integer(1'000'000, 2'000'000));
  device.outlier_chance = 0.02;
  device.outlier_delay = judge::Time(random.integer(900'000, 1'500'000));
  do {
    device.seed = random.integer(1, 1'000'000'000);
  } while (!is_even(device));
}

double steady_ns(const judge::Plan& plan) {
  return ns(plan.profile.transfer_latency) + bytes_of(plan) / plan.profile.upload;
}

// 0 if there is no answer.
double given(const judge::Run& run, const std::string& name) {
  const std::vector<double> answer = run.answer(name);
  return answer.empty() ? 0 : answer.front();
}

// The measurements that the exercise could have made. A sample is either the uploads that it saw
// end between two readings of lab::Clock, or one upload with its own timestamps.
struct Samples {
  std::size_t plain = 0;
  std::size_t profiled = 0;
  std::size_t new_buffer = 0;
  std::set<std::size_t> batch_sizes;
  std::size_t long_batches = 0;  // Those that are likelier than not to hold an outlier.
};

Samples samples_of(const judge::Run& run) {
  const trace::Trace& trace = run.trace;
  std::vector<trace::CallId> readings;
  for (trace::CallId id = 0; id < trace.calls.size(); ++id) {
    if (trace.calls[id].kind == trace::CallKind::read_clock) readings.push_back(id);
  }
  struct Sample {
    std::size_t uploads = 0;
    bool profiled = false;
    bool new_buffer = false;
  };
  std::map<trace::CallId, Sample> samples;  // By the call that ends or makes each.
  std::set<trace::BufferId> used;
  const trace::Order order(trace);
  for (const trace::CommandId id : run.commands(trace::CommandKind::upload)) {
    const trace::Command& upload = trace.commands[id];
    const bool profiled = trace.queues[upload.queue].profiling;
    bool new_buffer = false;
    for (const trace::Access& access : upload.accesses) {
      if (access.writes) new_buffer = used.insert(access.buffer).second;
    }
    const bool stamped = profiled && upload.event_taken;
    const auto stop = std::upper_bound(readings.begin(), readings.end(), order.known(id));
    if (!stamped && (stop == readings.begin() || stop == readings.end())) continue;
    Sample& sample = samples[stamped ? upload.call : *stop];
    ++sample.uploads;
    sample.profiled |= profiled;
    sample.new_buffer |= new_buffer && used.size() > 1;  // The first also wakes the device.
  }
  Samples counts;
  for (const auto& entry : samples) {
    ++(entry.second.profiled ? counts.profiled : counts.plain);
    if (entry.second.new_buffer) ++counts.new_buffer;
    if (entry.second.uploads > 1) counts.batch_sizes.insert(entry.second.uploads);
    if (entry.second.uploads > 34) ++counts.long_batches;
  }
  return counts;
}

// Empty unless an answer that is `ratio` times the truth suggests a slip in the arithmetic.
std::string arithmetic_advice(double ratio, const Samples& samples) {
  const auto off_by = [&](double factor) {
    return std::abs(ratio / factor - 1) < 0.03 || std::abs(ratio * factor - 1) < 0.03;
  };
  if (off_by(-1)) return "Only the sign is wrong. Subtract the time without the overhead.";
  if (std::ranges::any_of(samples.batch_sizes, off_by)) {
    return "The factor between them is the size of one of your batches. Use the time of one "
           "upload.";
  }
  if (std::ranges::none_of(std::array{1e3, 1e6, 1e9}, off_by)) return {};
  return "Check the units: times are in nanoseconds, and 1 GB/s is one byte in a nanosecond.";
}

// `samples` is the number of measurements of `what`. With too few, the answer was not measured.
void expect_figure(const judge::Run& run, const Samples& all, const std::string& name, double truth,
                   double tolerance, const std::string& advice, std::size_t samples,
                   const char* what) {
  if (const std::size_t uploads = run.figures.upload.commands; uploads < least_uploads) {
    return judge::fail(
        run,
        fmt::format(
            "You made only {} uploads, which is too few for a reliable figure. Make at least {}.",
            uploads, least_uploads));
  }
  if (all.plain + all.profiled == 0) {
    return judge::fail(
        run,
        "No upload was timed. Read lab::Clock before the uploads, and again after waiting for "
        "them. The clocks of std::chrono do not show the simulated GPU's time.");
  }
  const std::string slip = arithmetic_advice(given(run, name) / truth, all);
  judge::expect_answer(run, name, truth, tolerance, slip.empty() ? advice : slip);
  if (samples >= 2) return;
  judge::fail(run,
              fmt::format("The answer \"{}\" is based on {} of {}. Any one upload may be delayed, "
                          "so take several samples, with lab::Clock or with timestamps.",
                          name, samples == 0 ? "no timing" : "a single timing", what));
}

}  // namespace

judge::Lesson judge::lesson(Random& /*random*/) {
  return {.kernels = {},
          .elements = mebibyte / 4,
          .chunks = 1,
          .has_output = false,
          .runs = {{},
                   {.name = "second", .where = "On the second device"},
                   {.name = "third", .where = "On the third device"}},
          .shape = draw_device};
}

TEST(HonestBenchmark, safety) { judge::expect_safe(); }

TEST(HonestBenchmark, rate) {
  for (const judge::Run* run : judge::timed_runs()) {
    const model::Profile& device = run->plan.profile;
    const double extra = bytes_of(run->plan) / given(*run, "gb_s") - steady_ns(run->plan);
    const Samples samples = samples_of(*run);
    const char* advice =
        "Do your samples include a cold start or a delayed upload? The longer a batch is, the more "
        "likely it is to include a delayed upload.";
    if (extra < ns(device.profiling_cost + device.wake_cost) + 2000 && samples.long_batches < 2)
      advice = "Does your time include the cost of profiling? Also, a GB is 10^9 bytes, not 2^30.";
    if (extra < ns(device.wake_cost) + 2000)
      advice =
          "Each sample includes one wait. Time a batch of uploads, so that the wait adds less to "
          "each. Also, a GB is 10^9 bytes, not 2^30.";
    if (extra < 0)
      advice =
          "That is faster than the PCIe link. Do you read the clock before the uploads are "
          "complete?";
    const double truth = bytes_of(run->plan) / steady_ns(run->plan);
    if (std::abs(given(*run, "gb_s") * sizeof(lab::Element) / truth - 1) < 0.03)
      advice = "That is a quarter of the bandwidth. Do you count elements in place of bytes?";
    expect_figure(*run, samples, "gb_s", truth, 0.03 * truth, advice,
                  samples.plain + samples.profiled, "uploads");
  }
}

TEST(HonestBenchmark, profiling) {
  for (const judge::Run* run : judge::timed_runs()) {
    const Samples samples = samples_of(*run);
    expect_figure(
        *run, samples, "profiling_ns", ns(run->plan.profile.profiling_cost), 2000,
        "Subtract two measurements that differ only in whether the queue has profiling, and that "
        "include no delayed upload.",
        std::min(samples.plain, samples.profiled),
        samples.plain < samples.profiled ? "uploads without profiling" : "uploads with profiling");
  }
}

TEST(HonestBenchmark, first_use) {
  for (const judge::Run* run : judge::timed_runs()) {
    const double truth = bytes_of(run->plan) / run->plan.profile.first_touch;
    const model::Profile& device = run->plan.profile;
    const double error = std::abs(given(*run, "first_use_ns") - truth);
    const char* advice =
        "A buffer is new only once, so each sample needs a new buffer. Compare it with one upload "
        "into a used buffer.";
    if (error < ns(device.profiling_cost + device.wake_cost) + 2000) {
      advice =
          "The two times that you subtract must differ only in the buffer. Does one of them "
          "include a whole wait, or profiling, and the other not?";
    }
    if (error > ns(device.outlier_delay) / 2) {
      advice =
          "The program's first upload also wakes a cold device, and any one upload may be delayed.";
    }
    const Samples samples = samples_of(*run);
    expect_figure(*run, samples, "first_use_ns", truth, 2000, advice, samples.new_buffer,
                  "a new buffer on a warm device");
  }
}
