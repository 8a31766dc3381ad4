#include "harness/child/planning.hpp"
#include "harness/run/origins.hpp"
#include "harness/run/session.hpp"
#include "recorder/heartbeat.hpp"

namespace cairn {

namespace {

constexpr std::size_t most_ticks = 6'000;

class Rehearsal final : public PlannedRun {
 public:
  Rehearsal(const LoadedGame& game, const Start& start)
      : game_(game), session_(game.rules(), start), origins_(game.info()) {}

  bool tick() override {
    if (!over()) {
      if (!queued().empty()) last_ = queued().back();
      played.push_back(queued());
      step();
    }
    queued().clear();
    return !over();
  }
  bool over() const override { return crashed_ || run().finished() || played.size() >= most_ticks; }
  const GameInfo& info() const override { return game_.info(); }
  const Run& run() const override { return session_.driver().run(); }
  Tick ticks() const override { return session_.ticks(); }
  const Events& last_events() const override { return session_.driver().events(); }
  const Action* last_action() const override { return last_ ? &*last_ : nullptr; }
  std::span<const std::int64_t> ids_in(const std::string& field) const override {
    return origins_.ids_in(field);
  }

  std::vector<std::vector<Action>> played;

 private:
  void step() try {
    session_.step(queued());
    origins_.hear(last_events());
  } catch (const SimFailure&) {
    crashed_ = true;  // It will again when the plan is played.
  }

  const LoadedGame& game_;
  Session session_;
  Origins origins_;
  std::optional<Action> last_;
  bool crashed_ = false;
};

}  // namespace

World plan_world(const LoadedGame& game, Seed random) {
  if (game.kit().world) return game.kit().world(random);
  const Planner& planner = *game.kit().planner;
  FuzzRandom dice(random);
  WorldPlan plan{dice.word(), {}};
  for (const std::uint32_t limit : planner.knob_limits())
    plan.knobs.push_back(static_cast<std::uint32_t>(dice.word() % (limit + 1)));
  const LoadedGame in_world =
      plan.knobs.empty() ? game : LoadedGame(game.kit(), planner.make_pack(plan));
  return {in_world.pack(), planner.make_setup(in_world.rules(), dice.word())};
}

std::vector<std::vector<Action>> plan_run(const LoadedGame& game, const Start& start, Seed random) {
  const Planner& planner = *game.kit().planner;
  FuzzRandom dice(random);
  const auto any_below = [&](std::uint32_t bound) {
    return static_cast<std::uint32_t>(dice.word() % bound);
  };
  std::array<std::uint32_t, 16> mix{};
  for (std::uint32_t& kind : mix) kind = any_below(planner.intent_kinds(game.info()));
  Plan plan{{}, start.seed, std::vector<Intent>(any_below(65))};
  for (Intent& intent : plan.intents)
    intent = {dice.pick(mix), any_below(256), any_below(UINT32_MAX)};
  Rehearsal rehearsal(game, start);
  planner.perform(plan, rehearsal);
  return std::move(rehearsal.played);
}

}  // namespace cairn
