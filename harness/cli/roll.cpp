#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/kit/items.hpp"
#include "harness/odds/drop_counts.hpp"
#include "harness/report/describe.hpp"
#include "sim/core/json.hpp"

namespace cairn::cli {
namespace {

void print_drop(const std::string& step, const List& items, const Draws& draws) {
  print_line(step + (items.empty() ? ": nothing" : ":"));
  for (const std::string& line : describe(draws)) print_line("    " + line);
  for (const Value& item : items) {
    const std::string rolls = describe_rolls(item);
    print_line(fmt::format("  {}{}{}", describe_item(item), rolls.empty() ? "" : ": ", rolls),
               colour_of_rarity(item["rarity"].text()));
  }
}

// Drop by drop, so that memory does not grow with --times.
void print_json_drops(const RunRoller& roller, Seed seed, const Value& opening, bool explain) {
  print_json_opening(opening, "drops");
  std::string before = "\n";
  roller(seed, [&](const std::string& step, const List& items, const Draws& draws) {
    Value drop = Object{{"table", step}, {"items", items}};
    if (explain) drop.set("draws", to_value(draws));
    print_data(std::exchange(before, ",\n") + to_json(drop));
  });
  print_data("\n]}\n");
}

void print_counts(const DropCounts& counts) {
  print_line(fmt::format("{:>9}  drops", counts.drops));
  print_line(fmt::format("{:>9}  nothing", counts.nothing));
  for (const auto& [id, count] : counts.items) {
    const std::int64_t quantity = counts.quantities.at(id);
    print_line(fmt::format("{:>9}  {}{}", count, id,
                           quantity != count ? fmt::format(" (quantity {})", quantity) : ""));
  }
  for (const auto& [rarity, count] : counts.rarities)
    print_line(fmt::format("{:>9}  were {}", count, rarity), colour_of_rarity(rarity));
}

}  // namespace

Exit roll(Flags& flags, const Kits& kits) {
  RollPlan plan;
  std::optional<Seed> given_seed;
  bool summary = false;
  bool json = false;
  flags.many("TABLE", "", "Tables to drop in order; make:ITEM rolls starter gear", plan.steps);
  flags.require("TABLE");
  declare_seed(flags, given_seed);
  flags.whole("--times", "Go through them this many times, as one run", plan.times, 1, 100'000'000);
  flags.flag("--explain", plan.explain, "Show each draw");
  flags.flag("--summary", summary, "Only count");
  flags.exclude("--summary", {"--explain"});
  TablesOptions options(flags, kits);
  declare_json(flags, json);
  flags.parse();

  const ChosenTables chosen = options.load();
  const auto& tables = chosen.tables;
  const RunRoller roller = tables->roller(plan, chosen.conditions);
  const Seed seed = given_or_random(given_seed, tables->seed_bits());
  Value opening = chosen.origin();
  opening.set("seed", to_value(seed));
  if (!json) print_line(fmt::format("seed {} ({})", seed, chosen.origin_text()));
  if (!summary) {
    json ? print_json_drops(roller, seed, opening, plan.explain) : roller(seed, print_drop);
  } else if (json) {
    opening.set("summary", to_value(count_drops(chosen, plan, seed)));
    print_json(opening);
  } else {
    print_counts(count_drops(chosen, plan, seed));
  }
  return Exit::ok;
}

}  // namespace cairn::cli
