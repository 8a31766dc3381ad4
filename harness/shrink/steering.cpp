// Where a stick is held until it is turned, several turns come to the same as their mean, held for
// as long. That leaves the rest of a run in real time as it was, where a missing turn would not.
#include <cmath>
#include <set>

#include "harness/shrink/reduce.hpp"
#include "harness/shrink/shrinker.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {
namespace {

constexpr double steps_of_a_real = 100;

bool is_an_axis(const Argument& argument) {
  return argument.kind == ArgumentKind::real ||
         (argument.kind == ArgumentKind::integer && argument.min < 0);
}

// The first of those turns takes their mean, and the others go. The last is held `until`.
Script blended(Script script, std::span<const std::size_t> turns, Tick until, const Verb& verb) {
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    if (!is_an_axis(verb.args[place])) continue;
    const bool is_real = verb.args[place].kind == ArgumentKind::real;
    double sum = 0;
    for (std::size_t i = 0; i < turns.size(); ++i) {
      const auto& [tick, action, origins] = script.actions[turns[i]];
      const Tick end = i + 1 < turns.size() ? script.actions[turns[i + 1]].tick : until;
      sum += static_cast<double>(end - tick) *
             (is_real ? action.real(place) : static_cast<double>(action.numbers.at(place)));
    }
    TimedAction& first = script.actions[turns.front()];
    const double mean = sum / static_cast<double>(std::max<Tick>(until - first.tick, 1));
    if (!std::isfinite(mean * steps_of_a_real)) continue;
    const double rounded = std::round(mean * steps_of_a_real) / steps_of_a_real;
    first.action.numbers.at(place) =
        is_real && rounded != 0 ? std::bit_cast<std::int64_t>(rounded) : std::llround(mean);
  }
  for (std::size_t i = turns.size() - 1; i > 0; --i)
    script.actions.erase(script.actions.begin() + static_cast<std::ptrdiff_t>(turns[i]));
  return script;
}

}  // namespace

void Shrinker::straighten() {
  if (game_.info().tick_ns == 0) return;
  std::set<std::pair<std::uint32_t, std::uint32_t>> sticks;
  for (const TimedAction& timed : best_.actions) {
    if (timed.action.verb < own_verbs(game_.info()) &&
        std::ranges::count_if(game_.info().verbs[timed.action.verb].args, is_an_axis) > 1)
      sticks.emplace(timed.action.player, timed.action.verb);
  }
  for (const auto& [player, verb] : sticks) straighten(player, verb);
}

void Shrinker::straighten(std::uint32_t player, std::uint32_t verb) {
  const auto find_turns = [&] {
    std::vector<std::size_t> turns;
    for (std::size_t i = 0; i < best_.actions.size(); ++i) {
      if (best_.actions[i].action.player == player && best_.actions[i].action.verb == verb)
        turns.push_back(i);
    }
    return turns;
  };
  remove_chunks([&] { return std::ssize(find_turns()) - 1; }, 1, stopped_,
                [&](std::int64_t begin, std::int64_t end) {
                  const std::vector<std::size_t> turns = find_turns();
                  const auto past = turns.begin() + end + 1;
                  try_script(blended(best_, {turns.begin() + begin, past},
                                     past != turns.end() ? best_.actions[*past].tick : best_.ticks,
                                     game_.info().verbs[verb]));
                });
}

}  // namespace cairn
