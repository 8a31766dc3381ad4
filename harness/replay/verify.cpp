#include "harness/replay/verify.hpp"
#include "harness/checks/restrike.hpp"
#include "harness/checks/run_tests.hpp"
#include "harness/checks/test_run.hpp"
#include "harness/compare/pack_changes.hpp"
#include "harness/kit/items.hpp"
#include "harness/replay/guarding.hpp"
#include "harness/report/describe.hpp"
#include "harness/report/suggestions.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

class Verifier {
 public:
  Verifier(const std::string& path, Games& games, const Verification& how)
      : path_(path),
        games_(games),
        how_(how),
        log_(path),
        guarding_(read_guard()),
        todays_data_(choose_data()),
        uses_other_data_(todays_data_.has_value()),
        game_(todays_data_ ? load_game(kit(), *todays_data_)
                           : games.game_of(log_.header(), log_.name())),
        deep_(check_deeply()),
        restruck_(strike_elsewhere()),
        // Reasons for rejections cost time, and matter where those are the question.
        playback_(log_, game_,
                  uses_other_data_ || guarding_ || how.update != Update::none ? Detail::all
                                                                              : Detail::loot,
                  how.terms.loot_only ? Compared::loot : Compared::state_too),
        checks_(game_, playback_.session(), how.invariants,
                guarding_ ? std::span(guarding_->guard().past) : std::span<const Cause>()) {}

  void run(const SendMessage& send) {
    playback_.allow_working_ahead();
    bool told = false;
    playback_.watch([&](const Step& step) {
      checks_.check(step);
      note_rejection_changes(step);
      if (guarding_) guarding_->hear(step, playback_.record(), game_.info());
      if (told || (!comparison().first_tick() && !checks_.findings().violation)) return;
      told = true;
      send(conclude());
    });
    playback_.play();
    std::set<std::string> luck;
    if (can_reread(path_)) checks_.finish([this] { return test_case(game_); }, luck);
    Report report = conclude();
    if (is_finding(report.verdict)) {
      send(report);
      explain_tick(report, game_);
    } else {
      conclude_from_ending(report);
    }
    add_details(report);
    add_checks(report.checks);
    if (how_.against != nullptr) compare_in_lockstep(report, game_, how_);
    if (guarding_ && how_.update == Update::none && guarding_->guard().accepted)
      record_held(report.checks, "guard", 1);
    if (const auto blind = guarding_ ? guarding_->blindness(report.checks) : std::nullopt)
      record_skip(report.checks, *blind);
    if (how_.update != Update::none)
      update_log(report, game_, how_, log_.ending(),
                 guarding_ ? std::optional(guarding_->acceptance(report.checks, how_, todays_data_))
                           : std::nullopt);
    send(report);
  }

 private:
  const Comparison& comparison() const { return playback_.comparison(); }

  const Kit& kit() const { return games_.kit_of(log_.header(), log_.name()); }

  std::optional<Guarding> read_guard() const {
    std::optional<Guard> guard = guard_of(log_.header(), log_.name(), kit());
    const bool may_be_a_suspect = log_.header().note.starts_with(where_property);
    if (const auto& economy = kit().economy;
        how_.accepts && !guard && may_be_a_suspect && economy && !economy->is_open())
      guard = {.cause = {"goods_conserved"}, .data = "", .economy = economy->path};
    if (how_.accepts && !guard)
      fail("{}: it is no finding; {}`cairn replay --update` accepts the results of any log", path_,
           may_be_a_suspect ? "a suspect becomes one with --economy FILE, and " : "");
    if (how_.accepts && guard->accepted && !how_.fix_is_earlier)
      fail("{}: it is a test already; `cairn replay --update` accepts new results", path_);
    return guard ? std::optional<Guarding>(std::move(*guard)) : std::nullopt;
  }

  // The folder of the pack that takes the place of the log's; empty for the game's own.
  std::optional<std::string> choose_data() const {
    if (how_.terms.own_packs) return "";
    if (how_.other_data != nullptr && how_.other_data->info().game == log_.header().info.game)
      return how_.data_folder;
    if (!guarding_) return std::nullopt;
    const Guard& guard = guarding_->guard();
    if (guard.plays_todays_data) return guard.data.value_or("");
    if (how_.update == Update::none || guard.accepted || !guard.data ||
        read_pack(kit(), *guard.data) == log_.header().pack)
      return std::nullopt;
    // If it still fails with its own, the bug may have been mended in the data.
    const LoadedGame then = games_.game_of(log_.header(), log_.name());
    const auto result =
        put_to_the_test(guard, log_.header(), then, test_case(then), games_.workers());
    return result && result->failure ? guard.data : std::nullopt;
  }

  std::optional<Violation> violation() const {
    const bool counts =
        deep_ && deep_->failure && (deep_->deep || deep_->failure->property == "stated_odds");
    if (checks_.findings().violation) return checks_.findings().violation;
    return counts ? deep_->failure : restruck_ ? restruck_->failure : std::nullopt;
  }

