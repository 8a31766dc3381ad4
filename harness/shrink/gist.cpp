#include "harness/shrink/gist.hpp"

#include "harness/checks/traits.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {
namespace {

constexpr Tick most_ticks_for_neighbours = 40'000;

// With another value in the action at that place, or with another player in its player's role.
std::vector<Script> neighbouring_scripts(Script script, std::size_t last, const GameInfo& info) {
  std::vector<Script> all;
  const std::uint32_t player = script.actions[last].action.player;
  for (const std::uint32_t other : {player + 1, std::max(player, 1U) - 1})
    all.push_back(with_roles_swapped(script, player, other));
  script.actions[last].origins = {};
  for (Action& neighbour : neighbours_of(script.actions[last].action, info)) {
    if (std::ssize(all) * script.ticks < most_ticks_for_neighbours)
      all.emplace_back(script).actions[last].action = std::move(neighbour);
  }
  return all;
}

std::size_t last_accepted_in(const Counterexample& found, const GameInfo& info) {
  const std::vector<TimedAction>& actions = found.test.script.actions;
  std::size_t last = actions.size() - 1;
  while (last > 0 &&
         (contains(found.rejected, last) || (actions[last].action.verb >= own_verbs(info) &&
                                             actions[last - 1].tick == actions[last].tick)))
    --last;
  return last;
}

// It gives the failing neighbour with the fewest traits, if that has fewer.
std::optional<Counterexample> try_neighbours(const Kit& kit, Counterexample& found,
                                             const WorkerOptions& workers) {
  const LoadedGame game(kit, found.test.pack);
  Symptom& symptom = *found.symptom;
  const std::size_t last = last_accepted_in(found, game.info());
  const std::vector<Script> neighbours = neighbouring_scripts(found.test.script, last, game.info());
  std::vector<std::string>& traits = symptom.deeds.front().traits;
  std::set<std::string> missed;  // By an action that did no harm.
  std::optional<Counterexample> plainest;
  std::size_t fewest = traits.size();
  std::set<bool> falls_short{symptom.falls_short};
  const auto hear = [&](const Deed& deed, const TestResult& result) {
    const auto is_lacking = [&](const std::string& trait) { return !contains(deed.traits, trait); };
    const bool is_harmless =
        !result.failure && !result.ends_with_a_rejection && result.past.size() <= found.past.size();
    // One that changes nothing may only have named an empty slot.
    for (const std::string& trait : traits) {
      if (is_harmless && is_lacking(trait) && (result.ends_with_a_change || !trait.ends_with("=0")))
        missed.insert(trait);
    }
    if (!found.fails_like(result) || !result.symptom || result.symptom->what != symptom.what)
      return;
    std::erase_if(traits, is_lacking);
    if (result.symptom->amount != symptom.amount) symptom.amount.clear();
    falls_short.insert(result.symptom->falls_short);
    std::erase_if(symptom.holders, [&](const std::string& holder) {
      return !contains(result.symptom->holders, holder);
    });
    if (result.symptom->deeds.size() != 1 || result.symptom->deeds.front().traits.size() >= fewest)
      return;
    fewest = result.symptom->deeds.front().traits.size();
    plainest = Counterexample::of(found.test.pack, found.test.start, result, found.goal());
  };
  // A known cause that differs only in its amount is this bug, if a neighbour shows it.
  Goal goal = found.goal();
  std::erase_if(goal.known, [&](const Cause& known) {
    Cause own = found.whole_cause();
    if (known.symptom) own.symptom->amount = known.symptom->amount;
    return explains(known, own) && find_by(found.past, &Cause::name, known.name) == nullptr;
  });
  std::size_t next = 0;
  run_tests(
      neighbours.size(),
      [&](std::size_t place) {
        return scripted_test(game, found.test.start, neighbours[place], goal);
      },
      workers,
      [&](const TestResult& result) {
        hear(deed_of(neighbours[next++].actions[last].action, game.info(), nullptr), result);
        return true;
      });
  // Beside holders it widens a cause, and without any it narrows it.
  symptom.falls_short =
      symptom.holders.empty() ? !falls_short.contains(false) : falls_short.contains(true);
  std::erase_if(traits, [&](const std::string& trait) { return !missed.contains(trait); });
  return plainest;
}

// An action that has the traits of two bugs seems to need neither, but a plainer one does.
void find_the_traits(const Kit& kit, Counterexample& found, const WorkerOptions& workers) {
  const auto has_traits = [](const Counterexample& each) {
    return !each.symptom->deeds.front().traits.empty();
  };
  std::optional<Counterexample> plainer = try_neighbours(kit, found, workers);
  while (plainer && !has_traits(found)) {
    std::optional<Counterexample> next = try_neighbours(kit, *plainer, workers);
    if (has_traits(*plainer)) found = std::move(*plainer);
    plainer = std::move(next);
  }
}

}  // namespace

// A race, or one thing in two roles, is the same bug with any goods in any place.
void keep_to_the_gist(const Kit& kit, Counterexample& found, const WorkerOptions& workers) {
  if (!found.symptom || found.symptom->deeds.empty()) return;
  if (found.symptom->deeds.size() == 1) find_the_traits(kit, found, workers);
  Symptom& symptom = *found.symptom;
  if (symptom.deeds.size() == 1) {
    std::vector<std::string>& traits = symptom.deeds.front().traits;
    if (std::ranges::none_of(traits, is_a_relation)) return;
    std::erase_if(traits, std::not_fn(is_a_relation));
  }
  symptom.holders.clear();
  symptom.falls_short = false;
  symptom.amount.clear();
}

}  // namespace cairn
