#include "harness/explore/mutators/repetition.hpp"

#include <bit>

#include "harness/explore/generator/arguments.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_variants = 12;
constexpr std::size_t variants_in_a_tick = 4;
constexpr int most_blind_blows = 64;
constexpr int longest_cooldown = 24;  // In real time.
constexpr int most_turns_waited = 6;

}  // namespace

int Repetition::keep_on(int most) {
  int done = 0;
  while (done < most && !executor_.is_over() &&
         (goes_well({action_}) || (!upkeep_.empty() && try_upkeep(upkeep_)) || waits_it_out() ||
          play_one_like(action_))) {
    if (std::has_single_bit(static_cast<unsigned>(++done))) executor_.look();
  }
  executor_.look();
  return done;
}

bool Repetition::try_upkeep(std::vector<Action> actions) {
  for (Action& action : actions) {
    if (!executor_.step({action}) && !play_one_like(action)) return false;
  }
  if (!goes_well({action_}) && !play_one_like(action_)) return false;
  upkeep_ = std::move(actions);
  return true;
}

bool Repetition::take_as_upkeep(Action played) {
  if (!try_upkeep({})) return false;
  upkeep_ = {std::move(played)};
  return true;
}

bool Repetition::goes_well(std::vector<Action> tries) {
  return executor_.step(std::move(tries)) && (!context_.generator.never_rejects() ||
                                              executor_.memory().last_yield == executor_.ticks());
}

// It learns which verbs are accepted again. Where nothing is rejected, a blow that is no kill looks
// like a miss.
bool Repetition::waits_it_out() {
  Rates& rates = context_.corpus.rates;
  bool recovers = false;
  for (int left = context_.generator.never_rejects()                     ? most_blind_blows
                  : rates.chance(Topic::recovers, action_.verb) < seldom ? 1
                  : executor_.info().tick_ns > 0                         ? longest_cooldown
                                                                         : most_turns_waited;
       left > 0 && !recovers && !executor_.is_over(); --left)
    recovers = goes_well({action_});
  rates.note(recovers, Topic::recovers, action_.verb);
  return recovers;
}

// The one that goes well takes its place. The first is on the newest thing. The least amounts stay
// so, and last.
bool Repetition::play_one_like(Action& action) {
  Generator& generator = context_.generator;
  const Verb& verb = executor_.info().verbs[action.verb];
  std::vector<Action> some{aimed_at(executor_.memory().latest_thing, action, verb)};
  if (some.front() == action) some.clear();
  const bool is_modest = generator.roles.modest(action) == action;
  for (std::size_t tries = 1; tries <= most_variants && !verb.args.empty(); ++tries) {
    if (!some.empty() &&
        (tries == 1 || !generator.takes_several_a_tick() || some.size() == variants_in_a_tick) &&
        goes_well(std::exchange(some, {}))) {
      action = executor_.last_accepted(1).front().action;
      return true;
    }
    some.push_back(
        (tries % 2 == 0 ? generator.guess_at(action.verb, action.player) : generator.vary(action))
            .action);
    if (is_modest) some.back() = generator.roles.modest(some.back());
  }
  return false;
}

}  // namespace cairn::explore
