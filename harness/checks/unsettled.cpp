// The checks of goods while actions are struck by faults, or last for several ticks.
#include "harness/checks/run_checks.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {

void RunChecks::check_goods(const Step& step) {
  const Upset* upset = session_.is_upset() ? &session_.faults()->upset : nullptr;
  if (upset != nullptr && upset->restarts) return check_restart(step, *upset);
  add_to_the_unsettled(step, *stock_, step.events.ledger());
  const Calls& calls = step.events.calls;
  if (calls.held > 0 || (calls.waiting > 0 && memory.unsettled->fails)) return;
  settle(step);
}

void RunChecks::add_to_the_unsettled(const Step& step, Stock stock,
                                     std::span<const LedgerEntry> entries) {
  Unsettled& ticks =
      memory.unsettled ? *memory.unsettled : memory.unsettled.emplace(Unsettled{step.tick});
  stock.reach_back(ticks.stock);
  ticks.stock = std::move(stock);
  ticks.end = step.tick + 1;
  std::ranges::copy(entries, std::back_inserter(ticks.told));
  const std::vector<Verb>& verbs = game_.info().verbs;
  for (std::size_t i = 0; i < step.actions.size(); ++i) {
    if (step.accepted(i) && !fault_verb_of(step.actions[i], verbs))
      ticks.verbs.push_back(verbs[step.actions[i].verb].name);
  }
  if (!session_.is_upset()) return;
  ticks.fails = ticks.fails || session_.faults()->upset.fails;
  ticks.was_refused = ticks.was_refused || session_.faults()->upset.refuses;
}

void RunChecks::settle(const Step& step) {
  const Unsettled& ticks = *memory.unsettled;
  Events events = step.events;
  events.clear();
  for (const std::uint32_t place : step.events.rejected()) events.reject(place, 0, "");
  const bool was_sound = !findings().violation;
  std::vector<LedgerEntry> entries =
      ticks.fails ? fault_books_->credit(ticks, play_whole(), findings()) : ticks.told;
  if (was_sound && findings().violation) blame_a_fault(step);
  if (ticks.fails) entries.push_back(unexplained_in(entries, ticks.stock));
  for (LedgerEntry& entry : entries) events.enter_unpacked(std::move(entry));
  const Step all{step.tick, step.actions, events, step.run};
  if (step.events.calls.waiting > 0) {
    Findings on_trial;
    Books(*memory.books).check(all, ticks.stock, on_trial);
    if (on_trial.violation) return;  // What an action has taken, it may yet give.
  }
  const bool has_held_so_far = !findings().violation;
  check_books(all, ticks.stock);
  if (auto& violation = findings().violation;
      violation && has_held_so_far && session_.is_upset() && session_.faults()->upset.holds)
    violation->notes.set(
        "note",
        "an action was held meanwhile; if this needs that, take a lock before its first read");
  memory.unsettled.reset();
}

void RunChecks::check_restart(const Step& step, const Upset& upset) {
  const std::span<const LedgerEntry> entries = step.events.ledger();
  add_to_the_unsettled(step, upset.cuts ? *stock_ : *upset.stock_before,
                       entries.first(upset.entries_before));
  if (!upset.cuts) {
    settle(step);
    memory.unsettled = {step.tick, step.tick, *upset.stock_after};
  }
  const bool was_sound = !findings().violation;
  fault_books_->check_restart(*memory.unsettled, entries.subspan(upset.entries_before),
                              play_whole(), *memory.books, findings());
  memory.unsettled.reset();
  if (was_sound && findings().violation) blame_a_fault(step);
}

void RunChecks::blame_a_fault(const Step& step) {
  const bool is_its_own = contains(fault_properties, findings().violation->property);
  sort_out(is_its_own ? Blame{{fault_books_->symptom}}
                      : blame_for(*findings().violation, &step, *stock_),
           &step, {});
}

FaultBooks::PlayWhole RunChecks::play_whole() const {
  return [this](Tick begin, Tick end) { return session_.play_whole(begin, end); };
}

}  // namespace cairn
