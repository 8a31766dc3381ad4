#include "harness/fuzz/traced_script.hpp"

namespace cairn {

Action TracedCue::action_for(const Performance& performance) const {
  Action today = action;
  for (std::size_t place = 0; place < origins.size(); ++place) {
    if (const auto id = performance.origins().id_from(origins[place]))
      today.numbers.at(place) = *id;
  }
  return today;
}

Script TracedScript::plain() const {
  Script script{{}, ticks};
  for (const TracedCue& cue : cues) script.cues.push_back({cue.tick, cue.action});
  return script;
}

void TracedScript::follow(Performance& performance, Tick begin, Tick end) const {
  performance.lift_limits();
  auto cue = std::partition_point(cues.begin(), cues.end(),
                                  [&](const TracedCue& each) { return each.tick < begin; });
  for (Tick tick = begin; tick < end && !performance.over(); ++tick) {
    for (; cue != cues.end() && cue->tick == tick; ++cue)
      performance.add(cue->action_for(performance));
    performance.tick();
  }
}

TracedScript TracedScript::without_time(Tick begin, Tick end, bool keep_actions) const {
  TracedScript shorter;
  for (TracedCue cue : cues) {
    if (!keep_actions && cue.tick >= begin && cue.tick < end) continue;
    cue.tick -= std::clamp(cue.tick, begin, end) - begin;
    shorter.cues.push_back(std::move(cue));
  }
  shorter.ticks =
      std::max(ticks - (end - begin), shorter.cues.empty() ? 1 : shorter.cues.back().tick + 1);
  return shorter;
}

}  // namespace cairn
