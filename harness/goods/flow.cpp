#include "harness/goods/flow.hpp"

#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr Total most_amount = Total{1} << 62U;

Amounts amounts_of(const std::vector<Goods>& list) {
  Amounts amounts;
  for (const Goods& goods : list) {
    std::int64_t& amount = amounts[goods.kind];
    amount = static_cast<std::int64_t>(
        std::min(Total{amount} + sound_count(goods).value_or(0), most_amount));
  }
  return amounts;
}

std::string side_in_words(const Amounts& amounts, bool with_amounts) {
  std::vector<std::string> parts;
  for (const auto& [kind, amount] : amounts)
    parts.push_back(with_amounts ? fmt::format("{} {}", amount, kind) : kind);
  return parts.empty() ? "nothing" : join(parts, " + ");
}

}  // namespace

LedgerEntry unexplained_in(std::span<const LedgerEntry> ledger, const Stock& stock) {
  std::map<std::string, std::pair<Goods, Total>> gaps;  // By likeness.
  for (const auto& [holder, lot, before] : stock.changes()) {
    const auto [gap, is_first] = gaps.try_emplace(lot.likeness, lot.goods, 0);
    if (!is_first) gap->second.first.id = {};
    gap->second.second += Total{lot.count} - before;
  }
  for (const LedgerEntry& entry : ledger) {
    for (const auto& [list, sign] : {std::pair(&entry.made, -1), {&entry.spent, 1}}) {
      for (const Goods& goods : *list)
        gaps.try_emplace(likeness_of(goods), goods, 0).first->second.second +=
            sign * Total{sound_count(goods).value_or(0)};
    }
  }
  LedgerEntry entry;
  for (auto& [likeness, gap] : gaps) {
    auto& [goods, more] = gap;
    goods.count = static_cast<std::uint64_t>(std::min<Total>(std::max(more, -more), UINT64_MAX));
    if (more != 0) (more > 0 ? entry.made : entry.spent).push_back(std::move(goods));
  }
  return entry;
}

Flow flow_of(const LedgerEntry& unexplained, const Step& step, const Stock& stock,
             const GameInfo& info) {
  Flow flow{{}, amounts_of(unexplained.spent), amounts_of(unexplained.made)};
  for (std::size_t i = 0; i < step.actions.size(); ++i) {
    if (step.accepted(i)) flow.verbs.push_back(info.verbs[step.actions[i].verb].name);
  }
  std::ranges::sort(flow.verbs);
  std::map<std::string, std::array<std::set<std::string_view>, 2>> losers_and_gainers;
  for (const auto& [holder, lot, before] : stock.changes())
    losers_and_gainers[lot.goods.kind].at(lot.count > before ? 1 : 0).insert(holder);
  for (const auto& [kind, sides] : losers_and_gainers) {
    if (!sides[0].empty() && !sides[1].empty() && sides[0] != sides[1]) flow.moved.push_back(kind);
  }
  return flow;
}

std::string kinds_in_words(const Flow& flow) {
  return side_in_words(flow.spent, false) + " -> " + side_in_words(flow.made, false);
}

std::string amounts_in_words(const Flow& flow) {
  return side_in_words(flow.spent, true) + " -> " + side_in_words(flow.made, true);
}

}  // namespace cairn
