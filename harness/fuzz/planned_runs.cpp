#include "harness/fuzz/planned_runs.hpp"
#include "harness/checks/redraw.hpp"
#include "harness/fuzz/schedule.hpp"
#include "harness/shrink/reduce.hpp"
#include "recorder/heartbeat.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {

namespace {

constexpr std::uint64_t batches_per_own_pack = 8;

void play_on(PlannedRun& run, const Cast& cast, Seed seed) {
  FuzzRandom random(seed);
  const auto verbs = static_cast<int>(own_verbs(run.info()));
  do {
    const auto verb = static_cast<std::uint32_t>(random.below(verbs));
    const std::uint32_t player =
        random.pick({cast.leader(), cast.second().value_or(cast.leader())});
    run.add(raw_action(run, verb, player, random));
  } while (run.wait(random.between(1, 8)));
}

}  // namespace

// Where odds are tested, no two runs may share a seed, however few there are.
Plan PlannedRuns::plan(std::int64_t run) const {
  Plan plan =
      generate_plan(*planner, game.info(), derive_seed(seed, static_cast<std::uint64_t>(run)));
  if (const int bits = game.info().seed_bits; bits < 64 && !game.info().odds.empty())
    plan.seed = distinct_seed(seed, run, bits);
  return plan;
}

bool PlannedRuns::has_worlds() const {
  const LootFormat& format = format_of(game.kit());
  return make_worlds && (!planner->knob_limits().empty() || game.kit().world ||
                         (game.kit().planner == nullptr && game.info().odds.empty() &&
                          format.vary_pack && format.vary_pack(game.pack(), seed)));
}

bool PlannedRuns::setup_fits_its_worlds(const WorkerOptions& workers) const {
  const JobResult job = run_job(workers, [&](const SendMessage& /*send*/) {
    for (std::int64_t run = 0; run < 32 * runs_per_batch; run += runs_per_batch) {
      const World made = world(run);
      const Test tried = test(run, game_in(made), made.setup, {});
      const Session session(tried.game.rules(), tried.start);
    }
  });
  return !job.error;
}

std::optional<WorldPlan> PlannedRuns::world_plan(std::int64_t run) const {
  const auto batch = static_cast<std::uint64_t>(run / runs_per_batch);
  if (!make_worlds || planner->knob_limits().empty() || (batch + 1) % batches_per_own_pack == 0)
    return std::nullopt;
  return generate_world(*planner, derive_seed(~seed, batch));
}

World PlannedRuns::world(std::int64_t run) const {
  if (const auto planned = world_plan(run)) return {planner->make_pack(*planned)};
  if (!planner->knob_limits().empty() || !has_worlds()) return {};

  const Seed random = derive_seed(~seed, static_cast<std::uint64_t>(run));
  if (random % (game.kit().world ? batches_per_own_pack : 2) == 0) return {};
  if (game.kit().world)
    return in_game(
        0, [&] { return game.kit().world(random); }, Activity::starting);
  return {format_of(game.kit()).vary_pack(game.pack(), random)};
}

LoadedGame PlannedRuns::game_in(const World& world) const {
  return world.pack ? LoadedGame(game.kit(), *world.pack, "a generated pack") : game;
}

Test PlannedRuns::test(std::int64_t run, const LoadedGame& in_world, const Value& world_setup,
                       Goal goal) const {
  return test(plan(run), in_world, world_setup, std::move(goal));
}

Test PlannedRuns::test(const Plan& plan, const LoadedGame& in_world, const Value& world_setup,
                       Goal goal) const {
  Start start{plan.seed, planner->make_setup(in_world.rules(), plan.seed),
              goal.against != nullptr ? goal.against->common_rules() : in_world.info().rules};
  start.setup.set_all(world_setup);
  start.setup.set_all(setup);
  goal.most_ticks = ticks.value_or(goal.most_ticks);
  return {in_world, start,
          [this, plan, cast = goal.cast](TestRun& run) {
            in_game(0, [&] { planner->perform(plan, run); });
            if (ticks) play_on(run, cast, plan.seed);
          },
          std::move(goal)};
}

void PlannedRuns::simplify(std::int64_t run, std::int64_t first_of_batch, Counterexample& found,
                           const TryTest& try_test) const {
  if (game.kit().planner != planner.get() || game.kit().is_child) return;
  Plan best = plan(run);
  best.world = world_plan(first_of_batch);
  bool stopped = false;
  const auto try_plan = [&](const Plan& simpler) {
    const Test tried = test(simpler,
                            simpler.world ? game_in({planner->make_pack(*simpler.world)})
                                          : LoadedGame(game.kit(), found.test.pack),
                            game.kit().world ? found.test.start.setup : Object{}, found.goal());
    const auto result = try_test(tried);
    stopped = !result;
    if (!result || !found.fails_like(*result)) return false;
    best = simpler;
    found = Counterexample::of(tried.game.pack(), tried.start, *result, found.goal());
    return true;
  };
  for (int round = 0; round < 2; ++round) {
    remove_chunks([&] { return std::ssize(best.intents); }, 1, stopped,
                  [&](std::int64_t begin, std::int64_t end) {
                    try_plan({best.world, best.seed, without(best.intents, begin, end)});
                  });
    for (std::size_t knob = 0; best.world && knob < best.world->knobs.size(); ++knob) {
      Plan plainer = best;
      std::uint32_t& value = plainer.world->knobs[knob];
      for (value = 0; value < best.world->knobs[knob] && !stopped && !try_plan(plainer);) ++value;
    }
  }
}

}  // namespace cairn
