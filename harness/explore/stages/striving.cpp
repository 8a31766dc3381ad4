#include "harness/explore/stages/striving.hpp"

#include <cmath>

#include "harness/explore/generator/arguments.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr int most_attempts = 6;
constexpr int most_vain_attempts = 2;
constexpr std::size_t most_pending_verbs = 4;
constexpr std::int64_t steps_for_an_aim = 32;
constexpr std::size_t most_guesses_in_a_tick = 8;

class Striving {
 public:
  Striving(const Context& context, std::int64_t steps)
      : context_(context),
        executor_(context.executor),
        generator_(context.generator),
        end_(executor_.steps() + steps),
        edge_share_(generator_.edge_share) {
    if (!context.random.one_in(4)) generator_.edge_share = 0;
  }
  Striving(const Striving&) = delete;
  Striving& operator=(const Striving&) = delete;
  ~Striving() { generator_.edge_share = edge_share_; }

  bool achieve(const Wish& wish) {
    std::size_t count = 1;
    std::vector<Guess> guesses{wish(/*is_first=*/true)};
    for (int left = most_attempts, vain = 0;
         left > 0 && vain < most_vain_attempts && !executor_.is_over(); --left) {
      const bool had_a_choice =
          guesses.size() > 1 ||
          (count == 1 && !executor_.info().verbs[guesses.front().action.verb].args.empty());
      if (generator_.play(std::exchange(guesses, {}))) return true;
      if (executor_.steps() > end_ || !generator_.latest_setback()) return false;
      const Setback setback = *generator_.latest_setback();
      const Cure cure = remedy(setback);
      if (cure == Cure::unknown &&
          (!had_a_choice || generator_.obstacles.is_circumstantial(setback.attempt)))
        return false;
      if (cure == Cure::applied) {
        count = std::min<std::size_t>(count, 2);
        guesses.push_back(generator_.has_got_far(setback.attempt) ? setback.guess
                                                                  : wish(/*is_first=*/true));
      } else {
        vain += cure == Cure::failed || count > 1 ? 1 : 0;
        if (generator_.takes_several_a_tick()) count = std::min(4 * count, most_guesses_in_a_tick);
      }
      add_guesses(wish, count - guesses.size(), guesses);
    }
    return false;
  }

 private:
  enum class Cure { unknown, failed, applied };

  static void add_guesses(const Wish& wish, std::size_t most, std::vector<Guess>& guesses) {
    for (std::size_t i = 0; i < most; ++i) {
      if (Guess more = wish(/*is_first=*/false);
          find_by(guesses, &Guess::action, more.action) == nullptr)
        guesses.push_back(std::move(more));
    }
  }

  Cure remedy(const Setback& setback) {
    const Attempt& attempt = setback.attempt;
    const Action& action = setback.guess.action;
    if (pending_.size() == most_pending_verbs) return Cure::unknown;
    pending_.push_back(action.verb);
    const Clues clues{stems_in(setback.reason),
                      stems_in(executor_.info().verbs[attempt.verb].name)};
    const std::optional<Remedy> chosen = generator_.obstacles.remedy_for(
        attempt, clues, generator_.sorts(), pending_, context_.random);
    const bool is_applied = chosen && apply(*chosen, attempt, action);
    pending_.pop_back();
    return is_applied ? Cure::applied : chosen ? Cure::failed : Cure::unknown;
  }

  bool apply(const Remedy& remedy, const Attempt& attempt, const Action& action) {
    if (remedy.sort == nullptr) {
      generator_.wait(remedy.ticks);
      return true;
    }
    const std::optional<std::uint32_t> named = generator_.roles.player_named_by(action);
    const std::uint32_t other = named ? *named : generator_.other_than(action.player);
    const bool is_done = remedy.by_another ? have_it_done(*remedy.sort, other, action.player)
                                           : have_it_done(*remedy.sort, action.player, {});
    context_.corpus.rates.note(is_done, Topic::achieved, remedy.sort->verb, remedy.sort->feature);
    if (!is_done) generator_.obstacles.hear_of_a_vain(remedy, attempt);
    // Both may have to be there, or to make an offer.
    const bool has_come_again = std::exchange(last_reason_, attempt.reason) == attempt.reason;
    if (is_done && !remedy.by_another && (named || has_come_again) && context_.random.one_in(2))
      have_it_done(*remedy.sort, other, {});
    return is_done;
  }

  bool have_it_done(const Sort& sort, std::uint32_t doer, std::optional<std::uint32_t> for_whom) {
    const std::optional<std::size_t> place = generator_.roles.player_in(sort.verb);
    return achieve([&](bool /*is_first*/) {
      Guess guess = generator_.guess(doer, sort);
      if (place && for_whom && !context_.random.one_in(4)) {
        guess.action.numbers.at(*place) = *for_whom;
        guess.sorts.front() = generator_.sort_of_action(guess.action);
      }
      return guess;
    });
  }

  const Context& context_;
  Executor& executor_;
  Generator& generator_;
  std::int64_t end_;
  int edge_share_;
  std::vector<std::uint32_t> pending_;  // The verbs that wait for a remedy.
  Feature last_reason_ = 0;
};

}  // namespace

bool strive(const Context& context, const Wish& wish, std::int64_t steps) {
  return Striving(context, steps).achieve(wish);
}

bool insist_on(const Context& context, const Action& action, std::int64_t steps) {
  return strive(
      context, [&](bool /*is_first*/) { return Guess{action}; }, steps);
}

bool strive_for(const Context& context, const Action& action, std::int64_t steps) {
  return strive(
      context,
      [&](bool is_first) { return is_first ? Guess{action} : context.generator.vary(action); },
      steps);
}

// Half of the time it wants one sort, and else takes whichever of the verb's is at hand.
bool strive_for_something(const Context& context, std::uint32_t player,
                          const Generator::Taste& taste) {
  Generator& generator = context.generator;
  Rates& rates = context.corpus.rates;
  const auto rarity = [&](Topic topic, Feature key) {
    return 1 / fourth_root(4 + static_cast<double>(rates.of(topic, key).hits));
  };
  std::set<std::uint32_t> verbs;
  for (const Sort& sort : generator.sorts()) verbs.insert(sort.verb);
  const std::uint32_t verb = weighted_pick(verbs, context.random, [&](std::uint32_t each) {
    return generator.liking_for(each) * taste(each) * squared(rarity(Topic::accepted, each)) *
           fourth_root(rates.chance(Topic::achieved, each));
  });
  const auto promise = [&](const Sort& each) {
    return each.verb != verb ? 0
                             : rarity(Topic::sort_accepted, each.feature) *
                                   std::sqrt(rates.chance(Topic::achieved, verb, each.feature));
  };
  const Sort* sort = context.random.one_in(2)
                         ? &weighted_pick(generator.sorts(), context.random, promise)
                         : nullptr;
  const bool is_achieved = Striving(context, steps_for_an_aim).achieve([&](bool /*is_first*/) {
    return sort != nullptr ? generator.guess(player, *sort) : generator.guess_at(verb, player);
  });
  rates.note(is_achieved, Topic::achieved, verb);
  if (sort != nullptr) rates.note(is_achieved, Topic::achieved, verb, sort->feature);
  return is_achieved;
}

}  // namespace cairn::explore
