// The experiments that find a gait. An action's effect is the difference between a play with it and
// one without, so clocks and what moves by itself drop out. No name of a field or a verb matters.
#include <cmath>
#include <numeric>

#include "harness/explore/executor.hpp"
#include "harness/explore/generator/arguments.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t trial_steps = 40;
constexpr std::size_t most_ways = 24;
constexpr int ticks_of_a_glide = 3;
constexpr int longest_period = 32;
constexpr double least_consistency = 0.75;
constexpr double least_spread = 1.9;  // In steps. A velocity has less.
constexpr double least_slant =
    0.38;  // Of a direction along an axis: the sine of half an eighth of a turn.
constexpr std::size_t least_rooms = 3;
constexpr std::int64_t least_tilts_of_a_stick = 100;

using Ways = std::vector<Action>;

Action with_numbers(std::uint32_t verb, const Verb& declared, const std::vector<double>& numbers) {
  Action action{0, verb};
  for (std::size_t place = 0; place < declared.args.size(); ++place) {
    const Argument& argument = declared.args[place];
    const double number = place < numbers.size()
                              ? numbers[place]
                              : static_cast<double>(std::max<std::int64_t>(argument.min, 0));
    set_argument(action, place, argument.kind,
                 argument.kind == ArgumentKind::real ? number : std::round(number));
  }
  return action;
}

// For each verb, the actions that may be its ways; and all verbs without arguments together.
std::vector<Ways> candidate_ways(const GameInfo& info) {
  std::vector<Ways> all(1);
  for (std::uint32_t verb = 0; verb < own_verbs(info); ++verb) {
    const Verb& declared = info.verbs[verb];
    const std::vector<Argument>& arguments = declared.args;
    if (names_a_thing(declared) ||
        (info.hosting &&
         contains(std::array{info.hosting->join, info.hosting->leave, info.hosting->end},
                  declared.name)))
      continue;
    if (arguments.empty()) {
      all.front().push_back({0, verb});
      continue;
    }
    const auto share_of = [&](std::size_t place, double share) {
      return static_cast<double>(arguments[place].min) * (1 - share) +
             static_cast<double>(arguments[place].max) * share;
    };
    Ways ways;
    if (const auto text = std::ranges::find_if(arguments, &Argument::is_text);
        text != arguments.end()) {
      for (const std::string& choice :
           std::span(text->choices).first(std::min(text->choices.size(), most_ways)))
        ways.emplace_back(with_numbers(verb, declared, {}))
            .set_text(static_cast<std::size_t>(text - arguments.begin()), choice);
    } else if (arguments.size() == 1) {
      const std::size_t few = count_of_few(arguments[0]);
      for (std::size_t i = 0; i < (few > 0 ? few : 8); ++i)
        ways.push_back(with_numbers(
            verb, declared,
            {share_of(0, static_cast<double>(i) / static_cast<double>(few > 0 ? few - 1 : 8))}));
    } else {
      Ways short_ways;
      for (const int turn : {0, 1, 2, 3, 5, 6, 7, 8}) {
        const int dx = turn % 3 - 1;
        const int dy = turn / 3 - 1;
        ways.push_back(with_numbers(verb, declared,
                                    {share_of(0, (dx + 1) / 2.0), share_of(1, (dy + 1) / 2.0)}));
        short_ways.push_back(with_numbers(verb, declared, {1.0 * dx, 1.0 * dy}));
      }
      if (arguments[0].min < -1) all.push_back(std::move(short_ways));
    }
    all.push_back(std::move(ways));
  }
  return all;
}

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

bool are_siblings(const Path& one, const Path& other) {
  return one.size() == other.size() && std::equal(one.begin(), one.end() - 1, other.begin());
}

// Such as x and y, or 0 and 1.
bool differ_in_a_letter(const std::string& one, const std::string& other) {
  return one.size() == other.size() &&
         std::inner_product(one.begin(), one.end(), other.begin(), 0, std::plus<>(),
                            std::not_equal_to<>()) == 1;
}

class GaitFinder {
 public:
  GaitFinder(Executor& executor, FuzzRandom& random)
      : executor_(executor),
        random_(random),
        arrival_(executor.script()),
        leader_(executor.cast().leader()),
        watch_(executor.info().tick_ns > 0 ? ticks_of_a_glide : 1) {}

