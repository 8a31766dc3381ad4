// A route is found with all that was tried on the way. A few tries rid it of most of that, which
// makes each later visit cheaper and each finding shorter.
#pragma once

#include <functional>

#include "harness/run/test_case.hpp"

namespace cairn {

// Offers ever shorter scripts to `still_serves`, which keeps the last that does.
void trim_script(Script script, const std::function<bool(const Script&)>& still_serves);

}  // namespace cairn
