#include "harness/replay/script.hpp"

#include "harness/replay/translation.hpp"

namespace cairn {

void Script::add_tick(std::span<const Action> actions) {
  for (const Action& action : actions) cues.push_back({ticks, action});
  ++ticks;
}

void Script::each_tick(const std::function<bool(Tick, std::span<const Action>)>& play) const {
  std::vector<Action> actions;
  auto cue = cues.begin();
  for (Tick tick = 0; tick < ticks; ++tick) {
    actions.clear();
    for (; cue != cues.end() && cue->tick == tick; ++cue) actions.push_back(cue->action);
    if (!play(tick, actions)) return;
  }
}

Script read_script(LogReader& log, const Subject& subject) {
  Translation translation(log.header().info.verbs, subject.info().verbs);
  Script script;
  while (const TickRecord* tick = log.next()) script.add_tick(translation.apply(tick->actions));
  return script;
}

}  // namespace cairn
