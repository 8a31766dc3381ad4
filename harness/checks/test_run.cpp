#include "harness/checks/test_run.hpp"
#include "harness/checks/crash_cause.hpp"
#include "harness/goods/economy.hpp"
#include "harness/process/firsts.hpp"
#include "harness/report/describe.hpp"
#include "harness/run/environment.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

// In the journal, after the actions: the play is over, and took this many ticks.
constexpr char end_of_play = '\f';
constexpr std::size_t most_ticks_ahead = 128;
constexpr std::int64_t huge = std::int64_t{1} << 53;

void note_firsts(const Step& step, const Stock* stock) {
  for (const LotChange& change :
       stock != nullptr ? std::span(stock->changes()) : std::span<const LotChange>())
    Firsts::note("kinds of goods", change.lot.goods.kind);
  for (const LedgerEntry& entry : step.events.ledger()) {
    if (!entry.source.empty()) Firsts::note("sources", without_numbers(entry.source));
  }
}

void note_firsts(std::string_view what, const std::map<std::string, std::int64_t>& counts) {
  for (const auto& [name, times] : counts) {
    if (times > 0) Firsts::note(what, name);
  }
}

}  // namespace

Cause TestResult::whole_cause() const {
  return symptom ? Cause::of(failure->property, *symptom) : Cause{failure->property, cause};
}

Script TestResult::script() const { return {parse_actions(actions, ticks), ticks}; }

TestResult TestResult::of(const WorkerFailure& failure) {
  const std::vector<std::string_view> journal = split(failure.journal, end_of_play);
  TestResult result{Violation{std::string(failure.property()),
                              failure.cause + (failure.errors.empty() ? "" : "\n") + failure.errors,
                              failure.tick},
                    failure.hung ? "" : crash_cause(failure), journal.size() > 1};
  result.ticks = result.deep ? parse_integer<Tick>(journal.back()).value_or(0) : failure.tick + 1;
  result.steps = result.ticks;
  result.actions = journal.front();
  record_failure(result.checks, "survival", "the sim crashed or hung");
  return result;
}

TestRun::TestRun(const LoadedGame& game, const Start& start, const Goal& goal, bool aside)
    : game_(game),
      start_(start),
      goal_(goal),
      aside_(aside),
      session_(
          game.rules(),
          {start.seed, start.setup, start.rules, start.trace, goal.deep || goal.against != nullptr},
          goal.where.empty() ? Detail::loot : Detail::all),
      checks_(game, session_, goal.where.empty() ? goal.invariants : Invariants::none, goal.known),
      origins_(game.info()) {
  if (goal.against != nullptr) lockstep_.emplace(*goal.against, game, start, session_);
  session_.watch([this](const Step& step) { watch(step); });
  if (Firsts::are_wanted()) note_firsts({0, {}, last_events(), run()}, checks_.stock());
}

void TestRun::drop_one_sided(std::vector<Action>& actions) const {
  if (lockstep_)
    std::erase_if(actions, [&](const Action& action) { return !goal_.against->knows(action); });
}

void TestRun::write_ahead(std::vector<Action>& actions) {
  const std::size_t written = tick_begins_at_ = lines_.size();
  for (Action& action : actions) {
    const TimedAction& timed = script_.actions.emplace_back(
        TimedAction::traced(ticks(), std::move(action), info(), origins_));
    append_line(lines_, timed);
    action = timed.action;
  }
  if (!aside_) add_to_journal(std::string_view(lines_).substr(written));
}

void TestRun::watch(const Step& step) {
  ++script_.ticks;
  ++steps_;
  for (const std::uint32_t place : step.events.rejected())
    rejected_.push_back(static_cast<std::uint32_t>(script_.actions.size() - step.actions.size()) +
                        place);
  if (session_.is_upset()) name_the_places(step.actions.size());
  if (lockstep_) lockstep_->follow(step);
  if (lockstep_ && lockstep_->parting())
    checks_.findings().violation = lockstep_->parting()->violation;
  checks_.check(step);
  if (const auto& flow = checks_.flow();
      flow && game_.kit().economy->is_open() && (flow->changes_totals() || flow->verbs.size() < 2))
    note(flows_, to_json(to_value(*flow)));
  for (const LedgerEntry& entry : step.events.ledger()) {
    if (info().odds.contains(entry.table)) note(tables_, entry.table);
  }
  if (Firsts::are_wanted()) note_firsts(step, checks_.stock());
  origins_.hear(step.events);
  if (goal_.deep) trace_.add(session_.driver());
  for (const Event& event : step.events.list()) {
    if (!goal_.where.empty() && goal_.where.matches(step.tick, event))
      checks_.findings().broke(where_property, describe(event));
  }
  if (checks_.findings().violation) session_.stop();
}

