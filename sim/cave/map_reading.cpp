#include "sim/cave/map_reading.hpp"

#include <algorithm>

#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn::cave {
namespace {

std::string where(Tile tile) {
  return fmt::format("row {}, column {}", tile.row + 1, tile.column + 1);
}

// False unless the rows make a rectangle within the limits.
bool read_rows(const Node& map, std::vector<std::string>& rows) {
  bool sound = true;
  for (const Node& row : map.list()) {
    rows.push_back(row.text());
    if (rows.size() > limits::map_side_tiles || rows.back().size() > limits::map_side_tiles) {
      map.error(fmt::format("the map is larger than the limit of {0} by {0} tiles",
                            limits::map_side_tiles));
      return false;
    }
    if (std::any_of(rows.back().begin(), rows.back().end(),
                    [](char glyph) { return glyph < ' ' || glyph > '~'; })) {
      row.error("a map is made of visible ASCII characters");
      sound = false;
    } else if (rows.back().size() != rows.front().size()) {
      row.error(fmt::format("a ragged map: this row has {} tiles and the first has {}",
                            rows.back().size(), rows.front().size()));
      sound = false;
    }
  }
  return sound;
}

bool place(const Catalog<SourceDef>& kinds, char glyph, Tile tile, std::vector<Placement>& placed) {
  const SourceDef* kind = find_by(kinds, &SourceDef::glyph, glyph);
  if (kind != nullptr) placed.push_back({static_cast<std::size_t>(kind - &kinds[0]), tile});
  return kind != nullptr;
}

// Lifts the sources off the terrain, and gives the tiles of the exit zone.
std::vector<Tile> read_glyphs(const Node& map, const World& world, Cave& cave) {
  std::vector<Tile> exits;
  for (Tile tile; std::string & row : cave.terrain) {
    for (char& glyph : row) {
      if (glyph == 'S') {
        cave.spawns.push_back(tile);
      } else if (glyph == 'X') {
        exits.push_back(tile);
      } else if (place(world.enemies, glyph, tile, cave.enemies) ||
                 place(world.chests, glyph, tile, cave.chests)) {
        glyph = '.';
      } else if (glyph != '#' && glyph != '.') {
        map.error(
            fmt::format("{}: no enemy or chest has the glyph {}", where(tile), quote({&glyph, 1})));
      }
      ++tile.column;
    }
    tile = {0, tile.row + 1};
  }
  return exits;
}

void check_size(const Node& map, const World& world, const Cave& cave) {
  if (cave.enemies.size() + cave.chests.size() > limits::sources_per_cave) {
    map.error(
        fmt::format("more than the limit of {} enemies and chests", limits::sources_per_cave));
  }
  std::int64_t picks = 0;
  for (const Placement& chest : cave.chests) {
    const std::size_t table = world.chests[chest.kind].table;
    if (table < world.loot.tables.size()) picks += world.loot.tables[table].most_picks;
  }
  if (picks > limits::chest_picks_per_cave) {
    map.error(fmt::format("the chests could make {} picks between them; the limit is {}", picks,
                          limits::chest_picks_per_cave));
  }
}

void set_levels(const Node& map, const std::vector<Tile>& exits, Cave& cave) {
  const std::vector<int> distances = cave.grid.distances_from(cave.spawns.front());
  const auto walk_to = [&](Tile tile, std::string_view what) {
    const int distance = distances[cave.grid.index_of(tile)];
    if (distance == Grid::unreachable) {
      map.error(
          fmt::format("{}: this {} cannot be walked to from the first spawn", where(tile), what));
    }
    return distance;
  };
  for (const Tile exit : exits) walk_to(exit, "exit");
  for (const Tile spawn : cave.spawns) walk_to(spawn, "spawn");
  int farthest = 1;
  for (const Placement& enemy : cave.enemies)
    farthest = std::max(farthest, walk_to(enemy.tile, "enemy"));
  for (const Placement& chest : cave.chests)
    farthest = std::max(farthest, walk_to(chest.tile, "chest"));

  const std::int64_t spread = cave.levels.max - cave.levels.min;
  for (auto* sources : {&cave.enemies, &cave.chests}) {
    for (Placement& source : *sources) {
      const int distance = distances[cave.grid.index_of(source.tile)];
      source.level = cave.levels.min + static_cast<int>(spread * distance / farthest);
    }
  }
}

}  // namespace

void read_map(const Node& map, const World& world, Cave& cave) {
  if (!read_rows(map, cave.terrain)) return;
  const std::vector<Tile> exits = read_glyphs(map, world, cave);
  cave.grid = Grid(cave.terrain);
  check_size(map, world, cave);
  if (exits.empty()) map.error("the map has no exit (X)");
  if (cave.spawns.empty()) {
    map.error("the map has no spawn (S)");
  } else {
    set_levels(map, exits, cave);
  }
}

}  // namespace cairn::cave
