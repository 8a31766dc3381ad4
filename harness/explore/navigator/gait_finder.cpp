// The experiments that find a gait. An action's effect is the difference between a play with it and
// one without, so clocks and what moves by itself drop out. No name of a field or a verb matters.
#include <cmath>
#include <numeric>

#include "harness/explore/navigator/reported_gait.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t trial_steps = 40;
constexpr double least_consistency = 0.75;
constexpr double least_spread = 1.9;  // In steps. A velocity has less.
constexpr double least_slant =
    0.38;  // Of a direction along an axis: the sine of half an eighth of a turn.
constexpr std::size_t least_rooms = 3;
constexpr double least_tilts_of_a_stick = 100;

using Ways = std::vector<Action>;

// One player's steps to and fro, and the state before and after each.
struct Stroll {
  std::vector<std::size_t> ways;
  std::vector<Fields> states;

  double number(const Path& path, std::size_t step) const {
    const auto field = states[step].find(path);
    return field != states[step].end() ? field->second.real().value_or(0) : 0;
  }
  double change(const Path& path, std::size_t step) const {
    return number(path, step + 1) - number(path, step);
  }

  // How many steps lie between its least and its most, if each way moves it in one direction, and
  // some in the other.
  double spread_of(const Path& path) const {
    std::map<std::size_t, int> leanings;
    std::array<int, 2> downs_and_ups{};
    double longest = 0;
    std::set<double> values{number(path, 0)};
    for (std::size_t step = 0; step < ways.size(); ++step) {
      const double by = change(path, step);
      if (by == 0) continue;
      leanings[ways[step]] += by > 0 ? 1 : -1;
      ++downs_and_ups.at(by > 0 ? 1 : 0);
      longest = std::max(longest, std::abs(by));
      values.insert(number(path, step + 1));
    }
    int leaning = 0;
    for (const auto& [way, sum] : leanings) leaning += std::abs(sum);
    if (std::ranges::min(downs_and_ups) == 0 ||
        leaning < least_consistency * (downs_and_ups[0] + downs_and_ups[1]))
      return 0;
    return (*values.rbegin() - *values.begin()) / longest;
  }

  // The times that it changed, and the values that it had.
  std::pair<std::size_t, std::size_t> variety_of(const Path& path) const {
    std::vector<std::string> had;
    for (const Fields& state : states) {
      const std::string value = state.contains(path) ? to_text(state.at(path)) : "";
      if (had.empty() || had.back() != value) had.push_back(value);
    }
    return {had.size() - 1, std::set(had.begin(), had.end()).size()};
  }
};

class GaitFinder : TrialGround {
 public:
  GaitFinder(Executor& played, FuzzRandom& random) : TrialGround{played}, random_(random) {}

  // One with axes, or else the one with the most rooms.
  std::optional<Gait> find() {
    const std::vector<Control> controls = controls_of(executor.info());
    for (const Control& control : controls) try_control(control);
    held = best_ ? best_->held : std::nullopt;
    if (const auto second = executor.cast().second(); second && best_) locate(*second, *best_);
    held.reset();
    const bool has_axes = best_ && best_->has_axes();
    for (const Control& control : has_axes ? std::span<const Control>() : controls) {
      if (control.point.empty()) continue;
      std::optional<Gait> gait = find_reported_gait(*this, control);
      if (gait && (!best_ || !best_->has_axes() || breadth_of(*gait) > breadth_of(*best_)))
        best_ = std::move(gait);
    }
    if (!best_ || executor.has_ended()) return std::nullopt;
    for (const TimedAction& timed : arrival.actions) append_line(best_->arrival, timed);
    return best_;
  }

 private:
  // Axes give way only to others of their verb: on a broader plane, or at a higher speed.
  void try_control(const Control& control) {
    if (control.ways.size() < 2) return;
    const bool has_axes = best_ && best_->has_axes();
    const bool is_another_plane = control.plane != best_plane_;
    if (has_axes && (control.plane.empty() || !best_->is_a_step(control.rest.verb) ||
                     !(is_another_plane || creeps(*best_, control))))
      return;
    held = control.held;
    Gait gait{.held = held};
    const std::size_t rooms = try_ways(control, gait);
    if ((rooms <= most_rooms_ && rooms != SIZE_MAX) ||
        (has_axes && is_another_plane && breadth_of(gait) <= breadth_of(*best_)))
      return;
    find_pace(gait, control);
    std::tie(best_, best_plane_, most_rooms_) = std::tuple(std::move(gait), control.plane, rooms);
  }

