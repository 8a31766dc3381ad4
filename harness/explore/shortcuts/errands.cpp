#include "harness/explore/shortcuts/errands.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/observers/owners.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr Tick spare_ticks = 150;
constexpr int most_tries_for_one = 3;  // Of the model's, whose player may have had a better weapon.
constexpr Tick most_ticks_awaited = 600;
constexpr Tick ticks_between_looks = 10;
constexpr Tick ticks_waited_for_one_more = 12;

class PlainGround final : public Ground {
 public:
  explicit PlainGround(TestRun& run) : run_(run) {}

  TestRun& run() override { return run_; }
  const Value& view(std::uint32_t player) override {
    const Driver& driver = run_.session().driver();
    if (std::exchange(saved_at_, run_.ticks()) != run_.ticks()) driver.save_over(state_);
    return state_.is_null() ? view_ = driver.observe(player) : state_;
  }
  bool is_over() const override { return run_.over(); }

 private:
  TestRun& run_;
  Tick saved_at_ = -1;
  Value state_;
  Value view_;
};

// The same body, or else the newest of those in its family that are most like it.
const Body* meant_by(const Aim& aim, const std::vector<Body>& bodies) {
  const Body* meant = nullptr;
  std::ptrdiff_t most_shared = 0;
  for (const Body& body : bodies) {
    if (aim.name != 0 ? body.name != aim.name : body.family != aim.family || body.ids.empty())
      continue;
    const auto shared = std::ranges::count_if(
        body.traits, [&](const auto& trait) { return contains(aim.traits, trait); });
    if (shared >= most_shared) std::tie(meant, most_shared) = std::pair(&body, shared);
  }
  return meant;
}

class Runner {
 public:
  Runner(TestRun& run, const Script& model, const Gait& gait, Map& map)
      : run_(run), model_(model), gait_(gait), ground_(run), walker_(ground_, gait, map) {}

  // If goods moved, it goes on until they do. What it waits for, such as a respawn, may have come
  // about in the time since the model's last errand that is kept.
  void carry_out(const Errand& errand, Tick since, bool is_the_last) {
    const Feature holdings = holdings_in(run_);
    const bool goes_on = is_the_last || (errand.yields && run_.checks().stock() != nullptr);
    const auto is_done = [&] {
      return run_.over() || (goes_on && !is_the_last && holdings_in(run_) != holdings);
    };
    if (errand.is_awaited) return await(errand, is_done);
    try_once(errand, errand.pause);
    const int tries = errand.tries * (goes_on && errand.tries > 1 ? most_tries_for_one : 1);
    for (int tried = 1; tried < tries && !is_done(); ++tried) try_once(errand, errand.beat);
    if (!goes_on || run_.info().tick_ns == 0) return;
    const Tick most = std::min(errand.tick - since, is_the_last ? INT64_MAX : most_ticks_awaited);
    for (const Tick began = run_.ticks(); run_.ticks() < began + most && !is_done();)
      try_once(errand, std::max(errand.beat, (run_.ticks() - began) / ticks_waited_for_one_more));
  }

 private:
  void await(const Errand& errand, const std::function<bool()>& has_come) {
    for (const auto& [player, cell] : errand.places) {
      walker_.walk({player},
                   [&, goal = cell] { return has_come() ? std::nullopt : std::optional(goal); });
    }
    const Tick most = run_.info().tick_ns > 0 ? most_ticks_awaited : 0;
    for (Tick waited = 0; waited < most && !has_come(); waited += ticks_between_looks)
      run_.idle(ticks_between_looks);
  }

  // As near as it was. It gives the id.
  Value approach(const Aim& aim, std::uint32_t player) {
    Value id;
    walker_.walk({player}, [&]() -> std::optional<Cell> {
      const std::vector<Body> bodies = bodies_around(player, ground_, gait_);
      const Body* body = meant_by(aim, bodies);
      const std::optional<Cell> here = walker_.cell_of(player);
      if (body == nullptr || !here) return std::nullopt;
      id = body->ids.front();
      return distance_to(*body, player, ground_, gait_) <= std::max(aim.distance, gait_.cell)
                 ? here
                 : gait_.cell_at(here->area, body->at);
    });
    return id;
  }

  std::int64_t count_now(const WholeAmount& whole) const {
    const std::span<const Lot> lots = lots_in(whole.holder, *run_.checks().stock());
    const Lot* lot = find_by(lots, &Lot::likeness, whole.likeness);
    return lot != nullptr ? static_cast<std::int64_t>(lot->count) : 0;
  }

  void try_once(const Errand& errand, Tick pause) {
    const Tick began = run_.ticks();
    const std::span<const TimedAction> actions = actions_at(model_, errand.tick);
    const Value id = errand.aim ? approach(*errand.aim, actions.front().action.player) : Value();
    for (const auto& [player, cell] : errand.places) {
      if (id.is_null() && !run_.over()) walker_.walk({player}, cell);
    }
    run_.idle(pause - (run_.ticks() - began));
    if (id.is_null() && !errand.whole) return run_.follow(model_, errand.tick, errand.tick + 1);
    Action action = actions.front().in_run_with(run_.origins());
    if (errand.whole) action.numbers.at(errand.whole->place) = count_now(*errand.whole);
    run_.play_all({{aimed_at(id, action, run_.info().verbs[action.verb])}});
  }

  TestRun& run_;
  const Script& model_;
  const Gait& gait_;
  PlainGround ground_;
  Walker walker_;
};

}  // namespace

void run_errands(TestRun& run, std::span<const Errand> errands, const Script& model,
                 const Gait& gait, Map& map) {
  Runner runner(run, model, gait, map);
  for (Tick since = 0; const Errand& errand : errands) {
    if (!run.over()) runner.carry_out(errand, since, &errand == &errands.back());
    since = errand.tick;
  }
  if (run.info().tick_ns > 0) run.idle(spare_ticks);
}

}  // namespace cairn::explore
