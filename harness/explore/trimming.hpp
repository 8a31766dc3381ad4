// A route is found with all that was tried on the way. A few tries rid it of most of that, which
// makes each later visit cheaper and each finding shorter.
#pragma once

#include <functional>

#include "harness/run/test_case.hpp"

namespace cairn {

// Offers ever shorter scripts to `play`, which gives as much of each as serves, if any does.
void trim_script(Script script, const Script& hurried,
                 const std::function<std::optional<Script>(const Script&)>& play);

}  // namespace cairn
