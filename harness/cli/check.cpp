#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/odds/pack_check.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

Value as_json(const std::vector<Problem>& problems) {
  List list;
  for (const Problem& each : problems)
    list.push_back(
        Object{{"file", each.file}, {"place", each.place}, {"id", each.id}, {"cause", each.cause}});
  return list;
}

}  // namespace

Exit check(Flags& flags, const Kits& kits) {
  RunChoice choice;
  bool json = false;
  declare_pack(flags, choice);
  GamesOptions options(flags, kits);
  declare_json(flags, json);
  flags.parse();

  Games& games = options.games();
  const Kit& kit = games.kit(choice.game);
  const Files pack = read_pack(kit, choice.data);
  const Problems problems = check_whole_pack(games, kit, pack, choice.data);
  if (pack_reader(games, kit, pack) == nullptr)
    message(
        "cairn: only the game itself has judged the pack; for cairn to read it, it must offer " +
        readable_pack(games));
  std::vector<Problem> errors = problems.errors();
  std::vector<Problem> warnings;
  std::ranges::partition_copy(problems.warnings(), std::back_inserter(errors),
                              std::back_inserter(warnings), &Problem::doubted);
  if (json) {
    print_json(Object{{"game", kit.name},
                      {"pack", fingerprint(pack)},
                      {"errors", as_json(errors)},
                      {"warnings", as_json(warnings)}});
  } else {
    for (const Problem& error : errors) print_line("error: " + to_text(error), Colour::red);
    for (const Problem& warning : warnings)
      print_line("warning: " + to_text(warning), Colour::yellow);
    print_line(fmt::format("{}, pack {}: {}, {}", kit.name, fingerprint(pack),
                           counted(std::ssize(errors), "error"),
                           counted(std::ssize(warnings), "warning")));
  }
  return errors.empty() ? Exit::ok : Exit::finding;
}

}  // namespace cairn::cli
