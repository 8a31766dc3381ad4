#include "harness/explore/stages/knocking.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t longest_chain = 4;
constexpr std::size_t knocks_in_a_tick = 16;
constexpr std::size_t most_ticks_of_knocks = 4;
constexpr std::uint64_t few_acceptances = 32;
constexpr std::uint64_t acceptances_to_be_known = 128;

struct Knock {
  Guess guess;
  Feature occasion = 0;
};

using Deeds = std::set<std::pair<std::uint32_t, std::uint32_t>>;  // Players and verbs.

bool is_seldom_accepted(const Context& context, std::uint32_t verb) {
  const Rate rate = context.corpus.rates.of(Topic::accepted, verb);
  const double most = rate.hits < few_acceptances           ? 0.5
                      : rate.hits < acceptances_to_be_known ? seldom
                                                            : seldom / 5;
  return rate.estimate() <= most && context.generator.liking_for(verb) == 1;
}

// Which goods were moved seldom matters, unlike where a player went.
Feature sort_of_deed(const Context& context, const Action& deed) {
  return context.corpus.rates.chance(Topic::moves_goods, deed.verb) > 0.5
             ? deed.verb
             : context.generator.sort_of_action(deed);
}

std::vector<Knock> knocks_after(const Context& context, const Deeds& done, double hope) {
  auto& [executor, corpus, generator, random] = context;
  const bool shares_ticks = generator.takes_several_a_tick();
  const std::vector<TimedAction> recent = executor.last_accepted(shares_ticks ? 3 : 1);
  if (recent.empty()) return {};
  const Action& deed = recent.back().action;
  const Feature sort = sort_of_deed(context, deed);
  const Value thing = thing_in(deed, executor.info());
  std::set<std::uint32_t> players;
  for (const TimedAction& timed : recent) players.insert(timed.action.player);
  if (const auto named = generator.roles.player_named_by(deed)) players.insert(*named);
  std::vector<Knock> knocks;
  for (std::uint32_t verb = 0; verb < own_verbs(executor.info()); ++verb) {
    if (!is_seldom_accepted(context, verb)) continue;
    const std::size_t guesses = 1 + (shares_ticks ? executor.info().verbs[verb].args.size() : 0);
    for (const std::uint32_t player : players) {
      const Feature occasion = combine(sort, verb, player == deed.player);
      const double times = static_cast<double>(corpus.rates.of(Topic::knocked, occasion).tries) /
                           static_cast<double>(guesses);
      if (done.contains({player, verb}) ||
          !happens(hope + 1 / squared(squared(1 + times / 2)), random))
        continue;
      for (std::size_t i = 0; i < guesses; ++i)
        knocks.push_back({generator.guess_at(verb, player), occasion});
      if (!thing.is_null() && (shares_ticks || random.one_in(2)))
        knocks.back().guess.action =
            aimed_at(thing, knocks.back().guess.action, executor.info().verbs[verb]);
    }
  }
  return knocks;
}

bool play_until_one_is_accepted(const Context& context, std::vector<Knock> knocks) {
  const std::size_t in_a_tick = context.generator.takes_several_a_tick() ? knocks_in_a_tick : 1;
  shuffle(knocks, context.random);
  for (std::size_t tick = 0; tick < most_ticks_of_knocks && !knocks.empty(); ++tick) {
    std::vector<Guess> guesses;
    for (; guesses.size() < in_a_tick && !knocks.empty(); knocks.pop_back()) {
      context.corpus.rates.note(0, Topic::knocked, knocks.back().occasion);
      guesses.push_back(std::move(knocks.back().guess));
    }
    if (context.generator.play(std::move(guesses))) return true;
  }
  return false;
}

}  // namespace

void knock(const Context& context, double hope) {
  for (Deeds done; done.size() < longest_chain &&
                   play_until_one_is_accepted(context, knocks_after(context, done, hope));) {
    const Action action = context.executor.last_accepted(1).front().action;
    if (!done.emplace(action.player, action.verb).second) return;
  }
}

}  // namespace cairn::explore
