#include "harness/games/cave/stage.hpp"

#include <set>

#include "sim/cave/game.hpp"

namespace cairn::cave {
namespace {

double in_pixels(int length) { return static_cast<double>(length) / pixel; }

// The page has the rest of each item in its story.
Value brief(const Item& item) { return List{item.instance_id, item.quantity}; }

Value brief(const Items& items) {
  List list;
  for (const Item& item : items) list.push_back(brief(item));
  return list;
}

class CaveStage final : public Stage {
 public:
  explicit CaveStage(const CaveRun& run) : run_(run) {}

  Value scenery() const override {
    List enemies;
    for (const Placement& home : run_.cave().enemies) {
      const SourceDef& kind = run_.world().enemies[home.kind];
      enemies.push_back(Object{{"glyph", std::string(1, kind.glyph)}, {"health", kind.health}});
    }
    return Object{
        {"map", to_value(run_.cave().terrain)}, {"tile", tile_size / pixel}, {"enemies", enemies}};
  }

  void film(Reel& reel) override {
    const State& state = run_.state();
    for (const Player& player : state.players) film(reel, player);
    for (std::size_t i = 0; i < state.enemies.size(); ++i) {
      if (state.enemies[i].alive())
        film_body(reel, fmt::format("enemy {}", i + 1), state.enemies[i].position,
                  state.enemies[i].health);
    }
    if (state.piles.hash() != std::exchange(piles_hash_, state.piles.hash()))
      film(reel, *state.piles);
  }

 private:
  static void film_body(Reel& reel, const std::string& name, Point position, int health) {
    reel.place(name, in_pixels(position.x), in_pixels(position.y));
    reel.note("health of " + name, health);
  }

  void film(Reel& reel, const Player& player) {
    const std::string name = fmt::format("player {}", static_cast<int>(player.id));
    if (player.inside()) film_body(reel, name, player.position, player.health);
    const std::pair look(player.status, player.gear.hash());
    if (std::exchange(looks_[player.id], look) == look) return;
    List worn;
    for (const auto& each : player.gear->equipment) worn.push_back(brief(each.second));
    reel.note(name, Object{{"status", player.status},
                           {"max_health", player.gear->abilities.max_health},
                           {"worn", worn},
                           {"bag", brief(player.gear->bag)},
                           {"stash", brief(player.gear->stash)}});
  }

  void film(Reel& reel, const std::vector<Pile>& piles) {
    std::set<std::string> gone = std::exchange(pile_names_, {});
    for (const Pile& pile : piles) {
      const std::string name = fmt::format("pile {}", static_cast<int>(pile.id));
      reel.note(name, Object{{"x", pile.position.x / pixel},
                             {"y", pile.position.y / pixel},
                             {"chest", pile.chest},
                             {"items", brief(*pile.items)}});
      gone.erase(name);
      pile_names_.insert(name);
    }
    for (const std::string& name : gone) reel.note(name, {});
  }

  const CaveRun& run_;
  std::map<PlayerId, std::pair<Status, std::uint64_t>> looks_;
  std::uint64_t piles_hash_ = 0;
  std::set<std::string> pile_names_;
};

}  // namespace

std::unique_ptr<Stage> make_stage(const Run& run) {
  return std::make_unique<CaveStage>(dynamic_cast<const CaveRun&>(run));
}

}  // namespace cairn::cave
