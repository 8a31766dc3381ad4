#include "games/cave/format/legal_item.hpp"

#include <algorithm>

#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

using loot::AffixDef;
using loot::Item;
using loot::ItemDef;
using loot::Rarity;

std::string outside(std::string_view what, int value, Range range) {
  return fmt::format("its {} is {}, outside {} to {}", what, value, range.min, range.max);
}

std::string flaw_in_base(const Item& item, const ItemDef& definition) {
  if (item.base.size() != definition.base.size()) return "its base stats are not its definition's";
  for (const loot::StatRange& line : definition.base) {
    const auto rolled = item.base.find(line.stat);
    if (rolled == item.base.end()) return fmt::format("it has no {}", name_of(line.stat));
    if (!line.range.holds(rolled->second))
      return outside(name_of(line.stat), rolled->second, line.range);
  }
  return "";
}

std::string flaw_in_unique(const Item& item, const ItemDef& definition) {
  if (item.affixes.size() != definition.fixed.size()) return "its lines are not its definition's";
  for (std::size_t i = 0; i < item.affixes.size(); ++i) {
    const loot::Affix& rolled = item.affixes[i];
    const loot::FixedLine& line = definition.fixed[i];
    if (rolled.stat != line.stat || rolled.tier != 0) return fmt::format("it lacks {}", line.name);
    if (!line.range.holds(rolled.value)) return outside(line.name, rolled.value, line.range);
  }
  return "";
}

int best_tier(const AffixDef& affix, int level) {
  return static_cast<int>(
      std::count_if(affix.tiers.begin(), affix.tiers.end(),
                    [&](const loot::Tier& tier) { return tier.level <= level; }));
}

// The affixes of one item, as they are added.
class AffixRoom {
 public:
  AffixRoom(loot::Slot slot, int level) : slot_(slot), level_(level) {}

  std::string_view objection_to(const AffixDef& affix) const {
    if (!affix.fits(slot_)) return "is not for its slot";
    if (best_tier(affix, level_) == 0) return "has no tier at its level";
    if (contains(groups_, affix.group)) return "is its second of one group";
    if (std::count(types_.begin(), types_.end(), affix.type) < 2) return "";
    return affix.type == loot::AffixType::prefix ? "is its third prefix" : "is its third suffix";
  }

  void add(const AffixDef& affix) {
    groups_.push_back(affix.group);
    types_.push_back(affix.type);
  }

 private:
  loot::Slot slot_;
  int level_;
  std::vector<std::size_t> groups_;
  std::vector<loot::AffixType> types_;
};

std::string flaw_in_affix(const loot::Affix& rolled, const AffixDef& affix, int level) {
  const int tier = best_tier(affix, level);
  if (rolled.tier != tier) {
    return fmt::format("{} has tier {}, but level {} gives tier {}", affix.id, rolled.tier, level,
                       tier);
  }
  if (rolled.stat != affix.stat) return fmt::format("{} has the wrong stat", affix.id);
  const Range range = affix.tiers[static_cast<std::size_t>(tier - 1)].range;
  return range.holds(rolled.value) ? "" : outside(affix.id, rolled.value, range);
}

std::string flaw_in_affixes(const Item& item, const ItemDef& definition, const loot::Pack& pack) {
  AffixRoom room(definition.slot, item.item_level);
  for (const loot::Affix& rolled : item.affixes) {
    const AffixDef* affix = pack.affixes.find(rolled.affix_id);
    if (affix == nullptr) return fmt::format("the pack has no affix {}", quote(rolled.affix_id));
    const std::string_view objection = room.objection_to(*affix);
    if (!objection.empty()) return fmt::format("{} {}", affix->id, objection);
    if (std::string flaw = flaw_in_affix(rolled, *affix, item.item_level); !flaw.empty())
      return flaw;
    room.add(*affix);
  }
  constexpr std::array<Range, 4> counts{{{0, 0}, {1, 1}, {2, 3}, {4, 4}}};
  const Range due = counts.at(static_cast<std::size_t>(item.rarity));
  const auto count = std::ssize(item.affixes);
  const auto fits = [&](const AffixDef& affix) { return room.objection_to(affix).empty(); };
  if (due.holds(count)) return "";
  if (count < due.min && std::none_of(pack.affixes.begin(), pack.affixes.end(), fits)) return "";
  return fmt::format("it is {} with {} affixes", name_of(item.rarity), count);
}

}  // namespace

std::string flaw_in(const Item& item, const ItemDef& definition, const loot::Pack& pack) {
  const bool always_common = !definition.unique && !is_gear(definition.slot);
  if (definition.unique != (item.rarity == Rarity::unique) ||
      (always_common && item.rarity != Rarity::common)) {
    return fmt::format("it cannot be {}", name_of(item.rarity));
  }
  const Range stack{1, definition.stack};
  if (!stack.holds(item.quantity)) return outside("quantity", item.quantity, stack);
  if (std::string flaw = flaw_in_base(item, definition); !flaw.empty()) return flaw;
  return definition.unique ? flaw_in_unique(item, definition)
                           : flaw_in_affixes(item, definition, pack);
}

}  // namespace cairn
