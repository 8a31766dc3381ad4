#include "games/cave/fuzz/arena.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "sim/core/json.hpp"

namespace cairn::cave {
namespace {

enum class Knob {
  width,
  height,
  pillars,
  spawns,
  chests,
  enemies,
  kit,
  gear,
  uniques,
  affixes,
  boost,
  rolls,
  levels,
  haste
};
constexpr std::array<std::uint32_t, 14> knob_limits{5, 3, 3, 2, 4, 4, 3, 5, 3, 12, 4, 8, 7, 4};

// Each part has dice of its own, so that turning one knob down leaves the others' parts alone.
class Builder {
 public:
  explicit Builder(const WorldPlan& world) : world_(world) {}

  Value items() const {
    FuzzRandom random = dice(Knob::gear);
    const int damage = random.pick({12, 35, 120});
    List list{
        gear("blade", "weapon", {{"damage", range(damage, 20)}}),
        gear("vest", "chest", {{"max_health", range(10, 40)}, {"armor", range(0, 9)}}),
        gear("boots", "feet",
             {{"move_speed", range(8, 20)}, {"extract_speed", range(0, random.pick({0, 600}))}}),
        gear("charm", "trinket", {{"move_speed", range(10, 10)}, {"max_health", range(-30, 60)}}),
        gear("hood", "head", {{"detect_radius", range(-120, 150)}, {"armor", range(-20, 60)}}),
        gear("gloves", "hands", {{"attack_speed", range(-100, 400)}, {"damage", range(-30, 40)}})};
    list[4].set("min_level", 3);
    list.resize(gear_count());
    list.push_back(Object{{"id", "potion"},
                          {"name", "Potion"},
                          {"slot", "consumable"},
                          {"base", Object{{"heal", range(20, 1)}}},
                          {"stack", 3}});
    list.push_back(Object{{"id", "ore"}, {"name", "Ore"}, {"slot", "material"}, {"stack", 5}});
    for (int i = 0; i < knob(Knob::uniques); ++i) {
      Value relic = gear(relic_id(i), random.pick({"trinket", "feet", "weapon"}), {});
      relic.set("unique", true);
      relic.set(
          "fixed",
          List{Object{{"name", "Old"}, {"stat", random.pick(stats)}, {"range", range(5, 20)}}});
      list.push_back(relic);
    }
    return list;
  }

  Value affixes() const {
    FuzzRandom random = dice(Knob::affixes);
    List list;
    for (int i = 0; i < knob(Knob::affixes); ++i) {
      List tiers;
      for (int level = random.pick({1, 1, 2}); level < 9; level += random.between(1, 4))
        tiers.push_back(Object{{"level", level}, {"range", range(3 * level, 2)}});
      const std::string id = fmt::format("affix{}", i);
      list.push_back(Object{{"id", id},
                            {"name", id},
                            {"type", random.pick({"prefix", "suffix"})},
                            {"group", fmt::format("group{}", random.below(7))},
                            {"stat", random.pick(stats)},
                            {"weight", random.between(1, 5)},
                            {"tiers", tiers},
                            {"slots", random.one_in(4) ? List{"weapon", "feet"}
                                                       : List{"weapon", "head", "chest", "hands",
                                                              "feet", "trinket"}}});
    }
    return list;
  }

  Value tables() const {
    FuzzRandom random = dice(Knob::rolls);
    const auto entry = [&](const char* kind, const Value& target) {
      return Object{{"weight", random.between(1, 6)}, {kind, target}};
    };
    const auto stack = [&](const char* id, int most) {
      return Object{
          {"weight", random.between(1, 8)}, {"item", id}, {"quantity", range(1, most - 1)}};
    };
    List gear{entry("table", "relics")};
    const Value all = items();
    for (std::size_t i = 0; i < gear_count(); ++i)
      gear.push_back(entry("item", all.list()[i]["id"]));
    List hoard{entry("table", "gear"), entry("table", "gear"), stack("potion", 3), stack("ore", 5)};
    List relics{entry("nothing", true)};
    for (int i = 0; i < knob(Knob::uniques); ++i) relics.push_back(entry("item", relic_id(i)));
    if (knob(Knob::uniques) > 0) hoard.push_back(entry("item", relic_id(0)));
    const auto table = [](const char* id, Value rolls, List entries) {
      return Object{{"id", id}, {"rolls", std::move(rolls)}, {"entries", std::move(entries)}};
    };
    return List{table("relics", 1, relics), table("gear", range(1, 1), gear),
                table("hoard", range(1, knob(Knob::rolls)), hoard),
                table("remains", range(1, 1),
                      {entry("table", "hoard"), entry("table", "gear"),
                       Object{{"weight", 1}, {"nothing", true}}})};
  }

