#pragma once

#include <concepts>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>

#include "trace/trace.hpp"

/// The layout of a trace file. Each type has one list of fields, for both writing and reading.
namespace overlap::trace {

/// Little-endian. A writer updates `seal` with a single store after each record, so the file can be
/// opened wherever the writer was interrupted.
struct FileHeader {
  std::array<char, 8> magic{'O', 'V', 'L', 'T', 'R', 'A', 'C', 'E'};
  std::uint64_t version = 0;
  std::uint64_t seal = 0;  ///< The records' length in the low half, their checksum in the high.
};

/// Extends a seal over more bytes.
inline std::uint64_t extend_seal(std::uint64_t seal, std::string_view bytes) {
  auto sum = static_cast<std::uint32_t>(seal >> 32);
  std::size_t i = 0;
  // Eight steps at a time: neighbouring bytes are summed in place, and then neighbouring pairs.
  for (std::uint64_t x = 0; i + sizeof x <= bytes.size(); i += sizeof x) {
    constexpr std::uint64_t even_bytes = 0x00FF'00FF'00FF'00FF;
    constexpr std::uint64_t even_pairs = 0x0000'FFFF'0000'FFFF;
    constexpr std::uint32_t four_steps = 33 * 33 * 33 * 33;
    std::memcpy(&x, bytes.data() + i, sizeof x);
    x = (x & even_bytes) * 33 + (x >> 8 & even_bytes);
    x = (x & even_pairs) * 33 * 33 + (x >> 16 & even_pairs);
    sum = (sum * four_steps + static_cast<std::uint32_t>(x)) * four_steps +
          static_cast<std::uint32_t>(x >> 32);
  }
  for (; i < bytes.size(); ++i) sum = sum * 33 + static_cast<unsigned char>(bytes[i]);
  return std::uint64_t{sum} << 32 | static_cast<std::uint32_t>(seal + bytes.size());
}

/// A record is a tag and then fields, each number in seven-bit groups.
enum class Tag : std::uint8_t {
  device,
  site,
  queue,
  buffer,
  kernel,
  launch,
  host_work,
  mark,
  command,
  call,
  incident,
  unchecked,
  timing,
  event_released,
  accesses_seen,
  ended,
  // Since format 2:
  host_address,
  svm_free,
  unwatched,
  device_name,
  first_timed_call,
  measured_timing,
  traits,
  compilation,
  deadlock,
  last = deadlock
};

/// Numbers that change little from one record to the next. Format 2 stores each as a step from the
/// previous number of its series, because recording time grows with the number of bytes.
enum class Series : std::uint8_t {
  call,
  subject,
  time,
  offset,
  address,
  timed,
  queued,
  ran,
  last = ran
};
using SeriesEnds = std::array<std::uint64_t, static_cast<std::size_t>(Series::last) + 1>;

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

void fields(auto& io, Is<ByteRange> auto& x) { io(x.begin, x.end); }
void fields(auto& io, Is<Frame> auto& x) {
  io(x.module, x.address);
  io.since_format(2, x.function, x.interpreted);
}
void fields(auto& io, Is<SourceLine> auto& x) { io(x.file, x.line); }
void fields(auto& io, Is<Site> auto& x) {
  io(x.frames, x.lines);
  io.since_format(2, x.library_call);
}
void fields(auto& io, Is<Queue> auto& x) { io(x.device, x.out_of_order, x.profiling, x.site); }
void fields(auto& io, Is<Buffer> auto& x) { io(x.size, x.backing, x.site); }
void fields(auto& io, Is<Kernel> auto& x) { io(x.name, x.source_hash); }
void fields(auto& io, Is<Access> auto& x) {
  auto& bytes = x.region;
  io(x.buffer);
  io.step(x.buffer == host_memory ? Series::address : Series::offset, bytes.offset);
  io(bytes.width);
  if (io.has(bytes != Region{bytes.offset, bytes.width})) {
    io(bytes.row_pitch, bytes.slice_pitch, bytes.rows, bytes.slices);
  }
  io(x.writes);
  if (io.has(!x.exact || x.sub_buffer || x.grain != 0)) io(x.exact, x.sub_buffer, x.grain);
}
void fields(auto& io, Is<Argument> auto& x) {
  io(x.buffer, x.range, x.value, x.read_only, x.sub_buffer);
}
void fields(auto& io, Is<Launch> auto& x) { io(x.offset, x.size, x.arguments); }
void fields(auto& io, Is<HostWork> auto& x) { io(x.label, x.cost, x.copied, x.accesses); }
void fields(auto& io, Is<Timing> auto& x) {
  io(x.outcome, x.engine, x.stamps.queued, x.stamps.submit, x.stamps.start, x.stamps.end,
     x.ran.start, x.ran.end);
}
// Its timing and the release of its event come later, in records of their own.
void fields(auto& io, Is<Command> auto& x) {
  io(x.kind, x.queue);
  io.step(Series::call, x.call);
  io(x.blocking, x.pageable, x.maps_to_write, x.event_taken);
  if (io.has(x.map != none || x.mapped_at != 0)) io(x.map, x.mapped_at);
  io(x.kernel, x.launch, x.amount, x.cost, x.waits, x.accesses);
}
void fields(auto& io, Is<Call> auto& x) {
  io(x.kind, x.thread, x.site);
  if (x.kind == CallKind::enqueue) {
    io.step(Series::subject, x.subject);
  } else {
    io(x.subject);
  }
  io(x.value);
  io.step(Series::time, x.at);
  io(x.events);
  io.since_format(2, x.own);
}
void fields(auto& io, Is<Incident> auto& x) {
  io(x.kind, x.before, x.site, x.command, x.function, x.code, x.bytes);
}
void fields(auto& io, Is<SvmFree> auto& x) { io(x.before, x.site, x.users); }
void fields(auto& io, Is<Unwatched> auto& x) { io(x.what, x.site); }
void fields(auto& io, Is<Compilation> auto& x) { io(x.before, x.time.start, x.time.end); }
void fields(auto& io, Is<Deadlock> auto& x) { io(x.sites, x.callbacks); }
void fields(auto& io, Is<Traits> auto& x) {
  io(x.counts_own_time, x.shares_host_memory, x.hidden_order);
}

/// What a real driver reports of a command.
struct MeasuredTiming {
  CommandId command = none;
  Completion outcome = Completion::unknown;
  Timestamps stamps;
};
void fields(auto& io, Is<MeasuredTiming> auto& x) {
  io.step(Series::timed, x.command);
  io(x.outcome);
  io.step(Series::queued, x.stamps.queued);
  io.step(Series::ran, x.stamps.submit);
  io.step(Series::ran, x.stamps.start);
  io.step(Series::ran, x.stamps.end);
}

/// Writes values at `next`, and grows `buffer` when it must. As a local variable it stays in
/// registers, where a member would be read again after each byte that is stored.
struct EncodingCursor {
  static constexpr std::size_t longest_number = 10;
  // Room is made before a record or a string, and after an item of a list. This covers all the
  // numbers that can come between two of those points.
  static constexpr std::size_t slack = 64 * longest_number;

