// Goes back to the tick of a finding, to tell what happened in it.
#pragma once

#include "harness/games.hpp"
#include "harness/replay/report.hpp"

namespace cairn {

// Adds that tick's actions, and its events other than loot.
void explain_tick(Report& report, const std::string& path, const Subject& subject);

// For a worker that died while it verified the report's log. It runs no sim.
void explain_death(Report& report, const Death& death, const Games& games);

}  // namespace cairn
