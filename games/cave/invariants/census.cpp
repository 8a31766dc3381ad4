// Piles, bags and stashes hold exactly what the loot events say, and keep their limits.
#include <boost/container/small_vector.hpp>

#include "games/cave/invariants/audit.hpp"
#include "sim/core/difference.hpp"
#include "sim/core/json.hpp"

namespace cairn::cave {
namespace {

using Present = boost::container::small_vector<const Item*, 32>;

Present all_of(const Items& items) {
  Present present;
  for (const Item& item : items) present.push_back(&item);
  return present;
}

bool was_touched(const Audit& audit, Holder holder) {
  const auto& touched = audit.ledger.touched();
  return std::any_of(touched.begin(), touched.end(),
                     [&](Holder each) { return each.id == holder.id && each.kind == holder.kind; });
}

void count(const Audit& audit, Holder holder, const Present& present) {
  const Ledger::Holding& due = audit.ledger.holding(holder);
  const std::string_view balance = holder.kind == Holder::Kind::stash ? "stash" : "item_ledger";
  for (const Item* item : present) {
    const auto id = static_cast<std::int64_t>(item->instance_id);
    const auto entry = due.find(id);
    if (entry == due.end()) {
      audit.broke("one_place", "{} has {}, which the events place elsewhere", to_text(holder),
                  label(id, *item));
    } else if (!unchanged(*item, entry->second)) {
      audit.broke("rolls_never_change", "{} has {} with other values than it rolled",
                  to_text(holder), label(id, *item));
    } else if (item->quantity != entry->second.quantity) {
      audit.broke(balance, "{} has {} of {}, and the events add up to {}", to_text(holder),
                  item->quantity, label(id, *item), entry->second.quantity);
    }
  }

  if (present.size() >= due.size()) return;
  for (const auto& entry : due) {
    const auto is_it = [&](const Item* item) {
      return static_cast<std::int64_t>(item->instance_id) == entry.first;
    };
    if (std::any_of(present.begin(), present.end(), is_it)) continue;
    audit.broke(balance, "{} x{} is gone from {}", label(entry.first, entry.second),
                entry.second.quantity, to_text(holder));
  }
}

void check_limits(const Audit& audit, const Player& player) {
  const Gear& gear = *player.gear;
  if (gear.bag.size() > 20)
    audit.broke("bag_limits", "player {} fills {} bag slots", number_of(player), gear.bag.size());
  for (const Item& item : gear.bag) {
    const loot::ItemDef* definition =
        item.quantity == 1 ? nullptr : audit.world.loot.items.find(item.def_id);
    if (item.quantity < 1 || (definition != nullptr && item.quantity > definition->stack)) {
      audit.broke("bag_limits", "player {} has a stack of {} {}", number_of(player), item.quantity,
                  item.def_id);
    }
  }
  for (const auto& [slot, item] : gear.equipment) {
    const loot::ItemDef* definition = audit.world.loot.items.find(item.def_id);
    if (definition == nullptr || definition->slot != slot || !is_gear(slot)) {
      audit.broke("bag_limits", "player {} wears {} as {}", number_of(player), item.def_id,
                  name_of(slot));
    }
  }
}

}  // namespace

void check_gear(const Audit& audit, const Player& player, const Abilities& due) {
  const Holder holder{Holder::Kind::player, number_of(player)};
  if (player.gear.hash() == audit.before.player(holder.id)->gear_hash &&
      !was_touched(audit, holder))
    return;
  check_limits(audit, player);
  Present carried = all_of(player.gear->bag);
  for (const auto& worn : player.gear->equipment) carried.push_back(&worn.second);
  count(audit, holder, carried);
  count(audit, {Holder::Kind::stash, holder.id}, all_of(player.gear->stash));
  if (player.gear->abilities != due) {
    audit.broke("stats_add_up", "player {}: what they wear against what they have: {}", holder.id,
                to_text(differences(to_value(due), to_value(player.gear->abilities)).front()));
  }
}

void check_piles(const Audit& audit) {
  const auto& piles = audit.state.piles;
  const bool changed = piles.hash() != std::exchange(audit.before.piles_hash, piles.hash());
  if (!changed && audit.ledger.touched().empty()) return;
  for (const Pile& pile : *piles) {
    const Holder holder{Holder::Kind::pile, static_cast<std::int64_t>(pile.id)};
    PileBefore& was = audit.before.piles[holder.id];
    was.position = pile.position;
    const bool refilled = pile.items.hash() != std::exchange(was.items_hash, pile.items.hash());
    if (refilled || was_touched(audit, holder)) count(audit, holder, all_of(*pile.items));
    if (pile.items->empty() && !pile.chest)
      audit.broke("item_ledger", "pile {} is empty, and stays", holder.id);
  }
  // A pile that is gone must have been emptied.
  auto next = piles->begin();
  std::erase_if(audit.before.piles, [&](const auto& was) {
    while (next != piles->end() && static_cast<std::int64_t>(next->id) < was.first) ++next;
    const bool gone = next == piles->end() || static_cast<std::int64_t>(next->id) != was.first;
    if (gone) count(audit, {Holder::Kind::pile, was.first}, {});
    return gone;
  });
}

}  // namespace cairn::cave
