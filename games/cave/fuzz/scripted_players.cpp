#include "games/cave/fuzz/scripted_players.hpp"

#include "sim/core/find.hpp"

namespace cairn::cave {
namespace {

constexpr int most_walking_ticks = 500;
constexpr std::size_t most_joins = 24;

// Whether a body can go straight there: the whole box between the two is floor.
bool is_open(const Grid& grid, Point from, Point to) {
  const Tile first =
      tile_of({std::min(from.x, to.x) - half_body, std::min(from.y, to.y) - half_body});
  const Tile last =
      tile_of({std::max(from.x, to.x) + half_body - 1, std::max(from.y, to.y) + half_body - 1});
  for (int row = first.row; row <= last.row; ++row) {
    for (int column = first.column; column <= last.column; ++column) {
      if (grid.is_wall({column, row})) return false;
    }
  }
  return true;
}

// Whether holding this direction still leads to within a few pixels of the goal.
bool leads_to(Point direction, Point offset) {
  const std::int64_t along =
      std::int64_t{direction.x} * offset.x + std::int64_t{direction.y} * offset.y;
  const std::int64_t across =
      std::int64_t{direction.x} * offset.y - std::int64_t{direction.y} * offset.x;
  return along > 0 && std::abs(across) < std::int64_t{6} * pixel * full_direction &&
         !within(direction, {}, full_direction - 1);
}

}  // namespace

ScriptedPlayers::ScriptedPlayers(PlannedRun& planned)
    : planned_(planned), run_(dynamic_cast<const CaveRun&>(planned.run())) {}

const Player* ScriptedPlayers::inside(PlayerId id) const {
  const Player* player = find_by(state().players, &Player::id, id);
  return player != nullptr && player->inside() ? player : nullptr;
}

PlayerId ScriptedPlayers::someone(std::uint32_t choice, PlayerId but) {
  std::vector<PlayerId> ready;
  for (const Player& player : state().players) {
    if (player.inside() && player.id != but) ready.push_back(player.id);
  }
  return ready.empty() ? join() : ready[choice % ready.size()];
}

PlayerId ScriptedPlayers::join(const std::string& loadout) {
  if (state().players.size() >= most_joins) return {};
  PlayerId id{1};
  while (find_by(state().players, &Player::id, id) != nullptr)
    id = PlayerId{static_cast<int>(id) + 1};
  Action action = make_action(id, Do::join);
  action.set_text(0, loadout);
  planned_.add(std::move(action));
  tick();
  return id;
}

bool ScriptedPlayers::walk(const std::vector<Errand>& errands,
                           const std::function<void()>& each_tick) {
  for (int ticks = 0; ticks < most_walking_ticks; ++ticks) {
    bool all_there = true;
    for (const Errand& errand : errands) {
      if (inside(errand.player) == nullptr) return false;
      all_there = approach(errand) && all_there;
    }
    if (all_there) return true;
    if (each_tick) each_tick();
    if (!tick()) return false;
  }
  return false;
}

bool ScriptedPlayers::approach(const Errand& errand) {
  const Player& player = *inside(errand.player);
  const Point from = player.position;
  const Point offset{errand.goal.x - from.x, errand.goal.y - from.y};
  const Grid& grid = run_.cave().grid;
  const bool there = within(from, errand.goal, errand.reach) && grid.in_sight(from, errand.goal);
  if (there) {
    steer(player, {});
  } else if (!is_open(grid, from, errand.goal)) {
    steer(player, walkers_[grid.index_of(tile_of(errand.goal))].direction(grid, from, errand.goal,
                                                                          6 * pixel));
  } else if (!leads_to(player.direction, offset)) {
    const std::int64_t longer = std::max(std::abs(offset.x), std::abs(offset.y));
    steer(player, {static_cast<int>(offset.x * std::int64_t{full_direction} / longer),
                   static_cast<int>(offset.y * std::int64_t{full_direction} / longer)});
  }
  return there;
}

void ScriptedPlayers::steer(const Player& player, Point direction) {
  if (player.direction != direction) act(player.id, Do::move, direction.x, direction.y);
}

}  // namespace cairn::cave
