#include "harness/fuzz/fuzz_report.hpp"
#include "harness/checks/guard.hpp"
#include "harness/report/suggestions.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::array<std::string_view, 4> checks_of_the_whole{"stated_odds", "all_runs",
                                                              "situations", "loot_events"};

// With fewer, a campaign that its time has ended has hardly run.
constexpr std::int64_t least_runs = 16;
constexpr Tick least_ticks = 1'000;

void add_tallies(std::map<std::string, std::int64_t>& sums,
                 const std::map<std::string, std::int64_t>& more) {
  for (const auto& [name, times] : more) sums[name] += times;
}

std::vector<std::string> never_counted(const std::map<std::string, std::int64_t>& counts) {
  std::vector<std::string> names;
  for (const auto& [name, times] : counts) {
    if (times == 0) names.push_back(name);
  }
  return names;
}

// "dig (stranger), give (cannot)"
std::string rejections_in_words(const Reach& reach) {
  std::vector<std::string> verbs;
  for (const auto& [verb, reasons] : reach.rejections)
    verbs.push_back(fmt::format("{} ({})", verb, join(reasons, "; ")));
  return abridge(join(verbs, ", "), 400);
}

// Why a campaign without a finding shows nothing, if it does not.
std::optional<Skip> shortfall_of(const FuzzReport& report, std::optional<std::int64_t> runs_asked) {
  if (report.runs == 0) return Skip{"all_runs", "no run was finished", "give it more --time"};
  const bool has_played_all = runs_asked && report.runs >= *runs_asked;
  if (!has_played_all && (report.runs < least_runs || report.ticks < least_ticks))
    return Skip{"all_runs",
                fmt::format("the campaign hardly ran: {} and {}", counted(report.runs, "run"),
                            counted(report.ticks, "tick")),
                fmt::format("give it --time for {} runs and {} ticks, or a number of --runs",
                            least_runs, least_ticks)};
  const auto& accepted = report.events.accepted;
  const bool has_holdings = find_by(report.checks, &CheckResult::name, "sound_counts") != nullptr;
  const bool was_shut_out =
      report.ticks >= least_ticks && has_holdings && report.reach.kinds.empty() &&
      std::ranges::any_of(report.reach.rejections,
                          [&](const auto& each) { return !accepted.contains(each.first); });
  if (!accepted.empty() && !was_shut_out) return std::nullopt;
  const std::string reasons = rejections_in_words(report.reach);
  return Skip{"all_runs",
              fmt::format("no action {}was accepted{}", accepted.empty() ? "" : "that moves goods ",
                          reasons.empty() ? "" : ": " + reasons),
              R"(declare the "players", and the values that the verbs take; or play more runs)"};
}

void record_runs(FuzzReport& report, bool is_whole, std::optional<std::int64_t> runs_asked) {
  record(report.checks, {.name = "all_runs", .judged = report.runs});
  if (report.interrupted)
    return record_skip(report.checks, {"all_runs", "a signal cut the campaign short",
                                       "let it finish, or give it a --time"});
  if (!report.error.empty())
    return record_skip(report.checks, {"all_runs", "an error cut the campaign short", "mend it"});
  if (!is_whole || !report.failures.empty()) return;
  if (const auto shortfall = shortfall_of(report, runs_asked))
    record_skip(report.checks, *shortfall);
}

void record_situations(FuzzReport& report) {
  const auto missed = never_counted(report.reached);
  record_held(report.checks, "situations", std::ssize(report.reached));
  if (report.reached.empty())
    record_skip(report.checks, {"situations", "the game declares none",
                                "declare those that put an invariant at risk"});
  if (!missed.empty())
    record_skip(report.checks, {"situations", "never reached: " + abridge(join(missed, ", "), 300),
                                "search for longer"});
}

void record_loot_events(FuzzReport& report) {
  const auto missed = never_counted(report.events.loot_events);
  record_misspelt_loot(report.checks, report.events.loot_events, report.events.undeclared_events);
  if (find_by(report.checks, &CheckResult::name, "loot_events") != nullptr) return;
  if (missed.empty())
    return record_held(report.checks, "loot_events", std::ssize(report.events.loot_events));
  record_skip(report.checks,
              {"loot_events", "no such event ever came: " + abridge(join(missed, ", "), 300),
               R"(search for longer, or correct "loot_events")"},
              missed.size() == report.events.loot_events.size() ? "loot" : "");
}

