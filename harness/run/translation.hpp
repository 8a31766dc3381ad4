// Actions of one build as those of another. Verbs and arguments are matched by name, so that a game
// may add and reorder them.
#pragma once

#include "sim/core/action.hpp"

namespace cairn {

class Translation {
 public:
  // Both must outlive it.
  Translation(const std::vector<Verb>& from, const std::vector<Verb>& to);

  // Throws Error for a verb or an argument that is gone.
  Action operator()(const Action& action) const;
  void apply(std::vector<Action>& actions) const;

 private:
  const std::vector<Verb>& from_;
  const std::vector<Verb>& to_;
  bool is_identity_;
};

}  // namespace cairn
