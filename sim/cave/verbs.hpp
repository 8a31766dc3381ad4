// The verbs of the cave, in the order in which the game declares them.
#pragma once

#include "sim/core/game.hpp"

namespace cairn::cave {

enum class Do : std::uint32_t {
  join,
  move,
  attack,
  interact,
  equip,
  unequip,
  use,
  discard,
  leave,
  end
};

const GameInfo& game_info();

// `args` are integers or ids.
template <class Player, class... Args>
Action make_action(Player player, Do verb, Args... args) {
  return {static_cast<std::uint32_t>(player),
          static_cast<std::uint32_t>(verb),
          {static_cast<std::int64_t>(args)...}};
}

}  // namespace cairn::cave
