#include "trace/trace_file.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"
#include "trace/records.hpp"
#include "trace/timing.hpp"
#include "trace/validate.hpp"

namespace overlap::trace {
namespace {

[[noreturn]] void unreadable() { throw Error("the trace is corrupt: a record cannot be read"); }

// The inverse of Encoder.
class Decoder {
 public:
  Decoder(std::string_view bytes, std::uint64_t format) : rest_(bytes), format_(format) {}

  void operator()(auto&... values) { (get(values), ...); }
  void since_format(std::uint64_t format, auto&... values) {
    if (format_ >= format) (*this)(values...);
  }
  bool has(bool /*ignored*/) { return format_ == 1 || number(1) != 0; }
  template <class T>
  void step(Series series, T& value) {
    if (format_ == 1) return get(value);
    const std::uint64_t step = number();
    value = T(ends_[static_cast<std::size_t>(series)] += step >> 1 ^ -(step & 1));
  }
  [[nodiscard]] bool done() const { return rest_.empty(); }

 private:
  std::uint64_t number(std::uint64_t greatest = UINT64_MAX) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte >= 0x80) continue;
      if (value > greatest) break;
      return value;
    }
    unreadable();
  }
  void get(std::uint64_t& value) { value = number(); }
  void get(std::uint32_t& id) { id = static_cast<std::uint32_t>(number(UINT32_MAX)) - 2U; }
  void get(std::int32_t& value) { value = static_cast<std::int32_t>(number(UINT32_MAX) - 2U); }
  void get(bool& flag) { flag = number(1) != 0; }
  void get(Time& time) { time = Time(static_cast<std::int64_t>(number())); }
  void get(std::string& text) {
    const std::uint64_t size = number();
    if (size > rest_.size()) unreadable();
    text = rest_.substr(0, size);
    rest_.remove_prefix(size);
  }
  template <class T>
  void get(std::vector<T>& items) {
    const std::uint64_t size = number(rest_.size());
    // A corrupt count must not allocate more items than the remaining bytes could hold.
    items.reserve(std::min<std::uint64_t>(size, 16));
    for (std::uint64_t i = 0; i < size; ++i) get(items.emplace_back());
  }
  void get(std::array<std::uint64_t, 3>& items) { (*this)(items[0], items[1], items[2]); }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(number(static_cast<std::uint64_t>(T::last)));
    } else {
      fields(*this, value);
    }
  }

  std::string_view rest_;
  std::uint64_t format_;
  SeriesEnds ends_{};
};

// The records that each add one item to a vector of the trace.
void for_each_table(auto& trace, auto visit) {
  visit(Tag::call, trace.calls);
  visit(Tag::command, trace.commands);
  visit(Tag::site, trace.sites);
  visit(Tag::queue, trace.queues);
  visit(Tag::buffer, trace.buffers);
  visit(Tag::kernel, trace.kernels);
  visit(Tag::launch, trace.launches);
  visit(Tag::host_work, trace.host_work);
  visit(Tag::mark, trace.marks);
  visit(Tag::incident, trace.incidents);
  visit(Tag::unchecked, trace.unchecked);
  visit(Tag::svm_free, trace.svm_frees);
  visit(Tag::unwatched, trace.unwatched);
  visit(Tag::device_name, trace.devices);
  visit(Tag::compilation, trace.compilations);
  visit(Tag::deadlock, trace.deadlocks);
}

