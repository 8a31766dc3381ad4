#include "harness/explore/observers/owners.hpp"

#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::ptrdiff_t most_lots_of_a_holder = 256;
constexpr std::uint64_t least_moves = 8;
constexpr double least_share_by_number = 0.75;
constexpr double least_share_of_moves = 0.25;

// "player 7", and also "player 7's bank".
std::optional<std::uint32_t> named_owner_of(const std::string& holder) {
  const std::vector<std::uint32_t> numbers = numbers_in(holder);
  if (numbers.empty() || !holder.starts_with(holder_named_for(numbers.front())))
    return std::nullopt;
  return numbers.front();
}

bool is_likely(Rate rate, double least_share) {
  return rate.tries < least_moves || rate.estimate() >= least_share;
}

}  // namespace

std::span<const Lot> lots_in(const std::string& holder, const Stock& stock) {
  const auto lots = stock.holders().find(holder);
  return lots == stock.holders().end() ? std::span<const Lot>() : lots->second;
}

std::uint64_t size_of(const LotChange& change) {
  return std::max(change.lot.count, change.before) - std::min(change.lot.count, change.before);
}

std::size_t stacks_in(const OwnLots& lots) {
  std::size_t stacks = 0;
  for (const Lot& lot : lots) stacks += static_cast<std::size_t>(lot.listings);
  return stacks;
}

Feature mix_in(const std::vector<Lot>& lots) {
  Feature mix = 0;
  for (const Lot& lot : lots)
    mix +=
        combine(feature_of(lot.goods.kind), static_cast<std::uint64_t>(std::min(lot.listings, 3)));
  return mix;
}

void Owners::meet(const Stock& stock) {
  std::vector<const std::string*> fresh;
  for (const LotChange& change : stock.changes()) {
    if (!met_.insert(change.holder).second) continue;
    fresh.push_back(&change.holder);
    if (named_owner_of(change.holder)) rates_.note(1, Topic::names_players);
  }
  for (const std::string* holder : fresh) {
    for (const std::uint32_t player : owners_of(*holder)) {
      owned_[*holder].push_back(player);
      holders_[player].push_back(*holder);
    }
  }
}

void Owners::learn(const Step& step, const Stock& stock) {
  if (stock.changes().empty() || step.actions.size() != step.events.rejected().size() + 1 ||
      rates_.of(Topic::names_players).tries > 0)
    return;
  std::size_t place = 0;
  while (!step.accepted(place)) ++place;
  const std::uint32_t player = step.actions[place].player;
  std::map<Feature, bool> bears_the_number;  // By sort.
  for (const LotChange& change : stock.changes())
    bears_the_number[sort_of(change.holder)] |= contains(numbers_in(change.holder), player);
  bool any_numbered = false;
  for (const auto& [sort, bears_it] : bears_the_number) {
    rates_.note(bears_it, Topic::follows_number, sort);
    rates_.note(1, Topic::moved_by, player, sort);
    any_numbered = any_numbered || (bears_it && is_likely(rates_.of(Topic::follows_number, sort),
                                                          least_share_by_number));
  }
  rates_.note(any_numbered, Topic::follows_number);
  rates_.note(1, Topic::moved_by, player);
}

std::vector<std::uint32_t> Owners::owners_of(const std::string& holder) const {
  if (const auto named = named_owner_of(holder)) return {*named};
  if (rates_.of(Topic::names_players).tries > 0) return {};
  const Feature sort = sort_of(holder);
  if (is_likely(rates_.of(Topic::follows_number, sort), least_share_by_number)) {
    for (const std::uint32_t number : numbers_in(holder)) {
      if (contains(cast_.players, number)) return {number};
    }
  }
  const Rate numbered = rates_.of(Topic::follows_number);
  if (numbered.tries >= least_moves && numbered.estimate() > 0.5) return {};
  std::vector<std::uint32_t> owners = cast_.players;
  std::erase_if(owners, [&](std::uint32_t player) {
    return !is_likely(
        {rates_.of(Topic::moved_by, player).tries, rates_.of(Topic::moved_by, player, sort).tries},
        least_share_of_moves);
  });
  return owners;
}

bool Owners::owns(std::uint32_t player, const std::string& holder) const {
  const auto owners = owned_.find(holder);
  return owners != owned_.end() && contains(owners->second, player);
}

bool Owners::may_be_own(std::uint32_t player, const std::string& holder) const {
  return holder.ends_with(" " + std::to_string(player)) || owns(player, holder);
}

OwnLots Owners::lots_of(const Stock* stock, std::uint32_t player) const {
  OwnLots lots;
  const auto own = holders_.find(player);
  if (stock == nullptr || own == holders_.end()) return lots;
  for (const std::string& holder : own->second) {
    if (const auto held = stock->holders().find(holder); held != stock->holders().end())
      lots.insert(lots.end(),
                  held->second.end() - std::min(std::ssize(held->second), most_lots_of_a_holder),
                  held->second.end());
  }
  return lots;
}

}  // namespace cairn::explore
