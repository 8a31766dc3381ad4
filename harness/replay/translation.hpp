// Matches a log's verbs and arguments to today's by name, so that a game may add and reorder them.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

class Translation {
 public:
  Translation(const std::vector<Verb>& recorded, const std::vector<Verb>& current);

  // Good until the next call. Throws Error for a verb or an argument that is gone.
  std::span<const Action> apply(std::span<const Action> actions);

 private:
  const std::vector<Verb>& recorded_;
  const std::vector<Verb>& current_;
  bool same_;
  std::vector<Action> translated_;
};

}  // namespace cairn
