// Where gathering goes.
#include "harness/explore/stages/gathering.hpp"

#include <bit>

#include "harness/explore/navigator/aiming.hpp"
#include "harness/process/message.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::int64_t usual_steps = 2'000;
constexpr std::int64_t steps_for_a_new_cell = 20;
constexpr int most_barren_visits = 16;  // In a row, to cells that are not new.
constexpr std::uint64_t plenty = 8;
constexpr std::int64_t near_cells = 4;
constexpr int longest_leap = 8;  // In cells, past the edge of the known ground.

// Pulls, which fall with the distance.
constexpr std::size_t most_walls_before_open_ground = 6;
constexpr Tick ticks_to_respawn = 128;
constexpr double pull_of_the_new = 64;
constexpr double pull_of_a_prize = 32;
constexpr double pull_of_a_price = 2;
constexpr double pull_of_a_refusal = 0.25;
constexpr double pull_of_open_ground = 0.0005;
constexpr double longing = 1'000;  // For the new, when the known has come to nothing.
constexpr double least_pull = 0.0001;

// Most tries come before the game has been played enough. What seemed rooms may be one axis of two.
bool should_look_for_a_gait(const Context& context) {
  const std::uint64_t tries = context.corpus.rates.of(Topic::has_a_gait).tries;
  const std::optional<Gait>& gait = context.corpus.gait;
  return !(gait && gait->has_axes()) &&
         happens(1 / squared(1 + static_cast<double>(tries)), context.random);
}

void look_for_a_gait(const Context& context) {
  auto& [executor, corpus, generator, random] = context;
  // Where players cannot walk from the start, a known way may have them join or set out.
  const std::vector<Entry> known = corpus.landmarks(milestone_family);
  const auto shortness = [](const Entry& entry) {
    return 1 / squared(2 + static_cast<double>(entry.news.length));
  };
  if (corpus.rates.of(Topic::has_a_gait).tries > 0 && !known.empty() && !random.one_in(3)) {
    executor.follow(weighted_pick(known, random, shortness).hurried_script());
  } else {
    join_players(context);
  }
  executor.mark();
  std::optional<Gait> gait = find_gait(executor, random);
  corpus.rates.note(gait.has_value(), Topic::has_a_gait);
  if (!gait || (corpus.gait && !gait->has_axes())) return;
  corpus.gait = std::move(gait);
  corpus.territory.reset();
}

}  // namespace

void gather(const Context& context) {
  auto& [executor, corpus, generator, random] = context;
  executor.observer().notes_eras = false;
  if (should_look_for_a_gait(context)) return look_for_a_gait(context);
  if (!corpus.territory) corpus.territory = Territory{executor.start_point()};
  Territory& territory = *corpus.territory;
  if (Message(territory.start).bytes() != Message(executor.start_point()).bytes()) {
    // Another world often has the same lie of the land.
    const bool looks_alike =
        territory.start.pack == executor.start_point().pack && random.one_in(2);
    territory = {executor.start_point(),
                 looks_alike ? territory.map : Map(),
                 looks_alike ? territory.sites : Sites(),
                 "",
                 {},
                 0,
                 territory.recipes};
  }
  ++territory.barren_runs;
  if (!territory.frontier.empty() &&
      (territory.barren_runs == 1 ? !random.one_in(4) : random.one_in(4))) {
    executor.go_to(script_of(territory.frontier));
  } else if (corpus.gait) {
    executor.follow(script_of(corpus.gait->arrival));
  } else {
    join_players(context);
  }
  Gathering(context, territory).run();
}

Gathering::Gathering(const Context& context, Territory& territory)
    : context_(context),
      executor_(context.executor),
      rates_(context.corpus.rates),
      random_(context.random),
      territory_(territory),
      gait_(context.corpus.gait ? &*context.corpus.gait : nullptr),
      whims_(random_.word()),
      party_{executor_.cast().leader()} {
  context.generator.edge_share = 0;
  if (gait_ != nullptr) walker_.emplace(executor_, *gait_, territory.map);
  const std::optional<std::uint32_t> second = executor_.cast().second();
  if (second &&
      (gait_ != nullptr ? gait_->locators.contains(*second)
                        : rates_.of(Topic::player_accepted, *second).hits > 0) &&
      !random_.one_in(4))
    party_.push_back(*second);
  if (!territory.feats.empty() && random_.one_in(6)) std::ranges::reverse(party_);
}

