#include "harness/explore/search.hpp"

#include <bit>

#include "harness/explore/covering_runs.hpp"
#include "harness/explore/mutators/calibration.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/mutators/trimming.hpp"
#include "harness/explore/scheduler.hpp"
#include "harness/explore/stages/chaos.hpp"
#include "harness/explore/stages/exchanges.hpp"
#include "harness/process/firsts.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::int64_t least_steps_in_a_run = 24;  // Shorter tries count together.
constexpr std::int64_t least_charge = 50;          // For a turn, even one that found nothing to do.
constexpr std::uint64_t most_untold_ticks = 1'024;
constexpr std::size_t worlds_drawn = 12;
constexpr std::uint64_t draws_per_rare_value = 10;
constexpr std::int64_t least_allowance_to_gather = 4'000;
constexpr std::int64_t least_allowance_to_idle = 2'400;
constexpr int most_barren_gatherings = 6;  // In one world.
constexpr std::int64_t steps_per_tick_replayed = 96;
constexpr double ticks_of_a_dear_way = 128;
constexpr int starts_in_a_log = 8;
constexpr Tick longest_way_to_strike = 16;  // Untrimmed.

constexpr std::int64_t usual_steps_to_mutate = 1'200;

// Without snapshots, each try plays the whole way again.
std::int64_t budget_to_mutate(const Executor& executor, Tick ticks) {
  return usual_steps_to_mutate + (executor.goes_back_cheaply() ? 2 : 6) * ticks;
}

class Search {
 public:
  Search(Corpus& corpus, const SearchOrder& order,
         const std::function<void(const SearchReport&)>& send)
      : corpus_(corpus),
        order_(order),
        send_(send),
        next_run_(order.next_run),
        random_(derive_seed(order.seed, static_cast<std::uint64_t>(order.next_run))),
        scheduler_(corpus.rates, order.strategies),
        covering_(corpus.rates) {}

  void run() {
    Firsts::set_run(next_run_);
    while (next_run_ < order_.end_run && !has_a_new_failure_) {
      const std::optional<KnownRun> known = order_.known_run(next_run_);
      known ? take_up(*known) : take_turn(scheduler_.next());
    }
    const std::vector<CoveringRuns::Run> runs =
        has_a_new_failure_ ? std::vector<CoveringRuns::Run>()
                           : covering_.choose(steps_ / (steps_per_tick_replayed +
                                                        8 * extra_steps_to_save(corpus_.rates)));
    corpus_.tell(report_.lessons, /*last=*/true);
    tell();
    for (const CoveringRuns::Run& run : runs) {
      if (!has_a_new_failure_ && order_.strategies.has(Strategy::determinism)) play_again(run);
    }
  }

 private:
  using Play = std::function<void(const Context&)>;

  void take_turn(Strategy strategy) {
    using enum Strategy;
    const std::int64_t steps_before = steps_;
    std::optional<Entry> entry;
    if (is_a_mutator(strategy)) entry = corpus_.choose_target(strategy, random_);
    if (strategy == extend || strategy == bots || strategy == chaos)
      entry = corpus_.choose_near(random_);
    if (strategy == trim) entry = corpus_.choose_to_trim(random_);
    if (strategy == exchanges) entry = corpus_.choose_price(random_);
    if (strategy == pursue) entry = corpus_.choose_rare_outcome(random_);
    if (strategy == deepen) entry = corpus_.choose_far(random_);
    if (entry && (strategy != bots || order_.game.kit().bots)) {
      if (strategy < chaos) corpus_.visit(report_.lessons.visits.emplace_back(entry->news));
      play(strategy, entry->input->start,
           [&](const Context& context) { go_on_from(*entry, context); });
    } else if (strategy == gather) {
      if (scheduler_.allowance(random) * 8 > least_allowance_to_gather) gather_in_some_world();
    } else if (strategy == idle) {
      if (scheduler_.allowance(random) > least_allowance_to_idle) start_afresh(idle);
    } else if (strategy == worlds || strategy == random) {
      start_afresh(strategy);
    } else if (!order_.strategies.has(random) && strategy != trim) {
      // It has nowhere to go on from, and pays for finding a place.
      start_afresh(random);
      scheduler_.charge(strategy, steps_ - steps_before, /*counts_in_all=*/false);
    }
    scheduler_.charge(strategy, std::max<std::int64_t>(least_charge - (steps_ - steps_before), 0));
  }

  void start_afresh(Strategy strategy) {
    std::optional<Feature> rare_value;
    const Test test = draw_a_start(rare_value);
    play(strategy, start_of(test.game.pack(), test.start), [&](const Context& context) {
      if (strategy == Strategy::idle) return play_and_idle(context);
      if (strategy == Strategy::worlds) return replay_targets(context, rare_value);
      if (!test.play || !order_.strategies.has(Strategy::plans)) return play_at_length(context);
      test.play(context.executor.run());
    });
  }

