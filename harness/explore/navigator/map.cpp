#include "harness/explore/navigator/map.hpp"

#include <functional>
#include <queue>

namespace cairn::explore {
namespace {

// No obstacle is final: a door may open, and a bump may have been at a corner.
constexpr double cost_of_a_bump = 24;
constexpr double cost_of_a_wall = 16;
constexpr double cost_of_the_unknown = 1.25;
constexpr double cost_of_a_slant = 1.42;
constexpr std::size_t most_cells_searched = 6'000;
constexpr std::size_t bumps_per_odd_one = 6;

struct Arrival {
  double cost = 0;
  Map::Leg leg;
};

double least_cost(Cell from, Cell to) {
  const auto [shorter, longer] = std::minmax({std::abs(to.x - from.x), std::abs(to.y - from.y)});
  return from.area != to.area
             ? 0
             : static_cast<double>(longer) + (cost_of_a_slant - 1) * static_cast<double>(shorter);
}

// Where bodies slide along walls, a slant is blocked if one of its two parts is.
int bumps_beside(const std::vector<Map::Exit>& exits, const Gait& gait, const Way& slant) {
  int bumps = 0;
  for (std::size_t way = 0; way < exits.size() && gait.is_continuous(); ++way) {
    const Way& part = gait.ways[way];
    if ((part.dx == slant.dx && part.dy == 0) || (part.dy == slant.dy && part.dx == 0))
      bumps += exits[way].bumps;
  }
  return bumps;
}

void each_leg(const Map& map, const Gait& gait, Cell from,
              const std::function<void(const Map::Leg&, double cost)>& visit) {
  const auto exits = map.exits.find(from);
  for (std::size_t way = 0; way < gait.ways.size(); ++way) {
    const Map::Exit exit = exits != map.exits.end() ? exits->second[way] : Map::Exit();
    const auto [action, dx, dy] =
        std::tie(gait.ways[way].action, gait.ways[way].dx, gait.ways[way].dy);
    if (!gait.has_axes() && !exit.to) continue;
    const Cell to = gait.has_axes() ? Cell{from.area, from.x + dx, from.y + dy} : *exit.to;
    const double ground = map.exits.contains(to)   ? 1
                          : map.walls.contains(to) ? cost_of_a_wall
                                                   : cost_of_the_unknown;
    const bool is_a_slant = dx != 0 && dy != 0;
    const int bumps = exit.bumps + (is_a_slant && exits != map.exits.end()
                                        ? bumps_beside(exits->second, gait, gait.ways[way])
                                        : 0);
    visit({from, to, way}, ground * (is_a_slant ? cost_of_a_slant : 1) + cost_of_a_bump * bumps);
  }
  const auto jumps = map.jumps.find(from);
  for (std::size_t i = 0; jumps != map.jumps.end() && i < jumps->second.size(); ++i)
    visit({from, jumps->second[i].to, gait.ways.size() + i}, 1);
}

// A*, which without a goal is Dijkstra's search. It crosses unknown ground only in the goal's area.
std::map<Cell, Arrival> search_map(const Map& map, const Gait& gait, Cell from,
                                   std::optional<Cell> goal) {
  std::map<Cell, Arrival> arrivals{{from, {}}};
  std::set<Cell> done;
  using Queued = std::pair<double, Cell>;
  std::priority_queue<Queued, std::vector<Queued>, std::greater<>> queue;
  for (queue.emplace(0, from); !queue.empty() && done.size() < most_cells_searched;) {
    const Cell cell = queue.top().second;
    queue.pop();
    if (cell == goal) break;
    if (!done.insert(cell).second ||
        (!map.exits.contains(cell) && (!goal || goal->area != cell.area)))
      continue;
    each_leg(
        map, gait, cell, [&, so_far = arrivals.at(cell).cost](const Map::Leg& leg, double cost) {
          const auto [known, is_new] = arrivals.try_emplace(leg.to);
          if (!is_new && known->second.cost <= so_far + cost) return;
          known->second = {so_far + cost, leg};
          queue.emplace(
              so_far + cost + (goal ? cost_of_the_unknown * least_cost(leg.to, *goal) : 0), leg.to);
        });
  }
  return arrivals;
}

}  // namespace

void Map::note_cell(const Gait& gait, Cell cell) {
  exits[cell].resize(gait.ways.size());
  walls.erase(cell);
}

void Map::note_passage(const Gait& gait, const Leg& leg) {
  note_cell(gait, leg.from);
  note_cell(gait, leg.to);
  if (leg.way < gait.ways.size()) exits[leg.from][leg.way] = {.to = leg.to};
}

void Map::note_bump(const Gait& gait, const Leg& leg, Feature reason) {
  note_cell(gait, leg.from);
  if (leg.way >= gait.ways.size()) {
    std::erase_if(jumps[leg.from],
                  [&](const Jump& jump) { return jump.to == leg.to && reason == 0; });
    return;
  }
  Exit& exit = exits[leg.from][leg.way];
  std::tie(exit.bumps, exit.reason) = std::pair(exit.bumps + 1, reason);
  const Way& way = gait.ways[leg.way];
  if (gait.has_axes() && !exits.contains(leg.to) &&
      (way.dx == 0 || way.dy == 0 || !gait.is_continuous()))
    walls.insert(leg.to);
}

void Map::note_jump(Cell from, Action action, Cell to) {
  action.player = 0;
  std::erase_if(jumps[from],
                [&](const Jump& jump) { return jump.action == action || jump.to == to; });
  jumps[from].push_back({std::move(action), to});
}

std::optional<std::vector<Map::Leg>> Map::path(const Gait& gait, Cell from, Cell to) const {
  const std::map<Cell, Arrival> arrivals = search_map(*this, gait, from, to);
  if (!arrivals.contains(to)) return std::nullopt;
  std::vector<Leg> legs;
  for (; to != from; to = legs.back().from) legs.push_back(arrivals.at(to).leg);
  std::ranges::reverse(legs);
  return legs;
}

std::map<Cell, double> Map::distances(const Gait& gait, Cell from) const {
  std::map<Cell, double> all;
  for (const auto& [cell, arrival] : search_map(*this, gait, from, std::nullopt)) {
    if (!walls.contains(cell)) all.emplace_hint(all.end(), cell, arrival.cost);
  }
  return all;
}

std::optional<std::size_t> Map::untried_way(Cell cell) const {
  const std::vector<Exit>& own = exits.at(cell);
  const auto untried =
      std::ranges::find_if(own, [](const Exit& exit) { return !exit.to && exit.bumps == 0; });
  return untried != own.end() ? std::optional(static_cast<std::size_t>(untried - own.begin()))
                              : std::nullopt;
}

std::vector<std::size_t> Map::oddly_blocked_ways(Cell cell) const {
  std::vector<std::size_t> ways;
  const auto own = exits.find(cell);
  if (own == exits.end() ||
      std::ranges::all_of(own->second, [](const Exit& exit) { return exit.reason == 0; }))
    return ways;
  std::map<Feature, std::size_t> reasons;
  std::size_t all = 0;
  for (const auto& [other, theirs] : exits) {
    for (const Exit& exit : theirs) {
      ++reasons[exit.reason];
      all += exit.reason != 0 ? 1 : 0;
    }
  }
  for (std::size_t way = 0; way < own->second.size(); ++way) {
    if (own->second[way].reason != 0 && bumps_per_odd_one * reasons[own->second[way].reason] <= all)
      ways.push_back(way);
  }
  return ways;
}

}  // namespace cairn::explore
