#include "games/kits.hpp"
#include "games/mine/bot.hpp"
#include "games/mine/drawing.hpp"
#include "games/mine/invariants/checkers.hpp"
#include "games/mine/planner.hpp"
#include "games/mine/tables.hpp"

namespace cairn {

Kit mine_kit() {
  return {
      .name = "mine",
      .load =
          [](const Files& pack, Problems& problems) {
            return std::make_unique<mine::MineGame>(mine::read_pack(pack, problems));
          },
      .pack = mine_pack(),
      .pack_files = mine::pack_file_names(),
      .checkers = mine::make_checkers,
      .item_invariants = false,
      // The mine has one hero, however many are asked for.
      .bots = [](Seed seed, int /*players*/) { return std::make_unique<mine::Bot>(seed); },
      .checks = {"bag_limits", "gold_ledger", "life_and_mana", "own_table",
                 "refusal_changes_nothing"},
      .tables = mine::make_tables,
      .planner = &mine::planner(),
      .draw = mine::draw,
  };
}

}  // namespace cairn
