#include "recorder/recording.hpp"

namespace cairn {

const TickRecord& Recording::step(std::span<const Action> actions) {
  tick_.tick = driver_.ticks();
  tick_.actions.assign(actions.begin(), actions.end());
  driver_.step(actions);
  driver_.answer(tick_);
  writer_.append(tick_);
  return tick_;
}

void Recording::finish(std::string reason) {
  if (reason.empty()) reason = driver_.run().finished() ? stop::finished : stop::stopped;
  writer_.set_last_state(driver_.hash(), driver_.keyframe());
  writer_.finish(std::move(reason));
}

void Recording::finish_before_crash(std::span<const Action> actions) {
  writer_.write_ahead({driver_.ticks(), {actions.begin(), actions.end()}});
  writer_.finish(stop::crashed);
}

}  // namespace cairn
