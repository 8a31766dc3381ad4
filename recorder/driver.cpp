#include "recorder/driver.hpp"

#include "recorder/pulse.hpp"
#include "sim/core/error.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {

thread_local Pulse* current_pulse = nullptr;

Driver::Driver(const Game& game, const Start& start, Detail detail)
    : keyframe_interval_(keyframe_interval(game.info())), events_(detail) {
  check_seed(game.info(), start.seed);
  if (start.rules > game.info().rules) {
    fail("too new: the run has version {} of the rules of {}, and this build knows up to {}",
         start.rules, quote(game.info().game), game.info().rules);
  }
  const InSim working(0);
  run_ = game.start(start);
}

void Driver::step(std::span<const Action> actions) {
  const InSim working(ticks_++);
  events_.clear();
  try {
    run_->step(actions, events_);
  } catch (const Error& error) {
    throw SimFailure(error.what());  // No action is bad input: the sim must reject, not throw.
  }
}

void Driver::restore(const Value& state, Tick ticks) {
  ticks_ = ticks;
  const InSim working(last_tick());
  run_->load(state);
}

std::optional<std::uint64_t> Driver::hash() const {
  const InSim working(last_tick());
  return run_->hash();
}

Value Driver::save() const {
  const InSim working(last_tick());
  return run_->save();
}

Value Driver::observe(std::uint32_t player) const {
  const InSim working(last_tick());
  return run_->observe(player);
}

std::string Driver::keyframe() const {
  const Value state = save();
  std::string json = state.is_null() ? "" : to_json(state);
  return json.size() <= limits::keyframe_bytes ? json : "";
}

void Driver::answer(TickRecord& tick) const {
  tick.answered = true;
  tick.rejected = events_.rejected();
  tick.loot.clear();
  for (const Event& event : events_.list()) {
    if (event.loot) tick.loot.push_back(event);
  }
  const auto full_hash = hash();
  const bool key_tick = ticks_ % keyframe_interval_ == 0;
  tick.check = full_hash ? std::optional(static_cast<std::uint8_t>(*full_hash)) : std::nullopt;
  tick.hash = key_tick ? full_hash : std::nullopt;
  tick.keyframe = key_tick ? keyframe() : "";
}

}  // namespace cairn
