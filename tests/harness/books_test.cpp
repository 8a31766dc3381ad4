// Generated economies: a correct one raises no alarm, and one with a fault raises the right one.
#include <random>
#include "harness/goods/gaining_mix.hpp"
#include "harness/goods/stated_odds.hpp"
#include "tests/harness/property.hpp"
#include "tests/testing.hpp"

namespace cairn::test {

namespace {

int any_below(std::size_t bound) {
  return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(bound)));
}

class Economy {
 public:
  Economy() {
    for (int i = 0; i < 3; ++i) add({"ore", 20, new_id(), i % 2});
    add({"crown", 1, new_id(), {}, true});
    stock_.update(holdings(), true);
    books_.emplace(Bookkeeping{true, true}, stock_, findings_);
  }

  // Several honest things in one tick, and then the fault.
  std::string play_tick(std::string_view fault = "") {
    events_ = Events();
    events_.keep_books();
    for (int count = fault.empty() ? any_below(4) : 0; count > 0; --count) {
      constexpr std::array honest{&Economy::trade, &Economy::split, &Economy::merge,
                                  &Economy::craft, &Economy::drop,  &Economy::reforge};
      (this->*honest.at(static_cast<std::size_t>(any_below(honest.size()))))();
    }
    inject(fault);
    // Only the form with all holders may leave one out.
    const bool whole = any_below(2) == 0;
    Holdings told = holdings();
    if (whole) std::erase_if(told, [](const Holding& holding) { return holding.goods.empty(); });
    stock_.update(told, whole);
    books_->check({findings_.tick++, {}, events_, *run_}, stock_, findings_);
    return findings_.violation ? findings_.violation->property : "";
  }

 private:
  struct Held {
    int holder;
    Goods goods;
  };

  // The lowest that is free, so that ids are used again, even within a tick.
  std::int64_t new_id() const {
    std::int64_t id = 1;
    while (std::ranges::any_of(held_, [&](const Held& each) { return each.goods.id == Value(id); }))
      ++id;
    return id;
  }
  void add(Goods goods) { held_.push_back({any_below(3), std::move(goods)}); }
  std::size_t any() const { return static_cast<std::size_t>(any_below(held_.size())); }
  Goods& crown() {
    return std::ranges::find_if(held_, [](const Held& each) { return each.goods.unique; })->goods;
  }

  void trade() { held_[any()].holder = any_below(3); }

  void split() {
    Goods& stack = held_[any()].goods;
    if (stack.count.integer() < 2) return;
    const Goods part{stack.kind, stack.count.integer() / 2,
                     any_below(2) == 0 ? Value(new_id()) : Value(), stack.rolls};
    stack.count = stack.count.integer() - part.count.integer();
    add(part);
  }

  void merge() {
    const std::size_t from = any();
    for (Held& onto : held_) {
      if (&onto == &held_[from] || likeness_of(onto.goods) != likeness_of(held_[from].goods))
        continue;
      onto.goods.count = onto.goods.count.integer() + held_[from].goods.count.integer();
      held_.erase(held_.begin() + static_cast<std::ptrdiff_t>(from));
      return;
    }
  }

  void craft() {
    const auto used = held_.begin() + static_cast<std::ptrdiff_t>(any());
    if (used->goods.unique) return;
    const Goods spent{used->goods.kind, used->goods.count,
                      any_below(2) == 0 ? used->goods.id : Value(), used->goods.rolls};
    held_.erase(used);
    add({"bar", 2, new_id(), Object{{"purity", any_below(2)}}});
    events_.enter({{held_.back().goods}, {spent}});
  }

  void drop() {
    add({"ore", 1 + any_below(9), new_id(), any_below(2)});
    events_.enter({.made = {held_.back().goods}, .source = fmt::format("rat {}", ++rats_)});
  }

  void reforge() {
    const Goods before = crown();
    crown().rolls = any_below(5);
    events_.enter({{crown()}, {before}});
  }

  void inject(std::string_view fault) {
    if (fault == "sound_counts") add({"ore", any_below(2) == 0 ? Value(-1) : Value(0.5)});
    if (fault == "one_place") add(crown());
    if (fault == "rolls_never_change") crown().rolls = "other";
    if (fault == "goods_conserved") add({"ore", 1 + any_below(5), {}, any_below(2)});
    if (fault == "unique_once") {
      add({"crown", 1, new_id(), {}, true});
      events_.enter({.made = {held_.back().goods}, .source = "second king"});
    }
    if (fault != "source_drops_once") return;
    drop();
    --rats_;
    drop();
  }

