// The races that errands try where few runs come, with what can be done only there.
#include "harness/explore/arguments.hpp"
#include "harness/explore/errands.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_racers = 5;
constexpr std::uint64_t most_races = 4;  // Of one sort at one spot, each in another run.

Action by(std::uint32_t player, Action action) {
  action.player = player;
  return action;
}

}  // namespace

void Errands::race(const std::vector<Option>& options) {
  std::vector<const Option*> racers;
  for (const Option& option : options) {
    if (option.effect.accepted && territory_.has_business(party_.spot(), option.action.verb) &&
        racers.size() < most_racers)
      racers.push_back(&option);
  }
  for (const Option* first : racers) {
    // The last blow is the one to be contested, so one that moves goods is another.
    const Feature contested = combine(first->sort, first->effect.moves_goods);
    for (const Option* second : racers) {
      if (party_.is_together() && is_to_be_raced(combine(party_.spot(), contested, second->sort)))
        party_.race({by(party_.leader(), first->action), by(party_.escort(), second->action)});
    }
    if (first->effect.is_local && guesser_.takes_several_a_tick() && is_to_be_raced(contested))
      race_with_each_verb(by(party_.leader(), first->action));
  }
}

// By the same player, and on the same thing.
void Errands::race_with_each_verb(const Action& action) {
  const GameInfo& info = expedition_.game().info();
  const Value thing = thing_in(action, info);
  for (std::uint32_t verb = 0; verb < info.verbs.size() && !party_.is_over(); ++verb) {
    const bool shares_a_thing = !thing.is_null() && names_a_thing(info.verbs[verb]);
    for (int left = shares_a_thing ? 2 : 1; left > 0; --left) {
      const Action rival =
          aimed_at(thing, guesser_.guess_at(verb, action.player).action, info.verbs[verb]);
      party_.race({action, rival});
      if (left == 2) party_.race({rival, action});
    }
  }
}

bool Errands::is_to_be_raced(Feature race) {
  const Feature raced = combine(feature_of("raced"), race);
  if (rates_.of(raced).tries >= most_races || !archive_.see(combine(raced, whims_))) return false;
  rates_.note(raced, true);
  return true;
}

}  // namespace cairn
