// The move that maps a region: one player goes wherever it can, and knocks at each spot.
#include <algorithm>
#include <deque>
#include <numeric>

#include "harness/explore/moves.hpp"

namespace cairn {
namespace {

constexpr int most_steps = 400;
constexpr std::size_t most_ways = 12;
constexpr int most_blows = 8;  // At what stands in a way.

// The verb after which most was accepted against the odds. One that names a thing is no walking.
std::optional<std::uint32_t> walking_verb(const GameInfo& info, const Rates& rates) {
  std::optional<std::uint32_t> best;
  std::uint64_t most = rates.of(opens_a_way).tries / 8;
  for (std::uint32_t verb = 0; verb < info.verbs.size(); ++verb) {
    const std::uint64_t opened = rates.of(combine(opens_a_way, verb)).tries;
    if (opened > most && !names_a_thing(info.verbs[verb]))
      std::tie(best, most) = std::pair(verb, opened);
  }
  return best;
}

// Where each way has led from each spot.
class Chart {
 public:
  explicit Chart(std::size_t ways) : ways_(ways) {}

  bool is_new(Feature spot) { return exits_.try_emplace(spot, ways_).second; }

  void note(Feature from, std::size_t way, bool accepted, Feature to) {
    Exit& exit = exits_.at(from)[way];
    exit.to = to;
    exit.tries = accepted && to == from ? exit.tries + 1 : most_blows;
  }

  // The first step to the nearest way that is still to be tried.
  std::optional<std::size_t> way_on(Feature from, FuzzRandom& random) const {
    const auto offset = static_cast<std::size_t>(random.below(static_cast<int>(ways_)));
    std::map<Feature, std::size_t> first_steps{{from, 0}};
    for (std::deque<Feature> queue{from}; !queue.empty(); queue.pop_front()) {
      const Feature spot = queue.front();
      for (std::size_t turn = 0; turn < ways_; ++turn) {
        const std::size_t way = (offset + turn) % ways_;
        const Exit& exit = exits_.at(spot)[way];
        const std::size_t first = spot == from ? way : first_steps.at(spot);
        if (exit.tries < most_blows) return first;
        if (exits_.contains(exit.to) && first_steps.emplace(exit.to, first).second)
          queue.push_back(exit.to);
      }
    }
    return std::nullopt;
  }

 private:
  struct Exit {
    Feature to = 0;
    int tries = 0;
  };

  std::size_t ways_;
  std::map<Feature, std::vector<Exit>> exits_;
};

}  // namespace

// All fields that this verb often changes, and time does not.
Feature Moves::spot(std::uint32_t verb) const {
  const Rates& rates = archive_.rates;
  const std::uint64_t times = rates.of(deed_of(verb)).tries;
  Feature spot = 0;
  for (const Fact& fact : expedition_.scout().facts()->list) {
    if (fact.is_of_one_field() && rates.of(combine(deed_of(verb), fact.family)).tries * 4 > times)
      spot += combine(fact.family, fact.value);
  }
  return spot;
}

std::vector<Action> Moves::ways_to_go(std::uint32_t player, std::uint32_t verb) {
  std::vector<Action> ways;
  guesser_.edge_share = 0;
  for (int tries = 0; tries < 64 && ways.size() < most_ways; ++tries) {
    const Action way = guesser_.guess_at(verb, player).action;
    if (!contains(ways, way)) ways.push_back(way);
  }
  return ways;
}

// Of a verb with arguments, or else of all that have none and seem to open ways.
std::vector<Action> Moves::steps() {
  const Rates& rates = archive_.rates;
  const auto promise = [&](std::uint32_t verb) {
    const auto opened = static_cast<double>(rates.of(combine(opens_a_way, verb)).tries);
    const double fitness = rates.of(combine(has_bearings, verb)).estimate();
    return names_a_thing(info_.verbs[verb])
               ? 0
               : opened * opened * fitness * fitness * fitness * fitness *
                     (info_.verbs[verb].args.empty() ? 0.1 : 1);
  };
  std::vector<std::uint32_t> verbs(info_.verbs.size());
  std::iota(verbs.begin(), verbs.end(), 0U);
  const std::uint32_t verb = weighted_pick(verbs, random_, promise);
  std::vector<Action> steps;
  guesser_.edge_share = 0;
  for (const Guesser::Sort& sort : guesser_.sorts()) {
    if (sort.verb == verb && !sort.place && !info_.verbs[verb].args.empty())
      return ways_to_go(1, verb);
    const bool are_both_bare =
        info_.verbs[verb].args.empty() && info_.verbs[sort.verb].args.empty();
    if (sort.verb == verb) steps.insert(steps.begin(), guesser_.one_of(sort, 1));
    if (sort.verb != verb && are_both_bare && 16 * promise(sort.verb) > promise(verb))
      steps.push_back(guesser_.one_of(sort, 1));
  }
  return steps;
}

bool Moves::survey() {
  if (may_find_a_way() && random_.one_in(2)) {
    approach();
    return true;
  }
  const std::uint32_t player = acting_player();
  const std::optional<std::uint32_t> found = walking_verb(info_, archive_.rates);
  if (!found || spot(*found) == 0) return false;
  const std::uint32_t walk = *found;
  const std::vector<Action> ways = ways_to_go(player, walk);
  const int pause = any_pause();
  Chart chart(ways.size());
  chart.is_new(spot(walk));
  for (int steps = 0; steps < most_steps && !expedition_.run().over(); ++steps) {
    const Feature from = spot(walk);
    const std::optional<std::size_t> way = chart.way_on(from, random_);
    if (!way) break;
    const bool accepted = play({{ways[*way]}});
    if (accepted && info_.tick_ns > 0 && pause > 0) expedition_.wait(pause);
    const Feature to = spot(walk);
    chart.note(from, *way, accepted, to);
    if (!chart.is_new(to)) continue;
    knock({player}, [&](std::uint32_t verb) {
      if (verb == walk) return false;
      return is_seldom_accepted(verb) ||
             (!names_a_thing(info_.verbs[verb]) &&
              archive_.rates.of(combine(is_let_in, verb)).estimate() <= 0.5);
    });
    // It has been taken elsewhere, as by stairs.
    if (spot(walk) != to) (chart = Chart(ways.size())).is_new(spot(walk));
  }
  return true;
}

}  // namespace cairn
