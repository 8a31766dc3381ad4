// Everything about a mine run that changes as it is played.
#pragma once

#include "sim/core/hash.hpp"
#include "sim/mine/mulberry.hpp"
#include "sim/mine/pack.hpp"

namespace cairn::mine {

struct Stack {
  std::string def_id;
  std::int64_t quantity = 1;
  CAIRN_FIELDS(def_id, quantity)

  bool operator==(const Stack&) const = default;
};

using Stacks = std::vector<Stack>;

struct Hero {
  int life = 0;
  int mana = 0;
  std::int64_t gold = 0;
  std::int64_t xp = 0;
  int level = 0;
  std::map<Kind, std::string> equipment;
  Modifiers stats;  // The base plus what is worn.
  CAIRN_FIELDS(life, mana, gold, xp, level, equipment, stats)
};

struct State {
  Tick tick = 0;
  Mulberry generator;
  Hero hero;
  Section<Stacks> bag;
  Section<Stacks> floor;
  CAIRN_FIELDS(tick, generator, hero, bag, floor)
};

}  // namespace cairn::mine
