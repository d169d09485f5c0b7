#pragma once

#include <cstdint>

/// The stacks of the program's threads, whose pages are protected if a command owns a local array.
namespace overlap::runtime {

bool is_on_this_stack(std::uint64_t address);
/// Gives the calling thread a separate stack for the handlers that are installed from now on.
void use_signal_stack();
void stop_using_signal_stacks();
/// What to add to the flags of a handler that is installed now.
int signal_stack_flag();
/// From a handler: tells the traps where the interrupted stack ends. Returns whether that
/// unprotected any memory.
bool report_stack_use(const void* context);

}  // namespace overlap::runtime
