#include "harness/explore/moves.hpp"

#include "harness/explore/arguments.hpp"
#include "harness/explore/repeats.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/find.hpp"

namespace cairn {

namespace {

constexpr int travel_patience = 32;

}  // namespace

Moves::Moves(Expedition& expedition, Archive& archive, Repertoire& repertoire, FuzzRandom& random,
             const Sighting& focus, bool with_bots)
    : expedition_(expedition),
      archive_(archive),
      repertoire_(repertoire),
      random_(random),
      guesser_(expedition, archive, random),
      info_(expedition.game().info()),
      focus_(focus.family),
      only_what_is_new_in_all_(focus.era == 0),
      with_bots_(with_bots && expedition.game().kit().bots) {}

void Moves::make_one() {
  travelled_ = false;
  guesser_.edge_share = random_.pick({0, 0, 1, 1, 4});
  guesser_.loyalty = random_.pick({1, 4, 16});
  for (const TimedAction& timed : expedition_.last_accepted(3)) guesser_.stay_with(timed.action);
  if (is_at_a_transfer() && !random_.one_in(8)) {
    meddle();
  } else if ((focus_ == price_family || focus_ == exchange_family) && random_.one_in(8)) {
    barter(expedition_, repertoire_, random_, expedition_.run().ticks());
  } else {
    make_any();
  }
  barter_at_a_new_price(expedition_, archive_, repertoire_, random_);
}

void Moves::make_any() {
  // Each has its share of the ticks, so a dear one is made less often.
  struct Move {
    Feature name;
    double share;
    void (Moves::*make)();
  };
  const std::array<Move, 13> moves{
      {{feature_of("wander"), 26, nullptr},
       {feature_of("travel"), only_what_is_new_in_all_ ? 0.0 : 40.0, &Moves::travel},
       {feature_of("approach"), may_find_a_way() ? 24.0 : 0.0, &Moves::approach},
       {feature_of("handle"), 10, &Moves::handle},
       {feature_of("rummage"), focus_ == milestone_family ? 12.0 : 3.0, &Moves::rummage},
       {feature_of("race"), focus_ == milestone_family ? 20.0 : 4.0, &Moves::race},
       {feature_of("repeat"), 8, &Moves::repeat_a_little},
       {feature_of("repeat at length"), 6, &Moves::repeat_at_length},
       {feature_of("pause"), 4, &Moves::pause},
       {feature_of("linger"), 10, &Moves::linger},
       {feature_of("borrow"), 8, &Moves::borrow},
       {feature_of("shadow"), 4, &Moves::shadow},
       {feature_of("bots"), with_bots_ ? 30.0 : 0.0, &Moves::follow_bots}}};
  // A field that may hold a timer is waited for as soon as it appears, once.
  if (const auto timer = guesser_.time_to_wait(longest_wait / 4);
      timer && is_untried(timer->family, INT32_MAX))
    return wait_for_a_timer(timer->ticks);
  double all_ticks = 0;
  for (const Move& each : moves)
    all_ticks += static_cast<double>(archive_.rates.of(each.name).hits);
  const Move& move = weighted_pick(moves, random_, [&](const Move& each) {
    const Rates::Rate rate = archive_.rates.of(each.name);
    return static_cast<double>(rate.hits) * 100 > each.share * all_ticks && each.make != nullptr
               ? 0
               : each.share / (4 + rate.estimate());
  });
  const std::int64_t effort = expedition_.effort();
  if (move.make != nullptr) (this->*move.make)();
  if (move.make != &Moves::travel)
    wander(move.make != nullptr ? random_.pick({1, 1, 3})
                                : random_.pick({1, 1, 1, 2, 2, 3, 4, 8, 16}));
  archive_.rates.note_hits(move.name, static_cast<std::uint64_t>(expedition_.effort() - effort));
}

void Moves::join() {
  const Verb* verb =
      info_.hosting ? find_by(info_.verbs, &Verb::name, info_.hosting->join) : nullptr;
  std::vector<Action> actions;
  for (std::uint32_t player = random_.pick({2U, 2U, 2U, 3U, 4U}); verb != nullptr && player > 0;
       --player)
    actions.insert(actions.begin(),
                   {player, static_cast<std::uint32_t>(verb - info_.verbs.data())});
  if (!actions.empty()) expedition_.play(std::move(actions));
}

void Moves::wander_until(Tick end) {
  while (expedition_.run().ticks() < end && !expedition_.run().over()) {
    guesser_.edge_share = random_.pick({0, 0, 1, 1, 4});
    guesser_.loyalty = random_.pick({1, 4, 16});
    wander(random_.pick({4, 16, 64}));
  }
}

std::optional<Tick> Moves::last_gain() const {
  if (is_at_a_transfer()) return std::nullopt;
  const std::vector<Sighting>& sightings = expedition_.scout().sightings;
  const auto last =
      std::find_if(sightings.rbegin(), sightings.rend(), [&](const Sighting& sighting) {
        const Rates& rates = archive_.rates;
        const bool is_focus = travelled_
                                  ? rates.of(combine(opens_a_way, sighting.family)).tries * 4 >
                                        rates.of(opens_a_way).tries
                                  : sighting.family == focus_;
        return (is_focus || sighting.family == milestone_family) &&
               (sighting.era == 0 || travelled_ || (!only_what_is_new_in_all_ && is_focus)) &&
               !(expedition_.run().over() && sighting.ticks == expedition_.run().ticks());
      });
  return last != sightings.rend() ? std::optional(last->ticks) : std::nullopt;
}

bool Moves::is_untried(Feature what, int one_in) {
  if (!archive_.see(combine(what, feature_of("tried")))) return random_.one_in(one_in);
  expedition_.scout().note(feature_of("tried"), what);
  return true;
}

bool Moves::play(const std::vector<Guess>& guesses) {
  if (expedition_.run().over()) return false;
  std::vector<Action> actions;
  actions.reserve(guesses.size());
  for (const Guess& guess : guesses) actions.push_back(guess.action);
  const bool any_accepted = expedition_.play(std::move(actions));
  guesser_.learn(guesses);
  return any_accepted;
}

// Something that touches the same thing.
Guess Moves::rival_of(const Action& action) {
  guesser_.stay_with(action);
  const std::uint32_t player =
      random_.one_in(2) ? action.player : guesser_.other_than(action.player);
  guesser_.loyalty = 32;
  const auto takes_an_id = [&](std::uint32_t verb) { return names_a_thing(info_.verbs[verb]); };
  Guess rival = random_.one_in(3) ? (random_.one_in(3) ? guesser_.vary(action) : Guess{action})
                                  : guesser_.guess(player, [&](std::uint32_t verb) {
                                      return takes_an_id(verb) && takes_an_id(action.verb) ? 4 : 1;
                                    });
  rival.action.player = player;
  return rival;
}

// Between two actions. Where ticks are quicker than people, most have none.
int Moves::any_pause() {
  const bool is_quick = info_.tick_ns > 0 && info_.tick_ns <= 100'000'000;
  return random_.one_in(is_quick ? 2 : 16) ? random_.pick({2, 4, 8, is_quick ? 30 : 4}) : 0;
}

// Everyone does all that can be done with one thing, in any order.
void Moves::handle() {
  const Scout::Memory& memory = expedition_.scout().memory;
  if (!memory.altered_things.empty() && !random_.one_in(3)) {
    guesser_.stay_with(random_.pick(memory.altered_things));
  } else if (!memory.latest_thing.is_null() && random_.one_in(2)) {
    guesser_.stay_with(memory.latest_thing);
  }
  guesser_.loyalty = 1'000;
  const auto taste = [&](std::uint32_t verb) {
    const Verb& own = info_.verbs[verb];
    return guesser_.liking_for(verb) * (names_a_thing(own) ? 1 : own.args.empty() ? 0.4 : 0.02);
  };
  std::uint32_t player = guesser_.any_player();
  for (int left = 24, barren = 0; left > 0 && barren < 8 && !expedition_.run().over(); --left) {
    barren = play({guesser_.guess(player, taste)}) ? 0 : barren + 1;
    if (barren > 0 && random_.one_in(2)) player = guesser_.other_than(player);
  }
}

// One player does one verb to all that they hold: one thing may be of use only with another.
void Moves::rummage() {
  const std::uint32_t player = acting_player();
  std::vector<Value> ids;
  for (const Lot& lot : lots_of(expedition_.run().checks().stock(), player)) {
    if (!lot.id.empty() && ids.size() < 12)
      ids.insert(ids.begin() + random_.below(static_cast<int>(ids.size()) + 1), lot.goods.id);
  }
  std::vector<std::uint32_t> verbs;
  for (std::uint32_t verb = 0; verb < info_.verbs.size(); ++verb) {
    if (names_a_thing(info_.verbs[verb])) verbs.push_back(verb);
  }
  if (ids.size() < 2 || verbs.empty()) return;
  const std::uint32_t verb = weighted_pick(verbs, random_, [&](std::uint32_t each) {
    return 1.1 - archive_.rates.of(combine(moves_goods, each)).estimate();
  });
  for (int round = 0; round < 2; ++round) {
    std::erase_if(ids, [&](const Value& id) {
      guesser_.stay_with(id);
      return play({{guesser_.aimed(guesser_.guess_at(verb, player).action)}});
    });
  }
}

// Mostly the one who has just acted.
std::uint32_t Moves::acting_player() {
  const std::vector<TimedAction> last = expedition_.last_accepted(1);
  return !last.empty() && !random_.one_in(6) ? last.front().action.player : guesser_.any_player();
}

// Each wander has its own taste in verbs, its players and its pace. It lasts while it gains, and
// for so many accepted actions more.
void Moves::wander(int patience) {
  TestRun& run = expedition_.run();
  std::vector<TimedAction> last = expedition_.last_accepted(1);
  const bool is_after_the_focus = random_.one_in(2);
  const std::uint64_t swarm = random_.one_in(2) ? random_.word() : ~std::uint64_t{0};
  const auto taste = [&](std::uint32_t verb) {
    const double gain = archive_.rates.of(combine(focus_, verb, 0)).estimate();
    return guesser_.liking_for(verb) * (is_after_the_focus                   ? gain * gain
                                        : ((swarm >> (verb % 64)) & 1U) != 0 ? 1
                                                                             : 0.01);
  };
  std::vector<std::uint32_t> players{
      !last.empty() && !random_.one_in(4) ? last.front().action.player : guesser_.any_player()};
  while (players.size() < 3 && random_.one_in(3))
    players.push_back(guesser_.other_than(players.front()));
  const int stubbornness =
      random_.pick({0, 0, 1, 2});  // Of four actions, so many are the last again.
  const int longest_pause = any_pause();
  for (int left = patience, barren = 0; left > 0 && barren < 12 && !run.over();) {
    std::vector<Guess> guesses;
    if (!last.empty() && random_.below(4) < stubbornness) guesses.push_back({last.front().action});
    // Long shots share a tick.
    const std::size_t most = guesser_.takes_several_a_tick() ? 8 : 1;
    for (double chance = guesses.empty() ? 0 : 1; chance < 0.5 && guesses.size() < most;
         chance += guesses.back().chance)
      guesses.push_back(guesser_.guess(random_.pick(players), taste));
    if (random_.one_in(24)) guesses.push_back(rival_of(guesses.back().action));
    const std::optional<Tick> gain = last_gain();
    const std::size_t sighted = expedition_.scout().sightings.size();
    last = play(guesses) ? expedition_.last_accepted(1) : std::vector<TimedAction>();
    barren = last.empty() ? barren + 1 : 0;
    if (last.empty()) continue;
    const Action& done = last.front().action;
    if (random_.one_in(3)) guesser_.stay_with(done);
    if (longest_pause > 0) expedition_.wait(random_.between(0, longest_pause));
    archive_.rates.note(combine(ends_the_run, done.verb), run.over());
    archive_.rates.note(combine(focus_, done.verb, 0), last_gain() != gain);
    const auto news = std::span(expedition_.scout().sightings).subspan(sighted);
    const bool may_have_opened_a_way =
        find_by(news, &Sighting::era, Feature{0}) != nullptr &&
        (find_by(news, &Sighting::family, milestone_family) != nullptr || random_.one_in(3));
    if (answer(done) || may_have_opened_a_way) {
      std::set<std::uint32_t> recent;
      for (const TimedAction& timed :
           expedition_.last_accepted(guesser_.takes_several_a_tick() ? 3 : 1))
        recent.insert(timed.action.player);
      knock(recent, [&](std::uint32_t verb) { return is_seldom_accepted(verb); });
    }
    left = last_gain() != gain ? patience : left - 1;
  }
}

// Where an action names another player, they do the same in return, as to open a trade.
bool Moves::answer(const Action& action) {
  const std::vector<Argument>& arguments = info_.verbs[action.verb].args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    const std::int64_t other = argument_of(action, place, arguments[place].kind).integer();
    const Feature is_answered = combine(feature_of("is answered"), action.verb, place);
    if (other < 1 || other > 4 || other == action.player || arguments[place].max > 16 ||
        arguments[place].field == "id")
      continue;
    const double chance = archive_.rates.of(is_answered).estimate();
    if (random_.below(100) > 100 * chance) continue;
    Action mirrored = action;
    mirrored.player = static_cast<std::uint32_t>(other);
    set_argument(mirrored, place, arguments[place].kind, action.player);
    const bool accepted = play({{mirrored}});
    archive_.rates.note(is_answered, accepted);
    return accepted;
  }
  return false;
}

