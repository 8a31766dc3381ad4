#include "sim/cave/drops.hpp"
#include "sim/cave/books.hpp"

namespace cairn::cave {
namespace {

// One drop, from its first draw to its events.
class Drop {
 public:
  explicit Drop(Scene& scene)
      : scene_(scene),
        roller_(scene.world.loot, scene.dialect, scene.state.roller,
                scene.events.detail() == Detail::draws ? &draws_ : nullptr) {}

  void roll_starter_gear(std::size_t definition) {
    roller_.make_starter_gear(definition, scene_.cave.levels.min, rolled_);
  }

  // Makes a pile of what the source drops. Only a chest may be empty.
  void roll_source(const SourceDef& kind, int id, int level, Point position, bool chest) {
    const loot::Source source{kind.table, level, kind.rarity_boost};
    roller_.drop(source, rolled_);
    if (rolled_.empty() && !chest) return;
    const PileId pile{scene_.state.piles_made + 1};
    const Object origin{{"from", scene_.world.loot.tables[source.table].id},
                        {"source", kind.id},
                        {"source_id", id},
                        {"boost", source.boost},
                        {"pile", pile}};
    make_pile(scene_.state, position, announce(origin, fmt::format("{} {}", kind.id, id)), chest);
  }

  // With no source, they are a gift.
  Items announce(const Object& origin, const std::string& source = "") {
    Items items;
    for (const loot::Rolled& rolled : rolled_) {
      items.push_back(to_item(rolled, scene_.world.loot));
      Object fields;
      fields.reserve(origin.size() + 1);
      fields.push_back({"item", to_value(items.back())});
      fields.insert(fields.end(), origin.begin(), origin.end());
      scene_.events.loot("drop", std::move(fields));
      if (scene_.events.detail() == Detail::draws) explain(rolled);
    }
    scene_.events.enter([&] {
      LedgerEntry entry{.made = as_goods(items), .source = source};
      // Only here: a loadout may bring more copies of a unique from other runs.
      for (std::size_t i = 0; i < items.size(); ++i)
        entry.made[i].unique = items[i].rarity == loot::Rarity::unique;
      return entry;
    });
    return items;
  }

 private:
  void explain(const loot::Rolled& rolled) {
    scene_.events.note("draws", [&] {
      return Object{{"draws", to_value(draws_behind(rolled, draws_))}};
    });
  }

  Scene& scene_;
  Draws draws_;
  loot::Roller roller_;
  std::vector<loot::Rolled> rolled_;
};

}  // namespace

void fill_chests(Scene& scene) {
  for (const Placement& chest : scene.cave.chests) {
    Drop(scene).roll_source(scene.world.chests[chest.kind], scene.state.piles_made + 1, chest.level,
                            centre_of(chest.tile), /*chest=*/true);
  }
}

void drop_from_enemy(Scene& scene, std::size_t enemy) {
  const Placement& home = scene.cave.enemies[enemy];
  Drop(scene).roll_source(scene.world.enemies[home.kind], static_cast<int>(enemy) + 1, home.level,
                          scene.state.enemies[enemy].position, /*chest=*/false);
}

Items roll_starter_kit(Scene& scene, PlayerId player) {
  Items kit;
  for (const std::size_t definition : scene.world.starter_kit) {
    Drop drop(scene);
    drop.roll_starter_gear(definition);
    kit.push_back(drop.announce({{"from", "starter_kit"},
                                 {"source", "starter_kit"},
                                 {"source_id", player},
                                 {"boost", 1},
                                 {"player", player}})[0]);
  }
  return kit;
}

PileId make_pile(State& state, Point position, Items items, bool chest) {
  Pile pile{PileId{++state.piles_made}, chest, position, {}};
  pile.items.edit() = std::move(items);
  return state.piles.edit().emplace_back(std::move(pile)).id;
}

}  // namespace cairn::cave
