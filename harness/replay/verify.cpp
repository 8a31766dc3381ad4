#include "harness/replay/verify.hpp"

#include "harness/replay/comparison.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/determinism.hpp"
#include "harness/replay/explain.hpp"
#include "harness/replay/lockstep.hpp"
#include "harness/replay/pack_changes.hpp"
#include "harness/replay/update.hpp"
#include "sim/core/error.hpp"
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
        uses_other_data_(how.other_data != nullptr &&
                         how.other_data->info().game == log_.header().info.game),
        subject_(uses_other_data_ ? *how.other_data : games.subject_of(log_.header(), log_.name())),
        elsewhere_(start_deep_checks()),
        // Reasons for rejections cost time, and matter where those are the question.
        playback_(log_, subject_,
                  uses_other_data_ || how.update != Update::none ? Detail::all : Detail::loot),
        comparison_(playback_, subject_),
        referee_(how.invariants ? Referee(subject_, playback_.driver().run()) : Referee()) {}

  void run(const Tell& tell) {
    playback_.allow_working_ahead();
    bool told = false;
    while (const TickRecord* tick = playback_.next()) {
      comparison_.compare(*tick);
      referee_.check(playback_.step());
      if (told || (!comparison_.first_tick() && !violation())) continue;
      told = true;
      tell(to_value(conclude()));
    }
    if (elsewhere_ && !violation()) check_deeply();
    Report report = conclude();
    if (!is_finding(report.verdict)) conclude_from_ending(report);
    if (is_finding(report.verdict)) {
      tell(to_value(report));
      explain_tick(report, path_, subject_);
    }
    add_details(report);
    if (how_.against != nullptr) compare_in_lockstep(report, path_, subject_, *how_.against);
    if (how_.update != Update::none)
      update_log(report, path_, subject_, how_, violation().has_value(), log_.ending());
    tell(to_value(report));
  }

 private:
  std::optional<Violation>& violation() { return referee_.findings().violation; }

  Script script() const {
    LogReader log(path_);
    return read_script(log, subject_);
  }

  std::optional<JobEnd> start_deep_checks() const {
    if (!how_.deep && !(log_.header().deep && how_.invariants)) return std::nullopt;
    return play_elsewhere(
        subject_, log_.header().start(), [this] { return script(); }, games_.crew());
  }

  void check_deeply() {
    const auto result = check_determinism(subject_, log_.header().start(), script(), *elsewhere_);
    violation() = result.violation;
    restore_skipped_ = result.restore_skipped;
  }

  Report conclude() {
    Report report{path_};
    report.name_origin(log_.header());
    report.pack = fingerprint(subject_.pack());
    report.ticks = log_.ticks_read();
    report.loot_changed = playback_.first_loot_change().has_value();
    report.newly_rejected = comparison_.newly_rejected;
    const GameInfo& info = subject_.info();
    const std::optional<Tick> diverged = comparison_.first_tick();
    if (violation()) report.property = violation()->property;
    if (violation() && (!diverged || violation()->tick < *diverged)) {
      report.conclude(Verdict::violated, violation()->tick, info, report.property);
    } else if (diverged) {
      report.conclude(Verdict::diverged, *diverged, info, what_changed(*diverged));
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
          fmt::format("match, {} ({})", counted(report.ticks, "tick"),
                      describe_origin(report.game, report.seed, report.pack, report.setup));
    }
  }

  std::string what_changed(Tick first_tick) const {
    if (!playback_.first_loot_change()) return "only state changed, loot is the same";
    if (playback_.loot_change_tick() == first_tick) return "loot changed";
    return fmt::format("state changed, and then loot at tick {}", playback_.loot_change_tick());
  }

  void add_details(Report& report) {
    const auto& loot_change = playback_.first_loot_change();
    const bool loot_first = loot_change && playback_.loot_change_tick() == comparison_.first_tick();
    if (const auto& keyframe = comparison_.keyframe_change; keyframe && !loot_first) {
      report.add("keyframe", fmt::format("tick {}, recorded != replayed", keyframe->tick));
      report.add("differs", keyframe->fields);
    }
    if (loot_change) report.add(*loot_change, "recorded", "replayed");
    if (violation())
      report.add("broken", fmt::format("{} at tick {}: {}", violation()->property,
                                       violation()->tick, violation()->detail));
    if (report.newly_rejected > 0 &&
        (is_finding(report.verdict) || comparison_.state_is_foreign())) {
      report.add("rejected", fmt::format("{} that the recorded run accepted",
                                         counted(report.newly_rejected, "action")));
      report.add("", comparison_.first_newly_rejected);
    }
    if (uses_other_data_) report.add("changed", pack_changes(log_.header().pack, subject_.pack()));
    if (uses_other_data_ && loot_change) {
      report.add("note",
                 "after the first change the rest of a run is reshuffled; for rates, use `cairn "
                 "odds --baseline`");
    }
    if (is_finding(report.verdict) && !log_.ending().sound()) {
      report.add(std::string(name_of(log_.ending().condition)), log_.ending().reason);
    }
    note_skipped(report);
    if (is_finding(report.verdict)) report.add("next", next_command(report));
  }

  void note_skipped(Report& report) {
    if (std::string why = why_loot_goes_uncompared(log_.header().info, subject_.info());
        !why.empty())
      report.skipped["loot"] = std::move(why);
    if (std::string why = comparison_.why_state_was_skipped(); !why.empty())
      report.skipped["state"] = std::move(why);
    if (how_.other_data != nullptr && !uses_other_data_)
      report.skipped["data"] = "the pack is for another game, so the log's own was used";
    if (restore_skipped_) report.skipped["restore"] = "the game cannot save and load";
    if (!how_.invariants) return;
    if (!referee_.has_checkers()) report.skipped["invariants"] = "the game has none";
    if (!subject_.item_rules_error().empty()) {
      report.skipped["invariants"] =
          "those about items cannot read the pack: " + abridge(subject_.item_rules_error(), 200);
    }
  }

  std::string next_command(const Report& report) const {
    const std::string log = shell_word(path_) + games_.flags();
    if (report.verdict == Verdict::violated)
      return fmt::format("cairn shrink {} -o small.cairn", log);
    if (uses_other_data_)
      return fmt::format("cairn odds --game {} --baseline OLD_PACK --data {}",
                         shell_word(report.game), shell_word(how_.data_folder));
    const auto& change = playback_.first_loot_change();
    if (change && change->after && change->after->fields["item"]["instance_id"].whole()) {
      return fmt::format("cairn inspect {} --item {}", log,
                         change->after->fields["item"]["instance_id"].integer());
    }
    return fmt::format("cairn inspect {} --at {}", log, report.first_tick.value_or(0));
  }

  const std::string& path_;
  Games& games_;
  const Verification& how_;
  LogReader log_;
  bool uses_other_data_;
  Subject subject_;
  std::optional<JobEnd> elsewhere_;  // Before the playback, which starts the sim.
  Playback playback_;
  RecordComparison comparison_;
  Referee referee_;
  bool restore_skipped_ = false;
};

}  // namespace

void verify(const std::string& path, Games& games, const Verification& how, const Tell& tell) {
  try {
    Verifier(path, games, how).run(tell);
  } catch (const HeaderDamage& damage) {
    Report report{path, damage.torn ? Verdict::torn : Verdict::damaged};
    report.summary = damage.what();
    tell(to_value(report));
  }
}

Report report_from(const std::string& path, const JobEnd& end, const Games& games) {
  Report report = end.messages.empty()
                      ? Report{path}
                      : from_value<Report>(end.messages.back(), "a worker's message");
  if (end.death) explain_death(report, *end.death, games);
  if (!end.error) return report;
  const std::vector<std::string_view> lines = split(*end.error, '\n');
  const bool found = is_finding(report.verdict);
  if (!found) {
    report.verdict = Verdict::unreadable;
    report.summary = lines.front();
  }
  report.add("error", std::vector<std::string>(lines.begin() + (found ? 0 : 1), lines.end()));
  return report;
}

Report verify_in_worker(const std::string& path, Games& games, const Verification& how) {
  return report_from(
      path, run_job(games.crew(), [&](const Tell& tell) { verify(path, games, how, tell); }),
      games);
}

}  // namespace cairn
