// The mutators that try each verb at some point of the way.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/variants.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/stages/striving.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr Tick aftermath = 256;
constexpr std::int64_t steps_to_do_it_again = 6;
constexpr int random_tries = 4;
constexpr std::size_t most_newcomers = 2;

// Where a way ends with two players doing the same, as to close a deal.
std::optional<Script> with_the_other_agreeing_last(Script way) {
  TimedAction& last = way.actions.back();
  const auto first =
      std::find_if(way.actions.rbegin() + 1, way.actions.rend(),
                   [&](const TimedAction& timed) { return timed.action.verb == last.action.verb; });
  if (first == way.actions.rend() || first->action.player == last.action.player ||
      first->tick == last.tick || first->tick + longest_delay < last.tick)
    return std::nullopt;
  std::swap(*first, last);
  std::swap(first->tick, last.tick);
  return way;
}

}  // namespace

// The target's own action, the undoing of those before it, and each verb: more often if it has more
// to get wrong. Most are on the thing that the target names, or on that which this player has named
// last.
std::vector<Guess> Mutation::rivals(std::uint32_t player) {
  std::vector<Guess> all;
  const auto add = [&](Guess guess) {
    if (find_by(all, &Guess::action, guess.action) == nullptr) all.push_back(std::move(guess));
  };
  List stakes;
  generator_.focus_on(executor_.memory().latest_thing);
  for (const TimedAction& timed : last_deeds(way_, last_steps)) {
    generator_.focus_on(timed.action);
    if (timed.action.player == player && names_a_thing(info_.verbs[timed.action.verb]))
      stakes = things_in(timed.action, info_);
    if (timed.action.player != player) continue;
    for (Action& reversal : reversals_of(timed.action, info_.verbs[timed.action.verb]))
      add({std::move(reversal)});
  }
  stakes.insert(stakes.end(), newcomers_.begin(), newcomers_.end());
  Action own = cause();
  own.player = player;
  add({own});

  const bool is_cheap = generator_.takes_several_a_tick();
  for (std::uint32_t verb = 0; verb < own_verbs(info_); ++verb) {
    const std::size_t arguments = info_.verbs[verb].args.size();
    for (std::size_t tries = 0;
         tries <= (is_cheap ? arguments * (arguments + 1) : std::min<std::size_t>(arguments, 1));
         ++tries) {
      generator_.change_temper();
      generator_.edge_share = 0;
      generator_.loyalty = tries % 2 == 0 ? 1'000 : 1;
      Guess guess = generator_.guess_at(verb, player);
      if (const Action aimed = aimed_at_a_stake(guess.action); tries < 2 && aimed != guess.action)
        add({generator_.roles.modest(aimed)});
      for (const Value& stake : std::span(stakes).first(tries == 0 ? stakes.size() : 0))
        add({aimed_at(stake, guess.action, info_.verbs[verb])});
      if (tries == 0 && names_a_thing(info_.verbs[verb]))
        add({aimed_at(executor_.memory().latest_thing, guess.action, info_.verbs[verb])});
      add(std::move(guess));
    }
  }
  shuffle(all, random_);
  return all;
}

// At some of the goods that the target moves, if it can name them.
Action Mutation::aimed_at_a_stake(const Action& action) {
  if (changes_.empty()) return action;
  return aimed_at_goods(random_.pick(changes_).lot.goods, action, info_.verbs[action.verb],
                        target_.kinds);
}

// What moves other goods than the target's seldom matters to it.
Rivals Mutation::fewer_rivals(std::uint32_t player) {
  std::vector<Guess> some = rivals(player);
  const std::uint64_t whim = random_.word();
  std::erase_if(some, [&](const Guess& guess) {
    const Verb& verb = info_.verbs[guess.action.verb];
    return !guess.sorts.empty() && !names_a_thing(verb) && !verb.args.empty() &&
           context_.corpus.rates.chance(Topic::moves_goods, guess.action.verb) > 0.5 &&
           combine(guess.action.verb, whim) % 3 != 0;
  });
  return {context_, std::move(some)};
}