  // One with axes, or else the one with the most rooms.
  std::optional<Gait> find() {
    std::optional<Gait> best;
    std::size_t most_rooms = least_rooms - 1;
    for (const Ways& ways : candidate_ways(executor_.info())) {
      if (ways.size() < 2 || (best && best->has_axes() && !may_go_faster(*best, ways))) continue;
      Gait gait;
      const std::size_t rooms = try_ways(ways, gait);
      if (rooms <= most_rooms && rooms != SIZE_MAX) continue;
      find_pace(gait);
      std::tie(best, most_rooms) = std::pair(std::move(gait), rooms);
    }
    if (!best) return std::nullopt;
    if (const auto second = executor_.cast().second()) locate(*second, *best);
    for (const TimedAction& timed : arrival_.actions) append_line(best->arrival, timed);
    return executor_.has_ended() ? std::nullopt : best;
  }

 private:
  // Where the numbers are the tilt of a stick, the least of them only creep.
  bool may_go_faster(const Gait& gait, const Ways& ways) const {
    const std::uint32_t verb = ways.front().verb;
    const std::vector<Argument>& arguments = executor_.info().verbs[verb].args;
    return gait.is_continuous() && gait.is_a_step(verb) && arguments.size() > 1 &&
           (gait.stop || arguments.front().max >= least_tilts_of_a_stick);
  }

  bool take(Action way, std::uint32_t player, int ticks) {
    way.player = player;
    if (!executor_.step({std::move(way)})) return false;
    executor_.wait(ticks - 1);
    return true;
  }

  // The fields that differ for one action. Nothing if it is rejected.
  std::optional<std::vector<Path>> effect_of(const Action& way, std::uint32_t player,
                                             const Fields& idle) {
    executor_.go_to(arrival_);
    if (!take(way, player, watch_)) return std::nullopt;
    const bool does_more = (executor_.memory().last_yield > arrival_.ticks && !yields_when_idle_) ||
                           executor_.is_over();
    return does_more ? std::vector<Path>()
                     : changed_fields(idle, fields_of(executor_.view(player)));
  }

  Fields idle_state(std::uint32_t player) {
    executor_.go_to(arrival_);
    executor_.wait(watch_);
    yields_when_idle_ = executor_.memory().last_yield > arrival_.ticks;
    return fields_of(executor_.view(player));
  }

  Stroll stroll(const Ways& ways) {
    executor_.go_to(arrival_);
    Stroll stroll{{}, {fields_of(executor_.view(leader_))}};
    std::vector<std::size_t> all(ways.size());
    std::iota(all.begin(), all.end(), 0);
    // In a corridor, the way out of it is seldom open.
    const auto rarity = [&](std::size_t way) {
      return 1 / squared(2 + static_cast<double>(std::ranges::count(stroll.ways, way)));
    };
    for (std::size_t tries = 0, way = 0;
         tries < 12 * trial_steps && stroll.ways.size() < trial_steps && !executor_.is_over();
         ++tries) {
      if (random_.one_in(2)) way = weighted_pick(all, random_, rarity);
      if (!take(ways[way], leader_, watch_)) {
        way = (way + 1) % ways.size();
        continue;
      }
      stroll.ways.push_back(way);
      stroll.states.push_back(fields_of(executor_.view(leader_)));
    }
    return stroll;
  }

