#include "games/mine/invariants/checkers.hpp"

#include "sim/mine/game.hpp"

namespace cairn::mine {
namespace {

const MineRun& run_of(const Step& step) { return static_cast<const MineRun&>(step.run); }
const std::string& id_in(const Event& event) { return event.fields["item"]["def_id"].text(); }
std::int64_t quantity_in(const Event& event) { return event.fields["item"]["quantity"].integer(); }

// That nothing is made or lost on the way is for cairn's book-keeping to see.
class OwnTable final : public Checker {
 public:
  void check(const Step& step, Findings& findings) override {
    for (const Event& event : step.events.list()) {
      if (event.kind == "drop") check_drop(event, run_of(step).pack(), findings);
    }
  }

 private:
  static void check_drop(const Event& drop, const Pack& pack, Findings& findings) {
    const LootTable* table = pack.tables.find(drop.fields["from"].text());
    const auto gives_it = [&](const LootRow& row) {
      return row.item && pack.items[*row.item].id == id_in(drop) &&
             row.count.holds(quantity_in(drop));
    };
    if (table != nullptr && std::any_of(table->rows.begin(), table->rows.end(), gives_it)) return;
    findings.broke("own_table", fmt::format("{} x{} cannot come from {}", id_in(drop),
                                            quantity_in(drop), drop.fields["from"].text()));
  }
};

// The purse follows from the actions and the tables' prices, so buying and selling never gains.
class GoldLedger final : public Checker {
 public:
  explicit GoldLedger(const MineRun& run) : gold_(run.setup().gold) {}

  void check(const Step& step, Findings& findings) override {
    for (std::size_t i = 0; i < step.actions.size(); ++i) {
      if (static_cast<Do>(step.actions[i].verb) == Do::slay && step.accepted(i))
        gold_ += step.actions[i].numbers[1];
    }
    for (const Event& event : step.events.list()) {
      if (const ItemDef* item = run_of(step).pack().items.find(id_in(event)))
        enter(event, *item, findings);
    }
    const std::int64_t purse = run_of(step).state().hero.gold;
    if (purse == gold_ && purse >= 0) return;
    findings.broke("gold_ledger",
                   fmt::format("the hero has {} gold, and should have {}", purse, gold_));
  }

  std::vector<std::string> situations() const override {
    return {"gold_picked_up", "odd_price_halved", "bought_item_sold", "last_coin_spent"};
  }

 private:
  void enter(const Event& event, const ItemDef& item, Findings& findings) {
    if (event.kind == "pickup" && item.id == "gold") {
      gold_ += quantity_in(event);
      findings.reached("gold_picked_up");
    } else if (event.kind == "buy") {
      gold_ -= item.price * quantity_in(event);
      last_bought_ = item.id;
      if (gold_ == 0) findings.reached("last_coin_spent");
    } else if (event.kind == "sell") {
      gold_ += (item.price - item.price % 2) / 2 * quantity_in(event);
      if (item.price % 2 != 0) findings.reached("odd_price_halved");
      if (item.id == last_bought_) findings.reached("bought_item_sold");
    }
  }

  std::int64_t gold_;
  std::string last_bought_;
};

// The bag, life and mana keep their limits.
class Limits final : public Checker {
 public:
  void check(const Step& step, Findings& findings) override {
    const MineRun& run = run_of(step);
    const Hero& hero = run.state().hero;
    check_bag(run, findings);
    const int most_life = std::max(30 + bonus(run, "maxHp"), 1);
    const int most_mana = std::max(10 + bonus(run, "maxMana"), 0);
    if (hero.life < 1 || hero.life > most_life || hero.mana < 0 || hero.mana > most_mana) {
      findings.broke("life_and_mana", fmt::format("life {} of {}, mana {} of {}", hero.life,
                                                  most_life, hero.mana, most_mana));
    }
    const auto& events = step.events.list();
    const bool drank = std::any_of(events.begin(), events.end(),
                                   [](const Event& event) { return event.kind == "use"; });
    if (!drank && (hero.life > life_ || hero.mana > mana_))
      findings.broke("life_and_mana", "life or mana rises with no potion");
    if (drank && hero.life > life_ && hero.life == most_life)
      findings.reached("healed_to_the_maximum");
    if (hero.life < life_ && hero.life == most_life) findings.reached("life_cut_by_lower_maximum");
    life_ = hero.life;
    mana_ = hero.mana;
  }

