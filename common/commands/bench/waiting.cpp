#include "bench/waiting.hpp"

#include <fmt/format.h>

#include <array>
#include <ctime>
#include <future>

#include "analysis/labels.hpp"
#include "bench/statistics.hpp"
#include "lab/mark.hpp"
#include "model/cpu_time.hpp"

namespace overlap::bench {
namespace {

using namespace std::chrono_literals;

enum class Way : std::uint8_t { block, poll, callback };

// The keys are fitted with one length of sleep, and tested with another.
constexpr Time fitted_sleep = 100us;
constexpr Time tested_sleep = 150us;

// Each test is the sum over kernels of about one length, so that it does not matter where a sleep
// happens to end.
constexpr std::array<Time, 3> tested_lengths{600us, 5ms, 30ms};
std::array<Time, 5> lengths_around(Time length) {
  return {length * 8 / 10, length * 9 / 10, length, length * 11 / 10, length * 12 / 10};
}

struct WaitTimes {
  Time elapsed{};
  Time cpu{};
};

Time cpu_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Time(time.tv_nsec);
}

template <class Action>
Time cpu_time_of(clockid_t clock, Action action) {
  const Time start = cpu_clock(clock);
  action();
  return cpu_clock(clock) - start;
}

void wait_for_callback(cl::Event event) {
  auto* const called = new std::promise<void>;
  const std::future<void> future = called->get_future();
  event.setCallback(
      CL_COMPLETE,
      [](cl_event, cl_int, void* data) {
        std::unique_ptr<std::promise<void>>(static_cast<std::promise<void>*>(data))->set_value();
      },
      called);
  future.wait();
}

void wait_by(Way way, const cl::Event& event, Time sleep) {
  if (way == Way::block) event.wait();
  if (way == Way::callback) wait_for_callback(event);
  while (way == Way::poll && event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) {
    lab::sleep_for(sleep);
  }
}

void time_wait(WaitSamples& samples, Way way, Launches& launches, Time length,
               Time sleep = tested_sleep) {
  const Time reading = cpu_time_of(CLOCK_PROCESS_CPUTIME_ID, [] {});
  Time spent{};
  samples.elapsed.push_back(time_of([&] {
    const cl::Event event = launches.start(launches.narrow(length));
    spent = cpu_time_of(CLOCK_PROCESS_CPUTIME_ID, [&] { wait_by(way, event, sleep); });
  }));
  samples.cpu.push_back(std::max(spent - reading, Time{}));
}

WaitTimes medians(const WaitSamples& samples) {
  return {median(samples.elapsed), median(samples.cpu)};
}

// The medians of consecutive launches, after one that is not timed.
WaitTimes measure_wait(Way way, Launches& launches, Time length, std::size_t count) {
  wait_by(way, launches.start(launches.narrow(length)), tested_sleep);
  WaitSamples samples;
  while (samples.cpu.size() < (simulated() ? 1 : count)) time_wait(samples, way, launches, length);
  return medians(samples);
}

// Makes the same calls on the model, and records what model::cpu_time needs to know of them.
WaitTimes predict_wait(Way way, const Launches& launches, Launch launch,
                       const model::Profile& profile) {
  using trace::CallKind;
  model::Machine machine = warm_machine(profile, 1);
  trace::Trace calls{.host_work = {{lab::labels::sleep, tested_sleep}}, .commands = {{.call = 0}}};
  const auto record = [&](CallKind kind, std::uint32_t subject = 0) {
    calls.calls.push_back({.kind = kind, .subject = subject, .at = machine.now()});
    return static_cast<trace::CallId>(calls.calls.size() - 1);
  };
  record(CallKind::enqueue);
  const trace::CommandId id = launches.start(machine, launch);
  const Time launched = machine.now();
  if (way == Way::block) {
    const trace::CallId begun = record(CallKind::wait);
    machine.end_wait({&id, 1});
    record(CallKind::resume, begun);
  } else if (way == Way::callback) {
    machine.reach(id, trace::status::complete);
    machine.device().advance_to(machine.callback_time(id, trace::status::complete));
    record(CallKind::callback);
  } else {
    for (record(CallKind::poll); machine.poll(id) > trace::status::complete;
         record(CallKind::poll)) {
      const trace::CallId begun = record(CallKind::host_work);
      machine.device().advance_to(machine.begin_work(calls.host_work.front()));
      record(CallKind::resume, begun);
    }
  }
  return {machine.now(), model::cpu_time(calls, profile).total() - launched};
}

}  // namespace

