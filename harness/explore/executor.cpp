#include "harness/explore/executor.hpp"

#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_marks = 32;
constexpr Tick idle_ticks_in_a_step = 3;       // They are sent ahead, and seldom change much.
constexpr std::size_t facts_per_action = 250;  // A larger state is looked at less often.
constexpr std::int64_t steps_between_idle_looks = 16;
// The last of a way, in which it sees what each player brings about.
constexpr Tick watched_ticks = 3;
constexpr Tick longest_unwatched_wait = 128;
constexpr std::uint64_t bytes_of_a_small_state = 32'768;
constexpr std::uint64_t saved_bytes_in_a_step = 512;
constexpr std::int64_t steps_to_open_a_store = 10;

}  // namespace

std::int64_t extra_steps_to_save(const Rates& rates) {
  const Rate saves = rates.of(Topic::saved_bytes);
  const std::uint64_t bytes = saves.hits / std::max<std::uint64_t>(saves.tries, 1);
  return static_cast<std::int64_t>(
      (std::max(bytes, bytes_of_a_small_state) - bytes_of_a_small_state) / saved_bytes_in_a_step);
}

Tick most_ticks_to_hash(const Kit& kit) {
  constexpr Tick most_bytes = 64 * bytes_of_a_small_state;
  return kit.state_bytes > Tick{bytes_of_a_small_state}
             ? std::max<Tick>(most_bytes / kit.state_bytes, 2)
             : Session::no_limit;
}

Script until(Script script, Tick ticks) {
  script.actions.erase(std::ranges::lower_bound(script.actions, ticks, {}, &TimedAction::tick),
                       script.actions.end());
  script.ticks = ticks;
  return script;
}

Script script_of(const std::string& lines) {
  Script script{parse_actions(lines)};
  script.ticks = script.actions.empty() ? 0 : script.actions.back().tick + 1;
  return script;
}

Executor::Executor(const LoadedGame& game, const StartPoint& start, const Goal& goal,
                   Corpus& corpus, Reach& reach, Hooks hooks)
    : game_(game),
      start_point_(start),
      start_{start.seed, start.setup, start.rules},
      goal_(goal),
      rates_(corpus.rates),
      by_snapshots_(!game.rules().edge().is_declared() &&
                    (game.kit().checks_survive_load || !game.kit().checkers) &&
                    !game.format_checks().make && corpus.rates.of(Topic::load_misleads).tries == 0),
      observer_(corpus, reach, goal.cast, combine(start.pack, start.seed)),
      hooks_(std::move(hooks)) {
  start_anew();
}

void Executor::start_anew() {
  if (run_) results_.push_back(run_->finish());
  clear_journal();
  run_.emplace(game_, start_, goal_);
  if (game_.rules().edge().is_declared()) steps_ += steps_to_open_a_store;
  run_->session().driver().edit_events().listen_for(Detail::all);
  run_->session().watch([this](const Step& step) { hear(step); });
  observer_.begin(*run_);
  has_loaded_ = has_looked_ = false;
  looked_at_ = INT32_MAX;
}

void Executor::hear(const Step& step) {
  if (!step.actions.empty() || ++idle_ticks_ % idle_ticks_in_a_step == 0) ++steps_;
  if (has_met_a_fault() && run_->session().faults()->upset.restarts)
    steps_ += steps_to_open_a_store;
  has_looked_ = false;
  accepted_since_look_ += static_cast<int>(step.actions.size() - step.events.rejected().size());
  if (!has_met_a_fault()) observer_.hear(step, *run_);
  if (!is_final()) hooks_.after_a_tick();
}

Tick Executor::ticks_in_common(const Script& script) const {
  const Script& own = run_->script();
  auto other = script.actions.begin();
  const auto next_tick = [&] { return other != script.actions.end() ? other->tick : script.ticks; };
  for (std::size_t i = 0; i < own.actions.size(); ++i) {
    if (run_->was_rejected(i)) continue;
    if (other == script.actions.end() || other->tick != own.actions[i].tick ||
        other->action != own.actions[i].action)
      return std::min(own.actions[i].tick, next_tick());
    ++other;
  }
  return std::min(own.ticks, next_tick());
}

