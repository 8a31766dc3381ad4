#include "harness/cli/commands.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/game_info.hpp"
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
  declare_json(flags, json);
  flags.parse();

  const Kit& kit = Games(kits).kit(choice.game);
  const Files pack = choice.data.empty() ? kit.pack : read_pack_folder(choice.data, kit.pack_files);
  if (pack.empty())
    fail("{}: nothing to check: it has no file of a pack for {} ({}); see --game", choice.data,
         kit.name, join(kit.pack_files, ", "));
  const Problems problems = check_pack(kit, pack, choice.data);
  if (json) {
    print_json(Object{{"game", kit.name},
                      {"pack", fingerprint(pack)},
                      {"errors", as_json(problems.errors())},
                      {"warnings", as_json(problems.warnings())}});
  } else {
    for (const Problem& error : problems.errors())
      print_line("error: " + to_text(error), Colour::red);
    for (const Problem& warning : problems.warnings())
      print_line("warning: " + to_text(warning), Colour::yellow);
    print_line(fmt::format("{}, pack {}: {}, {}", kit.name, fingerprint(pack),
                           counted(std::ssize(problems.errors()), "error"),
                           counted(std::ssize(problems.warnings()), "warning")));
  }
  return problems.errors().empty() ? Exit::ok : Exit::finding;
}

}  // namespace cairn::cli
