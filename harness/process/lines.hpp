// The lines of JSON that other processes write, thousands in a second.
#pragma once

#include "sim/core/problems.hpp"
#include "sim/core/value.hpp"

namespace cairn {

// It gives what `parse_json` does, or null. It writes over `tree`, and so needs hardly any new
// memory where a line is shaped like the last.
void read_line(std::string_view line, Value& tree, Problems& problems);

}  // namespace cairn
