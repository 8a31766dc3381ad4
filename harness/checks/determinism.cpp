#include "harness/checks/determinism.hpp"
#include <bit>
#include <set>
#include <sstream>
#include "harness/run/session.hpp"
#include "recorder/heartbeat.hpp"
#include "recorder/recording.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

using Finding = std::optional<Violation>;

constexpr const char* plays_the_way_again =
    "none is needed: cairn plays the way again, which is slower";

Finding again(const PlayedRun& played, bool thorough, Checks& checks) {
  Session(played.game.rules(), {played.start.seed ^ 1U, played.start.setup, played.start.rules})
      .step({});
  return Replaying(played, thorough, checks)
      .working_ahead()
      .finish("played again in the same process");
}

// After the 1st, 2nd, 4th... tick with loot, and half way.
std::set<Tick> handovers(const PlayedRun& played) {
  std::set<Tick> ticks{(played.script.ticks + 1) / 2};
  std::size_t loot_ticks = 0;
  for (const Trace::Eventful& each : played.trace.eventful) {
    if (!each.loot.empty() && std::has_single_bit(++loot_ticks)) ticks.insert(each.tick + 1);
  }
  return ticks;
}

// A snapshot that stays in the game is loaded in place, so the run must have gone on from it.
void play_on_a_little(Driver& driver, const Script& script) {
  constexpr Tick most_ticks = 8;
  ScriptActor source(script, driver.ticks());
  const Tick end = driver.ticks() + most_ticks;
  for (std::vector<Action> actions;
       driver.ticks() < end && source.act(0, driver.run(), driver.events(), actions);
       actions.clear())
    driver.step(actions);
}

Finding restored_as_it_is_saved(const PlayedRun& played, bool thorough, Checks& checks) {
  constexpr std::string_view how = "restored from a snapshot";
  Replaying replaying(played, thorough, checks);
  Driver& driver = replaying.session.driver();
  for (const Tick ticks : handovers(played)) {
    replaying.working_ahead().play(ticks);
    if (replaying.session.stopped()) break;
    const auto broken = [&](std::string_view why) {
      return Violation{"", fmt::format("{}, {}", how, why), std::max<Tick>(ticks - 1, 0)};
    };
    const std::string keyframe = driver.keyframe();
    const Value saved = keyframe.empty() ? Value() : parse_json(keyframe, "snapshot");
    const Value snapshot = driver.snapshot(saved, 0);
    if (snapshot.is_null()) {
      const std::string lack = driver.distant() != nullptr ? driver.distant()->unsaved() : "";
      record_skip(checks, lack.empty()
                              ? Skip{"same_after_restore", "the game cannot save and load",
                                     "offer `save` and `load`"}
                              : Skip{"same_after_restore", "the state cannot be loaded: " + lack,
                                     plays_the_way_again});
      if (lack.empty()) return std::nullopt;
      continue;
    }
    const auto hash = driver.hash();
    try {
      if (snapshot.find(kept_slot) != nullptr) play_on_a_little(driver, played.script);
      replaying.session.hand_on(snapshot, ticks);
    } catch (const Error& error) {
      return broken(error.what());
    }
    // A game in another process gives its hash only with a step, and may save in any order.
    if (driver.hash() && driver.hash() != hash) {
      Violation finding = broken("the state differs");
      if (thorough) finding.notes = Object{{"state", driver.save()}, {"draws", List{}}};
      return finding;
    }
  }
  return replaying.finish(how);
}

// A library's limit is no fault of the game's.
Finding restored(const PlayedRun& played, bool thorough, Checks& checks) {
  if (played.game.rules().edge().is_declared()) {
    record_skip(checks, {"same_after_restore", "a snapshot would not hold the game's store",
                         plays_the_way_again});
    return std::nullopt;
  }
  if (!played.game.kit().automatic_save) return restored_as_it_is_saved(played, thorough, checks);
  Checks unused;
  std::string why;
  try {
    if (!restored_as_it_is_saved(played, thorough, unused)) {
      record(checks, unused);
      return std::nullopt;
    }
    if (Finding control = again(played, thorough, unused)) return control;
    Finding finding = restored_as_it_is_saved(played, /*thorough=*/true, unused);
    if (finding && !finding->notes.is_null()) explain_difference(played, *finding);
    why = finding ? finding->detail : "it differs by chance";
  } catch (const SimFailure& failure) {
    why = fmt::format("restored from a snapshot, it crashed: {}",
                      split(failure.what(), '\n').front());
  }
  record_skip(checks, {"same_after_restore", fmt::format("{}: {}", load_falls_short, why),
                       plays_the_way_again});
  return std::nullopt;
}

Finding without_rejects(const PlayedRun& played, bool thorough, Checks& checks) {
  Script accepted{{}, played.script.ticks};
  std::uint32_t place = 0;
  for (Tick tick = -1; const TimedAction& timed : played.script.actions) {
    place = std::exchange(tick, timed.tick) == timed.tick ? place + 1 : 0;
    if (!contains(played.trace.at(tick).rejected, place)) accepted.actions.push_back(timed);
  }
  ScriptActor source(accepted);
  return Replaying(played, thorough, checks, /*with_rejections=*/false)
      .working_ahead()
      .finish(source, "played without its rejected actions");
}