// To the latest mark up to there, or else to the start.
void Executor::rewind(Tick ticks) {
  while (!marks_.empty() && marks_.back().checkpoint.ticks > ticks) marks_.pop_back();
  if (marks_.empty()) return start_anew();
  has_loaded_ = true;
  steps_ += 2;
  run_->go_back(marks_.back().checkpoint);
  observer_.go_back(marks_.back().memory, *run_);
  state_ = marks_.back().state;
  std::tie(looked_at_, barren_at_look_) = std::pair(this->ticks(), memory().barren_ticks);
  has_looked_ = true;
  accepted_since_look_ = 0;
}

bool Executor::go_to(const Script& script) {
  if (!has_ended() && ticks_in_common(script) < ticks()) hooks_.before_going_back();
  if (has_ended()) return false;
  if (const Tick shared = ticks_in_common(script); shared < ticks()) rewind(shared);
  observer_.on_known_ground = true;
  const std::size_t first = run_->script().actions.size();
  if (ticks() == 0) look();
  const Tick watched = memory().facts->list.size() < facts_per_action ? watched_ticks : 1;
  for (Tick end = std::max(script.ticks - watched, ticks() + 1); end <= script.ticks && !is_final();
       ++end) {
    foresee_a_look();
    run_->follow(script, ticks(), end);
    look();
  }
  mark();
  observer_.on_known_ground = false;
  for (std::size_t i = first; i < run_->script().actions.size(); ++i) {
    if (run_->was_rejected(i)) return false;
  }
  return true;
}

void Executor::go_back(Tick ticks) {
  if (has_ended() || ticks >= this->ticks()) return;
  if (std::ranges::none_of(marks_,
                           [&](const Mark& mark) { return mark.checkpoint.ticks == ticks; })) {
    go_to(until(script(), ticks));
    return;
  }
  hooks_.before_going_back();
  if (!has_ended()) rewind(ticks);
}

void Executor::mark() {
  if (!by_snapshots_ || is_final() ||
      (!marks_.empty() && marks_.back().checkpoint.ticks == ticks()))
    return;
  // The way to a large state is sooner played again than the state is loaded.
  if (ticks() - (marks_.empty() ? 0 : marks_.back().checkpoint.ticks) < extra_steps_to_save(rates_))
    return;
  look_at_any_cost();
  int slot = 0;
  while (find_by(marks_, &Mark::slot, slot) != nullptr) ++slot;
  std::optional<TestRun::Checkpoint> checkpoint =
      can_save_ ? run_->checkpoint(state_, slot) : std::nullopt;
  // What cannot be saved now, such as a timer, may be over soon.
  if (!checkpoint) return void(by_snapshots_ = !marks_.empty());
  // A snapshot that stays in the game keeps objects alive, which a weak reference may show.
  has_loaded_ = has_loaded_ || checkpoint->snapshot.find(kept_slot) != nullptr;
  if (marks_.size() == most_marks) {
    // Of the older ones, that which spares the fewest ticks.
    const auto gap_before = [](const Mark& mark) {
      return mark.checkpoint.ticks - (&mark - 1)->checkpoint.ticks;
    };
    marks_.erase(std::ranges::min_element(marks_.begin() + 1, marks_.end() - most_marks / 4, {},
                                          gap_before));
  }
  marks_.push_back({std::move(*checkpoint), memory(), state_, slot});
}

bool Executor::step(std::vector<Action> actions) {
  if (is_over()) return false;
  const std::size_t count = actions.size();
  run_->queued() = std::move(actions);
  run_->tick();
  return run_->last_events().rejected().size() < count;
}

bool Executor::play(std::vector<Action> actions) {
  if (!is_over() && looks_after_play_.estimate() >= 0.5) foresee_a_look();
  const bool any_accepted = step(std::move(actions));
  const bool is_due = any_accepted
                          ? static_cast<std::size_t>(accepted_since_look_) * facts_per_action >=
                                memory().facts->list.size()
                          : accepted_since_look_ == 0 && steps_ % steps_between_idle_looks == 0;
  looks_after_play_ = {looks_after_play_.tries + 1, looks_after_play_.hits + (is_due ? 1 : 0)};
  if (is_due) look();
  return any_accepted;
}

