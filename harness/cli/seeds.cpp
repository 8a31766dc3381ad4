#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/odds/seed_search.hpp"
#include "harness/shards/merge.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

Exit seeds(Flags& flags, const Kits& kits) {
  RollPlan plan;
  std::vector<std::string> conditions;
  std::optional<Seed> from;
  std::uint64_t count = 100'000;
  WorkerOptions workers;
  Shard shard;
  bool json = false;
  flags.many("TABLE", "", "Tables to drop in order, as `roll` does", plan.steps);
  flags.require("TABLE");
  declare_where(flags, conditions);
  flags.require("--where");
  declare_seed(flags, from, "--from", "The first seed (default 0)");
  flags.whole("--count", "How many seeds to try (default 100000)", count, 1, INT64_MAX);
  flags.whole("--times", "Go through the tables this many times", plan.times, 1, 1'000'000);
  TablesOptions options(flags, kits);
  declare_jobs(flags, workers);
  declare_shard(flags, shard);
  declare_json(flags, json);
  flags.parse();

  const ChosenTables chosen = options.load();
  const auto& tables = chosen.tables;
  const SeedTest test = seed_test(chosen, plan, conditions);
  const SeedRange range{given_or_random(from.value_or(0), tables->seed_bits()), count};
  const Seed last_seed = ~Seed{0} >> static_cast<unsigned>(64 - tables->seed_bits());
  if (count - 1 > last_seed - range.from)
    fail("--count {}: from {}, that goes past the last seed, {}", count, range.from, last_seed);

  Value search = chosen.origin();
  search.set_all(Object{{"tables", to_value(plan.steps)},
                        {"times", plan.times},
                        {"where", to_value(conditions)},
                        {"from", to_value(range.from)},
                        {"count", count}});
  Value opening = report_opening("seeds", search, shard);
  opening.set_all(search);
  if (json) print_json_opening(opening, "seeds");
  std::int64_t found = 0;
  search_seeds(test, range, shard, workers, [&](const std::vector<Seed>& more, double done) {
    for (const Seed seed : more) {
      print_data(json ? fmt::format("{}\n\"{}\"", found > 0 ? "," : "", seed)
                      : fmt::format("{}\n", seed));
      ++found;
    }
    show_progress(done, counted(found, "seed"));
  });
  json ? print_data("\n]}\n")
       : message(fmt::format("{} of {} match ({})", found,
                             counted(static_cast<std::int64_t>(shard.share_of(count)), "seed"),
                             chosen.origin_text()));
  return Exit::ok;
}

}  // namespace cairn::cli
