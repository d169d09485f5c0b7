#include "grade/records.hpp"

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/json/reader.hpp"
#include "base/json/writer.hpp"
#include "grade/checking/worker.hpp"
#include "grade/gradebook.hpp"
#include "grade/history/history.hpp"

namespace overlap::grade {
namespace {

template <class T>
constexpr int record_format = std::is_same_v<T, Gradebook> ? 2 : 1;

/// Marks a key that files of an earlier format lack.
constexpr bool may_be_absent = true;

// Each record's keys are listed once, for both reading and writing.

void each_field(Provenance& record, const auto& visit) {
  visit("lesson", record.lesson);
  visit("version", record.version);
  visit("seed", record.seed);
  visit("profile", record.profile);
  visit("parameters", record.parameters);
  visit("source", record.source);
}

void each_field(CriterionGrade& record, const auto& visit) {
  visit("name", record.name);
  visit("passed", record.passed);
  visit("message", record.message);
}

void each_field(CheckResult& record, const auto& visit) {
  visit("provenance", record.provenance);
  visit("share", record.share);
  visit("criteria", record.criteria);
  visit("faults", record.faults);
  visit("text", record.text);
  visit("words", record.words);
  visit("timeline", record.timeline);
}

void each_field(Student& record, const auto& visit) {
  visit("id", record.id);
  visit("name", record.name);
  visit("late", record.late);
}

void each_field(LessonGrade& record, const auto& visit) {
  visit("provenance", record.provenance);
  visit("points", record.points);
  visit("status", record.status);
  visit("file", record.file);
  visit("detail", record.detail);
  visit("score", record.score);
  visit("overridden", record.overridden);
  visit("attempt", record.attempt, may_be_absent);
  visit("late_percent", record.late_percent, may_be_absent);
}

void each_field(Grade& record, const auto& visit) {
  visit("student", record.student);
  visit("handed_in", record.handed_in);
  visit("marks", record.marks);
  visit("total", record.total);
  visit("overridden", record.overridden);
}

void each_field(Gradebook& record, const auto& visit) {
  visit("assignment", record.assignment);
  visit("points", record.points);
  visit("grades", record.grades);
  visit("run", record.run);
  visit("table_hash", record.table_hash);
}

void each_field(Source& record, const auto& visit) {
  visit("path", record.path);
  visit("hash", record.hash);
  visit("marker", record.lesson_line);
  visit("is_text", record.is_text);
  visit("main_only", record.main_only, may_be_absent);
}

void each_field(Attempt& record, const auto& visit) {
  visit("system", record.system);
  visit("id", record.id);
  visit("name", record.name);
  visit("hash", record.hash);
  visit("order", record.order);
  visit("download", record.download);
  visit("download_name", record.download_name);
  visit("sequence", record.sequence);
  visit("first_date", record.first_date);
  visit("last_date", record.last_date);
  visit("late", record.late);
  visit("days_late", record.days_late);
  visit("draft", record.draft);
  visit("owners", record.owners);
  visit("matched_from", record.matched_from);
  visit("sources", record.sources);
  visit("refusal", record.refusal);
  visit("ignored", record.ignored);
  visit("undecided", record.undecided);
}

void each_field(StoredRoster& record, const auto& visit) {
  visit("system", record.system);
  visit("text", record.text);
  visit("date", record.date);
}

void each_field(Binding& record, const auto& visit) {
  visit("row", record.row);
  visit("copies", record.copies);
  visit("run", record.run);
}

void each_field(Notice& record, const auto& visit) {
  visit("student", record.student);
  visit("text", record.text);
  visit("run", record.run);
}

void each_field(History& record, const auto& visit) {
  visit("assignment", record.assignment);
  visit("attempts", record.attempts);
  visit("roster", record.roster);
  visit("groups", record.groups);
  visit("column", record.column);
  visit("bindings", record.bindings);
  visit("notices", record.notices);
  visit("uploaded", record.uploaded);
}

void each_field(CheckRequest& record, const auto& visit) {
  visit("provenance", record.provenance);
  visit("lesson_root", record.lesson_root);
  visit("source", record.source);
  visit("store", record.store);
  visit("kernel_cache", record.kernel_cache);
  visit("isolation", record.isolation);
  visit("secrets", record.secrets);
}

template <class T>
concept Record = requires(T& record) {
  each_field(record, nullptr);
};
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

template <class T>
void read_value(const JsonReader& json, T& value) {
  if constexpr (std::is_same_v<T, Status>) {
    value = static_cast<Status>(json.one_of({status_names.begin(), status_names.end()}));
  } else if constexpr (std::is_same_v<T, System>) {
    value = static_cast<System>(json.one_of({system_names.begin(), system_names.end()}));
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(json.as<std::underlying_type_t<T>>());
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) read_value(json, value.emplace());
  } else if constexpr (List<T>) {
    for (const JsonReader& item : json.items()) read_value(item, value.emplace_back());
  } else if constexpr (Record<T>) {
    each_field(value, [&](const char* key, auto& field, bool optional = false) {
      if (!optional || json.find(key)) read_value(json.at(key), field);
    });
  } else {
    value = json.as<T>();
  }
}

template <class T>
nlohmann::json json_of(T& value) {
  nlohmann::json json;
  if constexpr (std::is_same_v<T, Status>) {
    json = name(value);
  } else if constexpr (std::is_same_v<T, System>) {
    json = system_names.at(static_cast<std::size_t>(value));
  } else if constexpr (Optional<T>) {
    if (value) json = *value;
  } else if constexpr (List<T>) {
    json = nlohmann::json::array();
    for (auto& item : value) json.push_back(json_of(item));
  } else if constexpr (Record<T>) {
    each_field(value,
               [&](const char* key, auto& field, bool = false) { json[key] = json_of(field); });
  } else {
    json = value;
  }
  return json;
}

}  // namespace

template <class T>
T load_record(const fs::path& path) {
  T record;
  read_json(
      path, record_format<T>, [&](const JsonReader& json) { read_value(json, record); },
      std::uint64_t{1} << 30);
  return record;
}

template <class T>
void save_record(T record, const fs::path& path) {
  write_file(path, stored_text(record_format<T>, json_of(record), 1));
}

template Gradebook load_record(const fs::path&);
template History load_record(const fs::path&);
template CheckResult load_record(const fs::path&);
template CheckRequest load_record(const fs::path&);
template void save_record(Gradebook, const fs::path&);
template void save_record(History, const fs::path&);
template void save_record(CheckResult, const fs::path&);
template void save_record(CheckRequest, const fs::path&);

std::string canonical_json(Provenance provenance) { return json_of(provenance).dump(); }

}  // namespace overlap::grade
