#include "judge/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/text.hpp"
#include "judge/scramble.hpp"

namespace overlap::judge {
namespace {

/// The chunk that an element of the output belongs to, or null.
const lab::Chunk* chunk_of(const lab::Description& job, std::size_t element) {
  for (const lab::Chunk& chunk : job.chunks) {
    if (element - chunk.output_first < chunk.output_count) return &chunk;
  }
  return nullptr;
}

/// "element 4096, in chunk 2".
std::string place_of(const lab::Description& job, std::size_t element) {
  const lab::Chunk* chunk = chunk_of(job, element);
  if (job.chunks.size() < 2 || chunk == nullptr) return fmt::format("element {}", element);
  return fmt::format("element {}, {} chunk {}", element,
                     element == chunk->output_first ? "at the start of" : "in", chunk->index);
}

bool lacks_last_chunks(const Run& run, std::size_t first) {
  const std::vector<lab::Chunk>& chunks = run.plan.job.chunks;
  return std::any_of(chunks.begin(), chunks.end(),
                     [&](const lab::Chunk& chunk) { return chunk.output_first == first; }) &&
         std::all_of(run.output.begin() + static_cast<std::ptrdiff_t>(first), run.output.end(),
                     [](auto x) { return x == lab::unwritten; });
}

/// Whether an element of the output is the kernel's result for input that was not prepared.
bool is_from_unprepared_input(const Run& run, std::size_t element) {
  const lab::Description& job = run.plan.job;
  const lab::Chunk* chunk = chunk_of(job, element);
  if (job.prepare.key == 0 || chunk == nullptr || chunk->output_count != chunk->count) return false;
  const lab::Element input = run.plan.input[chunk->first + element - chunk->output_first];
  return (run.output[element] ^ job.consume.key) == Scramble(chunk->rounds)(input);
}

/// A kernel whose buffer holds one part of the input, and which overruns it only because of its
/// global offset. `none` if there is no such kernel.
trace::CommandId kernel_with_needless_offset(const Run& run) {
  for (const trace::CommandId id : run.commands(trace::CommandKind::kernel)) {
    if (run.trace.commands[id].launch == trace::none) continue;
    const trace::Launch& launch = run.trace.launches[run.trace.commands[id].launch];
    if (launch.arguments.empty()) continue;
    const std::uint64_t room = launch.arguments[0].range.size() / sizeof(lab::Element);
    const bool overruns = launch.size[0] <= room && launch.offset[0] + launch.size[0] > room;
    if (overruns && room < run.plan.job.input_count) return id;
  }
  return trace::none;
}

/// The values are random, so a wrong value that equals one from another place was taken from there.
std::string likely_cause(const Run& run, const Elements& expected, std::size_t first) {
  const lab::Description& job = run.plan.job;
  const lab::Element value = run.output[first];
  if (!run.stray_access.empty()) return run.stray_access;
  if (analysis::has_error(run.findings)) {
    const trace::CommandId kernel = kernel_with_needless_offset(run);
    if (kernel == trace::none) return "The error that follows is the likely cause.";
    return fmt::format(
        "The global offset of {} takes it past the end of its buffer. If that buffer or sub-buffer "
        "holds only this kernel's part of the data, launch it with no offset.",
        run.label(kernel));
  }
  if (run.plan.reduction && value != lab::unwritten) {
    return "Check that the results start from their initial value (a new buffer holds arbitrary "
           "data), and that each element of the input is included exactly once.";
  }
  if (value == lab::unwritten && job.consume.key != 0) {
    return "Nothing was written there. Does that chunk reach job.consume()?";
  }
  if (lacks_last_chunks(run, first)) {
    return "Nothing was written there, or after it. Check that the last chunks are enqueued, and "
           "that the results of those still in flight when the loop ends are collected.";
  }
  if (value == lab::unwritten) {
    return "Nothing was written there. Check each download's pointer, and that its offset and size "
           "are in bytes.";
  }
  if (first < run.plan.input.size() && value == run.plan.input[first]) {
    return "The value there is the input, unchanged. Did the kernel run with job.rounds(), and "
           "does the download read the buffer that the kernel wrote?";
  }
  if (job.consume.key != 0 && (value ^ job.consume.key) == expected[first]) {
    return "The kernel's result there did not go through job.consume() exactly once.";
  }
  if (is_from_unprepared_input(run, first)) {
    return "The input there did not go through job.prepare(). Call it for each chunk, and upload "
           "the memory that it wrote.";
  }
  const auto same = run.output.begin() + static_cast<std::ptrdiff_t>(first);
  const auto length = std::min<std::ptrdiff_t>(2, run.output.end() - same);
  const auto source = std::search(expected.begin(), expected.end(), same, same + length);
  if (source != expected.end()) {
    return fmt::format(
        "The value there belongs at {}. Check the offsets, and that every chunk gets its own "
        "upload, kernel and download{} before the next one takes its slot.",
        place_of(job, source - expected.begin()), job.consume.key != 0 ? ", and is consumed," : "");
  }
  if (!run.undone.empty()) return run.undone;
  return "Check that the whole input is uploaded, that the kernel has a work-item for each "
         "element, and that its arguments are the job's.";
}

std::string exit_fault(const Run& run) {
  const std::string_view errors = trim(run.program.errors).substr(0, 200);
  std::string message = fmt::format(
      "The program exited with status {}, although the job can be done.", run.program.status);
  // What the main run printed is shown anyway.
  if (!errors.empty() && !run.plan.where.empty()) message += " It printed: " + printable(errors);
  if (run.program.errors.find(std::strerror(EFAULT)) != std::string::npos) {
    message +=
        " \"Bad address\" usually means that it read or wrote a file with memory that a download "
        "still owned. Wait for the download first.";
  }
  return message;
}

std::string likely_cause_in_file(const Run& run, std::size_t first) {
  const ProgramPlan& plan = run.plan.program.value();
  if (analysis::has_error(run.findings)) return "The error that follows is the likely cause.";
  if (!run.undone.empty()) return run.undone;
  if (first == run.program.output.size()) {
    return "Everything before that is right. Are the last chunks, which are still in flight when "
           "the input ends, written too?";
  }
  if (first == plan.expected.size()) {
    if (plan.piped()) {
      return "Everything before that is right. The last chunk may be shorter than the others, and "
             "any message must go to standard error, because standard output is the output.";
    }
    return "Everything before that is right. The last chunk may be shorter than the others.";
  }
  if (plan.piped() && run.program.output.find(plan.expected) != std::string::npos) {
    return "The right output follows some other text. Any message must go to standard error, "
           "because standard output is the output.";
  }
  // The bytes are random, so a run of them that matches another place was taken from there.
  const std::string found = run.program.output.substr(first, 16);
  if (first < plan.input.size() && plan.input.compare(first, found.size(), found) == 0) {
    return "The bytes there are the input's, unchanged. Does that part go through the kernel, and "
           "does its download write to the right place?";
  }
  if (const std::size_t at = plan.expected.find(found); at != std::string::npos) {
    return fmt::format("The bytes there belong at byte {}. Check the order and the offsets.", at);
  }
  return "Check the kernel's arguments and global size, and the size of each transfer.";
}

}  // namespace

std::string program_output_fault(const Run& run) {
  if (!run.program.bad_ending.empty()) return run.program.bad_ending;
  if (run.program.status != 0) return exit_fault(run);
  if (!run.program.wrote_output) {
    return fmt::format("The program did not create its output file. It was run as: PROGRAM {}",
                       joined(run.plan.program.value().arguments, " "));
  }
  const std::string& output = run.program.output;
  const std::string& expected = run.plan.program.value().expected;
  if (output == expected) return run.undone;
  const std::size_t first = std::ranges::mismatch(output, expected).in1 - output.begin();
  const std::string extent =
      output.size() == expected.size()
          ? fmt::format("The output is wrong, starting at byte {}.", first)
          : fmt::format("The output has {}, and should have {}. It differs from byte {} on.",
                        counted(output.size(), "byte"), expected.size(), first);
  return extent + ' ' + likely_cause_in_file(run, first);
}

std::string output_fault(const Run& run, const Elements& expected) {
  const Elements& output = run.output;
  if (output == expected) return run.undone;
  if (output.size() != expected.size()) return "The output has the wrong size.";
  if (std::all_of(output.begin(), output.end(), [](auto x) { return x == lab::unwritten; })) {
    if (analysis::has_error(run.findings)) return "Nothing was written to the output.";
    return "Nothing was written to the output. The results must be in job.output() when the "
           "exercise returns.";
  }

  std::size_t wrong = 0;
  for (std::size_t i = 0; i < output.size(); ++i) wrong += output[i] != expected[i] ? 1 : 0;
  const std::size_t first =
      std::mismatch(output.begin(), output.end(), expected.begin()).first - output.begin();
  const std::string extent =
      wrong == output.size()
          ? "Every element of the output is wrong."
          : fmt::format("{} of the output's {} elements {} wrong, starting with {}.", wrong,
                        output.size(), wrong == 1 ? "is" : "are", place_of(run.plan.job, first));
  return extent + ' ' + likely_cause(run, expected, first);
}

}  // namespace overlap::judge
