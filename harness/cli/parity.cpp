#include "harness/parity/parity.hpp"

#include <set>

#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/report.hpp"
#include "harness/replay/summary.hpp"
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

void mention_unchecked_players(const std::string& path, const std::vector<ViewResult>& results) {
  std::set<std::uint32_t> viewers;
  for (const ViewResult& result : results) viewers.insert(result.player);
  LogReader log(path);
  const std::int64_t players = summarise(log).players;
  if (std::ssize(viewers) < players)
    message(
        fmt::format("only {} of the run's {} players have a view here", viewers.size(), players));
}

}  // namespace

Exit parity(Flags& flags, const Kits& kits) {
  std::vector<std::string> views;
  bool json = false;
  LogOptions options(flags, kits);
  flags.many("VIEW", "", "Clients' views, and folders of them", views);
  flags.require("VIEW");
  declare_json(flags, json);
  flags.parse();

  LogReader log(options.path);
  const Subject subject = options.subject_of(log);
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
    if (can_reread(options.path)) mention_unchecked_players(options.path, results);
    return worse(exit, ending_of(playback));
  });
}

}  // namespace cairn::cli
