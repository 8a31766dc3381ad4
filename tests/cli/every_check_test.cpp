// No check in the registry is one that cannot fail.
#include "games/kits.hpp"
#include "harness/checks/registry.hpp"
#include "tests/harness/property.hpp"
#include "tests/testing.hpp"

namespace cairn::test {

namespace {

std::string fuzz_market(std::string_view fault) {
  return fmt::format(
      "FAULT={} faulty fuzz --game market --seed $SEED --runs 50000 --first --shrink-time 0",
      fault);
}

std::string deep_quarry(std::string_view fault) {
  const std::string exec = fmt::format("--exec 'FAULT={} /usr/bin/python3 {}'", fault,
                                       source_path("tests/faulty/quarry.py"));
  return fmt::format("cairn fuzz {} --seed $SEED --runs 1 --shrink-time 0", exec);
}

// For each check, a command after which it has not passed. `$SEED` is any seed.
const std::map<std::string, std::string> ways_to_fail{
    {"survival", "FAULT=crash faulty replay pit.cairn"},
    {"whole_log", "head -c -9 pit.cairn > torn; faulty replay torn"},
    {"all_runs", "FAULT=slow_start faulty fuzz --seed $SEED --time 0.01"},
    {"known_runs",
     "mkdir -p kept; echo junk > kept/a.cairn; faulty fuzz --game tower --seed $SEED --runs 20 "
     "--keep kept"},
    {"loot", "FAULT=loot faulty replay pit.cairn"},
    {"rejections", "FAULT=reject faulty replay pit.cairn"},
    {"state", "FAULT=state faulty replay pit.cairn"},
    {"invariants", "FAULT=invariant faulty replay pit.cairn"},
    {"sound_counts", fuzz_market("sound_counts")},
    {"one_place", fuzz_market("one_place")},
    {"rolls_never_change", fuzz_market("rolls_never_change")},
    {"unique_once", fuzz_market("unique_once")},
    {"goods_conserved", fuzz_market("goods_conserved")},
    {"source_drops_once", fuzz_market("source_drops_once")},
    {"no_gain_loop", fuzz_market("no_gain_loop")},
    {"stated_odds", fuzz_market("stated_odds")},
    {"same_again", "FAULT=static faulty replay pit.cairn --deep"},
    {"same_in_another_process", "FAULT=process faulty replay pit.cairn --deep"},
    {"same_after_another_seed", "FAULT=first_seed faulty replay pit.cairn --deep"},
    {"same_at_another_time", deep_quarry("clock")},
    {"same_in_another_time_zone", deep_quarry("time_zone")},
    {"same_in_another_locale", deep_quarry("locale")},
    {"same_with_other_hash_seeds", deep_quarry("hash_seed")},
    {"same_after_restore", "FAULT=restore faulty replay pit.cairn --deep"},
    {"same_without_rejects", "FAULT=reject_changes faulty replay pit.cairn --deep"},
    {"same_with_suggestions", "FAULT=bot_digs faulty replay pit.cairn --deep"},
    {"same_through_a_log", "FAULT=not_utf8 faulty replay pit.cairn --deep"},
    {"data",
     "cairn record --seed $SEED --ticks 1 -o a && cairn record --game mine --seed 1 --ticks 1 -o b "
     "&& cairn replay a b --data mine"},
    {"against", "faulty replay pit.cairn --against 'FAULT=state faulty child'"},
    {"against_throughout",
     "faulty fuzz --seed $SEED --runs 1 --against \"faulty child | sed -u "
     "'s/^{}$/{\\\"error\\\":\\\"no\\\"}/'\""},
    {"situations", "faulty fuzz --seed $SEED --runs 3"},
    {"loot_events", "cairn fuzz --seed $SEED --runs 1 --generator uniform --set cave=cave1"},
    {"views", "cairn record --seed $SEED --ticks 9 -o a && cairn parity a view.jsonl"},
    {"same_run", "cairn record --seed $SEED --ticks 9 -o a && cairn parity a names.jsonl"},
    {"every_player",
     "cairn record --seed $SEED --bots 2 --ticks 9 -o a && cairn parity a names.jsonl"},
    {"odds",
     R"(cairn record --seed $SEED --ticks 1 -o a && cairn export a | sed '2,$s/"from":"cave1_chest"/"from":"cave1_boss"/' | cairn import - -o b && cairn odds --observed b)"}};

bool has_not_passed(const Value& report, const std::string& name) {
  const auto is_it = [&](const Value& check) {
    return check["name"].text() == name && check["attempted"].flag() &&
           check["status"].text() != "passed";
  };
  const auto in_result = [&](const Value& result) { return has_not_passed(result, name); };
  return std::ranges::any_of(report["checks"].list(), is_it) ||
         std::ranges::any_of(report["results"].list(), in_result);
}

TEST(EveryCheck, FailsForSomeRunWhateverTheSeed) {
  Checks all;
  for (const Command command : {Command::replay, Command::fuzz, Command::parity, Command::odds})
    complete(all, command, {"data", "against", "against_throughout"});
  for (const CheckResult& check : all) {
    ASSERT_TRUE(ways_to_fail.contains(check.name)) << check.name;
    EXPECT_TRUE(holds(3, [&] {
      const Shell shell;
      shell.write("pit.jsonl", pit_script);
      shell.write_pack("mine", mine_pack());
      shell.write("view.jsonl", "{\"cairn_view\":1,\"player\":1}\n{\"tick\":1,\"bag\":[7]}\n");
      shell.write("names.jsonl",
                  "{\"cairn_view\":1,\"player\":1,\"parts\":[\"bag\"]}\n{\"tick\":0,\"bag\":[]}\n");
      const Seed seed = *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<Seed>()));
      const Outcome outcome =
          shell.run(fmt::format("SEED={}; (faulty record --seed $SEED --script pit.jsonl -o "
                                "pit.cairn && {} --json) | sed -n '/^{{/,$p'",
                                seed, ways_to_fail.at(check.name)));
      RC_ASSERT(has_not_passed(outcome.json(), check.name));
    })) << check.name;
  }
}

}  // namespace

}  // namespace cairn::test
