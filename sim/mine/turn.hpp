// The rules of the mine: one function for each verb.
#pragma once

#include "sim/core/events.hpp"
#include "sim/mine/setup.hpp"
#include "sim/mine/state.hpp"

namespace cairn::mine {

Hero new_hero(const Pack& pack, const Setup& setup);

class Turn {
 public:
  Turn(const Pack& pack, const Setup& setup, State& state, Events& events)
      : pack_(pack), setup_(setup), state_(state), hero_(state.hero), events_(events) {}

  // Each gives the reason for its refusal, or is done and gives nothing. Places count from 1.
  std::string_view slay(std::string_view table, std::int64_t gold, std::int64_t xp,
                        std::int64_t damage);
  std::string_view take(std::int64_t index);
  std::string_view equip(std::int64_t slot);
  std::string_view unequip(std::string_view kind);
  std::string_view drink(std::int64_t slot);
  std::string_view buy(std::string_view id);
  std::string_view sell(std::int64_t slot);
  std::string_view sell_junk();

 private:
  const ItemDef& definition(std::string_view id) const;
  const ItemDef* in_slot(std::int64_t slot) const;
  Value shown(const ItemDef& item, std::int64_t quantity = 1) const;
  bool beats_worn_weapon(const ItemDef& item) const;
  void sell_from(std::size_t place, std::int64_t quantity);

  const Pack& pack_;
  const Setup& setup_;
  State& state_;
  Hero& hero_;
  Events& events_;
};

}  // namespace cairn::mine
