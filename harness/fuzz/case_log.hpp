// Writes a failing run as an ordinary log.
#pragma once

#include "harness/fuzz/trial.hpp"
#include "recorder/io/output_file.hpp"

namespace cairn {

// If the sim does not survive a tick, the log ends with that tick's actions.
void write_case(const Case& found, const std::string& path, Overwrite overwrite, const Crew& crew);

}  // namespace cairn
