#include "harness/explore/generator/whereabouts.hpp"

#include <cmath>

#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_lots_placed = 256;
constexpr std::size_t most_lots_of_a_holder = 32;
constexpr double weight_of_the_usual_fit = 2;  // In tries.
constexpr double least_fit = 0.02;
constexpr double most_fit = 4;
constexpr double weight_of_an_own_lot = 8;

}  // namespace

const std::vector<Whereabouts::Placed>& Whereabouts::lots_for(std::uint32_t player) {
  const std::pair now(executor_.steps(), executor_.ticks());
  if (std::exchange(listed_at_, now) != now) lots_.clear();
  const auto [known, is_new] = lots_.try_emplace(player);
  std::vector<Placed>& all = known->second;
  if (!is_new || executor_.stock() == nullptr) return all;
  for (const auto& [holder, lots] : executor_.stock()->holders()) {
    if (all.size() >= most_lots_placed) break;
    if (lots.empty()) continue;
    const bool is_own = executor_.observer().owners.may_be_own(player, holder);
    const Feature place = combine(sort_of(holder), is_own);
    for (const Lot& lot : std::span(lots).first(std::min(lots.size(), most_lots_of_a_holder)))
      all.push_back({lot.goods.id, lot.count, feature_of(lot.goods.kind), place, is_own});
  }
  return all;
}

Whereabouts::Places Whereabouts::places_of(Feature kind, std::uint32_t player) {
  Places places;
  for (const Placed& each : lots_for(player)) {
    if (each.kind == kind && !contains(places, each.place)) places.push_back(each.place);
  }
  return places.empty() ? Places{feature_of("nowhere")} : places;
}

void Whereabouts::learn(std::uint32_t verb, const Places& places, bool accepted) {
  if (!places.empty()) rates_.note(accepted, Topic::finds_its_goods, verb);
  for (const Feature place : places) rates_.note(accepted, Topic::finds_its_goods, verb, place);
}

double Whereabouts::fit_of(std::uint32_t verb, Feature kind, std::uint32_t player) {
  const double usual = rates_.chance(Topic::finds_its_goods, verb);
  double best = 0;
  for (const Feature place : places_of(kind, player)) {
    best = std::max(
        best,
        rates_.of(Topic::finds_its_goods, verb, place).estimate(usual, weight_of_the_usual_fit));
  }
  return std::clamp(best / usual, least_fit, most_fit);
}

std::optional<Whereabouts::Thing> Whereabouts::thing_for(Feature argument, std::uint32_t player,
                                                         FuzzRandom& random) {
  const std::vector<Placed>& all = lots_for(player);
  if (all.empty()) return std::nullopt;
  const Placed& chosen = weighted_pick(all, random, [&](const Placed& each) {
    if (each.id.is_null()) return 0.0;
    const double by_place = rates_.chance(Topic::source_serves, combine(argument, each.place));
    return rates_.chance(Topic::source_serves, combine(argument, each.kind)) * by_place *
           std::sqrt(by_place);
  });
  if (chosen.id.is_null()) return std::nullopt;
  return Thing{chosen.id, {combine(argument, chosen.kind), combine(argument, chosen.place)}};
}

std::optional<Value> Whereabouts::amount_for(const Action& action, FuzzRandom& random) {
  const std::vector<Placed>& all = lots_for(action.player);
  const auto promise = [&](const Placed& each) {
    const auto is_its_kind = [&](const std::string& text) { return feature_of(text) == each.kind; };
    if (each.count == 0 || std::ranges::none_of(action.texts, is_its_kind)) return 0.0;
    return each.is_own ? weight_of_an_own_lot : 1;
  };
  if (all.empty()) return std::nullopt;
  const Placed& chosen = weighted_pick(all, random, promise);
  if (promise(chosen) == 0) return std::nullopt;
  const auto count = static_cast<int>(std::min<std::uint64_t>(chosen.count, INT32_MAX - 1));
  return random.one_in(2) ? count : random.between(1, count);
}

}  // namespace cairn::explore
