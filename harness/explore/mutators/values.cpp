// The mutator that tries the values which bugs hide behind.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/variants.hpp"
#include "harness/explore/mutators/mutators.hpp"

namespace cairn::explore {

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
    std::vector<Guess> variants;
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
    Rivals(context_, variants).try_each(way_, timed.tick, [&] {
      executor_.follow(way_, timed.tick + 1);
      if (is_its_own) {
        executor_.play({timed.action});
      } else {
        wait_until_it_is_accepted();
      }
    });
    std::vector<Guess> siblings{{timed.action}};
    for (Action& sibling : siblings_of(timed.action, verb))
      siblings.push_back({std::move(sibling)});
    if (!is_its_own)
      Rivals(context_, siblings).try_each(way_, timed.tick + 1, [&] {
        executor_.follow(way_, timed.tick + 1);
      });
  }
}

}  // namespace cairn::explore
