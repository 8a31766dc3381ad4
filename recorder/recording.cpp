#include "recorder/recording.hpp"

namespace cairn {

void Recording::add(std::span<const Action> actions, const Driver& driver) {
  tick_.tick = driver.ticks() - 1;
  tick_.actions.assign(actions.begin(), actions.end());
  driver.answer(tick_, header_);
  writer_.append(tick_);
}

void Recording::finish(const Driver& driver, std::string reason) {
  if (reason.empty()) reason = driver.run().finished() ? stop::finished : stop::stopped;
  writer_.set_last_state(driver.hash(), driver.keyframe());
  writer_.finish(std::move(reason));
}

void Recording::finish_before_crash(std::span<const Action> actions) {
  writer_.write_ahead({writer_.ticks(), {actions.begin(), actions.end()}});
  writer_.finish(stop::crashed);
}

}  // namespace cairn
