#pragma once

#include "runtime/loader/loader.hpp"
#include "runtime/record/activity.hpp"
#include "trace/trace.hpp"

namespace overlap::runtime {

/// A call in which the driver may compile kernels. Its time depends on the driver's cache, so it
/// counts neither as the program's own time nor as silence. Do not hold the lock.
class Compilation {
 public:
  Compilation();
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation();

 private:
  ActivityScope compiling_{Activity::compiling};
  trace::Time start_{};
  std::uint64_t memory_before_ = 0;
};

using BuildCallback = void (*)(cl_program, void*);
/// Wraps the program's callback, so that its time and its threads count as the program's.
void run_as_program(BuildCallback& notify, void*& data);

}  // namespace overlap::runtime