// In the tick of its cause and in that of its effect, before and after what was done there.
void Mutation::race() {
  const Script& way = in_company();
  const auto changes_now = [&] {
    std::set<std::pair<std::string, std::uint64_t>> changes;
    for (const LotChange& change : last_changes()) changes.emplace(change.holder, change.lot.count);
    return changes;
  };
  executor_.go_to(until(way, way.ticks - 1));
  const List known = generator_.things_in_the_state();
  executor_.go_to(way);
  newcomers_ = generator_.things_in_the_state();
  std::erase_if(newcomers_, [&](const Value& thing) { return contains(known, thing); });
  newcomers_.resize(std::min(newcomers_.size(), most_newcomers));
  const auto usual_changes = changes_now();
  std::set<Tick> ticks{way.ticks - 1};
  if (way.actions.back().tick + longest_delay >= way.ticks) ticks.insert(way.actions.back().tick);
  for (const Tick tick : ticks) {
    std::vector<Action> own;
    for (const TimedAction& timed : way.actions) {
      if (timed.tick == tick) own.push_back(timed.action);
    }
    for (const std::uint32_t player : players_) {
      const bool can_act = generator_.takes_several_a_tick() || generator_.never_rejects() ||
                           find_by(own, &Action::player, player) == nullptr;
      for (const bool goes_first : {false, true}) {
        if (!can_act || (goes_first && own.empty())) continue;
        // A rival may name what the target is about to make.
        executor_.go_to(until(way, tick));
        if (!goes_first) executor_.go_to(way);
        for (Rivals left(context_, rivals(player)); !left.are_done();) {
          executor_.go_to(until(way, tick));
          if (!(goes_first ? left.play_some({}, own) : left.play_some(own))) continue;
          executor_.follow(way, tick + 1);
          // What a timer began, a later one may end.
          if (target_.verb <= 1 && changes_now() != usual_changes) executor_.wait(aftermath);
        }
      }
    }
  }
}

// One to three accepted actions, most likely on the same thing.
void Mutation::butt_in() {
  generator_.loyalty = 32;
  const auto taste = [&](std::uint32_t verb) {
    return generator_.liking_for(verb) * (verb == cause().verb ? 0.3 : 1);
  };
  std::uint32_t player = random_.pick(players_);
  for (int left = random_.pick({1, 2, 2, 3}), tries = 0; left > 0 && tries < 10; ++tries) {
    if (random_.one_in(6)) player = generator_.other_than(player);
    left -= generator_.play({generator_.guess(player, taste)}) ? 1 : 0;
  }
}

// Just before the target, and between the steps of its preparation.
void Mutation::interrupt() {
  const Script& way = in_company();
  const Tick last = way.actions.back().tick + longest_delay >= way.ticks ? way.actions.back().tick
                                                                         : way.ticks - 2;
  std::set<Tick, std::greater<>> cuts{last};
  for (const TimedAction& timed : last_deeds(way, last_steps)) {
    if (timed.tick + longest_redoing > last && timed.tick < last && random_.one_in(2))
      cuts.insert(timed.tick + 1);
  }
  if (last + 1 < way.ticks) cuts.insert(way.ticks - 1);

  for (const Tick cut : cuts) {
    for (const std::uint32_t player : players_) {
      executor_.go_to(until(way, cut));
      fewer_rivals(player).try_each(way, cut, [&] { executor_.follow(way, cut); });
    }
  }
  if (const std::optional<Script> other_way = with_the_other_agreeing_last(way)) {
    for (const std::uint32_t player : players_) {
      executor_.go_to(until(*other_way, last));
      fewer_rivals(player).try_each(*other_way, last, [&] { executor_.follow(*other_way, last); });
    }
  }
  for (int left = random_tries; left > 0 && !executor_.has_ended(); --left) {
    const Tick cut = *std::next(cuts.begin(), random_.below(static_cast<int>(cuts.size())));
    executor_.go_to(until(way, cut));
    butt_in();
    executor_.follow(way, cut);
  }
}

