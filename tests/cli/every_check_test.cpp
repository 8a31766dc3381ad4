// Every check in the registry can fail and can pass, and is skipped when it has nothing to judge.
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

std::string fuzz_mint(std::string_view fault) {
  // Not only the first finding: a restart that cuts an action may be blamed on that action.
  return fmt::format("FAULT={} faulty fuzz --game mint --seed $SEED --runs 300 --shrink-time 0",
                     fault);
}

std::string deep_quarry(std::string_view fault) {
  const std::string exec = fmt::format("--exec 'FAULT={} /usr/bin/python3 {}'", fault,
                                       source_path("tests/faulty/quarry.py"));
  return fmt::format("cairn fuzz {} --seed $SEED --runs 1 --shrink-time 0", exec);
}

// These say how much was looked at. To fail, for them, is to be skipped for a reason, which exits
// with 2 where they are required.
const std::set<std::string> of_extent{"whole_log",   "all_runs",           "known_runs",
                                      "data",        "against_throughout", "situations",
                                      "loot_events", "same_run",           "every_player"};

// `$SEED` is any seed.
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
    {"all_or_nothing", fuzz_mint("two_writes")},
    {"nothing_gained_by_restart", fuzz_mint("boot_gift")},
    {"nothing_lost_by_restart", fuzz_mint("unsaved_wage")},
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
    {"own_boost", deep_quarry("cave_pack,boost")},
    {"odds",
     R"(cairn record --seed $SEED --ticks 1 -o a && cairn export a | sed '2,$s/"from":"cave1_chest"/"from":"cave1_boss"/' | cairn import - -o b && cairn odds --observed b)"}};

// Between them, these pass every check.
const std::vector<std::string> ways_to_pass{
    "faulty replay pit.cairn --deep --against 'faulty child'",
    "faulty fuzz --game market --seed 1 --runs 2000",
    "cairn fuzz --seed 1 --runs 600",
    deep_quarry(""),
    fuzz_mint("none"),
    "cairn record --game mine --seed 1 --bots 1 -o a && cairn replay a --data mine",
    ("mkdir kept && faulty record --game tower --seed 1 --ticks 2 -o kept/a.cairn && faulty fuzz "
     "--game tower --seed 1 --runs 20 --keep kept"),
    ("faulty record --game market --seed 1 --script buy.jsonl -o a && cairn export a | sed "
     R"('1s/^{/{"run":"r",/' | faulty import - -o b && faulty parity b bought.jsonl)"),
    ("for i in $(seq 20); do cairn record --seed $i --ticks 1 -o $i.cairn; done; rm pit.cairn; "
     "cairn odds --observed .")};

const std::string depot = fmt::format("--exec 'python3 {}'", source_path("tests/faulty/depot.py"));

// Between them, these leave each check with nothing to judge.
const std::vector<std::string> ways_to_idle{
    "cairn record --seed 1 --ticks 0 -o a && cairn replay a --deep --data pack --against cairn-sim",
    "faulty fuzz --game market --seed 1 --runs 1",
    R"(echo '{"tick":0,"player":1,"do":"forage"}' | faulty record --game market --seed 1 --script - -o a && cairn odds --observed a)",
    "faulty fuzz --seed 1 --runs 1",
    "faulty fuzz --game mint --seed 1 --runs 1",
    deep_quarry("cave_pack,no_environment"),
    deep_quarry("no_loot"),
    fmt::format(
        R"(echo '{{"tick":0,"player":1,"do":"pack"}}' | cairn record --seed 1 --script - -o a {0} && cairn parity a nothing.jsonl {0})",
        depot),
    "faulty record --game market --seed 1 --ticks 0 -o a && faulty parity a nothing.jsonl",
    "cairn record --seed 1 --ticks 1 -o a && cairn odds --observed a"};

// Where these are made at all, a log or a campaign is there to be judged.
const std::set<std::string> never_idle{"whole_log", "all_runs", "known_runs"};

