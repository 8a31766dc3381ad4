// The stages that wander: from the start, or from an entry of the corpus.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/stages/home.hpp"
#include "harness/explore/stages/imitation.hpp"
#include "harness/explore/stages/wandering.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_who_join = 64;
constexpr std::int64_t least_stay = 100;  // In steps, at one entry.
constexpr Tick longest_standstill = 96;
constexpr Tick longest_near_gain = 16;
constexpr Tick longest_far_gain = 256;
constexpr std::size_t most_ways_before_a_wait = 24;
constexpr std::size_t actions_of_late = 6;
constexpr Tick usual_wait = 4'096;
constexpr Tick steps_for_a_tick_waited = 8;

// Everyone does all that can be done with one thing, in any order.
void handle_a_thing(const Context& context) {
  auto& [executor, corpus, generator, random] = context;
  const Observer::Memory& memory = executor.memory();
  if (!memory.altered_things.empty() && !random.one_in(3)) {
    generator.focus_on(random.pick(memory.altered_things));
  } else if (random.one_in(2)) {
    generator.focus_on(memory.latest_thing);
  }
  generator.loyalty = 1'000;
  const auto taste = [&](std::uint32_t verb) {
    const Verb& own = context.executor.info().verbs[verb];
    return context.generator.liking_for(verb) * (names_a_thing(own) ? 1
                                                 : own.args.empty() ? 0.4
                                                                    : 0.02);
  };
  std::uint32_t player = generator.any_player();
  for (int left = 24, barren = 0; left > 0 && barren < most_barren_ticks && !executor.is_over();
       --left) {
    barren = generator.play({generator.guess(player, taste)}) ? 0 : barren + 1;
    if (barren > 0 && random.one_in(2)) player = generator.other_than(player);
  }
}

// Or until nothing is accepted any more, as when all players have left for good.
void wander_until(const Context& context, Tick end, const Style& style = {}) {
  const Executor& executor = context.executor;
  const Tick began = executor.ticks();
  while (executor.ticks() < end && !executor.is_over() &&
         std::min(executor.memory().idle_ticks, executor.ticks() - began) < longest_standstill) {
    context.generator.change_temper();
    wander(context, context.random.pick({4, 16, 64}), style);
  }
}

// For the verbs of the last few actions, and for a few others that may get in their way.
std::vector<double> tastes_of_late(const Context& context) {
  std::vector<double> tastes = draw_tastes(context, 2 * seldom);
  for (const TimedAction& timed : context.executor.last_accepted(actions_of_late)) {
    if (timed.action.verb < tastes.size()) tastes[timed.action.verb] = 1;
  }
  return tastes;
}

// One for each verb, and often all by one player, so that they bear on each other. The shorter
// come later, so that what they begin is left unfinished.
void follow_short_ways(const Context& context) {
  std::vector<Entry> known = context.corpus.targets_and_variants();
  shuffle(known, context.random);
  std::set<Feature> verbs;
  std::erase_if(known, [&](const Entry& entry) {
    return entry.news.length > longest_near_gain || !entry.news.is_of_an_action() ||
           verbs.size() == most_ways_before_a_wait || !verbs.insert(entry.news.verb).second;
  });
  std::ranges::stable_sort(known, std::greater<>(),
                           [](const Entry& entry) { return entry.news.length; });
  const std::optional<std::uint32_t> player =
      context.random.one_in(2) ? std::nullopt : std::optional(context.generator.any_player());
  for (Home home(context); const Entry& entry : known) {
    const Script way = player ? played_by(context, *player, entry) : entry.hurried_script();
    home.go(way.actions.back().action.player);
    imitate(context, way);
  }
}

}  // namespace

void join_players(const Context& context) {
  const GameInfo& info = context.executor.info();
  const Verb* verb = info.hosting ? find_by(info.verbs, &Verb::name, info.hosting->join) : nullptr;
  const std::vector<std::uint32_t>& players = context.executor.cast().players;
  std::vector<Action> actions;
  const auto joining = context.random.pick<std::size_t>({2, 2, 2, 3, most_who_join});
  for (std::size_t i = 0; verb != nullptr && i < std::min(joining, players.size()); ++i)
    actions.push_back({players[i], static_cast<std::uint32_t>(verb - info.verbs.data())});
  if (!actions.empty()) context.executor.play(std::move(actions));
}

