// The mutator that gets something of every kind, and tries an exchange with each mix.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr int most_ways_to_wealth = 16;
constexpr std::size_t loadings_tried = 48;  // On top of each mix.
constexpr int most_in_a_mix = 3;
constexpr std::size_t guesses_for_an_argument = 48;

bool adds_to(Feature sort, const Entry& entry) {
  return contains(entry.news.aspects, aspect_of_a_change(sort, true));
}

bool takes_from(Feature sort, const Entry& entry) {
  return contains(entry.news.aspects, aspect_of_a_change(sort, false));
}

// Of that player's holders, the one which most targets touch: a bag, and not a bank.
std::string bag_of(std::uint32_t player, const Owners& owners, const std::vector<Entry>& targets) {
  std::pair<std::ptrdiff_t, std::string> best;
  for (const auto& [holder, players] : owners.holders()) {
    const auto touches_it = [sort = sort_of(holder)](const Entry& entry) {
      return adds_to(sort, entry) || takes_from(sort, entry);
    };
    if (contains(players, player))
      best = std::max(best, {std::ranges::count_if(targets, touches_it), holder});
  }
  return best.second;
}

std::uint32_t kinds_in(const std::string& holder, const Stock& stock) {
  std::uint32_t kinds = 0;
  for (const Lot& lot : lots_in(holder, stock)) kinds |= bit_of_a_kind(lot.goods.kind);
  return kinds;
}

// Zero if only a bag has gained.
Feature mix_just_loaded(const Stock& stock, Feature bag) {
  for (const LotChange& change : stock.changes()) {
    if (change.lot.count > change.before && sort_of(change.holder) != bag)
      return mix_in(stock.holders().at(change.holder));
  }
  return 0;
}

}  // namespace

// By the short ways to kinds that are not in the bag yet.
void Mutation::enrich(std::uint32_t player) {
  std::vector<Entry> ways = short_ways();
  const std::string bag = bag_of(player, executor_.observer().owners, ways);
  std::erase_if(ways, [&](const Entry& entry) { return !adds_to(sort_of(bag), entry); });
  std::uint32_t kinds = 0;
  for (int left = most_ways_to_wealth; left > 0 && !executor_.is_over(); --left) {
    kinds |= kinds_in(bag, *executor_.stock());
    std::erase_if(ways, [&](const Entry& entry) { return (entry.news.kinds & ~kinds) == 0; });
    if (ways.empty()) return;
    const Entry entry = take_weighted(ways, random_, [](const Entry& each) {
      return 1 / squared(squared(static_cast<double>(each.news.length)));
    });
    executor_.mark();
    const Tick before = executor_.ticks();
    imitate(context_, played_by(context_, player, entry));
    if (executor_.is_final()) return;
    if ((kinds_in(bag, *executor_.stock()) & ~kinds) != 0) {
      home_.go(player);
    } else {
      executor_.go_back(before);
    }
  }
}

// Each with its things and slots guessed anew. Those that name an amount come first, since they
// leave some of their kind for the next.
std::vector<Action> Mutation::variations_of(const std::vector<Action>& loadings) {
  std::vector<Action> all;
  while (all.size() < loadings_tried) {
    Action& action = all.emplace_back(random_.pick(loadings));
    for (std::size_t place = 0; const Argument& argument : info_.verbs[action.verb].args) {
      if (argument.kind == ArgumentKind::id || (!argument.is_text() && count_of_few(argument) > 0))
        action = generator_.vary(action, place).action;
      ++place;
    }
  }
  std::ranges::stable_sort(all, std::greater<>(), [&](const Action& action) {
    return info_.verbs[action.verb].args.size();
  });
  return all;
}

// Breadth first, with each mix of a few kinds that has not been there yet. After each comes the
// target.
void Mutation::load_the_bench(const Script& ready, const std::vector<Action>& loadings,
                              Feature bag) {
  std::deque<std::pair<Script, int>> mixes{{ready, 1}};
  std::set<Feature> seen{0};
  for (; !mixes.empty() && !executor_.has_ended(); mixes.pop_front()) {
    const auto& [way, size] = mixes.front();
    executor_.go_to(way);
    for (const Action& loading : variations_of(loadings)) {
      if (!executor_.step({loading})) continue;
      if (seen.insert(mix_just_loaded(*executor_.stock(), bag)).second) {
        if (size < most_in_a_mix) mixes.emplace_back(executor_.script(), size + 1);
        if (size > 1) executor_.play({cause()});
      }
      executor_.go_to(way);
    }
  }
}

// An exchange with other goods, of all that short ways give. If it takes them from a bench or a
// grid, then the actions that put goods there are played with other values.
void Mutation::mix() {
  if (executor_.stock() == nullptr) return;
  const std::uint32_t player = cause().player;
  const std::vector<Entry> ways = short_ways();
  const Feature bag = sort_of(bag_of(player, executor_.observer().owners, ways));
  std::vector<Action> loadings;
  for (const Entry& entry : ways) {
    const auto is_loaded_by_it = [&](const LotChange& change) {
      return sort_of(change.holder) != bag && change.lot.count < change.before &&
             adds_to(sort_of(change.holder), entry) && takes_from(bag, entry);
    };
    if (std::ranges::none_of(executor_.stock()->changes(), is_loaded_by_it)) continue;
    const Action action = played_by(context_, player, entry).actions.back().action;
    loadings.push_back(generator_.roles.modest(action));
  }
  Script prelude = until(way_, way_.actions.back().tick);
  std::erase_if(prelude.actions, [&](const TimedAction& timed) {
    return find_by(loadings, &Action::verb, timed.action.verb) != nullptr;
  });
  executor_.go_to({});
  enrich(player);
  imitate(context_, prelude);
  const Script ready = executor_.script();
  if (!loadings.empty()) load_the_bench(ready, loadings, bag);
  std::vector<Guess> others;
  while (others.size() < info_.verbs[cause().verb].args.size() * guesses_for_an_argument)
    others.push_back(generator_.guess_at(cause().verb, player));
  Rivals(context_, std::move(others), Rivals::Grain::sort).try_each(ready, ready.ticks, [&] {
    executor_.look();
  });
}

}  // namespace cairn::explore
