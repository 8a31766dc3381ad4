// The intents that are about items.
#include "harness/games/cave/fuzz/intents.hpp"
#include "sim/core/json.hpp"

namespace cairn::cave {
namespace {

struct Target {
  PileId pile{};
  Point position;
  ItemId item{};
};

std::optional<Target> choose_pile(const Part& part) {
  std::vector<const Pile*> piles;
  for (const Pile& pile : *part.troupe.state().piles) {
    if (!pile.items->empty()) piles.push_back(&pile);
  }
  if (piles.empty()) return std::nullopt;
  const Pile& pile = *(part.whim.one_in(3) ? piles.back() : part.whim.pick(piles));
  return Target{pile.id, pile.position,
                part.whim.one_in(2) ? part.whim.pick(*pile.items).instance_id : ItemId{}};
}

// One that `suits`, if there is one; now and then any other.
ItemId choose_item(const Part& part, const std::function<bool(loot::Slot)>& suits) {
  const Player* player = part.troupe.inside(part.player);
  if (player == nullptr) return {};
  const bool any = part.whim.one_in(8);
  std::vector<ItemId> ids;
  for (const Item& item : player->gear->bag) {
    const loot::ItemDef* definition = part.troupe.run().world().loot.items.find(item.def_id);
    if (any || (definition != nullptr && suits(definition->slot))) ids.push_back(item.instance_id);
  }
  return ids.empty() ? ItemId{} : part.whim.pick(ids);
}

// As an earlier run might have given it. Stacks are nearly full.
Item keepsake(const loot::ItemDef& definition, Whim& whim) {
  Item item{{},
            definition.id,
            definition.name,
            definition.unique ? loot::Rarity::unique : loot::Rarity::common,
            1,
            {},
            {},
            1};
  item.quantity = std::max(definition.stack - whim.below(3), 1);
  for (const loot::StatRange& line : definition.base)
    item.base[line.stat] = whim.pick({line.range.min, line.range.max});
  return item;
}

}  // namespace

void arrive_laden(const Part& part) {
  const auto& definitions = part.troupe.run().world().loot.items;
  if (definitions.size() == 0) return;
  std::vector<loot::Slot> worn;
  Items items;
  for (int bag = part.whim.pick({2, 4, 18, 19, 20, 20, 21}); bag > 0;) {
    const loot::ItemDef& definition = definitions[part.whim.word() % definitions.size()];
    items.push_back(keepsake(definition, part.whim));
    const bool wears_it = is_gear(definition.slot) &&
                          std::find(worn.begin(), worn.end(), definition.slot) == worn.end();
    wears_it ? worn.push_back(definition.slot) : static_cast<void>(--bag);
  }
  const PlayerId newcomer = part.troupe.join(to_json(to_value(items)));
  if (part.troupe.inside(newcomer) != nullptr && !part.whim.one_in(4))
    loot_a_pile({part.troupe, newcomer, part.whim});
}

void loot_a_pile(const Part& part) {
  const auto target = choose_pile(part);
  if (!target) return;
  const PileId named = part.whim.one_in(4) ? PileId{} : target->pile;
  const auto grab = [&] { part.troupe.act(part.player, Do::interact, named, target->item); };
  const bool greedy = part.whim.one_in(6);  // Tries at every step, and so at every distance.
  if (part.troupe.walk({{part.player, target->position, pickup_reach}},
                       greedy ? std::function<void()>(grab) : nullptr))
    grab();
}

void race_for_a_pile(const Part& part) {
  const PlayerId rival =
      part.troupe.cast(static_cast<std::uint32_t>(part.whim.word()), part.player);
  const auto target = choose_pile(part);
  if (!target || !part.troupe.walk({{part.player, target->position, pickup_reach},
                                    {rival, target->position, pickup_reach}}))
    return;
  part.troupe.act(part.player, Do::interact, target->pile, target->item);
  part.troupe.act(rival, Do::interact, target->pile, target->item);
}

void change_gear(const Part& part) {
  const auto& equipment = part.troupe.inside(part.player)->gear->equipment;
  if (equipment.empty() || part.whim.one_in(2))
    return part.troupe.act(part.player, Do::equip, choose_item(part, loot::is_gear));
  const auto worn =
      std::next(equipment.begin(), part.whim.below(static_cast<int>(equipment.size())));
  const ItemId id = worn->second.instance_id;
  Action take_off = make_action(part.player, Do::unequip);
  take_off.set_text(0, std::string(name_of(worn->first)));
  part.troupe.performance().add(take_off);
  if (part.whim.one_in(2)) part.troupe.tick();
  if (!part.whim.one_in(4)) part.troupe.act(part.player, Do::equip, id);
}

void use_an_item(const Part& part) {
  const ItemId id =
      choose_item(part, [](loot::Slot slot) { return slot == loot::Slot::consumable; });
  for (int times = part.whim.pick({1, 1, 2, 4}); times > 0; --times)
    part.troupe.act(part.player, Do::use, id);
}

void drop_and_retake(const Part& part) {
  part.troupe.act(part.player, Do::discard,
                  choose_item(part, [](loot::Slot /*slot*/) { return true; }));
  if (part.whim.one_in(2)) part.troupe.tick();
  if (part.whim.one_in(2)) part.troupe.act(part.player, Do::interact);
}

}  // namespace cairn::cave
