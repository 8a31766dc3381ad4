#include "sim/cave/enemies.hpp"

#include <algorithm>

#include "sim/cave/combat.hpp"

namespace cairn::cave {
namespace {

constexpr int tick_ms = 1'000 / ticks_per_second;
constexpr std::int64_t beyond_any_map = 2 * std::int64_t{limits::map_side_tiles} * tile_size;

// The players inside, packed close: every enemy looks at every one in every tick.
struct Prey {
  Point position;
  std::int64_t seen_from;  // For each pixel of an enemy's radius.
  Player* player;
};

struct AllPrey {
  boost::container::static_vector<Prey, last_player> list;
  std::int64_t most_seen_from = 0;
};

Player* nearest_seen(const Grid& grid, const AllPrey& all_prey, const Enemy& enemy,
                     const SourceDef& kind) {
  Player* nearest = nullptr;
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  const auto reach = [&](std::int64_t seen_from) {
    return std::min(kind.detect_radius * seen_from, beyond_any_map);
  };
  const std::int64_t farthest = reach(all_prey.most_seen_from);
  for (const Prey& prey : all_prey.list) {
    const std::int64_t distance = squared_distance(enemy.position, prey.position);
    if (distance > farthest * farthest) continue;
    if (distance >= least || !within(enemy.position, prey.position, reach(prey.seen_from)))
      continue;
    if (!prey.player->inside() || !grid.in_sight(enemy.position, prey.position)) continue;
    nearest = prey.player;
    least = distance;
  }
  return nearest;
}

void walk(const Grid& grid, Enemy& enemy, const SourceDef& kind, Point goal) {
  const std::int64_t speed = std::int64_t{kind.speed} * pixel / ticks_per_second;
  const Point offset{goal.x - enemy.position.x, goal.y - enemy.position.y};
  if (speed > 0) enemy.position = grid.slide(enemy.position, step_along(offset, speed, speed));
}

// Adds the tiles just crossed, x before y as bodies move. Where the trail meets itself, the loop
// is cut out.
void extend_trail(std::vector<Tile>& trail, Tile from, Tile to) {
  for (Tile tile = from;;) {
    trail.erase(std::find(trail.begin(), trail.end(), tile), trail.end());
    trail.push_back(tile);
    if (tile == to) return;
    if (tile.column != to.column) {
      tile.column += tile.column < to.column ? 1 : -1;
    } else {
      tile.row += tile.row < to.row ? 1 : -1;
    }
  }
}

void chase(Scene& scene, std::size_t place, const SourceDef& kind, Player& target) {
  Enemy& enemy = scene.state.enemies[place];
  const Tile from = tile_of(enemy.position);
  if (!within(enemy.position, target.position, std::int64_t{kind.attack_range} * pixel)) {
    walk(scene.cave.grid, enemy, kind, target.position);
  } else if (enemy.cooldown_ticks == 0) {
    enemy.cooldown_ticks = (kind.cooldown_ms + tick_ms - 1) / tick_ms;
    hit_player(scene, "enemy", static_cast<int>(place) + 1, kind.damage, target);
  }
  const Tile to = tile_of(enemy.position);
  if (enemy.trail->empty() || enemy.trail->back() != to || from != to)
    extend_trail(enemy.trail.edit(), from, to);
}

void go_home(const Grid& grid, Enemy& enemy, const SourceDef& kind) {
  if (!enemy.trail->empty()) {
    const Point waypoint = centre_of(enemy.trail->back());
    walk(grid, enemy, kind, waypoint);
    if (enemy.position == waypoint) enemy.trail.edit().pop_back();
  }
  if (enemy.trail->empty()) enemy.health = kind.health;
}

void act(Scene& scene, const AllPrey& all_prey, std::size_t place) {
  Enemy& enemy = scene.state.enemies[place];
  if (!enemy.alive()) return;
  const SourceDef& kind = scene.world.enemies[scene.cave.enemies[place].kind];
  if (enemy.cooldown_ticks > 0) --enemy.cooldown_ticks;
  if (Player* target = nearest_seen(scene.cave.grid, all_prey, enemy, kind)) {
    chase(scene, place, kind, *target);
  } else {
    go_home(scene.cave.grid, enemy, kind);
  }
}

}  // namespace

[[gnu::flatten]] void move_enemies(Scene& scene) {
  AllPrey all_prey;
  for (Player& player : scene.state.players) {
    if (!player.inside()) continue;
    const std::int64_t seen_from =
        std::int64_t{pixel / 100} * player.gear->abilities.detect_percent;
    all_prey.list.push_back({player.position, seen_from, &player});
    all_prey.most_seen_from = std::max(all_prey.most_seen_from, seen_from);
  }
  for (std::size_t place = 0; place < scene.state.enemies.size(); ++place)
    act(scene, all_prey, place);
}

}  // namespace cairn::cave
