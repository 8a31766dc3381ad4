#include "harness/replay/inspect.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

// The last one up to that tick with a hash to vouch for it.
std::optional<Tick> last_keyframe(const std::string& path, Tick latest) {
  std::optional<Tick> found;
  LogReader log(path);
  for (const TickRecord* tick = log.next(); tick != nullptr && tick->tick <= latest;
       tick = log.next()) {
    if (!tick->keyframe.empty() && tick->hash) found = tick->tick;
  }
  return found;
}

// What an import has numbered that id as, or else the id as it is.
std::string as_numbered(const std::string& path, const std::string& id) {
  LogReader log(path);
  while (const TickRecord* tick = log.header().info.opaque.empty() ? nullptr : log.next()) {
    for (const Member& own : tick->own_ids.members()) {
      if (id_key(own.value) == id) return own.key;
    }
  }
  return id;
}

}  // namespace

StateAtTick state_at(Playback& playback, const std::string& path, const LoadedGame& game,
                     Tick tick) {
  // Without a schema, a keyframe may be of a state whose fields have since been renamed.
  const bool can_seek = can_reread(path) && !game.kit().automatic_save &&
                        !game.rules().edge().is_declared() && !game.info().state_schema.empty() &&
                        Comparison(leniency_for(playback.log().header(), game)).compares_state();
  const std::optional<Tick> keyframe = can_seek ? last_keyframe(path, tick) : std::nullopt;
  if (keyframe) playback.seek(*keyframe);
  Value state = playback.state_after(tick);
  if (state.is_null()) fail("the game {} cannot save its state", quote(game.info().game));
  return {std::move(state), keyframe};
}

Stories stories_of(Playback& playback, const std::string& path, const LoadedGame& game,
                   const std::string& id) {
  // With a # it is always the log's number.
  Stories stories(game, id.starts_with('#') ? id.substr(1)
                        : can_reread(path)  ? as_numbered(path, id)
                                            : id);
  playback.watch([&](const Step& step) { stories.hear(step.tick, step.events); });
  playback.play();
  if (stories.by_key().empty())
    fail("{}: no item {} appears in this run; `cairn events` lists those that do",
         playback.log().name(), quote(id));
  return stories;
}

}  // namespace cairn
