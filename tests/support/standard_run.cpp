#include "tests/support/standard_run.hpp"
#include "games/kits.hpp"

#include "harness/replay/record.hpp"
#include "sim/cave/game.hpp"
#include "sim/core/json.hpp"
#include "tests/support/shell.hpp"

namespace cairn::test {
namespace {

class Wanderers final : public Actor {
 public:
  explicit Wanderers(const Workload& workload)
      : headings_(static_cast<std::size_t>(workload.players), 4) {}

  bool act(Tick tick, const Run& /*run*/, const Events& /*last*/,
           std::vector<Action>& actions) override {
    int player = 0;
    for (int& heading : headings_) {
      ++player;
      if (tick == 0) actions.push_back(make_action(player, cave::Do::join));
      if (dice_.below(100) < 15) {
        heading = (heading + 1 + static_cast<int>(dice_.below(8))) % 9;
        actions.push_back(make_action(player, cave::Do::move, (heading % 3 - 1) * 1'000,
                                      (heading / 3 - 1) * 1'000));
      }
      if (dice_.below(100) < 5) actions.push_back(make_action(player, cave::Do::attack));
    }
    return true;
  }

 private:
  Pcg dice_ = Pcg::seeded(1);
  std::vector<int> headings_;  // Of a 3 by 3 square, whose middle is standing still.
};

Value map_with(int enemies, const Value& map) {
  auto rows = from_value<std::vector<std::string>>(map, "map");
  std::vector<char*> floor;
  for (std::string& row : rows) {
    for (char& tile : row) {
      if (std::string_view("gbEB.").find(tile) != std::string_view::npos)
        floor.push_back(&(tile = '.'));
    }
  }
  const auto count = static_cast<std::size_t>(enemies);
  for (std::size_t i = 0; i < count; ++i) *floor[i * floor.size() / count] = 'g';
  return to_value(rows);
}

}  // namespace

LoadedGame standard_game(const Workload& workload) {
  static const Kit kit = cave_kit();
  Files pack = kit.pack;
  Value world = parse_json(replaced(pack["world.json"], R"("health": 30)", R"("health": 1000000)"),
                           "world.json");
  Value cave = world["caves"].list().front();
  cave.set("map", map_with(workload.enemies, cave["map"]));
  cave.set("time_limit_s", 1'000'000);
  world.set("caves", List{cave});
  pack["world.json"] = to_json(world);
  pack["items.json"] = replaced(pack["items.json"], R"("armor": [4, 7])",
                                R"("armor": 500, "max_health": 1000000, "extract_speed": -90)");
  return {kit, pack};
}

std::unique_ptr<Actor> standard_players(const Workload& workload) {
  return std::make_unique<Wanderers>(workload);
}

std::string standard_log(const Workload& workload) {
  const LoadedGame game = standard_game(workload);
  std::string bytes;
  RecordedSession recording(game, new_header(game, 1, Object{}),
                            [&](std::string_view frame) { bytes += frame; });
  recording.play(*standard_players(workload), workload.ticks);
  recording.finish();
  const cave::State& state = dynamic_cast<const cave::CaveRun&>(recording.driver().run()).state();
  if (!std::all_of(state.players.begin(), state.players.end(),
                   std::mem_fn(&cave::Player::inside)) ||
      !std::all_of(state.enemies.begin(), state.enemies.end(), std::mem_fn(&cave::Enemy::alive))) {
    fail("not everyone lasted through the standard run");
  }
  return bytes;
}

}  // namespace cairn::test
