#include "harness/checks/run_checks.hpp"
#include "harness/checks/traits.hpp"
#include "harness/goods/economy_text.hpp"
#include "harness/process/firsts.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::string_view invariants_group = "invariants";

}  // namespace

RunChecks::RunChecks(const LoadedGame& game, Session& session, Invariants which,
                     std::span<const Cause> known)
    : game_(game),
      session_(session),
      which_(which),
      known_(known),
      offered_(bookkeeping_of(game)),
      own_(which == Invariants::all ? CheckerSet(game, session.driver().run()) : CheckerSet()) {
  memory.verbs.resize(game.info().verbs.size());
  for (const std::string& kind : game.rules().info().loot_events) tally.loot_events[kind];
  if (which == Invariants::none && !game.kit().economy) return;
  const Stock* stock = keep_books(session, game, [this, &session](Flow flow, bool is_admitted) {
    hear_flow(session, std::move(flow), is_admitted);
  });
  if (stock == nullptr || which == Invariants::none) return;
  stock_ = stock;
  memory.books.emplace(offered_, *stock_, findings());
  if (session.faults() != nullptr) fault_books_.emplace(game.rules().edge(), *stock_);
  if (!findings().violation) return;
  const Blame blame = blame_for(*findings().violation, nullptr, *stock_);
  sort_out(blame, nullptr, blame.kinds);
}

// Where an event is sought, a flow is one.
void RunChecks::hear_flow(Session& session, Flow flow, bool is_admitted) {
  if (which_ == Invariants::none && flow.changes_totals())
    session.driver().edit_events().note("flow", [&] {
      return Object{{"verb", verbs_in_words(flow.verbs)},
                    {"change", amounts_in_words(flow)},
                    {"kinds", kinds_in_words(flow)},
                    {"moved", to_value(flow.moved)},
                    {"admitted", is_admitted}};
    });
  coming_flow_ = std::move(flow);
}

void RunChecks::check(const Step& step) {
  if (game_.kit().new_lines) {
    const Value told = game_.kit().new_lines(!step.actions.empty() &&
                                             step.events.rejected().size() == step.actions.size());
    each_line_that_ran(told, Firsts::note);
    session_.driver().edit_events().new_code = hashes_of_the_lines_in(told);
  }
  for (const Event& event : step.events.list()) {
    if (event.loot) {
      ++tally.loot_events[event.kind];
    } else if (!contains(std::array<std::string_view, 5>{"reject", late_rejection_event,
                                                         goods_event::entry, progress_event,
                                                         traced_draw_event},
                         event.kind) &&
               !contains(game_.info().other_events, event.kind)) {
      ++tally.undeclared_events[event.kind];
    }
  }
  count_draws(tally.tables, step.events.ledger(), game_.info().odds);
  flow_ = std::exchange(coming_flow_, {});
  for (std::size_t i = 0; i < step.actions.size(); ++i) {
    if (!step.accepted(i)) continue;
    if (!fault_verb_of(step.actions[i], game_.info().verbs))
      ++tally.accepted[game_.info().verbs[step.actions[i].verb].name];
    memory.verbs[step.actions[i].verb] = true;
    ++memory.actions;
  }
  if (findings().violation) return;
  ++counts_.ticks;
  findings().tick = step.tick;
  const bool restarts = session_.is_upset() && session_.faults()->upset.restarts;
  if (restarts && which_ == Invariants::all) own_.restart(game_, step.run);
  // A linked game's invariants would see an action half done.
  if (!restarts && (step.events.calls.held == 0 || game_.kit().is_child)) own_.check(step);
  if (const auto& violation = findings().violation) {
    const std::set<std::string> itself{violation->property};
    sort_out({.kinds = itself}, &step, itself);
  }
  if (stock_ == nullptr) return;
  const bool is_plain = !memory.unsettled && step.events.calls.waiting == 0 && !session_.is_upset();
  is_plain ? check_books(step, *stock_) : check_goods(step);
  if (!offered_.ledger) return;
  const std::vector<LedgerEntry>& ledger = step.events.ledger();
  if (!stock_->holders().empty() || !stock_->changes().empty() || !ledger.empty())
    ++counts_.ticks_with_goods;
  counts_.trades += std::ranges::count_if(
      ledger, [](const LedgerEntry& entry) { return !entry.made.empty() && is_exchange(entry); });
  // A loop is tried again in other ways, in which a fault would strike something else.
  if (session_.faults() != nullptr && session_.faults()->has_met_a_fault()) {
    memory.exchanges = {};
  } else if (!findings().violation && is_plain) {
    memory.exchanges.hear(step, *stock_);
  }
}

