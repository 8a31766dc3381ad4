#include "harness/checks/replaying.hpp"
#include "harness/compare/draws.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

Start traced_if(bool trace, Start start) {
  start.trace = trace;
  return start;
}

}  // namespace

void Trace::add(const Driver& driver) {
  const auto hash = driver.hash();
  hashes.push_back(hash ? std::optional(static_cast<std::int64_t>(*hash)) : std::nullopt);
  Eventful tick{driver.ticks() - 1, driver.events().rejected(), {}};
  std::ranges::copy_if(driver.events().list(), std::back_inserter(tick.loot), &Event::loot);
  if (!tick.rejected.empty() || !tick.loot.empty()) eventful.push_back(std::move(tick));
}

TickOutcome Trace::at(Tick tick) const {
  TickOutcome outcome;
  if (const auto hash = hashes.at(static_cast<std::size_t>(tick)))
    outcome.hash = static_cast<std::uint64_t>(*hash);
  const auto found = std::ranges::lower_bound(eventful, tick, {}, &Eventful::tick);
  if (found == eventful.end() || found->tick != tick) return outcome;
  return {found->rejected, found->loot, outcome.hash};
}

Trace trace_of(const LoadedGame& game, const Start& start, const Script& script) {
  Trace trace;
  Session session(game.rules(), start);
  session.watch([&](const Step& /*step*/) { trace.add(session.driver()); });
  ScriptActor actor(script);
  session.play(actor);
  return trace;
}

Replaying::Replaying(const PlayedRun& played, bool thorough, Checks& checks, bool with_rejections)
    : session(played.game.rules(), traced_if(thorough, played.start)),
      script(played.script),
      thorough_(thorough),
      checks_(checks),
      comparison_(leniency_between(played.game.info(), played.game.info())) {
  session.watch([this, &played, with_rejections](const Step& step) {
    TickOutcome first = played.trace.at(step.tick);
    if (!with_rejections) first.rejected = {};
    comparison_.compare_ticks(step.tick, first, outcome_of(session.driver()));
    if (comparison_.first_tick()) session.stop();
  });
}

std::optional<Violation> Replaying::finish(Actor& source, std::string_view how) {
  session.play(source);
  record(checks_, comparison_);
  if (!comparison_.first_tick()) return std::nullopt;
  Violation finding{"", fmt::format("{}, {}", how, comparison_.first_in_words()),
                    *comparison_.first_tick()};
  if (thorough_)
    finding.notes = Object{{"state", session.driver().save()},
                           {"draws", traced_draws(session.driver().events())}};
  return finding;
}

void explain_difference(const PlayedRun& played, Violation& finding) {
  const Value other = std::exchange(finding.notes, {});
  Session session(played.game.rules(), traced_if(true, played.start));
  ScriptActor script(played.script);
  session.play(script, finding.tick + 1);
  const Comparison comparison(leniency_between(played.game.info(), played.game.info()));
  const auto fields = comparison.state_differences(session.driver().save(), other["state"]);
  if (!fields.empty())
    finding.detail +=
        fmt::format("; in the state, {}",
                    join(std::span(fields).first(std::min<std::size_t>(fields.size(), 3)), "; "));
  const std::string draw =
      first_differing_draw(traced_draws(session.driver().events()), other["draws"].list());
  if (!draw.empty()) finding.notes.set("draw", draw);
}

}  // namespace cairn
