#include "harness/parity/parity.hpp"

#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/report.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

void print_result(const ViewResult& result, const GameInfo& info) {
  if (result.verdict == Agreement::unreadable) return message("cairn: " + result.problem);
  const std::string who =
      result.player != 0 ? fmt::format("{}: player {}", result.file, result.player) : result.file;
  if (result.verdict == Agreement::agrees)
    return print_line(fmt::format("{} agrees, {}", who, counted(result.ticks, "tick")));
  print_line(fmt::format("{}: mismatch{}: {}", who,
                         result.first_tick ? " at " + describe_tick(*result.first_tick, info) : "",
                         result.problem),
             Colour::red);
  Report details{result.file};
  if (!result.item.empty()) details.add("item", result.item);
  if (!result.fields.empty()) details.add("fields", "server != client");
  details.add("differs", result.fields);
  print(to_text(details.lines));
}

}  // namespace

Exit parity(Flags& flags, const Kits& kits) {
  std::string path;
  std::vector<std::string> views;
  bool json = false;
  flags.text("LOG", "", "The server's log", path);
  flags.many("VIEW", "", "Clients' views, and folders of them", views);
  flags.require("LOG");
  flags.require("VIEW");
  GamesOptions options(flags, kits);
  declare_json(flags, json);
  flags.parse();

  LogReader log(path);
  const Subject subject = options.games().subject_of(log.header(), log.name());
  return supervised(options.games().crew(), [&] {
    Playback playback(log, subject);
    const std::vector<ViewResult> results =
        check_parity(playback, subject.info(), expand_folders(views, ".jsonl"));
    Exit exit = Exit::ok;
    for (const ViewResult& result : results) {
      exit = worse(exit, result.verdict == Agreement::agrees     ? Exit::ok
                         : result.verdict == Agreement::mismatch ? Exit::finding
                                                                 : Exit::cannot);
      if (!json) print_result(result, subject.info());
    }
    if (json)
      print_json(Object{{"game", subject.info().game},
                        {"seed", to_value(log.header().seed)},
                        {"results", to_value(results)}});
    return worse(exit, ending_of(playback));
  });
}

}  // namespace cairn::cli