  // Where the numbers are the tilt of a stick, ones are next to nothing.
  static bool creeps(const Gait& gait, const Control& control) {
    return gait.is_continuous() && (gait.stop || control.plane[0].max >= least_tilts_of_a_stick);
  }

  // How far things lie from the leader along its lesser axis. Heights differ least.
  double breadth_of(const Gait& gait) const {
    go_back();
    const Locator& locator = gait.locators.at(leader);
    const Value& state = executor.view(leader);
    const Point own = locator.point_in(state).value_or(Point());
    Point sum;
    for (const Body& body : bodies_in(state, locator, executor.info()))
      sum = {sum.x + std::abs(body.at.x - own.x), sum.y + std::abs(body.at.y - own.y)};
    return std::min(sum.x, sum.y);
  }

  // The fields that differ for one action. Nothing if it is rejected.
  std::optional<std::vector<Path>> effect_of(const Action& way, std::uint32_t player,
                                             const Fields& idle) {
    go_back();
    if (!take(way, player, watch)) return std::nullopt;
    const bool does_more =
        (executor.memory().last_yield > arrival.ticks && !yields_when_idle_) || executor.is_over();
    return does_more ? std::vector<Path>() : changed_fields(idle, fields_of(executor.view(player)));
  }

  Fields idle_state(std::uint32_t player) {
    go_back();
    executor.wait(watch);
    yields_when_idle_ = executor.memory().last_yield > arrival.ticks;
    return fields_of(executor.view(player));
  }

  Stroll stroll(const Ways& ways) {
    go_back();
    Stroll stroll{{}, {fields_of(executor.view(leader))}};
    std::vector<std::size_t> all(ways.size());
    std::iota(all.begin(), all.end(), 0);
    // In a corridor, the way out of it is seldom open.
    const auto rarity = [&](std::size_t way) {
      return 1 / squared(2 + static_cast<double>(std::ranges::count(stroll.ways, way)));
    };
    for (std::size_t tries = 0, way = 0;
         tries < 12 * trial_steps && stroll.ways.size() < trial_steps && !executor.is_over();
         ++tries) {
      if (random_.one_in(2)) way = weighted_pick(all, random_, rarity);
      if (!take(ways[way], leader, watch)) {
        way = (way + 1) % ways.size();
        continue;
      }
      stroll.ways.push_back(way);
      stroll.states.push_back(fields_of(executor.view(leader)));
    }
    return stroll;
  }

  // It gives the number of rooms, or more than any for axes.
  std::size_t try_ways(const Control& control, Gait& gait) {
    Ways ways = control.ways;
    const Fields idle = idle_state(leader);
    std::set<Path> moved;
    std::erase_if(ways, [&](const Action& way) {
      const auto effect = effect_of(way, leader, idle);
      if (effect) moved.insert(effect->begin(), effect->end());
      // A verb of its own that moves no number is no step.
      const auto is_a_number = [&](const Path& path) { return idle.at(path).real().has_value(); };
      return effect && executor.info().verbs[way.verb].args.empty() &&
             std::ranges::none_of(*effect, is_a_number);
    });
    if (moved.empty() || ways.size() < 2) return 0;
    const Stroll walked = stroll(ways);
    for (std::size_t step = 0; step < walked.ways.size(); ++step) {
      for (Path& path : changed_fields(walked.states[step], walked.states[step + 1]))
        gait.restless.insert(std::move(path));
    }
    std::vector<Path> candidates;
    std::ranges::copy_if(gait.restless, std::back_inserter(candidates), [&](const Path& path) {
      return !path.empty() &&
             std::ranges::any_of(moved, [&](const Path& each) { return are_siblings(path, each); });
    });
    if (find_axes(walked, candidates, ways, control.plane, gait)) return SIZE_MAX;
    std::erase_if(candidates, [&](const Path& path) { return !moved.contains(path); });
    return find_rooms(walked, candidates, ways, gait);
  }