  std::string& buffer;
  SeriesEnds& ends;
  char* next;
  char* end = buffer.data() + buffer.size();

  void operator()(const auto&... values) { (put(values), ...); }
  /// For fields that files of an older format lack.
  void since_format(std::uint64_t /*format*/, const auto&... values) { (*this)(values...); }
  /// Says whether some fields that usually have their default values follow.
  bool has(bool fields_follow) {
    put(fields_follow);
    return fields_follow;
  }
  /// The sign goes into the lowest bit, so that a small step back is short too.
  void step(Series series, std::uint64_t number) {
    const std::uint64_t step =
        number - std::exchange(ends[static_cast<std::size_t>(series)], number);
    put(step << 1 ^ -(step >> 63));
  }
  void step(Series series, Time time) { step(series, time.count()); }

  void make_room(std::size_t bytes) {
    if (bytes + slack <= static_cast<std::size_t>(end - next)) return;
    next = grow(buffer, next - buffer.data(), bytes);
    end = buffer.data() + buffer.size();
  }
  [[gnu::noinline]] static char* grow(std::string& text, std::size_t used, std::size_t bytes) {
    text.resize(2 * (used + bytes + slack));
    return text.data() + used;
  }

  void put(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) *next++ = static_cast<char>(number | 0x80);
    *next++ = static_cast<char>(number);
  }
  // Adding 2 wraps the common ids `none` and `host_memory` around, so they take one byte.
  void put(std::uint32_t id) { put(std::uint64_t{id + 2U}); }
  void put(std::int32_t number) { put(static_cast<std::uint32_t>(number)); }
  void put(bool flag) { put(std::uint64_t{flag}); }
  void put(Time time) { put(static_cast<std::uint64_t>(time.count())); }
  void put(const std::string& text) {
    make_room(text.size());
    put(std::uint64_t{text.size()});
    next += text.copy(next, text.size());
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(std::uint64_t{items.size()});
    for (const T& item : items) {
      put(item);
      make_room(0);
    }
  }
  void put(const std::array<std::uint64_t, 3>& items) { (*this)(items[0], items[1], items[2]); }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      put(static_cast<std::uint64_t>(value));
    } else {
      fields(*this, value);
    }
  }
};

/// Turns values into records' bytes. All the records of one series must come from one encoder.
class Encoder {
 public:
  [[gnu::flatten]] void operator()(const auto&... values) {
    EncodingCursor cursor{buffer_, ends_, buffer_.data() + size_};
    cursor.make_room(0);
    cursor(values...);
    size_ = cursor.next - buffer_.data();
  }
  [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  std::string buffer_;
  std::size_t size_ = 0;
  SeriesEnds ends_{};
};

}  // namespace overlap::trace
