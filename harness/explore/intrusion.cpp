#include "harness/explore/intrusion.hpp"

#include "harness/explore/arguments.hpp"

namespace cairn {
namespace {

constexpr std::size_t longest_prelude = 12;

}  // namespace

std::vector<Intrusion> intrusions_into(const Script& script, Repertoire& repertoire,
                                       const GameInfo& info) {
  const auto is_on_a_thing = [&](const TimedAction& timed) {
    return names_a_thing(info.verbs[timed.action.verb]);
  };
  const auto named = std::find_if(script.actions.rbegin(), script.actions.rend(), is_on_a_thing);
  if (named == script.actions.rend() || script.actions.size() > 2 * longest_prelude) return {};
  std::map<std::uint32_t, std::span<const TimedAction>> ways_by_verb;
  for (const Script& way : repertoire.transfers()) {
    if (way.actions.size() > longest_prelude || !is_on_a_thing(way.actions.back())) continue;
    std::span<const TimedAction>& known = ways_by_verb[way.actions.back().action.verb];
    if (known.empty() || way.actions.size() < known.size()) known = way.actions;
  }
  std::set<std::uint32_t> players;
  for (const TimedAction& timed : script.actions) players.insert(timed.action.player);
  std::vector<Intrusion> all;
  for (const auto& [verb, way] : ways_by_verb) {
    Intrusion intrusion{
        {}, way.back().action, *named, std::min(named->tick + 1, script.actions.back().tick)};
    for (const TimedAction& timed : way.first(way.size() - 1)) {
      if (timed.action.player != intrusion.action.player) continue;
      std::vector<Action>& tick = intrusion.prelude.emplace_back();
      for (const std::uint32_t player : players) tick.emplace_back(timed.action).player = player;
    }
    intrusion.action.player = named->action.player;
    if (!intrusion.prelude.empty()) all.push_back(std::move(intrusion));
  }
  return all;
}

void intrude(Expedition& expedition, Guesser& guesser, const Script& script,
             const Intrusion& intrusion) {
  expedition.go_to({});
  expedition.play_all(intrusion.prelude);
  expedition.run().follow(script, 0, intrusion.cut);
  guesser.stay_with(intrusion.after.in_run_with(expedition.run().origins()));
  expedition.run().play_all({{guesser.aimed(intrusion.action)}});
  expedition.go_on_with(script, intrusion.cut);
}

}  // namespace cairn
