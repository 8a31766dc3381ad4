#include "games/cave/bot.hpp"
#include "games/cave/drawing.hpp"
#include "games/cave/format/format.hpp"
#include "games/cave/fuzz/planner.hpp"
#include "games/cave/invariants/checkers.hpp"
#include "games/cave/tables.hpp"
#include "games/kits.hpp"
#include "sim/cave/game.hpp"

namespace cairn {
namespace cave {
namespace {

// Bots that all join at once. As a server does, it ends the run when they are gone.
class Team final : public Actor {
 public:
  Team(Seed seed, int players) {
    if (players > last_player) fail("the cave takes at most {} players", last_player);
    Pcg seeds = Pcg::seeded(~seed);
    for (int i = 0; i < players; ++i) bots_.emplace_back(seeds.next());
  }

  bool act(Tick /*tick*/, const Run& run, const Events& /*last*/,
           std::vector<Action>& actions) override {
    const auto& cave_run = dynamic_cast<const CaveRun&>(run);
    const std::vector<Player>& players = cave_run.state().players;
    bool anyone_left = !std::exchange(joined_, true);
    for (std::size_t i = 0; anyone_left && i < bots_.size(); ++i)
      actions.push_back(make_action(i + 1, Do::join));
    for (const Player& player : players) {
      const auto place = static_cast<std::size_t>(player.id) - 1;
      if (!player.inside() || place >= bots_.size()) continue;
      anyone_left = true;
      bots_[place].play(see(cave_run.world(), cave_run.cave(), cave_run.state(), player), actions);
    }
    if (!anyone_left) actions.push_back(make_action(0, Do::end));
    return true;
  }

 private:
  std::vector<Bot> bots_;
  bool joined_ = false;
};

ClientBot make_client_bot(Seed seed) {
  return [bot = Bot(seed)](const Value& picture, std::vector<Action>& actions) mutable {
    bot.play(from_value<Sight>(picture, "the server's picture"), actions);
  };
}

std::vector<std::string> check_names() {
  std::vector<std::string> names = item_check_names();
  names.insert(names.end(), {"attack_rate", "attack_reach", "dead_stay_dead", "extraction_wait",
                             "health_bounds", "health_rises_only_by_use", "outside_walls",
                             "own_level", "pickup_reach", "speed_cap", "stash", "stats_add_up"});
  return names;
}

}  // namespace
}  // namespace cave

Kit cave_kit() {
  return {
      .name = "cave",
      .load =
          [](const Files& pack, Problems& problems) {
            return std::make_unique<cave::CaveGame>(cave::read_world(pack, problems));
          },
      .pack = cave_pack(),
      .pack_files = {"items.json", "affixes.json", "tables.json", "world.json"},
      .checkers = cave::make_checkers,
      .item_invariants = false,  // They are among its checkers.
      .bots = [](Seed seed, int players) { return std::make_unique<cave::Team>(seed, players); },
      .checks = cave::check_names(),
      .setup = Object{{"dialect", "design"}},
      .format = &cave::loot_format(),
      .tables = cave::make_tables,
      .planner = &cave::planner(),
      .draw = cave::draw,
      .client_bot = cave::make_client_bot,
  };
}

}  // namespace cairn
