#include "harness/run/session.hpp"
#include "sim/core/find.hpp"
#include "sim/core/goods_json.hpp"

namespace cairn {

namespace {

bool stores_holdings(const Bookkeeping& bookkeeping) {
  return bookkeeping.holdings && !bookkeeping.events_tell_holdings;
}

void add_loot(Events& events, std::vector<Event> more) {
  for (Event& event : more)
    events.loot(std::move(event.kind), std::move(*event.fields.get<Object>()));
}

}  // namespace

Session::Session(const Game& game, const Start& start, Detail detail, bool passes_holdings_on)
    : game_(game),
      start_(start),
      driver_(game, start, detail),
      holdings_are_loot_(!passes_holdings_on && stores_holdings(game.bookkeeping())),
      notes_entries_(detail != Detail::loot) {
  if (holdings_are_loot_) keep_stock();
}

void Session::play(Actor& source, Tick until) {
  for (std::vector<Action> actions; !stopped_ && ticks() < until; actions.clear()) {
    if (!source.act(ticks(), driver_.run(), driver_.events(), actions)) return;
    step(actions);
  }
}

void Session::step(std::span<const Action> actions) {
  try {
    driver_.step(actions);
    if (stock_) take_stock();
    const Step played{ticks() - 1, actions, driver_.events(), driver_.run()};
    for (const Observer& observer : observers_) observer(played);
  } catch (const MalformedGoods& error) {
    fail("tick {}: {}", ticks() - 1, error.what());
  }
}

const Stock* Session::keep_stock() {
  if (!game_.bookkeeping().holdings) return nullptr;
  driver_.edit_events().keep_books();
  if (!stock_) stock_.emplace().update(driver_.holdings(), /*whole=*/true);
  return &*stock_;
}

void Session::take_stock() {
  Events& events = driver_.edit_events();
  if (holdings_are_loot_ && ticks() == 1)
    add_loot(events, stock_->changes_as_events(/*opening=*/true));
  std::optional<Holdings> changed = driver_.changed_holdings();
  stock_->update(changed ? std::move(*changed) : driver_.holdings(), !changed);
  if (!holdings_are_loot_) return;
  add_loot(events, stock_->changes_as_events(/*opening=*/false));
  add_loot(events, table_drops(events.ledger()));
  if (!notes_entries_) return;
  for (const LedgerEntry& entry : events.ledger())
    events.note(goods_event::entry, [&] { return entry_json(entry); });
}

void Session::restore(const Value& snapshot, Tick ticks) {
  driver_.restore(snapshot, ticks);
  if (stock_) stock_->update(driver_.holdings(), /*whole=*/true);
}

void Session::hand_on(const Value& snapshot, Tick ticks) {
  if (snapshot.find(kept_slot) == nullptr)
    driver_ = Driver(game_, start_, driver_.events().detail());
  restore(snapshot, ticks);
  if (!stock_) return;
  driver_.edit_events().keep_books();
  for (const auto& [holder, lot, before] : stock_->changes())
    fail("{} held {} {} at the save, and holds {} after the load", holder, before, lot.goods.kind,
         lot.count);
}

void Session::go_back(const Value& snapshot, Tick ticks, const std::optional<Stock>& stock) {
  driver_.go_back(game_, start_, snapshot, ticks);
  stopped_ = false;
  if (!stock) return;
  *stock_ = *stock;
  driver_.edit_events().keep_books();
}

GameInfo with_goods_events(GameInfo info, const Bookkeeping& bookkeeping) {
  for (const std::string_view kind : goods_event::loot_kinds) {
    if (stores_holdings(bookkeeping) && !contains(info.loot_events, kind))
      info.loot_events.emplace_back(kind);
  }
  return info;
}

}  // namespace cairn