Checks all_checks() {
  Checks all;
  for (const Command command : {Command::replay, Command::fuzz, Command::parity, Command::odds})
    complete(all, command,
             {"data", "against", "against_throughout", "known_runs", "own_boost", "all_or_nothing",
              "nothing_gained_by_restart", "nothing_lost_by_restart"});
  return all;
}

Checks checks_after(const std::string& command, Seed seed = 1) {
  const Shell shell;
  shell.write_pack("pack", cave_pack());
  shell.write_pack("mine", mine_pack());
  shell.write("pit.jsonl", pit_script);
  shell.write("buy.jsonl", R"({"tick":0,"player":1,"do":"buy"})");
  shell.write("bought.jsonl", R"({"cairn_view":1,"player":1,"run":"r","fields":["kind","count"]}
{"tick":0,"holdings":[{"kind":"sword"},{"kind":"gold","count":40}]}
)");
  shell.write("nothing.jsonl", "{\"cairn_view\":1,\"player\":1}\n{\"tick\":0,\"holdings\":[]}\n");
  shell.write("view.jsonl", "{\"cairn_view\":1,\"player\":1}\n{\"tick\":1,\"bag\":[7]}\n");
  shell.write("names.jsonl",
              "{\"cairn_view\":1,\"player\":1,\"parts\":[\"bag\"]}\n{\"tick\":0,\"bag\":[]}\n");
  const Outcome outcome = shell.run(fmt::format(
      "SEED={}; (faulty record --seed $SEED --script pit.jsonl -o pit.cairn && {} --json) | sed -n "
      "'/^{{/,$p'",
      seed, command));
  if (outcome.out.empty()) fail("{}: {}", command, outcome.err);
  const Value report = outcome.json();
  Checks checks;
  List parts = report["results"].list();
  parts.push_back(report);
  for (const Value& part : parts) {
    for (const Value& check : part["checks"].list())
      checks.push_back(from_value<CheckResult>(check, command));
  }
  return checks;
}

// The checks of the registry that none of these commands brings to such an end.
std::set<std::string> never(const std::vector<std::string>& commands,
                            const std::function<bool(const CheckResult&)>& ends_so) {
  std::set<std::string> names;
  for (const CheckResult& check : all_checks()) names.insert(check.name);
  for (const std::string& command : commands) {
    for (const CheckResult& check : checks_after(command)) {
      if (ends_so(check)) names.erase(check.name);
    }
  }
  return names;
}

TEST(EveryCheck, FailsForSomeRunWhateverTheSeed) {
  for (const CheckResult& check : all_checks()) {
    ASSERT_TRUE(ways_to_fail.contains(check.name)) << check.name;
    const auto has_failed = [&](const CheckResult& result) {
      return result.name == check.name && result.attempted && !result.idle &&
             result.status ==
                 (of_extent.contains(check.name) ? CheckStatus::skipped : CheckStatus::failed);
    };
    EXPECT_TRUE(holds(3, [&] {
      const Seed seed = *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<Seed>()));
      RC_ASSERT(std::ranges::any_of(checks_after(ways_to_fail.at(check.name), seed), has_failed));
    })) << check.name;
  }
}

TEST(EveryCheck, PassesAndOnlyWhenItJudgedSomething) {
  EXPECT_THAT(never(ways_to_pass,
                    [](const CheckResult& check) {
                      EXPECT_TRUE(check.status != CheckStatus::passed || check.judged > 0)
                          << check.name;
                      return check.status == CheckStatus::passed;
                    }),
              IsEmpty());
}

TEST(EveryCheck, IsSkippedWithAReasonWhenItHasNothingToJudge) {
  EXPECT_EQ(never(ways_to_idle,
                  [](const CheckResult& check) {
                    return check.status == CheckStatus::skipped && check.attempted &&
                           !check.reason.empty() && !check.remedy.empty();
                  }),
            never_idle);
}

}  // namespace

}  // namespace cairn::test
