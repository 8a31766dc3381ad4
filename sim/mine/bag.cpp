#include "sim/mine/bag.hpp"

#include <algorithm>

namespace cairn::mine {

bool add_to_bag(Stacks& bag, const ItemDef& item, std::int64_t quantity, const Setup& setup) {
  constexpr std::int64_t no_limit = std::int64_t{1} << 48;
  std::int64_t per_slot = setup.stack_limit > 0 ? setup.stack_limit : no_limit;
  if (is_wearable(item.kind)) per_slot = 1;
  const auto room_in = [&](const Stack& stack) {
    return stack.def_id == item.id ? per_slot - stack.quantity : 0;
  };

  std::int64_t room = (setup.slots - std::ssize(bag)) * per_slot;
  for (const Stack& stack : bag) room += room_in(stack);
  if (quantity > room) return false;

  for (Stack& stack : bag) {
    const std::int64_t amount = std::min(quantity, room_in(stack));
    stack.quantity += amount;
    quantity -= amount;
  }
  for (; quantity > 0; quantity -= per_slot) bag.push_back({item.id, std::min(quantity, per_slot)});
  return true;
}

void remove_from_bag(Stacks& bag, std::size_t slot, std::int64_t quantity) {
  bag[slot].quantity -= quantity;
  if (bag[slot].quantity <= 0) bag.erase(bag.begin() + static_cast<std::ptrdiff_t>(slot));
}

}  // namespace cairn::mine
