#include "harness/explore/repeats.hpp"

#include "harness/explore/arguments.hpp"
#include "harness/explore/variants.hpp"
#include "sim/core/find.hpp"

namespace cairn {
namespace {

constexpr int most_to_fill = 128;
constexpr std::size_t most_bartered = 24;

// An id as "the Nth latest of its field", which names a new thing in each round.
struct Repeated {
  Action action;
  Tick pause = 0;                                          // Before it.
  std::array<std::size_t, Action::most_arguments> ages{};  // Zero for an id that stays.
};

std::vector<Repeated> to_be_repeated(const Round& round, const TestRun& run) {
  std::vector<Repeated> all;
  for (Tick last = round.actions.front().tick; const TimedAction& timed : round.actions) {
    const Tick gap = timed.tick - std::exchange(last, timed.tick) - 1;
    Repeated& each = all.emplace_back(
        Repeated{timed.action, round.keeps_pace ? std::clamp<Tick>(gap, 0, 30) : 0});
    const std::vector<Argument>& arguments = run.info().verbs[timed.action.verb].args;
    for (std::size_t place = 0; round.renames && place < arguments.size(); ++place) {
      const std::span<const std::int64_t> ids = run.ids_in(arguments[place].field);
      const auto age = static_cast<std::size_t>(
          ids.end() - std::ranges::find(ids, Origins::number_of(timed.action, place)));
      each.ages.at(place) = age <= 3 ? age : 0;
    }
  }
  return all;
}

void play_rounds(TestRun& run, const std::vector<Repeated>& round, int times) {
  Expedition::Ticks ticks;
  for (; times > 0; --times) {
    for (const Repeated& each : round) {
      Action action = each.action;
      for (std::size_t place = 0; place < each.ages.size(); ++place) {
        if (each.ages[place] == 0) continue;
        run.play_all(std::exchange(ticks, {}));
        const std::span<const std::int64_t> ids =
            run.ids_in(run.info().verbs[action.verb].args[place].field);
        run.origins().set_id(action, place, ids[ids.size() - each.ages[place]]);
      }
      ticks.resize(ticks.size() + static_cast<std::size_t>(each.pause));
      ticks.push_back({std::move(action)});
    }
  }
  run.play_all(std::move(ticks));
}

}  // namespace

void repeat_round(Expedition& expedition, Rates& rates, const Round& round,
                  const std::function<bool(int done)>& goes_on) {
  if (round.actions.empty()) return;
  TestRun& run = expedition.run();
  const std::vector<Repeated> repeated = to_be_repeated(round, run);
  const Feature recovers =
      combine(feature_of("recovers"), repeated.back().action.verb, repeated.size());
  const Rates::Rate rate = rates.of(recovers);
  const bool is_patient = rate.estimate() > 0.1 || rate.tries % 16 == 0;
  const int patience = !is_patient ? 2 : run.info().tick_ns > 0 ? 32 : 8;
  int barren = 0;  // Rounds in a row with a rejection.
  bool has_recovered = false;
  for (int done = 0, goal = 2; barren < patience && !run.over(); goal *= 4) {
    while (done < goal && barren < patience && !run.over()) {
      const int times = std::min({goal - done, 8 + done, barren > 0 ? patience - barren : 128});
      std::size_t next = run.script().actions.size();
      play_rounds(run, repeated, times);
      for (done += times; next < run.script().actions.size(); next += repeated.size()) {
        bool is_whole = true;
        for (std::size_t i = 0; i < repeated.size(); ++i)
          is_whole = is_whole && !run.was_rejected(next + i);
        has_recovered = has_recovered || (is_whole && barren > 0);
        barren = is_whole ? 0 : barren + 1;
      }
    }
    expedition.look();
    if (!goes_on(done)) break;
  }
  if (has_recovered || barren >= patience) rates.note(recovers, has_recovered);
}

bool fill_up(Expedition& expedition, Rates& rates, Repertoire& repertoire, FuzzRandom& random,
             std::uint32_t player) {
  const auto fills = [](const Script& way) {
    const Action& last = way.actions.back().action;
    return combine(feature_of("fills"), last.verb, feature_of(last.text(0)));
  };
  const std::vector<Script>& ways = repertoire.transfers();
  bool is_filled = false;
  for (int tries = 0; tries < 8 && !ways.empty() && !expedition.run().over(); ++tries) {
    const Script& way = weighted_pick(ways, random, [&](const Script& each) {
      const double rate = rates.of(fills(each)).estimate();
      return rate * rate;
    });
    TimedAction last = way.actions.back();
    last.action.player = player;
    const std::size_t before = lots_of(expedition.run().checks().stock(), player).size();
    std::size_t held = before;
    expedition.run().play_all({{last.action}});
    if (lots_of(expedition.run().checks().stock(), player).size() > held) {
      repeat_round(expedition, rates, {{last}}, [&](int done) {
        const std::size_t now = lots_of(expedition.run().checks().stock(), player).size();
        return done < most_to_fill && now > std::exchange(held, now);
      });
    }
    const bool is_fuller = lots_of(expedition.run().checks().stock(), player).size() > before + 2;
    rates.note(fills(way), is_fuller);
    is_filled = is_filled || is_fuller;
    if (is_filled && tries > 2) break;
  }
  return is_filled;
}

void barter(Expedition& expedition, Repertoire& repertoire, FuzzRandom& random, Tick ticks) {
  const std::vector<TimedAction> accepted = expedition.last_accepted(SIZE_MAX);
  const auto after = std::ranges::lower_bound(accepted, ticks, {}, &TimedAction::tick);
  if (after == accepted.begin()) return;
  const Action& paid = (after - 1)->action;
  TestRun& run = expedition.run();
  std::vector<Action> actions;
  for (const Script& way : repertoire.exchanges()) {
    const Action& known = way.actions.back().action;
    actions.insert(actions.begin() + random.below(static_cast<int>(actions.size()) + 1), known);
  }
  actions.resize(std::min(actions.size(), most_bartered));
  for (Action& action : actions) {
    action.player = paid.player;
    const Verb& verb = run.info().verbs[action.verb];
    for (std::size_t place = 0; place < verb.args.size(); ++place) {
      if (const auto ids = run.ids_in(verb.args[place].field); !ids.empty())
        run.origins().set_id(action, place, ids.back());
    }
    std::vector<Action> tries = modest_variants_of(action, verb);
    if (!contains(tries, action)) tries.push_back(action);
    const bool is_made = std::ranges::any_of(tries, [&](const Action& each) {
      run.play_all({{each}});
      return run.last_events().rejected().empty();
    });
    // What the first gave may have been used up, and another exchange may want it too.
    const Stock* stock = run.checks().stock();
    if (is_made && std::ranges::any_of(stock->changes(), [](const LotChange& change) {
          return change.lot.count == 0;
        }))
      run.play_all({{paid}});
  }
  expedition.look();
}

void barter_at_a_new_price(Expedition& expedition, Archive& archive, Repertoire& repertoire,
                           FuzzRandom& random) {
  const std::vector<Sighting>& sightings = expedition.scout().sightings;
  const auto price = std::ranges::find_if(sightings, [&](const Sighting& each) {
    return each.family == price_family &&
           archive.rates.is_first(combine(price_family, each.feature));
  });
  if (price != sightings.end()) barter(expedition, repertoire, random, price->ticks);
}

}  // namespace cairn
