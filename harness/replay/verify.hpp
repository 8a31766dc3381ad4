// Verifies one log: the same loot, the same state, and no broken invariant.
#pragma once

#include "harness/games.hpp"
#include "harness/replay/report.hpp"

namespace cairn {

enum class Update { none, state, loot };
constexpr auto names_of(Update /*tag*/) {
  return std::to_array<std::string_view>({"none", "state", "loot"});
}

struct Verification {
  bool invariants = true;
  bool deep = false;
  const Subject* other_data = nullptr;  // Takes the place of the pack in logs of its game.
  std::string data_folder{};
  Games* against = nullptr;
  Update update = Update::none;
  bool force = false;
};

// For a worker. It tells its report last, and a first finding at once, lest the sim die later.
void verify(const std::string& path, Games& games, const Verification& how, const Tell& tell);
// For its supervisor.
Report report_from(const std::string& path, const JobEnd& end, const Games& games);

Report verify_in_worker(const std::string& path, Games& games, const Verification& how = {});

}  // namespace cairn