  TestCase test_case(const LoadedGame& game) const {
    LogReader log(path_);
    return read_test_case(log, game);
  }

  std::optional<TestResult> check_deeply() const {
    if (guarding_ && guarding_->guard().cause.property == "stated_odds" &&
        how_.invariants != Invariants::none)
      return put_to_the_test(guarding_->guard(), log_.header(), game_, test_case(game_),
                             games_.workers());
    if (!how_.deep && !(log_.header().deep && how_.invariants != Invariants::none))
      return std::nullopt;
    const TestCase test = test_case(game_);
    DeterminismOptions options = persistent_checks(log_.header());
    options.may_pause = options.may_pause || contains(how_.required, "same_at_another_time");
    return run_test(scripted_test(game_, test.start, test.script, {options, Invariants::none}),
                    games_.workers());
  }

  std::optional<TestResult> strike_elsewhere() const {
    const bool is_a_test =
        guarding_ && (guarding_->guard().accepted || how_.update != Update::none);
    if (!is_a_test || !game_.rules().edge().fallible || how_.invariants == Invariants::none ||
        !can_reread(path_))
      return std::nullopt;
    return restrike(guarding_->guard(), game_, test_case(game_), games_.workers());
  }

  void note_rejection_changes(const Step& step) {
    for (const RejectionChange& change : comparison().rejection_changes()) {
      if (change.tick != step.tick) continue;
      rejection_changes_.push_back(
          fmt::format("tick {}: {}: now {}{}", step.tick,
                      describe(step.actions[change.place], game_.info().verbs),
                      change.rejected_by == Side::right ? "rejected" : "accepted",
                      change.reason.empty() ? "" : ", as " + change.reason));
    }
  }

  Report conclude() const {
    Report report{path_};
    report.name_origin(log_.header());
    report.pack = fingerprint(game_.pack());
    report.ticks = log_.ticks_read();
    report.loot_changed = comparison().loot_change().has_value();
    if (!comparison().rejection_changes().empty())
      report.newly_rejected = comparison().rejected_only_by(Side::right);
    const std::optional<Tick> diverged = comparison().first_tick();
    const std::optional<Violation> broken = violation();
    if (broken) report.property = broken->property;
    if (broken && (!diverged || broken->tick < *diverged)) {
      report.conclude(Verdict::violated, broken->tick, game_.info(), report.property);
    } else if (diverged) {
      report.conclude(Verdict::diverged, *diverged, game_.info(), what_changed(*diverged));
    } else if (guarding_ && guarding_->other_reason()) {
      report.conclude(Verdict::diverged, guarding_->other_reason()->tick, game_.info(),
                      guarding_->other_reason()->detail);
      report.newly_rejected = 1;
    }
    return report;
  }

  void conclude_from_ending(Report& report) const {
    if (!log_.ending().sound()) {
      report.verdict =
          log_.ending().condition == Condition::torn ? Verdict::torn : Verdict::damaged;
      report.summary = fmt::format("{} {}; the {} before that match", name_of(report.verdict),
                                   log_.ending().reason, counted(report.ticks, "tick"));
    } else {
      report.summary =
          fmt::format("match, {}{} ({})", counted(report.ticks, "tick"),
                      log_.ending().is_salvaged() ? " of a salvaged run" : "",
                      describe_origin(report.game, report.seed, report.pack, report.setup));
    }
  }

  std::string what_changed(Tick first_tick) const {
    const auto& loot = comparison().loot_change();
    if (loot && loot->tick == first_tick) return "loot changed";
    const bool state_first = comparison().state_change() == first_tick;
    const std::string what = state_first ? "state changed"
                             : comparison().rejection_changes().front().rejected_by == Side::right
                                 ? "an action is newly rejected"
                                 : "an action is newly accepted";
    return loot ? fmt::format("{}, and then loot changed at tick {}", what, loot->tick)
                : fmt::format("{}{}, loot is the same", state_first ? "only " : "", what);
  }

  void add_details(Report& report) const {
    const auto& loot_change = comparison().loot_change();
    const bool loot_first = loot_change && loot_change->tick == comparison().first_tick();
    if (const auto& keyframe = comparison().keyframe_change(); keyframe && !loot_first) {
      report.add("keyframe", fmt::format("tick {}, recorded != replayed", keyframe->tick));
      report.add("differs", keyframe->fields);
    }
    // A check that has failed is listed as failed, though some of it may have been left out too.
    for (const Skip& skip : comparison().skipped()) {
      if (loot_change && skip.check == "loot")
        report.add("skipped", "loot, in part: " + skip.reason);
    }
    if (loot_change) add_lines(report.lines, *loot_change, "recorded", "replayed");
    if (const auto broken = violation())
      add_lines(report.lines, *broken,
                fmt::format("{} at tick {}: ", broken->property, broken->tick));
    if (!comparison().rejection_changes().empty()) {
      report.add("rejected",
                 fmt::format("{} that the recorded run accepted; {} the other way round",
                             counted(report.newly_rejected, "action"),
                             comparison().rejected_only_by(Side::left)));
      report.add("", rejection_changes_);
    }
    if (uses_other_data_) report.add("changed", pack_changes(log_.header().pack, game_.pack()));
    if (uses_other_data_ && loot_change)
      report.add("note",
                 "after the first change the rest of a run is reshuffled; for rates, use `cairn "
                 "odds --baseline`");
    if (game_.kit().is_child && comparison().state_change() && !loot_change &&
        comparison().rejection_changes().empty())
      report.add("note",
                 "if only the state's shape has changed, `--update state` accepts that, and "
                 "--loot-only judges without it");
    if (!is_finding(report.verdict)) return;
    if (!log_.ending().sound())
      report.add(std::string(name_of(log_.ending().condition)), log_.ending().reason);
    if (can_reread(path_)) report.add("next", next_command(report));
  }