void Executor::wait(Tick ticks) {
  for (; ticks > 0 && !is_over(); ticks -= longest_unwatched_wait) {
    run_->idle(std::min(ticks, longest_unwatched_wait));
    if (ticks > watched_ticks) look();
  }
}

void Executor::follow(const Script& script, Tick begin, Tick end) {
  end = std::min(end, script.ticks);
  const Tick stride = 8 + (end - begin) / 16;
  for (; begin < end && !is_over(); begin += stride) {
    foresee_a_look();
    run_->follow(script, begin, std::min(begin + stride, end));
    look();
  }
}

// All looks at a large state together may cost as much as all the steps.
bool Executor::can_afford_a_look() const {
  return rates_.of(Topic::look_cost).hits <= rates_.of(Topic::steps).hits;
}

void Executor::look() {
  if (can_afford_a_look()) look_at_any_cost();
}

void Executor::look_at_any_cost() {
  if (is_final() || has_met_a_fault() || std::exchange(has_looked_, true)) return;
  ++steps_;
  accepted_since_look_ = 0;
  const Driver& driver = run_->session().driver();
  if (can_save_) driver.save_over(state_);
  if (can_save_ && driver.distant() != nullptr) {
    rates_.note(driver.distant()->saved_bytes(), Topic::saved_bytes);
    rates_.note(static_cast<std::uint64_t>(extra_steps_to_save(rates_)), Topic::look_cost);
  }
  can_save_ = can_save_ && !state_.is_null();
  if (!can_save_)
    std::tie(by_snapshots_, state_) = std::pair(false, driver.observe(cast().leader()));
  observer_.look(state_, info());
  std::tie(looked_at_, barren_at_look_) = std::pair(ticks(), memory().barren_ticks);
}

const Value& Executor::view(std::uint32_t player) {
  // Those who were rejected are where they were.
  if (ticks() - looked_at_ != memory().barren_ticks - barren_at_look_ || ticks() == 0)
    look_at_any_cost();
  if (can_save_ || is_final() || player == cast().leader()) return state_;
  ++steps_;
  return view_ = run_->session().driver().observe(player);
}

Script Executor::script() const { return {last_accepted(SIZE_MAX), ticks()}; }

std::vector<TimedAction> Executor::last_accepted(std::size_t most) const {
  std::vector<TimedAction> accepted;
  const std::vector<TimedAction>& all = run_->script().actions;
  accepted.reserve(std::min(most, all.size()));
  for (std::size_t i = all.size(); i-- > 0 && accepted.size() < most;) {
    if (!run_->was_rejected(i)) accepted.push_back(all[i]);
  }
  std::ranges::reverse(accepted);
  return accepted;
}

Discovery Executor::take_discovery() {
  Discovery discovery{{start_point_}, std::exchange(observer_.news, {})};
  // To the end of a run there is nothing to add, but what ended it can be mutated.
  std::erase_if(discovery.news, [&](const News& news) {
    return run_->over() && news.ticks == ticks() && (news.target == 0 || is_final());
  });
  if (discovery.news.empty()) return discovery;
  const Tick end = std::ranges::max(discovery.news, {}, &News::ticks).ticks;
  const std::vector<TimedAction>& all = run_->script().actions;
  Tick last_accepted = -1;
  for (std::size_t i = 0; i < all.size() && all[i].tick < end; ++i) {
    if (!run_->was_rejected(i)) {
      append_line(discovery.input.actions, all[i]);
      last_accepted = all[i].tick;
    }
    const bool ends_its_tick = i + 1 == all.size() || all[i + 1].tick != all[i].tick;
    if (ends_its_tick && last_accepted != all[i].tick)
      discovery.input.barren.push_back(all[i].tick);
  }
  return discovery;
}

std::vector<TestResult> Executor::take_counts() {
  results_.push_back(run_->take_counts());
  return std::exchange(results_, {});
}

std::vector<TestResult> Executor::finish(std::set<std::string>& known_luck) {
  run_->judge_loops(known_luck);
  results_.push_back(run_->finish());
  return std::move(results_);
}

}  // namespace cairn::explore
