// A player's bag and equipment.
#pragma once

#include "sim/cave/state.hpp"

namespace cairn::cave {

Abilities abilities_of(const std::map<loot::Slot, Item>& equipment);

// Brings abilities and health into line with what is now worn.
void refresh_abilities(Player& player);

struct TopUp {
  ItemId instance_id{};
  int quantity = 0;
  CAIRN_FIELDS(instance_id, quantity)
};

struct Stowed {
  int quantity = 0;
  std::vector<TopUp> into;
};

// Puts as much of `item` in the bag as fits: onto stacks first, then into a free slot.
Stowed stow(Items& bag, const Item& item, int stack_size);

// Empties equipment and bag, in that order.
Items strip(Gear& gear);

}  // namespace cairn::cave
