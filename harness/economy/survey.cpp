#include "harness/economy/survey.hpp"

#include "harness/economy/learning.hpp"
#include "harness/explore/shortcuts/shortcuts.hpp"
#include "harness/fuzz/log_folder.hpp"
#include "harness/goods/economy_text.hpp"
#include "harness/replay/playback.hpp"
#include "harness/report/describe.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_shared_ticks_examined = 24;

std::vector<FlowGoods> goods_of(const Terms& terms) {
  std::vector<FlowGoods> goods;
  if (terms.is_anything) goods.push_back({"", "some"});
  for (const Term& term : terms.list) {
    const std::string text = to_text(Terms{{term}});
    goods.push_back({term.kind, text.substr(0, text.find(' '))});
  }
  return goods;
}

FlowReport report_of(const FlowRule& rule) {
  return {verbs_in_words(rule.verbs), goods_of(rule.spent), goods_of(rule.made)};
}

Where way_to(const LearnedFlow& learned) {
  const Flow& flow = learned.example.flow;
  std::vector<std::string> conditions{"event=flow", "kinds=" + kinds_in_words(flow)};
  if (flow.verbs.size() < 2) conditions.push_back("verb=" + verbs_in_words(flow.verbs));
  if (!learned.suspicion.empty()) conditions.emplace_back("admitted=false");
  return Where(conditions);
}

// Of the last tick of a run, whatever it breaks.
std::optional<Flow> last_flow_of(const Kit& kit, const TestCase& test,
                                 const WorkerOptions& workers) {
  const JobResult job = run_job(workers, [&](const SendMessage& send) {
    const LoadedGame game(kit, test.pack);
    Session session(game.rules(), test.start);
    keep_books(session, game, [&](const Flow& flow, bool /*is_admitted*/) {
      if (session.ticks() == test.script.ticks && flow.changes_totals()) send(flow);
    });
    ScriptActor script(test.script);
    session.play(script);
  });
  return job.messages.empty() ? std::nullopt : std::optional(job.messages.back().as<Flow>());
}

class Surveyor {
 public:
  Surveyor(const PlannedRuns& planned, const Campaign& campaign, const CampaignResult& result)
      : planned_(planned),
        campaign_(campaign),
        result_(result),
        seen_(flows_of(result.witnesses)),
        folder_(campaign.folder) {}

  std::vector<FlowReport> run() {
    learn();
    take_shared_ticks_apart();
    std::vector<FlowReport> reports;
    for (const Failure& failure : result_.report.failures) {
      if (failure.symptom && is_a_check(failure.property))
        reports.push_back(report_of_a_failure(failure));
    }
    run_jobs(
        flows_.size(), campaign_.workers,
        [&](std::size_t place, const SendMessage& send) { send(with_a_log(flows_[place])); },
        [&](std::size_t place, const JobResult& job) {
          job.throw_error();
          const LearnedFlow& flow = flows_[place];
          FlowReport& report = reports.emplace_back(report_of(flow.rule));
          std::tie(report.count, report.suspect, report.reason, report.rule) =
              std::tuple(flow.example.witness.times, !flow.suspicion.empty(), flow.suspicion,
                         to_text(flow.rule));
          const Logged logged = job.messages.empty() ? Logged() : job.messages.front().as<Logged>();
          std::tie(report.actions, report.lines) = std::tie(logged.actions, logged.lines);
          if (!logged.log.empty())
            report.log = folder_.store(stem_for(report.verb), "", logged.log);
          return true;
        });
    return reports;
  }

 private:
  struct Logged {
    std::string log;
    std::int64_t actions = 0;
    Lines lines{};
    CAIRN_FIELDS(log, actions, lines)
  };

  void learn() {
    flows_ = learn_flows(seen_, result_.report.events.accepted);
    kit_ = with_economy(planned_.game.kit(), economy_of(flows_));
  }

