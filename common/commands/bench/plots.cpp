#include <fmt/format.h>

#include <cmath>

#include "analysis/labels.hpp"
#include "base/markup.hpp"
#include "base/text.hpp"
#include "bench/report.hpp"
#include "bench/statistics.hpp"

namespace overlap::bench {
namespace {

constexpr double plot_width = 760;
// Okabe and Ito's colours, as in the timelines.
constexpr std::string_view blue = "#0072b2";
constexpr std::string_view orange = "#e69f00";
constexpr std::string_view grey = "#8c959f";

struct Point {
  double x = 0;
  double y = 0;
};

Markup bold() { return markup(R"(font-weight="bold")"); }

class Canvas {
 public:
  Canvas(const Results& results, std::string title) : title_(std::move(title)) {
    text({8, 20}, title_, bold());
    text({8, 38}, (results.simulated ? "simulated: " : "measured: ") + results.device,
         markup(R"(opacity=".75")"));
  }

  void text(Point at, std::string_view words, const Markup& style = {}) {
    body_ += markup("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", at.x, at.y, style,
                    printable(words));
  }
  void text_before(Point at, std::string_view words) {
    text(at, words, markup(R"(text-anchor="end")"));
  }
  void text_around(Point at, std::string_view words) {
    text(at, words, markup(R"(text-anchor="middle")"));
  }
  void line(Point from, Point to, std::string_view colour, bool dashed = false) {
    body_ += markup("<path d=\"M{:.1f} {:.1f}L{:.1f} {:.1f}\" stroke=\"{}\"{}/>\n", from.x, from.y,
                    to.x, to.y, colour, dashed ? markup(R"( stroke-dasharray="4 4")") : Markup());
  }
  void box(Point corner, Point size, std::string_view colour) {
    body_ += markup(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)"
                    "\n",
                    corner.x, corner.y, size.x, size.y, colour);
  }
  void dot(Point at, std::string_view colour) {
    body_ +=
        markup("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"4\" fill=\"{}\"/>\n", at.x, at.y, colour);
  }

  [[nodiscard]] std::string finish(double height) const {
    return markup(
               R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" height="{1:.0f}" )"
               R"(role="img" aria-label="{2}" font-family="system-ui, sans-serif" font-size="13" )"
               R"(fill="#1f2328"><rect width="100%" height="100%" fill="#fff"/>)"
               "\n{3}</svg>\n",
               plot_width, height, printable(title_), body_)
        .source();
  }

 private:
  std::string title_;
  Markup body_;
};

// A logarithmic axis: maps values from `low` to `high` to the pixels from `from` to `to`.
struct LogAxis {
  double low;
  double high;
  double from;
  double to;

  double operator()(double value) const {
    return from + (to - from) * std::log(std::max(value, low) / low) / std::log(high / low);
  }
};

double nanoseconds(Time time) { return static_cast<double>(std::max(time, Time(1)).count()); }

// A bar for each pipeline, whose length is its speed.
double draw_comparison(Canvas& canvas, const Comparison& comparison, double y) {
  constexpr double left = 230;
  constexpr double longest = 440;
  std::vector<const Row*> rows;
  const std::vector<Time> bounds = lower_bounds(comparison);
  const Time bound = bounds.empty() ? Time{} : median(bounds);
  double fastest = bound > Time{} ? 1 / nanoseconds(bound) : 0;
  for (const char* memory : {names::pinned, names::use_host_ptr, names::pageable}) {
    for (const Row& row : comparison.rows) {
      if (row.memory != memory || !is_pipeline(row) || row.profiling || !row.correct) continue;
      rows.push_back(&row);
      fastest = std::max(fastest, 1 / nanoseconds(median(row.warm)));
    }
  }
  const auto length = [&](Time time) { return longest / nanoseconds(time) / fastest; };
  canvas.text({8, y}, fmt::format("{}, {}", comparison.job, analysis::size_text(comparison.bytes)),
              bold());
  const double top = y;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = *rows[i];
    y += i > 0 && row.memory != rows[i - 1]->memory ? 28 : 20;
    const Time time = median(row.warm);
    const bool lesson = row.name.starts_with("lesson");
    canvas.text_before({left - 8, y}, row.name + ", " + row.memory);
    canvas.box({left, y - 12}, {length(time), 15},
               row.name.starts_with("CUDA") ? orange : (lesson ? blue : grey));
    canvas.text_before({plot_width - 8, y}, analysis::time_text(time));
  }
  if (bound > Time{}) {
    canvas.line({left + length(bound), top + 5}, {left + length(bound), y + 6}, "#1f2328", true);
    canvas.text_around({left + length(bound), top}, "bound");
  }
  return y + 36;
}

