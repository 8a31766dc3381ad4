#include "recorder/driver.hpp"

#include "recorder/heartbeat.hpp"
#include "sim/core/error.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/goods_json.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {

Driver::Driver(const Game& game, const Start& start, Detail detail) : events_(detail) {
  check_seed(game.info(), start.seed);
  if (start.rules > game.info().rules) {
    fail("too new: the run has version {} of the rules of {}, and this build knows up to {}",
         start.rules, quote(game.info().game), game.info().rules);
  }
  run_ = in_game(
      0, [&] { return game.start(start); }, Activity::starting);
  distant_ = dynamic_cast<DistantRun*>(run_.get());
}

void Driver::guard_step(const auto& play) {
  events_.clear();
  try {
    in_game(ticks_++, play);
  } catch (const MalformedGoods&) {
    throw;
  } catch (const Error& error) {
    throw SimFailure(error.what());  // No action is bad input: the sim must reject, not throw.
  }
}

void Driver::step(std::span<const Action> actions) {
  guard_step([&] { run_->step(actions, events_); });
}

void Driver::step(const std::function<void(Run&, Events&)>& play) {
  guard_step([&] { play(*run_, events_); });
}

void Driver::restart(const Game& game, const Start& start) try {
  const auto begin_again = [&] {
    if (distant_ != nullptr) return distant_->restart(start, events_);
    run_.reset();
    run_ = game.start(start);
    run_->tell_of_the_restart(events_);
  };
  in_game(last_tick(), begin_again, Activity::starting);
} catch (const Error& error) {
  throw SimFailure(fmt::format("after a restart, {}", error.what()));
}

void Driver::restore(const Value& state, Tick ticks) {
  ticks_ = ticks;
  in_game(
      last_tick(), [&] { run_->load(state); }, Activity::starting);
}

void Driver::go_back(const Game& game, const Start& start, const Value& state, Tick ticks) {
  if (distant_ != nullptr && distant_->keeps_snapshots() && state.find(kept_slot) != nullptr) {
    distant_->foresee_going_back();
  } else {
    const auto* distant = dynamic_cast<const DistantGame*>(&game);
    run_ = in_game(
        0, [&] { return distant != nullptr ? distant->start_to_load(start) : game.start(start); },
        Activity::starting);
    distant_ = dynamic_cast<DistantRun*>(run_.get());
  }
  events_ = Events(events_.detail());
  restore(state, ticks);
}

Value Driver::snapshot(const Value& saved, int slot) {
  if (distant_ != nullptr && distant_->keeps_snapshots())
    return in_game(last_tick(), [&] { return distant_->keep(slot); });
  return distant_ == nullptr || distant_->unsaved().empty() ? saved : Value();
}

std::optional<std::uint64_t> Driver::hash() const {
  return in_game(last_tick(), [&] { return run_->hash(); });
}

Value Driver::save() const {
  return in_game(last_tick(), [&] { return run_->save(); });
}

void Driver::foresee_save() {
  if (distant_ != nullptr) distant_->foresee_save();
}

void Driver::save_over(Value& earlier) const {
  if (distant_ != nullptr) return in_game(last_tick(), [&] { distant_->save_over(earlier); });
  earlier = save();
}

Value Driver::observe(std::uint32_t player) const {
  return in_game(last_tick(), [&] { return run_->observe(player); });
}

Holdings Driver::holdings() const {
  return in_game(last_tick(), [&] { return run_->holdings(); });
}

std::optional<Holdings> Driver::changed_holdings() {
  return in_game(last_tick(), [&] { return run_->changed_holdings(); });
}

std::string Driver::keyframe() const {
  const Value state = save();
  std::string json = state.is_null() ? "" : to_json(state);
  return json.size() <= limits::keyframe_bytes ? json : "";
}

void Driver::answer(TickRecord& tick, const Header& header) const {
  tick.answered = true;
  tick.rejected = events_.rejected();
  tick.loot.clear();
  for (const Event& event : events_.list()) {
    if (event.loot) tick.loot.push_back(event);
  }
  const auto full_hash = hash();
  const bool key_tick = ticks_ % keyframe_interval(header.info) == 0;
  tick.check = full_hash ? std::optional(check_byte(*full_hash, has_mixed_checks(header.info)))
                         : std::nullopt;
  tick.hash = key_tick ? full_hash : std::nullopt;
  tick.keyframe = key_tick ? keyframe() : "";
}

}  // namespace cairn
