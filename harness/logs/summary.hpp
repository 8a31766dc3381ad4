// What a log holds, read without its game.
#pragma once

#include "harness/report/lines.hpp"
#include "recorder/log/reader.hpp"

namespace cairn {

struct Summary {
  std::string game;
  Seed seed = 0;
  Tick ticks = 0;
  std::int64_t actions = 0;
  bool complete = false;
  Condition condition = Condition::sound;
  std::string stop;  // Why the recording stopped, or what the damage is.
  int rules = 1;
  Value setup;
  std::string pack;
  std::int64_t players = 0;
  std::int64_t rejected = 0;
  std::int64_t keyframes = 0;
  std::map<std::string, std::int64_t> verbs;
  std::map<std::string, std::int64_t> loot_events;
  std::string build;
  std::string cpu;
  std::string note;
  CAIRN_FIELDS(game, seed, ticks, actions, complete, condition, stop, rules, setup, pack, players,
               rejected, keyframes, verbs, loot_events, build, cpu, note)
};

Summary summarise(LogReader& log);
Lines to_lines(const Summary& summary, const GameInfo& info);

}  // namespace cairn
