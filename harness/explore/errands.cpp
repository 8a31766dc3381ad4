// Where errands go.
#include "harness/explore/errands.hpp"

#include <bit>

namespace cairn {
namespace {

constexpr std::int64_t usual_effort = 3'000;
constexpr std::int64_t most_effort = 20'000;    // A map may have no end.
constexpr std::int64_t effort_for_a_spot = 20;  // More, for each that is new.
constexpr int most_barren_visits = 16;          // In a row, to spots that are not new.
constexpr int most_rounds = 6;                  // In one visit.
constexpr std::size_t most_kinds = 24;
constexpr std::uint64_t plenty = 8;

}  // namespace

Errands::Errands(Expedition& expedition, Archive& archive, Territory& territory, Party& party,
                 FuzzRandom& random)
    : expedition_(expedition),
      archive_(archive),
      rates_(archive.rates),
      territory_(territory),
      party_(party),
      random_(random),
      guesser_(expedition, archive, random),
      finder_(expedition, archive.rates, territory, party, guesser_, random),
      whims_(random.word()) {
  guesser_.edge_share = 0;
}

bool Errands::run() {
  until_ = expedition_.effort() + usual_effort;
  const bool escort_does_the_same = !territory_.sites.empty() && random_.one_in(2);
  hoards_ = !territory_.sites.empty() && random_.one_in(4);
  const bool fiddles = !territory_.sites.empty() && random_.one_in(4);
  if (random_.one_in(2)) choose_ambitions();
  // A new atlas must be made before anything has been taken.
  const Feature edition = territory_.edition;
  for (int barren = 0; barren < most_barren_visits &&
                       expedition_.effort() < std::min(until_, most_effort) &&
                       territory_.edition == edition;) {
    Route before = expedition_.route();
    const std::size_t lots = party_.lots_of(party_.leader()).size();
    const Spot goal = choose_a_spot();
    if (!party_.walk_to(goal)) ++visits_[goal].barren;
    if (expedition_.has_failed()) break;
    // The leader may have died on the way.
    if (party_.is_over() || party_.lots_of(party_.leader()).size() + 1 < lots) {
      party_.move_camp_to(std::move(before));
      party_.make_camp();
      expedition_.wait(1);
      ++barren;
      continue;
    }
    const Spot spot = party_.spot();
    const bool is_new = !territory_.sites.contains(spot);
    const bool has_gained = visit();
    visits_[spot] = {has_gained ? 0 : visits_[spot].barren + 1, wealth(hand())};
    barren = has_gained || is_new ? 0 : barren + 1;
    if (is_new) until_ += effort_for_a_spot;
    if (has_gained) party_.blocked.clear();
    if (has_gained && escort_does_the_same && party_.is_together()) {
      party_.change_leader();
      leaves_things_lying_ = true;
      visit();
      leaves_things_lying_ = false;
      party_.change_leader();
    }
    if (has_gained && fiddles) fiddle();
    // Time may refill or ripen something. Mostly, though, a vain walk only makes the way longer.
    if (barren > 0 && !territory_.has_a_map()) {
      expedition_.wait(Tick{8} << std::min(barren, 4));
      barren += 2;
    } else if (barren > 0 && !random_.one_in(5)) {
      party_.move_camp_to(std::move(before));
    }
  }
  if (territory_.edition != edition) territory_.frontier = {};
  return has_pioneered_;
}

Spot Errands::choose_a_spot() {
  if (!territory_.sites.contains(party_.spot())) return party_.spot();
  const std::map<Spot, int> distances =
      territory_.atlas.distances_from(party_.spot(), party_.blocked);
  const Hand held = hand();
  const auto pull = [&](const auto& each) { return pull_of(each.first, each.second, held); };
  return weighted_pick(distances, random_, pull).first;
}

// First what is new, then what has paid in other runs or takes what is in hand, and then what has
// refused something, if that has never been tried with such goods.
double Errands::pull_of(Spot spot, int steps, const Hand& hand) const {
  const double nearness = 1.0 / ((2 + steps) * (2 + steps));
  if (!territory_.sites.contains(spot)) return 64 * nearness * nearness;
  const Territory::Site& site = territory_.sites.at(spot);
  const auto visits = visits_.find(spot);
  const bool is_first = visits == visits_.end();
  if (is_first && site.has_paid && site.prices.empty()) return 32 * nearness;
  const auto is_untried = [&](Feature goods) { return !site.tried_with.contains(goods); };
  const auto can_pay = [&](const std::set<Feature>& price) {
    return std::ranges::includes(hand.kinds, price);
  };
  const double promise = std::ranges::any_of(site.prices, can_pay) ? 2 : site.has_paid ? 0.05 : 0;
  const double hope = std::ranges::any_of(hand.amounts, is_untried) ? 0.25
                      : std::ranges::any_of(hand.pairs, is_untried) ? 0.025
                                                                    : 0.0005;
  const double pull = promise + hope * std::min(territory_.atlas.interest_of(spot), 1.0) + 0.0001;
  const double tiring = is_first ? 1 : 1 + visits->second.barren;
  const bool is_as_before = !is_first && visits->second.wealth == wealth(hand);
  return pull * (is_as_before ? 0.02 : 1) / (tiring * tiring * (8 + steps));
}

bool Errands::visit() {
  const Spot spot = party_.spot();
  const auto is_here = [&] { return party_.spot() == spot && !party_.is_over(); };
  bool has_kept = false;
  for (int round = 0; round < most_rounds && is_here(); ++round) {
    party_.make_camp();
    const Feature now = wealth(hand());
    const std::vector<Option> options =
        finder_.find(std::exchange(wealth_at_last_search_, now) != now,
                     [&](const Option& refused) { return may_need_room(refused); });
    if (!is_here()) return has_kept;
    Territory::Site& site = territory_.sites[spot];
    // With room in the bag it may pay another time.
    for (const Option& option : options)
      site.has_paid = site.has_paid || (!option.effect.accepted && option.effect.is_local);
    race(options);
    bool keeps = false;
    bool has_made_room = false;
    for (const Option& option : options) {
      if (!is_here()) break;
      if (!option.effect.accepted && !has_made_room) has_made_room = make_room_for(option);
      if (is_wanted(option, option.effect) && carry_out(option)) keeps = true;
    }
    // To put a thing away and take it out again is no gain.
    if (!(keeps || has_made_room) || !states_.insert(combine(hand().sum, done_.size())).second)
      break;
    has_kept = true;
  }
  if (const auto site = territory_.sites.find(spot); site != territory_.sites.end()) {
    const Hand held = hand();
    site->second.has_paid = site->second.has_paid || has_kept;
    site->second.tried_with.insert(held.amounts.begin(), held.amounts.end());
    site->second.tried_with.insert(held.pairs.begin(), held.pairs.end());
  }
  return has_kept;
}

Errands::Hand Errands::hand() const {
  std::map<Feature, std::uint64_t> counts;
  for (const Lot& lot : party_.lots_of(party_.leader()))
    counts[feature_of(lot.goods.kind)] += std::min(lot.count, plenty);
  Hand hand;
  for (const auto& [kind, count] : counts) {
    if (hand.kinds.size() == most_kinds) break;
    const Feature amount =
        combine(kind, static_cast<std::uint64_t>(std::bit_width(std::min(count, plenty))));
    for (const Feature other : hand.amounts) hand.pairs.push_back(combine(amount, other));
    hand.amounts.push_back(amount);
    hand.kinds.insert(kind);
    hand.sum += amount;
  }
  return hand;
}

}  // namespace cairn
