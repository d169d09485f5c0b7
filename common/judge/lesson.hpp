#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "judge/random.hpp"
#include "lab/chunk.hpp"
#include "model/profile.hpp"

namespace overlap::judge {

struct Plan;

using Parameters = std::map<std::string, double>;
using Elements = std::vector<lab::Element>;

/// The elements in a mebibyte.
inline constexpr std::size_t mebibyte = (std::size_t{1} << 20) / sizeof(lab::Element);

/// How long each part of the job takes, where uploading the whole input from pinned memory takes 1.
/// The kernel's rounds and the host's costs follow from these and from the device.
struct Stages {
  double kernel = 1;   ///< All the job's kernels together.
  double host = 0;     ///< All the calls of Job::host_step together.
  double prepare = 0;  ///< Job::prepare for every chunk. With 0 it is a plain copy.
  double consume = 0;  ///< Job::consume for every chunk. With 0 it is a plain copy.
};

/// The settings of one run of the exercise. A field that is not set takes the lesson's value.
struct Setting {
  std::string name = "main";
  /// If not set, the run uses `two_engines`, and the main run is repeated on the device that the
  /// student chooses.
  std::optional<model::Profile> profile;
  std::optional<Stages> stages;
  std::optional<std::size_t> elements;
  std::optional<std::size_t> chunks;
  Parameters parameters;
  bool timed = true;  ///< Whether overlap and the rules are judged on it.
  /// Starts each message about this run: "On a slower device". By default they give its name.
  std::string where;
  /// Repeats the lesson's small runs with these settings. Set it if an answer may take a different
  /// branch here than in the main run.
  bool small_runs_too = false;
};

/// A lesson's job, and the runs in which it is judged.
struct Lesson {
  std::vector<std::string> kernels{"scramble"};  ///< Each is the kernel NAME of kernels/NAME.cl.
  Stages stages;
  std::size_t elements = 8 * mebibyte;
  std::size_t chunks = 32;
  /// For a reduction, such as a sum or a histogram: the elements of the output, whatever the size
  /// of the input. The exercise may combine partial results on the host. Set `expected` too.
  std::size_t reduces_to = 0;
  /// The memory limit, in pairs of buffers of Job::slot_bytes. With 0 there is none.
  std::size_t slots = 0;
  std::size_t host_steps = 1;  ///< How many steps Stages::host is cut into.
  bool pinned = true;          ///< Whether the input and the output are.
  /// Allows copies between host buffers that are not in the trace, such as std::copy. They take no
  /// simulated time, so set this only where a free copy cannot change the grade.
  bool unseen_copies = false;
  /// False where the exercise only reports figures. The output and the dataflow are then not
  /// judged, and there are no small runs and no run on another device.
  bool has_output = true;
  /// Whether a race's message says which event to put in which wait list. Set it to false where
  /// finding that out is the exercise.
  bool race_fixes = true;
  Parameters parameters;  ///< For Job::parameter. A request may replace them.

  std::vector<Setting> runs{Setting{}};  ///< The first is the main run.
  /// Adds the untimed runs `empty`, `one`, `ragged` and `large_ragged`, on the main run's device.
  bool small_runs = true;

  /// Changes each run's plan, where the fields above are not enough.
  std::function<void(Plan&, Random&)> shape;
  /// The right output. By default each chunk is prepared, scrambled and consumed.
  std::function<Elements(const Plan&)> expected;
};

/// Every lesson's test file defines this. `random` comes from the request's seed.
Lesson lesson(Random& random);

/// The folder tests/lessons/ID, for files that the test reads. List them under "data" in
/// lesson.json.
const std::filesystem::path& data_folder();

/// A shipped profile, such as "one_engine_fifo".
model::Profile profile(const std::string& name);

}  // namespace overlap::judge
