#pragma once

#include <string>
#include <vector>

#include "judge/overlap.hpp"
#include "judge/run.hpp"

// What a lesson's tests call. Each test is a criterion, and each message is shown to the student.

namespace overlap::judge {

/// @name The usual criteria
/// @{
/// In every run the output is right, and the device computed it.
void expect_output();
/// No run has an error finding, or uses something that hides races from the checker. A transfer
/// past the end of the input or output fails this too, in a run where expect_output does not report
/// it.
void expect_safe();
/// In every timed run, the job's host work is done, the stages run concurrently, and the elapsed
/// time is within the margin.
void expect_overlap(const Overlap& wanted);
/// The same for one run, where the runs' margins differ.
void expect_overlap(const Run& run, const Overlap& wanted);
/// @}

/// @name Rules, judged on the timed runs
/// @{
void expect_queues(unsigned at_most);
void expect_queues(const Run& run, unsigned at_most);
/// No work goes to an out-of-order queue.
void expect_in_order_queues();
/// No queue runs more than one of the three stages, so only events can order a chunk's commands.
void expect_queue_per_stage();
/// Buffers never hold more than Job::memory_limit.
void expect_memory_limit();
/// Every kernel that the output comes from covers exactly one of the job's chunks.
void expect_job_chunks();
/// The job's own host work is done. `expect_overlap` includes this.
void expect_host_work();
/// No run, timed or not, has a finding of this kind, whatever its severity.
void expect_no(analysis::FindingKind kind);
/// The exercise's answer is within `tolerance` of `truth`. `advice` ends the message if it is not.
void expect_answer(const Run& run, const std::string& name, double truth, double tolerance,
                   const std::string& advice = {});
/// The same for a list of numbers.
void expect_answer(const Run& run, const std::string& name, const std::vector<double>& truth,
                   double tolerance, const std::string& advice = {});
/// @}

/// @name Parts for a criterion of your own
/// These runs are all simulated, so the times in their traces are exact.
/// @{
const Run& main_run();
const Run& run_named(const std::string& name);
std::vector<const Run*> timed_runs();
/// The timed runs at the lesson's own size, for a limit that holds only there. If a course resizes
/// a run, the judge makes it at both sizes.
std::vector<const Run*> own_size_runs();
std::vector<const Run*> all_runs();

/// Fails the criterion. Only its first failure is shown, so a loop need not stop.
void fail(const std::string& message);
/// The same, but the message starts with the name of the run.
void fail(const Run& run, const std::string& message);
/// The same, with a message that has a line for each of the run's `findings`, and then `advice`.
void fail_with_findings(const Run& run, const std::vector<analysis::Finding>& findings,
                        const std::string& advice = {});
/// Shown if the criterion passes.
void remark(const std::string& message);
/// Whether the device did the run's whole job. If not, the criterion is skipped. Call this before
/// checking a rule, or an exercise that does nothing would pass it.
bool job_done(const Run& run);
/// @}

}  // namespace overlap::judge
