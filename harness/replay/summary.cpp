#include "harness/replay/summary.hpp"

#include <set>

#include "sim/core/game_info.hpp"

namespace cairn {

Summary summarise(LogReader& log) {
  const Header& header = log.header();
  Summary summary;
  std::set<std::uint32_t> players;
  while (const TickRecord* tick = log.next()) {
    summary.actions += std::ssize(tick->actions);
    summary.rejected += std::ssize(tick->rejected);
    summary.keyframes += tick->keyframe.empty() ? 0 : 1;
    for (const Action& action : tick->actions) {
      ++summary.verbs[header.info.verbs[action.verb].name];
      if (action.player != 0) players.insert(action.player);
    }
    for (const Event& event : tick->loot) ++summary.loot_events[event.kind];
  }
  summary.game = header.info.game;
  summary.seed = header.seed;
  summary.ticks = log.ticks_read();
  summary.condition = log.ending().condition;
  summary.stop = log.ending().reason;
  summary.complete = log.ending().sound() && summary.stop != stop::salvaged;
  summary.rules = header.info.rules;
  summary.setup = header.setup;
  summary.pack = fingerprint(header.pack);
  summary.players = std::ssize(players);
  summary.build = header.build;
  summary.cpu = header.cpu;
  summary.note = header.note;
  return summary;
}

}  // namespace cairn
