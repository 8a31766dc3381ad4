// The rules of the mine: one function for each verb.
#pragma once

#include "sim/core/events.hpp"
#include "sim/core/refusal.hpp"
#include "sim/mine/setup.hpp"
#include "sim/mine/state.hpp"

namespace cairn::mine {

// And as much XP. An action that would pass it is refused.
constexpr std::int64_t most_gold = 1'000'000'000'000'000;

Hero new_hero(const Pack& pack, const Setup& setup);

class Turn {
 public:
  Turn(const Pack& pack, const Setup& setup, State& state, Events& events)
      : pack_(pack), setup_(setup), state_(state), hero_(state.hero), events_(events) {}

  // Places count from 1.
  Refusal slay(std::string_view table, std::int64_t gold, std::int64_t xp, std::int64_t damage);
  Refusal take(std::int64_t index);
  Refusal equip(std::int64_t slot);
  Refusal unequip(std::string_view kind);
  Refusal drink(std::int64_t slot);
  Refusal buy(std::string_view id);
  Refusal sell(std::int64_t slot);
  Refusal sell_junk();

 private:
  const ItemDef& definition(std::string_view id) const;
  const ItemDef* in_slot(std::int64_t slot) const;
  Value shown(const ItemDef& item, std::int64_t quantity = 1) const;
  bool beats_worn_weapon(const ItemDef& item) const;
  bool has_room_for_gold(std::int64_t each, std::int64_t times) const;
  void sell_from(std::size_t place, std::int64_t quantity);

  const Pack& pack_;
  const Setup& setup_;
  State& state_;
  Hero& hero_;
  Events& events_;
};

}  // namespace cairn::mine