  std::vector<std::string> situations() const override {
    return {"stack_at_its_limit", "healed_to_the_maximum", "life_cut_by_lower_maximum"};
  }

  explicit Limits(const MineRun& run)
      : life_(run.state().hero.life), mana_(run.state().hero.mana) {}

 private:
  static int bonus(const MineRun& run, std::string_view stat) {
    std::map<Kind, std::string> worn = run.state().hero.equipment;
    worn.emplace(Kind::weapon, "fists");
    int sum = 0;
    for (const auto& each : worn) {
      const ItemDef* item = run.pack().items.find(each.second);
      if (item != nullptr && item->modifiers.contains(stat))
        sum += item->modifiers.find(stat)->second;
    }
    return sum;
  }

  static void check_bag(const MineRun& run, Findings& findings) {
    const Stacks& bag = *run.state().bag;
    const Setup& setup = run.setup();
    if (std::ssize(bag) > setup.slots)
      findings.broke("bag_limits",
                     fmt::format("{} of {} slots are filled", bag.size(), setup.slots));
    for (const Stack& stack : bag) {
      const ItemDef* item = run.pack().items.find(stack.def_id);
      const bool stacks =
          item != nullptr && (item->kind == Kind::potion || item->kind == Kind::misc);
      const int limit = stacks ? setup.stack_limit : 1;
      if (stack.quantity < 1 || (limit > 0 && stack.quantity > limit)) {
        findings.broke("bag_limits",
                       fmt::format("a slot holds {} {}", stack.quantity, stack.def_id));
      }
      if (stacks && stack.quantity == limit) findings.reached("stack_at_its_limit");
    }
  }

  int life_;
  int mana_;
};

class RefusalsChangeNothing final : public Checker {
 public:
  explicit RefusalsChangeNothing(const MineRun& run) : before_(digest(run.state())) {}

  void check(const Step& step, Findings& findings) override {
    const MineRun& run = run_of(step);
    const bool changed = digest(run.state()) != std::exchange(before_, digest(run.state()));
    if (step.events.rejected().size() != step.actions.size()) return;
    if (changed)
      findings.broke("refusal_changes_nothing",
                     "every action of this turn was refused, yet the state changed");
    if (std::ssize(*run.state().bag) < run.setup().slots) return;
    for (const Action& action : step.actions) {
      const auto verb = static_cast<Do>(action.verb);
      if (verb == Do::buy) findings.reached("purchase_refused_with_full_bag");
      if (verb == Do::take && !run.state().floor->empty())
        findings.reached("take_refused_with_full_bag");
    }
  }

  std::vector<std::string> situations() const override {
    return {"purchase_refused_with_full_bag", "take_refused_with_full_bag"};
  }

 private:
  static std::array<std::uint64_t, 4> digest(const State& state) {
    return {state.generator.state, hash_of(state.hero), state.bag.hash(), state.floor.hash()};
  }

  std::array<std::uint64_t, 4> before_;
};

}  // namespace

Checkers make_checkers(const Run& run) {
  const auto& mine_run = dynamic_cast<const MineRun&>(run);
  Checkers checkers;
  checkers.push_back(std::make_unique<OwnTable>());
  checkers.push_back(std::make_unique<GoldLedger>(mine_run));
  checkers.push_back(std::make_unique<Limits>(mine_run));
  checkers.push_back(std::make_unique<RefusalsChangeNothing>(mine_run));
  return checkers;
}

}  // namespace cairn::mine
