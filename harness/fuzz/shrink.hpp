// Makes a failing run as small as it can be while it fails in the same way.
#pragma once

#include "harness/fuzz/reduce.hpp"
#include "harness/fuzz/trial.hpp"

namespace cairn {

// How a log's actions fail today; with `where`, where they first have such an event.
std::optional<Case> examine(const Script& plain, const Subject& subject, const Start& start,
                            const Where& where, const Crew& crew);

// At the deadline it gives the best so far.
Case shrink(const Case& found, const Where& where, const Crew& crew, const Deadline& deadline);

// A hang costs its whole timeout at every try, so the tries get a short one.
Crew crew_for_shrinking(const Crew& crew, const Violation& failure);

}  // namespace cairn
