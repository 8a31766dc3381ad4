#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/report.hpp"
#include "harness/replay/stories.hpp"
#include "harness/replay/summary.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

std::string listed(const std::map<std::string, std::int64_t>& counts) {
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts) parts.push_back(fmt::format("{} {}", count, name));
  return parts.empty() ? "none" : join(parts, ", ");
}

Exit show_summary(LogReader& log, bool json) {
  const Summary summary = summarise(log);
  Lines lines{
      {"run", describe_origin(summary.game, summary.seed, summary.pack, summary.setup)},
      {"length",
       fmt::format("{}, to {}", counted(summary.ticks, "tick"),
                   describe_tick(std::max<Tick>(summary.ticks - 1, 0), log.header().info))},
      {"ending", log.ending().sound() ? summary.stop : std::string(name_of(summary.condition))},
      {"players", std::to_string(summary.players)},
      {"actions", fmt::format("{} ({} rejected): {}", summary.actions, summary.rejected,
                              listed(summary.verbs))},
      {"loot", listed(summary.loot_events)},
      {"rules", fmt::format("version {}", summary.rules)}};
  if (!summary.build.empty())
    lines.push_back({"build", fmt::format("{}, {}", summary.build, summary.cpu)});
  if (!summary.note.empty()) lines.push_back({"note", summary.note});
  json ? print_json(to_value(summary)) : print(printable(log.name()) + '\n' + to_text(lines));
  return ending_of(log);
}

Exit show_state(LogReader& log, const std::string& path, const Subject& subject, Tick tick,
                bool json) {
  Playback playback(log, subject);
  const bool can_seek = can_reread(path) && why_state_is_foreign(log.header(), subject).empty();
  const Value keyframe = can_seek ? to_value(last_keyframe(path, tick)) : Value();
  if (!keyframe.is_null()) playback.seek(keyframe.integer());
  const Value state = playback.state_after(tick);
  if (state.is_null()) fail("the game {} cannot save its state", quote(subject.info().game));
  if (!json)
    print_line(fmt::format(
        "{}: the state after {}, as this build plays it from {}", log.name(),
        describe_tick(tick, subject.info()),
        keyframe.is_null() ? "the start" : "the recorded state of tick " + to_text(keyframe)));
  const Value document = Object{{"game", subject.info().game},
                                {"seed", to_value(log.header().seed)},
                                {"tick", tick},
                                {"keyframe", keyframe},
                                {"state", state}};
  print_json(json ? document : state);
  while (log.next() != nullptr) continue;
  mention_divergence(playback);
  return ending_of(log);
}

void print_story(const Story& story, const GameInfo& info) {
  print_line(describe_item(story.item), colour_of_rarity(story.item["rarity"].text()));
  if (const std::string rolls = describe_rolls(story.item); !rolls.empty())
    print_line("  " + rolls);
  for (const Chapter& chapter : story.chapters) {
    print_line(fmt::format("  {:<20} {}", describe_tick(chapter.tick, info), chapter.text));
    for (const std::string& draw : chapter.draws) print_line("      " + draw);
  }
}

Exit show_stories(LogReader& log, const Subject& subject, const std::string& id, bool json) {
  Playback playback(log, subject, Detail::draws);
  Stories stories(id.starts_with('#') ? id.substr(1) : id);
  while (const TickRecord* tick = playback.next())
    stories.hear(tick->tick, playback.driver().events());
  if (stories.by_key().empty())
    fail("{}: no item {} appears in this run; `cairn events --where event=drop` lists them",
         log.name(), quote(id));
  List all;
  for (const auto& each : stories.by_key())
    json ? all.push_back(to_value(each.second)) : print_story(each.second, subject.info());
  if (json)
    print_json(Object{
        {"game", subject.info().game}, {"seed", to_value(log.header().seed)}, {"stories", all}});
  return ending_of(playback);
}

}  // namespace

Exit inspect(Flags& flags, const Kits& kits) {
  std::optional<Tick> at;
  std::string item;
  bool json = false;
  LogOptions options(flags, kits);
  flags.whole("--at", "Show the state after this tick", at, 0, limits::ticks_per_log);
  flags.text("--item", "ID", "Tell the story of this instance_id, or of each item of this def_id",
             item);
  flags.exclude("--at", {"--item"});
  declare_json(flags, json);
  flags.parse();

  LogReader log(options.path);
  options.check_game(log);
  if (!at && item.empty()) return show_summary(log, json);
  const Subject subject = options.subject_of(log);
  return supervised(options.games().crew(), [&] {
    return at ? show_state(log, options.path, subject, *at, json)
              : show_stories(log, subject, item, json);
  });
}

}  // namespace cairn::cli
