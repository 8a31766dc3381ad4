#include "harness/checks/replaying.hpp"
#include "harness/compare/draws.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr Tick most_ticks_sent_ahead = 128;

Start traced_if(bool trace, Start start) {
  start.trace = trace;
  return start;
}

// A child is sent many ticks at once, but is never ahead at a keyframe.
void play_ahead(Session& session, ScriptActor& source, Tick until, const GameInfo& info) {
  const Tick interval = keyframe_interval(info);
  Driver& driver = session.driver();
  while (!session.stopped()) {
    const Tick now = session.ticks();
    const Tick end =
        std::min({until, now + most_ticks_sent_ahead, now - now % interval + interval});
    std::vector<std::vector<Action>> ticks;
    for (std::vector<Action> actions;
         now + std::ssize(ticks) < end && source.act(now, driver.run(), driver.events(), actions);)
      ticks.push_back(std::exchange(actions, {}));
    if (ticks.empty()) return;
    for (std::size_t i = 0; i < ticks.size() && driver.foresee(ticks[i]);) ++i;
    for (std::size_t i = 0; i < ticks.size() && !session.stopped(); ++i) session.step(ticks[i]);
  }
}

}  // namespace

void Trace::add(const Driver& driver) {
  const auto hash = driver.hash();
  hashes.push_back(hash ? std::optional(static_cast<std::int64_t>(*hash)) : std::nullopt);
  Eventful tick{driver.ticks() - 1, driver.events().rejected(), {}};
  std::ranges::copy_if(driver.events().list(), std::back_inserter(tick.loot), &Event::loot);
  if (!tick.rejected.empty() || !tick.loot.empty()) eventful.push_back(std::move(tick));
}

Tick Trace::telling_ticks() const {
  return std::max(std::ssize(eventful),
                  std::ssize(hashes) - std::ranges::count(hashes, std::optional<std::int64_t>()));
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
  play_ahead(session, actor, Session::no_limit, game.info());
  return trace;
}

Replaying::Replaying(const PlayedRun& played, bool thorough, Checks& checks, bool with_rejections)
    : session(played.game.rules(), traced_if(thorough, played.start)),
      script(played.script),
      thorough_(thorough),
      info_(played.game.info()),
      checks_(checks),
      comparison_(leniency_between(played.game.info(), played.game.info())) {
  session.watch([this, &played, with_rejections](const Step& step) {
    TickOutcome first = played.trace.at(step.tick);
    if (!with_rejections) first.rejected = {};
    comparison_.compare_ticks(step.tick, first, outcome_of(session.driver()));
    if (comparison_.first_tick()) session.stop();
  });
}

Replaying& Replaying::working_ahead() {
  works_ahead_ = !thorough_;
  return *this;
}

void Replaying::play(ScriptActor& source, Tick until) {
  works_ahead_ ? play_ahead(session, source, until, info_) : session.play(source, until);
}

std::optional<Violation> Replaying::finish(ScriptActor& source, std::string_view how) {
  play(source, Session::no_limit);
  record(checks_, comparison_);
  if (!comparison_.first_tick()) return std::nullopt;
  Violation finding{"", fmt::format("{}, {}", how, comparison_.first_in_words()),
                    *comparison_.first_tick()};
  if (thorough_)
    finding.notes = Object{{"state", session.driver().save()},
                           {"only_the_state", comparison_.first_is_of_the_state()},
                           {"draws", traced_draws(session.driver().events())}};
  return finding;
}

void explain_difference(const PlayedRun& played, Violation& finding) {
  const Value other = std::exchange(finding.notes, {});
  const Comparison comparison(leniency_between(played.game.info(), played.game.info()));
  const bool needs_a_field = other["only_the_state"].flag() && !other["state"].is_null();
  std::vector<std::string> fields;
  std::string draw;
  for (int left = needs_a_field ? most_plays_for_chance : 1; left > 0 && fields.empty(); --left) {
    Session session(played.game.rules(), traced_if(true, played.start));
    ScriptActor script(played.script);
    session.play(script, finding.tick + 1);
    fields = comparison.state_differences(session.driver().save(), other["state"]);
    draw = first_differing_draw(traced_draws(session.driver().events()), other["draws"].list());
  }
  if (!fields.empty())
    finding.detail +=
        fmt::format("; in the state, {}",
                    join(std::span(fields).first(std::min<std::size_t>(fields.size(), 3)), "; "));
  if (!draw.empty()) finding.notes.set("draw", draw);
}

}  // namespace cairn
