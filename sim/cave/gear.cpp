#include "sim/cave/gear.hpp"

#include <algorithm>

namespace cairn::cave {
namespace {

using loot::Stat;

constexpr int unarmed_damage = 10;
constexpr int base_health = 100;
constexpr int base_speed = 220 * pixel / ticks_per_second;
constexpr int base_attack_ticks = ticks_per_second / 2;
constexpr int base_extract_ticks = 3 * ticks_per_second;
constexpr int least_percent = -90;
constexpr int most_speed_percent = 20;

int hastened(int ticks, int percent) { return (ticks * 100 + percent - 1) / percent; }

bool merges_with(const Item& stack, const Item& item) {
  return stack.def_id == item.def_id && stack.rarity == item.rarity && stack.base == item.base &&
         stack.affixes == item.affixes;
}

}  // namespace

Abilities abilities_of(const std::map<loot::Slot, Item>& equipment) {
  const auto sum = [&](Stat stat) {
    int total = 0;
    for (const auto& worn : equipment) total += stat_of(worn.second, stat);
    return total;
  };
  const auto percent = [&](Stat stat) { return 100 + std::max(sum(stat), least_percent); };
  const bool armed = equipment.contains(loot::Slot::weapon);
  return {
      .damage = std::max(sum(Stat::damage), 0) + (armed ? 0 : unarmed_damage),
      .armor = std::max(sum(Stat::armor), 0),
      .max_health = std::max(base_health + sum(Stat::max_health), 1),
      .attack_ticks = hastened(base_attack_ticks, percent(Stat::attack_speed)),
      .extract_ticks = hastened(base_extract_ticks, percent(Stat::extract_speed)),
      .speed = base_speed * std::min(percent(Stat::move_speed), 100 + most_speed_percent) / 100,
      .detect_percent = percent(Stat::detect_radius),
  };
}

void refresh_abilities(Player& player) {
  Gear& gear = player.gear.edit();
  gear.abilities = abilities_of(gear.equipment);
  player.health = std::min(player.health, gear.abilities.max_health);
}

Stowed stow(Items& bag, const Item& item, int stack_size) {
  Stowed stowed;
  for (Item& stack : bag) {
    const int amount = std::min(stack_size - stack.quantity, item.quantity - stowed.quantity);
    if (amount <= 0 || !merges_with(stack, item)) continue;
    stack.quantity += amount;
    stowed.quantity += amount;
    stowed.into.push_back({stack.instance_id, amount});
  }
  if (stowed.quantity < item.quantity && bag.size() < bag_slots) {
    bag.push_back(item);
    bag.back().quantity -= stowed.quantity;
    stowed.quantity = item.quantity;
  }
  return stowed;
}

Items strip(Gear& gear) {
  Items items;
  for (auto& worn : gear.equipment) items.push_back(std::move(worn.second));
  std::move(gear.bag.begin(), gear.bag.end(), std::back_inserter(items));
  gear.equipment.clear();
  gear.bag.clear();
  gear.abilities = abilities_of(gear.equipment);
  return items;
}

}  // namespace cairn::cave
