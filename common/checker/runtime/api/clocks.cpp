// The timers, and the lab's hooks into the host's clock.

#include "model/clock.hpp"
#include "runtime/api/enqueue.hpp"
#include "runtime/sim/pages.hpp"
#include "trace/timing.hpp"

using namespace overlap;
using namespace overlap::runtime;

namespace {

// OpenCL's host timer need not match any other clock, so here it differs from the lab's.
constexpr trace::Time host_timer_epoch = std::chrono::hours(1);

trace::Time read_virtual_clock(ApiCall& call, bool in_driver) {
  call.record(trace::CallKind::read_clock, trace::none, in_driver ? 1 : 0);
  return call.state.simulator->read_clock(in_driver);
}

cl_int simulated_timers(cl_device_id device, cl_ulong* device_timestamp, cl_ulong* host_timestamp) {
  ApiCall call(__func__);
  const model::DeviceClock& clock = call.state.simulator->profile().clock;
  if (!call.state.shows(device)) return CL_INVALID_DEVICE;
  if (!clock.host_timer) return CL_INVALID_OPERATION;
  if (device_timestamp == nullptr || host_timestamp == nullptr) return CL_INVALID_VALUE;
  const trace::Time now = read_virtual_clock(call, true);
  *device_timestamp = model::device_time(clock, now).count();
  *host_timestamp = (host_timer_epoch + now).count();
  return CL_SUCCESS;
}

}  // namespace

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* device_timestamp,
                               cl_ulong* host_timestamp) {
  return runtime_state().simulator != nullptr
             ? simulated_timers(device, device_timestamp, host_timestamp)
             : real().clGetDeviceAndHostTimer(device, device_timestamp, host_timestamp);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong* host_timestamp) {
  cl_ulong device_timestamp = 0;
  return runtime_state().simulator != nullptr
             ? simulated_timers(device, &device_timestamp, host_timestamp)
             : real().clGetHostTimer(device, host_timestamp);
}

std::int64_t overlapNow() {
  if (runtime_state().simulator == nullptr) return runtime_state().backend->now().count();
  ApiCall call(__func__);
  return read_virtual_clock(call, false).count();
}

void overlapHostRead(const void* bytes, std::size_t size) {
  if (size > 0) report_touch({address_of(bytes), address_of(bytes) + size}, Touch::read);
}

void overlapMark(const char* label) {
  ApiCall call(__func__);
  call.record(trace::CallKind::mark, call.state.recorder.add(trace::Tag::mark, std::string(label)));
}

void overlapHostWork(const HostWorkRequest* order) {
  trace::HostWork work{order->label, model::whole_time(static_cast<double>(order->cost_ns)),
                       order->copied};
  if (order->read_bytes > 0) {
    work.accesses.push_back({trace::host_memory, {address_of(order->reads), order->read_bytes}});
  }
  if (order->written_bytes > 0) {
    work.accesses.push_back(
        {trace::host_memory, {address_of(order->writes), order->written_bytes}, true});
  }
  ApiCall call(__func__);
  const trace::CallId begun =
      call.record(trace::CallKind::host_work, call.state.recorder.add(trace::Tag::host_work, work));
  const trace::Time ago = call.state.backend->work(call.lock, work, *order);
  call.record(trace::CallKind::resume, begun, trace::resume_value(work, ago));
}
