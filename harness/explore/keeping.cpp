// Which of its options an errand carries out, and how often.
#include "harness/explore/errands.hpp"

namespace cairn {
namespace {

constexpr int most_repeats = 40;
constexpr int most_practice = 10;
constexpr int cooldown = 8;
constexpr std::int64_t effort_after_a_feat = 1'500;

// In the rates, with a verb: when it was repeated, goods moved in the end.
constexpr Feature pays_in_the_end = feature_of("pays in the end");
// In the rates, with a verb: after a refusal, it was accepted again a little later.
constexpr Feature cools_down = feature_of("cools down");

}  // namespace

// Two or three products, most likely those that were found last, and all that goes into them.
void Errands::choose_ambitions() {
  const auto& recipes = territory_.recipes;
  const auto lateness = [&](const auto& recipe) {
    const double rank = 1 + lateness_of(recipe.first);
    return ambitions_.contains(recipe.first) ? 0 : rank * rank;
  };
  for (int left = random_.between(2, 3); left > 0 && !recipes.empty(); --left) {
    for (std::vector kinds{weighted_pick(recipes, random_, lateness).first}; !kinds.empty();) {
      const Feature kind = kinds.back();
      kinds.pop_back();
      if (ambitions_.insert(kind).second && recipes.contains(kind))
        kinds.insert(kinds.end(), recipes.at(kind).begin(), recipes.at(kind).end());
    }
  }
}

std::uint64_t Errands::appetite_for(Feature product) const {
  if (!territory_.recipes.contains(product)) return 2;
  if (ambitions_.empty()) return std::array{0U, 1U, 2U, 2U, 2U, 3U, 8U}.at(whim(product, 7));
  if (!ambitions_.contains(product)) return 0;
  return territory_.useful_kinds.contains(product) ? 2 + whim(product, 2) : 1;
}

// Each run has its own appetite for each kind, which is less for what must be paid for.
bool Errands::is_wanted(const Option& option, const Effect& effect) const {
  if (!effect.accepted || effect.leads_away) return false;
  if (leaves_things_lying_ && effect.moves_goods && !effect.makes) return false;
  const bool was_a_blow = option.effect.accepted && !option.effect.moves_goods;
  const bool is_first = was_a_blow || !done_.contains(deed_here(option));
  const auto is_missed = [&](const auto& gain) {
    const auto& [kind, held] = gain;
    if (finder_.unwanted_kinds.contains(kind)) return false;
    return effect.lost.empty() ? is_first || held < 4 + whim(kind, 8) : held < appetite_for(kind);
  };
  if (!effect.gained.empty()) return std::ranges::any_of(effect.gained, is_missed);
  if (territory_.is_a_step(option.action.verb)) return true;
  const Atlas& atlas = territory_.atlas;
  if (territory_.has_a_map() &&
      (effect.lost.empty() ? !atlas.works_in_places(option.action.verb) : !effect.is_local))
    return false;
  // Without a map, nothing tells a lever from logging out.
  if (!territory_.has_a_map() && !effect.spends && whim(option.sort + 2, 2) == 0) return false;
  if (effect.lost.empty()) return true;
  return effect.spends ? whim(option.sort, 8) > 0
                       : whim(option.action.verb + 3, 4) == 0 &&
                             !territory_.useful_kinds.contains(*effect.lost.begin());
}

// Again while it is wanted. What moves no goods is repeated until they do, like blows.
bool Errands::carry_out(const Option& option) {
  const Feature pays = combine(pays_in_the_end, option.action.verb);
  const Feature cools = combine(cools_down, option.action.verb);
  const bool is_a_blow = !option.effect.moves_goods;
  const int most = is_a_blow && rates_.of(pays).estimate() < 0.1 ? 1 : most_repeats;
  // A gain may be worth more than its goods, as with experience.
  const int practice = whim(option.sort + 1, 2) == 0 ? most_practice : 0;
  bool has_kept = false;
  for (int done = 0; done < most; ++done) {
    Effect effect = party_.act(option.action);
    if (!effect.accepted && done > 0 && rates_.of(cools).estimate() > 0.1) {
      expedition_.run().wait(cooldown);
      party_.make_camp();
      effect = party_.act(option.action);
      rates_.note(cools, effect.accepted);
    }
    const bool is_practice = done > 0 && done < practice && !effect.leads_away &&
                             !effect.gained.empty() && effect.lost.empty();
    if (!is_wanted(option, effect) && !is_practice) {
      if (effect.accepted || party_.is_over()) party_.return_to_camp();
      break;
    }
    if (is_a_blow && effect.moves_goods && party_.is_together()) {
      party_.return_to_camp();
      race({{option.action, option.sort, effect}});
      effect = party_.act(option.action);
    }
    has_kept = done_.insert(deed_here(option)).second || effect.moves_goods || has_kept;
    if (effect.gained.empty() && has_kept) ++deeds_;
    keep(option, effect);
    if (is_a_blow && (effect.moves_goods || done + 1 == most_repeats))
      rates_.note(pays, effect.moves_goods);
    if (effect.moves_goods && (is_a_blow || effect.gained.empty())) break;
  }
  return has_kept;
}

void Errands::keep(const Option& option, const Effect& effect) {
  party_.make_camp();
  const auto site = territory_.sites.find(party_.spot());
  if (effect.spends && !effect.lost.empty() && site != territory_.sites.end()) {
    territory_.useful_kinds.insert(effect.lost.begin(), effect.lost.end());
    site->second.prices.insert(effect.lost);
  }
  territory_.most_lots = std::max(territory_.most_lots, party_.lots_of(party_.leader()).size());
  const std::size_t feats = territory_.feats.size();
  const auto note_feat = [&](Feature feat, Spot spot) {
    territory_.feats.insert(combine(feat, spot));
    has_pioneered_ = rates_.is_first(combine(feature_of("feat"), feat)) || has_pioneered_;
  };
  if (effect.is_local || !territory_.has_a_map())
    note_feat(combine(option.sort, effect.outcome), party_.spot());
  for (const auto& [kind, held] : effect.gained) {
    note_feat(kind, 0);
    if (!effect.lost.empty()) territory_.recipes.try_emplace(kind, effect.lost);
  }
  if (territory_.feats.size() == feats || party_.is_over()) return;
  territory_.frontier = expedition_.route();
  territory_.barren_runs = 0;
  until_ = std::max(until_, expedition_.effort() + effort_after_a_feat);
}

}  // namespace cairn