void play_at_length(const Context& context) {
  context.executor.observer().notes_eras = false;
  join_players(context);
  const Style style = draw_a_style(context);
  wander_until(context, context.random.pick({16, 64, 128, 128, 256, 512, 1'024}), style);
}

void play_and_idle(const Context& context) {
  auto& [executor, corpus, generator, random] = context;
  executor.observer().notes_eras = false;
  join_players(context);
  const bool is_the_first = corpus.rates.of(Topic::steps, Strategy::idle).hits < usual_wait / 4;
  const bool sets_things_up = is_the_first || !random.one_in(3);
  if (sets_things_up) follow_short_ways(context);
  wander_until(context, executor.ticks() + (sets_things_up ? random.pick({0, 0, 32})
                                                           : random.pick({64, 128, 256})));
  // A wait is dear, so it has its whole length, and the scheduler makes the next come later. An
  // early one is short, since later ones know more to set up.
  const Tick ticks = std::clamp<Tick>(
      static_cast<Tick>(corpus.rates.of(Topic::steps).hits) / steps_for_a_tick_waited, usual_wait,
      usual_wait * random.pick({1, 1, 1, 1, 1, 2, 4}));
  const Tick end = executor.ticks() + ticks;
  executor.allow(ticks);
  const bool is_silent = random.one_in(2);
  while (executor.ticks() < end && !executor.is_over()) {
    executor.wait(random.between(128, 1'024));
    if (!is_silent || executor.ticks() >= end) wander_until(context, executor.ticks() + 32);
  }
}

void replay_targets(const Context& context, std::optional<Feature> rare_value) {
  auto& [executor, corpus, generator, random] = context;
  std::vector<Entry> entries = corpus.landmarks(target_family);
  std::ranges::move(corpus.landmarks(exchange_family), std::back_inserter(entries));
  // Prices and yields are the likeliest to be data.
  std::ranges::copy_if(corpus.landmarks(variant_family), std::back_inserter(entries),
                       [&](const Entry& /*entry*/) { return context.random.one_in(4); });
  std::erase_if(entries, [&](const Entry& entry) {
    return rare_value &&
           context.corpus.rates.of(Topic::replayed_with, *rare_value, entry.news.feature).tries > 0;
  });
  std::map<Feature, int> times;  // By verb.
  const auto promise = [&](const Entry& entry) {
    return (entry.news.family == exchange_family ? 4.0 : 1.0 / (1 + times[entry.news.verb])) /
           (8 + static_cast<double>(entry.news.ticks));
  };
  for (const std::int64_t until = executor.steps() + least_stay * (rare_value ? 12 : 2);
       executor.steps() < until && !entries.empty() && !executor.has_ended();) {
    const Entry entry = take_weighted(entries, random, promise);
    ++times[entry.news.verb];
    if (rare_value) corpus.rates.note(1, Topic::replayed_with, *rare_value, entry.news.feature);
    executor.go_to({});
    executor.follow(entry.script());
  }
}

void return_to(const Context& context, const Entry& entry) {
  const Script hurried = entry.hurried_script();
  if (!context.executor.go_to(hurried) && hurried.ticks < entry.news.ticks)
    context.executor.go_to(entry.script());
}

void extend(const Context& context, const News& focus) {
  auto& [executor, corpus, generator, random] = context;
  Tick home = executor.ticks();
  const std::int64_t stay = least_stay + 2 * home;
  const auto is_a_gain = [&](const News& news) {
    return (news.family == focus.family || news.family == milestone_family) &&
           (news.era == 0 || focus.era != 0) && news.ticks > home &&
           news.ticks - home < (focus.era == 0 ? longest_near_gain : longest_far_gain) &&
           !(context.executor.run().over() && news.ticks == context.executor.ticks());
  };
  for (std::int64_t until = executor.steps() + stay;
       executor.steps() < until && !executor.has_ended();) {
    executor.go_back(home);
    executor.mark();
    // Where going back means playing all again, one try has many bursts.
    do {
      generator.change_temper();
      for (const TimedAction& timed : executor.last_accepted(3)) generator.focus_on(timed.action);
      if (random.one_in(16)) executor.wait(random.between(1, random.pick({4, 16, 64, 128})));
      if (random.one_in(24)) handle_a_thing(context);
      wander(context, random.pick({1, 1, 1, 2, 2, 3, 4, 8, 16}));
    } while (!executor.goes_back_cheaply() && !executor.is_over() &&
             executor.ticks() < home * 3 / 2);
    if (executor.ticks() == home) return;
    const std::vector<News>& news = executor.observer().news;
    const auto gain = std::find_if(news.rbegin(), news.rend(), is_a_gain);
    if (gain == news.rend()) continue;
    home = gain->ticks;
    until = std::min(std::max(until, executor.steps() + least_stay), 6 * stay);
  }
}

void pursue(const Context& context, News outcome) {
  auto& [executor, corpus, generator, random] = context;
  corpus.rates.note(1, Topic::pursued, outcome.feature);
  Tick home = executor.ticks();
  const auto is_further = [&](const News& news) {
    return news.family == outcome_family && news.ticks > home &&
           context.corpus.rates.of(Topic::sort_accepted, news.sort).hits <= 1 &&
           context.corpus.rates.of(Topic::pursued, news.feature).tries == 0 &&
           !(context.executor.run().over() && news.ticks == context.executor.ticks());
  };
  for (std::int64_t until = executor.steps() + 2 * least_stay + home;
       executor.steps() < until && !executor.has_ended();) {
    executor.go_back(home);
    generator.change_temper();
    generator.edge_share = std::min(generator.edge_share, 1);
    for (const TimedAction& timed : executor.last_accepted(3)) generator.focus_on(timed.action);
    wander(context, random.pick({4, 8, 8, 16}),
           {.tastes = random.one_in(2) ? tastes_of_late(context) : std::vector<double>(),
            .outcome = &outcome});
    if (executor.ticks() == home) return;
    const std::vector<News>& news = executor.observer().news;
    const auto further = std::find_if(news.rbegin(), news.rend(), is_further);
    if (further == news.rend()) continue;
    std::tie(outcome, home) = std::pair(*further, further->ticks);
    corpus.rates.note(1, Topic::pursued, outcome.feature);
    until = executor.steps() + 2 * least_stay + home;
  }
}

void follow_bots(const Context& context) {
  auto& [executor, corpus, generator, random] = context;
  const int players = random.between(1, 4);
  const std::unique_ptr<Actor> bots = executor.game().bots(random.word(), players);
  for (int ticks = random.pick({10, 40, 200, 600}); ticks > 0 && !executor.is_over(); --ticks) {
    const TestRun& run = executor.run();
    std::vector<Action> actions;
    if (!in_game(run.ticks(),
                 [&] { return bots->act(run.ticks(), run.run(), run.last_events(), actions); }))
      return;
    executor.play(std::move(actions));
  }
}

}  // namespace cairn::explore
