#include "harness/explore/navigator/walker.hpp"

#include <cmath>

#include "harness/explore/generator/arguments.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_legs_without_a_look = 6;
constexpr int most_stumbles = 64;
constexpr int most_strides = 400;
constexpr int most_bumps_at_one_place = 3;
constexpr int most_strides_waited = 6;  // For the others.
constexpr double least_progress = 0.1;  // In cells.

// A stride cannot tell which of its legs has failed. So it keeps straight on, or to known ground.
std::size_t legs_at_once(const std::vector<Map::Leg>& path, const Gait& gait, const Map& map) {
  const auto is_known = [&](const Map::Leg& leg) {
    const auto exits = map.exits.find(leg.from);
    return leg.way >= gait.ways.size() || (exits != map.exits.end() && exits->second[leg.way].to);
  };
  const auto first_unknown = std::ranges::find_if_not(path, is_known);
  const auto first_turn =
      std::ranges::find_if(path, [&](const Map::Leg& leg) { return leg.way != path.front().way; });
  return static_cast<std::size_t>(std::max(first_unknown, first_turn) - path.begin());
}

}  // namespace

bool Walker::walk(const std::vector<std::uint32_t>& players, const Goal& goal_now) {
  std::size_t most_legs = 2;
  std::map<std::pair<Cell, std::size_t>, int> bumps;
  bool has_arrived = false;
  int strides = 0;
  for (int stumbles = 0, waited = 0; stumbles < most_stumbles && waited < most_strides_waited &&
                                     strides < most_strides && !ground_.is_over();
       ++strides) {
    const std::optional<Cell> goal = goal_now();
    std::vector<Legs> paths;
    for (const std::uint32_t player : players) {
      const std::optional<Cell> here = cell_of(player);
      if (here) map_.note_cell(gait_, *here);
      const auto path = here && goal ? map_.path(gait_, *here, *goal) : std::nullopt;
      if (paths.empty())
        has_arrived =
            path && (path->empty() || (has_arrived && path->size() == 1 && gait_.is_continuous()));
      if (paths.empty() && !path) break;
      paths.push_back(paths.empty() && has_arrived ? Legs() : path.value_or(Legs()));
    }
    // A stride does not end just where it is aimed.
    if (paths.size() > 1 && has_arrived && gait_.is_continuous() && paths[1].size() == 1) break;
    if (std::ranges::all_of(paths, &Legs::empty)) break;
    const Result result =
        stride(players, paths,
               has_arrived ? most_legs_without_a_look / 2
                           : std::min(most_legs, legs_at_once(paths.front(), gait_, map_)));
    if (has_arrived) {
      ++waited;
      continue;
    }
    const Map::Leg& first = paths.front().front();
    const bool was_the_last =
        paths.front().size() == 1 && gait_.has_axes() && are_neighbours(first.from, first.to);
    if (was_the_last && gait_.is_continuous()) has_arrived = true;
    if (was_the_last && result == Result::blocked) {
      has_arrived = true;
      break;
    }
    if (result == Result::blocked && ++bumps[{first.from, first.way}] == most_bumps_at_one_place)
      break;
    stumbles += result == Result::as_planned ? 0 : 1;
    most_legs =
        result == Result::as_planned ? std::min(2 * most_legs, most_legs_without_a_look) : 1;
  }
  if (gait_.stop && strides > 0 && !ground_.is_over()) {
    std::vector<Action> stops(players.size(), *gait_.stop);
    for (std::size_t i = 0; i < players.size(); ++i) stops[i].player = players[i];
    ground_.run().play_all({std::move(stops)});
  }
  return has_arrived && !ground_.is_over();
}

void Walker::try_way(std::uint32_t player, std::size_t way) {
  const std::optional<Cell> here = cell_of(player);
  if (here && !ground_.is_over())
    stride(
        {player},
        {{{*here, {here->area, here->x + gait_.ways[way].dx, here->y + gait_.ways[way].dy}, way}}},
        1);
}

Action Walker::action_for(std::uint32_t player, const Map::Leg& leg) const {
  const bool is_a_jump = leg.way >= gait_.ways.size();
  Action action = is_a_jump ? map_.jumps.at(leg.from)[leg.way - gait_.ways.size()].action
                            : gait_.ways[leg.way].action;
  action.player = player;
  if (is_a_jump || !gait_.names_its_goal()) return action;
  const Verb& verb = ground_.run().info().verbs[action.verb];
  return turned(
      action, verb, gait_.goal,
      {static_cast<double>(leg.to.x) * gait_.cell, static_cast<double>(leg.to.y) * gait_.cell});
}

