#pragma once

#include "judge/run.hpp"

namespace overlap::judge {

/// Fills in a run's window, figures, lower bound and `undone` from its plan, report and trace. The
/// costs and times in the trace are not trusted, so they are first computed again. The lab's set-up
/// is removed from the trace. Throws Error if the trace is inconsistent.
void assess_simulated(Run& run);

/// The same for a whole program. A run on a real device gets only its window and figures.
void assess_program(Run& run, bool simulated);

}  // namespace overlap::judge