  void gather_in_some_world() {
    std::optional<StartPoint> start;
    if (corpus_.territory && corpus_.territory->barren_runs < most_barren_gatherings)
      start = corpus_.territory->start;
    if (!start) {
      const Test test = any_start();
      start = start_of(test.game.pack(), test.start);
    }
    const auto known_feats = [&] { return corpus_.rates.of(Topic::feat).tries; };
    const auto [feats, steps] = std::pair(known_feats(), steps_);
    play(Strategy::gather, *start, [&](const Context& context) {
      context.executor.allow(
          std::max(scheduler_.allowance(Strategy::random), least_allowance_to_gather));
      gather(context);
    });
    // One that breaks new ground is soon followed by more.
    scheduler_.charge(Strategy::gather,
                      known_feats() > feats && corpus_.gait ? (steps - steps_) * 3 / 4
                      : corpus_.gait                        ? 0
                                                            : steps_ - steps,
                      /*counts_in_all=*/false);
  }

  void go_on_from(Entry entry, const Context& context) {
    Executor& executor = context.executor;
    const Strategy first = report_.strategy;
    if (should_trim(entry.news)) {
      corpus_.note_trimming(entry.news);
      turn_to(Strategy::trim, context);
      trim_way(context, entry);
      if (first == Strategy::trim || executor.is_final()) return;
      turn_to(first, context);
      entry = corpus_.shortest_way_to(entry);
    }
    executor.allow(INT32_MAX);
    if (first < Strategy::race || !entry.news.is_a_target()) {
      return_to(context, entry);
    } else if (!return_to_its_target(context, entry)) {
      return corpus_.drop_coincidence(entry.news);
    }
    executor.allow(scheduler_.allowance(first) + executor.ticks());
    if (first == Strategy::chaos) return play_with_faults(context);
    if (first == Strategy::bots) follow_bots(context);
    if (first == Strategy::pursue) return pursue(context, entry.news);
    if (first < Strategy::race) return extend(context, entry.news);
    if (first == Strategy::exchanges) return barter(context, entry.news.feature);
    const Tick ticks = executor.ticks();
    Mutation mutation(context, entry.news);
    std::vector<Strategy> mutators{first};
    const bool is_worth_more =
        executor.goes_back_cheaply() && !corpus_.is_roundabout(entry.news, ticks);
    for (const Strategy other : scheduler_.mutators_within_their_share()) {
      if (other != first && is_worth_more && comes_along(other, entry.news, ticks))
        mutators.push_back(other);
    }
    if (order_.strategies.has(Strategy::wait) && !contains(mutators, Strategy::wait) &&
        executor.goes_back_cheaply() && mutation.has_an_untried_timer())
      mutators.push_back(Strategy::wait);
    for (const Strategy mutator : mutators) {
      if (executor.is_final()) break;
      corpus_.note_mutation(entry.news, ticks, mutator);
      brace_for_a_crash();
      turn_to(mutator, context);
      tell(executor);
      executor.allow(std::min(scheduler_.allowance(mutator) + 2 * ticks,
                              mutator == Strategy::wait || mutator == Strategy::mix
                                  ? INT32_MAX
                                  : budget_to_mutate(executor, ticks)));

      mutation.apply(mutator);
    }
  }

  // Each try of a fault plays the whole way again.
  bool should_trim(const News& target) const {
    const Strategy strategy = report_.strategy;
    return strategy == Strategy::trim ||
           (is_a_mutator(strategy) && corpus_.may_trim(target) &&
            (scheduler_.is_within_its_share(Strategy::trim) ||
             (strategy == Strategy::faults && target.length > longest_way_to_strike &&
              order_.strategies.has(Strategy::trim))));
  }

  // A way that was dear serves others too, above all those that have not had its verb.
  bool comes_along(Strategy mutator, const News& target, Tick ticks) {
    using enum Strategy;
    if (mutator == carry || mutator == mix || mutator == contend || !target.yields) return false;
    const Rates& rates = corpus_.rates;
    const std::uint64_t times = rates.of(Topic::aspect_mutated, target.verb, mutator).tries +
                                4 * rates.of(Topic::mutated, target.feature, mutator).tries;
    return happens(
        static_cast<double>(ticks) / (ticks_of_a_dear_way * static_cast<double>(1 + 2 * times)),
        random_);
  }