  Holdings holdings() const {
    Holdings all{{"player 1"}, {"player 2"}, {"bank"}};
    for (const Held& each : held_) {
      std::vector<Goods>& goods = all[static_cast<std::size_t>(each.holder)].goods;
      goods.insert(any_below(2) == 0 ? goods.begin() : goods.end(), each.goods);
    }
    return all;
  }

  struct NoRun final : Run {
    void step(std::span<const Action> /*actions*/, Events& /*events*/) override {}
    bool finished() const override { return false; }
  };

  std::vector<Held> held_;
  int rats_ = 0;
  Stock stock_;
  Findings findings_;
  std::optional<Books> books_;
  Events events_;
  std::unique_ptr<Run> run_ = std::make_unique<NoRun>();
};

TEST(Books, ACorrectEconomyRaisesNoAlarmAndAFaultTheRightOne) {
  for (const std::string fault : {"", "sound_counts", "one_place", "rolls_never_change",
                                  "unique_once", "goods_conserved", "source_drops_once"}) {
    EXPECT_TRUE(holds(fault.empty() ? 1'000 : 100, [&] {
      Economy economy;
      for (int ticks = any_below(40); ticks > 0; --ticks) RC_ASSERT(economy.play_tick() == "");
      RC_ASSERT(economy.play_tick(fault) == fault);
    })) << fault;
  }
}

TEST(GainingMix, FindsUnevenNumbersAndAMarginOfOneInABillion) {
  // 4 ore at 5, smelted 2 to 1, forged 2 to 1, and broken into 3 scraps that sell at 7.
  const std::vector<Yield> forge{{{0, -5}, {1, 1}},
                                 {{1, -2}, {2, 1}},
                                 {{2, -2}, {3, 1}},
                                 {{3, -1}, {4, 3}},
                                 {{4, -1}, {0, 7}}};
  const auto mix = [](const std::vector<Yield>& yields, std::int64_t most) {
    std::vector<const Yield*> all;
    all.reserve(yields.size());
    for (const Yield& yield : yields) all.push_back(&yield);
    return find_gaining_mix(all, std::vector<std::int64_t>(yields.size(), most));
  };
  EXPECT_THAT(mix(forge, 50), ElementsAre(4, 2, 1, 1, 3));
  EXPECT_THAT(mix(forge, 3), IsEmpty());
  // A refund that keeps a bonus, beside a larger pack whose refund does not.
  EXPECT_THAT(mix({{{0, -5}, {1, 1'100}},
                   {{0, -20}, {1, 2'400}},
                   {{0, 5}, {1, -550}},
                   {{0, 20}, {1, -2'400}}},
                  200),
              ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(mix({{{0, -1'000'000'000}, {1, 1}}, {{0, 1'000'000'001}, {1, -1}}}, 50),
              ElementsAre(1, 1));
  EXPECT_THAT(mix({{{0, -1'000'000'000}, {1, 1}}, {{0, 1'000'000'000}, {1, -1}}}, 50), IsEmpty());
}

// Each campaign looks after every draw at first, and then after each tenth more.
TEST(StatedOdds, KeepsToItsRateOfFalseAlarmsWithLopsidedTables) {
  std::mt19937_64 dice(1);
  int alarms = 0;
  for (int campaign = 0; campaign < 20'000; ++campaign) {
    const double rare =
        std::array{0.5, 0.05, 1e-3, 1e-5}.at(static_cast<std::size_t>(campaign % 4));
    const StatedOdds odds{{"t", {{"rare", rare}, {"usual", 1 - rare}}}};
    TableCounts counts;
    bool fits = true;
    for (TableCount& count = counts["t"]; fits && count.draws < 1'000'000;
         fits = fit_stated_odds(counts, odds)) {
      const std::int64_t more = 1 + count.draws / 10;
      count.draws += more;
      count.kinds["rare"] += std::binomial_distribution<std::int64_t>(more, rare)(dice);
      count.kinds["usual"] = count.draws - count.kinds["rare"];
    }
    alarms += fits ? 0 : 1;
  }
  RecordProperty("alarms", alarms);
  EXPECT_LE(alarms, 20);
  EXPECT_FALSE(fit_stated_odds({{"t", {4'000, {{"rare", 100}}}}}, {{"t", {{"rare", 0.05}}}}));
}

}  // namespace

}  // namespace cairn::test
