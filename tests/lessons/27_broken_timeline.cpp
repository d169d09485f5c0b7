#include <array>
#include <base/json/reader.hpp>
#include <judge/judge.hpp>

using namespace overlap;
using namespace std::chrono_literals;
using judge::Time;

namespace {

enum Stage : std::uint8_t { upload, kernel, download };

struct Row {
  std::int64_t queue = 0;
  Stage stage = upload;
  Time submit{};
  Time start{};
  Time end{};
};

// The right answers come from how a timeline was generated, and never from its damaged rows.
struct Timeline {
  std::string origin;
  Time tick{};
  int repeats = 0;
  std::optional<Time> elapsed;
  std::array<Time, 2> shortest{};  // Upload and download.
  std::string why;                 // Explains why it is possible or impossible.
  std::vector<Row> rows;
};

std::vector<Timeline> timelines;

Timeline measured(Timeline timeline) {
  const auto path = judge::data_folder() / timeline.origin;
  const auto time = [](double ms) { return Time(std::llround(ms * 1e6)); };
  read_json(path, 1, [&](const JsonReader& file) {
    for (const JsonReader& row : file.at("commands").items()) {
      timeline.rows.push_back(
          {row.at("queue").as<std::int64_t>(),
           static_cast<Stage>(row.at("kind").one_of({"write", "kernel", "read"})),
           time(row.value_or("submit_ms", 0.0)), time(row.at("start_ms").as<double>()),
           time(row.at("end_ms").as<double>())});
    }
  });
  return timeline;
}

// Chunks assigned to a few queues in turn, on a device with an engine for each stage.
Timeline valid(judge::Random& random) {
  constexpr std::array ticks{1, 40, 1000};
  const Time tick(ticks[random.integer(0, 2)]);
  Timeline made{
      .origin = "generated",
      .tick = tick,
      .shortest = {Time::max(), Time::max()},
      .why = "Commands of different queues may overlap, and one may start just as another ends."};
  const Time zero = tick * random.integer(1'000'000, 1'000'000'000);
  const std::int64_t queues = random.integer(2, 4);
  std::vector<Time> queue_free(queues, zero);
  std::array<Time, 3> engine_free{zero, zero, zero};
  for (std::int64_t i = 0, count = 3 * random.integer(8, 14); i < count; ++i) {
    Row row{i / 3 % queues, static_cast<Stage>(i % 3), zero + i * tick};
    row.start = std::max({row.submit, queue_free[row.queue], engine_free[row.stage]});
    const Time length = tick * random.integer(200, 300);
    row.end = queue_free[row.queue] = engine_free[row.stage] = row.start + length;
    if (row.stage != kernel)
      made.shortest[row.stage / 2] = std::min(made.shortest[row.stage / 2], length);
    made.rows.push_back(row);
  }
  made.elapsed = engine_free[download] - zero;
  return made;
}

// A row of this stage. Its chunk is neither the first on its queue nor the last of all.
std::size_t some_row(const Timeline& timeline, Stage stage, judge::Random& random) {
  return 3 * random.integer(4, std::ssize(timeline.rows) / 3 - 2) + stage;
}

void insert_after(Timeline& timeline, std::size_t i, Row row) {
  timeline.rows.insert(timeline.rows.begin() + std::ptrdiff_t(i) + 1, row);
}

void move(Row& row, Time by) {
  row.start += by;
  row.end += by;
}

// These three violate an ordering guarantee by the given number of clock ticks. A single tick can
// be rounding, so it proves nothing.
Timeline wrong_by(Timeline made, std::int64_t ticks, const std::string& what) {
  made.why = fmt::format("{} by {} ns, and one tick is {} ns.", what, (ticks * made.tick).count(),
                         made.tick.count());
  if (ticks > 1) made.elapsed.reset();
  return made;
}

Timeline early_start(std::int64_t ticks, Stage stage, judge::Random& random) {
  Timeline made = valid(random);
  const std::size_t i = some_row(made, stage, random);
  std::size_t before = i - 1;
  while (made.rows[before].queue != made.rows[i].queue) --before;
  move(made.rows[i], made.rows[before].end - ticks * made.tick - made.rows[i].start);
  return wrong_by(made, ticks, fmt::format("Row {} overlaps row {} of the same queue", i, before));
}

Timeline late_submit(std::int64_t ticks, Stage stage, judge::Random& random) {
  Timeline made = valid(random);
  const std::size_t i = some_row(made, stage, random);
  made.rows[i].submit = made.rows[i].start + ticks * made.tick;
  return wrong_by(made, ticks, fmt::format("Row {} starts before it was submitted,", i));
}

Timeline early_end(std::int64_t ticks, Stage stage, judge::Random& random) {
  Timeline made = valid(random);
  // It is an extra row, so that the shortest transfers stay the same.
  const std::size_t i = some_row(made, kernel, random);
  const Row before = made.rows[i];
  insert_after(made, i,
               {before.queue, stage, before.submit, before.end, before.end - ticks * made.tick});
  return wrong_by(made, ticks, fmt::format("Row {} ends before it starts,", i + 1));
}

// Two commands of one queue do not overlap, but run in the wrong order.
Timeline overtaken(judge::Random& random) {
  Timeline made = valid(random);
  const std::size_t i = some_row(made, kernel, random);
  std::swap(made.rows[i - 1], made.rows[i]);
  std::swap(made.rows[i - 1].submit, made.rows[i].submit);
  made.why = fmt::format("Row {} runs before row {}, which was enqueued first on the same queue.",
                         i, i - 1);
  made.elapsed.reset();
  return made;
}

// A copy of an older row of the queue is not a repeat.
Timeline older_copy(judge::Random& random) {
  Timeline made = valid(random);
  const std::size_t i = some_row(made, kernel, random);
  insert_after(made, i, made.rows[i - 1]);
  made.why = fmt::format("Row {} starts before row {} of the same queue has ended.", i + 1, i);
  made.elapsed.reset();
  return made;
}

// The queue that was filled first is flushed last.
Timeline first_queue_last(judge::Random& random) {
  Timeline made = valid(random);
  Time last{};
  for (Row& row : made.rows) {
    if (row.queue == 0) move(row, made.tick * 1000);
    last = std::max(last, row.end);
  }
  made.elapsed = last - made.rows[3].start;
  return made;
}

// Two queues may each run a kernel, with identical timestamps.
Timeline twin_kernels(judge::Random& random) {
  Timeline made = valid(random);
  const std::size_t i = some_row(made, kernel, random);
  Row twin = made.rows[i];
  twin.queue = 4;
  insert_after(made, i, twin);
  return made;
}

// Two commands with the same start but different ends are not duplicates, so they overlap.
Timeline same_start(judge::Random& random) {
  Timeline made = valid(random);
  const std::size_t i = some_row(made, kernel, random);
  made.rows[i].submit = made.rows[i - 1].submit;
  made.rows[i].start = made.rows[i - 1].start;
  made.why = fmt::format("Row {} starts with row {} of the same queue, and ends later.", i, i - 1);
  made.elapsed.reset();
  return made;
}

Timeline shifted_queue(judge::Random& random) {
  Timeline made = valid(random);
  const Time by = made.tick * random.integer(5, 150);
  for (Row& row : made.rows) {
    if (row.queue == 0) move(row, -by);
  }
  made.why = fmt::format("Row 0 starts {} ns before it was submitted.", by.count());
  made.elapsed.reset();
  return made;
}

Timeline lost_end(judge::Random& random) {
  Timeline made = valid(random);
  const Row last = made.rows.back();
  made.why = fmt::format("Row {} ends before it starts.", made.rows.size());
  made.rows.push_back({last.queue, upload, last.submit + made.tick, last.end, 0ns});
  made.elapsed.reset();
  return made;
}

// A download's event is read again, with a row of another queue between the two. A short kernel's
// event is also read again, and looks like the shortest download.
Timeline with_repeats(judge::Random& random) {
  Timeline made = valid(random);
  const std::size_t i = some_row(made, kernel, random);
  Row& brief = made.rows[i];
  brief.end = brief.start + 100 * made.tick;
  insert_after(made, i, {brief.queue, download, brief.submit, brief.start, brief.end});
  made.repeats = static_cast<int>(random.integer(2, 4));
  for (std::size_t chunk = made.repeats - 1; chunk > 0; --chunk) {
    Row repeat = made.rows[3 * chunk + 2];
    repeat.stage = kernel;
    insert_after(made, 3 * chunk + 3, repeat);
  }
  made.why = "Leave out its repeats first.";
  return made;
}

void add_timelines(judge::Plan& plan, judge::Random& /*random*/) {
  for (std::size_t i = 0; i < timelines.size(); ++i) {
    plan.job.arrays["ticks"].push_back(timelines[i].tick.count());
    std::vector<std::int64_t>& cells = plan.job.arrays[fmt::format("timeline {}", i)];
    for (const Row& row : timelines[i].rows) {
      cells.insert(cells.end(),
                   {row.queue, row.stage, row.submit.count(), row.start.count(), row.end.count()});
    }
  }
}

// `fault` gets a timeline and the four figures reported for it, and says what is wrong, if
// anything.
void expect_each(
    const std::function<std::string(const Timeline&, const std::vector<double>&)>& fault) {
  for (std::size_t i = 0; i < timelines.size(); ++i) {
    const std::vector<double> given = judge::main_run().answer(fmt::format("timeline {}", i));
    const std::string text = given.size() == 4 ? fault(timelines[i], given)
                                               : "has no result: examine() was not called for it.";
    if (!text.empty())
      judge::fail(fmt::format("Timeline {} ({}) {}", i, timelines[i].origin, text));
  }
}

bool same(double given, Time truth) { return given == static_cast<double>(truth.count()); }

}  // namespace

judge::Lesson judge::lesson(Random& random) {
  timelines = {
      measured({"three_queues.json",
                100us,
                0,
                32'800us,
                {2400us, 2800us},
                "Commands of different queues may overlap."}),
      measured({"two_queues_no_flush.json",
                100us,
                8,
                124'000us,
                {2400us, 2600us},
                "Leave out its repeats first."}),
      measured({"two_queues_flush.json",
                100us,
                8,
                {},
                {2400us, 2600us},
                "On queue 1, row 3 starts at 5.1 ms, and row 2 does not end until 7.9 ms."})};
  const std::int64_t real = std::ssize(timelines);
  for (const Stage stage : {upload, kernel, download}) {
    for (const auto make : {valid, first_queue_last, twin_kernels, same_start, shifted_queue,
                            lost_end, with_repeats, overtaken, older_copy}) {
      timelines.push_back(make(random));
    }
    for (const auto make : {early_start, late_submit, early_end}) {
      timelines.insert(timelines.end(),
                       {make(1, stage, random), make(2, stage, random), make(42, stage, random)});
    }
  }
  for (std::int64_t i = std::ssize(timelines) - 1; i > real; --i) {
    std::swap(timelines[i], timelines[random.integer(real, i)]);
  }
  return {.kernels = {}, .elements = 1, .has_output = false, .shape = add_timelines};
}

TEST(BrokenTimeline, repeats) {
  expect_each([](const Timeline& truth, const std::vector<double>& given) {
    if (given[0] == truth.repeats) return std::string();
    return fmt::format(
        "has {} repeats, but you count {}. A repeat has the same submit, start and end timestamps "
        "as the previous row on the same queue.",
        truth.repeats, given[0]);
  });
}

TEST(BrokenTimeline, order) {
  expect_each([](const Timeline& truth, const std::vector<double>& given) {
    if (same(given[1], truth.elapsed.value_or(-1ns))) return std::string();
    if (!truth.elapsed) return "is impossible, but you report an elapsed time for it. " + truth.why;
    if (same(given[1], -1ns)) return "is possible, but you reject it. " + truth.why;
    return fmt::format(
        "takes {} ns from its earliest start to its latest end, but you report {:.0f}.",
        truth.elapsed->count(), given[1]);
  });
}

TEST(BrokenTimeline, lengths) {
  expect_each([](const Timeline& truth, const std::vector<double>& given) {
    for (const std::size_t way : {0, 1}) {
      const double length = given[2 + way];
      if (same(length, truth.shortest[way])) continue;
      const char* advice =
          "Use the shortest one, because the longer ones include time spent waiting.";
      if (!truth.elapsed)
        advice = "The timeline is impossible, but the lengths of its rows are still valid.";
      if (length != 0 && length < static_cast<double>(truth.shortest[way].count())) {
        advice = "A row that ends before it starts has no length, and neither has a repeat.";
      }
      return fmt::format("has a shortest {} of {} ns, but you report {:.0f}. {}",
                         way == 0 ? "upload" : "download", truth.shortest[way].count(), length,
                         advice);
    }
    return std::string();
  });
}
