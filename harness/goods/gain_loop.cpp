#include "harness/goods/gain_loop.hpp"
#include "harness/goods/economy.hpp"
#include "recorder/heartbeat.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::int64_t most_times_in_a_round = 200;
constexpr std::size_t most_splits = 100;
constexpr unsigned other_seeds = 24;
constexpr unsigned brief_other_seeds = 6;
constexpr int least_other_gains = 2;
constexpr int most_loops_tried = 4;

struct Loop {
  std::vector<std::int64_t> times;  // Of each distinct exchange, in a round.
  std::array<std::vector<ExchangeMade>, 2> rounds{};
};

std::vector<const Yield*> yields_of(const Exchanges& exchanges) {
  std::vector<const Yield*> yields;
  for (const Exchange& exchange : exchanges.distinct()) yields.push_back(&exchange.yield);
  return yields;
}

// The latest that make a first round before the split, and the earliest that make a second after
// it.
Loop loop_around(const std::vector<std::int64_t>& times, std::span<const ExchangeMade> made,
                 std::size_t split) {
  Loop loop{times};
  std::array left{times, times};
  for (std::size_t i = split; i-- > 0;) {
    if (left[0][made[i].exchange]-- > 0) loop.rounds[0].push_back(made[i]);
  }
  for (const ExchangeMade& each : made.subspan(split)) {
    if (left[1][each.exchange]-- > 0) loop.rounds[1].push_back(each);
  }
  return loop;
}

Loop last_rounds_of(const Loop& loop, std::span<const ExchangeMade> made) {
  std::vector<std::int64_t> left = loop.times;
  std::size_t split = made.size();
  for (std::size_t missing = loop.rounds[1].size(); missing > 0;)
    missing -= left[made[--split].exchange]-- > 0 ? 1U : 0U;
  return loop_around(loop.times, made, split);
}

std::optional<Loop> find_two_rounds(const Exchanges& exchanges, const std::vector<bool>& allowed) {
  const std::vector<const Yield*> yields = yields_of(exchanges);
  std::vector<std::int64_t> all(yields.size());
  for (const ExchangeMade& each : exchanges.made())
    all[each.exchange] += allowed[each.exchange] ? 1 : 0;
  std::vector<std::int64_t> most = all;
  for (std::int64_t& times : most) times /= 2;
  const std::vector<std::int64_t> smallest = find_gaining_mix(yields, most);
  if (smallest.empty()) return std::nullopt;

  const std::span<const ExchangeMade> made = exchanges.made();
  std::vector<std::int64_t> before(yields.size());
  for (std::size_t split = 1; split < made.size(); ++split) {
    before[made[split - 1].exchange] += allowed[made[split - 1].exchange] ? 1 : 0;
    for (std::size_t j = 0; j < most.size(); ++j) most[j] = std::min(before[j], all[j] - before[j]);
    if (std::ranges::equal(smallest, most, std::less_equal()))
      return loop_around(smallest, made, split);
    if (split % (1 + made.size() / most_splits) != 0) continue;
    if (const auto times = find_gaining_mix(yields, most); !times.empty())
      return loop_around(times, made, split);
  }
  return std::nullopt;
}

// A log does not tell them.
TestCase with_origins(TestCase test, const LoadedGame& game, Tick ticks) {
  Session session(game.rules(), test.start);
  Origins origins(game.info());
  Script traced{{}, ticks};
  session.watch([&](const Step& step) {
    for (const Action& action : step.actions)
      traced.actions.push_back(TimedAction::traced(step.tick, action, game.info(), origins));
    origins.hear(step.events);
  });
  ScriptActor script(test.script);
  session.play(script, ticks);
  test.script = std::move(traced);
  return test;
}