void RunChecks::check_books(const Step& step, const Stock& stock) {
  std::optional<Violation>& violation = findings().violation;
  const bool was_sound = !violation;
  memory.books->check(step, stock, findings());
  if (fault_books_) {
    fault_books_->note(step.events.ledger());
    fault_books_->note(std::array{unexplained_in(step.events.ledger(), stock)});
  }
  if (!memory.written_off.empty() && flow_ &&
      std::ranges::any_of(stock.changes(), [&](const LotChange& change) {
        return memory.written_off.contains(change.lot.goods.kind);
      }))
    flow_.reset();
  if (!violation) return;
  const std::optional<Flow> flow = std::exchange(flow_, {});
  if (!was_sound) return;
  const bool lasts = violation->property == "sound_counts" || violation->property == "one_place";
  if (flow && !lasts && !game_.kit().economy->is_open() && !game_.kit().economy->admits(*flow))
    violation->notes.set("if meant", fmt::format("add to {} the line {}", game_.kit().economy->path,
                                                 to_text(FlowRule::just_for(*flow))));
  const Blame blame = blame_for(*violation, &step, stock);
  sort_out(blame, &step, lasts ? blame.kinds : std::set<std::string>());
}

// With what was done in that step, and before.
Symptom RunChecks::completed(Symptom symptom, const Step* step) const {
  for (std::size_t i = 0; step != nullptr && i < step->actions.size(); ++i) {
    // A fault is among the verbs, and is the deed only where it strikes no action.
    if (fault_verb_of(step->actions[i], game_.info().verbs) && !symptom.deeds.empty()) continue;
    if (step->accepted(i)) symptom.deeds.push_back(deed_of(step->actions[i], game_.info(), stock_));
  }
  for (std::size_t verb = 0; verb < memory.verbs.size(); ++verb) {
    if (memory.verbs[verb]) symptom.verbs.push_back(game_.info().verbs[verb].name);
  }
  std::ranges::sort(symptom.verbs);
  symptom.actions = memory.actions;
  symptom.ticks = step != nullptr ? step->tick + 1 : 0;
  return symptom;
}

// Takes the violation back if it is known, or only follows from one that is.
void RunChecks::sort_out(Blame blame, const Step* step, const std::set<std::string>& to_write_off) {
  if (std::ranges::none_of(blame.kinds, [&](const std::string& kind) {
        return memory.written_off.contains(kind);
      })) {
    Cause cause{findings().violation->property, "", completed(std::move(blame.symptom), step)};
    const auto known =
        std::ranges::find_if(known_, [&](const Cause& each) { return explains(each, cause); });
    if (known == known_.end()) {
      symptom_ = std::move(cause.symptom);
      return;
    }
    const auto place = static_cast<std::size_t>(known - known_.begin());
    passed.resize(known_.size());
    ++passed[place];
    if (!contains(memory.past, place)) memory.past.push_back(place);
    memory.written_off.insert(to_write_off.begin(), to_write_off.end());
  }
  findings().violation.reset();
  findings().also_broken.clear();
}