void Gathering::run() {
  until_ = executor_.steps() + usual_steps;
  if (random_.one_in(2)) choose_ambitions();
  const bool escort_does_the_same = !territory_.feats.empty() && random_.one_in(3);
  hoards_ = !territory_.feats.empty() && random_.one_in(4);
  for (int barren = 0;
       barren < most_barren_visits && executor_.steps() < until_ && !executor_.is_over();) {
    settle();
    const Tick before = executor_.ticks();
    const std::size_t stacks_before = stacks();
    const std::size_t known = territory_.map.exits.size() + territory_.map.walls.size();
    const std::size_t wealths = wealths_.size();
    Goal goal = choose_goal(/*wants_the_new=*/barren > 1 && random_.one_in(3));
    const bool has_arrived = walk_to(goal, /*stops_on_the_way=*/true);
    const Cell cell = here();
    const bool is_new = !territory_.sites.is_searched(cell) && !goal.body;
    body_ = goal.body && has_arrived ? body_named(goal.body->name) : std::nullopt;
    if (body_ && gait_->is_continuous()) close_in();
    if ((is_new || body_ || cell == goal.cell) && work() && escort_does_the_same)
      work_with_the_escort();
    // The leader may have died.
    const bool has_lost_all = executor_.run().over() || (stacks_before > 0 && stacks() == 0) ||
                              stacks() + 2 < stacks_before;
    if (executor_.memory().last_yield > before) wealths_.insert(wealth());
    const bool has_gained = !has_lost_all && wealths_.size() > wealths;
    Visits& visits = goal.body ? meetings_[goal.body->name] : visits_[goal.cell];
    visits = {has_gained ? 0 : visits.barren + 1, wealth(),
              goal.body ? body_named(goal.body->name).value_or(Body()).looks(clocks_) : 0,
              visits.may_pay};
    const bool is_progress =
        has_gained ||
        (!has_lost_all &&
         (is_new || territory_.map.exits.size() + territory_.map.walls.size() > known));
    barren = is_progress ? 0 : barren + (has_arrived && !has_lost_all ? 1 : 3);
    if (is_new) until_ += steps_for_a_new_cell;
    empty_cells_ = has_gained || goal.body ? 0 : empty_cells_ + (is_new ? 1 : 0);
    // Time may refill or ripen something. Mostly, though, a vain walk only makes the way longer.
    const bool is_vain = !is_progress && gait_ != nullptr && !random_.one_in(5);
    // Some runs put up with a death: the leader may come back in health, to a wounded foe.
    const bool bears_the_loss = whim(feature_of("mortal"), 2) == 0 && !executor_.run().over();
    if (has_lost_all ? !bears_the_loss : is_vain) undo(before);
    if (has_lost_all || executor_.ticks() == before) executor_.wait(1);
    if (has_lost_all && bears_the_loss && executor_.info().tick_ns > 0)
      executor_.wait(ticks_to_respawn);
    if (!is_progress && (gait_ == nullptr || random_.one_in(16))) {
      executor_.wait(Tick{8} << std::min(barren, 4));
      barren += 2;
    }
  }
}

bool Gathering::work_with_the_escort() {
  if (party_.size() < 2 || (walker_ && walker_->cell_of(party_[1]) != here())) return false;
  std::ranges::reverse(party_);
  const bool has_kept = work();
  if (!random_.one_in(12)) std::ranges::reverse(party_);
  return has_kept;
}

bool Gathering::is_unexplored(Cell cell) const {
  return !territory_.sites.is_searched(cell) ||
         (!gait_->has_axes() && territory_.map.untried_way(cell));
}

