#include "harness/goods/endurance.hpp"

#include <set>

#include "harness/goods/economy.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

// A loop that lasts for so many actions, or so many idle ticks, is taken to be endless.
constexpr std::int64_t brief_actions = 128;
constexpr std::int64_t full_actions = 2'048;
constexpr Tick idle_ticks_per_action = 8;
constexpr std::int64_t most_slots = 64;
constexpr int revival_tries = 64;
constexpr int tries_per_wait = 8;
constexpr std::size_t first_wait_ticks = 8;

// How the ids in an action are brought up to date.
enum class Renaming { goods_in_ids, goods_anywhere, by_age };
constexpr std::array renamings{Renaming::goods_in_ids, Renaming::goods_anywhere, Renaming::by_age};

struct Deed {
  Action action;
  // Of each id argument: how many ids had appeared since, itself included.
  std::array<std::size_t, Action::most_arguments> ages{};
};

// What was accepted in one tick.
struct Turn {
  std::vector<Deed> deeds{};
  std::set<std::string> ids_lost{};
};

// One tick of a round that made exchanges, and the ticks that led up to it.
struct Stage {
  std::vector<Turn> turns{};
  std::vector<std::size_t> exchanges{};
  // How it was last made.
  bool needs_lead_up = false;
  Renaming renaming = Renaming::goods_in_ids;
};

class LoopRunner {
 public:
  LoopRunner(const LoadedGame& game, const TestCase& test, const Exchanges& exchanges,
             std::span<const ExchangeMade> round, Tick after)
      : info_(game.info()),
        exchanges_(exchanges),
        session_(game.rules(), test.start),
        stock_(*keep_books(session_, game)),
        origins_(info_),
        random_(test.start.seed) {
    note_things();
    session_.watch([&, round, after](const Step& step) {
      if (step.tick > after || step.tick == round.front().tick) learn(step, round);
      hear(step);
    });
    ScriptActor script(test.script);
    session_.play(script);
  }

  Endurance run(std::int64_t most_actions) {
    Endurance endurance;
    while (actions_ < most_actions && idle_ticks_ < most_actions * idle_ticks_per_action) {
      unclaimed_.clear();
      yield_.clear();
      for (Stage& stage : stages_) {
        if (make(stage) || revive(stage)) continue;
        // The end of a run is no fault of the loop's.
        if (!session_.driver().run().finished()) endurance.dry = stage.exchanges.front();
        return endurance;
      }
      if (!has_gained()) return {endurance.rounds, stages_.front().exchanges.front()};
      ++endurance.rounds;
    }
    return endurance;
  }

 private:
  void learn(const Step& step, std::span<const ExchangeMade> round) {
    if (step.tick > round.back().tick) return;
    if (stages_.empty() || !stages_.back().exchanges.empty()) stages_.emplace_back();
    Turn& turn = stages_.back().turns.emplace_back();
    for (std::size_t i = 0; i < step.actions.size(); ++i) {
      if (step.accepted(i)) turn.deeds.push_back(deed_of(step.actions[i]));
    }
    for (const auto& [holder, lot, before] : stock_.changes()) {
      if (lot.count < before && !lot.id.empty()) turn.ids_lost.insert(lot.id);
    }
    for (const ExchangeMade& made : round) {
      if (made.tick == step.tick) stages_.back().exchanges.push_back(made.exchange);
    }
  }

  Deed deed_of(const Action& action) const {
    Deed deed{action};
    const std::vector<Argument>& arguments = info_.verbs[action.verb].args;
    for (std::size_t place = 0; place < arguments.size(); ++place) {
      const std::span<const std::int64_t> ids = origins_.ids_in(arguments[place].field);
      deed.ages.at(place) = static_cast<std::size_t>(
          ids.end() - std::ranges::find(ids, Origins::number_of(action, place)));
    }
    return deed;
  }

  void hear(const Step& step) {
    origins_.hear(step.events);
    note_things();
    for (const LedgerEntry& entry : step.events.ledger()) {
      if (is_exchange(entry)) unclaimed_.emplace(kinds_spent_in(entry), entry);
    }
  }

