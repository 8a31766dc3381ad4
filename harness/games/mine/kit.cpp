#include "harness/games/kits.hpp"
#include "harness/games/mine/bot.hpp"
#include "harness/games/mine/invariants/checkers.hpp"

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
  };
}

}  // namespace cairn
