// A fix often renumbers an action's calls, so the test of a fault strikes every one of them.
#pragma once

#include "harness/checks/guard.hpp"

namespace cairn {

// Plays the run with each of its failures and holds at every other point of its action. The result
// has the guard's own check alone, and a failure only if that breaks. Nothing without such a fault.
std::optional<TestResult> restrike(const Guard& guard, const LoadedGame& game, const TestCase& test,
                                   const WorkerOptions& workers);

}  // namespace cairn