  // One that cannot be read counts as a run too, so that the next has its turn.
  void take_up(const KnownRun& known) {
    known.fault.empty()
        ? record_held(report_.checks, "known_runs", 1)
        : record_skip(report_.checks,
                      {"known_runs", known.fault,
                       "remove that log, or salvage it with `export` and `import`"});
    if (!known.test) {
      count_a_run();
      return;
    }
    play(Strategy::logs, start_of(known.test->pack, known.test->start),
         [&](const Context& context) {
           context.executor.allow(INT32_MAX);
           context.executor.follow(known.test->script);
           // Any of its ticks may be a start, whatever it shows.
           for (int i = 0; i < starts_in_a_log; ++i) {
             const Tick ticks =
                 1 + static_cast<Tick>(random_.word() % static_cast<std::uint64_t>(std::max<Tick>(
                                                            context.executor.ticks(), 1)));
             context.executor.observer().news.push_back(
                 {0, combine(feature_of("log"), static_cast<std::uint64_t>(i)),
                  combine(random_.word(), 0), ticks, ticks});
           }
         });
  }

  Test any_start() { return order_.fresh_test(static_cast<std::int64_t>(random_.word() >> 16U)); }

  // Of several, the one with the value of a setup that the fewest starts have had, or else that is
  // drawn least. That value may be rare, and still worth a thorough visit.
  Test draw_a_start(std::optional<Feature>& rare_value) {
    Rates& rates = corpus_.rates;
    std::vector<std::pair<Test, std::vector<Feature>>> drawn;
    while (drawn.size() < worlds_drawn) {
      Test test = any_start();
      if (test.play || !order_.game.kit().world) return test;
      std::vector<Feature> values;
      for (const Fact& fact : read_facts(test.start.setup, 0, test.game.info()).list) {
        if (fact.is_of_one_field()) values.push_back(combine(fact.family, fact.value));
      }
      if (values.empty() && test.game.pack() != order_.game.pack()) return test;
      if (values.empty()) values.push_back(0);
      for (const Feature value : values) rates.note(0, Topic::setup_drawn, value);
      rates.note(0, Topic::setup_drawn);
      drawn.emplace_back(std::move(test), std::move(values));
    }
    const auto wear = [&](Feature value) {
      return std::pair(rates.of(Topic::setup_value, value).tries,
                       rates.of(Topic::setup_drawn, value).tries);
    };
    auto& [test, values] = *std::ranges::min_element(
        drawn, {}, [&](const auto& each) { return wear(std::ranges::min(each.second, {}, wear)); });
    const Feature value = std::ranges::min(values, {}, wear);
    if (draws_per_rare_value * wear(value).second < rates.of(Topic::setup_drawn).tries)
      rare_value = value;
    for (const Feature each : values) rates.note(0, Topic::setup_value, each);
    return std::move(test);
  }

  StartPoint start_of(const Files& pack, const Start& start) {
    return {corpus_.add_pack(pack), start.seed, start.setup, start.rules};
  }

  const LoadedGame& set_out(Strategy strategy, const StartPoint& start) {
    std::tie(report_.strategy, report_.start) = std::pair(strategy, start);
    if (!games_.contains(start.pack)) report_.lessons.packs.push_back(corpus_.pack(start.pack));
    brace_for_a_crash();
    tell();
    clock_ = Deadline(0);
    return games_.try_emplace(start.pack, order_.game.kit(), corpus_.pack(start.pack))
        .first->second;
  }

  void play(Strategy strategy, const StartPoint& start, const Play& play) {
    const LoadedGame& game = set_out(strategy, start);
    const std::int64_t first_run = next_run_;
    std::optional<Context> context;
    Executor executor(game, report_.start, order_.goal, corpus_, report_.reach,
                      {[&] { count_a_tick(context->executor); }, [&] { end_try(*context); }});
    Generator generator(executor, corpus_, random_);
    context.emplace(Context{executor, corpus_, generator, random_});
    std::tie(charged_steps_, steps_at_last_run_) = std::pair(0, 0);
    try {
      executor.go_to({});
      executor.allow(scheduler_.allowance(strategy));
      play(*context);
      executor.allow(usual_steps_to_mutate);
      end_try(*context);
    } catch (const Error&) {
      if (!executor.has_loaded()) throw;
      corpus_.rates.note(1, Topic::load_misleads);
    }
    if (next_run_ == first_run || executor.is_final()) count_a_run();
    account(executor);
    report_.after_a_load = executor.has_loaded();
    take(executor.finish(corpus_.known_luck));
    if (const auto script = std::exchange(to_keep_, {});
        script && order_.keep && strategy != Strategy::logs)
      order_.keep({game.pack(), executor.start(), *script});
  }

