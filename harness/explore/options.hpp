// Finds out what a party's leader can do where they stand.
#pragma once

#include "harness/explore/guesser.hpp"
#include "harness/explore/party.hpp"

namespace cairn {

// In the rates, with a verb or a sort of action: it gave its player goods, or it only took some.
constexpr Feature gives = feature_of("gives");
constexpr Feature sheds = feature_of("sheds");

struct Option {
  Action action;
  Feature sort = 0;
  Effect effect{};
};

class OptionFinder {
 public:
  OptionFinder(Expedition& expedition, Rates& rates, const Territory& territory, Party& party,
               Guesser& guesser, FuzzRandom& random);

  // For each sort of action that it tries, one that is accepted, or else a refusal that
  // `is_telling`. With `is_richer` it tries again what may only have lacked goods. The party must
  // be in camp, and is so again afterwards.
  std::vector<Option> find(bool is_richer, const std::function<bool(const Option&)>& is_telling);

  std::set<Feature> unwanted_kinds;  // It leaves those lying.

 private:
  std::deque<Option> candidates(bool is_richer);
  void add_candidates(std::deque<Option>& all, const Guesser::Sort& sort, bool has_business);
  std::vector<Value> things_to_try(bool has_business);
  Action guess(const Guesser::Sort& sort);
  // Zero for one that names no thing.
  Feature trial_of(const Option& option) const;

  Expedition& expedition_;
  const GameInfo& info_;
  Rates& rates_;
  const Territory& territory_;
  Party& party_;
  Guesser& guesser_;
  FuzzRandom& random_;
  std::vector<Guesser::Sort> sorts_;
  std::set<Feature> vain_trials_;
};

}  // namespace cairn