  std::optional<Counterexample> way_of(const LearnedFlow& flow, bool is_thorough) const {
    const Witness& witness = flow.example.witness;
    const Where where = way_to(flow);
    auto found = witness.ticks > 0
                     ? examine(kit_, result_.witnesses.test_of(witness), where, campaign_.workers)
                     : std::nullopt;
    if (!found || found->failure.property != where_property) return std::nullopt;
    if (campaign_.shrink_time_s == 0 && flow.rule.verbs.size() < 2) return found;
    if (!is_thorough)
      return shrink_briefly(kit_, *found, where, campaign_.workers).value_or(*found);
    const Deadline deadline(campaign_.shrink_time_s);
    const Simplify shortcuts = explore::shortcuts_for(kit_, *found, where, campaign_.workers);
    return shrink(kit_, *found, where, campaign_.workers, deadline, Seeds::any, shortcuts);
  }

  // Most such flows are of one action that was never seen alone.
  void take_shared_ticks_apart() {
    std::set<std::string> examined;
    while (examined.size() < most_shared_ticks_examined && !Interruption::asked()) {
      const auto shared = std::ranges::find_if(flows_, [&](const LearnedFlow& flow) {
        return flow.rule.verbs.size() > 1 && !examined.contains(kinds_in_words(flow.example.flow));
      });
      if (shared == flows_.end()) return;
      examined.insert(kinds_in_words(shared->example.flow));
      const auto small = way_of(*shared, /*is_thorough=*/false);
      const auto flow = small ? last_flow_of(kit_, small->test, campaign_.workers) : std::nullopt;
      if (!flow) continue;
      Witness witness{
          1, {small->test.start.seed}, shared->example.witness.start, small->test.script.ticks};
      for (const TimedAction& timed : small->test.script.actions)
        append_line(witness.actions, timed);
      seen_.push_back({*flow, std::move(witness)});
      learn();
    }
  }

  Logged with_a_log(const LearnedFlow& flow) const {
    const auto small = way_of(flow, /*is_thorough=*/!flow.suspicion.empty());
    if (!small) return {};
    Logged logged{log_of(kit_, *small, campaign_.workers), std::ssize(small->test.script.actions)};
    add_lines(logged.lines, small->test.script.actions, planned_.game.info());
    logged.lines.push_back(
        {"flow",
         amounts_in_words(
             last_flow_of(kit_, small->test, campaign_.workers).value_or(flow.example.flow))});
    return logged;
  }

  FlowReport report_of_a_failure(const Failure& failure) const {
    std::optional<Flow> flow;
    if (!failure.log.empty()) {
      LogReader log(failure.log);
      flow = last_flow_of(kit_, read_test_case(log, {kit_, log.header().pack}), campaign_.workers);
    }
    std::vector<std::string> verbs;
    for (const Deed& deed : failure.symptom->deeds) verbs.push_back(deed.verb);
    FlowReport report = report_of(FlowRule::just_for(flow.value_or(Flow{verbs})));
    std::tie(report.count, report.suspect, report.log, report.actions, report.lines) =
        std::tuple(failure.failing_runs, true, failure.log, failure.actions, failure.lines);
    report.reason =
        fmt::format("it breaks {}: {}", failure.property, split(failure.detail, '\n').front());
    return report;
  }

  const PlannedRuns& planned_;
  const Campaign& campaign_;
  const CampaignResult& result_;
  std::vector<SeenFlow> seen_;
  std::vector<LearnedFlow> flows_;
  Kit kit_;  // Whose economy enters all, and knows which flows are no suspects.
  LogFolder folder_;
};

}  // namespace

std::vector<FlowReport> survey_flows(const PlannedRuns& planned, const Campaign& campaign,
                                     const CampaignResult& result) {
  return Surveyor(planned, campaign, result).run();
}

std::string to_economy_file(std::span<const FlowReport> flows, const std::string& game) {
  std::string suspects;
  std::string rules;
  for (const FlowReport& flow : flows) {
    if (!flow.suspect) rules += flow.rule + '\n';
    if (!flow.suspect) continue;
    suspects += fmt::format("\n# Suspect: {}.\n", printable(flow.reason));
    if (!flow.rule.empty()) suspects += fmt::format("# {}\n", flow.rule);
  }
  return fmt::format(
      "# Each way in which {} makes and spends goods, as VERB: SPENT -> MADE.\n"
      "# `cairn fuzz --economy` fails on any other. An exchange holds for any multiple.\n"
      "# To admit a suspect, remove the # before its line. To admit a loop, end the line of one "
      "of\n"
      "# its exchanges with \"; varies\".\n{}\n{}",
      printable(game), suspects, rules);
}

}  // namespace cairn
