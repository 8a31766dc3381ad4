#include "harness/checks/lockstep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/compare/causes.hpp"
#include "harness/compare/state_shape.hpp"
#include "harness/report/describe.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

Parting parting_by(std::string cause, std::string detail, const Lines& lines = {}) {
  Value notes = Object{};
  for (const Line& line : lines) {
    List texts = notes[line.label].list();
    texts.emplace_back(line.text);
    notes.set(line.label, std::move(texts));
  }
  return {{std::string(against_property), std::move(detail), 0, std::move(notes)},
          std::move(cause)};
}

std::string what_differs(const LootChange& change) {
  if (!change.fields.empty()) return field_of(change.left->kind + '.' + change.first_path);
  return change.left ? change.left->kind : change.right->kind;
}

}  // namespace

void LockstepTally::add(const LockstepTally& more) {
  ticks += more.ticks;
  for (const auto& [cause, times] : more.set_aside) set_aside[cause] += times;
}

Lockstep::Lockstep(const OtherBuild& other, const LoadedGame& game, const Start& start,
                   Session& ours)
    : other_(other), game_(game), start_(start), ours_(ours), comparison_(other.leniency()) {
  try {
    Problems problems;
    rules_ = other.kit().load(other.pack_beside(game.pack()), problems);
    theirs_.emplace(
        *rules_, Start{start.seed, start.setup, start.rules, false, comparison_.compares_state()});
  } catch (const Error& error) {
    leave(fmt::format("the other build refused to start a run: {}", error.what()),
          "give a --data and --set that both take");
  } catch (const SimFailure& failure) {
    leave(fmt::format("the other build crashed as a run started: {}", failure.what()),
          "give a --data and --set that both take");
  }
}

bool Lockstep::foresee(std::vector<Action> actions) {
  other_.translation().apply(actions);
  return theirs_ && theirs_->driver().foresee(actions);
}

void Lockstep::step(Session& theirs, std::span<const Action> actions) const {
  std::vector<Action> own(actions.begin(), actions.end());
  other_.translation().apply(own);
  theirs.step(own);
}

void Lockstep::follow(const Step& played) {
  if (!theirs_ || parting_) return;
  try {
    step(*theirs_, played.actions);
    const auto outcome = [&](const Driver& driver) {
      return comparison_.compares_state()
                 ? outcome_of(driver)
                 : TickOutcome{driver.events().rejected(), driver.events().list()};
    };
    comparison_.compare_ticks(played.tick, outcome(theirs_->driver()), outcome(ours_.driver()));
    ++tally_.ticks;
    if (!comparison_.first_tick()) return;
    parting_ = parting_at(played);
  } catch (const SimFailure& failure) {
    parting_ = parting_by("crash", fmt::format("only the other build crashes: {}", failure.what()));
    theirs_.reset();
  }
  is_explained_ = !theirs_ || comparison_.loot_change() || !comparison_.rejection_changes().empty();
  if (!is_explained_ && !may_work_ahead()) {
    parting_ = parting_of_states(theirs_->driver().save(), ours_.driver().save());
    is_explained_ = true;
  }
  parting_->violation.tick = played.tick;
  for (const std::string& allowed : other_.terms().allowed) {
    if (parting_->cause == unlike_hashes || !covers(allowed, parting_->cause)) continue;
    ++tally_.set_aside[allowed];
    parting_.reset();
    return catch_up();
  }
}

Parting Lockstep::parting_at(const Step& played) const {
  Lines lines;
  for (const RejectionChange& change : comparison_.rejection_changes())
    lines.push_back(
        {"rejected", fmt::format("{}, by {} build alone{}",
                                 describe(played.actions[change.place], game_.info().verbs),
                                 change.rejected_by == Side::left ? "the other" : "this",
                                 change.reason.empty() ? "" : ": " + change.reason)});
  const auto& loot = comparison_.loot_change();
  if (loot) add_lines(lines, *loot, "other", "this");
  const std::string detail =
      fmt::format("the other build has other {}", loot ? "loot" : "rejections");
  if (!comparison_.rejection_changes().empty()) {
    const Action& action = played.actions[comparison_.rejection_changes().front().place];
    return parting_by(cause_of("rejection", {game_.info().verbs[action.verb].name}), detail, lines);
  }
  return loot ? parting_by(with_verbs(what_differs(*loot), played.actions), detail, lines)
              : Parting();
}

