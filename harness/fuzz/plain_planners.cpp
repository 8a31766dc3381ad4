// The planners that know nothing of a game but its declaration.
#include "harness/kit/planner.hpp"
#include "sim/core/find.hpp"

#include "harness/fuzz/planned_runs.hpp"

namespace cairn {
namespace {

constexpr std::uint32_t most_players = 4;

std::uint32_t verbs_of(const GameInfo& info) {
  return static_cast<std::uint32_t>(info.verbs.size());
}

// A game that cannot be hosted is taken to have one player, until others are heard of.
std::uint32_t join_players(PlannedRun& planned, std::uint32_t count) {
  const GameInfo& info = planned.info();
  const Verb* join = info.hosting ? find_by(info.verbs, &Verb::name, info.hosting->join) : nullptr;
  if (join == nullptr) return 1;
  for (std::uint32_t player = 1; player <= count; ++player)
    planned.add({player, static_cast<std::uint32_t>(join - info.verbs.data())});
  return count;
}

// In the worlds of the game's own planner, if it has one.
class PlainPlanner : public Planner {
 public:
  explicit PlainPlanner(const LoadedGame& game) : own_(game.kit().planner) {}

  std::vector<std::uint32_t> knob_limits() const override {
    return own_ != nullptr ? own_->knob_limits() : Planner::knob_limits();
  }
  Files make_pack(const WorldPlan& world) const override { return own_->make_pack(world); }
  Value make_setup(const Game& game, Seed seed) const override {
    return own_ != nullptr ? own_->make_setup(game, seed) : Object{};
  }

 private:
  const Planner* own_;
};

// One kind of intent for each verb, and as many again for following the game's own suggestions.
class MixedPlanner final : public PlainPlanner {
 public:
  MixedPlanner(const LoadedGame& game, bool with_bots)
      : PlainPlanner(game), game_(game), with_bots_(with_bots) {}
  std::uint32_t intent_kinds(const GameInfo& info) const override { return 2 * verbs_of(info) + 2; }

  void perform(const Plan& plan, PlannedRun& planned) const override {
    const auto wanted = static_cast<std::uint32_t>(1 + plan.seed % most_players);
    const std::unique_ptr<Actor> bots =
        with_bots_ ? game_.bots(plan.seed, static_cast<int>(wanted)) : nullptr;
    std::uint32_t players = bots ? 1 : join_players(planned, wanted);
    if (bots) follow(*bots, planned, 1, players);
    const std::uint32_t verbs = verbs_of(planned.info());
    for (const Intent& intent : plan.intents) {
      FuzzRandom random(intent.seed);
      const std::uint32_t player = random.one_in(16) ? intent.who % (most_players + 2)
                                                     : 1 + intent.who % (bots ? players : wanted);
      if (intent.kind == 2 * verbs) {
        add_echo(planned, player, random);
      } else if (intent.kind >= verbs && intent.kind < 2 * verbs && bots) {
        follow(*bots, planned, random.between(1, 40), players);
      } else if (intent.kind < 2 * verbs) {
        planned.add(raw_action(planned, intent.kind % verbs, player, random));
      }
      if (!planned.wait(intent.kind > 2 * verbs ? random.between(1, 30) : random.below(3))) return;
    }
    planned.tick();
  }

 private:
  static void follow(Actor& bots, PlannedRun& planned, int ticks, std::uint32_t& players) {
    for (; ticks > 0 && !planned.over(); --ticks) {
      if (!bots.act(planned.ticks(), planned.run(), planned.last_events(), planned.queued()))
        return;
      for (const Action& action : planned.queued())
        players = std::max(players, std::min(action.player, most_players));
      planned.tick();
    }
  }

  const LoadedGame& game_;
  bool with_bots_;
};

class UniformPlanner final : public PlainPlanner {
 public:
  using PlainPlanner::PlainPlanner;
  std::uint32_t intent_kinds(const GameInfo& /*info*/) const override { return 1; }

  void perform(const Plan& plan, PlannedRun& planned) const override {
    const GameInfo& info = planned.info();
    const auto players = static_cast<int>(join_players(planned, most_players));
    FuzzRandom random(~plan.seed);
    for (std::size_t tick = 0; tick <= 16 * plan.intents.size() && planned.tick(); ++tick) {
      for (int count = random.below(3); count > 0; --count) {
        const auto verb =
            static_cast<std::uint32_t>(random.below(static_cast<int>(verbs_of(info))));
        const auto player = static_cast<std::uint32_t>(random.between(1, players));
        planned.add(uniform_action(info, verb, player, random));
      }
    }
  }
};

}  // namespace

std::shared_ptr<const Planner> planner_for(const LoadedGame& game, bool with_bots) {
  if (game.kit().planner == nullptr || !with_bots)
    return std::make_shared<MixedPlanner>(game, with_bots);
  return {std::shared_ptr<void>(), game.kit().planner};
}

std::shared_ptr<const Planner> uniform_planner(const LoadedGame& game) {
  return std::make_shared<UniformPlanner>(game);
}

}  // namespace cairn