bool Moves::is_seldom_accepted(std::uint32_t verb) const {
  const Rates::Rate rate = archive_.rates.of(combine(is_accepted, verb));
  return rate.estimate() <= (rate.hits < 32 ? 0.1 : 0.02);
}

// Each player tries each of those verbs, and again while one is accepted.
void Moves::knock(const std::set<std::uint32_t>& players,
                  const std::function<bool(std::uint32_t verb)>& is_to_be_tried) {
  const Tick began = expedition_.run().ticks();
  for (int round = 0; round < 4; ++round) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> done;
    for (const TimedAction& timed : expedition_.last_accepted(8)) {
      if (timed.tick >= began) done.emplace(timed.action.player, timed.action.verb);
    }
    std::vector<Guess> guesses;
    for (std::uint32_t verb = 0; verb < info_.verbs.size(); ++verb) {
      if (!is_to_be_tried(verb) || guesser_.liking_for(verb) < 1) continue;
      for (const std::uint32_t player : players) {
        if (done.contains({player, verb})) continue;
        const int place = random_.below(static_cast<int>(guesses.size()) + 1);
        guesses.insert(guesses.begin() + place, guesser_.guess_at(verb, player));
      }
    }
    guesses.resize(std::min<std::size_t>(guesses.size(), guesser_.takes_several_a_tick() ? 16 : 6));
    // One that is accepted may shut out the rest, and a tick with several hides which did what.
    const std::size_t in_a_tick = guesser_.takes_several_a_tick() ? 8 : 1;
    bool accepted = false;
    for (auto rest = std::span(guesses); !rest.empty() && !accepted;) {
      const auto some = rest.first(std::min(in_a_tick, rest.size()));
      accepted = play({some.begin(), some.end()});
      for (std::uint32_t i = 0; i < some.size(); ++i)
        archive_.rates.note(combine(is_let_in, some[i].action.verb),
                            accepted && !contains(expedition_.run().last_events().rejected(), i));
      rest = rest.subspan(some.size());
    }
    if (!accepted) return;
    keep_at_it();
  }
}