// With its ids followed by their origins, since another seed may give other ids.
Exchanges exchanges_under(Seed seed, const LoadedGame& game, const TestCase& test) {
  Exchanges exchanges;
  try {
    Session session(game.rules(), {seed, test.start.setup, test.start.rules});
    const Stock& stock = *keep_books(session, game);
    Origins origins(game.info());
    session.watch([&](const Step& step) {
      exchanges.hear(step, stock);
      origins.hear(step.events);
    });
    ScriptActor script(test.script, 0, &origins);
    session.play(script);
  } catch (const SimFailure&) {
    return {};  // That is another run's finding.
  }
  return exchanges;
}

// Nothing if the other run did not make such exchanges at those ticks.
std::optional<bool> gains_in(const Exchanges& other, const Loop& loop, const Exchanges& own,
                             std::set<std::size_t>& differing) {
  std::multimap<std::pair<Tick, std::string_view>, const Exchange*> unclaimed;
  for (const ExchangeMade& each : other.made()) {
    const Exchange& exchange = other.distinct()[each.exchange];
    unclaimed.emplace(std::pair(each.tick, std::string_view(exchange.kinds_spent)), &exchange);
  }
  bool both_gain = true;
  for (const std::vector<ExchangeMade>& round : loop.rounds) {
    std::map<std::string_view, Total> sums;
    for (const ExchangeMade& each : round) {
      const Exchange& wanted = own.distinct()[each.exchange];
      const auto [first, end] = unclaimed.equal_range({each.tick, wanted.kinds_spent});
      if (first == end) return std::nullopt;
      const auto same = std::find_if(first, end, [&](const auto& found) {
        return found.second->by_likeness == wanted.by_likeness;
      });
      if (same == end) differing.insert(each.exchange);
      for (const auto& [likeness, amount] :
           unclaimed.extract(same != end ? same : first).mapped()->by_likeness)
        sums[likeness] += amount;
    }
    Yield yield;
    for (const auto& each : sums) yield[yield.size()] = each.second;
    both_gain = both_gain && gains(yield);
  }
  return both_gain;
}

GainLoop summary_of(const Loop& loop, const Exchanges& exchanges) {
  const auto& [first, second] = loop.rounds;
  GainLoop summary{
      {}, "", {first.back().tick, first.front().tick, second.front().tick, second.back().tick}};
  Yield sum;
  std::set<std::size_t> told;
  for (const ExchangeMade& each : second) {
    const Exchange& exchange = exchanges.distinct()[each.exchange];
    for (const auto& [resource, amount] : exchange.yield) sum[resource] += amount;
    if (told.insert(each.exchange).second)
      summary.exchanges.push_back(
          {loop.times[each.exchange], exchange.sides[0], exchange.sides[1]});
  }
  std::vector<std::string> profit;
  for (const auto& [resource, amount] : sum) {
    if (amount > 0) profit.push_back(in_words(exchanges.goods_of(resource), amount));
  }
  summary.profit = join(profit, " and ");
  return summary;
}

struct Trial {
  GainLoop summary;
  int other_gains = 0;            // Under other seeds.
  std::set<std::size_t> lucky{};  // The exchanges that came out worse under one.
  Endurance endurance{};

  bool is_no_luck() const { return lucky.empty() && other_gains >= least_other_gains; }
  bool is_proof() const { return is_no_luck() && !endurance.dry; }
};

Trial try_loop(const Loop& loop, const Exchanges& exchanges, const LoadedGame& game,
               TestCase played, Patience patience) {
  Trial trial{summary_of(loop, exchanges)};
  const TestCase test = with_origins(std::move(played), game, loop.rounds[1].back().tick + 1);
  const unsigned seeds = patience == Patience::full ? other_seeds : brief_other_seeds;
  const auto is_open = [&](unsigned tried) {
    return trial.lucky.empty() && !trial.endurance.dry &&
           tried < (trial.other_gains < least_other_gains ? other_seeds : seeds);
  };
  for (unsigned i = 0; is_open(i); ++i) {
    const Seed seed = derive_seed(test.start.seed, i, game.info().seed_bits);
    std::set<std::size_t> differing;
    const auto gains_too = gains_in(exchanges_under(seed, game, test), loop, exchanges, differing);
    trial.other_gains += gains_too == true ? 1 : 0;
    if (gains_too == false) trial.lucky = differing;
    if (gains_too == true && trial.other_gains == least_other_gains)
      trial.endurance = endurance_of(game, test, exchanges, loop.rounds[1],
                                     loop.rounds[0].front().tick, patience);
  }
  return trial;
}

