#include "harness/checks/registry.hpp"
#include "harness/run/loaded_game.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

struct Check {
  std::string_view name;
  std::vector<Command> commands;
  std::string_view needs;  // The remedy, if it was not attempted.
  std::string_view group{};
  bool only_if_asked = false;
};

const std::vector<Check>& registry() {
  constexpr std::string_view deep =
      "`replay` makes it with --deep, and `fuzz` in each batch that holds";
  constexpr std::string_view holdings = R"(it needs a game that gives its "holdings")";
  constexpr std::string_view ledger =
      R"(it needs a game that gives its "holdings", and a "ledger" or --economy)";
  constexpr std::string_view edge =
      R"(it needs a game with "holdings" that declares `restart`, or wraps its store)";
  const std::vector<Command> both{Command::replay, Command::fuzz};
  static const std::vector<Check> all{
      {"survival", both, "play a run"},
      {"whole_log", {Command::replay, Command::parity}, "give a log that can be read"},
      {"all_runs", {Command::fuzz}, "let the campaign finish"},
      {"loot", {Command::replay, Command::fuzz, Command::parity}, "play a run to its end"},
      {"rejections", both, "play a run to its end"},
      {"state", both, "play a run to its end"},
      {"invariants", both, "leave out --no-invariants"},
      {"sound_counts", both, holdings},
      {"one_place", both, holdings},
      {"rolls_never_change", both, holdings},
      {"unique_once", both, holdings},
      {"goods_conserved", both, ledger},
      {"source_drops_once", both, ledger},
      {"no_gain_loop", both, ledger},
      {"all_or_nothing", both, edge, "", true},
      {"nothing_gained_by_restart", both, edge, "", true},
      {"nothing_lost_by_restart", both, edge, "", true},
      {"stated_odds",
       {Command::fuzz, Command::odds},
       R"(it needs a game that states its "odds", and a ledger)"},
      {"same_again", both, deep},
      {"same_in_another_process", both, deep},
      {"same_after_another_seed", both, deep},
      {"same_at_another_time", both,
       "it needs --deep or `fuzz`; for a linked game also --require, or a longer campaign"},
      {"same_in_another_time_zone", both, deep},
      {"same_in_another_locale", both, deep},
      {"same_with_other_hash_seeds", both, deep},
      {"same_after_restore", both, deep, "restore"},
      {"same_without_rejects", both, deep},
      {"same_with_suggestions", both, deep},
      {"same_through_a_log", both, deep},
      {"stated_odds", {Command::replay}, "give a test of odds", "", true},
      {"guard", {Command::replay}, "give a finding that has been accepted", "", true},
      {"data", {Command::replay}, "add --data", "", true},
      {"against", both, "add --against", "", true},
      {"against_throughout", both, "add --against", "", true},
      {"known_runs", {Command::fuzz}, "add --from or --keep, with a log in it", "", true},
      {"situations", {Command::fuzz}, "play a run"},
      {"loot_events", {Command::fuzz}, "play a run"},
      {"views", {Command::parity}, "give a view that can be read"},
      {"same_run", {Command::parity}, "give a view that can be read"},
      {"every_player", {Command::parity}, "give a view of each player"},
      {"odds", {Command::odds}, "it needs logs with a pack whose tables cairn can read"},
      {"own_boost", {Command::odds}, "give logs of a game whose sources have boosts", "", true}};
  return all;
}

