// The features of who holds what, and of the exchanges in the ledger.
#include <boost/container/flat_map.hpp>

#include "harness/explore/observers/observer.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr Feature most_doublings = 2;
constexpr std::size_t most_lots = 64;
constexpr std::size_t most_lots_in_a_mix = 3;
constexpr std::size_t most_altered_things = 16;
constexpr int most_holders_counted = 8;

}  // namespace

void Observer::hear_goods(const Step& step, const Stock& stock) {
  for (const Regrouping& regrouping : stock.regroupings()) {
    if (!regrouping.lot.id.empty()) memory.latest_thing = regrouping.lot.goods.id;
  }
  if (step.tick > 0 && stock.changes().empty() && step.events.ledger().empty()) return;
  owners.meet(stock);
  if (!on_known_ground) owners.learn(step, stock);
  count_goods(stock);
  for (const auto& [holder, lot, before] : stock.changes()) {
    if (lot.count > before && !lot.id.empty()) memory.latest_thing = lot.goods.id;
    reach_.note_holder(holder, /*is_touched=*/true);
    if (on_known_ground) continue;
    const Feature whose = sort_of(holder);
    const auto lots = stock.holders().find(holder);
    note(combine(feature_of("lots"), whose),
         combine(0, roughly(lots != stock.holders().end() ? std::ssize(lots->second) : 0, 64, 4)));
    // Such as what lies in a crafting grid.
    if (lots != stock.holders().end() && lots->second.size() <= most_lots_in_a_mix) {
      note(combine(feature_of("mix"), whose), mix_in(lots->second));
    }
    note(feature_of("count"), combine(whose, feature_of(lot.goods.kind),
                                      roughly(static_cast<std::int64_t>(lot.count), 8, 2)));
    reach_.note_kind(lot.goods.kind);
    if (lot.count > before) note(milestone_family, whose);
  }
  for (const LedgerEntry& entry : step.events.ledger()) {
    for (const Goods& goods : entry.made) {
      if (!goods.id.is_null() && find_by(entry.spent, &Goods::id, goods.id) != nullptr &&
          !contains(memory.altered_things, goods.id) &&
          memory.altered_things.size() < most_altered_things)
        memory.altered_things.push_back(goods.id);
      if (const Goods* before = find_by(entry.spent, &Goods::kind, goods.kind);
          goods.id.is_null() && before != nullptr && before->rolls != goods.rolls &&
          memory.altered_stacks.size() < most_altered_things)
        memory.altered_stacks.push_back(likeness_of(goods));
    }
    if (entry.source.empty()) continue;
    reach_.note_source(without_numbers(entry.source));
    pass_milestone(feature_of("source"), sort_of(entry.source));
  }
}

// Each kind that a player holds, each doubling of it, and how full their bag is.
void Observer::count_goods(const Stock& stock) {
  std::vector<Feature> milestones;
  milestones.reserve(most_lots);
  for (int holders = 0; const auto& owned : owners.holders()) {
    const auto holder = stock.holders().find(owned.first);
    if (holder == stock.holders().end()) continue;
    if (++holders > most_holders_counted) break;
    const auto lots = std::span(holder->second).first(std::min(holder->second.size(), most_lots));
    boost::container::small_flat_map<Feature, std::uint64_t, 16> counts;
    for (const Lot& lot : lots) counts[feature_of(lot.goods.kind)] += lot.count;
    for (std::size_t some = 1; some <= lots.size(); some += 1 + some / 8)
      corpus_.add_milestone(feature_of("lots"),
                            milestones.emplace_back(combine(feature_of("lots"), some, 0)));
    for (const auto& [kind, count] : counts) {
      for (Feature size = 1; size <= std::min<Feature>(magnitude(count), most_doublings); ++size)
        corpus_.add_milestone(combine(feature_of("kind"), kind % 8),
                              milestones.emplace_back(combine(kind, size)));
    }
  }
  hold_milestones(memory.of_goods, std::move(milestones));
}

void Observer::hear_exchange(const Exchange& exchange, bool has_one_cause) {
  std::array<double, 2> sides{};
  for (const auto& [resource, amount] : exchange.yield)
    sides.at(amount > 0 ? 1 : 0) += static_cast<double>(amount);
  if (sides[1] == 0) return;
  const Feature kinds = sort_of(exchange.text);
  pass_milestone(feature_of("exchanged"), kinds);
  if (!has_one_cause) return;
  note_in_all_eras({.family = exchange_family, .feature = combine(exchange_family, kinds)});
  note_in_all_eras({.family = price_family,
                    .feature = combine(kinds, std::bit_cast<std::uint64_t>(sides[0] / sides[1]))});
}

}  // namespace cairn::explore
