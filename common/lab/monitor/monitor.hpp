#pragma once

#include <string_view>

// The monitor is linked into a whole program, which has its own main and never calls it. It reports
// crashes, counts OpenCL objects, makes a chosen call fail, shows other platforms, and feeds
// standard input from a pipe. The judge instructs it through Description::parameters. The monitor
// writes each thing that it sees into the trace at once, as a mark, so that a grade depends on no
// other file of the program's.

namespace lab::monitor {

/// A parameter. If it is present, standard input is a pipe that carries `files::input`, and
/// standard output goes to `files::output`.
inline constexpr const char* piped = "piped";
/// Starts the name of a parameter, which goes on with the start of a function's name. Its value n
/// makes the nth call of any such function fail. Waits count only after the first download, because
/// a wait with nothing in flight does not test the program.
inline constexpr std::string_view fail = "fail ";
/// Parameters. If either is present, the program sees the `Platforms` of a machine with several
/// drivers: with the GPU, or without it.
inline constexpr const char* cpu_first = "cpu first";
inline constexpr const char* no_gpu = "no gpu";

/// Starts a mark, which goes on with the function that was made to fail.
inline constexpr std::string_view failed = "failed ";
/// These start the marks of an object's creation and of its last release. Both go on with the
/// function that created it.
inline constexpr std::string_view created = "created ";
inline constexpr std::string_view released = "released ";
/// Starts a mark, which goes on with a function that was asked to release an object once too often.
inline constexpr std::string_view released_twice = "extra release ";
/// Starts a mark, which goes on with the most bytes by which the pipe's input has been ahead of the
/// output.
inline constexpr std::string_view read_ahead = "read ahead ";
/// A mark: the program asked for a GPU, or for the type of a device.
inline constexpr std::string_view looks_for_gpu = "looks for a GPU";

}  // namespace lab::monitor
