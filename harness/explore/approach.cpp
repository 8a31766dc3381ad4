// The move for an open map: one player walks up to things that the state places, and tries each
// verb on them.
#include <algorithm>

#include "harness/explore/arguments.hpp"
#include "harness/explore/moves.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

constexpr Feature can_walk = feature_of("can walk");
constexpr int most_strides = 48;    // To one thing.
constexpr int longest_stride = 16;  // In ticks.

// Follows one player's body from look to look.
class Walker {
 public:
  Walker(Expedition& expedition, const Gait& gait) : expedition_(expedition), gait_(gait) {
    look();
  }

  const Body* own() const { return find_by(bodies_, &Body::path, gait_.body); }
  const std::vector<Body>& bodies() const { return bodies_; }
  void look() { bodies_ = bodies_in(expedition_.look(), expedition_.game().info()); }

  // As near as it can come to that body, wherever it goes meanwhile. Wherever it is close, `try_it`
  // says whether that was enough.
  void go_to(Body target, const std::function<bool()>& try_it) {
    Wayfinder finder(gait_, target.at);
    for (int strides = 0, stuck = 0; strides < most_strides && own() != nullptr; ++strides) {
      const Body* now = find_by(bodies_, &Body::path, target.path);
      if (now == nullptr || now->ids != target.ids) return;
      if (now->at != std::exchange(target.at, now->at)) finder = Wayfinder(gait_, target.at);
      const Point from = own()->at;
      const std::optional<std::size_t> way = finder.way_on(from);
      const double steps = way ? (target.at - from).length() / gait_.ways[*way].step.length() : 0;
      if (steps < 1.5) {
        stop();
        if (try_it() || steps < 0.5) return look();
      }
      const Action& action = gait_.ways[*way].action;
      Expedition::Ticks ticks(
          static_cast<std::size_t>(
              stuck > 0 || strides > 16 ? 1 : std::clamp(steps / 2, 1.0, 1.0 * longest_stride)),
          gait_.drifts ? std::vector<Action>() : std::vector{action});
      ticks.front() = {action};
      expedition_.run().play_all(std::move(ticks));
      const bool was_rejected = !expedition_.run().last_events().rejected().empty();
      look();
      if (own() == nullptr || own()->at != from) continue;
      // What is accepted on the spot may be a blow at something in the way.
      if (was_rejected || ++stuck % 6 == 0 || gait_.drifts) finder.block(from, *way);
    }
  }

 private:
  void stop() {
    const Action& any = gait_.ways.front().action;
    if (gait_.drifts) expedition_.run().play_all({{{any.player, any.verb}}});
  }

  Expedition& expedition_;
  const Gait& gait_;
  std::vector<Body> bodies_;
};

}  // namespace

// A game may have a map only later on.
bool Moves::may_find_a_way() {
  return archive_.rates.of(can_walk).estimate() > 0.1 || random_.one_in(64);
}

// It tries each verb that names no thing. A player's own body is the one that a verb sends in the
// most directions.
void Moves::learn_to_walk(std::uint32_t player) {
  Gait best;
  auto step = [&, bodies = std::vector<Body>()](std::vector<Action> actions) mutable {
    expedition_.run().play_all({std::move(actions)});
    const std::vector<Body> before = std::exchange(bodies, bodies_in(expedition_.look(), info_));
    std::map<Feature, Point> steps;
    for (const Body& body : bodies) {
      const Body* earlier = find_by(before, &Body::path, body.path);
      if (earlier != nullptr && (body.at - earlier->at).length() > 0)
        steps[body.path] = body.at - earlier->at;
    }
    return steps;
  };
  const bool has_bodies = bodies_in(expedition_.look(), info_).size() > 1;
  for (std::uint32_t verb = 0; has_bodies && verb < info_.verbs.size(); ++verb) {
    if (names_a_thing(info_.verbs[verb]) ||
        archive_.rates.of(combine(is_accepted, verb)).estimate() < 0.1 ||
        guesser_.liking_for(verb) < 1)
      continue;
    step({});
    const std::vector<Action> ways = ways_to_go(player, verb);
    std::map<Feature, Gait> gaits;
    for (std::size_t i = 0;
         i < 3 * ways.size() && !expedition_.run().over() && (i < ways.size() || !gaits.empty());
         ++i) {
      const Action& way = ways[i % ways.size()];
      for (const auto& [path, moved] : step({way})) {
        Gait& gait = gaits.try_emplace(path, Gait{path}).first->second;
        Gait::Way* same = find_by(gait.ways, &Gait::Way::action, way);
        if (same == nullptr && find_by(gait.ways, &Gait::Way::step, moved) == nullptr)
          gait.ways.push_back({way, moved});
        if (same != nullptr && moved.length() > same->step.length()) same->step = moved;
      }
    }
    for (auto& [path, gait] : gaits) {
      if (gait.ways.size() <= best.ways.size()) continue;
      best = std::move(gait);
      for (const Gait::Way& way :
           std::span(best.ways).first(std::min<std::size_t>(best.ways.size(), 2))) {
        step({way.action});
        best.drifts = best.drifts || step({}).contains(path);
      }
    }
  }
  archive_.rates.note(can_walk, best.ways.size() >= 4);
  if (best.ways.size() >= 4) repertoire_.gaits[player] = std::move(best);
}

void Moves::approach() {
  const std::uint32_t player = acting_player();
  if (!repertoire_.gaits.contains(player)) return learn_to_walk(player);
  const Gait& gait = repertoire_.gaits.at(player);
  travelled_ = true;
  guesser_.loyalty = 1'000;
  guesser_.edge_share = 0;
  Walker walker(expedition_, gait);
  std::set<Feature> met{gait.body};
  for (int left = random_.pick({1, 2, 4, 12});
       left > 0 && walker.own() != nullptr && walker.bodies().size() > 1; --left) {
    const bool prefers_the_near = !random_.one_in(3);
    const double step = gait.ways.front().step.length();
    const Body target = weighted_pick(walker.bodies(), random_, [&](const Body& body) {
      if (body.path == gait.body) return 0.0;
      const double steps = 2 + (body.at - walker.own()->at).length() / step;
      return (body.ids.empty() ? 0.1 : 1) *
             (met.contains(combine(body.path, feature_of(to_json(body.ids)))) ? 0.01 : 1) /
             (prefers_the_near ? steps * steps : 1);
    });
    met.insert(combine(target.path, feature_of(to_json(target.ids))));
    walker.go_to(target, [&] {
      if (!target.ids.empty()) guesser_.stay_with(random_.pick(target.ids));
      const Tick began = expedition_.run().ticks();
      knock({player}, [&](std::uint32_t verb) {
        return verb != gait.ways.front().action.verb &&
               (is_seldom_accepted(verb) ||
                archive_.rates.of(combine(is_let_in, verb)).estimate() <= 0.5);
      });
      return expedition_.scout().memory.last_transfer > began;
    });
  }
}

}  // namespace cairn
