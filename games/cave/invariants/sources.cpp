// Each drop comes from a source on the map, when that is opened or killed, at its own level.
#include "games/cave/invariants/audit.hpp"

namespace cairn::cave {
namespace {

std::vector<int> steps_from_spawn(const Cave& cave) {
  const Grid& grid = cave.grid;
  std::vector<int> steps(grid.index_of({0, grid.height()}), -1);
  std::vector<std::pair<Tile, int>> open{{cave.spawns.front(), 0}};
  for (std::size_t next = 0; next < open.size(); ++next) {
    const auto [tile, distance] = open[next];
    if (grid.is_wall(tile) || steps[grid.index_of(tile)] >= 0) continue;
    steps[grid.index_of(tile)] = distance;
    for (const Tile beside : neighbours(tile)) open.emplace_back(beside, distance + 1);
  }
  return steps;
}

void check_level(const Audit& audit, const Value& drop, int due) {
  const std::int64_t level = drop["item"]["item_level"].integer();
  if (level == due) return;
  audit.broke("own_level", "{} {} drops at level {}, not {}", drop["source"].text(),
              drop["source_id"].integer(), level, due);
}

void check_source(const Audit& audit, const Value& drop) {
  const std::string& kind = drop["source"].text();
  if (kind == "starter_kit") return check_level(audit, drop, audit.cave.levels.min);
  const bool chest = audit.world.chests.find(kind) != nullptr;
  const std::vector<Placement>& placed = chest ? audit.cave.chests : audit.cave.enemies;
  const auto place = static_cast<std::size_t>(drop["source_id"].integer() - 1);
  if (place >= placed.size() ||
      (chest ? audit.world.chests : audit.world.enemies)[placed[place].kind].id != kind) {
    return audit.broke("own_table", "the map has no {} {}", kind, place + 1);
  }
  const bool due =
      chest ? audit.step.tick == 0
            : audit.before.enemies[place].health > 0 && !audit.state.enemies[place].alive();
  if (!due)
    audit.broke("source_drops_once", "{} {} drops, though it {}", kind, place + 1,
                chest ? "was filled before" : "has not just died");
  check_level(audit, drop,
              audit.before.source_levels[place + (chest ? audit.cave.enemies.size() : 0)]);
}

}  // namespace

std::vector<int> source_levels(const Cave& cave) {
  const std::vector<int> steps = steps_from_spawn(cave);
  std::vector<int> levels;
  for (const auto* placed : {&cave.enemies, &cave.chests}) {
    for (const Placement& source : *placed)
      levels.push_back(steps[cave.grid.index_of(source.tile)]);
  }
  const std::int64_t farthest =
      levels.empty() ? 1 : *std::max_element(levels.begin(), levels.end());
  for (int& level : levels) {
    level = cave.levels.min +
            static_cast<int>(std::int64_t{cave.levels.max - cave.levels.min} * level / farthest);
  }
  return levels;
}

void check_sources(const Audit& audit) {
  for (const Event& event : audit.step.events.list()) {
    if (event.kind == "drop") check_source(audit, event.fields);
    if (event.kind == "bring") audit.findings.reached("loadout_brought");
  }
}

}  // namespace cairn::cave