// Why a check may have had nothing to judge, and the remedy.
Skip idleness_of(std::string_view name) {
  static const std::vector<Skip> all{
      {"invariants", "none had anything to judge", "play actions that move goods"},
      {"sound_counts", "nobody held anything", "play actions that make goods"},
      {"goods_conserved", "nobody held anything", "play actions that make goods"},
      {"one_place", "no goods had an id", R"(give an "id" to what does not stack)"},
      {"rolls_never_change", "no goods had an id or rolls", R"(give them their "rolls")"},
      {"unique_once", "no goods were unique", R"(mark such goods "unique")"},
      {"source_drops_once", "no source gave that does not renew",
       R"(name the "source" of each drop and reward)"},
      {"no_gain_loop", "no entry both spent and made goods", "enter a purchase as one entry"},
      {"all_or_nothing", "no call failed, and no restart cut an action of a durable game",
       "search for longer, if the game's store is wrapped in `fallible`"},
      {"nothing_gained_by_restart", "the game was never restarted",
       "search for longer, if the game declares `restart`"},
      {"nothing_lost_by_restart", "no restart met a durable holder",
       "search for longer, if the game declares `restart` and `durable`"},
      {"same_without_rejects", "no action was rejected", "play a run with one"},
      {"same_with_suggestions", "the game has no bot", "offer `suggest`"},
      {"views", "no view showed anything, and nothing was due",
       "give the view of a player who had goods"},
      {"every_player", "no player acted", "give a log in which one does"}};
  if (const Skip* known = find_by(all, &Skip::check, name)) return *known;
  if (name.starts_with("same_"))
    return {std::string(name), "no run had loot, a rejection or a hash to compare",
            R"(offer "holdings", "loot_events" or a `hash`)"};
  return {std::string(name), "it had nothing to judge", "play a run that puts it to the test"};
}

const Check* registered(std::string_view name) { return find_by(registry(), &Check::name, name); }

bool answers_to(const CheckResult& check, std::string_view name) {
  return check.name == name || (check.group == name && !(check.idle && name == "invariants"));
}

// A game's own checks follow "invariants".
auto place_in_order(const CheckResult& check) {
  const Check* known = registered(check.name);
  const bool games_own = known == nullptr || known->only_if_asked;
  return std::tuple(games_own ? registered("invariants") : known, games_own,
                    std::string_view(check.name));
}

}  // namespace

void record(Checks& checks, CheckResult result) {
  if (const Check* known = registered(result.name); known != nullptr && result.group.empty())
    result.group = known->group;
  CheckResult* before = find_by(checks, &CheckResult::name, result.name);
  if (before == nullptr) return checks.push_back(std::move(result));
  result.judged = before->judged += result.judged;
  // Of equal ones the least reason stays, so that the order of joining does not count.
  const auto rank = [](const CheckResult& check) {
    return std::tuple(check.attempted, !check.idle, check.status, !check.reason.empty());
  };
  if (rank(result) > rank(*before) ||
      (rank(result) == rank(*before) && result.reason < before->reason))
    *before = std::move(result);
}

void record(Checks& checks, const Checks& more) {
  for (const CheckResult& result : more) record(checks, result);
}

void record_held(Checks& checks, std::string_view name, std::int64_t judged,
                 std::string_view group) {
  CheckResult result{.name = std::string(name), .group = std::string(group), .judged = judged};
  if (judged == 0) {
    Skip why = idleness_of(name);
    result.status = CheckStatus::skipped;
    std::tie(result.reason, result.remedy, result.idle) =
        std::tuple(std::move(why.reason), std::move(why.remedy), true);
  }
  record(checks, std::move(result));
}

void record_idle(Checks& checks, const Skip& skip) {
  record(checks, CheckResult{.name = skip.check,
                             .status = CheckStatus::skipped,
                             .reason = skip.reason,
                             .remedy = skip.remedy,
                             .idle = true});
}

void record_failure(Checks& checks, std::string_view name, std::string reason,
                    std::string_view group) {
  record(checks, CheckResult{std::string(name), CheckStatus::failed, std::move(reason), "",
                             std::string(group)});
}

void record_skip(Checks& checks, const Skip& skip, std::string_view group) {
  record(checks, CheckResult{skip.check, CheckStatus::skipped, skip.reason, skip.remedy,
                             std::string(group)});
}

void record(Checks& checks, const Ending& of_log) {
  record_held(checks, "whole_log", 1);
  if (!of_log.sound())
    record_skip(checks, {"whole_log", "the rest of the log cannot be read",
                         "`cairn export` and `cairn import` salvage it"});
  if (of_log.is_salvaged())
    record_skip(checks,
                {"whole_log", "it is salvaged: the run may have gone on after its last tick",
                 "none; a recording is whole once its stop is seen"});
}

