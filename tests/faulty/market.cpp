#include "tests/faulty/market.hpp"

#include <algorithm>

namespace {

using namespace cairn;

enum Verbs { forage, buy, sell, give, open_chest, bet };

struct Sword {
  std::string id;
  int owner = 0;
  int edge = 0;
  CAIRN_FIELDS(id, owner, edge)
};

struct Market {
  Pcg dice;
  int gold = 50;
  int berries = 0;
  int truffles = 0;
  int crowns = 0;
  int chests = 0;
  int forged = 0;
  std::vector<Sword> swords;
  CAIRN_FIELDS(dice, gold, berries, truffles, crowns, chests, forged, swords)
};

Goods goods_of(const Sword& sword) { return {"sword", 1, sword.id, Object{{"edge", sword.edge}}}; }

class MarketRun final : public DescribedRun<Market> {
 public:
  explicit MarketRun(Seed seed) { state_.dice = Pcg::seeded(seed); }

  void step(std::span<const Action> actions, Events& events) override {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      if (!play(actions[i], events)) events.reject(i, actions[i].player, "cannot");
    }
  }
  bool finished() const override { return false; }

  Holdings holdings() const override {
    Holdings all{{"player 1",
                  {{"gold", state_.gold},
                   {"berry", state_.berries},
                   {"truffle", state_.truffles},
                   {"crown", state_.crowns, {}, {}, true}}},
                 {"player 2"}};
    for (const Sword& sword : state_.swords)
      all[sword.owner == 1 ? 0 : 1].goods.push_back(goods_of(sword));
    return all;
  }

 private:
  bool play(const Action& action, Events& events) {
    const auto sword = std::find_if(state_.swords.begin(), state_.swords.end(),
                                    [&](const Sword& each) { return each.id == action.text(0); });
    if (action.verb == forage) return do_forage(events);
    if (action.verb == buy) return do_buy(events);
    if (action.verb == open_chest) return do_open(events);
    if (action.verb == bet) return do_bet(events);
    if (sword == state_.swords.end()) return false;
    action.verb == sell ? do_sell(sword, events) : do_give(*sword);
    return true;
  }

  bool do_forage(Events& events) {
    const bool truffle = state_.dice.below(has_fault("stated_odds") ? 40 : 10) == 0;
    ++(truffle ? state_.truffles : state_.berries);
    events.enter({.made = {{truffle ? "truffle" : "berry"}},
                  .source = "hedge",
                  .table = "hedge",
                  .renews = true});
    return true;
  }

  bool do_buy(Events& events) {
    if (state_.gold < 10 && !has_fault("sound_counts")) return false;
    state_.gold -= 10;
    state_.swords.push_back({fmt::format("sword-{}", ++state_.forged), 1, 3});
    events.enter({{goods_of(state_.swords.back())}, {{"gold", 10}}});
    return true;
  }

  void do_sell(std::vector<Sword>::iterator sword, Events& events) {
    const int price = has_fault("no_gain_loop") ? 11 : 9;
    state_.gold += price + (has_fault("goods_conserved") ? 1 : 0);
    events.enter({{{"gold", price}}, {goods_of(*sword)}});
    state_.swords.erase(sword);
  }

  void do_give(Sword& sword) {
    const Sword before = sword;
    sword.owner = 3 - sword.owner;
    sword.edge += has_fault("rolls_never_change") ? 1 : 0;
    if (has_fault("one_place")) state_.swords.push_back(before);
  }

  bool do_open(Events& events) {
    if (state_.chests == 2) return false;
    const bool crown = ++state_.chests == 1 || has_fault("unique_once");
    ++(crown ? state_.crowns : state_.berries);
    events.enter(
        {.made = {{crown ? "crown" : "berry"}},
         .source = fmt::format("chest {}", has_fault("source_drops_once") ? 1 : state_.chests)});
    return true;
  }

  // It is not marked as varying, so only other seeds can tell it from a loop.
  bool do_bet(Events& events) {
    if (state_.gold < 2) return false;
    const int prize = state_.dice.below(2) == 0 ? 3 : 0;
    state_.gold += prize - 2;
    events.enter({{{"gold", prize}}, {{"gold", 2}}});
    return true;
  }
};

class MarketGame final : public Game {
 public:
  const GameInfo& info() const override { return info_; }
  Bookkeeping bookkeeping() const override { return {.holdings = true, .ledger = true}; }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<MarketRun>(start.seed);
  }

 private:
  Argument sword_{.name = "sword", .kind = ArgumentKind::id, .field = "id"};
  GameInfo info_ = MarketRun::declare(
      {.game = "market",
       .verbs = {{"forage"}, {"buy"}, {"sell", {sword_}}, {"give", {sword_}}, {"open"}, {"bet"}},
       .odds = {{"hedge", {{"berry", 0.9}, {"truffle", 0.1}}}}});
};

}  // namespace

Kit market_kit() {
  return {"market", [](const Files& /*pack*/, Problems& /*problems*/) {
            return std::make_unique<MarketGame>();
          }};
}
