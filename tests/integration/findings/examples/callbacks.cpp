#include <functional>
#include <future>

#include "setup.hpp"

namespace examples {
namespace {

// Runs `body` in the callback of a kernel, and waits until it has run.
void in_a_callback(Setup& s, const std::function<void()>& body) {
  static std::packaged_task<void()> task;
  task = std::packaged_task<void()>(body);
  const std::future<void> ran = task.get_future();
  cl::Event doubled;
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count, cl::NullRange, nullptr, &doubled);
  doubled.setCallback(CL_COMPLETE, [](cl_event, cl_int, void*) { task(); });
  s.kernels.flush();
  ran.wait();
}

// [callback_downloads]
void callback_downloads(Setup& s) {
  in_a_callback(s, [&] {
    s.downloads.enqueueReadBuffer(s.out, s.fixed ? CL_FALSE : CL_TRUE, 0, size, s.output.data());
    s.downloads.flush();
  });
  s.downloads.finish();
}
// [callback_downloads]

void callback_finishes_a_queue(Setup& s) {
  in_a_callback(s, [&] {
    s.uploads.enqueueFillBuffer(s.in, cl_int{0}, 0, size);
    s.fixed ? s.uploads.flush() : s.uploads.finish();
  });
}

// The faulty callback is on the kernel before the upload.
void callback_refills_a_blocking_upload(Setup& s) {
  static std::packaged_task<void()> refill([&] { s.input[5] = 7; });
  const auto callback = [](cl_event, cl_int, void*) { refill(); };
  const std::future<void> refilled = refill.get_future();
  cl::Event done;
  s.kernels.enqueueNDRangeKernel(s.twice, cl::NullRange, count, cl::NullRange, nullptr, &done);
  if (!s.fixed) done.setCallback(CL_COMPLETE, callback);
  s.kernels.enqueueWriteBuffer(s.in, CL_TRUE, 0, pitch, s.input.data(), nullptr, &done);
  if (s.fixed) done.setCallback(CL_COMPLETE, callback);
  refilled.wait();
}

const Family callbacks_family{
    {"callback_refills_a_blocking_upload", "host-race", callback_refills_a_blocking_upload},
    {"callback_downloads", "blocking-callback", callback_downloads},
    {"callback_finishes_a_queue", "blocking-callback", callback_finishes_a_queue}};

}  // namespace
}  // namespace examples