void decode_record(Decoder& in, Trace& trace) {
  const auto command = [&]() -> Command& {
    CommandId id = none;
    in(id);
    if (id >= trace.commands.size()) unreadable();
    return trace.commands[id];
  };
  Tag tag{};
  in(tag);
  if (tag == Tag::timing) {
    in(command().timing);
  } else if (tag == Tag::measured_timing) {
    MeasuredTiming measured;
    in(measured);
    if (measured.command >= trace.commands.size()) unreadable();
    trace.commands[measured.command].timing = {.outcome = measured.outcome,
                                               .stamps = measured.stamps};
  } else if (tag == Tag::event_released) {
    Command& released = command();
    released.event_released = true;
    in.since_format(2, released.event_held_for);
  } else if (tag == Tag::accesses_seen) {
    std::vector<Access>& accesses = command().accesses;
    accesses.clear();
    in(accesses);
  } else if (tag == Tag::host_address) {
    // It follows the record of its buffer.
    if (trace.buffers.empty()) unreadable();
    in(trace.buffers.back().host_address);
  } else if (tag == Tag::device) {
    in(trace.device, trace.profile);
  } else if (tag == Tag::first_timed_call) {
    in(trace.first_timed_call);
  } else if (tag == Tag::traits) {
    in(trace.traits);
  } else if (tag == Tag::ended) {
    trace.ended = true;
  } else {
    for_each_table(trace, [&](Tag table_tag, auto& table) {
      if (tag != table_tag) return;
      if (table.size() == max_table_size) {
        throw Error("the trace is too large: the limit is " + std::to_string(max_table_size) +
                    " calls");
      }
      in(table.emplace_back());
    });
  }
}

// Reserved memory costs nothing until it is used, and growing would copy the tables repeatedly.
void reserve_tables(Trace& trace, std::size_t file_size) {
  constexpr std::size_t small_command = 32;
  constexpr std::size_t small_call = 10;
  trace.commands.reserve(std::min(file_size / small_command, max_table_size));
  trace.calls.reserve(std::min(file_size / small_call, max_table_size));
}

Decoder sealed_records(std::string_view bytes) {
  FileHeader header;
  const std::string_view magic(header.magic.data(), header.magic.size());
  if (bytes.empty() || !magic.starts_with(bytes.substr(0, magic.size()))) {
    throw Error("this is not a trace file");
  }
  if (bytes.size() < sizeof header) throw Error("the trace is truncated");
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version == 0 || header.version > format_version) {
    throw Error("the trace has format " + std::to_string(header.version) +
                ", and this release reads formats 1 to " + std::to_string(format_version) +
                ": open it with a newer release");
  }
  const auto length = static_cast<std::uint32_t>(header.seal);
  const std::string_view records = bytes.substr(sizeof header, length);
  if (records.size() < length) throw Error("the trace is truncated");
  if (extend_seal(0, records) != header.seal) {
    throw Error("the trace is corrupt: its checksum does not match");
  }
  return {records, header.version};
}

}  // namespace

Trace decode(std::string_view bytes) {
  Trace trace;
  reserve_tables(trace, bytes.size());
  for (Decoder in = sealed_records(bytes); !in.done();) decode_record(in, trace);
  validate(trace);
  if (!trace.simulated()) place_on_host_clock(trace);
  return trace;
}

Trace load(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, max_file_size);
  try {
    return decode(bytes);
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

std::string encode(const Trace& trace) {
  Encoder out;
  out(Tag::device, trace.device, trace.profile);
  for_each_table(trace, [&](Tag tag, const auto& table) {
    for (const auto& item : table) {
      out(tag, item);
      if constexpr (requires { item.host_address; }) {
        if (item.host_address != 0) out(Tag::host_address, item.host_address);
      }
    }
  });
  for (CommandId id = 0; id < trace.commands.size(); ++id) {
    const Command& command = trace.commands[id];
    out(Tag::timing, id, command.timing);
    if (command.event_released) out(Tag::event_released, id, command.event_held_for);
  }
  out(Tag::first_timed_call, trace.first_timed_call);
  out(Tag::traits, trace.traits);
  if (trace.ended) out(Tag::ended);
  const FileHeader header{.version = format_version, .seal = extend_seal(0, out.bytes())};
  return std::string(reinterpret_cast<const char*>(&header), sizeof header).append(out.bytes());
}

void save(const Trace& trace, const std::filesystem::path& path) {
  write_file(path, encode(trace));
}

}  // namespace overlap::trace
