#include <iostream>

#include "harness/cairn.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/terminal.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

struct Subcommand {
  std::string name;
  Exit (*run)(Flags&, const Kits&);
  std::string summary;
  std::string example;
  std::string heading{};  // Opens a group.
};

std::vector<Subcommand> all_commands() {
  return {
      {"record", cli::record, "Record a run that bots or a script play",
       "--seed 42 --bots 8 -o run.cairn", "Logs"},
      {"replay", cli::replay, "Verify logs: the same loot, the same state, no broken invariant",
       "replays/ --require state"},
      {"inspect", cli::inspect, "A log's summary, its state at a tick, or one item's story",
       "run.cairn --item 31"},
      {"events", cli::events, "Replay a log and list its events",
       "run.cairn --where event=drop --where rarity=unique"},
      {"diff", cli::diff, "The first difference between two logs", "before.cairn after.cairn"},
      {"export", cli::export_text, "A log as JSON Lines", "run.cairn -o run.jsonl"},
      {"import", cli::import_text, "JSON Lines as a log, or a server's output as many",
       "run.jsonl -o run.cairn"},
      {"view", cli::view, "One HTML page that plays a log back", "run.cairn -o run.html"},
      {"fuzz", cli::fuzz, "Search for broken invariants, crashes and nondeterminism",
       "--seed 1 --time 60", "Finding bugs"},
      {"economy", cli::economy, "List how a game makes and spends goods, suspects first",
       "--exec 'python3 game.py' -o economy.txt"},
      {"accept", cli::accept, "Make a regression test of a finding whose bug is mended",
       "findings/ --exec 'python3 game.py'"},
      {"shrink", cli::shrink, "The smallest run that still fails, or still has an event",
       "run.cairn --where event=extract -o small.cairn"},
      {"find", cli::find, "Find the run that has an item, tell its story and shrink it",
       "logs/ --item 9f0c2e -o small.cairn"},
      {"init", cli::init, "Write an adapter to edit, a first test and a CI job", "python"},
      {"conform", cli::conform, "Does a game's adapter keep to the protocol?",
       "--exec 'python3 game.py'"},
      {"merge", cli::merge, "Join the JSON reports of shards", "shard-0.json shard-1.json"},
      {"serve", cli::serve, "Host and record one live run", "-o live.cairn --listen 127.0.0.1:4777",
       "Live runs"},
      {"bot", cli::bot, "Join a live run with bots",
       "--connect 127.0.0.1:4777 --count 8 --views views/"},
      {"play", cli::play, "Join a live run yourself", "--connect 127.0.0.1:4777"},
      {"parity", cli::parity, "Did each client see the server's loot?", "live.cairn views/"},
      {"check", cli::check, "Errors and warnings in a pack", "--data my-pack/", "Loot data"},
      {"roll", cli::roll, "Drop loot tables with a seed", "chest --seed 42 --level 5 --explain"},
      {"odds", cli::odds, "Exact odds of a drop, and tests against them", "chest --level 5"},
      {"seeds", cli::seeds, "Find seeds whose roll has a certain item",
       "chest --where rarity=unique --from 0 --count 10000"},
  };
}

std::string overview(const std::vector<Subcommand>& commands) {
  std::string text =
      "cairn holds a game to its promise: the same seed and actions give the same loot.\n\nUsage: "
      "cairn COMMAND [FLAGS]\n";
  for (const Subcommand& command : commands) {
    if (!command.heading.empty()) text += fmt::format("\n{}:\n", command.heading);
    text += fmt::format("  {:<9}{}\n", command.name, command.summary);
  }
  return text +
         "\nExit codes: 0 all is well, 1 a finding, 2 it could not do the job, 3 a torn or damaged "
         "log.\n"
         "Each command has --help. Example:\n  cairn record --seed 42 --bots 8 -o run.cairn && "
         "cairn replay run.cairn\n";
}

// Not CLI11's subcommands, which give no hint for a misspelt name, and need the flags of all
// commands to be declared before one is chosen.
Exit dispatch(std::vector<std::string> args, const Kits& kits) {
  const std::vector<Subcommand> commands = all_commands();
  if (args.empty()) fail("no command was given.\n\n{}", trim(overview(commands)));
  if (args.size() == 2 && args[0] == "help") args = {args[1], "--help"};
  if (args[0] == "--help" || args[0] == "-h" || args[0] == "help") {
    print(overview(commands));
    return Exit::ok;
  }
  if (args[0] == "--version") {
    print(fmt::format("cairn {}\nlog format {}; games: {}\n", version(), format_version,
                      join(names_in(kits, &Kit::name), ", ")));
    return Exit::ok;
  }
  const Subcommand* command = find_by(commands, &Subcommand::name, args[0]);
  if (command == nullptr)
    fail("{} See `cairn --help`.",
         unknown_name("command", args[0], names_in(commands, &Subcommand::name)));
  Flags flags("cairn " + command->name, command->summary,
              fmt::format("cairn {} {}", command->name, command->example),
              {args.begin() + 1, args.end()});
  return command->run(flags, kits);
}

}  // namespace

int run_commands(int argc, char** argv, const Kits& kits) {
  std::ios::sync_with_stdio(false);
  open_terminal();
  install_signal_cleanup();
  try {
    const Exit exit = dispatch({argv + 1, argv + argc}, kits);
    wipe_progress();
    flush_output();
    return static_cast<int>(exit);
  } catch (...) {
    return static_cast<int>(cli::report_exception());
  }
}

}  // namespace cairn