PollTimes find_wait_costs(model::Profile& profile, Launches& launches, Time clock_cost) {
  const Time slept = median_time(201, [] { lab::sleep_for(fitted_sleep); });
  profile.sleep_delay = std::max(slept - fitted_sleep - clock_cost, Time{});

  // A status query costs more after a sleep than in a tight loop, so time the two together. This
  // comes before any callback, because a driver's thread may go on spinning after one.
  WaitSamples fitted;
  PollTimes tested;
  for (int round = 0; round < (simulated() ? 1 : 7); ++round) {
    for (const Time length : tested_lengths) {
      for (const Time kernel : lengths_around(length)) {
        time_wait(fitted, Way::poll, launches, 4ms, fitted_sleep);
        time_wait(tested[kernel], Way::poll, launches, kernel);
      }
    }
  }

  // Each launch follows a callback, so the time from one callback to the next is the tick.
  constexpr Time brief = 200us;
  const WaitTimes called = measure_wait(Way::callback, launches, brief, 15);
  const bool late = called.elapsed > 2 * measure_wait(Way::block, launches, brief, 15).elapsed;
  profile.callback_tick = late ? called.elapsed : Time{};
  if (simulated()) return tested;

  const WaitTimes polled = medians(fitted);
  const Time::rep sleeps = std::max<Time::rep>(polled.elapsed / slept, 1);
  profile.sleep_cpu = std::max(polled.cpu / sleeps - profile.query_cost, Time{});
  profile.callbacks_spin = late && quotient(called.cpu, called.elapsed) > 0.5;
  Time waited{};
  const Time spun =
      cpu_time_of(CLOCK_THREAD_CPUTIME_ID, [&] { waited = launches.time(launches.narrow(100ms)); });
  profile.wait_spin = quotient(spun, waited) > 0.8 ? 10s : spun;
  return tested;
}

std::vector<Prediction> predict_waits(const model::Profile& profile, Launches& launches,
                                      const PollTimes& polls) {
  constexpr std::array names{"blocking wait", "polling", "callback"};
  std::vector<Prediction> predictions;
  std::vector<Prediction> cpu;
  for (const Way way : {Way::block, Way::poll, Way::callback}) {
    for (const Time length : tested_lengths) {
      WaitTimes measured;
      WaitTimes predicted;
      for (const Time kernel : lengths_around(length)) {
        const WaitTimes took =
            way == Way::poll ? medians(polls.at(kernel)) : measure_wait(way, launches, kernel, 5);
        const WaitTimes modelled = predict_wait(way, launches, launches.narrow(kernel), profile);
        measured = {measured.elapsed + took.elapsed, measured.cpu + took.cpu};
        predicted = {predicted.elapsed + modelled.elapsed, predicted.cpu + modelled.cpu};
      }
      const std::string name = fmt::format("{}, 5 x {}", names.at(static_cast<std::size_t>(way)),
                                           analysis::time_text(length));
      predictions.push_back({name, predicted.elapsed, {measured.elapsed}});
      cpu.push_back({name + ", CPU time", predicted.cpu, {measured.cpu}});
    }
  }
  if (!simulated()) predictions.insert(predictions.end(), cpu.begin(), cpu.end());
  return predictions;
}

}  // namespace overlap::bench
