// The planners that know nothing of a game but its declaration.
#include "harness/kit/planner.hpp"
#include "sim/core/find.hpp"

#include "harness/fuzz/planned_runs.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {
namespace {

constexpr std::size_t usual_troupe = 4;  // At most.
constexpr std::size_t largest_troupe = 64;

using Troupe = std::vector<std::uint32_t>;

// Those who play in one run. Of a large cast, that may be the first few, any few, or a crowd.
Troupe troupe_of(const Cast& cast, Seed seed) {
  const std::size_t all = cast.players.size();
  const Seed manner = all > usual_troupe ? seed / usual_troupe % 3 : 0;
  const std::size_t size = manner == 2 ? largest_troupe : 1 + seed % usual_troupe;
  const std::size_t first = manner == 0 ? 0 : (seed >> 8U) % all;
  Troupe troupe;
  for (std::size_t i = 0; i < std::min(size, all); ++i)
    troupe.push_back(cast.players[(first + i) % all]);
  return troupe;
}

// False for a game that cannot be hosted.
bool join_players(PlannedRun& planned, const Troupe& troupe) {
  const GameInfo& info = planned.info();
  const Verb* join = info.hosting ? find_by(info.verbs, &Verb::name, info.hosting->join) : nullptr;
  if (join == nullptr) return false;
  for (const std::uint32_t player : troupe)
    planned.add({player, static_cast<std::uint32_t>(join - info.verbs.data())});
  return true;
}

// In the worlds of the game's own planner, if it has one.
class PlainPlanner : public Planner {
 public:
  PlainPlanner(const LoadedGame& game, Cast cast)
      : cast_(std::move(cast)), own_(game.kit().planner) {}

  std::vector<std::uint32_t> knob_limits() const override {
    return own_ != nullptr ? own_->knob_limits() : Planner::knob_limits();
  }
  Files make_pack(const WorldPlan& world) const override { return own_->make_pack(world); }
  Value make_setup(const Game& game, Seed seed) const override {
    return own_ != nullptr ? own_->make_setup(game, seed) : Object{};
  }

 protected:
  Cast cast_;

 private:
  const Planner* own_;
};

// One kind of intent for each verb, and as many again for following the game's own suggestions.
class MixedPlanner final : public PlainPlanner {
 public:
  MixedPlanner(const LoadedGame& game, const Cast& cast, bool with_bots)
      : PlainPlanner(game, cast), game_(game), with_bots_(with_bots) {}
  std::uint32_t intent_kinds(const GameInfo& info) const override {
    return 2 * own_verbs(info) + 2;
  }

  void perform(const Plan& plan, PlannedRun& planned) const override {
    Troupe players = troupe_of(cast_, plan.seed);
    const std::unique_ptr<Actor> bots =
        with_bots_ ? game_.bots(plan.seed, static_cast<int>(1 + plan.seed % usual_troupe))
                   : nullptr;
    if (bots) {
      players = {cast_.leader()};
      follow(*bots, planned, 1, players);
    } else {
      join_players(planned, players);
    }
    Troupe everyone = cast_.everyone();
    std::ranges::sort(everyone);
    const std::uint32_t verbs = own_verbs(planned.info());
    for (const Intent& intent : plan.intents) {
      FuzzRandom random(intent.seed);
      const Troupe& among = random.one_in(16) ? everyone : players;
      const std::uint32_t player = among[intent.who % among.size()];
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
  static void follow(Actor& bots, PlannedRun& planned, int ticks, Troupe& players) {
    for (; ticks > 0 && !planned.over(); --ticks) {
      if (!bots.act(planned.ticks(), planned.run(), planned.last_events(), planned.queued()))
        return;
      for (const Action& action : planned.queued()) {
        if (action.player != 0 && !contains(players, action.player))
          players.push_back(action.player);
      }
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
    const Troupe players =
        join_players(planned, cast_.players) ? cast_.players : Troupe{cast_.leader()};
    FuzzRandom random(~plan.seed);
    for (std::size_t tick = 0; tick <= 16 * plan.intents.size() && planned.tick(); ++tick) {
      for (int count = random.below(3); count > 0; --count) {
        const auto verb =
            static_cast<std::uint32_t>(random.below(static_cast<int>(own_verbs(info))));
        const std::uint32_t player = random.pick(players);
        planned.add(uniform_action(info, verb, player, random));
      }
    }
  }
};

}  // namespace

std::shared_ptr<const Planner> planner_for(const LoadedGame& game, const Cast& cast,
                                           bool with_bots) {
  if (game.kit().planner == nullptr || !with_bots)
    return std::make_shared<MixedPlanner>(game, cast, with_bots);
  return {std::shared_ptr<void>(), game.kit().planner};
}

std::shared_ptr<const Planner> uniform_planner(const LoadedGame& game, const Cast& cast) {
  return std::make_shared<UniformPlanner>(game, cast);
}

}  // namespace cairn
