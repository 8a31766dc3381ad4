#include "sim/cave/books.hpp"

#include <fmt/compile.h>
#include <utility>

namespace cairn::cave {

// The rolls are one short text, which is much quicker to make and compare than a tree.
Goods as_goods(const Item& item) {
  std::string rolls(name_of(item.rarity));
  const auto add = [&](std::string_view name, int value) {
    rolls.append(" ").append(name).append("=").append(fmt::format_int(value).c_str());
  };
  for (const auto& [stat, value] : item.base) add(name_of(stat), value);
  for (const loot::Affix& affix : item.affixes) add(affix.affix_id, affix.value);
  return {item.def_id, item.quantity, item.instance_id, std::move(rolls)};
}

std::vector<Goods> as_goods(const Items& items) {
  std::vector<Goods> goods;
  goods.reserve(items.size() + 8);
  for (const Item& item : items) goods.push_back(as_goods(item));
  return goods;
}

Holdings HoldingsReport::changes(const State& state) {
  Holdings changed;
  for (const Player& player : state.players) {
    const auto number = static_cast<std::size_t>(player.id);
    if (gear_hashes_.size() <= number) gear_hashes_.resize(number + 1);
    if (std::exchange(gear_hashes_[number], player.gear.hash()) == player.gear.hash()) continue;
    std::vector<Goods>& goods =
        changed.emplace_back(Holding{fmt::format("player {}", number), as_goods(player.gear->bag)})
            .goods;
    for (const auto& worn : player.gear->equipment) goods.push_back(as_goods(worn.second));
    for (const Item& item : player.gear->stash) goods.push_back(as_goods(item));
  }
  if (std::exchange(piles_hash_, state.piles.hash()) == state.piles.hash()) return changed;
  const auto name = [](PileId id) { return fmt::format("pile {}", static_cast<int>(id)); };
  std::map<PileId, std::uint64_t> before = std::exchange(item_hashes_, {});
  for (const Pile& pile : *state.piles) {
    item_hashes_[pile.id] = pile.items.hash();
    const auto known = before.extract(pile.id);
    if (!known || known.mapped() != pile.items.hash())
      changed.push_back({name(pile.id), as_goods(*pile.items)});
  }
  for (const auto& gone : before) changed.push_back({name(gone.first)});
  return changed;
}

}  // namespace cairn::cave
