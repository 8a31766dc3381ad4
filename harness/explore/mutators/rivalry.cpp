// The mutators that try each verb, or each telling value, at some point of the way.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/variants.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/stages/striving.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t last_steps = 4;
constexpr Tick longest_delay = 8;  // Between an action and its effect.
constexpr Tick longest_redoing = 64;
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
Mutation::Rivals Mutation::rivals(std::uint32_t player) {
  Rivals all;
  const auto add = [&](Guess guess) {
    if (find_by(all, &Guess::action, guess.action) == nullptr &&
        (!intruder_ || intruder_->verb == guess.action.verb))
      all.push_back(std::move(guess));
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
  if (intruder_) add({*intruder_});
  const bool is_cheap = generator_.takes_several_a_tick();
  for (std::uint32_t verb = 0; verb < own_verbs(info_); ++verb) {
    if (intruder_ && intruder_->verb != verb) continue;
    const std::size_t arguments = info_.verbs[verb].args.size();
    for (std::size_t tries = 0;
         tries <= (is_cheap ? arguments * (arguments + 1) : std::min<std::size_t>(arguments, 1));
         ++tries) {
      generator_.change_temper();
      generator_.edge_share = 0;
      generator_.loyalty = tries % 2 == 0 ? 1'000 : 1;
      Guess guess = generator_.guess_at(verb, player);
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

// Most are rejected, so several share a tick. Those after the first that is accepted were not
// really tried, and stay in the list. True if one was accepted.
bool Mutation::play_some(Rivals& rivals, const std::vector<Action>& before,
                         const std::vector<Action>& after) {
  if (executor_.is_over()) rivals.clear();
  std::erase_if(rivals, [&](const Guess& guess) { return generator_.shies_from(guess.action); });
  if (rivals.empty()) return false;
  const auto some = std::span(rivals).first(
      std::min(rivals.size(), generator_.takes_several_a_tick() ? rivals_in_a_tick : 1));
  std::vector<Action> actions = before;
  for (const Guess& guess : some) actions.push_back(guess.action);
  actions.insert(actions.end(), after.begin(), after.end());
  executor_.step(std::move(actions));
  std::size_t rejected = 0;
  while (rejected < some.size() &&
         contains(executor_.run().last_events().rejected(), before.size() + rejected))
    ++rejected;
  const std::size_t tried = std::min(rejected + 1, some.size());
  if (before.empty()) generator_.learn(some.first(tried));
  // Another of its sort would do much the same.
  const std::optional<Guess> accepted =
      rejected < some.size() ? std::optional(some[rejected]) : std::nullopt;
  rivals.erase(rivals.begin(), rivals.begin() + static_cast<std::ptrdiff_t>(tried));
  for (Guess& retry : generator_.take_retries()) rivals.push_back(std::move(retry));
  if (accepted && !(before.empty() && after.empty()))
    context_.corpus.rates.note(1, Topic::rival, target_.verb, by_an_action(accepted->action.verb));
  if (accepted && !accepted->sorts.empty() && !generator_.never_rejects() && random_.one_in(2))
    std::erase_if(rivals, [&](const Guess& guess) {
      return !guess.sorts.empty() && guess.sorts.front() == accepted->sorts.front();
    });
  return accepted.has_value();
}

// Each in turn at that tick of the way, and `then` what follows if it is accepted.
void Mutation::try_each(Rivals rivals, const Script& way, Tick cut,
                        const std::function<void()>& then) {
  // Where a timer is due, a tick that goes by is too late.
  const bool is_timed = way.actions.back().tick < cut - longest_delay;
  while (!rivals.empty() && !executor_.has_ended()) {
    executor_.go_to(until(way, cut));
    bool accepted = play_some(rivals, {}, {});
    while (!accepted && !rivals.empty() && !is_timed) accepted = play_some(rivals, {}, {});
    if (accepted) then();
  }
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
        for (Rivals left = rivals(player); !left.empty() && !executor_.has_ended();) {
          executor_.go_to(until(way, tick));
          if (!(goes_first ? play_some(left, {}, own) : play_some(left, own, {}))) continue;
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
  std::set<Tick> cuts{last};
  for (const TimedAction& timed : last_deeds(way, last_steps)) {
    if (timed.tick + longest_redoing > last && timed.tick < last && random_.one_in(2))
      cuts.insert(timed.tick + 1);
  }
  if (last + 1 < way.ticks) cuts.insert(way.ticks - 1);
  for (const Tick cut : cuts) {
    for (const std::uint32_t player : players_) {
      executor_.go_to(until(way, cut));
      try_each(rivals(player), way, cut, [&] { executor_.follow(way, cut); });
    }
  }
  if (const std::optional<Script> other_way = with_the_other_agreeing_last(way)) {
    for (const std::uint32_t player : players_) {
      executor_.go_to(until(*other_way, last));
      try_each(rivals(player), *other_way, last, [&] { executor_.follow(*other_way, last); });
    }
  }
  for (int left = intruder_ ? 0 : random_tries; left > 0 && !executor_.has_ended(); --left) {
    const Tick cut = *std::next(cuts.begin(), random_.below(static_cast<int>(cuts.size())));
    executor_.go_to(until(way, cut));
    butt_in();
    executor_.follow(way, cut);
  }
}

// Something after it, such as logging out and in, may have made the game forget it.
void Mutation::again() {
  const Script way = names_a_thing(info_.verbs[cause().verb]) || !yields_ || random_.one_in(4)
                         ? in_company()
                         : with_twice_the_goods();
  for (const std::uint32_t player : players_) {
    executor_.go_to(way);
    try_each(rivals(player), way, way.ticks, [&] {
      const Action rival = executor_.last_accepted(1).front().action;
      executor_.look();
      if (insist_on(context_, cause(), steps_to_do_it_again)) return;
      // What undoes the rival, or follows from it.
      const auto taste = [&](std::uint32_t verb) { return verb == rival.verb ? 0.01 : 1; };
      std::vector<Guess> guesses{generator_.guess(player, taste)};
      while (guesses.back().chance < 0.5 && guesses.size() < rivals_in_a_tick &&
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
    Rivals sequels = rivals(player);
    for (const Sort& sort : generator_.sorts()) {
      Guess guess = generator_.guess(player, sort);
      if (find_by(sequels, &Guess::action, guess.action) == nullptr)
        sequels.push_back(std::move(guess));
    }
    try_each(std::move(sequels), way, way.ticks, [&] {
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

// Where the way has a wait, another value may need a longer one.
void Mutation::wait_until_it_is_accepted() {
  if (way_.ticks < std::ssize(way_.actions) + longest_delay) return;
  for (Tick ticks = way_.ticks;
       ticks < 4 * longest_replay && !executor_.run().last_events().rejected().empty() &&
       !executor_.is_over();
       ticks *= 3) {
    executor_.wait(2 * ticks);
    executor_.play({cause()});
  }
}

// Of its own action and of those that prepare it: in their place, or beside them.
void Mutation::vary_values() {
  std::vector<TimedAction> deeds = last_deeds(way_, last_steps + 2);
  std::erase_if(deeds, [&](const TimedAction& timed) {
    return timed.tick + longest_redoing < way_.actions.back().tick;
  });
  const Tick last_other =
      deeds.size() > 1
          ? deeds[static_cast<std::size_t>(random_.below(static_cast<int>(deeds.size()) - 1))].tick
          : -1;
  for (const TimedAction& timed : deeds) {
    const Verb& verb = info_.verbs[timed.action.verb];
    const bool is_its_own = &timed == &deeds.back();
    executor_.go_to(until(way_, timed.tick));
    Rivals variants;
    for (Action& variant : variants_of(timed.action, verb, executor_.lots_of(timed.action.player)))
      variants.push_back({std::move(variant)});
    for (std::size_t place = 0; place < verb.args.size(); ++place) {
      for (const Value& word : context_.corpus.words_for(dictionary_key(verb.args[place])))
        set_argument(variants.emplace_back(Guess{timed.action}).action, place,
                     verb.args[place].kind, word);
    }
    shuffle(variants, random_);
    // Another name may be another recipe or crop, and so lead to other goods.
    if (!is_its_own && timed.tick != last_other)
      std::erase_if(variants,
                    [&](const Guess& guess) { return guess.action.texts == timed.action.texts; });
    try_each(variants, way_, timed.tick, [&] {
      executor_.follow(way_, timed.tick + 1);
      if (is_its_own) {
        executor_.play({timed.action});
      } else {
        wait_until_it_is_accepted();
      }
    });
    Rivals siblings{{timed.action}};
    for (Action& sibling : siblings_of(timed.action, verb))
      siblings.push_back({std::move(sibling)});
    if (!is_its_own)
      try_each(siblings, way_, timed.tick + 1, [&] { executor_.follow(way_, timed.tick + 1); });
  }
}

}  // namespace cairn::explore