std::string plot_comparisons(const Results& results) {
  Canvas canvas(results, "The speed of each pipeline: a longer bar is faster");
  double y = 68;
  for (const Comparison& comparison : results.comparisons) {
    if (!comparison.in_sweep) y = draw_comparison(canvas, comparison, y);
  }
  return canvas.finish(y - 18);
}

std::string plot_sweep(const Results& results) {
  Canvas canvas(results, "How many times as fast as one queue lesson 32 is, at each size");
  double largest = 0x1p14;
  for (const Comparison& comparison : results.comparisons)
    largest = std::max(largest, static_cast<double>(comparison.bytes));
  const LogAxis x{0x1p12, largest, 60, plot_width - 40};
  const LogAxis y{0.5, 16, 330, 60};
  for (const double gain : {0.5, 1.0, 2.0, 4.0, 8.0, 16.0}) {
    canvas.line({x.from, y(gain)}, {x.to, y(gain)}, gain == 1 ? "#1f2328" : "#d0d7de");
    canvas.text_before({x.from - 8, y(gain) + 4}, fmt::format("{:g}", gain));
  }
  for (std::uint64_t size = 1 << 12; static_cast<double>(size) <= largest && size > 0; size *= 16) {
    canvas.text_around({x(static_cast<double>(size)), y.from + 20}, analysis::size_text(size));
  }
  const auto mark = [&](bool pinned, Point at) {
    if (pinned) return canvas.dot(at, blue);
    canvas.box({at.x - 4, at.y - 4}, {8, 8}, orange);
  };
  for (const bool pinned : {false, true}) {
    const char* memory = pinned ? names::pinned : names::pageable;
    const Point key{x.from + 20, y.to + (pinned ? 38 : 18)};
    mark(pinned, key);
    canvas.text({key.x + 12, key.y + 4}, fmt::format("from {} memory", memory));
    for (const Comparison& comparison : results.comparisons) {
      const std::optional<double> share = capstone_ratio(comparison, memory);
      if (!comparison.in_sweep || !share) continue;
      mark(pinned, {x(static_cast<double>(comparison.bytes)), y(std::min(1 / *share, y.high))});
    }
  }
  return canvas.finish(y.from + 32);
}

std::string plot_predictions(const Results& results) {
  Canvas canvas(results, "Predicted against measured time, for schedules that were not fitted");
  double least = 1e18;
  double most = 1;
  for (const Prediction& one : results.predictions) {
    least = std::min({least, nanoseconds(one.predicted), nanoseconds(median(one.measured))});
    most = std::max({most, nanoseconds(one.predicted), nanoseconds(median(one.measured))});
  }
  const LogAxis x{least / 1.4, most * 1.4, 90, plot_width - 20};
  const LogAxis y{x.low, x.high, 500, 60};
  for (Time decade(1); nanoseconds(decade) < x.high; decade *= 10) {
    for (const Time tick : {decade, 2 * decade, 5 * decade}) {
      const double at = nanoseconds(tick);
      if (at < x.low || at > x.high) continue;
      canvas.line({x(at), y.from}, {x(at), y.to}, "#d0d7de");
      canvas.line({x.from, y(at)}, {x.to, y(at)}, "#d0d7de");
      canvas.text_around({x(at), y.from + 18}, analysis::time_text(tick));
      canvas.text_before({x.from - 6, y(at) + 4}, analysis::time_text(tick));
    }
  }
  constexpr double above = 1.15;
  constexpr double below = 0.85;
  canvas.line({x.from, y.from}, {x.to, y.to}, "#1f2328");
  canvas.line({x.from, y(x.low * above)}, {x(x.high / above), y.to}, grey, true);
  canvas.line({x(x.low / below), y.from}, {x.to, y(x.high * below)}, grey, true);
  canvas.text_before({x.from - 6, y.to + 10}, "predicted");
  canvas.text({x.from + 16, y.to + 24}, "The dashed lines are 15% off.");
  canvas.text_around({(x.from + x.to) / 2, y.from + 38}, "measured");
  for (const Prediction& one : results.predictions) {
    canvas.dot({x(nanoseconds(median(one.measured))), y(nanoseconds(one.predicted))}, blue);
  }
  return canvas.finish(y.from + 48);
}

}  // namespace

std::map<std::string, std::string> plots(const Results& results) {
  std::map<std::string, std::string> pictures;
  if (!std::ranges::all_of(results.comparisons, &Comparison::in_sweep))
    pictures["_pipelines.svg"] = plot_comparisons(results);
  if (std::ranges::any_of(results.comparisons, &Comparison::in_sweep))
    pictures["_sweep.svg"] = plot_sweep(results);
  if (!results.predictions.empty()) pictures["_errors.svg"] = plot_predictions(results);
  return pictures;
}

}  // namespace overlap::bench