// Each shard has its share of the rate of false alarms, and their whole is tested anew.
void record_odds(FuzzReport& report, Shard shard) {
  report.rates = seen_rates(report.events.tables, report.odds, odds_false_alarm_rate / shard.count);
  const auto untested = untested_odds(report.events.tables, report.odds);
  if (!report.odds.empty() || !report.rates.empty()) {
    record_held(report.checks, "stated_odds", draws_in(report.events.tables));
    if (untested) record_skip(report.checks, *untested);
  }
  std::map<std::string, std::vector<std::string>> misfits;  // By table.
  for (const SeenRate& rate : report.rates) {
    if (!rate.fits) misfits[rate.table].push_back(to_text(rate));
  }
  std::erase_if(report.failures, [&](const Failure& failure) {
    return failure.property == "stated_odds" && failure.failing_runs == 0 &&
           !misfits.contains(failure.cause);
  });
  for (const auto& [table, texts] : misfits) {
    record_failure(report.checks, "stated_odds", "the drops do not fit");
    report.add({.property = "stated_odds", .cause = table, .run = report.runs - 1});
    Failure& failure = *report.find_failure({"stated_odds", table});
    std::tie(failure.detail, failure.seconds, failure.strategy) =
        std::tuple(texts.front(), report.seconds, name_of(Strategy::plans));
    std::erase_if(failure.lines, [](const Line& line) { return !line.label.starts_with("tick"); });
    add_lines(failure.lines, "broken", texts);
    failure.lines.push_back({"if meant",
                             "correct the odds; where they depend on level, luck or pity, name a "
                             "table for each condition"});
  }
}

void note_the_known(FuzzReport& report) {
  for (const KnownFinding& known : report.known) {
    const std::string check = Guard{{known.property}}.check();
    if (known.still_fails && find_by(report.checks, &CheckResult::name, check) != nullptr)
      record(report.checks, {.name = check, .reason = "but for what is known"});
  }
}

}  // namespace

std::size_t Failure::particulars() const {
  if (!symptom) return 0;
  std::size_t count = symptom->verbs.size() + static_cast<std::size_t>(symptom->actions) +
                      symptom->holders.size() + (symptom->amount.empty() ? 0 : 1);
  for (const Deed& deed : symptom->deeds) count += 1 + deed.traits.size();
  return count;
}

Failure* FuzzReport::find_failure(const Cause& cause) {
  const auto found = std::ranges::find_if(
      failures, [&](const Failure& each) { return is_the_gist_of(each.whole_cause(), cause); });
  return found != failures.end() ? &*found : nullptr;
}

void FuzzReport::add(const Failure& more) {
  Failure* same = find_failure(more.whole_cause());
  if (same == nullptr) return failures.push_back(more);
  const std::int64_t failing_runs = same->failing_runs + more.failing_runs;
  if (more.run < same->run && !more.log.empty() && more.log != more.unshrunk_log &&
      is_the_gist_of(more.whole_cause(), same->whole_cause()))
    *same = more;
  same->failing_runs = failing_runs;
  same->seconds = more.log.empty() ? same->seconds : std::min(same->seconds, more.seconds);
}

void FuzzReport::add(const FuzzReport& part) {
  runs += part.runs;
  ticks += part.ticks;
  seconds = std::max(seconds, part.seconds);
  if (error.empty()) error = part.error;
  add_tallies(reached, part.reached);
  add_tallies(events.loot_events, part.events.loot_events);
  add_tallies(events.undeclared_events, part.events.undeclared_events);
  add_tallies(events.accepted, part.events.accepted);
  reach.add(part.reach);
  add_counts(strategies, part.strategies);
  compared.add(part.compared);
  add_counts(events.tables, part.events.tables);
  if (odds.empty()) odds = part.odds;
  for (const CheckResult& check : part.checks) {
    if (check.attempted && !contains(checks_of_the_whole, check.name)) record(checks, check);
  }
  for (const Failure& more : part.failures) add(more);
  for (const KnownFinding& more : part.known) {
    KnownFinding* same = find_by(known, &KnownFinding::log, more.log);
    same != nullptr ? static_cast<void>(same->times += more.times) : known.push_back(more);
  }
}

void FuzzReport::merge_failures() {
  std::ranges::stable_sort(failures, {}, &Failure::particulars);
  for (const Failure& failure : std::exchange(failures, {})) add(failure);
}

Exit FuzzReport::conclude(const Required& required, Shard shard,
                          std::optional<std::int64_t> runs_asked) {
  const bool is_whole = shard.count == 1;
  merge_failures();
  record_odds(*this, shard);
  note_the_known(*this);
  std::ranges::sort(failures, {},
                    [](const Failure& each) { return std::tie(each.property, each.run); });
  for (auto& [name, count] : strategies)
    count.findings = std::ranges::count(failures, name, &Failure::strategy);
  record_runs(*this, is_whole, runs_asked);
  if (runs > 0) {
    record_situations(*this);
    record_loot_events(*this);
  }
  complete(checks, Command::fuzz, required);
  skipped = skipped_by_name(checks);
  if (!failures.empty()) return Exit::finding;
  return !unmet(checks, {"all_runs"}).empty() || (is_whole && !unmet(checks, required).empty())
             ? Exit::cannot
             : Exit::ok;
}

