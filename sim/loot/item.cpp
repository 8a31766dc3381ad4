#include "sim/loot/item.hpp"

#include <algorithm>

#include "sim/core/limits.hpp"

namespace cairn::loot {
namespace {

bool within_limits(Stat stat, int value) {
  return value >= (stat == Stat::heal ? 0 : -limits::pack_number) && value <= limits::pack_number;
}

}  // namespace

int stat_of(const Item& item, Stat stat) {
  const auto base = item.base.find(stat);
  int total = base != item.base.end() ? base->second : 0;
  for (const Affix& affix : item.affixes) total += affix.stat == stat ? affix.value : 0;
  return total;
}

bool within_limits(const Item& item) {
  const auto sound_base = [](const auto& line) { return within_limits(line.first, line.second); };
  const auto sound_affix = [](const Affix& affix) {
    return within_limits(affix.stat, affix.value) && affix.affix_id.size() <= limits::name_bytes;
  };
  return !item.def_id.empty() && item.def_id.size() <= limits::name_bytes &&
         item.name.size() <= 4 * limits::name_bytes && item.quantity >= 1 &&
         item.quantity <= limits::pack_number && item.affixes.size() <= limits::fixed_lines &&
         std::all_of(item.base.begin(), item.base.end(), sound_base) &&
         std::all_of(item.affixes.begin(), item.affixes.end(), sound_affix);
}

}  // namespace cairn::loot