// What is known and near would for ever outweigh what is new and far.
Gathering::Goal Gathering::choose_goal(bool wants_the_new) {
  const Cell from = here();
  if (gait_ == nullptr || (!gait_->is_continuous() && !territory_.sites.is_searched(from)))
    return Goal{from};
  territory_.map.note_cell(*gait_, from);
  std::vector<std::pair<Goal, double>> goals;
  for (const auto& [cell, distance] : territory_.map.distances(*gait_, from))
    goals.emplace_back(
        Goal{cell},
        pull_of(cell, distance) *
            (wants_the_new && is_unexplored(cell) && !gait_->is_continuous() ? longing : 1));
  const Point own = own_point();
  // Open ground has no end of new cells. The longer they give nothing, the nearer seems a stranger.
  for (const Body& body : bodies()) {
    const bool is_a_stranger = !body.is_a_player && !meetings_.contains(body.name);
    const double distance = (body.at - own).length() / gait_->cell;
    goals.emplace_back(
        Goal{gait_->cell_at(from.area, body.at), body},
        pull_of(body) / squared(2 + distance / (is_a_stranger ? 1 + empty_cells_ : 1)));
  }
  Goal goal = weighted_pick(goals, random_, [](const auto& each) { return each.second; }).first;
  if (gait_->is_continuous() && !goal.body && !territory_.map.exits.contains(goal.cell)) {
    goal.cell.x += random_.between(-longest_leap, longest_leap);
    goal.cell.y += random_.between(-longest_leap, longest_leap);
  }
  return goal;
}

// First what is new, then what has paid in other runs or takes what is in hand, and then what has
// refused something, if the leader has other goods by now.
double Gathering::pull_of(Cell cell, double distance) const {
  const double nearness = 1 / squared(2 + distance);
  const auto visits = visits_.find(cell);
  const bool is_first = visits == visits_.end();
  const double tiring = is_first ? 1 : squared(1 + visits->second.barren);
  const auto site = territory_.sites.all.find(cell);
  if (is_unexplored(cell)) {
    if (gait_->is_continuous())
      return territory_.map.exits.contains(cell) ? 0 : pull_of_open_ground / (2 + distance);
    return pull_of_the_new * nearness * nearness / tiring;
  }
  if (is_first && site->second.has_paid && site->second.prices.empty())
    return pull_of_a_prize * nearness;
  const auto can_pay = [&, held = site->second.prices.empty()
                                      ? std::map<Feature, std::uint64_t>()
                                      : hand()](const std::set<Feature>& price) {
    return std::ranges::all_of(price, [&](Feature kind) { return held.contains(kind); });
  };
  const double interest =
      (is_first || visits->second.may_pay ? std::min(territory_.sites.interest_of(cell), 1.0) : 0) +
      (territory_.map.oddly_blocked_ways(cell).empty() ? 0 : pull_of_a_price / pull_of_a_refusal);
  const double pull = (std::ranges::any_of(site->second.prices, can_pay) ? pull_of_a_price : 0) +
                      pull_of_a_refusal * interest + least_pull;
  return pull * (!is_first && pull > least_pull && visits->second.wealth == wealth() ? 0.02 : 1) /
         (tiring * (8 + distance));
}

// One that has changed since may have come back to life, or been filled again.
double Gathering::pull_of(const Body& body) const {
  const auto met = meetings_.find(body.name);
  const double chance = body.is_a_player ? least_pull : rates_.chance(Topic::pays_off, body.family);
  if (met == meetings_.end()) return pull_of_a_prize * chance;
  const Visits& visits = met->second;
  return (visits.looks != body.looks(clocks_) ? pull_of_a_prize / 2
          : visits.wealth != wealth()         ? pull_of_a_refusal
                                              : least_pull) *
         chance / squared(squared(1 + visits.barren));
}

