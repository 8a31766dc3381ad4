#include "harness/view/page.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "harness/extras.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/playback.hpp"
#include "harness/replay/stories.hpp"
#include "harness/view/reel.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

// Of a game without a stage, whose state can only be shown whole.
constexpr Tick most_states = 1'000;

Value timeline_entry(Tick tick, const Event& event) {
  List keys;
  if (event.fields["item"].get<Object>() != nullptr)
    keys.emplace_back(story_key(event.fields["item"]));
  for (const Value& item : event.fields["items"].list()) keys.emplace_back(story_key(item));
  const Value& source = event.fields[event.fields["source"].is_null() ? "from" : "source"];
  const Value& player = event.fields["player"];
  const std::string who = !player.is_null()  ? "player " + to_text(player)
                          : source.is_null() ? ""
                                             : to_text(source);
  return Object{{"tick", tick},
                {"kind", event.kind},
                {"who", who},
                {"items", keys},
                {"quantity", event.fields["item"]["quantity"]},
                {"text", keys.empty() && event.fields["items"].is_null() ? describe(event) : ""}};
}

Value film(const Subject& subject, const Report& report) {
  LogReader log(report.file);
  Playback playback(log, subject, Detail::draws);
  const auto& make_stage = extras_of(subject.kit()).stage;
  const std::unique_ptr<Stage> stage = make_stage ? make_stage(playback.driver().run()) : nullptr;
  const Tick ticks = report.fatal_tick.value_or(report.ticks);
  const Tick stride = ticks / most_states + 1;
  Reel reel;
  Stories stories;
  List timeline;
  for (Tick tick = 0; tick < ticks && playback.next() != nullptr; ++tick) {
    reel.advance_to(tick);
    stories.hear(tick, playback.driver().events());
    for (const Event& event : playback.driver().events().list()) {
      if (event.loot) timeline.push_back(timeline_entry(tick, event));
    }
    if (stage) {
      stage->film(reel);
    } else if (tick % stride == 0 || tick + 1 == ticks || tick == report.first_tick) {
      const Value saved = playback.driver().save();
      const Value& state = subject.info().opaque.empty() ? saved : saved["state"];
      for (const Member& part : state.members()) reel.note(part.key, part.value);
    }
  }
  return Object{{"title", std::filesystem::path(report.file).filename().string()},
                {"origin", describe_origin(report.game, report.seed, report.pack, report.setup)},
                {"ticks", report.ticks},
                {"tick_ns", subject.info().tick_ns},
                {"state_stride", stride},
                {"verdict", report.verdict},
                {"first_tick", to_value(report.first_tick)},
                {"report", to_text(report)},
                {"scenery", stage ? stage->scenery() : Value()},
                {"paths", reel.paths()},
                {"tracks", reel.tracks()},
                {"timeline", timeline},
                {"stories", to_value(stories.by_key())}};
}

}  // namespace

std::string make_page(const Subject& subject, const Report& report) {
  const Files files = page_files();
  std::string script;
  for (const char* name :
       {"run.js", "elements.js", "map.js", "timeline.js", "panels.js", "player.js"})
    script += files.at(name);
  std::string page = files.at("page.html");
  boost::replace_first(page, "/* style */", files.at("page.css"));
  boost::replace_first(page, "/* script */", script);
  // With no `<` in it, nothing in the data can close its element.
  boost::replace_first(page, "/* data */",
                       boost::replace_all_copy(to_json(film(subject, report)), "<", "\\u003c"));
  return page;
}

}  // namespace cairn
