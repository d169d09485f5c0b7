#include "lab/description.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/json/text.hpp"

namespace lab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chunk, index, first, count, rounds, output_first, output_count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelSource, name, source)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChunkStep, element_ns, key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Description, kernels, input_count, output_count, chunks, rounds,
                                   pinned, memory_limit, host_steps, host_step_ns, prepare, consume,
                                   parameters, arrays, passes, probe_source, cpu_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExerciseReport, answers, input_address, output_address,
                                   wrote_after_output, shares_host_memory, largest_buffer)

std::vector<Chunk> split(std::size_t elements, std::size_t count, std::uint32_t rounds) {
  if (count == 0 && elements > 0) throw std::invalid_argument("a chunk cannot have 0 elements");
  std::vector<Chunk> chunks;
  for (std::size_t first = 0; first < elements; first += chunks.back().count) {
    const std::size_t size = std::min(count, elements - first);
    chunks.push_back({chunks.size(), first, size, rounds, first, size});
  }
  return chunks;
}

std::size_t Description::slot_bytes() const {
  std::size_t bytes = sizeof(Element);
  for (const Chunk& chunk : chunks) bytes = std::max({bytes, chunk.bytes(), chunk.output_bytes()});
  return bytes;
}

std::string encode(const Description& description) { return overlap::print_json(description); }

std::string encode(const ExerciseReport& report) { return overlap::print_json(report); }

Description decode_description(std::string_view text) {
  return overlap::parse_json(text).get<Description>();
}

ExerciseReport decode_report(std::string_view text) {
  return overlap::parse_json(text).get<ExerciseReport>();
}

}  // namespace lab