  Value world() const {
    const int boost =
        std::array{1, 2, 5, 40, 1'000}.at(static_cast<std::size_t>(knob(Knob::boost)));
    List kit{"blade", "vest", "boots"};
    kit.resize(static_cast<std::size_t>(knob(Knob::kit)));
    const Object cave{{"id", "arena"},
                      {"levels", range(1, knob(Knob::levels))},
                      {"time_limit_s", knob(Knob::haste) == 4 ? 20 : 900},
                      {"map", map()}};
    return Object{
        {"starter_kit", kit},
        {"enemies", List{enemy("grunt", "g", 1), enemy("elite", "e", boost + 1)}},
        {"chests",
         List{
             Object{{"id", "chest"}, {"glyph", "c"}, {"table", "hoard"}, {"rarity_boost", boost}}}},
        {"caves", List{cave}}};
  }

 private:
  static constexpr std::array stats{"damage",     "armor",         "max_health",   "attack_speed",
                                    "move_speed", "extract_speed", "detect_radius"};

  int knob(Knob which) const {
    return static_cast<int>(world_.knobs.at(static_cast<std::size_t>(which)));
  }
  FuzzRandom dice(Knob part, int more = 0) const {
    return FuzzRandom(world_.seed + static_cast<Seed>(static_cast<int>(part) + 100 * more));
  }
  std::size_t gear_count() const {
    return static_cast<std::size_t>(std::max(knob(Knob::gear) + 1, knob(Knob::kit)));
  }
  static std::string relic_id(int number) { return fmt::format("relic{}", number); }
  static Value range(int min, int more) { return List{min, min + more}; }

  static Value gear(const std::string& id, const char* slot, Object base) {
    return Object{{"id", id}, {"name", id}, {"slot", slot}, {"base", std::move(base)}};
  }

  // Some see less far than a player reaches, and so can be struck as they wait or walk home.
  Value enemy(const char* id, const char* glyph, int boost) const {
    FuzzRandom random = dice(Knob::enemies, glyph[0]);
    return Object{{"id", id},
                  {"glyph", glyph},
                  {"table", "remains"},
                  {"rarity_boost", boost},
                  {"health", random.pick({5, 30, 90})},
                  {"speed", random.pick({0, 40, 140, 400})},
                  {"detect_radius", random.pick({30, 55, 100, 300})},
                  {"attack_range", random.pick({10, 40, 70})},
                  {"damage", random.pick({1, 4, 12, 60})},
                  {"cooldown_ms", random.pick({50, 500, 2'000})}};
  }

  // Pillars stand only where column and row are both odd, so that they can cut nothing off.
  Value map() const {
    const int width = 3 + knob(Knob::width);
    const int height = 1 + knob(Knob::height);
    std::vector<std::string> rows(static_cast<std::size_t>(height),
                                  std::string(static_cast<std::size_t>(width), '.'));
    const auto place = [&](char glyph, FuzzRandom& random) {
      const int start = random.below(width * height);
      for (int i = 0; i < width * height; ++i) {
        const auto [row, column] = std::div((start + i) % (width * height), width);
        char& tile = rows[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)];
        if (tile != '.' || (glyph == '#' && (row % 2 == 0 || column % 2 == 0))) continue;
        tile = glyph;
        return;
      }
    };
    rows[0].replace(0, 3, knob(Knob::chests) > 0 ? "Sc." : "S..");
    rows.back().back() = 'X';
    const std::array<std::tuple<Knob, int, std::string_view>, 4> parts{{{Knob::enemies, 0, "ge"},
                                                                        {Knob::chests, 1, "c"},
                                                                        {Knob::spawns, 0, "S"},
                                                                        {Knob::pillars, 0, "#"}}};
    for (const auto& [part, placed, glyphs] : parts) {
      FuzzRandom random = dice(part);
      for (int i = placed; i < knob(part); ++i) place(random.pick(glyphs), random);
    }
    return to_value(rows);
  }

  const WorldPlan& world_;
};

}  // namespace

std::vector<std::uint32_t> arena_knob_limits() { return {knob_limits.begin(), knob_limits.end()}; }

Files make_arena_pack(const WorldPlan& world) {
  const Builder builder(world);
  return {{"items.json", to_json(builder.items())},
          {"affixes.json", to_json(builder.affixes())},
          {"tables.json", to_json(builder.tables())},
          {"world.json", to_json(builder.world())}};
}

}  // namespace cairn::cave