// One player does only what opens the way for other verbs, such as walking, and what is thus let
// in.
void Moves::travel() {
  const Rates& rates = archive_.rates;
  const std::uint32_t player = acting_player();
  const auto taste = [&](std::uint32_t verb) {
    const double opens = static_cast<double>(rates.of(combine(opens_a_way, verb)).tries + 1) /
                         static_cast<double>(rates.of(opens_a_way).tries + 1);
    const bool is_choosy = rates.of(combine(is_accepted, verb)).estimate() < 0.12;
    return guesser_.liking_for(verb) * std::max(opens * opens * 2, is_choosy ? 1.0 : 0.01);
  };
  const int longest_pause = any_pause();
  travelled_ = true;
  for (int left = travel_patience; left > 0 && !expedition_.run().over(); --left) {
    std::vector<Guess> guesses{guesser_.guess(player, taste)};
    while (guesses.back().chance < 0.3 && guesses.size() < 6 && guesser_.takes_several_a_tick())
      guesses.push_back(guesser_.guess(player, taste));
    const std::optional<Tick> gain = last_gain();
    if (play(guesses) && longest_pause > 0) expedition_.wait(longest_pause);
    if (last_gain() != gain) left = travel_patience;
  }
}

// Goes back to before something that was accepted, or to the tick before this, and has others act
// in the same tick or the next.
void Moves::race() {
  const std::vector<TimedAction> recent = expedition_.last_accepted(random_.pick({1U, 1U, 4U}));
  if (recent.empty()) return;
  const Route route = expedition_.route();
  const bool at_a_timer = recent.back().tick + 1 < route.script.ticks && random_.one_in(2);
  const Action& action = recent.front().action;
  expedition_.go_to(route.until(at_a_timer ? route.script.ticks - 1 : recent.front().tick));
  std::vector<Guess> guesses{at_a_timer ? rival_of(action) : Guess{action}};
  for (int rivals = random_.pick({1, 1, 2, 4}); rivals > 0; --rivals)
    guesses.insert(random_.one_in(2) ? guesses.begin() : guesses.end(), rival_of(action));
  if (!random_.one_in(5)) return static_cast<void>(play(guesses));
  for (const Guess& guess : guesses) play({guess});
}

