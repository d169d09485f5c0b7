#include "unit/analysis/pipeline.hpp"

namespace overlap::analysis {
namespace {

class PipelineWriter : public TraceBuilder {
  using Queues = Pipeline::Queues;

 public:
  explicit PipelineWriter(const Pipeline& pipeline)
      : p_(pipeline),
        size_((48 << 20) / p_.chunks),
        slots_(p_.one_upload ? p_.chunks : p_.slots),
        queues_(p_.queues == Queues::one_a_chunk ? static_cast<QueueId>(p_.chunks) : 3),
        in_(line(2).buffer(size_ * slots_)),
        out_(line(3).buffer(size_ * slots_)) {
    trace.profile = "{}";  // So that a replay keeps the kernels' declared costs.
    for (QueueId q = 0; q < queues_; ++q) line(1).queue(p_.queues == Queues::out_of_order);
    for (std::uint64_t chunk = 0; chunk < p_.chunks; ++chunk) add_chunk(chunk);
    for (QueueId q = 0; p_.flushes_at_end && q < queues_; ++q) line(20).flush(q);
    for (QueueId q = 0; q < queues_; ++q) line(21).finish(q);
  }

 private:
  [[nodiscard]] QueueId queue_for(std::uint64_t chunk, QueueId stage) const {
    if (p_.queues == Queues::by_stage) return stage;
    return p_.queues == Queues::one || p_.queues == Queues::out_of_order ? 0
                                                                         : QueueId(chunk % queues_);
  }

  CommandId moved(CommandId id) {
    trace.commands[id].pageable = p_.pageable;
    return id;
  }

  void add_chunk(std::uint64_t i) {
    if (p_.buffers_in_loop) line(9).buffer(size_, trace::Backing::use_host_ptr);
    const Bytes from = part(in_, i % slots_ * size_, size_);
    const Bytes to = part(out_, i % slots_ * size_, size_);
    const std::uint64_t piece = size_ / p_.parts;
    Waits in_free;
    Waits ready;
    if (i >= slots_) in_free = {computed_[i - slots_]};
    if (i >= slots_) ready = downloaded_[i - slots_];
    if (i > 0 && p_.awaits_last_chunk) in_free.push_back(downloaded_.back().back());
    if (p_.one_upload) {
      ready.push_back(i == 0 ? moved(line(10).upload(0, in_)) : 0);
    } else {
      for (std::uint64_t k = 0; k < p_.parts; ++k) {
        ready.push_back(
            moved(line(10).upload(queue_for(i, 0), part(from, k * piece, piece), in_free)));
      }
    }
    const Time cost{Time::rep(static_cast<double>(size_) / p_.profile.upload * p_.kernel_share)};
    computed_.push_back(line(11).kernel(queue_for(i, 1), from, to, ready, cost));
    Waits& done = downloaded_.emplace_back();
    for (std::uint64_t k = 0; k < p_.parts; ++k) {
      done.push_back(moved(
          line(12).download(queue_for(i, 2), part(to, k * piece, piece), {computed_.back()})));
    }
    for (QueueId stage = 0; p_.flushes && stage < 3; ++stage) flush(queue_for(i, stage));
    await(done.back());
    if (p_.host_work > 0ms) line(14).host_work(p_.host_work);
  }

  void await(CommandId id) {
    if (p_.waits == Pipeline::Waits::blocking) block(id);
    if (p_.waits == Pipeline::Waits::finishing) line(13).finish(trace.commands[id].queue);
    if (p_.waits == Pipeline::Waits::callback) callback(id);
    if (p_.waits != Pipeline::Waits::polling) return;
    line(13).poll(id, trace::status::submitted);
    poll(id, trace::status::complete);
  }

  const Pipeline& p_;
  std::uint64_t size_;
  std::uint64_t slots_;
  QueueId queues_;
  Bytes in_;
  Bytes out_;
  Waits computed_;
  std::vector<Waits> downloaded_;
};

}  // namespace

Trace Pipeline::run() const { return model::replay(PipelineWriter(*this).trace, profile); }

}  // namespace overlap::analysis
