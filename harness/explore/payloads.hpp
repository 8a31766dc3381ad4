// Changes a JSON argument a little, in the ways that get past careless checks.
#pragma once

#include <functional>
#include "harness/kit/planner.hpp"

namespace cairn {

// `another` gives a number or text that the game might know, to take the place of one. The result
// is never null, which a text form and the protocol would read as no argument.
Value mutate_payload(Value payload, FuzzRandom& random,
                     const std::function<Value(const Value&)>& another);

}  // namespace cairn
