#include "harness/odds/chosen_tables.hpp"

#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

const Kit* pack_reader(const Games& games, const Kit& game, const Files& pack) {
  if (!game.is_child) return &game;
  if (const Kit* namesake = find_by(games.built_in(), &Kit::name, game.name)) return namesake;
  const FormatChecks checks = LoadedGame(game, pack).format_checks();
  const Kit& first = games.built_in().front();
  const bool in_format = !checks.names.empty() || !checks.skipped.empty();
  return in_format && first.tables ? &first : nullptr;
}

std::string readable_pack(const Games& games) {
  const Kit& first = games.built_in().front();
  return fmt::format(
      "a `pack` in its hello, or a folder for --data, in the format of {} ({}), with the loot "
      "event \"drop\", and without `check_items` in `can`",
      quote(first.name), join(first.pack_files, ", "));
}

std::unique_ptr<LootTables> load_tables(const Kit& kit, const Files& pack,
                                        const std::string& folder) {
  if (!kit.tables) fail("the game {} has no loot tables that cairn can read", quote(kit.name));
  Problems problems(folder);
  auto tables = kit.tables(pack, problems);
  problems.throw_errors();
  return tables;
}

ChosenTables choose_tables(Games& games, const RunChoice& choice, Conditions conditions) {
  const Kit& game = games.kit(choice.game);
  const Files pack = read_pack(game, choice.data);
  const Kit* reader = pack_reader(games, game, pack);
  if (reader == nullptr)
    fail("the game {} has no loot tables that cairn can read; it must offer {}", quote(game.name),
         readable_pack(games));
  conditions.setup = with_defaults(*reader, conditions.setup);
  ChosenTables chosen{game.name, *reader, pack, conditions,
                      load_tables(*reader, pack, choice.data)};
  chosen.tables->roller({}, conditions);
  return chosen;
}

Value ChosenTables::origin() const {
  Value origin = Object{{"game", game}, {"pack", fingerprint(pack)}};
  origin.set_all(setup_members(kit, conditions.setup));
  origin.set_all(Object{{"level", conditions.level}, {"boost", conditions.boost}});
  return origin;
}

std::string ChosenTables::origin_text() const {
  std::string text = fmt::format("{}, pack {}, level {}, boost {}", game, fingerprint(pack),
                                 conditions.level, conditions.boost);
  for (const Member& member : conditions.setup.members())
    text += fmt::format(", {}={}", member.key, to_text(member.value));
  return text;
}

}  // namespace cairn