// Something after it, such as logging out and in, may have made the game forget it.
void Mutation::again() {
  executor_.go_to(way_);
  const bool gives_each_time =
      executor_.step({cause()}) && executor_.memory().last_yield == executor_.ticks();
  if (gives_each_time && !random_.one_in(8)) return;
  const Script way = names_a_thing(info_.verbs[cause().verb]) || !yields_ || random_.one_in(4)
                         ? in_company()
                         : with_twice_the_goods();
  for (const std::uint32_t player : players_) {
    executor_.go_to(way);
    fewer_rivals(player).try_each(way, way.ticks, [&] {
      const Action rival = executor_.last_accepted(1).front().action;
      executor_.look();
      if (insist_on(context_, cause(), steps_to_do_it_again)) return;
      // What undoes the rival, or follows from it.
      const auto taste = [&](std::uint32_t verb) { return verb == rival.verb ? 0.01 : 1; };
      std::vector<Guess> guesses{generator_.guess(player, taste)};
      while (guesses.back().chance < 0.5 && guesses.size() < Rivals::most_in_a_tick &&
             generator_.takes_several_a_tick())
        guesses.push_back(generator_.guess(player, taste));
      generator_.play(guesses);
      if (!executor_.step({cause()})) knock(context_);
    });
  }
  for (int left = random_tries; left > 0 && yields_ && !executor_.has_ended(); --left) {
    executor_.go_to(way);
    left % 2 == 0 && context_.corpus.gait ? go_away_and_back() : butt_in();
    imitate(context_, way_,
            std::max(last_deeds(way_, random_.pick({1U, 1U, 2U, 4U, 16U})).front().tick,
                     way_.ticks - longest_redoing));
  }
}

// Each sort of action after it, by those who have acted and by one more. So the search goes breadth
// first, and its ways are short from the outset.
void Mutation::expand() {
  std::vector<std::uint32_t> players = players_;
  if (const std::uint32_t other = generator_.other_than(players.front());
      players.size() == 1 && other != players.front() && random_.one_in(2))
    players.push_back(other);
  try_all_after(way_, players);
}

void Mutation::try_all_after(const Script& way, const std::vector<std::uint32_t>& players) {
  for (const std::uint32_t player : players) {
    executor_.go_to(way);
    std::vector<Guess> sequels = rivals(player);
    for (const Sort& sort : generator_.sorts()) {
      Guess guess = generator_.guess(player, sort);
      if (find_by(sequels, &Guess::action, guess.action) == nullptr)
        sequels.push_back(std::move(guess));
    }
    Rivals(context_, std::move(sequels), Rivals::Grain::sort).try_each(way, way.ticks, [&] {
      executor_.look();
      // A deal takes the consent of both.
      if (players_.size() > 1 && executor_.memory().last_yield < executor_.ticks() &&
          !executor_.is_over()) {
        Action same = executor_.last_accepted(1).front().action;
        same.player = players_[same.player == players_[0] ? 1 : 0];
        executor_.play({same});
      }
      knock(context_);
    });
  }
}

// To another floor, or else just far.
void Mutation::go_away_and_back() {
  const Gait& gait = *context_.corpus.gait;
  Map map = context_.corpus.known_map();
  Walker walker(executor_, gait, map);
  const std::optional<Cell> home = walker.cell_of(cause().player);
  if (!home) return;
  map.note_cell(gait, *home);
  const auto promise = [&](const auto& each) {
    return (each.first.area != home->area ? 1'000 / (1 + each.second)
                                          : std::min(each.second, 32.0)) *
           (map.exits.contains(each.first) ? 1 : 0);
  };
  const Cell away = weighted_pick(map.distances(gait, *home), random_, promise).first;

  walker.walk({cause().player}, away);
  walker.walk({cause().player}, *home);
}

// With each action twice that has given something on the way.
Script Mutation::with_twice_the_goods() {
  Script twice{{}, way_.ticks};
  for (TimedAction timed : way_.actions) {
    timed.tick += twice.ticks - way_.ticks;
    const bool is_last = twice.actions.size() + 1 ==
                         way_.actions.size() + static_cast<std::size_t>(twice.ticks - way_.ticks);
    twice.actions.push_back(timed);
    if (is_last || context_.corpus.rates.chance(Topic::moves_goods, timed.action.verb) < 0.5)
      continue;
    ++twice.ticks;
    ++twice.actions.emplace_back(timed).tick;
  }
  if (twice.ticks == way_.ticks || way_.ticks > 4 * longest_redoing) return in_company();
  std::ranges::stable_sort(twice.actions, {}, &TimedAction::tick);
  if (const std::uint32_t other = generator_.other_than(players_.front());
      !contains(players_, other) && !context_.corpus.gait)
    players_.push_back(other);
  executor_.go_to({});
  imitate(context_, twice);
  const std::vector<TimedAction> last = executor_.last_accepted(1);
  return !last.empty() && last.front().action.verb == cause().verb ? executor_.script()
                                                                   : in_company();
}

}  // namespace cairn::explore