  void note_things() {
    for (const auto& [holder, lot, before] : stock_.changes()) {
      if (lot.id.empty() || before > 0) continue;
      kinds_[lot.id] = lot.goods.kind;
      things_[lot.goods.kind].push_back(lot.goods.id);
    }
  }

  // The newest thing that is held of the kind that this id was of, if that is gone.
  void rename(Value& id, std::set<std::string>& taken) const {
    const auto kind = kinds_.find(id_key(id));
    if (kind == kinds_.end() || stock_.holds(kind->first)) return;
    const List& things = things_.at(kind->second);
    const auto newest = std::find_if(things.rbegin(), things.rend(), [&](const Value& thing) {
      return stock_.holds(id_key(thing)) && taken.insert(id_key(thing)).second;
    });
    if (newest != things.rend()) id = *newest;
  }

  void rename_within(Value& tree, const Turn& turn, std::set<std::string>& taken) const {
    if (auto* list = tree.get<List>()) {
      for (Value& element : *list) rename_within(element, turn, taken);
    } else if (auto* object = tree.get<Object>()) {
      for (Member& member : *object) rename_within(member.value, turn, taken);
    } else if (turn.ids_lost.contains(id_key(tree))) {
      rename(tree, taken);
    }
  }

  std::vector<Action> actions_of(const Turn& turn, Renaming renaming) const {
    std::vector<Action> actions;
    std::set<std::string> taken;
    for (const Deed& deed : turn.deeds) {
      Action& action = actions.emplace_back(deed.action);
      const std::vector<Argument>& arguments = info_.verbs[action.verb].args;
      for (std::size_t place = 0; place < arguments.size(); ++place) {
        const Argument& argument = arguments[place];
        const bool is_id = argument.kind == ArgumentKind::id;
        const std::span<const std::int64_t> ids = origins_.ids_in(argument.field);
        if (is_id && renaming == Renaming::by_age && deed.ages.at(place) > 0) {
          origins_.set_id(action, place, ids[ids.size() - deed.ages.at(place)]);
        } else if (is_id || renaming == Renaming::goods_anywhere) {
          Value value = action_to_value(action, info_.verbs)[argument.name];
          const Value before = value;
          is_id ? rename(value, taken) : rename_within(value, turn, taken);
          if (value != before) set_renamed(action, place, argument.kind, value);
        }
      }
    }
    return actions;
  }

  static void set_renamed(Action& action, std::size_t place, ArgumentKind kind,
                          const Value& value) {
    if (kind == ArgumentKind::real) return;
    const bool is_json = kind == ArgumentKind::json;
    action.numbers.at(place) = is_json ? 0 : value.integer();
    action.set_text(place, is_json ? to_json(value) : value.text());
  }

  void play(const std::vector<Action>& actions) {
    if (session_.driver().run().finished()) return;
    actions.empty() ? ++idle_ticks_ : actions_ += std::ssize(actions);
    session_.step(actions);
  }

  bool claim(const Stage& stage) {
    std::map<std::string, std::size_t> wanted;
    for (const std::size_t exchange : stage.exchanges)
      ++wanted[exchanges_.distinct()[exchange].kinds_spent];
    if (std::ranges::any_of(
            wanted, [&](const auto& each) { return unclaimed_.count(each.first) < each.second; }))
      return false;
    for (const std::size_t exchange : stage.exchanges) claim(exchanges_.distinct()[exchange]);
    unclaimed_.clear();
    return true;
  }

  // The latest such entry, since a lead-up may make others that spend the same kinds.
  void claim(const Exchange& exchange) {
    const auto latest = std::prev(unclaimed_.upper_bound(exchange.kinds_spent));
    const LedgerEntry entry = std::move(unclaimed_.extract(latest).mapped());
    for (const auto& [list, sign] : {std::pair(&entry.made, 1), {&entry.spent, -1}}) {
      for (const Goods& goods : *list)
        yield_[likeness_of(goods)] += sign * Total{sound_count(goods).value_or(0)};
    }
  }

