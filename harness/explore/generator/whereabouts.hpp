// Which goods an action should name. It learns the kinds that each argument takes, and from which
// sorts of holder: a keg of the player's own house, or whatever lies on the ground.
#pragma once

#include "harness/explore/executor.hpp"

namespace cairn::explore {

class Whereabouts {
 public:
  // Each stands for a sort of holder, and whether it is the player's own.
  using Places = boost::container::small_vector<Feature, 4>;
  struct Thing {
    Value id;
    std::array<Feature, 2> choices{};  // Its kind and its place, as sources of that argument.
  };

  Whereabouts(const Executor& executor, Rates& rates) : executor_(executor), rates_(rates) {}

  // Of the goods whose kind has that feature. What nobody has is in a place of its own.
  Places places_of(Feature kind, std::uint32_t player);
  void learn(std::uint32_t verb, const Places& places, bool accepted);
  // How much likelier than usual the verb is to be accepted with that kind.
  double fit_of(std::uint32_t verb, Feature kind, std::uint32_t player);

  std::optional<Thing> thing_for(Feature argument, std::uint32_t player, FuzzRandom& random);
  // All or some of a lot of the kind that the action names.
  std::optional<Value> amount_for(const Action& action, FuzzRandom& random);

 private:
  struct Placed {
    Value id;
    std::uint64_t count;
    Feature kind;
    Feature place;
    bool is_own;
  };

  const std::vector<Placed>& lots_for(std::uint32_t player);

  const Executor& executor_;
  Rates& rates_;
  std::pair<std::int64_t, Tick> listed_at_{-1, 0};     // In the executor's steps and ticks.
  std::map<std::uint32_t, std::vector<Placed>> lots_;  // By player.
};

}  // namespace cairn::explore
