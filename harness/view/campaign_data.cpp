#include "harness/view/campaign_data.hpp"

#include "harness/replay/verify.hpp"
#include "harness/view/page.hpp"
#include "harness/view/run_data.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {
namespace {

List never_reached(const FuzzReport& report, const GameInfo& info) {
  List never;
  const auto add = [&](std::string_view what, const std::string& name, const Value& reasons) {
    never.emplace_back(Object{{"what", what}, {"name", name}, {"reasons", reasons}});
  };
  for (const Verb& verb : std::span(info.verbs).first(own_verbs(info))) {
    if (report.events.accepted.contains(verb.name)) continue;
    const auto reasons = report.reach.rejections.find(verb.name);
    add("verbs", verb.name,
        reasons != report.reach.rejections.end() ? to_value(reasons->second) : Value(List{}));
  }
  for (const auto& [situation, times] : report.reached) {
    if (times == 0) add("situations", situation, List{});
  }
  for (const auto& [kind, times] : report.events.loot_events) {
    if (times == 0) add("loot events", kind, List{});
  }
  for (const std::string& holder : report.reach.untouched_holders()) add("holders", holder, List{});
  return never;
}

// Empty if there is no log, or it does not show the failure again.
std::string packed_run(const Failure& failure, Games& games) {
  if (failure.log.empty()) return "";
  const Report report = redacted(verify_in_worker(failure.log, games), {games.command()});
  if (!is_finding(report.verdict)) return "";
  const JobResult job = run_job(games.workers(), [&](const SendMessage& send) {
    send(packed(run_data(games.game_of(LogReader(failure.log).header(), failure.log), report)));
  });
  return job.messages.empty() ? "" : job.messages.front().as<std::string>();
}

List milestones_in(const Firsts& firsts, const FuzzReport& report) {
  std::multimap<double, Value> by_time;
  for (const auto& [what, names] : firsts.by_what()) {
    for (const auto& [name, when] : what != ran_rejected_key ? names : Firsts::Names())
      by_time.emplace(when.seconds,
                      Object{{"seconds", std::min(when.seconds, report.seconds)},
                             {"runs", std::min(when.run, report.runs)},
                             {"what", what == ran_key ? "lines of code" : what},
                             {"name", what == ran_key ? name.substr(name.rfind('/') + 1) : name}});
  }
  List milestones;
  for (auto& [seconds, milestone] : by_time) milestones.push_back(std::move(milestone));
  return milestones;
}

}  // namespace

Value coverage_data(const Coverage& coverage, const FuzzReport& report, bool with_source) {
  List files;
  for (const SourceFile& file : coverage.files) {
    Object lines;
    for (const auto& [line, how] : file.lines) lines.push_back({std::to_string(line), how});
    files.emplace_back(Object{
        {"path", file.short_path()}, {"lines", lines}, {"text", with_source ? file.text : ""}});
  }
  Value data = coverage.to_json(report.reach.kinds);
  data.set("files", files);
  return data;
}

Value campaign_data(const FuzzReport& report, const Firsts& firsts, const LoadedGame& game,
                    Games& games, const SuggestedFlags& flags) {
  List findings;
  for (const Failure& failure : report.failures) {
    findings.emplace_back(Object{{"property", failure.property},
                                 {"detail", failure.detail},
                                 {"run", failure.run},
                                 {"failing_runs", failure.failing_runs},
                                 {"lines", to_value(to_lines(failure, flags))},
                                 {"packed", packed_run(failure, games)}});
  }
  return Object{{"page", "campaign"},
                {"runs", report.runs},
                {"ticks", report.ticks},
                {"seconds", report.seconds},
                {"interrupted", report.interrupted},
                {"conservation_name", game.rules().bookkeeping().conservation_name},
                {"milestones", milestones_in(firsts, report)},
                {"never", never_reached(report, game.info())},
                {"findings", findings},
                {"known", to_value(known_lines(report, flags))},
                {"rates", to_value(report.rates)},
                {"checks", to_value(report.checks)}};
}

}  // namespace cairn
