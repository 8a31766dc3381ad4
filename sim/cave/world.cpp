#include "sim/cave/world.hpp"

#include <set>

#include "sim/cave/map_reading.hpp"
#include "sim/loot/pack_reading.hpp"
#include "sim/loot/reach.hpp"

namespace cairn::cave {
namespace {

using loot::read_number;

void read_starter_kit(const Node& list, World& world) {
  std::set<loot::Slot> filled;
  for (const Node& node : list.list()) {
    const auto place = loot::read_reference(node, "item", world.loot.items);
    if (!place) continue;
    const loot::ItemDef& item = world.loot.items[*place];
    if (!is_gear(item.slot) || item.unique) {
      node.about(item.id).error("a starter kit holds only ordinary gear");
    } else if (!filled.insert(item.slot).second) {
      node.about(item.id).error(fmt::format("a second piece for the slot {}", name_of(item.slot)));
    }
    world.starter_kit.push_back(*place);
  }
}

class SourceReader {
 public:
  explicit SourceReader(World& world) : world_(world) {}

  void read_enemy(const Node& node, SourceDef& enemy) {
    node.warn_of_keys_but({"id", "name", "glyph", "table", "rarity_boost", "health", "speed",
                           "detect_radius", "attack_range", "damage", "cooldown_ms"});
    read_common(node, enemy);
    enemy.health = read_number(node["health"], 1);
    enemy.speed = read_number(node["speed"], 0);
    enemy.detect_radius = read_number(node["detect_radius"], 0);
    enemy.attack_range = read_number(node["attack_range"], 0);
    enemy.damage = read_number(node["damage"], 0);
    enemy.cooldown_ms = read_number(node["cooldown_ms"], 0);
  }

  void read_chest(const Node& node, SourceDef& chest) {
    node.warn_of_keys_but({"id", "name", "glyph", "table", "rarity_boost"});
    read_common(node, chest);
    if (world_.enemies.find(chest.id) != nullptr) node.error("repeated id: an enemy has it too");
  }

 private:
  void read_common(const Node& node, SourceDef& source) {
    const std::string glyph = node["glyph"].value().text();
    if (glyph.size() != 1 || glyph[0] <= ' ' || glyph[0] > '~') {
      node["glyph"].expected("one visible ASCII character");
    } else if (taken_glyphs_.find(glyph) != std::string::npos) {
      node["glyph"].error(fmt::format("the glyph {} already has a meaning", quote(glyph)));
    } else {
      source.glyph = glyph[0];
      taken_glyphs_ += glyph;
    }
    source.table = loot::read_reference(node["table"], "table", world_.loot.tables).value_or(0);
    if (node["rarity_boost"].present()) source.rarity_boost = read_number(node["rarity_boost"], 1);
  }

  World& world_;
  std::string taken_glyphs_ = "#.SX";
};

void read_world_file(const Node& root, World& world) {
  if (!root.expect_object()) return;
  root.warn_of_keys_but({"starter_kit", "enemies", "chests", "caves"});
  if (root["starter_kit"].present()) read_starter_kit(root["starter_kit"], world);
  SourceReader sources(world);
  if (root["enemies"].present()) {
    loot::read_definitions(root["enemies"], world.enemies, [&](const Node& node, SourceDef& enemy) {
      sources.read_enemy(node, enemy);
    });
  }
  if (root["chests"].present()) {
    loot::read_definitions(root["chests"], world.chests, [&](const Node& node, SourceDef& chest) {
      sources.read_chest(node, chest);
    });
  }
  if (!root["caves"].present()) return;
  loot::read_definitions(root["caves"], world.caves, [&](const Node& node, Cave& cave) {
    node.warn_of_keys_but({"id", "name", "levels", "time_limit_s", "map"});
    cave.levels = loot::read_range(node["levels"], 1);
    cave.time_limit_s = read_number(node["time_limit_s"], 1);
    read_map(node["map"], world, cave);
  });
}

// Without caves, any table may be dropped at any level.
std::vector<loot::Source> all_sources(const World& world) {
  std::vector<loot::Source> sources;
  for (const Cave& cave : world.caves) {
    for (const Placement& each : cave.enemies)
      sources.push_back({world.enemies[each.kind].table, each.level});
    for (const Placement& each : cave.chests)
      sources.push_back({world.chests[each.kind].table, each.level});
  }
  for (std::size_t table = 0; world.caves.size() == 0 && table < world.loot.tables.size();
       ++table) {
    sources.push_back({table, limits::pack_number});
  }
  return sources;
}

}  // namespace

World read_world(const Files& files, Problems& problems) {
  World world;
  world.loot = loot::read_pack(files, problems);
  if (files.contains("world.json")) {
    if (const auto document = loot::read_document(files, "world.json", problems)) {
      read_world_file(Node(*document, "world.json", &problems), world);
    }
  }
  if (problems.errors().empty()) {
    loot::warn_of_unreachable(world.loot, all_sources(world), world.starter_kit, problems);
  }
  return world;
}

}  // namespace cairn::cave
