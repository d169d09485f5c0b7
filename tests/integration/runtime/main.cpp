#include <gtest/gtest.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "runtime/hooks.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const auto folder =
      std::filesystem::temp_directory_path() / ("overlap-runtime-" + std::to_string(getpid()));
  setenv(overlap::runtime::trace_folder_variable, folder.c_str(), 1);
  // A program can inherit such a mask. pthread_sigmask would leave this signal out.
  sigset_t faults;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &faults, nullptr, _NSIG / 8);
  const int status = RUN_ALL_TESTS();
  std::filesystem::remove_all(folder);
  return status;
}