// A fault goes by the number of its call, and has the place of that only for people to read.
void TestRun::name_the_places(std::size_t actions) {
  const auto tick = std::span(script_.actions).last(actions);
  for (const auto& [index, place] : session_.faults()->upset.places)
    tick[index].action.set_text(2, place);
  lines_.resize(tick_begins_at_);
  for (const TimedAction& timed : tick) append_line(lines_, timed);
}

void TestRun::note(std::map<std::string, Sighting>& sightings, const std::string& key) {
  Sighting& sighting = sightings[key];
  ++sighting.times;
  Tick& shortest = shortest_ways_.try_emplace(key, Session::no_limit).first->second;
  if (script_.ticks < shortest) sighting = {sighting.times, shortest = script_.ticks, lines_};
}

// A game with no limit of its own may turn a huge argument into more goods than can be counted.
// That is no fault of its adapter's, and only ends this run.
void TestRun::step_within_limits() try { session_.step(queued()); } catch (const Error& error) {
  const auto is_huge = [&](const TimedAction& timed) {
    const std::vector<Argument>& arguments = info().verbs[timed.action.verb].args;
    for (std::size_t place = 0; place < arguments.size(); ++place) {
      const std::int64_t number = timed.action.numbers.at(place);
      if (arguments[place].kind != ArgumentKind::real && (number > huge || number < -huge))
        return true;
    }
    return std::ranges::any_of(timed.action.texts, [](const std::string& text) {
      return text.find(std::to_string(INT64_MAX)) != std::string::npos;
    });
  };
  if (std::string_view(error.what()).find("count") == std::string_view::npos ||
      std::ranges::none_of(script_.actions, is_huge))
    throw;
  std::erase_if(script_.actions,
                [&](const TimedAction& timed) { return timed.tick >= script_.ticks; });
  session_.stop();
}

bool TestRun::tick() {
  if (!over()) {
    drop_one_sided(queued());
    write_ahead(queued());
    step_within_limits();
  }
  queued().clear();
  return !over();
}

bool TestRun::over() const {
  return session_.stopped() || (!scripted_ && (run().finished() || ticks() >= goal_.most_ticks));
}

void TestRun::play_all(std::vector<std::vector<Action>> ticks) {
  for (std::span<std::vector<Action>> rest = ticks; !rest.empty() && !over();) {
    const auto some = rest.first(std::min(rest.size(), most_ticks_ahead));
    play_ahead(some);
    rest = rest.subspan(some.size());
  }
}

void TestRun::play_ahead(std::span<std::vector<Action>> ticks) {
  for (std::vector<Action>& actions : ticks) drop_one_sided(actions);
  if (ticks.size() > 1 && (!lockstep_ || lockstep_->may_work_ahead())) {
    for (std::size_t i = 0; i < ticks.size() && session_.driver().foresee(ticks[i]);) ++i;
    for (std::size_t i = 0; lockstep_ && i < ticks.size() && lockstep_->foresee(ticks[i]);) ++i;
  }
  for (std::vector<Action>& actions : ticks) {
    queued() = std::move(actions);
    if (!tick()) return;
  }
}

void TestRun::follow(const Script& script, Tick begin, Tick end) {
  scripted_ = true;
  follow_ahead(script, begin, end);
  scripted_ = false;
}

