// The planners that know nothing of a game but its declaration.
#include "harness/extras.hpp"
#include "harness/fuzz/plan.hpp"
#include "harness/fuzz/raw_actions.hpp"
#include "sim/core/find.hpp"

namespace cairn {
namespace {

constexpr std::uint32_t most_players = 4;

std::uint32_t verbs_of(const GameInfo& info) {
  return static_cast<std::uint32_t>(info.verbs.size());
}

// A game that cannot be hosted is taken to have one player, until others are heard of.
std::uint32_t join_players(Performance& performance, std::uint32_t count) {
  const GameInfo& info = performance.subject().info();
  const Verb* join = info.hosting ? find_by(info.verbs, &Verb::name, info.hosting->join) : nullptr;
  if (join == nullptr) return 1;
  for (std::uint32_t player = 1; player <= count; ++player)
    performance.add({player, static_cast<std::uint32_t>(join - info.verbs.data())});
  return count;
}

// One kind of intent for each verb, and as many again for following the game's own suggestions.
class MixedPlanner final : public Planner {
 public:
  std::uint32_t intent_kinds(const GameInfo& info) const override { return 2 * verbs_of(info) + 2; }

  void perform(const Plan& plan, Performance& performance) const override {
    const Kit& kit = performance.subject().kit();
    const auto wanted = static_cast<std::uint32_t>(1 + plan.seed % most_players);
    const std::unique_ptr<Actor> bots =
        kit.bots ? kit.bots(plan.seed, static_cast<int>(wanted)) : nullptr;
    std::uint32_t players = bots ? 1 : join_players(performance, wanted);
    if (bots) follow(*bots, performance, 1, players);
    const std::uint32_t verbs = verbs_of(performance.subject().info());
    for (const Intent& intent : plan.intents) {
      Whim whim(intent.whim);
      const std::uint32_t player =
          whim.one_in(16) ? intent.who % (most_players + 2) : 1 + intent.who % players;
      if (intent.kind == 2 * verbs) {
        add_echo(performance, player, whim);
      } else if (intent.kind >= verbs && intent.kind < 2 * verbs && bots) {
        follow(*bots, performance, whim.between(1, 40), players);
      } else if (intent.kind < 2 * verbs) {
        performance.add(raw_action(performance, intent.kind % verbs, player, whim));
      }
      if (!performance.wait(intent.kind > 2 * verbs ? whim.between(1, 30) : whim.below(3))) return;
    }
    performance.tick();
  }

 private:
  static void follow(Actor& bots, Performance& performance, int ticks, std::uint32_t& players) {
    const Driver& driver = performance.driver();
    for (; ticks > 0 && !performance.over(); --ticks) {
      if (!bots.act(driver.ticks(), driver.run(), driver.events(), performance.queued())) return;
      for (const Action& action : performance.queued())
        players = std::max(players, std::min(action.player, most_players));
      performance.tick();
    }
  }
};

class UniformPlanner final : public Planner {
 public:
  std::uint32_t intent_kinds(const GameInfo& /*info*/) const override { return 1; }

  void perform(const Plan& plan, Performance& performance) const override {
    const GameInfo& info = performance.subject().info();
    const auto players = static_cast<int>(join_players(performance, most_players));
    Whim whim(~plan.seed);
    for (std::size_t tick = 0; tick <= 16 * plan.intents.size() && performance.tick(); ++tick) {
      for (int count = whim.below(3); count > 0; --count) {
        const auto verb = static_cast<std::uint32_t>(whim.below(static_cast<int>(verbs_of(info))));
        const auto player = static_cast<std::uint32_t>(whim.between(1, players));
        performance.add(uniform_action(info, verb, player, whim));
      }
    }
  }
};

}  // namespace

const Planner& planner_for(const Kit& kit) {
  static const MixedPlanner mixed;
  return extras_of(kit).planner != nullptr ? *extras_of(kit).planner : mixed;
}

const Planner& uniform_planner() {
  static const UniformPlanner uniform;
  return uniform;
}

}  // namespace cairn
