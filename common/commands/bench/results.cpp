#include "bench/results.hpp"

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/json/reader.hpp"
#include "base/json/writer.hpp"
#include "bench/statistics.hpp"

namespace overlap::bench {
namespace {

using nlohmann::json;

json times_json(const std::vector<Time>& times) {
  json list = json::array();
  for (const Time time : times) list.push_back(time.count());
  return list;
}

Time read_time(const JsonReader& value) {
  return Time(value.between<std::int64_t>(0, 1'000'000'000'000'000));
}

template <class Read>
auto read_list(const JsonReader& list, Read read, bool may_be_empty = false) {
  std::vector<decltype(read(list))> values;
  for (const JsonReader& item : list.items()) values.push_back(read(item));
  if (values.empty() && !may_be_empty) list.reject("must not be empty");
  return values;
}

Row read_row(const JsonReader& row) {
  return {row.at("name").as<std::string>(),
          row.at("memory").as<std::string>(),
          row.at("profiling").as<bool>(),
          row.at("setting").as<std::string>(),
          row.at("right").as<bool>(),
          read_list(row.at("warm"), read_time),
          read_list(row.at("set_up"), read_time)};
}

Comparison read_comparison(const JsonReader& value) {
  return {value.at("job").as<std::string>(), value.at("bytes").between<std::uint64_t>(1),
          value.at("in_sweep").as<bool>(), read_list(value.at("rows"), read_row)};
}

Prediction read_prediction(const JsonReader& value) {
  return {value.at("schedule").as<std::string>(), read_time(value.at("predicted")),
          read_list(value.at("measured"), read_time)};
}

}  // namespace

std::vector<Time> Row::with_set_up() const {
  std::vector<Time> times = warm;
  for (std::size_t i = 0; i < std::min(times.size(), set_up.size()); ++i) times[i] += set_up[i];
  return times;
}

const Row* Comparison::find(std::string_view name, std::string_view memory) const {
  const auto found = std::find_if(rows.begin(), rows.end(), [&](const Row& row) {
    return row.name == name && row.memory == memory && !row.profiling && row.correct;
  });
  return found == rows.end() ? nullptr : &*found;
}

bool Comparison::all_correct() const { return std::ranges::all_of(rows, &Row::correct); }

double Prediction::error() const { return quotient(predicted, median(measured)) - 1; }

void save(const Results& results, const std::filesystem::path& path) {
  json file = {{"device", results.device},
               {"simulated", results.simulated},
               {"races", json::array()},
               {"predictions", json::array()}};
  for (const auto& [job, bytes, in_sweep, rows] : results.comparisons) {
    json& stored =
        file["races"].emplace_back(json{{"job", job}, {"bytes", bytes}, {"in_sweep", in_sweep}});
    for (const Row& row : rows) {
      stored["rows"].push_back({{"name", row.name},
                                {"memory", row.memory},
                                {"profiling", row.profiling},
                                {"setting", row.setting},
                                {"right", row.correct},
                                {"warm", times_json(row.warm)},
                                {"set_up", times_json(row.set_up)}});
    }
  }
  for (const auto& [schedule, predicted, measured] : results.predictions) {
    file["predictions"].push_back({{"schedule", schedule},
                                   {"predicted", predicted.count()},
                                   {"measured", times_json(measured)}});
  }
  write_file(path, stored_text(results_format, file, -1));
}

Results load_results(const std::filesystem::path& path) {
  Results results;
  read_json(path, results_format, [&](const JsonReader& file) {
    file.read("device", results.device);
    file.read("simulated", results.simulated);
    results.predictions = read_list(file.at("predictions"), read_prediction, true);
    results.comparisons =
        read_list(file.at("races"), read_comparison, !results.predictions.empty());
  });
  return results;
}

}  // namespace overlap::bench
