// Makes up one well-formed action. Each argument comes from one of several sources, and the
// generator learns which of them gets which argument accepted.
#pragma once

#include <bitset>
#include <boost/container/small_vector.hpp>

#include "harness/explore/executor.hpp"

namespace cairn::explore {

struct Guess {
  using Features = boost::container::small_vector<Feature, 20>;

  Action action;
  double chance = 1;  // That it is accepted.
  // What is to be learned from its fate.
  Features sorts{};  // Its sort, and the values of its other arguments that have few.
  Features facts{};
  std::array<std::array<Feature, 2>, Action::most_arguments> sources{};
  bool is_wild = false;                         // It has a value that is meant to be wrong.
  std::bitset<Action::most_arguments> blind{};  // Values that were drawn with no knowledge at all.
};

class Generator {
 public:
  // A verb, with its only number or its first name if that has few values, or else with an example
  // of its payload.
  struct Sort {
    Feature feature = 0;
    std::uint32_t verb = 0;
    std::optional<std::size_t> place{};
    Value value{};
  };
  using Taste = std::function<double(std::uint32_t verb)>;

  Generator(Executor& executor, Corpus& corpus, FuzzRandom& random);

  // It prefers what is seldom accepted but may be here.
  Guess guess(std::uint32_t player, const Taste& taste);
  Guess guess(std::uint32_t player, const Sort& sort);
  Guess guess_at(std::uint32_t verb, std::uint32_t player) {
    return guess(player, [&](std::uint32_t each) { return each == verb ? 1 : 0; });
  }
  const std::vector<Sort>& sorts() const { return sorts_; }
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
  // The guesses were those of the tick that has just been played, from that place on.
  void learn(std::span<const Guess> guesses, std::size_t first = 0);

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

  double loyalty = 3;    // The weight of the focus among the sources of an id.
  int edge_share = 1;    // Of 32 arguments, about so many are at or past a limit.
  double thrift = 1;     // The weight of the lowest numbers.
  double echo = 1;       // That of what earlier actions have named.
  void change_temper();  // Draws those anew.

 private:
  enum class Source {
    declared,
    low,
    edge,
    focus,
    own_goods,
    any_goods,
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
  Feature sort_of_action(const Action& action) const;
  void borrow_arguments(Guess& guess, std::optional<std::size_t> kept);
  void take_a_tuple(Guess& guess);
  void fill(Guess& guess, std::size_t place);
  void learn_argument(const Guess& guess, std::size_t place, bool accepted, Feature reason);
  void learn_outcome(const Guess& guess, Feature reason);
  void learn_of_new_code(const Guess& guess);
  std::optional<Value> draw(Source source, Guess& guess, std::size_t place,
                            const Argument& argument);
  std::vector<const Pool*> pools_named_as(const Argument& argument) const;
  std::optional<Value> from_few(Guess& guess, std::size_t place, const Argument& argument);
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
};

}  // namespace cairn::explore