  bool make_so(const Stage& stage) {
    for (const Turn& turn :
         std::span(stage.turns).last(stage.needs_lead_up ? stage.turns.size() : 1))
      play(actions_of(turn, stage.renaming));
    return claim(stage);
  }

  bool make(Stage& stage) {
    if (make_so(stage)) return true;
    for (const bool with_lead_up : {false, true}) {
      std::vector<std::vector<Action>> tried;
      for (const Renaming renaming : renamings) {
        std::tie(stage.needs_lead_up, stage.renaming) = std::pair(with_lead_up, renaming);
        std::vector<Action> last = actions_of(stage.turns.back(), renaming);
        if (contains(tried, last)) continue;
        if (make_so(stage)) return true;
        tried.push_back(std::move(last));
      }
    }
    std::tie(stage.needs_lead_up, stage.renaming) = std::pair(false, Renaming::goods_in_ids);
    return false;
  }

  // What the loop gains may push its goods to another slot.
  bool make_in_another_slot(Stage& stage) {
    if (stage.turns.back().deeds.size() != 1) return false;
    Action& action = stage.turns.back().deeds.front().action;
    for (std::size_t place = 0; const Argument& argument : info_.verbs[action.verb].args) {
      std::int64_t& slot = action.numbers.at(place++);
      if (argument.kind != ArgumentKind::integer || argument.min < 0 || argument.min > 1 ||
          argument.max >= most_slots)
        continue;
      const std::int64_t own = slot;
      const std::int64_t slots = argument.max - argument.min + 1;
      for (std::int64_t offset = 1; offset < slots; ++offset) {
        slot = argument.min +
               (std::clamp(own, argument.min, argument.max) - argument.min + offset) % slots;
        if (make_so(stage)) return true;
      }
      slot = own;
    }
    return false;
  }

  // A stock may come back with time or sleep, and a full bag may be emptied.
  bool revive(Stage& stage) {
    const auto player = std::ranges::find_if(stage.turns.rbegin(), stage.turns.rend(),
                                             [](const Turn& turn) { return !turn.deeds.empty(); });
    for (int tries = 0; tries < revival_tries && !session_.driver().run().finished(); ++tries) {
      if (tries % tries_per_wait == 0) {
        wait(first_wait_ticks << static_cast<unsigned>(tries / tries_per_wait));
        if (make(stage) || make_in_another_slot(stage)) return true;
      }
      if (player == stage.turns.rend()) continue;
      const auto verb = static_cast<std::uint32_t>(random_.word() % own_verbs(info_));
      play({uniform_action(info_, verb, player->deeds.front().action.player, random_)});
      if (make_so(stage)) return true;
    }
    return false;
  }

  void wait(std::size_t ticks) {
    const Value before = session_.driver().save();
    play({});
    if (!before.is_null() && session_.driver().save() == before) return;  // Time changes nothing.
    while (ticks-- > 0) play({});
  }

  bool has_gained() const {
    Yield yield;
    for (const auto& each : yield_) yield[yield.size()] = each.second;
    return gains(yield);
  }

  const GameInfo& info_;
  const Exchanges& exchanges_;
  Session session_;
  const Stock& stock_;
  Origins origins_;
  FuzzRandom random_;
  std::vector<Stage> stages_;
  std::map<std::string, std::string> kinds_;           // By id.
  std::map<std::string, List> things_;                 // By kind: the ids, oldest first.
  std::multimap<std::string, LedgerEntry> unclaimed_;  // By the kinds that they spend.
  std::map<std::string, Total> yield_;                 // Of this round, by likeness.
  std::int64_t actions_ = 0;
  Tick idle_ticks_ = 0;
};

}  // namespace

Endurance endurance_of(const LoadedGame& game, const TestCase& test, const Exchanges& exchanges,
                       std::span<const ExchangeMade> round, Tick after, Patience patience) try {
  return LoopRunner(game, test, exchanges, round, after)
      .run(patience == Patience::full ? full_actions : brief_actions);
} catch (const SimFailure&) {
  return {0, round.front().exchange};  // That is another run's finding.
}

}  // namespace cairn
