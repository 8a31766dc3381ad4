// RapidCheck's generators of plans, for `cairn fuzz` and for properties in tests alike.
#pragma once

#include <rapidcheck.h>
#include "harness/kit/planner.hpp"
#include "sim/core/game.hpp"

namespace cairn {

rc::Gen<WorldPlan> worlds(const Planner& planner);
// Without a world. Each has its own mix of kinds of intent, with some left out altogether: what
// one kind would undo can then build up.
rc::Gen<Plan> plans(const Planner& planner, const GameInfo& info);

}  // namespace cairn
