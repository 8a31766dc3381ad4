#include "harness/view/goods_history.hpp"

#include "harness/goods/books.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

GoodsHistory::GoodsHistory(const Stock& stock) : stock_(stock) {
  for (const auto& [holder, lots] : stock.holders()) {
    for (const Lot& lot : lots) move(-1, holder, lot);
  }
}

void GoodsHistory::hear(const Step& step) {
  for (const LotChange& change : stock_.changes()) move(step.tick, change.holder, change.lot);
  std::map<std::string_view, Total> more;
  for (const LedgerEntry& entry : step.events.ledger()) {
    for (const Goods& goods : entry.made) more[goods.kind] += sound_count(goods).value_or(0);
    for (const Goods& goods : entry.spent) more[goods.kind] -= sound_count(goods).value_or(0);
  }
  for (const auto& [kind, count] : more) {
    entered_.emplace_back(
        Object{{"tick", step.tick}, {"kind", kind}, {"more", fmt::format("{}", count)}});
  }
}

void GoodsHistory::move(Tick tick, const std::string& holder, const Lot& lot) {
  const auto [known, fresh] = places_.try_emplace({holder, lot.likeness, lot.id}, lots_.size());
  if (fresh) {
    const Goods& goods = lot.goods;
    lots_.emplace_back(
        Object{{"holder", holder},
               {"kind", goods.kind},
               {"id", lot.id},
               {"name", Value(goods.labels)["name"].text()},
               {"rolls", goods.rolls.is_null() ? "" : abridge(to_text(goods.rolls), 400)}});
  }
  moves_.emplace_back(
      Object{{"tick", tick}, {"lot", known->second}, {"count", to_value(lot.count)}});
}

Value GoodsHistory::data() const {
  return Object{{"lots", lots_}, {"moves", moves_}, {"entered", entered_}};
}

}  // namespace cairn