Walker::Result Walker::stride(const std::vector<std::uint32_t>& players,
                              const std::vector<Legs>& paths, std::size_t count) {
  const auto is_a_jump = [&](const Map::Leg& leg) { return leg.way >= gait_.ways.size(); };
  // A jump may take the others along, so it is made alone.
  std::vector<std::span<const Map::Leg>> taken;
  const auto jumper = std::ranges::find_if(
      paths, [&](const Legs& path) { return !path.empty() && is_a_jump(path.front()); });
  for (const Legs& path : paths) {
    const auto before_a_jump =
        static_cast<std::size_t>(std::ranges::find_if(path, is_a_jump) - path.begin());
    taken.emplace_back(path.data(), jumper == paths.end() ? std::min(count, before_a_jump)
                                    : &path == &*jumper   ? 1
                                                          : 0);
  }
  const auto length = static_cast<std::size_t>(gait_.ticks);
  std::vector<std::vector<Action>> ticks(
      length * std::ranges::max(taken, {}, [](auto legs) { return legs.size(); }).size());
  std::vector<Point> from;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    from.push_back(
        taken[i].empty()
            ? Point()
            : gait_.locators.at(players[i]).point_in(ground_.view(players[i])).value_or(Point()));
    for (std::size_t tick = 0; tick < taken[i].size() * length;
         tick += static_cast<std::size_t>(gait_.period)) {
      const Map::Leg& leg = taken[i][tick / length];
      const bool goes_on_anyway =
          gait_.stop && tick >= length && taken[i][tick / length - 1].way == leg.way;
      if (!goes_on_anyway && (!is_a_jump(leg) || tick == 0))
        ticks[tick].push_back(action_for(players[i], leg));
      if (gait_.held && !is_a_jump(leg)) {
        const Action& pressed = ticks[tick].back();
        ticks[tick + length - 1].push_back(
            turned(pressed, ground_.run().info().verbs[pressed.verb], *gait_.held, 0));
      }
    }
    if (gait_.stop && taken[i].size() * length < ticks.size())
      ticks[taken[i].size() * length].emplace_back(*gait_.stop).player = players[i];
  }
  TestRun& run = ground_.run();
  if (ticks.size() == 1) run.session().driver().foresee_save();
  const std::vector<Action> first = ticks.front();
  run.play_all({first});
  std::map<std::uint32_t, Feature> reasons;
  for (std::size_t i = 0; i < first.size(); ++i)
    reasons[first[i].player] = reason_for(i, run.last_events());
  if (ticks.size() > 1) run.session().driver().foresee_save();
  run.play_all({ticks.begin() + 1, ticks.end()});
  Result result = Result::as_planned;
  for (std::size_t i = paths.size(); i-- > 0 && !ground_.is_over();)
    result = taken[i].empty() ? Result::as_planned
                              : learn(players[i], taken[i], from[i], reasons[players[i]]);
  return result;
}

Walker::Result Walker::learn(std::uint32_t player, std::span<const Map::Leg> legs, Point from,
                             Feature reason) {
  const Value& state = ground_.view(player);
  const std::optional<Cell> here = gait_.cell_of(player, state);
  if (!here) return Result::astray;
  map_.note_cell(gait_, *here);
  rejects_steps_ = rejects_steps_ || reason != 0;
  const Map::Leg& leg = legs.front();
  if (reason == 0 && *here != leg.from &&
      (*here == legs.back().to ||
       (gait_.is_continuous() && legs.size() > 1 && are_neighbours(*here, legs.back().to)))) {
    for (const Map::Leg& each : legs) {
      if (*here == legs.back().to) map_.note_passage(gait_, each);
    }
    return Result::as_planned;
  }
  if (legs.size() > 1 && reason == 0) return Result::astray;
  bool has_moved = *here != leg.from;
  if (gait_.is_continuous() && leg.way < gait_.ways.size()) {
    const Point by = *gait_.locators.at(player).point_in(state) - from;
    const auto went = [&](double part, int sign) {
      return sign == 0 || part * sign > least_progress * gait_.cell;
    };
    const Way& own = gait_.ways[leg.way];
    has_moved = went(by.x, own.dx) && went(by.y, own.dy);
    // A slide shows on which side the wall is.
    for (std::size_t way = 0; way < gait_.ways.size() && reason == 0; ++way) {
      const Way& part = gait_.ways[way];
      const bool is_blocked = part.dx == 0
                                  ? part.dy == own.dy && !went(by.y, own.dy)
                                  : part.dy == 0 && part.dx == own.dx && !went(by.x, own.dx);
      if (is_blocked && way != leg.way)
        map_.note_bump(
            gait_, {leg.from, {leg.from.area, leg.from.x + part.dx, leg.from.y + part.dy}, way}, 0);
    }
  }
  if (reason == 0 && has_moved && leg.way < gait_.ways.size()) {
    // A last bit of room before a wall takes no bump back.
    if (*here != leg.from) map_.note_passage(gait_, {leg.from, *here, leg.way});
    return gait_.is_continuous() ? Result::as_planned : Result::astray;
  }
  // Where walls reject a step, one that is accepted on the spot is a blow at what stands in the
  // way.
  const bool walls_reject =
      rejects_steps_ || std::ranges::any_of(map_.exits.begin()->second, &Map::Exit::reason);
  if (reason == 0 && walls_reject && gait_.has_axes() && !gait_.is_continuous() &&
      leg.way < gait_.ways.size())
    return Result::stuck;
  map_.note_bump(gait_, leg, reason);
  return Result::blocked;
}

}  // namespace cairn::explore
