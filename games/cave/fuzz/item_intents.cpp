// The intents that are about items.
#include <algorithm>
#include "games/cave/fuzz/intents.hpp"
#include "sim/core/json.hpp"

namespace cairn::cave {
namespace {

struct Target {
  PileId pile{};
  Point position;
  ItemId item{};
};

std::optional<Target> choose_pile(const Turn& turn) {
  std::vector<const Pile*> piles;
  for (const Pile& pile : *turn.party.state().piles) {
    if (!pile.items->empty()) piles.push_back(&pile);
  }
  if (piles.empty()) return std::nullopt;
  const Pile& pile = *(turn.random.one_in(3) ? piles.back() : turn.random.pick(piles));
  return Target{pile.id, pile.position,
                turn.random.one_in(2) ? turn.random.pick(*pile.items).instance_id : ItemId{}};
}

// One that `suits`, if there is one; now and then any other.
ItemId choose_item(const Turn& turn, const std::function<bool(loot::Slot)>& suits) {
  const Player* player = turn.party.inside(turn.player);
  if (player == nullptr) return {};
  const bool any = turn.random.one_in(8);
  std::vector<ItemId> ids;
  for (const Item& item : player->gear->bag) {
    const loot::ItemDef* definition = turn.party.run().world().loot.items.find(item.def_id);
    if (any || (definition != nullptr && suits(definition->slot))) ids.push_back(item.instance_id);
  }
  return ids.empty() ? ItemId{} : turn.random.pick(ids);
}

// As an earlier run might have given it. Stacks are nearly full.
Item keepsake(const loot::ItemDef& definition, FuzzRandom& random) {
  Item item{{},
            definition.id,
            definition.name,
            definition.unique ? loot::Rarity::unique : loot::Rarity::common,
            1,
            {},
            {},
            1};
  item.quantity = std::max(definition.stack - random.below(3), 1);
  for (const loot::StatRange& line : definition.base)
    item.base[line.stat] = random.pick({line.range.min, line.range.max});
  return item;
}

}  // namespace

void arrive_laden(const Turn& turn) {
  const auto& definitions = turn.party.run().world().loot.items;
  if (definitions.size() == 0) return;
  std::vector<loot::Slot> worn;
  Items items;
  for (int bag = turn.random.pick({2, 4, 18, 19, 20, 20, 21}); bag > 0;) {
    const loot::ItemDef& definition = definitions[turn.random.word() % definitions.size()];
    items.push_back(keepsake(definition, turn.random));
    const bool wears_it = is_gear(definition.slot) &&
                          std::find(worn.begin(), worn.end(), definition.slot) == worn.end();
    wears_it ? worn.push_back(definition.slot) : static_cast<void>(--bag);
  }
  const PlayerId newcomer = turn.party.join(to_json(to_value(items)));
  if (turn.party.inside(newcomer) != nullptr && !turn.random.one_in(4))
    loot_a_pile({turn.party, newcomer, turn.random});
}

void loot_a_pile(const Turn& turn) {
  const auto target = choose_pile(turn);
  if (!target) return;
  const PileId named = turn.random.one_in(4) ? PileId{} : target->pile;
  const auto grab = [&] { turn.party.act(turn.player, Do::interact, named, target->item); };
  const bool greedy = turn.random.one_in(6);  // Tries at every step, and so at every distance.
  if (turn.party.walk({{turn.player, target->position, pickup_reach}},
                      greedy ? std::function<void()>(grab) : nullptr))
    grab();
}

void race_for_a_pile(const Turn& turn) {
  const PlayerId rival =
      turn.party.someone(static_cast<std::uint32_t>(turn.random.word()), turn.player);
  const auto target = choose_pile(turn);
  if (!target || !turn.party.walk({{turn.player, target->position, pickup_reach},
                                   {rival, target->position, pickup_reach}}))
    return;
  turn.party.act(turn.player, Do::interact, target->pile, target->item);
  turn.party.act(rival, Do::interact, target->pile, target->item);
}

void change_gear(const Turn& turn) {
  const auto& equipment = turn.party.inside(turn.player)->gear->equipment;
  if (equipment.empty() || turn.random.one_in(2))
    return turn.party.act(turn.player, Do::equip, choose_item(turn, loot::is_gear));
  const auto worn =
      std::next(equipment.begin(), turn.random.below(static_cast<int>(equipment.size())));
  const ItemId id = worn->second.instance_id;
  Action take_off = make_action(turn.player, Do::unequip);
  take_off.set_text(0, std::string(name_of(worn->first)));
  turn.party.planned().add(take_off);
  if (turn.random.one_in(2)) turn.party.tick();
  if (!turn.random.one_in(4)) turn.party.act(turn.player, Do::equip, id);
}

void use_an_item(const Turn& turn) {
  const ItemId id =
      choose_item(turn, [](loot::Slot slot) { return slot == loot::Slot::consumable; });
  for (int times = turn.random.pick({1, 1, 2, 4}); times > 0; --times)
    turn.party.act(turn.player, Do::use, id);
}

void drop_and_retake(const Turn& turn) {
  turn.party.act(turn.player, Do::discard,
                 choose_item(turn, [](loot::Slot /*slot*/) { return true; }));
  if (turn.random.one_in(2)) turn.party.tick();
  if (turn.random.one_in(2)) turn.party.act(turn.player, Do::interact);
}

}  // namespace cairn::cave
