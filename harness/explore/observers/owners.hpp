// Which holders are a player's own. Unless their names say so, it is learned from what each
// player's actions move.
#pragma once

#include <boost/container/small_vector.hpp>

#include "harness/explore/rates.hpp"
#include "harness/kit/checker.hpp"
#include "harness/run/cast.hpp"
#include "recorder/stock.hpp"

namespace cairn::explore {

using OwnLots = boost::container::small_vector<std::reference_wrapper<const Lot>, 16>;

std::span<const Lot> lots_in(const std::string& holder, const Stock& stock);

// By how many its count has risen or fallen.
std::uint64_t size_of(const LotChange& change);

// As many as were listed: two stacks of one kind are one lot.
std::size_t stacks_in(const OwnLots& lots);

// Stands for the kinds, and for how many stacks each has.
Feature mix_in(const std::vector<Lot>& lots);

// It judges a holder when it first meets it, and keeps to that.
class Owners {
 public:
  Owners(Rates& rates, const Cast& cast) : rates_(rates), cast_(cast) {}

  // The holders in the stock's last changes.
  void meet(const Stock& stock);
  void learn(const Step& step, const Stock& stock);

  // Those that are any player's own, with whose they are.
  const std::map<std::string, std::vector<std::uint32_t>>& holders() const { return owned_; }
  bool is_a_players(const std::string& holder) const { return owned_.contains(holder); }
  bool owns(std::uint32_t player, const std::string& holder) const;
  // Or it ends in their number, as a house or a mailbox may.
  bool may_be_own(std::uint32_t player, const std::string& holder) const;
  // Nothing in a game without holdings.
  OwnLots lots_of(const Stock* stock, std::uint32_t player) const;

 private:
  std::vector<std::uint32_t> owners_of(const std::string& holder) const;

  Rates& rates_;
  const Cast& cast_;
  std::set<std::string> met_;
  std::map<std::string, std::vector<std::uint32_t>> owned_;
  std::map<std::uint32_t, std::vector<std::string>> holders_;  // By player.
};

}  // namespace cairn::explore