// Ticks are sent ahead up to the first with an id whose origin has not been heard of yet.
void TestRun::follow_ahead(const Script& script, Tick begin, Tick end) {
  auto next = std::ranges::lower_bound(script.actions, begin, {}, &TimedAction::tick);
  const auto is_unheard = [&](Origin origin) { return origin != 0 && !origins_.id_from(origin); };
  std::vector<std::vector<Action>> ticks;
  for (Tick at = begin; at < end && !over(); ++at) {
    const auto last = std::find_if(next, script.actions.end(),
                                   [&](const TimedAction& timed) { return timed.tick != at; });
    if (ticks.size() == most_ticks_ahead || std::any_of(next, last, [&](const TimedAction& timed) {
          return std::ranges::any_of(timed.origins, is_unheard);
        })) {
      play_ahead(ticks);
      ticks.clear();
    }
    ticks.push_back(std::exchange(queued(), {}));
    for (; next != last; ++next) ticks.back().push_back(next->in_run_with(origins_));
  }
  if (!over()) play_ahead(ticks);
}

const Action* TestRun::last_action() const {
  return script_.actions.empty() ? nullptr : &script_.actions.back().action;
}

std::optional<TestRun::Checkpoint> TestRun::checkpoint(const Value& saved, int slot) {
  Value snapshot = session_.driver().snapshot(saved, slot);
  auto other_build = lockstep_ ? lockstep_->checkpoint(slot) : Lockstep::Checkpoint();
  if (snapshot.is_null() || !other_build) return std::nullopt;
  return Checkpoint{
      std::move(snapshot), ticks(),  script_.actions.size(), lines_.size(), session_.stock(),
      checks_.memory,      origins_, std::move(*other_build)};
}

void TestRun::go_back(const Checkpoint& point) {
  script_.actions.resize(point.actions);
  script_.ticks = point.ticks;
  std::erase_if(rejected_, [&](std::uint32_t action) { return action >= point.actions; });
  lines_.resize(point.line_bytes);
  rewrite_journal();
  session_.go_back(point.snapshot, point.ticks, point.stock);
  if (lockstep_) lockstep_->go_back(point.other_build, point.ticks);
  checks_.memory = point.memory;
  checks_.findings().violation.reset();
  checks_.findings().also_broken.clear();
  origins_ = point.origins;
}

void TestRun::rewrite_journal() const {
  clear_journal();
  add_to_journal(lines_);
}

void TestRun::judge_loops(std::set<std::string>& known_luck, Patience patience) {
  checks_.finish([&] { return TestCase{game_.pack(), start_, script_}; }, known_luck, patience);
}

TestResult TestRun::take_counts() {
  TestResult result{.steps = std::exchange(steps_, 0), .events = checks_.tally};
  for (const auto& [situation, times] : checks_.findings().situations)
    result.reached[situation] = times - std::exchange(told_situations_[situation], times);
  note_firsts("verbs", result.events.accepted);
  note_firsts("situations", result.reached);
  note_firsts("loot events", result.events.loot_events);
  record_held(result.checks, "survival", result.steps);
  checks_.add_to(result.checks);
  std::tie(result.passed, result.flows, result.tables) =
      std::tuple(checks_.passed, std::exchange(flows_, {}), std::exchange(tables_, {}));
  checks_.restart_counts();
  if (lockstep_) {
    lockstep_->add_to(result.checks);
    result.compared = lockstep_->take_tally();
  }
  return result;
}

TestResult TestRun::finish() {
  if (lockstep_) lockstep_->explain(script_);
  TestResult result = take_counts();
  result.failure = checks_.findings().violation;
  result.ticks = result.failure ? result.failure->tick + 1 : ticks();
  if (const auto& parting = lockstep_ ? lockstep_->parting() : std::nullopt) {
    std::tie(result.failure, result.cause) = std::tie(parting->violation, parting->cause);
  } else if (result.failure) {
    result.symptom = checks_.symptom();
  }
  for (const std::size_t place : checks_.memory.past) result.past.push_back(goal_.known[place]);
  result.ends_with_a_rejection = !last_events().rejected().empty();
  result.ends_with_a_change = checks_.stock() == nullptr || !checks_.stock()->changes().empty();
  if (goal_.deep && !result.failure) {
    add_to_journal(fmt::format("{}{}", end_of_play, ticks()));
    result.failure =
        check_determinism_here({game_, start_, script_, trace_}, *goal_.deep, result.checks);
    result.deep = result.failure.has_value();
    trace_.environment = environment_of(game_.kit());
    result.trace = std::move(trace_);
  }
  if (result.failure || result.trace || goal_.lists_rejections)
    std::tie(result.actions, result.rejected) = std::tie(lines_, rejected_);
  return result;
}

}  // namespace cairn
