#include "harness/run/session.hpp"
#include "sim/core/find.hpp"
#include "sim/core/goods_json.hpp"

namespace cairn {

namespace {

constexpr Tick most_ticks_to_end = 10'000;

Start with_folder(Start start, const FaultPlayer* faults) {
  if (faults != nullptr) start.folder = faults->folder();
  return start;
}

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
      faults_(game.edge().is_declared() ? std::make_unique<FaultPlayer>(game) : nullptr),
      start_(with_folder(start, faults_.get())),
      driver_(game, start_, detail),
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
    faults_ ? step_with_faults(actions) : driver_.step(actions);
    if (stock_) take_stock();
    const Step played{ticks() - 1, actions, driver_.events(), driver_.run()};
    for (const Observer& observer : observers_) observer(played);
  } catch (const MalformedGoods& error) {
    fail("tick {}: {}", ticks() - 1, error.what());
  }
}

void Session::step_with_faults(std::span<const Action> actions) {
  faults_->step(driver_, actions);
  Upset& upset = faults_->upset;
  if (!upset.restarts) return;
  if (stock_ && !upset.cuts) update(upset.stock_before.emplace(*stock_));
  faults_->restart(driver_, start_);
  if (upset.stock_before)
    upset.stock_after.emplace(*upset.stock_before).update(driver_.holdings(), /*whole=*/true);
}

WholePlay Session::play_whole(Tick begin, Tick end) {
  const auto play_again = [&](Tick ticks) {
    auto twin =
        std::make_unique<Session>(game_,
                                  Start{start_.seed, start_.setup, start_.rules, start_.trace,
                                        start_.needs_hashes && ticks == this->ticks()},
                                  Detail::loot, /*passes_holdings_on=*/true);
    twin->keep_stock();
    for (const auto& actions : std::span(faults_->history()).first(static_cast<std::size_t>(ticks)))
      twin->step(actions);
    return twin;
  };
  WholePlay whole;
  const std::unique_ptr<Session> other = play_again(begin);
  const Calls& calls = other->driver_.events().calls;
  for (Tick tick = begin; tick < end || (calls.waiting > 0 && tick < end + most_ticks_to_end);
       ++tick) {
    other->step(tick < end ? faults_->made_whole(faults_->history()[static_cast<std::size_t>(tick)])
                           : std::vector<Action>(calls.held > 0 ? 1 : 0, faults_->release()));
    for (const LedgerEntry& entry : other->driver_.events().ledger())
      whole.entries.push_back(entry);
    Stock now = *other->stock_;
    now.reach_back(whole.stock);
    whole.stock = std::move(now);
  }
  if (driver_.distant() == nullptr) return whole;
  const std::unique_ptr<Session> twin = play_again(ticks());
  driver_.distant()->take_the_place_of(*twin->driver_.distant());
  faults_->take_the_place_of(*twin->faults_);
  return whole;
}

const Stock* Session::keep_stock() {
  if (!game_.bookkeeping().holdings) return nullptr;
  driver_.edit_events().keep_books();
  if (!stock_) stock_.emplace().update(driver_.holdings(), /*whole=*/true);
  return &*stock_;
}

void Session::update(Stock& stock, bool whole) {
  std::optional<Holdings> changed = driver_.changed_holdings();
  if (whole) changed.reset();
  stock.update(changed ? std::move(*changed) : driver_.holdings(), !changed);
}

void Session::take_stock() {
  Events& events = driver_.edit_events();
  if (holdings_are_loot_ && ticks() == 1)
    add_loot(events, stock_->changes_as_events(/*opening=*/true));
  update(*stock_, /*whole=*/faults_ && faults_->upset.restarts);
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
