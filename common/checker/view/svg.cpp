#include "view/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/labels.hpp"
#include "base/markup.hpp"
#include "base/text.hpp"

namespace overlap::view {
namespace {

constexpr int picture_width = 760;
constexpr int plot_left = 104;
constexpr int plot_width = 648;
constexpr int row_pitch = 30;
constexpr int bar_height = 24;
constexpr int heading_height = 30;

// Okabe and Ito's colours, which stay apart for colour-blind readers, and carry black text.
std::string_view fill_of(Activity activity) {
  constexpr std::array<std::string_view, activities> fills{"#56b4e9", "#f0b030", "#3cc49c",
                                                           "#d895ba"};
  return fills[static_cast<std::size_t>(activity)];
}

std::string_view letter_of(Activity activity) {
  return std::string_view("UKDH").substr(static_cast<std::size_t>(activity), 1);
}

struct Band {
  int top = 0;
  int height = bar_height;
};

// Where stages share a row, uploads sit high and downloads low, so that shape tells them apart.
Band band_of(Activity activity, int top, bool mixed) {
  constexpr int cut = 8;
  if (!mixed || activity == Activity::kernel) return {top, bar_height};
  return {activity == Activity::upload ? top : top + cut, bar_height - cut};
}

// 1, 2 or 5 times a power of ten, giving at most six steps.
Time tick_step(Time length) {
  for (Time decade{1};; decade *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (length / 6 <= decade * factor) return decade * factor;
    }
  }
}

class Drawing {
 public:
  explicit Drawing(Time length) : length_(std::max(length, Time{1})) {}

  void add_panel(const Panel& panel, bool own_origin) {
    const Layout& layout = panel.layout;
    const std::string title = printable(panel.title);
    const std::string elapsed = fmt::format("{}elapsed time {}", title.empty() ? "" : ": ",
                                            analysis::time_text(layout.extent.length()));
    put(R"(<text class="heading" x="8" y="{}"><tspan font-weight="bold">{}</tspan>{}</text>)",
        y_ + 20, title, elapsed);
    y_ += heading_height;
    if (own_origin) add_note(layout.origin);
    cropped_ |= layout.extent.length() > length_;
    add_grid(row_pitch * static_cast<int>(layout.rows.size()));
    const Scale scale{{layout.extent.start, layout.extent.start + length_}, plot_width};
    for (const Row& row : layout.rows) add_row(row, scale);
    y_ += 4;
    summary_ += fmt::format(" {}{}, {}.", title, elapsed, layout.origin);
  }