  // It gives the number of rooms, or more than any for axes.
  std::size_t try_ways(Ways ways, Gait& gait) {
    const Fields idle = idle_state(leader_);
    std::set<Path> moved;
    std::erase_if(ways, [&](const Action& way) {
      const auto effect = effect_of(way, leader_, idle);
      if (effect) moved.insert(effect->begin(), effect->end());
      // A verb of its own that moves no number is no step.
      const auto is_a_number = [&](const Path& path) { return idle.at(path).real().has_value(); };
      return effect && executor_.info().verbs[way.verb].args.empty() &&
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
    if (find_axes(walked, candidates, ways, gait)) return SIZE_MAX;
    std::erase_if(candidates, [&](const Path& path) { return !moved.contains(path); });
    return find_rooms(walked, candidates, ways, gait);
  }

  bool find_axes(const Stroll& walked, const std::vector<Path>& candidates, const Ways& ways,
                 Gait& gait) const {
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
    if (const Verb& verb = executor_.info().verbs[ways[0].verb];
        verb.args.size() > 1 && std::ranges::none_of(verb.args, &Argument::is_text))
      straighten(known, verb, gait);
    std::erase_if(known, [](const Way& way) { return way.dx == 0 && way.dy == 0; });
    if (known.size() < 3) return false;
    std::tie(gait.ways, gait.locators[leader_]) = std::pair(std::move(known), std::move(locator));
    return true;
  }

  // Of eight ways that two numbers give, the directions follow from how those map to the axes.
  static void straighten(std::vector<Way>& ways, const Verb& verb, Gait& gait) {
    const auto part_of = [](std::size_t way, int number) {
      const int turn = static_cast<int>(way < 4 ? way : way + 1);
      return (number == 0 ? turn % 3 : turn / 3) - 1;
    };
    std::array<std::array<int, 2>, 2> agreement{};  // By number and axis.
    for (std::size_t way = 0; way < ways.size(); ++way) {
      for (const int number : {0, 1}) {
        agreement.at(static_cast<std::size_t>(number))[0] += part_of(way, number) * ways[way].dx;
        agreement.at(static_cast<std::size_t>(number))[1] += part_of(way, number) * ways[way].dy;
      }
    }
    const int across = std::abs(agreement[0][0]) + std::abs(agreement[1][1]) >=
                               std::abs(agreement[1][0]) + std::abs(agreement[0][1])
                           ? 0
                           : 1;
    for (std::size_t way = 0; way < ways.size(); ++way) {
      ways[way].dx =
          part_of(way, across) * (agreement.at(static_cast<std::size_t>(across))[0] < 0 ? -1 : 1);
      ways[way].dy = part_of(way, 1 - across) *
                     (agreement.at(static_cast<std::size_t>(1 - across))[1] < 0 ? -1 : 1);
    }
    gait.names_its_goal = verb.args[0].min >= 0 && verb.args[0].max > 2;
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
    gait.locators[leader_] = std::move(locator);
    for (const Action& way : ways) gait.ways.push_back({way});
    return most_rooms;
  }

  std::optional<Point> point_after(const Gait& gait, const Action& way, int ticks) {
    executor_.go_to(arrival_);
    return take(way, leader_, ticks) ? gait.locators.at(leader_).point_in(executor_.view(leader_))
                                     : std::nullopt;
  }

  // Whether a player glides on after one action, or steps, and how soon they can step again.
  void find_pace(Gait& gait) {
    executor_.go_to(arrival_);
    const Value at_first = executor_.view(leader_);
    const Point start = gait.locators.at(leader_).point_in(at_first).value_or(Point());
    const Way* open = nullptr;
    double farthest = -1;
    for (const Way& way : gait.ways) {
      const auto end =
          way.dx != 0 && way.dy != 0 && open != nullptr && farthest > 0 && !gait.names_its_goal
              ? std::nullopt
              : point_after(gait, way.action, 4 * watch_);
      const double distance =
          end ? (*end - start).length() / (way.dx != 0 && way.dy != 0 ? 1.5 : 1) : -1;
      if (distance > farthest) std::tie(open, farthest) = std::pair(&way, distance);
    }
    if (open == nullptr) return;
    const auto distance_after = [&](int ticks) {
      const Point by = point_after(gait, open->action, ticks).value_or(start) - start;
      return std::max(std::abs(by.x), std::abs(by.y));
    };
    const double in_all = distance_after(4 * watch_);
    const double glide = watch_ > 1 ? distance_after(2 * watch_) - distance_after(watch_) : 0;
    if (glide > 0 && in_all > distance_after(2 * watch_)) {
      std::tie(gait.cell, gait.ticks, gait.period) =
          std::tuple(glide, ticks_of_a_glide, ticks_of_a_glide);
      const Verb& verb = executor_.info().verbs[open->action.verb];
      if (!gait.names_its_goal && verb.args.size() > 1)
        gait.stop = with_numbers(open->action.verb, verb, {0, 0});
      return;
    }
    while (gait.period < longest_period && !can_step_again(gait, open->action)) gait.period *= 2;
    const bool is_a_grid =
        in_all == 0 || in_all == 1 || gait.names_its_goal || watch_ == 1 || gait.period > 2;
    gait.ticks = gait.period * (is_a_grid ? 1 : ticks_of_a_glide);
    gait.cell = in_all == 0 || gait.names_its_goal ? 1 : in_all * gait.ticks / gait.period;
  }

  bool can_step_again(const Gait& gait, const Action& first) {
    const auto where = [&] {
      const Value& state = executor_.view(leader_);
      return std::pair(gait.locators.at(leader_).point_in(state), gait.cell_of(leader_, state));
    };
    return std::ranges::any_of(gait.ways, [&](const Way& way) {
      executor_.go_to(arrival_);
      take(first, leader_, gait.period);
      const auto before = where();
      return executor_.has_ended() || (take(way.action, leader_, gait.period) && where() != before);
    });
  }

  // Their fields are the leader's, with one key or place in a list replaced, or the very same.
  void locate(std::uint32_t player, Gait& gait) {
    const Fields idle = idle_state(player);
    Locator theirs = gait.locators.at(leader_);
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

  Executor& executor_;
  FuzzRandom& random_;
  Script arrival_;
  std::uint32_t leader_;
  int watch_;  // The ticks for which an action's effect is waited for.
  bool yields_when_idle_ = false;
};

}  // namespace

std::optional<Gait> find_gait(Executor& executor, FuzzRandom& random) {
  return GaitFinder(executor, random).find();
}

}  // namespace cairn::explore