// In real time, most actions of a tick have nothing to do with what happens in it.
std::string Lockstep::with_verbs(std::string_view what, std::span<const Action> actions) const {
  std::set<std::string> verbs;
  for (std::uint32_t place = 0; place < actions.size() && game_.info().tick_ns == 0; ++place) {
    if (!std::ranges::binary_search(ours_.driver().events().rejected(), place))
      verbs.insert(game_.info().verbs[actions[place].verb].name);
  }
  return cause_of(what, verbs);
}

Parting Lockstep::parting_of_states(const Value& theirs, const Value& ours) const {
  const std::string unlike(unlike_hashes);
  const std::string detail = "the other build has other state";
  if (theirs.is_null() || ours.is_null())
    return ours_.ticks() == 1
               ? parting_by(unlike,
                            "the hashes differ from the first tick on, and a build cannot save")
               : parting_by("state", detail,
                            Lines(1, {"note", "if only its shape has changed, add --loot-only"}));
  const std::vector<std::string> left_out = comparison_.fields_left_out_of_state();
  const std::vector<Difference> found = differences(theirs, ours, {left_out, 1});
  if (found.empty()) return parting_by(unlike, "the two hash equal states differently");
  if (const auto field = changed_shape(theirs, ours, left_out))
    return parting_by(unlike, "the states' fields differ: " + quote(*field));
  Lines lines{{"state", "other != this"}};
  add_lines(lines, "differs", comparison_.state_differences(theirs, ours));
  return parting_by(field_of("state." + found.front().path), detail, lines);
}

void Lockstep::explain(const Script& script) {
  if (std::exchange(is_explained_, true)) return;
  const Tick tick = parting_->violation.tick;
  const auto state_in = [&](const Game& rules, const Script& own) {
    Session again(rules, start_);
    ScriptActor actor(own);
    again.play(actor, tick + 1);
    return again.driver().save();
  };
  parting_ = parting_of_states(state_in(*rules_, other_.version_of({{}, start_, script}).script),
                               state_in(game_.rules(), script));
  parting_->violation.tick = tick;
}

// The other build goes on from this one's state.
void Lockstep::catch_up() {
  comparison_ = Comparison(other_.leniency());
  try {
    const Value ours = ours_.driver().save();
    const Value theirs = theirs_ ? theirs_->driver().save() : Value();
    const bool can_be_loaded = !ours.is_null() && (ours_.driver().distant() == nullptr ||
                                                   ours_.driver().distant()->unsaved().empty());
    if (can_be_loaded && !theirs.is_null() && have_one_layout(theirs, ours))
      return go_back({ours, ours_.stock()}, ours_.ticks());
  } catch (const Error&) {
    theirs_.reset();
  } catch (const SimFailure&) {
    theirs_.reset();
  }
  leave("some runs were compared only up to a difference that is allowed",
        "the other build goes on from there only if it can load this one's state");
}

void Lockstep::leave(std::string reason, std::string remedy) {
  theirs_.reset();
  left_behind_ = {"against_throughout", std::move(reason), std::move(remedy)};
}

std::optional<Lockstep::Checkpoint> Lockstep::checkpoint(int slot) {
  if (!theirs_) return Checkpoint();
  Value snapshot = theirs_->driver().snapshot(theirs_->driver().save(), slot);
  return snapshot.is_null() ? std::nullopt
                            : std::optional(Checkpoint{std::move(snapshot), theirs_->stock()});
}

void Lockstep::go_back(const Checkpoint& point, Tick ticks) {
  comparison_ = Comparison(other_.leniency());
  parting_.reset();
  is_explained_ = true;
  if (point.snapshot.is_null()) return theirs_.reset();
  if (!theirs_) theirs_.emplace(*rules_, start_);
  theirs_->go_back(point.snapshot, ticks, theirs_->stock() ? point.stock : std::nullopt);
}

void Lockstep::add_to(Checks& checks) const {
  if (tally_.ticks > 0 || !left_behind_) record_held(checks, against_property, tally_.ticks);
  if (parting_) record_failure(checks, against_property, "the other build differs");
  record_held(checks, "against_throughout", tally_.ticks);
  if (left_behind_) record_skip(checks, *left_behind_);
  for (const Skip& skip : comparison_.skipped())
    record_skip(checks, {skip.check, "against the other build, " + skip.reason, skip.remedy});
}

}  // namespace cairn
