#include "tests/faulty/tower.hpp"

#include <cstdlib>
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr int top_floor = 12;
constexpr Tick candle_ticks = 700;

bool has_fault(std::string_view fault) {
  const char* const faults = std::getenv("FAULT");
  return faults != nullptr && contains(split(faults, ','), fault);
}

enum TowerVerb : std::uint32_t { climb, take, beg, pay, light, nap, fly };

struct Climber {
  int floor = 0;
  std::int64_t coins = 5;
  bool has_key = false;
  bool has_crown = false;
  bool asleep = false;
  CAIRN_FIELDS(floor, coins, has_key, has_crown, asleep)
};

struct TowerState {
  Tick now = 0;
  std::vector<Climber> climbers = std::vector<Climber>(2);
  bool key_taken = false;
  bool crown_taken = false;
  Tick candle_ends = 0;
  CAIRN_FIELDS(now, climbers, key_taken, crown_taken, candle_ends)
};

// The key is at the top, and opens the chest at the bottom. Each floor has one stair that leads up.
class TowerRun final : public Run {
 public:
  explicit TowerRun(const Start& start) : tax_(start.setup["tax"].integer()) {}

  void step(std::span<const Action> actions, Events& events) override {
    key_was_there_ = !state_.key_taken;
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const std::string_view refusal =
          actions[i].player == 1 || actions[i].player == 2
              ? act(actions[i], state_.climbers[actions[i].player - 1], events)
              : "nobody";
      if (!refusal.empty()) events.reject(i, actions[i].player, refusal);
    }
    Climber& first = state_.climbers[0];
    if (++state_.now == state_.candle_ends && first.asleep && has_fault("timer")) ++first.coins;
    if (state_.now == 1'100 && has_fault("late")) ++first.coins;
    events.note(progress_event, [&] {
      return Object{{"floor", std::max(first.floor, state_.climbers[1].floor)}};
    });
  }
  bool finished() const override { return false; }
  Value save() const override { return has_fault("no_save") ? Value() : to_value(state_); }
  void load(const Value& state) override {
    state_ = from_value<TowerState>(state, "a snapshot");
    state_.key_taken = state_.key_taken && !has_fault("load_drops_key");
  }
  std::optional<std::uint64_t> hash() const override { return hash_of(state_); }
  Holdings holdings() const override {
    Holdings all;
    for (const Climber& each : state_.climbers)
      all.push_back({fmt::format("player {}", all.size() + 1),
                     {{"coin", each.coins},
                      {"key", each.has_key ? 1 : 0},
                      {"crown", each.has_crown ? 1 : 0}}});
    return all;
  }

 private:
  std::string_view act(const Action& action, Climber& me, Events& events) {
    if (me.asleep && action.verb != nap) return "asleep";
    switch (action.verb) {
      case climb:
        return climb_by(action.text(0), me);
      case take:
        return take_what_is_here(me, events);
      case beg:
        if (me.floor != 0) return "nobody here";
        me.coins += me.coins == 204 && has_fault("repeat") ? 0 : 1;
        events.enter({.made = {{"coin"}}, .source = "street", .renews = true});
        return "";
      case pay:
        return pay_bills(parse_json(action.text(0).empty() ? "[]" : action.text(0), "bills"), me,
                         events);
      case light:
        if (state_.candle_ends != 0) return "it burns";
        state_.candle_ends = state_.now + candle_ticks;
        return "";
      case nap:
        me.asleep = !me.asleep;
        return "";
      default:
        return "no wings";
    }
  }

  static std::string_view climb_by(std::string_view stair, Climber& me) {
    constexpr std::array<std::string_view, 3> stairs{"north", "east", "west"};
    const auto leads_up = [&](int floor) {
      return floor >= 0 && floor < top_floor &&
             stair == stairs.at(static_cast<std::size_t>(floor * floor + floor / 2) % 3);
    };
    if (stair == "down" && me.floor > 0) return --me.floor, "";
    return leads_up(me.floor) ? (++me.floor, "") : "no such stair";
  }

  std::string_view take_what_is_here(Climber& me, Events& events) {
    if (me.floor == top_floor && !me.has_key &&
        (has_fault("race") ? key_was_there_ : !state_.key_taken)) {
      if (!std::exchange(state_.key_taken, true))
        events.enter({.made = {{"key"}}, .source = "hook"});
      me.has_key = true;
      return "";
    }
    if (me.floor != 0 || !me.has_key || state_.crown_taken) return "nothing here";
    std::tie(me.has_key, me.has_crown, state_.crown_taken) =
        std::tuple(has_fault("far"), true, true);
    events.enter({.made = {{"crown"}}, .spent = {{"key"}}, .source = "chest"});
    return "";
  }

  std::string_view pay_bills(const Value& bills, Climber& me, Events& events) const {
    std::int64_t sum = 0;
    for (const Value& bill : bills.list()) {
      if (bill.integer() < 1 || bill.integer() > me.coins) return "a bad bill";
      sum += bill.integer();
    }
    if (sum == 0 || (sum > me.coins && !has_fault("exact"))) return "too poor";
    me.coins =
        std::max<std::int64_t>(me.coins - sum - (tax_ == 19 && has_fault("world") ? 1 : 0), 0);
    events.enter({.spent = {{"coin", sum}}});
    return "";
  }

  std::int64_t tax_;
  TowerState state_;
  bool key_was_there_ = false;
};

class Tower final : public Game {
 public:
  const GameInfo& info() const override { return info_; }
  Bookkeeping bookkeeping() const override { return {.holdings = true, .ledger = true}; }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<TowerRun>(start);
  }

 private:
  GameInfo info_{
      .game = "tower",
      .verbs = {{"climb",
                 {{.name = "stair",
                   .kind = ArgumentKind::name,
                   .choices = {"north", "east", "west", "down"}}}},
                {"take"},
                {"beg"},
                {"pay", {{.name = "bills", .kind = ArgumentKind::json, .choices = {"[3]"}}}},
                {"light"},
                {"nap"},
                {"fly"}}};
};

}  // namespace

Kit tower_kit() {
  return {.name = "tower",
          .load = [](const Files& /*pack*/,
                     Problems& /*problems*/) { return std::make_unique<Tower>(); },
          .world =
              [](Seed random) {
                return World{{}, Object{{"tax", random / 8 % 20}}};
              }};
}

}  // namespace cairn