Finding with_suggestions(const PlayedRun& played, bool thorough, Checks& checks) {
  const std::unique_ptr<Actor> bots = played.game.bots(played.start.seed, 1);
  if (!bots) return std::nullopt;
  Replaying replaying(played, thorough, checks);
  const Driver& driver = replaying.session.driver();
  for (Tick tick = 0; tick < played.script.ticks; tick += thorough ? 1 : 1 + tick / 4) {
    replaying.working_ahead().play(tick);
    if (replaying.session.stopped()) break;
    std::vector<Action> unused;
    bots->act(tick, driver.run(), driver.events(), unused);
  }
  return replaying.finish("played with suggestions asked for and not taken");
}

Finding through_a_log(const PlayedRun& played, bool thorough, Checks& checks) {
  constexpr std::string_view how = "written to a log and read back";
  auto file = std::make_unique<std::stringstream>();
  Header header = make_header(played.game.info(), {}, played.start.seed, played.start.setup);
  header.info.rules = played.start.rules;
  Recording recording(
      header, [&](std::string_view frame) { *file << frame; }, Packing::fast);
  Replaying writing(played, thorough, checks);
  writing.session.watch(
      [&](const Step& step) { recording.add(step.actions, writing.session.driver()); });
  if (Finding finding = writing.working_ahead().finish(how)) return finding;
  recording.finish(writing.session.driver());

  LogReader log(std::move(file), "a log in memory");
  Comparison stored(leniency_between(played.game.info(), played.game.info()));
  Script script;
  while (const TickRecord* tick = log.next()) {
    for (const Action& action : tick->actions) script.actions.push_back({tick->tick, action});
    if (script.ticks++ < played.script.ticks)
      stored.compare_ticks(tick->tick, played.trace.at(tick->tick), outcome_of(*tick));
  }
  if (!log.ending().sound() || script.ticks != played.script.ticks)
    return Violation{"", fmt::format("{}, it has another length", how),
                     std::max<Tick>(played.script.ticks - 1, 0)};
  if (stored.first_tick())
    return Violation{"", fmt::format("{}, {}", how, stored.first_in_words()), *stored.first_tick()};
  return Replaying({played.game, log.header().start(), script, played.trace}, thorough, checks)
      .working_ahead()
      .finish(how);
}

std::int64_t telling_ticks(const PlayedRun& played) { return played.trace.telling_ticks(); }

std::int64_t rejections_in(const PlayedRun& played) {
  std::int64_t count = 0;
  for (const Trace::Eventful& tick : played.trace.eventful) count += std::ssize(tick.rejected);
  return count;
}

std::int64_t ticks_beside_a_bot(const PlayedRun& played) {
  return played.game.kit().bots ? telling_ticks(played) : 0;
}

struct Variation {
  std::string_view property;
  Finding (*play)(const PlayedRun&, bool thorough, Checks&);
  std::int64_t (*judged)(const PlayedRun&) = telling_ticks;
};

constexpr std::array<Variation, 5> variations{
    {{"same_again", again},
     {"same_after_restore", restored},
     {"same_without_rejects", without_rejects, rejections_in},
     {"same_with_suggestions", with_suggestions, ticks_beside_a_bot},
     {"same_through_a_log", through_a_log}}};

Finding named(Finding finding, std::string_view property) {
  if (finding) finding->property = property;
  return finding;
}

Finding control_plays(const PlayedRun& played) {
  Checks unused;
  Finding finding;
  for (int time = 0; time < plays_that_must_agree && !finding; ++time)
    finding = again(played, true, unused);
  return named(std::move(finding), "same_again");
}

// A game that never repeats itself fails whichever check comes first. And a planned run differs
// from its bare actions in one way: its bots were asked.
Finding find_the_cause(const PlayedRun& played, const Finding& finding) {
  if (finding->property != "same_again") {
    const Finding control = control_plays(played);
    return control ? control : finding;
  }
  Checks unused;
  const Trace trace = trace_of(played.game, played.start, played.script);
  const PlayedRun bare{played.game, played.start, played.script, trace};
  const Finding asked = named(with_suggestions(bare, true, unused), "same_with_suggestions");
  return asked && !control_plays(bare) ? asked : finding;
}

// A fault that shows in one play of a thousand is then missed once in 150 times.
Finding again_and_again(const PlayedRun& played, Checks& checks) {
  constexpr Tick most_ticks = 200'000;
  constexpr Tick most_plays = 5'000;
  constexpr Tick least_plays = 20;
  const Deadline for_slow_starts(10);
  const Tick plays = std::min(most_ticks / (played.script.ticks + 1), most_plays);
  for (Tick done = 0; done < least_plays || (done < plays && !for_slow_starts.passed()); ++done) {
    if (Finding finding = Replaying(played, /*thorough=*/false, checks)
                              .working_ahead()
                              .finish("played again in the same process"))
      return named(std::move(finding), "same_again");
  }
  return std::nullopt;
}

}  // namespace

bool needs_no_fresh_process(std::string_view property) {
  return property != "same_again" && find_by(variations, &Variation::property, property) != nullptr;
}

std::optional<Violation> check_determinism_here(const PlayedRun& played,
                                                const DeterminismOptions& options, Checks& checks) {
  const bool one_only = is_determinism_check(options.only);
  for (const Variation& variation : variations) {
    if (one_only && variation.property != options.only) continue;
    const Finding finding =
        named(variation.play(played, options.thorough, checks), variation.property);
    if (finding) return one_only ? finding : find_the_cause(played, finding);
    record_held(checks, variation.property, variation.judged(played));
  }
  return options.persists ? again_and_again(played, checks) : std::nullopt;
}

}  // namespace cairn