  bool find_axes(const Stroll& walked, const std::vector<Path>& candidates, const Ways& ways,
                 const std::vector<Dial>& plane, Gait& gait) const {
    std::map<Path, double> spreads;
    for (const Path& path : candidates) spreads[path] = walked.spread_of(path);
    Locator locator;
    double best = 0;
    for (const auto& [x, across] : spreads) {
      for (const auto& [y, down] : spreads) {
        if (x >= y || !are_siblings(x, y) || std::min(across, down) == 0 ||
            std::max(across, down) < least_spread)
          continue;
        const double fitness = (across + down) * (differ_in_a_letter(x.back(), y.back()) ? 4 : 1);
        if (fitness > best) std::tie(best, locator.axes) = std::pair(fitness, std::vector{x, y});
      }
    }
    if (locator.axes.empty()) return false;
    std::vector<Way> known;
    for (std::size_t way = 0; way < ways.size(); ++way) {
      // Its longest step has slid along no wall.
      Point longest;
      for (std::size_t step = 0; step < walked.ways.size(); ++step) {
        const Point by{walked.change(locator.axes[0], step), walked.change(locator.axes[1], step)};
        if (walked.ways[step] == way && by.length() > longest.length()) longest = by;
      }
      const auto sign = [&](double part) {
        return std::abs(part) <= least_slant * longest.length() ? 0 : part > 0 ? 1 : -1;
      };
      known.push_back({ways[way], sign(longest.x), sign(longest.y)});
    }
    if (!plane.empty()) straighten(known);
    if (!plane.empty() && plane[0].min >= 0 && plane[0].max > 2) gait.goal = plane;
    std::erase_if(known, [](const Way& way) { return way.dx == 0 && way.dy == 0; });
    if (known.size() < 3) return false;
    std::tie(gait.ways, gait.locators[leader]) = std::pair(std::move(known), std::move(locator));
    return true;
  }

  // Of eight ways that two numbers give, the directions follow from how those map to the axes.
  static void straighten(std::vector<Way>& ways) {
    std::array<std::array<int, 2>, 2> agreement{};  // By number and axis.
    for (std::size_t way = 0; way < ways.size(); ++way) {
      for (const std::size_t number : {0U, 1U}) {
        agreement.at(number)[0] += tilt_of(way, number) * ways[way].dx;
        agreement.at(number)[1] += tilt_of(way, number) * ways[way].dy;
      }
    }
    const std::size_t across = std::abs(agreement[0][0]) + std::abs(agreement[1][1]) >=
                                       std::abs(agreement[1][0]) + std::abs(agreement[0][1])
                                   ? 0
                                   : 1;
    for (std::size_t way = 0; way < ways.size(); ++way) {
      ways[way].dx = tilt_of(way, across) * (agreement.at(across)[0] < 0 ? -1 : 1);
      ways[way].dy = tilt_of(way, 1 - across) * (agreement.at(1 - across)[1] < 0 ? -1 : 1);
    }
  }

  // A room changes with most steps, and comes back.
  std::size_t find_rooms(const Stroll& walked, const std::vector<Path>& candidates,
                         const Ways& ways, Gait& gait) const {
    Locator locator;
    std::size_t most_rooms = 0;
    for (const Path& path : candidates) {
      const auto [changes, values] = walked.variety_of(path);
      if (2 * changes < walked.ways.size() || 4 * values > 3 * changes || values < least_rooms)
        continue;
      locator.room.push_back(path);
      most_rooms = std::max(most_rooms, values);
    }
    gait.locators[leader] = std::move(locator);
    for (const Action& way : ways) gait.ways.push_back({way});
    return most_rooms;
  }

  std::optional<Point> point_after(const Gait& gait, const Action& way, int ticks) {
    go_back();
    return take(way, leader, ticks) ? gait.locators.at(leader).point_in(executor.view(leader))
                                    : std::nullopt;
  }