void Moves::repeat(int most) {
  Round round{expedition_.last_accepted(random_.pick({1U, 1U, 1U, 2U, 2U, 2U, 3U, 3U, 4U, 6U}))};
  round.keeps_pace = random_.one_in(3);
  round.renames = !random_.one_in(3);
  Feature what = 0;
  for (const TimedAction& timed : round.actions)
    what += combine(timed.action.verb, feature_of(timed.action.text(0)));
  repeat_round(expedition_, archive_.rates, round, [&](int done) {
    return done < most &&
           (done <= 2 || is_untried(combine(what, static_cast<std::uint64_t>(done)), 4)) &&
           (done < 32 || random_.one_in(static_cast<int>(round.actions.size())));
  });
}

// One blow seldom kills. It learns which verbs pay off in the end.
void Moves::keep_at_it() {
  const Round round{expedition_.last_accepted(1)};
  const Tick began = expedition_.run().ticks();
  const auto has_paid = [&] { return expedition_.scout().memory.last_transfer >= began; };
  if (round.actions.empty() || has_paid()) return;
  const Feature pays_off = combine(feature_of("pays off"), round.actions.front().action.verb);
  if (random_.below(100) > 200 * archive_.rates.of(pays_off).estimate()) return;
  const int most = archive_.rates.of(pays_off).hits > 0 ? 500 : 32;
  repeat_round(expedition_, archive_.rates, round,
               [&](int done) { return done < most && !has_paid(); });
  archive_.rates.note(pays_off, has_paid());
}

