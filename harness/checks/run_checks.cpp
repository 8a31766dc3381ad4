#include "harness/checks/run_checks.hpp"
#include "harness/goods/gain_loop.hpp"
#include "sim/core/find.hpp"

namespace cairn {

RunChecks::RunChecks(const LoadedGame& game, Session& session, Invariants which)
    : game_(game),
      which_(which),
      offered_(game.rules().bookkeeping()),
      own_(which == Invariants::all ? CheckerSet(game, session.driver().run()) : CheckerSet()),
      stock_(which != Invariants::none ? session.keep_stock() : nullptr) {
  for (const std::string& kind : game.rules().info().loot_events) tally.loot_events[kind];
  if (stock_ != nullptr) memory.books.emplace(offered_, *stock_, findings());
}

void RunChecks::check(const Step& step) {
  for (const Event& event : step.events.list()) {
    if (event.loot) {
      ++tally.loot_events[event.kind];
    } else if (!contains(std::array<std::string_view, 4>{"reject", goods_event::entry,
                                                         progress_event, traced_draw_event},
                         event.kind) &&
               !contains(game_.info().other_events, event.kind)) {
      ++tally.undeclared_events[event.kind];
    }
  }
  for (const Event& drop : table_drops(step.events.ledger())) count_drop(tally.tables, drop);
  for (std::size_t i = 0; i < step.actions.size(); ++i) {
    if (step.accepted(i)) ++tally.accepted[game_.info().verbs[step.actions[i].verb].name];
  }
  own_.check(step);
  if (stock_ == nullptr || findings().violation) return;
  memory.books->check(step, *stock_, findings());
  if (offered_.ledger) memory.exchanges.hear(step, *stock_);
}

void RunChecks::finish(const std::function<TestCase()>& played, std::set<std::string>& known_luck) {
  if (findings().violation || memory.exchanges.made().size() < 2) return;
  LoopVerdict verdict = judge_loops(memory.exchanges, game_, played, known_luck);
  findings().violation = std::move(verdict.violation);
  loops_skipped_ = std::move(verdict.skipped);
}

void RunChecks::add_to(Checks& checks) const {
  if (which_ == Invariants::none) return;
  constexpr std::string_view group = "invariants";
  own_.any_in_force() || offered_.holdings
      ? record_pass(checks, group)
      : record_skip(checks, {"invariants", "the game has none",
                             "have it say what everyone holds, or report `broken`"});
  if (which_ == Invariants::all) {
    for (const auto* names : {&game_.kit().checks, &game_.format_checks().names}) {
      for (const std::string& name : *names) record_pass(checks, name, group);
    }
    for (const Skip& skip : game_.format_checks().skipped) record_skip(checks, skip, group);
    for (const Skip& skip : own_.skipped()) record_skip(checks, skip);
  }
  for (const char* name : {"sound_counts", "one_place", "rolls_never_change", "unique_once"}) {
    if (offered_.holdings) record_pass(checks, name);
  }
  for (const char* name : {"goods_conserved", "source_drops_once", "no_gain_loop"}) {
    if (offered_.ledger) record_pass(checks, name);
  }
  if (offered_.ledger) record_pass(checks, offered_.conservation_name, group);
  if (loops_skipped_) record_skip(checks, *loops_skipped_);
  if (const auto& violation = findings().violation) {
    record_failure(checks, group, violation->property + " is broken");
    record_failure(checks, violation->property, "it is broken", group);
    if (violation->property == offered_.conservation_name)
      record_failure(checks, "goods_conserved", "it is broken");
  }
}

}  // namespace cairn
