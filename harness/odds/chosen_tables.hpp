// A game's tables with a pack loaded, and the conditions to roll them under.
#pragma once

#include "harness/remote/games.hpp"

namespace cairn {

// The kit that reads this game's pack: itself, or for a child process the built-in one of its name
// or its format. Null if there is none.
const Kit* pack_reader(const Games& games, const Kit& game, const Files& pack);
// What a child process must offer for there to be one.
std::string readable_pack(const Games& games);

// Throws Error with all the errors in the pack, or if the game has no tables that cairn can read.
std::unique_ptr<LootTables> load_tables(const Kit& kit, const Files& pack,
                                        const std::string& folder);

struct ChosenTables {
  std::string game;
  const Kit& kit;  // The reader of its pack.
  Files pack;
  Conditions conditions;
  std::unique_ptr<LootTables> tables;

  // The game, pack and conditions, as members for JSON and as words.
  Value origin() const;
  std::string origin_text() const;
};

// Throws Error, for unsound conditions too.
ChosenTables choose_tables(Games& games, const RunChoice& choice, Conditions conditions);

}  // namespace cairn