void record(Checks& checks, const Comparison& comparison) {
  const auto judge = [&](std::string_view name, bool differs) {
    record_held(checks, name, comparison.ticks());
    if (differs) record_failure(checks, name, "two plays differ in it");
  };
  judge("loot", comparison.loot_change().has_value());
  judge("rejections", !comparison.rejection_changes().empty());
  judge("state", comparison.state_change().has_value());
  for (const Skip& skip : comparison.skipped()) record_skip(checks, skip);
}

void record_misspelt_loot(Checks& checks, const std::map<std::string, std::int64_t>& declared,
                          const std::map<std::string, std::int64_t>& undeclared) {
  for (const auto& [kind, times] : declared) {
    for (const auto& other : undeclared) {
      if (times > 0 || !is_misspelling(kind, other.first)) continue;
      record_skip(checks,
                  {"loot_events",
                   fmt::format("no {} event came, and the {} events that did are not compared",
                               quote(kind), quote(other.first)),
                   R"(correct "loot_events", or list the other kind in "other_events")"},
                  "loot");
    }
  }
}

Required read_required(const std::vector<std::string>& lists, Command command, const Kits& kits) {
  std::vector<std::string_view> known;
  for (const Check& check : registry()) {
    if (!contains(check.commands, command)) continue;
    known.push_back(check.name);
    if (!check.group.empty()) known.push_back(check.group);
  }
  for (const Kit& kit : kits) {
    for (const auto* names : {&kit.checks, &format_of(kit).check_names})
      known.insert(known.end(), names->begin(), names->end());
  }
  Required required;
  for (const std::string& list : lists) {
    for (const std::string_view name : split(list, ',')) {
      if (!contains(known, trim(name))) fail("--require: {}", unknown_name("check", name, known));
      required.emplace_back(trim(name));
    }
  }
  return required;
}

bool is_a_check(std::string_view name) { return registered(name) != nullptr; }

bool is_determinism_check(std::string_view name) {
  return name == "restore" || (name.starts_with("same_") && registered(name) != nullptr);
}

void complete(Checks& checks, Command command, const Required& required, const Skip& why) {
  const auto add_unattempted = [&](std::string_view name, std::string_view reason,
                                   std::string_view remedy) {
    const bool explained = !why.reason.empty();
    record(checks, CheckResult{std::string(name), CheckStatus::skipped,
                               std::string(explained ? why.reason : reason),
                               std::string(explained ? why.remedy : remedy), "", false});
  };
  for (const Check& check : registry()) {
    if (contains(check.commands, command) &&
        (!check.only_if_asked || contains(required, check.name)))
      add_unattempted(check.name, "not attempted", check.needs);
  }
  for (const std::string& name : required) {
    if (std::ranges::none_of(checks,
                             [&](const CheckResult& check) { return answers_to(check, name); }))
      add_unattempted(name, "it does not apply to this game", "leave it out of --require");
  }
  std::ranges::sort(checks, {}, place_in_order);
}

bool is_unmet(const CheckResult& check, const Required& required) {
  return check.status == CheckStatus::skipped &&
         std::ranges::any_of(required,
                             [&](const std::string& name) { return answers_to(check, name); });
}

Checks without_idle(Checks checks) {
  std::erase_if(checks, [](const CheckResult& check) { return check.idle; });
  return checks;
}

bool had_nothing_to_replay(const Checks& checks) {
  const CheckResult* survival = find_by(checks, &CheckResult::name, "survival");
  return survival != nullptr && survival->idle && !unmet(checks, {"whole_log"}).empty();
}

std::vector<std::string> unmet(const Checks& checks, const Required& required) {
  std::vector<std::string> names;
  for (const std::string& name : required) {
    if (std::ranges::any_of(checks,
                            [&](const CheckResult& check) { return is_unmet(check, {name}); }))
      names.push_back(name);
  }
  return names;
}

std::map<std::string, std::string> skipped_by_name(const Checks& checks) {
  std::map<std::string, std::string> skipped;
  for (const CheckResult& check : checks) {
    if (check.attempted && check.status == CheckStatus::skipped)
      skipped.emplace(check.group.empty() || check.idle ? check.name : check.group, check.reason);
  }
  return skipped;
}

}  // namespace cairn
