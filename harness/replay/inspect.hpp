// What one tick or one item of a log was, found by playing it.
#pragma once

#include "harness/replay/playback.hpp"
#include "harness/replay/stories.hpp"
#include "harness/run/loaded_game.hpp"

namespace cairn {

struct StateAtTick {
  Value state;
  std::optional<Tick> keyframe;  // That it was played from.
};

// Throws Error if there is no such tick, or the game cannot save.
StateAtTick state_at(Playback& playback, const std::string& path, const LoadedGame& game,
                     Tick tick);
// The id may be a server's own, in a log that was imported. Throws Error if there is no such item.
Stories stories_of(Playback& playback, const std::string& path, const LoadedGame& game,
                   const std::string& id);

}  // namespace cairn
