#include "harness/fuzz/trial.hpp"

#include "harness/replay/determinism.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr const char* from_worker = "a worker's message";

Value cue_message(Tick tick, const Action& action, const GameInfo& info, const Origins& origins) {
  std::vector<Origin> traced;
  for (const Argument& argument : info.verbs[action.verb].args)
    traced.push_back(origins.origin_of(argument.field, action.numbers.at(traced.size())));
  return Object{{"tick", tick},
                {"action", action_to_value(action, info.verbs)},
                {"origins", to_value(traced)}};
}

std::optional<Violation> failure_in(const JobEnd& end) {
  end.throw_error();
  return end.death ? as_failure(*end.death)
                   : from_value<TrialResult>(end.messages.back(), from_worker).failure;
}

// The first line of a crash's cause, without what differs from one crash of a kind to the next.
std::string kind_of(const Violation& failure) {
  std::string kind = failure.property == "crash"
                         ? failure.detail.substr(0, failure.detail.find_first_of(":\n"))
                         : "";
  return failure.property + kind;
}

}  // namespace

TrialResult play(const Trial& trial, const Crew& crew, const Tell& write_ahead) {
  const auto get_script = [&] {
    Performance performance(trial.subject, trial.start, trial.where);
    trial.perform(performance);
    return performance.script();
  };
  const JobEnd elsewhere =
      trial.deep ? play_elsewhere(trial.subject, trial.start, get_script, crew) : JobEnd();
  Tick tick = 0;
  const Performance::WriteAhead tell_cues = [&](std::span<const Action> actions,
                                                const Origins& origins) {
    for (const Action& action : actions)
      write_ahead(cue_message(tick, action, trial.subject.info(), origins));
    ++tick;
  };
  Performance performance(trial.subject, trial.start, trial.where,
                          write_ahead ? tell_cues : nullptr);
  trial.perform(performance);
  Findings& findings = performance.referee().findings();
  TrialResult result{findings.violation, false, performance.driver().ticks(),
                     std::move(findings.situations)};
  result.has_invariants = performance.referee().has_checkers();
  if (result.failure || !trial.deep) return result;

  if (write_ahead) write_ahead(Object{{"deep_after", result.ticks}});
  const DeterminismResult checked =
      check_determinism(trial.subject, trial.start, performance.script(), elsewhere, trial.sought);
  result.failure = checked.violation;
  result.deep = checked.violation.has_value();
  result.restore_skipped = checked.restore_skipped;
  return result;
}

std::optional<Violation> try_in_worker(const Trial& trial, const Crew& crew) {
  return failure_in(run_job(
      crew, [&](const Tell& tell) { tell(to_value(TrialResult{play(trial, crew).failure})); }));
}

std::optional<Case> capture(const Trial& trial, const Crew& crew,
                            const std::function<void()>& warm_up) {
  const JobEnd end = run_job(crew, [&](const Tell& tell) {
    if (warm_up) warm_up();
    tell(to_value(play(trial, crew, tell)));
  });
  const std::optional<Violation> failure = failure_in(end);
  if (!failure) return std::nullopt;
  Case found{trial.subject, trial.start, {{}, failure->tick + 1}, *failure};
  for (const Value& message : end.messages) {
    if (!message["deep_after"].is_null()) {
      found.deep = true;
      found.script.ticks = message["deep_after"].integer();  // Where the checks look depends on it.
    } else if (!message["action"].is_null()) {
      found.script.cues.push_back(
          {message["tick"].integer(),
           read_action(Node(message["action"], from_worker), trial.subject.info().verbs),
           from_value<std::vector<Origin>>(message["origins"], from_worker)});
    }
  }
  std::erase_if(found.script.cues,
                [&](const TracedCue& cue) { return cue.tick >= found.script.ticks; });
  return found;
}

Violation as_failure(const Death& death) {
  return {std::string(death.property()),
          death.cause + (death.errors.empty() ? "" : "\n") + death.errors, death.tick};
}

bool same_failure(const Violation& a, const Violation& b) { return kind_of(a) == kind_of(b); }

}  // namespace cairn
