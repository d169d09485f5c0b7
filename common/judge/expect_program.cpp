#include "judge/expect_program.hpp"

#include <fmt/format.h>

#include "analysis/labels.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "judge/criteria.hpp"
#include "judge/expect.hpp"
#include "judge/output.hpp"
#include "judge/staging.hpp"
#include "judge/unmaps.hpp"
#include "trace/order.hpp"

namespace overlap::judge {
namespace {

using analysis::size_text;

/// Whether the call that failed was a wait, made when the host already knew that every download had
/// ended. A destructor may make such a call, and cannot report its error.
bool failed_in_needless_wait(const Run& run) {
  const ProgramResult& result = run.program;
  if (result.failed_call != "clFinish" && result.failed_call != "clWaitForEvents") return false;
  const trace::Order order(run.trace);
  return std::ranges::all_of(run.commands(trace::CommandKind::download), [&](trace::CommandId id) {
    return order.freed(id) > result.failed_at || order.known(id) < result.failed_at;
  });
}

/// For a run in which nothing stops the program from doing its job.
std::string job_fault(const Run& run) {
  if (std::string fault = program_output_fault(run); !fault.empty()) return fault;
  return run.commands(trace::CommandKind::kernel).empty() ? "The trace shows no kernel." : "";
}

std::string device_fault(const Run& run) {
  const std::string fault = job_fault(run);
  if (run.plan.program.value().no_gpu) {
    if (fault.empty()) return {};
    return fault +
           "\nIf no platform has a GPU, take a device of any type. Skip a platform that has no "
           "device.";
  }
  const std::string advice =
      "Ask every platform for a GPU before you take another device. CL_DEVICE_NOT_FOUND means only "
      "that this platform has none, and a null or default platform is only one of them.";
  if (!fault.empty())
    return fault + '\n' + advice + " Create the context for the chosen device alone.";
  for (const trace::CommandId id : run.commands(trace::CommandKind::kernel)) {
    if (run.trace.device_of(run.trace.commands[id]) == 0)
      return "The kernel ran on the CPU. " + advice;
  }
  return {};
}

std::string error_handling_fault(const Run& run) {
  const ProgramPlan& plan = run.plan.program.value();
  const ProgramResult& result = run.program;
  if (!result.bad_ending.empty()) {
    // A program that released an object twice may still have reported the error.
    if (result.status != 0) return result.bad_ending;
    return result.bad_ending + " It should print a message and return a non-zero status.";
  }
  if (!plan.must_fail && result.failed_call.empty()) return job_fault(run);
  if (result.status == 0) {
    if (plan.must_fail) {
      return "The program exited with status 0, so its caller will believe that the output is "
             "good. Print a message and return a non-zero status.";
    }
    if (failed_in_needless_wait(run)) return job_fault(run);
    return fmt::format(
        "The program went on, and exited with status 0. Check the error code of every {} call.",
        printable(result.failed_call));
  }
  if (trim(result.errors).empty()) {
    return "The program failed, but printed nothing to standard error. Print the cause there.";
  }
  if (result.errors.find(plan.must_say) != std::string::npos) return {};
  return fmt::format(
      "The message on standard error should contain \"{}\", so that the user can see what to fix. "
      "It was: {}",
      plan.must_say, printable(trim(result.errors).substr(0, 200)));
}

void check_leaks(const Run& run) {
  std::vector<std::string> leaks;
  for (const auto& [creator, count] : run.program.leaked) {
    leaks.push_back(fmt::format("{} from {}", counted(count, "object"), printable(creator)));
  }
  if (!leaks.empty()) {
    return fail(run, fmt::format("The program never released {}. Give each object an owner whose "
                                 "destructor releases it, and leave main by returning: std::exit "
                                 "does not destroy local variables.",
                                 joined(leaks, ", ")));
  }
  for (const analysis::Finding& finding : run.findings) {
    if (finding.kind == analysis::FindingKind::event_leak) fail_with_findings(run, {finding});
  }
  if (const std::string fault = unmap_fault(run); !fault.empty()) fail(run, fault);
}

}  // namespace

void expect_clear_errors() {
  if (!job_done(main_run())) return;
  // A race that every run has is not a fault of the error handling.
  const bool safe = !analysis::has_error(main_run().findings);
  for (const Run* run : current_runner().runs()) {
    if (!run->plan.refuses_a_call || run->plan.program.value().tests_device_choice()) continue;
    if (const std::string fault = error_handling_fault(*run); !fault.empty()) fail(*run, fault);
    for (const analysis::Finding& finding : run->findings) {
      if (safe && analysis::rules_out_safety(finding, run->trace)) {
        return fail_with_findings(*run, {finding});
      }
    }
  }
}

void expect_streaming(std::uint64_t bytes) {
  constexpr std::uint64_t buffered = 128 << 10;  // In the pipe and in the C library.
  if (!job_done(main_run())) return;
  for (const Run* run : current_runner().runs()) {
    if (run->program.read_ahead <= bytes + buffered) continue;
    fail(*run, fmt::format("The program read more than {} ahead of what it had written, so its "
                           "memory grows with the stream. Read only when a slot is free, and write "
                           "each result before its slot is used again.",
                           size_text(bytes)));
  }
}

void expect_device_choice() {
  if (!job_done(main_run())) return;
  const std::vector<const Run*> runs = current_runner().runs();
  if (std::ranges::none_of(runs, [](const Run* run) { return run->program.looked_for_gpu; })) {
    return fail(
        "The program never looks for a GPU. The first or default device may be a CPU. Ask each "
        "platform for CL_DEVICE_TYPE_GPU, or check the CL_DEVICE_TYPE of each device.");
  }
  // If the output is wrong on a GPU too, the cause is not the choice of the device.
  const auto is_wrong = [](const Run* run) {
    return !run->plan.refuses_a_call && !program_output_fault(*run).empty();
  };
  if (std::ranges::any_of(runs, is_wrong)) return;
  for (const Run* run : runs) {
    if (!run->plan.program.value().tests_device_choice()) continue;
    if (const std::string fault = device_fault(*run); !fault.empty()) fail(*run, fault);
  }
}

void expect_no_leaks(bool after_errors) {
  if (!job_done(main_run())) return;
  for (const Run* run : current_runner().runs()) {
    if (after_errors || !run->plan.refuses_a_call) check_leaks(*run);
  }
}

void expect_buffers_within(std::uint64_t pinned_bytes, std::uint64_t device_bytes) {
  for (const Run* run : current_runner().runs()) {
    if (!run->plan.timed || !job_done(*run)) continue;
    for (trace::CommandId id = 0; id < run->trace.commands.size(); ++id) {
      if (!run->trace.commands[id].pageable) continue;
      return fail(*run, fmt::format("The {} uses pageable memory, so it is slow and blocks the "
                                    "host. Create a buffer with CL_MEM_ALLOC_HOST_PTR, map it, and "
                                    "transfer from that pointer while it stays mapped.",
                                    run->label(id)));
    }
    if (const std::string fault = read_map_fault(*run); !fault.empty()) return fail(*run, fault);
    const auto check = [&](const char* memory, std::uint64_t used, std::uint64_t limit) {
      if (used <= limit) return;
      fail(*run, fmt::format("The program's buffers hold {} of {} memory, and this lesson allows "
                             "{}. Create a few slots, and use each one many times.",
                             size_text(used), memory, size_text(limit)));
    };
    check("pinned", peak_pinned(run->trace), pinned_bytes);
    check("device", analysis::measure(run->trace).peak_device_memory, device_bytes);
  }
}

void expect_c_api() {
  if (!job_done(main_run())) return;
  // Any use of the bindings leaves this mangled name of `cl::detail` among the symbols.
  if (read_file(current_runner().exercise()).find("_ZN2cl6detail") == std::string::npos) return;
  fail(
      "The program uses the C++ bindings. In this lesson, include <CL/cl.h> instead of "
      "<CL/opencl.hpp>.");
}

}  // namespace overlap::judge