  // Whether a player glides on after one action, or steps, and how soon they can step again.
  void find_pace(Gait& gait, const Control& control) {
    go_back();
    const Value at_first = executor.view(leader);
    const Point start = gait.locators.at(leader).point_in(at_first).value_or(Point());
    const Way* open = nullptr;
    double farthest = -1;
    for (const Way& way : gait.ways) {
      const auto end =
          way.dx != 0 && way.dy != 0 && open != nullptr && farthest > 0 && !gait.names_its_goal()
              ? std::nullopt
              : point_after(gait, way.action, 4 * watch);
      const double distance =
          end ? (*end - start).length() / (way.dx != 0 && way.dy != 0 ? 1.5 : 1) : -1;
      if (distance > farthest) std::tie(open, farthest) = std::pair(&way, distance);
    }
    if (open == nullptr) return;
    const auto distance_after = [&](int ticks) {
      const Point by = point_after(gait, open->action, ticks).value_or(start) - start;
      return std::max(std::abs(by.x), std::abs(by.y));
    };
    const double in_all = distance_after(4 * watch);
    const double glide = watch > 1 ? distance_after(2 * watch) - distance_after(watch) : 0;
    if (glide > 0 && in_all > distance_after(2 * watch)) {
      gait.cell = glide;
      gait.ticks = gait.period = ticks_of_a_glide + (held ? 1 : 0);
      if (!gait.names_its_goal() && !held)
        gait.stop = control.plane.empty() ? find_stop(gait, control, open->action) : control.rest;
      return;
    }
    while (gait.period < longest_period && !can_step_again(gait, open->action)) gait.period *= 2;
    const bool is_a_grid =
        in_all == 0 || in_all == 1 || gait.names_its_goal() || watch == 1 || gait.period > 2;
    gait.ticks = gait.period * (is_a_grid ? 1 : ticks_of_a_glide);
    gait.cell = in_all == 0 || gait.names_its_goal() ? 1 : in_all * gait.ticks / gait.period;
  }

  // The verb at rest, another of its ways, or a verb without arguments.
  std::optional<Action> find_stop(const Gait& gait, const Control& control, const Action& way) {
    Ways stops{control.rest};
    for (const Ways& more : {control.ways, controls_of(executor.info()).front().ways})
      stops.insert(stops.end(), more.begin(), more.end());
    for (const Action& stop : stops) {
      const std::optional<Point> from = point_after(gait, way, watch);
      if (!from || !take(stop, leader, 2 * watch)) continue;
      const std::optional<Point> to = gait.locators.at(leader).point_in(executor.view(leader));
      if (to && (*to - *from).length() < gait.cell / 2) return stop;
    }
    return std::nullopt;
  }

  bool can_step_again(const Gait& gait, const Action& first) {
    const auto where = [&] {
      const Value& state = executor.view(leader);
      return std::pair(gait.locators.at(leader).point_in(state), gait.cell_of(leader, state));
    };
    return std::ranges::any_of(gait.ways, [&](const Way& way) {
      go_back();
      take(first, leader, gait.period);
      const auto before = where();
      return executor.has_ended() || (take(way.action, leader, gait.period) && where() != before);
    });
  }

  // Their fields are the leader's, with one key or place in a list replaced, or the very same.
  void locate(std::uint32_t player, Gait& gait) {
    const Fields idle = idle_state(player);
    Locator theirs = gait.locators.at(leader);
    std::vector<Path>& paths = theirs.axes.empty() ? theirs.room : theirs.axes;
    for (const Way& way : gait.ways) {
      for (const Path& moved : effect_of(way.action, player, idle).value_or(std::vector<Path>())) {
        for (const Path& model : paths) {
          const auto [own, other] = std::ranges::mismatch(model, moved);
          if (model.size() != moved.size() ||
              (own != model.end() && !std::equal(own + 1, model.end(), other + 1)) ||
              (own != model.end() &&
               (contains(paths, moved) || (own + 1 == model.end() && !parse_integer<int>(*own)))))
            continue;
          const auto place = static_cast<std::size_t>(own - model.begin());
          for (Path& path : paths) {
            if (place < moved.size()) path.at(place) = moved[place];
            gait.restless.insert(path);
          }
          gait.locators[player] = std::move(theirs);
          return;
        }
      }
    }
  }

  FuzzRandom& random_;
  std::optional<Gait> best_;
  std::vector<Dial> best_plane_;
  std::size_t most_rooms_ = least_rooms - 1;
  bool yields_when_idle_ = false;
};

}  // namespace

std::optional<Gait> find_gait(Executor& executor, FuzzRandom& random) {
  return GaitFinder(executor, random).find();
}

}  // namespace cairn::explore