Lines reach_lines(const FuzzReport& report, const GameInfo& info) {
  const Reach& reach = report.reach;
  const auto listed = [](const std::vector<std::string>& names) {
    return fmt::format("{}: {}", names.size(), abridge(join(names, ", "), 200));
  };
  std::vector<std::string> never;
  for (const Verb& verb : std::span(info.verbs).first(own_verbs(info))) {
    if (report.events.accepted.contains(verb.name)) continue;
    const auto reasons = reach.rejections.find(verb.name);
    never.push_back(
        reasons == reach.rejections.end()
            ? verb.name
            : fmt::format("{} ({})", verb.name, abridge(join(reasons->second, "; "), 200)));
  }
  Lines lines{
      {"verbs", fmt::format("{} of {} accepted", own_verbs(info) - never.size(), own_verbs(info))}};
  add_lines(lines, "never", never);
  std::vector<std::string> barren;
  for (const auto& [verb, has_moved_goods] : reach.moves_goods) {
    if (!has_moved_goods) barren.push_back(verb);
  }
  if (!barren.empty()) lines.push_back({"no goods", listed(barren)});
  if (!reach.kinds.empty()) lines.push_back({"kinds", listed(reach.kinds)});
  if (!reach.sources.empty()) lines.push_back({"sources", listed(reach.sources)});
  std::vector<std::string> progress;
  for (const auto& [name, highest] : reach.progress)
    progress.push_back(fmt::format("{} {}", name, highest));
  if (!progress.empty()) lines.push_back({"progress", abridge(join(progress, ", "), 200)});
  if (const auto untouched = reach.untouched_holders(); !untouched.empty())
    lines.push_back({"untouched", listed(untouched)});
  return lines;
}

Lines known_lines(const FuzzReport& report, const SuggestedFlags& flags) {
  Lines lines;
  for (const auto& [log, property, cause, still_fails, times] : report.known) {
    lines.push_back(
        still_fails
            ? Line{"known", fmt::format("{}: {}{}{}, met {}", log, property,
                                        cause.empty() ? "" : ", ", cause, counted(times, "time"))}
            : Line{"mended", fmt::format("{} no longer fails: cairn accept {}{}", log,
                                         shell_path(log), flags.game)});
  }
  return lines;
}

Lines lockstep_lines(const FuzzReport& report, const OtherBuild& other) {
  Lines lines = other.unlike();
  lines.push_back({"compared", counted(report.compared.ticks, "tick")});
  for (const std::string& cause : other.terms().allowed) {
    const auto times = report.compared.set_aside.find(cause);
    lines.push_back({"allowed", fmt::format("{}: {}", cause,
                                            times != report.compared.set_aside.end()
                                                ? "seen " + counted(times->second, "time")
                                                : "never seen")});
  }
  return lines;
}

Lines to_lines(const Failure& failure, const SuggestedFlags& flags) {
  Lines lines = failure.lines;
  if (!failure.cause.empty()) lines.push_back({"cause", failure.cause});
  lines.push_back({"found by", failure.strategy});
  if (!failure.unsaved.empty()) {
    lines.push_back({"seed", to_text(to_value(failure.seed))});
    lines.push_back({"unsaved", failure.unsaved});
  }
  if (failure.log.empty()) {
    lines.push_back({"next", fmt::format("cairn fuzz{}{} --runs {}", flags.game, flags.campaign,
                                         failure.run + 1)});
    return lines;
  }
  lines.push_back(
      {"log", fmt::format("{} ({}, shrunk from {})", failure.log,
                          counted(failure.actions, "action"), failure.unshrunk_actions)});

  if (!failure.reproduced)
    lines.push_back(
        {"note", "these actions did not fail again in a fresh process, so the log may pass"});
  if (failure.cut_short && failure.actions > 1)
    lines.push_back(
        {"note",
         "shrinking was cut short; `cairn shrink`, or more --shrink-time, may make it smaller"});
  const bool is_difference = failure.property == against_property;
  if (is_difference) lines.push_back({"if meant", "add --allow " + shell_word(failure.cause)});
  lines.push_back({"next", fmt::format("cairn replay {}{}{}", shell_path(failure.log), flags.game,
                                       is_difference ? flags.against : "")});
  return lines;
}

std::string to_junit(const FuzzReport& report, const Required& required,
                     const SuggestedFlags& flags) {
  using Outcome = JUnitCase::Outcome;
  JUnitSuite findings{"cairn fuzz", {}, report.seconds};
  for (const Failure& failure : report.failures) {
    findings.cases.push_back(
        {failure.cause.empty() ? failure.property : failure.property + ": " + failure.cause,
         Outcome::failure, std::string(split(failure.detail, '\n').front()),
         to_text(to_lines(failure, flags)), failure.seconds});
  }
  if (findings.cases.empty() && unmet(report.checks, {"all_runs"}).empty())
    findings.cases.push_back({.name = "no invariant is broken", .seconds = report.seconds});
  for (const KnownFinding& known : report.known) {
    findings.cases.push_back({fmt::format("{}: {}", known.property, known.cause),
                              known.still_fails ? Outcome::skipped : Outcome::passed,
                              "it is known, from " + known.log});
  }
  for (const auto& [situation, times] : report.reached) {
    if (contains(required, "situations"))
      findings.cases.push_back(
          {"reaches " + situation, times > 0 ? Outcome::passed : Outcome::error, "never reached"});
  }
  Required needed = required;
  needed.emplace_back("all_runs");
  return to_junit({findings, to_junit_suite("cairn fuzz: checks", report.checks, needed)});
}

}  // namespace cairn
