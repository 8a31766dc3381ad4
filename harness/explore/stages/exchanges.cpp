#include "harness/explore/stages/exchanges.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/variants.hpp"
#include "harness/goods/gain_loop.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {

namespace {

constexpr std::size_t longest_lead_up = 4;
constexpr std::size_t most_bartered = 16;
constexpr int tries_at_a_loop = 6;
constexpr int tries_at_a_short_way = 3;
constexpr std::int64_t steps_for_a_loop = 2'000;
constexpr int rounds = 3;  // The first may only set the scene.

using Recipe = Trader::Recipe;

// Any of the actions of that tick may have made it, so those of a tick with one are preferred.
std::optional<Recipe> recipe_for(std::size_t exchange, const Exchanges& exchanges,
                                 const std::vector<TimedAction>& accepted, FuzzRandom& random) {
  std::optional<Recipe> best;
  std::ptrdiff_t fewest = 0;
  for (const ExchangeMade& made : exchanges.made()) {
    const auto first = std::ranges::lower_bound(accepted, made.tick, {}, &TimedAction::tick);
    const auto in_tick =
        std::ranges::upper_bound(accepted, made.tick, {}, &TimedAction::tick) - first;
    if (made.exchange != exchange || in_tick == 0 || (best && in_tick > fewest)) continue;
    fewest = in_tick;
    const auto chosen = first + random.below(static_cast<int>(fewest));
    best = {{}, chosen->action, {}};
    for (auto before = chosen;
         before != accepted.begin() && best->lead_up.size() < longest_lead_up;) {
      --before;
      if (find_by(exchanges.made(), &ExchangeMade::tick, before->tick) == nullptr)
        best->lead_up.insert(best->lead_up.begin(), before->action);
    }
  }
  for (const auto& [resource, amount] : exchanges.distinct()[exchange].yield) {
    if (best && amount < 0) best->spent.push_back(likeness_of(exchanges.goods_of(resource)));
  }
  return best;
}

// With the ids of the newest goods that it can spend.
Action with_todays_ids(const Recipe& recipe, const Executor& executor) {
  Action action = recipe.action;
  std::vector<const Lot*> lots;
  for (const Lot& lot : executor.lots_of(action.player)) {
    if (!lot.id.empty() && contains(recipe.spent, lot.likeness)) lots.push_back(&lot);
  }
  std::ranges::stable_sort(lots, {}, [](const Lot* lot) { return lot->goods.id.integer(); });
  const std::vector<Argument>& arguments = executor.info().verbs[action.verb].args;
  for (std::size_t place = 0; place < arguments.size() && !lots.empty(); ++place) {
    if (arguments[place].kind != ArgumentKind::id) continue;
    set_argument(action, place, ArgumentKind::id, lots.back()->goods.id);
    lots.pop_back();
  }
  return action;
}

bool make(const Recipe& recipe, Executor& executor, bool with_lead_up) {
  const auto& made = executor.run().checks().memory.exchanges.made();
  const std::size_t before = made.size();
  for (const Action& action : with_lead_up ? std::span(recipe.lead_up) : std::span<const Action>())
    executor.play({action});
  executor.step({with_todays_ids(recipe, executor)});
  return made.size() > before;
}

// Empty unless the exchanges that this run has made can be mixed to gain.
std::vector<Recipe> find_loop(const Executor& executor, const std::set<std::string>& known_luck,
                              FuzzRandom& random) {
  const Exchanges& exchanges = executor.run().checks().memory.exchanges;
  std::vector<bool> allowed;
  for (const Exchange& exchange : exchanges.distinct())
    allowed.push_back(!known_luck.contains(exchange.text));
  const std::vector<std::int64_t> times = suggest_loop(exchanges, allowed);
  const std::vector<TimedAction> accepted =
      times.empty() ? std::vector<TimedAction>() : executor.last_accepted(SIZE_MAX);
  std::vector<Recipe> loop;
  for (std::size_t exchange = 0; exchange < times.size(); ++exchange) {
    if (times[exchange] == 0) continue;
    std::optional<Recipe> recipe = recipe_for(exchange, exchanges, accepted, random);
    if (!recipe) return {};
    recipe->times = times[exchange];
    loop.push_back(std::move(*recipe));
  }
  // Exchanges of several players may gain only for all of them together, which one can do alone.
  for (Recipe& recipe : loop) recipe.action.player = loop.front().action.player;
  return loop;
}

// False if it got stuck before it had been round twice.
bool go_round(Executor& executor, const std::vector<Recipe>& loop) {
  for (int round = 0; round < rounds; ++round) {
    std::vector<Recipe> left = loop;
    for (bool with_lead_up = false; !left.empty() && !executor.is_over();) {
      bool any_made = false;
      for (Recipe& recipe : left) {
        for (bool first = true; recipe.times > 0 && make(recipe, executor, with_lead_up && first);
             first = false) {
          --recipe.times;
          any_made = true;
        }
      }
      std::erase_if(left, [](const Recipe& recipe) { return recipe.times == 0; });
      if (!any_made && with_lead_up) return round >= 2;
      with_lead_up = !any_made;
    }
  }
  return true;
}

// By a short way to one of its verbs, on which little has been spent.
void go_to_market(const Context& context, std::vector<Recipe>& loop) {
  std::vector<Script> ways;
  for (const Entry& entry : context.corpus.landmarks(exchange_family)) {
    Script way = entry.hurried_script();
    if (!way.actions.empty() && std::ranges::any_of(loop, [&](const Recipe& recipe) {
          return recipe.action.verb == way.actions.back().action.verb;
        }))
      ways.push_back(std::move(way));
  }
  if (ways.empty()) return context.executor.go_back(1);
  const Script& way = weighted_pick(ways, context.random, [](const Script& each) {
    return 1 / squared(static_cast<double>(each.ticks));
  });
  context.executor.go_to(until(way, way.actions.back().tick));
  for (Recipe& recipe : loop) recipe.action.player = way.actions.back().action.player;
}

// A loop at the end of a long run is dear to shrink, since each try is played under several seeds.
void go_round_by_a_short_way(const Context& context, std::vector<Recipe> loop) {
  Executor& executor = context.executor;
  const Script long_way = executor.script();
  for (int left = tries_at_a_short_way; left > 0 && !executor.is_final(); --left) {
    executor.allow(steps_for_a_loop);
    go_to_market(context, loop);
    if (go_round(executor, loop)) return;
  }
  executor.allow(steps_for_a_loop + long_way.ticks);
  executor.go_to(long_way);
}

// Each known exchange, in the least amounts that the game allows; first of all with these kinds.
std::vector<Action> offers(const Context& context, const std::vector<std::string>& kinds) {
  const GameInfo& info = context.executor.info();
  std::vector<Action> known;
  const auto add = [&](std::vector<Action>& list, const Action& action) {
    if (!contains(list, action))
      list.insert(list.begin() + context.random.below(static_cast<int>(list.size()) + 1), action);
  };
  for (const Entry& entry : context.corpus.landmarks(exchange_family)) {
    const Script way = entry.script();
    if (way.actions.empty()) continue;
    Action action = way.actions.back().action;
    action.player = 0;
    const std::vector<Action> least = variants_with(action, info.verbs[action.verb], {1}, {});
    for (const Action& each : least) add(known, each);
    if (least.size() != 1 || action.texts.empty()) add(known, action);
  }
  std::vector<Action> all;
  for (const Action& action : known) {
    for (const Action& each : variants_with(action, info.verbs[action.verb], {}, kinds))
      add(all, each);
  }
  all.resize(std::min(all.size(), most_bartered));
  for (const Action& action : known) {
    if (!contains(all, action) && all.size() < 2 * most_bartered) all.push_back(action);
  }
  return all;
}

}  // namespace

