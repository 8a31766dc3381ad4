// How the mine is fuzzed: small bags, odd prices and little gold.
#pragma once

#include "harness/kit/planner.hpp"

namespace cairn::mine {

const Planner& planner();

}  // namespace cairn::mine