  std::string finish(bool inline_in_page, const std::string& origin) {
    add_axis();
    if (mixed_) add_legend();
    const std::string_view separator = cropped_ && !origin.empty() ? "; " : "";
    if (cropped_ || !origin.empty()) {
      add_note(fmt::format("{}{}{}", origin, separator, cropped_ ? "only the start is shown" : ""));
    }
    // A file has its own colours. In a page, the picture takes the page's.
    const Markup colour = inline_in_page ? Markup{} : markup(R"( color="#1f2328")");
    const Markup background =
        inline_in_page ? Markup{} : markup(R"(<rect width="100%" height="100%" fill="#fff"/>)");
    return markup(
               R"(<svg xmlns="http://www.w3.org/2000/svg" class="timeline" viewBox="0 0 {0} {1}" )"
               R"(width="{0}" height="{1}" role="img" aria-label="Timeline.{2}" )"
               R"(font-family="system-ui, sans-serif" font-size="13" fill="currentColor"{3}>)"
               "{4}\n{5}</svg>\n",
               picture_width, y_, summary_, colour, background, body_)
        .source();
  }

 private:
  template <class... Values>
  void put(fmt::format_string<decltype(template_value(std::declval<const Values&>()))...> pattern,
           const Values&... values) {
    body_ += markup(pattern, values...);
    body_ += Markup::trusted("\n");
  }

  [[nodiscard]] double x_of(Time offset) const {
    return plot_left + Scale{{Time{}, length_}, plot_width}.at(offset);
  }

  void add_note(std::string_view text) {
    put(R"(<text class="note" x="8" y="{}" opacity=".75">{}</text>)", y_ + 13, text);
    y_ += 24;
  }

  void add_grid(int height) {
    std::string path;
    for (Time tick{}; tick <= length_; tick += tick_step(length_)) {
      path += fmt::format("M{:.1f} {}v{}", x_of(tick), y_ - 3, height);
    }
    put(R"(<path d="{}" stroke="currentColor" opacity=".18"/>)", path);
  }

  void add_row(const Row& row, const Scale& scale) {
    constexpr double narrowest = 1.5;
    mixed_ |= row.mixed;
    put(R"(<text class="row" x="{}" y="{}" text-anchor="end">{}</text>)", plot_left - 8, y_ + 17,
        row.name);
    add_loads(load_of_narrow_bars(row, scale, narrowest), row.mixed);
    double drawn_to = 0;
    for (const Bar& bar : row.bars) {
      const double from = scale.at(bar.time.start);
      const double to = scale.at(bar.time.end);
      // Measured commands may lie on top of each other, in any number.
      if (to - from < narrowest || to - drawn_to < narrowest / 2) continue;
      add_bar(bar, plot_left + from, to - from, row.mixed);
      drawn_to = to;
    }
    y_ += row_pitch;
  }

  void add_bar(const Bar& bar, double x, double width, bool mixed) {
    const Band band = band_of(bar.activity, y_, mixed);
    put(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" rx="2" fill="{}">)"
        "<title>{} {}: {}</title></rect>",
        x, band.top, width - std::min(1.0, width / 5), band.height, fill_of(bar.activity),
        name(bar.activity), bar.number, analysis::time_text(bar.time.length()));
    const std::string label = fmt::format("{}{}", mixed ? letter_of(bar.activity) : "", bar.number);
    // A label needs this many pixels for each letter. On a phone, the book enlarges the labels, and
    // hides those that are marked as tight.
    constexpr double letter_width = 6.5;
    constexpr double enlarged_letter_width = 10.5;
    const auto letters = static_cast<double>(label.size());
    if (width < letter_width * letters + 3) return;
    put(R"(<text class="number{}" x="{:.1f}" y="{}" text-anchor="middle" font-size="11" )"
        R"(fill="#111" pointer-events="none">{}</text>)",
        width < enlarged_letter_width * letters + 2 ? " tight" : "", x + (width - 1) / 2,
        band.top + band.height / 2 + 4, label);
  }

  // Columns that look alike become one rectangle, paler where the row was less busy.
  void add_loads(const std::vector<Load>& loads, bool mixed) {
    const auto shade = [](const Load& load) { return std::ceil(load.share * 4 - 1e-12) / 4; };
    for (auto first = loads.begin(); first != loads.end();) {
      const auto end = std::find_if(first, loads.end(), [&](const Load& load) {
        return shade(load) != shade(*first) || load.activity != first->activity;
      });
      if (first->share > 0) {
        const Band band = band_of(first->activity, y_, mixed);
        put(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="{}" opacity="{:.2f}"/>)",
            plot_left + (first - loads.begin()), band.top, end - first, band.height,
            fill_of(first->activity), 0.2 + 0.8 * shade(*first));
      }
      first = end;
    }
  }

  void add_axis() {
    for (Time tick{}; tick <= length_; tick += tick_step(length_)) {
      const double x = x_of(tick);
      put(R"(<text class="tick" x="{:.1f}" y="{}" text-anchor="{}" opacity=".75">{}</text>)", x,
          y_ + 12, x > picture_width - 40 ? "end" : "middle",
          tick == Time{} ? "0" : analysis::time_text(tick));
    }
    y_ += 22;
  }

  void add_legend() {
    int x = plot_left;
    for (const Activity activity : {Activity::upload, Activity::kernel, Activity::download}) {
      const Band band = band_of(activity, y_ + 4, true);
      put(R"(<rect x="{}" y="{}" width="18" height="{}" rx="2" fill="{}"/>)", x, band.top,
          band.height, fill_of(activity));
      put(R"(<text class="row" x="{}" y="{}">{} {}</text>)", x + 24, y_ + 21, letter_of(activity),
          name(activity));
      x += 160;
    }
    y_ += row_pitch + 4;
  }

  Time length_;
  int y_ = 0;
  bool mixed_ = false;
  bool cropped_ = false;
  Markup body_;
  std::string summary_;
};

}  // namespace

std::string svg(const Trace& trace, const SvgOptions& options) {
  const Panel panel{options.title, lay_out(trace, options.by, options.window)};
  return svg({&panel, 1}, options.inline_in_page);
}

std::string svg(std::span<const Panel> panels, bool inline_in_page, std::optional<Time> length) {
  Time longest{};
  for (const Panel& panel : panels) longest = std::max(longest, panel.layout.extent.length());
  Drawing drawing(length.value_or(longest));
  std::string shared_origin = panels.empty() ? "" : panels.front().layout.origin;
  for (const Panel& panel : panels) {
    if (panel.layout.origin != shared_origin) shared_origin.clear();
  }
  for (const Panel& panel : panels) drawing.add_panel(panel, shared_origin.empty());
  return drawing.finish(inline_in_page, shared_origin);
}

}  // namespace overlap::view
