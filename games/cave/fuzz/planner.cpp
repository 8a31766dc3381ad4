#include "games/cave/fuzz/planner.hpp"

#include "games/cave/fuzz/arena.hpp"
#include "games/cave/fuzz/intents.hpp"
#include "games/cave/fuzz/path_shrinker.hpp"

namespace cairn::cave {
namespace {

void arrive(const Turn& turn) { turn.party.join(); }

void idle(const Turn& turn) { turn.party.planned().wait(turn.random.between(1, 80)); }

void roam(const Turn& turn) {
  const auto push = [&] {
    return turn.random.pick(
        {-full_direction, 0, full_direction, turn.random.between(-full_direction, full_direction)});
  };
  const int dx = push();
  turn.party.act(turn.player, Do::move, dx, push());
  idle(turn);
}

// Anything at all, now and then from one who is out or has never joined. Few end the run.
void act_raw(const Turn& turn) {
  for (int count = turn.random.between(1, 4); count > 0; --count) {
    const auto verb =
        static_cast<std::uint32_t>(turn.random.below(static_cast<int>(game_info().verbs.size())));
    const auto stranger = turn.random.pick<std::uint32_t>({0, 1, 2, 3, 255, 256});
    turn.party.planned().add(raw_action(
        turn.party.planned(), verb,
        turn.random.one_in(4) ? stranger : static_cast<std::uint32_t>(turn.player), turn.random));
  }
}

void echo(const Turn& turn) {
  add_echo(turn.party.planned(), static_cast<std::uint32_t>(turn.player), turn.random);
}

constexpr std::array intents{loot_a_pile,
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
  std::uint32_t intent_kinds(const GameInfo& /*info*/) const override { return intents.size(); }

  void perform(const Plan& plan, PlannedRun& planned) const override {
    ScriptedPlayers party(planned);
    for (const Intent& intent : plan.intents) {
      FuzzRandom random(intent.seed);
      const PlayerId player = party.someone(intent.who);
      if (planned.over()) return;
      if (party.inside(player) != nullptr) intents.at(intent.kind)({party, player, random});
      if (!random.one_in(4)) planned.tick();  // Otherwise the next intent begins in the same tick.
    }
    party.act(PlayerId{}, Do::end);
    planned.tick();
  }

  std::vector<std::uint32_t> knob_limits() const override { return arena_knob_limits(); }
  Files make_pack(const WorldPlan& world) const override { return make_arena_pack(world); }

  Value make_setup(const Game& game, Seed seed) const override {
    const auto& caves = dynamic_cast<const CaveGame&>(game).world().caves;
    FuzzRandom random(~seed);
    Value setup = Object{{"dialect", random.one_in(4) ? "go" : "design"}};
    if (caves.size() > 1) setup.set("cave", random.pick(caves).id);
    return setup;
  }

  const PathShrinker* path_shrinker() const override { return &cave::path_shrinker(); }
};

}  // namespace

const Planner& planner() {
  static const CavePlanner cave_planner;
  return cave_planner;
}

}  // namespace cairn::cave
