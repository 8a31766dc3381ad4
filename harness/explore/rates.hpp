// How often things turned out so: that a guess was accepted, that a field of the state changed.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>

#include "harness/explore/features.hpp"

namespace cairn::explore {

// What a rate is of. Each comment gives its keys, and what counts as a hit.
enum class Topic : std::uint32_t {
  // The search.
  steps,           // Strategy: hits are its steps.
  aspect_mutated,  // Verb or other aspect, and mutator: a try for each of its targets.
  mutated,         // Target, mutator and perhaps whether the way was short: a try for each time.
  trimmed,         // Target and the magnitude of its length, or a verb: a try for each time.
  setup_drawn,     // Nothing, or a feature: a try for each world that was drawn with it.
  setup_value,     // Feature: a try for each start that had it.
  replayed_with,   // Such a feature, and a landmark: a try for each time.
  coincidence,     // Landmark and its length: a try if its way did not bring it about.
  replayed,        // Feature: a try for each determinism check that covered it.
  load_misleads,   // The game refused a load, or its own checks raised a false alarm after one.
  // The generator.
  accepted,         // Nothing, or a verb.
  sort_accepted,    // Sort of action, or value of an argument.
  player_accepted,  // Player.
  later_in_a_tick,  // A player's action was accepted after another of theirs in that tick.
  source_serves,    // Source of values for one argument: it was accepted, or a near miss.
  blind_reason,     // Argument, and perhaps a reason: a try for each rejection of a blind value.
  reason,           // Verb, and perhaps a reason: a try for each rejection.
  outcome,          // Sort of action and a reason: a try for each rejection, until one is accepted.
  knocked,          // Sort of action, and a verb: a try for each guess at that after it.
  pursued,          // Such an outcome: a try for each time.
  obstacle,         // Reason, and perhaps a verb: a try for each verb that has given it.
  lifts,          // Reason, what it was given for, and what came between: the next try got further.
  lifts_by_name,  // The same, where both named the same.
  achieved,       // Verb, and perhaps a sort: it was striven for, and accepted.
  finds_its_goods,  // Verb, and perhaps a place of the kind that it named: it was accepted.
  ends_the_run,     // Verb.
  crashes,          // Nothing, or the shape of an action.
  is_an_amount,     // Argument: its value divided the change of each count.
  is_answered,      // Argument: the player whom it named could do the same in return.
  // The observer.
  moves_goods,     // Verb.
  has_an_effect,   // Verb: the next look showed a change.
  field_changed,   // Nothing, or a field: a try for each look; a hit if nobody had acted.
  names_players,   // A try for each holder such as "player 7".
  follows_number,  // Nothing, or a sort of holder: an action moved one with its player's number.
  moved_by,  // Player, and perhaps a sort of holder: a try for each time that they moved goods.
  // Mutators and stages.
  recovers,         // Verb: it was accepted again after a rejection.
  rival,            // Verb of a target, and another: a try for each time that they were to meet.
  pays_in_the_end,  // Verb: done again and again, it moved goods and was then rejected.
  repeated_far,     // Verb: a try for each time.
  at_the_limit,     // What was repeated: a try for each time that all else was tried after it.
  fills,            // Sort of holder, and how it was filled: a target then gave less.
  shifts,  // Verb, the aspect of a change, and perhaps a kind: a try for each kind that it moved
           // so.
  passes,  // Verb, and whether it takes: goods went from one player to another by it.
  is_a_timer,    // Field: something came of waiting as long as it said.
  bartered,      // Price: a try for each time.
  has_a_gait,    // A way to walk was found.
  is_an_option,  // Sort of action: it was accepted while gathering.
  gives,         // Sort of action: it gave its player goods.
  sheds,         // Sort of action: it only took some.
  pays_off,      // Verb, and perhaps a sort of body: kept up, it moved goods in the end.
  feat,          // Nothing, or a feat: a try for each that no gathering had done before.
  room_helps,    // Verb and reason: the reason was another once something had been shed.
  calls,      // Verb, or nothing for the end of a tick: a try if it made any; hits are its calls.
  struck,     // Sort of blow: a try for each.
  comes_off,  // What a blow needs, or a Shifter wants of a verb: it was so.
  constant,   // Argument, and perhaps a target: a try for each constant that it was given.
  // The executor.
  saved_bytes,  // A try for each save: hits are its bytes.
  look_cost,    // The same: hits are the steps that it has cost for being large.
};

struct Rate {
  std::uint64_t tries = 0;
  std::uint64_t hits = 0;

  // It is `expected` while nothing is known, and that weighs as much as so many tries.
  double estimate(double expected = 0.5, double weight = 2) const {
    return (static_cast<double>(hits) + weight * expected) / (static_cast<double>(tries) + weight);
  }
};

class Rates {
 public:
  using News = std::vector<std::pair<Feature, Rate>>;

  Rate of(Topic topic, auto... keys) const {
    const auto known = rates_.find(key_of(topic, keys...));
    return known != rates_.end() ? known->second.all : Rate();
  }
  double chance(Topic topic, auto... keys) const { return of(topic, keys...).estimate(); }
  // One try, with so many hits.
  void note(std::uint64_t hits, Topic topic, auto... keys) {
    Known& known = rates_[key_of(topic, keys...)];
    for (Rate* rate : {&known.all, &known.untold}) *rate = {rate->tries + 1, rate->hits + hits};
  }

  // What has been noted since the last call, for `add` in another process.
  News take_news() {
    News news;
    for (auto& [key, known] : rates_) {
      if (known.untold.tries > 0) news.emplace_back(key, std::exchange(known.untold, {}));
    }
    return news;
  }
  void add(const News& news) {
    for (const auto& [key, more] : news) {
      Rate& rate = rates_[key].all;
      rate = {rate.tries + more.tries, rate.hits + more.hits};
    }
  }

 private:
  struct Known {
    Rate all;
    Rate untold;
  };

  static Feature key_of(Topic topic, auto... keys) {
    return combine(sizeof...(keys), static_cast<std::uint64_t>(topic),
                   static_cast<std::uint64_t>(keys)...);
  }

  boost::unordered_flat_map<Feature, Known> rates_;
};

}  // namespace cairn::explore
