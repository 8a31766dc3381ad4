#include "harness/explore/atlas.hpp"

#include <deque>

#include "sim/core/find.hpp"

namespace cairn {

void Atlas::note(Spot spot, std::uint32_t verb, Feature outcome, bool accepted) {
  const auto [entry, is_new] = pages_[spot].try_emplace(verb);
  Usage& usage = usages_[verb];
  if (is_new) ++usage.tried_at;
  if (accepted && !std::exchange(entry->second.was_accepted, true)) ++usage.accepted_at;
  if (entry->second.outcomes.insert(outcome).second) ++usage.outcomes_at[outcome];
}

void Atlas::connect(Spot from, Action way, Spot to) {
  way.player = 0;
  std::vector<Exit>& exits = exits_[from];
  std::erase_if(exits, [&](const Exit& exit) { return exit.way == way; });
  exits.push_back({std::move(way), to});
}

bool Atlas::is_an_exit(Spot spot, Action way) const {
  way.player = 0;
  const auto exits = exits_.find(spot);
  return exits != exits_.end() && find_by(exits->second, &Exit::way, way) != nullptr;
}

bool Atlas::is_local(std::uint32_t verb, Feature outcome) const {
  const Usage& usage = usages_.at(verb);
  return 3 * usage.outcomes_at.at(outcome) <= usage.tried_at;
}

bool Atlas::has_business(Spot spot, std::uint32_t verb) const {
  const auto page = pages_.find(spot);
  if (page == pages_.end() || !page->second.contains(verb)) return false;
  const Entry& entry = page->second.at(verb);
  return works_in_places(verb) &&
         (entry.was_accepted ||
          std::ranges::any_of(entry.outcomes, [&](Feature each) { return is_local(verb, each); }));
}

double Atlas::interest_of(Spot spot) const {
  double interest = 0;
  if (!pages_.contains(spot)) return interest;
  for (const auto& [verb, entry] : pages_.at(spot)) {
    if (!has_business(spot, verb)) continue;
    int fewest = INT32_MAX;
    for (const Feature outcome : entry.outcomes)
      fewest = std::min(fewest, usages_.at(verb).outcomes_at.at(outcome));
    interest += 1.0 / fewest;
  }
  return interest;
}

bool Atlas::works_anywhere(std::uint32_t verb) const {
  const auto usage = usages_.find(verb);
  return usage != usages_.end() && usage->second.accepted_at > 2 &&
         3 * usage->second.accepted_at > 2 * usage->second.tried_at;
}

bool Atlas::works_in_places(std::uint32_t verb) const {
  return usages_.contains(verb) && usages_.at(verb).tried_at > 2 && !works_anywhere(verb);
}

std::map<Spot, Atlas::Arrival> Atlas::search(Spot from, const Blocked& blocked) const {
  std::map<Spot, Arrival> arrivals{{from, {}}};
  for (std::deque<Spot> queue{from}; !queue.empty(); queue.pop_front()) {
    const Spot spot = queue.front();
    if (!exits_.contains(spot)) continue;
    for (const Exit& exit : exits_.at(spot)) {
      if (!blocked.contains({spot, exit.to}) &&
          arrivals.emplace(exit.to, Arrival{arrivals.at(spot).steps + 1, spot, &exit}).second)
        queue.push_back(exit.to);
    }
  }
  return arrivals;
}

std::map<Spot, int> Atlas::distances_from(Spot from, const Blocked& blocked) const {
  std::map<Spot, int> distances;
  for (const auto& [spot, arrival] : search(from, blocked)) distances[spot] = arrival.steps;
  return distances;
}

std::vector<Atlas::Exit> Atlas::way_between(Spot from, Spot to, const Blocked& blocked) const {
  const std::map<Spot, Arrival> arrivals = search(from, blocked);
  std::vector<Exit> way;
  for (; arrivals.contains(to) && to != from; to = arrivals.at(to).from)
    way.push_back(*arrivals.at(to).exit);
  std::ranges::reverse(way);
  return way;
}

}  // namespace cairn