// Does what this run or another has done before, perhaps as someone else.
void Moves::borrow() {
  std::vector<TimedAction> actions;
  if (const std::optional<Place> place = random_.one_in(4) ? std::nullopt
                                         : random_.one_in(4)
                                             ? archive_.choose(Archive::Range::far, random_)
                                             : archive_.choose_milestone(random_)) {
    actions = Route::of(*place->trail, place->sighting.ticks).script.actions;
  } else {
    actions = expedition_.last_accepted(random_.pick({8U, 32U, 256U}));
    if (!actions.empty())
      actions.resize(
          static_cast<std::size_t>(random_.between(1, static_cast<int>(actions.size()))));
  }
  const auto some = std::span(actions).last(
      std::min<std::size_t>(actions.size(), random_.pick({2U, 4U, 8U, 24U})));
  const std::uint32_t stand_in = random_.one_in(4) ? guesser_.any_player() : 0;
  for (Tick last = some.empty() ? 0 : some.front().tick; const TimedAction& timed : some) {
    if (const Tick gap = timed.tick - std::exchange(last, timed.tick) - 1;
        gap > 0 && info_.tick_ns > 0)
      expedition_.wait(std::min<Tick>(gap, 30));
    Action action = timed.in_run_with(expedition_.run().origins());
    if (stand_in != 0) action.player = stand_in;
    if (!play({{action}}) && !info_.verbs[action.verb].args.empty()) play({guesser_.vary(action)});
  }
}

// The whole run again, with a second player who does all that the last one did, and so comes along.
void Moves::shadow() {
  const Script script = expedition_.route().script;
  if (script.actions.empty()) return;
  const std::uint32_t leader = script.actions.back().action.player;
  const std::uint32_t follower = guesser_.other_than(leader);
  if (follower == leader || archive_.rates.of(combine(is_a_player, follower)).estimate() < 0.01)
    return;
  Script others = script;
  if (!random_.one_in(3))
    std::erase_if(others.actions,
                  [&](const TimedAction& timed) { return timed.action.player == follower; });
  expedition_.go_to({});
  expedition_.follow(
      with_a_follower(others, leader, follower, [](const TimedAction& /*timed*/) { return true; }));
}

void Moves::follow_bots() {
  TestRun& run = expedition_.run();
  const std::unique_ptr<Actor> bots =
      expedition_.game().bots(random_.word(), random_.between(1, 4));
  for (int ticks = random_.pick({10, 40, 200, 600}); ticks > 0 && !run.over(); --ticks) {
    std::vector<Action> actions;
    if (!in_game(run.ticks(),
                 [&] { return bots->act(run.ticks(), run.run(), run.last_events(), actions); }))
      return;
    expedition_.play(std::move(actions));
  }
}

}  // namespace cairn
