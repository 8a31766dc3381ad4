#include "games/cave/format/format.hpp"

#include "games/cave/format/drops.hpp"
#include "games/cave/format/ledger.hpp"
#include "games/cave/format/telling.hpp"
#include "harness/kit.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cave {

namespace {

const std::vector<std::string> checks_of_drops{"legal_item", "own_table", "own_boost",
                                               "unique_once", "source_drops_once"};
const std::vector<std::string> checks_of_the_ledger{
    "item_ledger", "one_place", "rolls_never_change", "one_outcome", "bag_limits"};

void skip_all(FormatChecks& checks, const std::vector<std::string>& names,
              const std::string& reason, const std::string& remedy) {
  for (const std::string& name : names)
    checks.skipped.push_back(
        {name, reason, remedy + ", or declare that the game checks its own items"});
}

FormatChecks checks_for(const GameInfo& info, const Files& pack) {
  FormatChecks checks;
  if (!pack.contains("items.json") || !pack.contains("tables.json")) return checks;
  const auto is_drop_misspelt = [](const std::string& kind) {
    return is_misspelling(kind, "drop");
  };
  if (std::none_of(info.loot_events.begin(), info.loot_events.end(), is_drop_misspelt))
    return checks;
  std::shared_ptr<const World> world;
  try {
    if (!contains(info.loot_events, "drop")) fail(R"(the game has no loot event "drop")");
    Problems problems;
    world = std::make_shared<const World>(read_world(pack, problems));
    problems.throw_errors();
  } catch (const Error& error) {
    skip_all(checks, item_check_names(),
             "those about items cannot read the pack: " + abridge(error.what(), 200),
             "mend what `cairn check` reports");
    return checks;
  }
  const std::string foreign = Ledger::foreign_kind(info);
  checks.names = foreign.empty() ? item_check_names() : checks_of_drops;
  if (!foreign.empty())
    skip_all(checks, checks_of_the_ledger,
             fmt::format("items cannot be followed through {} events", quote(foreign)),
             "use the cave's kinds of loot event alone");
  checks.make = [world, follows = foreign.empty()] {
    Checkers checkers;
    checkers.push_back(std::make_unique<DropChecker>(*world));
    if (follows) checkers.push_back(std::make_unique<Ledger>(world->loot));
    return checkers;
  };
  return checks;
}

// Only weights change, since the game's own code may name any item or table.
std::optional<Files> with_other_weights(const Files& pack, Seed seed) {
  Problems problems;
  std::optional<Value> tables = pack.contains("tables.json")
                                    ? parse_json(pack.at("tables.json"), "", problems)
                                    : std::nullopt;
  if (!tables || !pack.contains("items.json")) return std::nullopt;
  FuzzRandom random(seed);
  each_member(*tables, [&](Member& member) {
    if (member.key == "weight" && member.value.integer() > 0)
      member.value = random.pick({1, 1, 2, 5, 20});
  });
  Files varied = pack;
  varied["tables.json"] = to_json(*tables);
  return varied;
}

}  // namespace

std::vector<std::string> item_check_names() {
  std::vector<std::string> names = checks_of_drops;
  names.insert(names.end(), checks_of_the_ledger.begin(), checks_of_the_ledger.end());
  return names;
}

const LootFormat& loot_format() {
  static const LootFormat format{
      .flags = {{"dialect", "design|go", "How the cave rolls loot (default design)"}},
      .rolled_fields = {"base"},
      .tell = tell_event,
      .vary_pack = with_other_weights,
      .check_names = item_check_names(),
      .checks_for = checks_for};
  return format;
}

}  // namespace cairn::cave