void RunChecks::finish(const std::function<TestCase()>& played, std::set<std::string>& known_luck,
                       Patience patience) {
  if (findings().violation || memory.exchanges.made().size() < 2) return;
  // One that would be laid to a known cause needs little proof.
  const Cause cause{"no_gain_loop", "", completed({}, nullptr)};
  if (std::ranges::any_of(known_, [&](const Cause& each) { return explains(each, cause); }))
    patience = Patience::brief;
  loops_ = judge_loops(memory.exchanges, game_, played, known_luck, patience);
  findings().violation = loops_.violation;
  if (!loops_.violation) return;
  sort_out({}, nullptr, {});
  if (findings().violation) return;
  for (const LoopExchange& exchange : loops_.loop->exchanges)
    known_luck.insert(exchange.spent + " -> " + exchange.made);
}

void RunChecks::add_to(Checks& checks) const {
  if (which_ == Invariants::none) return;
  Checks own;
  if (which_ == Invariants::all) add_own_to(own);
  add_goods_to(own);
  std::int64_t judged = own_.any_in_force() && game_.kit().checks.empty() ? counts_.ticks : 0;
  for (const CheckResult& check : own) judged += check.judged;
  record(checks, own);
  own_.any_in_force() || offered_.holdings
      ? record_held(checks, invariants_group, judged)
      : record_skip(checks, {"invariants", "the game has none",
                             "have it say what everyone holds, or report `broken`"});
  const auto& violation = findings().violation;
  if (!violation) return;
  record_failure(checks, invariants_group, violation->property + " is broken");
  std::set<std::string> broken = findings().also_broken;
  broken.insert(violation->property);
  for (const std::string& property : broken)
    record_failure(checks, property, "it is broken", invariants_group);
  if (broken.contains(offered_.conservation_name))
    record_failure(checks, "goods_conserved", "it is broken");
}

void RunChecks::restart_counts() {
  counts_ = {};
  passed.clear();
  findings().judged.clear();
  for (auto& [kind, times] : tally.loot_events) times = 0;
  tally = {std::move(tally.loot_events)};
}

std::int64_t RunChecks::judged_by(const std::string& property) const {
  const auto count = findings().judged.find(property);
  return count != findings().judged.end() ? count->second : 0;
}

void RunChecks::add_own_to(Checks& checks) const {
  const Kit& kit = game_.kit();
  for (const std::string& name : kit.checks)
    record_held(checks, name, kit.counts_checks ? judged_by(name) : counts_.ticks,
                invariants_group);
  std::int64_t loot_events = 0;
  for (const auto& [kind, times] : tally.loot_events) loot_events += times;
  for (const std::string& name : game_.format_checks().names)
    record_held(checks, name, loot_events, invariants_group);
  for (const Skip& skip : game_.format_checks().skipped)
    record_skip(checks, skip, invariants_group);
  for (const Skip& skip : own_.skipped()) record_skip(checks, skip);
}

void RunChecks::add_goods_to(Checks& checks) const {
  if (!offered_.holdings) return;
  for (const char* name : {"sound_counts", "one_place", "rolls_never_change", "unique_once"})
    record_held(checks, name, judged_by(name));
  for (const std::string_view name :
       std::span(fault_properties.data(), fault_books_ ? fault_properties.size() : 0))
    record_held(checks, name, judged_by(std::string(name)));
  if (!offered_.ledger) return;
  record_held(checks, "goods_conserved", counts_.ticks_with_goods);
  if (offered_.conservation_name != "goods_conserved")
    record_held(checks, offered_.conservation_name, counts_.ticks_with_goods, invariants_group);
  record_held(checks, "source_drops_once", judged_by("source_drops_once"));
  record_held(checks, "no_gain_loop", counts_.trades);
  if (!loops_.note.empty()) record(checks, {.name = "no_gain_loop", .reason = loops_.note});
  if (loops_.skipped) record_skip(checks, *loops_.skipped);
}

}  // namespace cairn
