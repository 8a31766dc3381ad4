#include "harness/replay/comparison.hpp"

#include <fmt/core.h>

#include "harness/replay/describe.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

constexpr std::size_t rejections_named = 5;

std::string reason_for(const Events& events, std::uint32_t place) {
  for (const Event& event : events.list()) {
    if (event.kind == "reject" && event.fields["index"].integer() == place)
      return ": " + event.fields["reason"].text();
  }
  return "";
}

}  // namespace

RecordComparison::RecordComparison(const Playback& playback, const Subject& subject)
    : playback_(playback),
      info_(subject.info()),
      foreign_(why_state_is_foreign(playback.log().header(), subject)) {}

void RecordComparison::compare(const TickRecord& tick) {
  if (!tick.answered) return;
  if (playback_.driver().events().rejected() != tick.rejected) compare_rejections(tick);
  if (!foreign_.empty()) return;
  if (!state_change_tick) compare_state(tick);
  if (!tick.keyframe.empty() && !keyframe_change) compare_keyframe(tick);
}

void RecordComparison::compare_state(const TickRecord& tick) {
  if (!tick.check && !tick.hash) {
    ++unhashed_ticks_;
  } else if (const auto hash = playback_.driver().hash(); !hash) {
    foreign_ = "the game gives no hashes";
  } else if ((tick.check && tick.check != static_cast<std::uint8_t>(*hash)) ||
             (tick.hash && tick.hash != hash)) {
    state_change_tick = tick.tick;
  }
}

void RecordComparison::compare_keyframe(const TickRecord& tick) {
  // Random ids may be anywhere in a snapshot, so there it can explain a difference but prove none.
  if (!info_.opaque.empty() && !state_change_tick) return;
  const std::string replayed = playback_.driver().keyframe();
  if (replayed.empty() || replayed == tick.keyframe) return;
  const std::string origin =
      fmt::format("{}: the keyframe of tick {}", playback_.log().name(), tick.tick);
  auto fields =
      state_differences(parse_json(tick.keyframe, origin), parse_json(replayed, "snapshot"), info_);
  if (fields.empty()) return;
  keyframe_change = {tick.tick, std::move(fields)};
  if (!state_change_tick) state_change_tick = tick.tick;
}

void RecordComparison::compare_rejections(const TickRecord& tick) {
  const Events& events = playback_.driver().events();
  for (const std::uint32_t place : events.rejected()) {
    if (std::binary_search(tick.rejected.begin(), tick.rejected.end(), place)) continue;
    ++newly_rejected;
    if (first_newly_rejected.size() == rejections_named) continue;
    first_newly_rejected.push_back(fmt::format("tick {}: {}{}", tick.tick,
                                               describe(playback_.actions()[place], info_.verbs),
                                               reason_for(events, place)));
  }
}

std::optional<Tick> RecordComparison::first_tick() const {
  if (!playback_.first_loot_change()) return state_change_tick;
  return std::min(playback_.loot_change_tick(),
                  state_change_tick.value_or(playback_.loot_change_tick()));
}

std::string RecordComparison::why_state_was_skipped() const {
  if (!foreign_.empty() || unhashed_ticks_ == 0) return foreign_;
  return fmt::format("the log holds no hash for {} of its ticks", unhashed_ticks_);
}

}  // namespace cairn