void barter(const Context& context, Feature price) {
  Executor& executor = context.executor;
  const Tick ticks = executor.ticks();
  context.corpus.rates.note(1, Topic::bartered, price);
  const Exchanges& exchanges = executor.run().checks().memory.exchanges;
  const ExchangeMade* made = find_by(exchanges.made(), &ExchangeMade::tick, ticks - 1);
  const std::vector<TimedAction> accepted = executor.last_accepted(SIZE_MAX);
  const TimedAction* paid = find_by(accepted, &TimedAction::tick, ticks - 1);
  if (made == nullptr || paid == nullptr) return;
  std::vector<std::string> kinds;
  for (const auto& [resource, amount] : exchanges.distinct()[made->exchange].yield) {
    if (amount > 0) kinds.push_back(exchanges.goods_of(resource).kind);
  }
  for (Action action : offers(context, kinds)) {
    action.player = paid->action.player;
    const Verb& verb = executor.info().verbs[action.verb];
    for (std::size_t place = 0; place < verb.args.size(); ++place) {
      if (const auto ids = executor.run().ids_in(verb.args[place].field); !ids.empty())
        executor.run().origins().set_id(action, place, ids.back());
    }
    executor.step({action});
    // Another exchange may want what this one has used up.
    if (std::ranges::any_of(executor.stock()->changes(), [&](const LotChange& change) {
          return change.lot.count == 0 && contains(kinds, change.lot.goods.kind);
        }))
      executor.step({paid->action});
  }
  executor.look();
}

void Trader::follow_up(const Context& context, const std::function<void()>& begin) {
  auto& [executor, corpus, generator, random] = context;
  if (executor.stock() == nullptr) return;
  // Once for each set of exchanges, and now and then again: the run may have been too poor.
  const std::vector<Exchange>& distinct = executor.run().checks().memory.exchanges.distinct();
  Feature set = 0;
  for (const Exchange& exchange : distinct) set += feature_of(exchange.text);
  if (!distinct.empty() && !executor.is_over() && (corpus.see(set) || random.one_in(64))) {
    if (std::vector<Recipe> loop = find_loop(executor, corpus.known_luck, random); !loop.empty())
      std::tie(loop_, tries_left_) = std::pair(std::move(loop), tries_at_a_loop);
  }
  if (loop_.empty() || executor.is_over()) return;
  begin();
  executor.allow(steps_for_a_loop + executor.ticks());
  const bool goes_back = tries_left_ % 2 == 1;
  if (goes_back) go_to_market(context, loop_);
  const bool went_round = go_round(executor, loop_);
  if (went_round && !goes_back) go_round_by_a_short_way(context, loop_);
  if (went_round || --tries_left_ == 0) loop_.clear();
  if (went_round || goes_back) executor.stop();
}

}  // namespace cairn::explore
