// The hero's bag: potions and misc stack, and other items take a slot each.
#pragma once

#include "sim/mine/setup.hpp"
#include "sim/mine/state.hpp"

namespace cairn::mine {

// All or nothing. Old stacks are topped up first.
bool add_to_bag(Stacks& bag, const ItemDef& item, std::int64_t quantity, const Setup& setup);
void remove_from_bag(Stacks& bag, std::size_t slot, std::int64_t quantity);

}  // namespace cairn::mine
