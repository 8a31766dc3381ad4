#include "harness/replay/playback.hpp"

#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

Driver start_run(const LogReader& log, const Subject& subject, Detail detail) {
  try {
    return {subject.game(), log.header().start(), detail};
  } catch (const Error& error) {
    fail("{}: {}", log.name(), error.what());
  }
}

}  // namespace

Playback::Playback(LogReader& log, const Subject& subject, Detail detail)
    : log_(log),
      translation_(log.header().info.verbs, subject.info().verbs),
      driver_(start_run(log, subject, detail)) {}

const TickRecord* Playback::next() {
  const TickRecord* tick = log_.next();
  if (tick == nullptr) return nullptr;
  try {
    if (works_ahead_)
      log_.look_ahead(
          [&](std::vector<Action>& coming) { return driver_.foresee(translation_.apply(coming)); });
    actions_ = translation_.apply(tick->actions);
  } catch (const Error& error) {
    fail("{}: from tick {}: {}", log_.name(), tick->tick, error.what());
  }
  driver_.step(actions_);
  const std::vector<Event>& events = driver_.events().list();
  if (!loot_change_ && tick->answered && !(tick->loot.empty() && events.empty())) {
    loot_change_ = find_loot_change(tick->loot, events, log_.header().info);
    loot_change_tick_ = tick->tick;
  }
  return tick;
}

void Playback::seek(Tick keyframe_tick) {
  const TickRecord* tick = log_.next();
  while (tick != nullptr && tick->tick < keyframe_tick) tick = log_.next();
  try {
    if (tick == nullptr) fail("the log has changed while it was read");
    driver_.restore(parse_json(tick->keyframe, "snapshot"), keyframe_tick + 1);
    if (driver_.hash() && tick->hash != driver_.hash())
      fail("it does not have the hash that was recorded with it");
  } catch (const Error& error) {
    fail("{}: the keyframe of tick {}: {}", log_.name(), keyframe_tick, error.what());
  }
}

Value Playback::state_after(Tick tick) {
  while (driver_.ticks() <= tick) {
    if (next() != nullptr) continue;
    fail("{}: there is no tick {}: it holds {}, counted from 0", log_.name(), tick,
         counted(log_.ticks_read(), "tick"));
  }
  return driver_.save();
}

std::string why_state_is_foreign(const Header& header, const Subject& subject) {
  if (header.pack != subject.pack()) return "the pack is not the recorded one";
  if (header.info.state_schema != subject.info().state_schema)
    return "the state's fields have changed since the recording";
  if (header.info.hash_scheme != subject.info().hash_scheme)
    return "the hash scheme has changed since the recording";
  return "";
}

std::optional<Tick> last_keyframe(const std::string& path, Tick latest) {
  std::optional<Tick> found;
  LogReader log(path);
  for (const TickRecord* tick = log.next(); tick != nullptr && tick->tick <= latest;
       tick = log.next()) {
    if (!tick->keyframe.empty() && tick->hash) found = tick->tick;
  }
  return found;
}

}  // namespace cairn
