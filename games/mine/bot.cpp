#include "games/mine/bot.hpp"

namespace cairn::mine {

bool Bot::act(Tick tick, const Run& run, const Events& /*last*/, std::vector<Action>& actions) {
  const auto& mine = dynamic_cast<const MineRun&>(run);
  const std::optional<Action> chore = below(4) != 0 ? tend_bag(mine) : std::nullopt;
  actions.push_back(chore ? *chore : venture(mine));
  return tick < turns_;
}

// Drinks when it helps, wears what costs more, and sells the gear that costs less.
std::optional<Action> Bot::tend_bag(const MineRun& run) {
  const Hero& hero = run.state().hero;
  std::int64_t slot = 0;
  for (const Stack& stack : *run.state().bag) {
    ++slot;
    const ItemDef& item = *run.pack().items.find(stack.def_id);
    if (item.effect == Effect::heal && hero.life * 2 < hero.stats.at("maxHp"))
      return make_action(Do::drink, slot);
    if (!is_wearable(item.kind)) continue;
    const auto worn = hero.equipment.find(item.kind);
    const bool better =
        worn == hero.equipment.end() || item.price > run.pack().items.find(worn->second)->price;
    return make_action(better ? Do::equip : Do::sell, slot);
  }
  return std::nullopt;
}

Action Bot::venture(const MineRun& run) {
  const Pack& pack = run.pack();
  const std::int64_t random = below(12);
  if (random == 0) return make_action(Do::sell_junk);
  if (random == 1 && !pack.shop.empty()) return make_action(Do::buy, dice_.one_of(pack.shop));
  if ((random < 10 && !run.state().floor->empty()) || pack.tables.size() == 0)
    return make_action(Do::take);
  const LootTable& table = dice_.one_of(pack.tables);
  const std::int64_t gold = below(12);
  const std::int64_t xp = below(9);
  return make_action(Do::slay, table.id, gold, xp, below(7));
}

}  // namespace cairn::mine
