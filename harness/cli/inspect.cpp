#include "harness/replay/inspect.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/story_text.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/logs/summary.hpp"
#include "harness/replay/stories.hpp"
#include "harness/report/describe.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

Exit show_summary(LogReader& log, bool json) {
  const Summary summary = summarise(log);
  const Lines lines = to_lines(summary, log.header().info);
  json ? print_json(to_value(summary)) : print(printable(log.name()) + '\n' + to_text(lines));
  return ending_of(log);
}

Exit show_state(LogReader& log, const std::string& path, const LoadedGame& game, Tick tick,
                bool json) {
  Playback playback(log, game);
  const auto [state, keyframe] = state_at(playback, path, game, tick);
  if (!json)
    print_line(fmt::format(
        "{}: the state after {}, as this build plays it from {}", log.name(),
        describe_tick(tick, game.info()),
        keyframe ? fmt::format("the recorded state of tick {}", *keyframe) : "the start"));
  const Value document = Object{{"game", game.info().game},
                                {"seed", to_value(log.header().seed)},
                                {"tick", tick},
                                {"keyframe", to_value(keyframe)},
                                {"state", state}};
  print_json(json ? document : state);
  while (log.next() != nullptr) continue;
  mention_divergence(playback);
  return ending_of(log);
}

Exit show_stories(LogReader& log, const std::string& path, const LoadedGame& game,
                  const std::string& id, bool json) {
  Playback playback(log, game, Detail::draws);
  const Stories stories = stories_of(playback, path, game, id);
  List all;
  for (const auto& each : stories.by_key())
    json ? all.push_back(to_value(each.second)) : print_story(each.second, game.info());
  if (json)
    print_json(Object{
        {"game", game.info().game}, {"seed", to_value(log.header().seed)}, {"stories", all}});
  return ending_of(playback);
}

}  // namespace

Exit inspect(Flags& flags, const Kits& kits) {
  std::optional<Tick> at;
  std::string item;
  bool json = false;
  LogOptions options(flags, kits);
  flags.whole("--at", "Show the state after this tick", at, 0, limits::ticks_per_log);
  flags.text("--item", "ID", "Tell the story of the item with this id, or of each of this kind",
             item);
  flags.exclude("--at", {"--item"});
  declare_json(flags, json);
  flags.parse();

  LogReader log(options.path);
  options.check_game(log);
  if (!at && item.empty()) return show_summary(log, json);
  const LoadedGame game = options.game_of(log);
  return supervised(options.games().workers(), [&] {
    return at ? show_state(log, options.path, game, *at, json)
              : show_stories(log, options.path, game, item, json);
  });
}

}  // namespace cairn::cli