  void add_checks(Checks& checks) const {
    record_held(checks, "survival", log_.ticks_read());
    record(checks, log_.ending());
    record(checks, comparison());
    if (guarding_ && guarding_->other_reason())
      record_failure(checks, "rejections", "a reason has changed");
    record_misspelt_loot(checks, checks_.tally.loot_events, checks_.tally.undeclared_events);
    checks_.add_to(checks);
    if (!can_reread(path_) && checks_.memory.exchanges.made().size() > 1)
      record_skip(checks,
                  {"no_gain_loop", "a pipe cannot be read again", "give the log as a file"});
    if (uses_other_data_) record_held(checks, "data", log_.ticks_read());
    if (how_.other_data != nullptr && !uses_other_data_)
      record_skip(checks, {"data", "the pack is for another game, so the log's own was used",
                           "give a pack for this game"});
    for (const CheckResult& check : deep_ ? deep_->checks : Checks()) {
      if (is_determinism_check(check.name) || check.name == "stated_odds" ||
          check.status == CheckStatus::failed)
        record(checks, check);
    }
    for (const CheckResult& check : restruck_ ? restruck_->checks : Checks()) record(checks, check);
  }

  std::string next_command(const Report& report) const {
    const std::string log = shell_path(path_) + games_.flags();
    const Tick tick = report.first_tick.value_or(0);
    std::string events = fmt::format("cairn events {} --where tick={}", log, tick);
    if (uses_other_data_ && (!game_.kit().tables || guarding_)) return events;
    if (uses_other_data_)
      return fmt::format("cairn odds --game {} --baseline {}{}", shell_word(report.game),
                         shell_path(path_),
                         how_.data_folder.empty() ? "" : " --data " + shell_path(how_.data_folder));
    if (report.verdict == Verdict::violated) return after_a_finding(report, games_);
    const auto& change = comparison().loot_change();
    if (change && change->right && !item_id(change->right->fields["item"]).is_null())
      return fmt::format("cairn inspect {} --item {}", log,
                         shell_word(item_key(change->right->fields["item"])));
    return playback_.driver().save().is_null() ? events
                                               : fmt::format("cairn inspect {} --at {}", log, tick);
  }

  const std::string& path_;
  Games& games_;
  const Verification& how_;
  LogReader log_;
  std::optional<Guarding> guarding_;
  std::optional<std::string> todays_data_;
  bool uses_other_data_;
  LoadedGame game_;
  // These two come before the playback, which starts a sim in this process.
  std::optional<TestResult> deep_;
  std::optional<TestResult> restruck_;
  Playback playback_;
  RunChecks checks_;
  std::vector<std::string> rejection_changes_;
};

void add_error(Report& report, const std::string& error) {
  const std::vector<std::string_view> lines = split(error, '\n');
  const bool found = is_finding(report.verdict);
  if (!found) {
    report.verdict = Verdict::unreadable;
    report.summary = lines.front();
  }
  report.add("error", std::vector<std::string>(lines.begin() + (found ? 0 : 1), lines.end()));
}

}  // namespace

void verify(const std::string& path, Games& games, const Verification& how,
            const SendMessage& send) {
  try {
    Verifier(path, games, how).run(send);
  } catch (const HeaderDamage& damage) {
    Report report{path, damage.torn ? Verdict::torn : Verdict::damaged};
    report.summary = damage.what();
    send(report);
  }
}

Report report_from(const std::string& path, const JobResult& job, const Games& games,
                   const Verification& how) {
  Report report = job.messages.empty() ? Report{path} : job.messages.back().as<Report>();
  const bool was_played = !report.checks.empty();
  if (job.failure) explain_failure(report, *job.failure, games);
  if (job.error) add_error(report, *job.error);
  complete(report.checks, Command::replay, how.required,
           was_played
               ? Skip()
               : Skip{"", "the log was not played to its end", "mend what is reported above"});
  report.skipped = skipped_by_name(report.checks);
  return report;
}

Report verify_in_worker(const std::string& path, Games& games, const Verification& how) {
  return report_from(
      path,
      run_job(games.workers(), [&](const SendMessage& send) { verify(path, games, how, send); }),
      games, how);
}

}  // namespace cairn
