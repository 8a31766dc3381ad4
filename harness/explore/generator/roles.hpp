// What a verb's whole numbers stand for: an amount, a player, or one of a few slots. Their bounds
// give a first guess, and play corrects it.
#pragma once

#include "harness/explore/rates.hpp"
#include "harness/run/cast.hpp"
#include "recorder/stock.hpp"
#include "sim/core/action.hpp"

namespace cairn::explore {

class Roles {
 public:
  Roles(const std::vector<Verb>& verbs, const Cast& cast, Rates& rates)
      : verbs_(verbs), cast_(cast), rates_(rates) {}

  // Of a tick in which only that action was accepted.
  void learn(const Action& action, const std::vector<LotChange>& changes);

  // Each gives places among the verb's arguments.
  std::optional<std::size_t> amount_in(std::uint32_t verb) const;
  std::optional<std::size_t> player_in(std::uint32_t verb) const;
  std::vector<std::size_t> slots_in(std::uint32_t verb) const;

  // By its bounds alone.
  bool may_name_a_player(const Argument& argument) const;
  // Another than its own.
  std::optional<std::uint32_t> player_named_by(const Action& action) const;

  // Or the most that it may have. An action without an amount stays as it is.
  Action with_amount(Action action, std::int64_t amount) const;
  // With 1 for its amount, and for the numbers of its payload.
  Action modest(Action action) const;
  // With the most, half of that, and so on. Some of them add up to any amount.
  std::vector<Action> in_halving_amounts(const Action& action) const;

 private:
  const std::vector<Verb>& verbs_;
  const Cast& cast_;
  Rates& rates_;
};

}  // namespace cairn::explore
