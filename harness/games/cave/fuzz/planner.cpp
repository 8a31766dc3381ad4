#include "harness/games/cave/fuzz/planner.hpp"

#include "harness/fuzz/raw_actions.hpp"
#include "harness/games/cave/fuzz/arena.hpp"
#include "harness/games/cave/fuzz/guide.hpp"
#include "harness/games/cave/fuzz/intents.hpp"

namespace cairn::cave {
namespace {

void arrive(const Part& part) { part.troupe.join(); }

void idle(const Part& part) { part.troupe.performance().wait(part.whim.between(1, 80)); }

void roam(const Part& part) {
  const auto push = [&] {
    return part.whim.pick(
        {-full_direction, 0, full_direction, part.whim.between(-full_direction, full_direction)});
  };
  const int dx = push();
  part.troupe.act(part.player, Do::move, dx, push());
  idle(part);
}

// Anything at all, now and then from one who is out or has never joined. Few end the run.
void act_raw(const Part& part) {
  for (int count = part.whim.between(1, 4); count > 0; --count) {
    const auto verb =
        static_cast<std::uint32_t>(part.whim.below(static_cast<int>(game_info().verbs.size())));
    const auto stranger = part.whim.pick<std::uint32_t>({0, 1, 2, 3, 255, 256});
    part.troupe.performance().add(raw_action(
        part.troupe.performance(), verb,
        part.whim.one_in(4) ? stranger : static_cast<std::uint32_t>(part.player), part.whim));
  }
}

void echo(const Part& part) {
  add_echo(part.troupe.performance(), static_cast<std::uint32_t>(part.player), part.whim);
}

constexpr std::array scenes{loot_a_pile,
                            change_gear,
                            hunt,
                            roam,
                            act_raw,
                            duel,
                            race_for_a_pile,
                            arrive_laden,
                            use_an_item,
                            drop_and_retake,
                            lure,
                            head_for_the_exit,
                            die_on_the_exit,
                            arrive,
                            idle,
                            echo};

class CavePlanner final : public Planner {
 public:
  std::uint32_t intent_kinds(const GameInfo& /*info*/) const override { return scenes.size(); }

  void perform(const Plan& plan, Performance& performance) const override {
    Troupe troupe(performance);
    for (const Intent& intent : plan.intents) {
      Whim whim(intent.whim);
      const PlayerId player = troupe.cast(intent.who);
      if (performance.over()) return;
      if (troupe.inside(player) != nullptr) scenes.at(intent.kind)({troupe, player, whim});
      if (!whim.one_in(4)) performance.tick();  // Otherwise the next scene begins in the same tick.
    }
    troupe.act(PlayerId{}, Do::end);
    performance.tick();
  }

  std::vector<std::uint32_t> knob_limits() const override { return arena_knob_limits(); }
  Files make_pack(const WorldPlan& world) const override { return make_arena_pack(world); }

  Value make_setup(const Subject& subject, Seed seed) const override {
    const auto& caves = dynamic_cast<const CaveGame&>(subject.game()).world().caves;
    Whim whim(~seed);
    Value setup = Object{{"dialect", whim.one_in(4) ? "go" : "design"}};
    if (caves.size() > 1) setup.set("cave", whim.pick(caves).id);
    return setup;
  }

  const Guide* guide() const override { return &cave::guide(); }
};

}  // namespace

const Planner& planner() {
  static const CavePlanner cave_planner;
  return cave_planner;
}

}  // namespace cairn::cave
