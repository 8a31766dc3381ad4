// Makes up one well-formed action. Each argument comes from one of several sources, and the
// generator learns which of them gets which argument accepted.
#pragma once

#include <bitset>
#include <boost/container/small_vector.hpp>

#include "harness/explore/generator/obstacles.hpp"
#include "harness/explore/generator/roles.hpp"
#include "harness/explore/generator/whereabouts.hpp"

namespace cairn::explore {

struct Guess {
  using Features = boost::container::small_vector<Feature, 20>;

  Action action;
  double chance = 1;  // That it is accepted.
  // What is to be learned from its fate.
  Features sorts{};  // Its sort, and the values of its other arguments that have few.
  Features facts{};
  Whereabouts::Places places{};  // Of the kind that its sort names.
  std::array<std::array<Feature, 3>, Action::most_arguments> sources{};
  bool is_wild = false;                         // It has a value that is meant to be wrong.
  std::bitset<Action::most_arguments> blind{};  // Values that were drawn with no knowledge at all.
};

struct Setback {
  Guess guess;
  Attempt attempt;
  std::string reason;
};

class Generator {
 public:
  using Taste = std::function<double(std::uint32_t verb)>;

  Generator(Executor& executor, Corpus& corpus, FuzzRandom& random);

  // It prefers what is seldom accepted but may be here.
  Guess guess(std::uint32_t player, const Taste& taste);
  Guess guess(std::uint32_t player, const Sort& sort);
  Guess guess_at(std::uint32_t verb, std::uint32_t player) {
    return guess(player, [&](std::uint32_t each) { return each == verb ? 1 : 0; });
  }
  const std::vector<Sort>& sorts() const { return sorts_; }
  Feature sort_of_action(const Action& action) const;
  // The same action with one argument guessed anew.
  Guess vary(Action action, std::optional<std::size_t> place = {});
  std::uint32_t any_player();
  // The same player, if no other seems to be there.
  std::uint32_t other_than(std::uint32_t player);

  // From here on, ids are likely to be that, or one that this action names.
  void focus_on(Value id) {
    if (!id.is_null()) focus_ = std::move(id);
  }
  void focus_on(const Action& action);
  // The values of the fields that are named as the arguments for ids are.
  List things_in_the_state() const;
  // Plays them as one tick, and learns from it. True if any was accepted.
  bool play(std::vector<Guess> guesses);
  void wait(Tick ticks);
  // The guesses were those of the tick that has just been played, from that place on.
  void learn(std::span<const Guess> guesses, std::size_t first = 0);
  // Of those that were rejected then, the one that passed the most checks.
  const std::optional<Setback>& latest_setback() const { return setback_; }
  // Most rejections of its verb have other reasons, so its arguments may have passed a check.
  bool has_got_far(const Attempt& attempt) const;

  // Since the last call, a guess has been rejected for a rare reason. These vary one of its values
  // each.
  std::vector<Guess> take_retries();

  // The next of the source's constants that has not been tried for that, if any fits the kind.
  std::optional<Value> next_constant(Feature use, ArgumentKind kind);

  // By chance, and the more often the more such actions have crashed the game.
  bool shies_from(const Action& action);
  // A verb that ends a run leaves nothing to explore.
  double liking_for(std::uint32_t verb) const;
  // The game has accepted a player's action after another of theirs in the same tick.
  bool takes_several_a_tick() const;
  // It accepts all, and ignores what cannot be done.
  bool never_rejects() const;

  Obstacles obstacles;
  Roles roles;
  double loyalty = 3;    // The weight of the focus among the sources of an id.
  int edge_share = 1;    // Of 32 arguments, about so many are at or past a limit.
  double thrift = 1;     // The weight of the lowest numbers.
  double echo = 1;       // That of what earlier actions have named.
  void change_temper();  // Draws those anew.

 private:
  static constexpr std::uint64_t least_evidence = 8;
  static constexpr double least_weight = 0.002;

  enum class Source {
    declared,
    low,
    magnitude,
    edge,
    focus,
    own_goods,
    any_goods,
    fitting_goods,
    heard,
    nearby,
    earlier,
    dictionary,
    named_field,
    state,
    constant
  };

  Guess begin(std::uint32_t player) const;
  void complete(Guess& guess, const Sort& sort);
  bool awaits_a_rejection(std::uint32_t verb) const;
  void name_different_things(Guess& guess);
  void borrow_arguments(Guess& guess, std::optional<std::size_t> kept);
  void take_a_tuple(Guess& guess);
  void fill(Guess& guess, std::size_t place);
  double promise_of(Source source, const Guess& guess, std::size_t place) const;
  void keep_track(std::span<const Guess> guesses, std::size_t first);
  Attempt hear_of(const Guess& guess, const std::string* reason);
  void learn_argument(const Guess& guess, std::size_t place, bool accepted, Feature reason);
  void learn_outcome(const Guess& guess, Feature reason);
  void learn_of_new_code(const Guess& guess);
  std::optional<Value> draw(Source source, Guess& guess, std::size_t place,
                            const Argument& argument);
  std::vector<const Pool*> pools_named_as(const Argument& argument) const;
  std::optional<Value> from_few(Guess& guess, std::size_t place, const Argument& argument);
  std::optional<Value> from_fitting_goods(Guess& guess, std::size_t place, ArgumentKind kind);
  std::optional<Value> from_goods(std::uint32_t player, ArgumentKind kind);
  std::optional<Value> from_events(const std::string& field);
  std::optional<Value> from_bodies(std::uint32_t player);
  std::optional<Value> from_state(Feature& choice, Feature slot, ArgumentKind kind);
  std::optional<Value> from_earlier(const Argument& argument);
  std::string payload(const Action& action, std::size_t place, const Argument& argument);
  Value like(const Value& scalar, std::uint32_t player);

  Executor& executor_;
  const GameInfo& info_;
  Corpus& corpus_;
  Rates& rates_;
  FuzzRandom& random_;
  std::vector<std::uint32_t> everyone_;
  std::vector<Sort> sorts_;
  std::optional<Value> focus_;
  std::optional<Action> near_miss_;
  Whereabouts whereabouts_;
  std::optional<Setback> setback_;
  Tick heard_ticks_ = 0;  // These two are of the run, when it last learned.
  Tick heard_deeds_ = 0;
};

}  // namespace cairn::explore
