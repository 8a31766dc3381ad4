#include "harness/games/built_in.hpp"

#include "harness/games/cave/clients.hpp"
#include "harness/games/cave/fuzz/planner.hpp"
#include "harness/games/cave/stage.hpp"
#include "harness/games/cave/tables.hpp"
#include "harness/games/kits.hpp"
#include "harness/games/mine/planner.hpp"
#include "harness/games/mine/tables.hpp"

namespace cairn {

Kit full_cave_kit() {
  static const Extras extras{.setup = Object{{"dialect", "design"}},
                             .tables = cave::make_tables,
                             .planner = &cave::planner(),
                             .stage = cave::make_stage,
                             .client_bot = cave::make_client_bot,
                             .play_in_terminal = cave::play_in_terminal};
  Kit kit = cave_kit();
  kit.extras = &extras;
  return kit;
}

Kit full_mine_kit() {
  static const Extras extras{.tables = mine::make_tables, .planner = &mine::planner()};
  Kit kit = mine_kit();
  kit.extras = &extras;
  return kit;
}

}  // namespace cairn