  void play_again(const CoveringRuns::Run& run) {
    const LoadedGame& game = set_out(Strategy::determinism, run.start);
    const Start start{run.start.seed, run.start.setup, run.start.rules};
    Goal goal = order_.goal;
    goal.deep = order_.determinism;
    TestRun again(game, start, goal);
    again.follow(run.script, 0, std::min(run.script.ticks, most_ticks_to_hash(game.kit())));
    TestResult result = again.finish();
    count_of(report_.counts, Strategy::determinism) = {result.steps, clock_.elapsed_s()};
    take({std::move(result)});
  }

  void take(std::vector<TestResult> results) {
    report_.results = std::move(results);
    const std::optional<Violation>& failure = report_.results.back().failure;
    // After any other, the supervisor has a cause to learn, and this process may be spoilt.
    has_a_new_failure_ =
        failure && std::ranges::none_of(order_.goal.known, [&](const Cause& known) {
          return explains(known, report_.results.back().whole_cause());
        });
    tell();
  }

  // A crash or the deadline loses what has not been told, which is never the most of it.
  void count_a_tick(Executor& executor) {
    if (!std::has_single_bit(++ticks_) && ticks_ % most_untold_ticks != 0) return;
    report_.results = executor.take_counts();
    tell(executor);
  }

  // In a game that is known to crash, more is told as it is learned.
  void brace_for_a_crash() {
    if (corpus_.rates.of(Topic::crashes).tries > 0) corpus_.tell(report_.lessons, /*last=*/true);
  }

  void count_a_run() {
    if (next_run_ == order_.end_run) return;
    ++next_run_;
    ++report_.runs;
    Firsts::set_run(next_run_);
  }

  // The steps since the last call go to the strategy at work.
  void account(const Executor& executor) {
    const std::int64_t steps = executor.steps() - std::exchange(charged_steps_, executor.steps());
    steps_ += steps;
    scheduler_.charge(report_.strategy, steps);
    StrategyCount& count = count_of(report_.counts, report_.strategy);
    count.steps += steps;
    count.seconds += std::exchange(clock_, Deadline(0)).elapsed_s();
  }

  void turn_to(Strategy strategy, const Context& context) {
    if (strategy == report_.strategy) return;
    harvest(context.executor);
    account(context.executor);
    report_.strategy = strategy;
    tell(context.executor);
  }

  void end_try(const Context& context) {
    Executor& executor = context.executor;
    if (order_.strategies.has(Strategy::exchanges) && !is_trading_ && !executor.is_over()) {
      const Strategy strategy = report_.strategy;
      is_trading_ = true;
      trader_.follow_up(context, [&] { turn_to(Strategy::exchanges, context); });
      is_trading_ = false;
      if (!executor.is_final()) turn_to(strategy, context);
    }
    if (executor.steps() - steps_at_last_run_ >= least_steps_in_a_run &&
        report_.strategy != Strategy::logs && !executor.is_final()) {
      steps_at_last_run_ = executor.steps();
      count_a_run();
    }
    harvest(executor);
  }

  void harvest(Executor& executor) {
    covering_.hear(executor);
    Discovery discovery = executor.take_discovery();
    if (discovery.news.empty()) return;
    corpus_.add(discovery);
    for (const News& news : discovery.news) {
      if (news.era != 0) continue;
      report_.reach.last_new_run = next_run_;
      ++count_of(report_.counts, report_.strategy).news;
      if (news.family == milestone_family && order_.keep)
        to_keep_ = until(executor.script(), news.ticks);
    }
    report_.lessons.discoveries.push_back(std::move(discovery));
    tell(executor);
  }

  void tell(Executor& executor) {
    report_.after_a_load = executor.has_loaded();
    tell();
    executor.run().rewrite_journal();
  }

  void tell() {
    corpus_.tell(report_.lessons, /*last=*/false);
    send_(report_);
    report_ = {.start = report_.start, .strategy = report_.strategy};
  }

  Corpus& corpus_;
  const SearchOrder& order_;
  const std::function<void(const SearchReport&)>& send_;
  std::int64_t next_run_;
  FuzzRandom random_;
  Scheduler scheduler_;
  CoveringRuns covering_;
  Trader trader_;
  std::map<std::uint64_t, LoadedGame> games_;
  SearchReport report_;
  std::optional<Script> to_keep_;
  Deadline clock_{0};
  std::uint64_t ticks_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t charged_steps_ = 0;  // These two are of the executor at work.
  std::int64_t steps_at_last_run_ = 0;
  bool is_trading_ = false;
  bool has_a_new_failure_ = false;
};

}  // namespace

void search(Corpus& corpus, const SearchOrder& order,
            const std::function<void(const SearchReport&)>& send) {
  Search(corpus, order, send).run();
}

}  // namespace cairn::explore