// What comes near on the way is dealt with first, since it may bite.
bool Gathering::walk_to(Goal& goal, bool stops_on_the_way) {
  if (!walker_) return true;
  const std::size_t walls = territory_.map.walls.size();
  const bool has_arrived = walker_->walk(party_, [&]() -> std::optional<Cell> {
    // Open ground that was picked at random may be solid rock.
    if (gait_->is_continuous() && !goal.body &&
        territory_.map.walls.size() > walls + most_walls_before_open_ground)
      return std::nullopt;
    const std::vector<Body> all = bodies();
    const Cell own = here();
    for (const Body& body :
         stops_on_the_way && gait_->is_continuous() ? std::span(all) : std::span<const Body>()) {
      const Cell its = gait_->cell_at(own.area, body.at);
      if (std::max(std::abs(its.x - own.x), std::abs(its.y - own.y)) > near_cells ||
          pull_of(body) < pull_of_a_price)
        continue;
      std::tie(goal, stops_on_the_way) = std::pair(Goal{its, body}, false);
      break;
    }
    const Body* body = goal.body ? find_by(all, &Body::name, goal.body->name) : nullptr;
    return body != nullptr ? std::optional(gait_->cell_at(goal.cell.area, body->at))
           : goal.body     ? std::nullopt
                           : std::optional(goal.cell);
  });
  // From a room that it knows, it goes on by a way that it does not.
  while (has_arrived && !gait_->has_axes() && here() == goal.cell &&
         territory_.sites.is_searched(goal.cell) && !executor_.is_over()) {
    const std::optional<std::size_t> way = territory_.map.untried_way(goal.cell);
    if (!way) break;
    walker_->try_way(party_[0], *way);
    if (territory_.map.untried_way(goal.cell) == way) break;
  }
  return has_arrived;
}

Cell Gathering::here() { return walker_ ? walker_->cell_of(party_[0]).value_or(Cell()) : Cell(); }

Point Gathering::own_point() {
  return gait_->locators.at(party_[0]).point_in(executor_.view(party_[0])).value_or(Point());
}

// A game's reach may be less than a cell.
void Gathering::close_in() {
  if (!body_ || executor_.is_over()) return;
  executor_.run().play_all(
      last_steps_to(body_->at, own_point(), party_[0], *gait_, executor_.info()));
  learn_clocks();
}

// What changes while nobody acts is no sign of a hit, and no reason to come back.
void Gathering::learn_clocks() {
  const std::vector<Body> before = bodies();
  executor_.wait(1);
  for (const Body& body : bodies()) {
    const Body* earlier = find_by(before, &Body::name, body.name);
    for (const auto& [trait, value] : body.traits) {
      if (earlier != nullptr && earlier->traits.contains(trait) &&
          earlier->traits.at(trait) != value)
        clocks_.insert(trait);
    }
  }
  if (body_) body_ = body_named(body_->name);
}

std::vector<Body> Gathering::bodies() {
  if (gait_ == nullptr) return {};
  std::vector<Body> all =
      bodies_in(executor_.view(party_[0]), gait_->locators.at(party_[0]), executor_.info());
  // One table may place the players and all else.
  if (std::ranges::count_if(all, &Body::is_a_player) >= std::ssize(executor_.cast().everyone())) {
    for (Body& body : all) body.is_a_player = false;
  }
  return all;
}

std::optional<Body> Gathering::body_named(Feature name) {
  std::vector<Body> all = bodies();
  Body* const body = find_by(all, &Body::name, name);
  return body != nullptr ? std::optional(std::move(*body)) : std::nullopt;
}

std::map<Feature, std::uint64_t> Gathering::hand() const {
  std::map<Feature, std::uint64_t> counts;
  for (const Lot& lot : executor_.lots_of(party_[0]))
    counts[feature_of(lot.goods.kind)] += lot.count;
  return counts;
}

// Stands for the kinds in hand, roughly how many of each, and the deeds.
Feature Gathering::wealth() const {
  Feature sum = combine(deeds_, executor_.memory().passed.size());
  for (const auto& [kind, count] : hand())
    sum += combine(kind, static_cast<std::uint64_t>(std::bit_width(std::min(count, plenty))));
  return sum;
}

std::size_t Gathering::stacks() const { return stacks_in(executor_.lots_of(party_[0])); }

// Where that would mean playing all again, what is done stays done.
void Gathering::undo(Tick ticks) {
  if (executor_.goes_back_cheaply()) executor_.go_back(ticks);
}

void Gathering::settle() {
  executor_.mark();
  settled_ = executor_.ticks();
}

}  // namespace cairn::explore