std::string rounds_text(const GainLoop& loop) {
  std::vector<std::string> steps;
  for (const auto& [times, spent, made] : loop.exchanges)
    steps.push_back(fmt::format("{} × ({} -> {})", times, spent, made));
  return join(steps, ", ");
}

Violation violation_of(const GainLoop& loop) {
  const std::vector<Tick>& ticks = loop.rounds;
  return {
      "no_gain_loop", fmt::format("exchanges alone gain {} in each round", loop.profit),
      ticks.back(),
      Object{
          {"loop", rounds_text(loop)},
          {"rounds",
           fmt::format("ticks {} to {}, and {} to {}", ticks[0], ticks[1], ticks[2], ticks[3])},
          {"if meant",
           R"(give the profit a source that renews; mark a bet or a moving price "varies":true, or give it a table)"}}};
}

}  // namespace

LoopVerdict judge_loops(const Exchanges& exchanges, const LoadedGame& game,
                        const std::function<TestCase()>& played, std::set<std::string>& known_luck,
                        Patience patience) {
  LoopVerdict verdict;
  if (exchanges.has_left_some_out())
    verdict.skipped = {
        "no_gain_loop",
        fmt::format("a run has more than {} distinct exchanges", Exchanges::most_distinct),
        R"(mark moving prices "varies":true)"};
  std::vector<bool> allowed;
  for (const Exchange& exchange : exchanges.distinct())
    allowed.push_back(!known_luck.contains(exchange.text));
  const auto rule_out = [&](std::size_t exchange, bool for_good) {
    if (for_good) known_luck.insert(exchanges.distinct()[exchange].text);
    allowed[exchange] = false;
  };
  for (int tries = 0; tries < most_loops_tried; ++tries) {
    const std::optional<Loop> first = find_two_rounds(exchanges, allowed);
    if (!first) break;
    Trial trial = try_loop(*first, exchanges, game, played(), patience);
    // What else was done during the first rounds may not bear repeating.
    if (const Loop last = last_rounds_of(*first, exchanges.made());
        trial.endurance.dry && last.rounds[1].back().tick > first->rounds[1].back().tick) {
      Trial later = try_loop(last, exchanges, game, played(), patience);
      if (later.is_proof()) trial = std::move(later);
    }
    if (trial.is_proof()) return {violation_of(trial.summary), {}, trial.summary};
    for (const std::size_t exchange : trial.lucky) rule_out(exchange, /*for_good=*/true);
    if (const auto& [rounds, dry] = trial.endurance; dry) {
      rule_out(*dry, /*for_good=*/rounds > 0);
      verdict.note = fmt::format("{} gains {} a round, but runs dry", rounds_text(trial.summary),
                                 trial.summary.profit);
    } else if (trial.lucky.empty()) {
      verdict.skipped = {
          "no_gain_loop",
          "a loop gained, but its actions come to nothing under other seeds, so it may be luck",
          "write a script that goes round it under any seed"};
      break;
    }
  }
  return verdict;
}

std::vector<std::int64_t> suggest_loop(const Exchanges& exchanges,
                                       const std::vector<bool>& allowed) {
  std::vector<std::int64_t> most;
  most.reserve(allowed.size());
  for (const bool is_allowed : allowed) most.push_back(is_allowed ? most_times_in_a_round : 0);
  return find_gaining_mix(yields_of(exchanges), most);
}

}  // namespace cairn
