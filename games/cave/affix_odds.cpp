#include "games/cave/affix_odds.hpp"

#include <algorithm>

namespace cairn::cave {
namespace {

using Affixes = std::vector<const loot::AffixDef*>;

constexpr std::size_t most_affixes = 40;

// `open` can still be chosen, and `chosen` already were.
void spread(const Affixes& open, const Affixes& chosen, std::size_t wanted, double chance,
            std::vector<double>& odds) {
  if (open.empty() || chosen.size() + 1 >= wanted) {
    odds[open.empty() ? chosen.size() : wanted] += chance;
    return;
  }
  double total = 0;
  for (const loot::AffixDef* affix : open) total += static_cast<double>(affix->weight);
  for (const loot::AffixDef* affix : open) {
    const bool fills_type = std::any_of(
        chosen.begin(), chosen.end(), [&](const auto* held) { return held->type == affix->type; });
    Affixes left = open;
    std::erase_if(left, [&](const auto* other) {
      return other->group == affix->group || (fills_type && other->type == affix->type);
    });
    Affixes held = chosen;
    held.push_back(affix);
    spread(left, held, wanted, chance * static_cast<double>(affix->weight) / total, odds);
  }
}

}  // namespace

std::vector<double> affix_count_odds(const loot::Pack& pack, const loot::ItemDef& item,
                                     loot::Rarity rarity, int level) {
  Affixes open;
  for (const loot::AffixDef& affix : pack.affixes) {
    if (affix.fits(item.slot) && !affix.tiers.empty() && affix.tiers.front().level <= level)
      open.push_back(&affix);
  }
  if (rarity == loot::Rarity::unique || open.size() > most_affixes) return {};
  const std::vector<std::vector<std::size_t>> counts_wanted{{0}, {1}, {2, 3}, {4}};
  const auto& counts = counts_wanted.at(static_cast<std::size_t>(rarity));
  std::vector<double> odds(5);
  for (const std::size_t wanted : counts)
    spread(open, {}, wanted, 1 / static_cast<double>(counts.size()), odds);
  return odds;
}

}  // namespace cairn::cave
