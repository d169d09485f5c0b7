#include "model/machine.hpp"

#include <utility>

#include "model/clock.hpp"
#include "trace/timing.hpp"

namespace overlap::model {
namespace {

// After this many polls with nothing between them, the host is taken to be spinning.
constexpr int polls_before_skipping = 16;

Time time_for(std::uint64_t bytes, Rate rate) {
  return whole_time(static_cast<double>(bytes) / rate);
}

// A driver embeds small transfers in its command stream, which costs the host more and the device
// less.
bool is_small_transfer(const trace::Command& command) {
  return (command.kind == trace::CommandKind::upload ||
          command.kind == trace::CommandKind::download) &&
         command.amount < Machine::buffered_transfer;
}

}  // namespace

void Machine::add_queue(const trace::Queue& queue) {
  device_.add_queue(queue);
  profiling_.push_back(queue.profiling);
}

void Machine::add_buffer(trace::BufferId id, const trace::Buffer& buffer, bool filled) {
  if (profile_.first_touch > 0) untouched_[id] = buffer.size;
  if (buffer.backing != trace::Backing::device) {
    if (profile_.shares_host_memory) zero_copy_.insert(id);
    spend(time_for(buffer.size, profile_.pin));
  } else if (filled) {
    spend(time_for(buffer.size, profile_.pageable_upload));
  }
}

bool Machine::is_zero_copy(const trace::Command& command) const {
  return (command.kind == trace::CommandKind::map || command.kind == trace::CommandKind::unmap) &&
         !command.accesses.empty() && zero_copy_.contains(command.accesses.front().buffer);
}

trace::Engine Machine::engine_for(const trace::Command& command) const {
  using trace::Engine;
  if (command.kind == trace::CommandKind::map && profile_.map_waits_for_kernel) {
    return Engine::compute;
  }
  if (is_zero_copy(command)) return Engine::no_engine;
  const Engine natural = trace::natural_engine(command);
  if (natural != Engine::upload && natural != Engine::download) return natural;
  return std::array{Engine::compute, Engine::copy, natural}[profile_.copy_engines];
}

Load Machine::load_for(const trace::Command& command, trace::Engine engine) {
  if (engine == trace::Engine::no_engine) return {};
  const auto amount = static_cast<double>(command.amount);
  Load load{profile_.transfer_latency};
  const trace::Engine natural =
      is_zero_copy(command) ? trace::Engine::no_engine : trace::natural_engine(command);
  if (natural == trace::Engine::upload) {
    load = {load.fixed, amount, command.pageable ? profile_.pageable_upload : profile_.upload};
  } else if (natural == trace::Engine::download) {
    load = {load.fixed, amount, command.pageable ? profile_.pageable_download : profile_.download};
  } else if (command.kind == trace::CommandKind::kernel) {
    const double ns = command.cost > Time{} ? static_cast<double>(command.cost.count())
                                            : amount * profile_.item_ns;
    const double speed = device_.gpu_of(command.queue) == 0 ? 1 : profile_.second_gpu_speed;
    load = kernel_load(profile_, amount, ns, profile_.kernel_scale / speed);
  } else if (natural == trace::Engine::compute) {
    load.fixed = profile_.kernel_latency + time_for(command.amount, profile_.device_copy);
  }
  if (natural == trace::Engine::no_engine) return load;

  if (is_small_transfer(command)) {
    load.fixed -= std::min(load.fixed, profile_.small_transfer_saving);
  }
  if (profiling_[command.queue]) load.fixed += profile_.profiling_cost;
  if (!std::exchange(warm_[static_cast<std::size_t>(engine)], true)) load.fixed += profile_.warm_up;
  if (chance(profile_.seed, Draw::outlier, device_.graph().size()) < profile_.outlier_chance) {
    load.fixed += profile_.outlier_delay;
  }
  for (const trace::Access& access : command.accesses) {
    if (const auto first = untouched_.extract(access.buffer)) {
      load.fixed += time_for(first.mapped(), profile_.first_touch);
    }
  }
  return load;
}

// Bytes that another GPU holds travel through host memory. A migration brings them on the upload
// engine. Any other command has to fetch them itself, and its own engine waits meanwhile.
void Machine::add_migration(const trace::Command& command, trace::Engine& engine, Load& load) {
  if (profile_.gpus() == 1 || command.queue == trace::none) return;
  const std::uint64_t bytes = residency_.use(device_.gpu_of(command.queue), command.accesses);
  if (bytes == 0) return;
  if (engine == trace::Engine::no_engine) engine = engine_for({.kind = trace::CommandKind::upload});
  load.fixed += 2 * profile_.transfer_latency + time_for(bytes, profile_.download) +
                time_for(bytes, profile_.upload);
}

Time Machine::cost_to_enqueue(const trace::Command& command) const {
  const auto listed = static_cast<double>(command.waits.size());
  Time cost = profile_.enqueue_cost +
              whole_time(listed * static_cast<double>(profile_.wait_list_cost.count()));
  if (command.kind == trace::CommandKind::kernel) cost += profile_.launch_cost;
  if (is_small_transfer(command)) cost += profile_.small_transfer_cost;
  if (profiling_[command.queue]) cost += profile_.profiling_enqueue_cost;
  return cost;
}

void Machine::spend_jitter() {
  if (profile_.clock.jitter == Time{}) return;
  const auto most = static_cast<double>(profile_.clock.jitter.count());
  // Cubed, so that most calls are quick and a few are slow, as on a real host.
  const double draw = chance(profile_.seed, Draw::jitter, draws_++);
  spend(whole_time(most / 2 * draw * draw * draw));
}

CommandId Machine::enqueue(const trace::Command& command) {
  polling_ = {};
  const bool user_event = command.kind == trace::CommandKind::user_event;
  spend_jitter();
  const Time queued = now();
  spend(user_event ? profile_.query_cost : cost_to_enqueue(command));
  spend_jitter();
  trace::Engine engine = engine_for(command);
  Load load = load_for(command, engine);
  add_migration(command, engine, load);
  const CommandId id = device_.add(command, engine, load, queued);
  // The calling thread copies pageable memory itself. That blocks it, but does not synchronize.
  if (command.pageable && command.amount > buffered_transfer && device_.is_free(id)) {
    reach(id, trace::status::complete);
  }
  return id;
}

void Machine::flush(QueueId queue) {
  if (device_.has_unflushed(queue)) polling_ = {};
  spend(device_.has_unflushed(queue) ? profile_.flush_cost : profile_.query_cost);
  device_.flush(queue);
}

void Machine::set_user_event(CommandId id, std::int32_t status) {
  polling_ = {};
  spend(profile_.query_cost);
  device_.set_user_event(id, status);
}

void Machine::begin_wait(std::span<const CommandId> ids) {
  for (const CommandId id : ids) {
    const QueueId queue = device_.queue_of(id);
    if (queue != trace::none && device_.has_unflushed(queue)) flush(queue);
  }
  device_.force(ids);
}

std::vector<CommandId> Machine::begin_finish(QueueId queue) {
  std::vector<CommandId> ids = device_.graph().frontier(queue);
  begin_wait(ids);
  return ids;
}

void Machine::end_wait(std::span<const CommandId> ids) {
  polling_ = {};
  for (const CommandId id : ids) reach(id, trace::status::complete);
  spend(profile_.wake_cost);
}

void Machine::end_finish(QueueId queue, std::span<const CommandId> ids) {
  end_wait(ids);
  if (!ids.empty()) device_.graph().forget_frontier(queue, ids.back());
}

void Machine::compute(Time own) {
  polling_.computed += own;
  spend(own);
}

Time Machine::begin_work(const trace::HostWork& work) {
  polling_ = {};
  const Time end = now() + whole_time(static_cast<double>(work.cost.count())) +
                   (trace::is_sleep(work) ? profile_.sleep_delay : Time{});
  if (work.copied == 0) return end;
  copies_end_ = std::max(end, copies_end_) + time_for(work.copied, profile_.host_copy);
  return copies_end_;
}

void Machine::reach(CommandId id, std::int32_t status) {
  if (device_.status(id) <= status) return;
  device_.force({&id, 1});
  while (device_.status(id) > status && device_.step()) {
  }
}

Time Machine::callback_time(CommandId id, std::int32_t status) const {
  const Time reached = device_.reached_at(id, status);
  const Time tick = profile_.callback_tick;
  return tick == Time{} ? reached : (reached + tick - Time{1}) / tick * tick;
}

// Whether a polling host has asked about the same command again with nothing changed. A host that
// polls many commands in turn must first see the status of each.
bool Machine::polls_in_vain(CommandId id) {
  const std::size_t ended = device_.ended().size();
  if (std::exchange(polling_.ended, ended) != ended) polling_.asked.clear();
  const bool again = !polling_.asked.insert(id).second;
  return ++polling_.count > polls_before_skipping && again;
}

std::int32_t Machine::poll(CommandId id) {
  // A host that does work of its own between polls is not spinning.
  if (std::exchange(polling_.computed, {}) > std::chrono::microseconds(10)) polling_ = {};
  spend(profile_.query_cost);
  if (!device_.is_eligible(id) && ++unflushed_polls_[id] >= trace::polls_in_a_loop) {
    device_.force({&id, 1});
  }
  if (device_.status(id) > trace::status::complete && polls_in_vain(id)) {
    device_.step();
    polling_.asked.clear();
  }
  return device_.status(id);
}

Time Machine::read_clock(bool in_driver) {
  spend(profile_.query_cost);
  if (!in_driver) return now();
  spend_jitter();
  const Time reading = now();
  spend_jitter();
  return reading;
}

void Machine::drain() {
  while (device_.step()) {
  }
}

}  // namespace overlap::model
