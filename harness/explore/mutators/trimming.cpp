#include "harness/explore/mutators/trimming.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/stages/imitation.hpp"
#include "harness/shrink/reducer.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr Tick least_to_rebuild = 16;
constexpr std::size_t longest_ending = 12;
constexpr int most_blows = 48;

std::int64_t budget_to_trim(Tick ticks) { return 300 + 4 * ticks; }

class WayTrimmer final : public Reducer {
 public:
  WayTrimmer(const Context& context, Script& way, Feature landmark)
      : Reducer(way), context_(context), executor_(context.executor), landmark_(landmark) {}

  // From the start to where the way ends, or to the body that it names there. The last action is
  // then repeated, like blows.
  void walk_straight() {
    const std::optional<Gait>& gait = context_.corpus.gait;
    const Action last = best_.actions.back().action;
    if (!gait || !gait->locators.contains(last.player) || gait->is_a_step(last.verb) ||
        best_.actions.back().tick + 1 < best_.ticks)
      return;
    executor_.go_to(best_);
    Map map = context_.corpus.known_map();
    Walker walker(executor_, *gait, map);
    const std::optional<Cell> end = walker.cell_of(last.player);
    const Value thing = thing_in(last, executor_.info());
    const auto goal = [&] {
      if (!end || !gait->has_axes() || thing.is_null()) return end;
      for (const Body& body : bodies_in(executor_.view(last.player), gait->locators.at(last.player),
                                        executor_.info())) {
        if (contains(body.ids, thing)) return std::optional(gait->cell_at(end->area, body.at));
      }
      return end;
    };
    try_play([&] {
      executor_.follow(script_of(gait->arrival));
      if (!walker.walk({last.player}, goal)) return;
      for (int left = most_blows; left > 0 && !is_shown() && executor_.step({last});) --left;
    });
  }

  // Its last few actions from the start, with other values where theirs do not fit there.
  bool imitate_the_end() {
    const Script way = best_;
    for (std::size_t kept = 1; kept <= longest_ending && 2 * kept < way.actions.size();
         kept += 1 + kept / 2) {
      if (imitate_some(way,
                       {way.actions.end() - static_cast<std::ptrdiff_t>(kept), way.actions.end()}))
        return true;
    }
    return false;
  }

 private:
  // One in each tick, and then as long a wait as the way ends with.
  bool imitate_some(const Script& way, std::vector<TimedAction> actions) {
    Script some{std::move(actions)};
    for (TimedAction& timed : some.actions) timed.tick = some.ticks++;
    some.ticks += way.ticks - way.actions.back().tick - 1;
    return try_play([&] { imitate(context_, some); });
  }

  bool try_script(const Script& script) override {
    return try_play([&] { executor_.run().follow(script, 0, script.ticks); });
  }

  bool is_shown() const {
    return find_by(executor_.observer().shown, &std::pair<Feature, Tick>::first, landmark_) !=
           nullptr;
  }

  bool try_play(const std::function<void()>& play) {
    executor_.go_to({});
    stopped_ = executor_.has_ended();
    if (stopped_) return false;
    const auto& shown = executor_.observer().shown;
    play();
    const auto found = std::ranges::find(shown, landmark_, &std::pair<Feature, Tick>::first);
    if (found == shown.end()) return false;
    Script played = until(executor_.script(), found->second);
    if (played.size() >= best_.size()) return false;
    // Each gain makes the next try cheaper.
    if (8 * played.ticks <= 7 * best_.ticks) executor_.allow(budget_to_trim(played.ticks));
    best_ = std::move(played);
    return true;
  }

  const Context& context_;
  Executor& executor_;
  Feature landmark_;
};

}  // namespace

void trim_way(const Context& context, const Entry& entry) {
  Script way = entry.script();
  context.executor.allow(budget_to_trim(way.ticks));
  WayTrimmer trimmer(context, way, entry.news.feature);
  if (way.ticks >= least_to_rebuild && !way.actions.empty() && !trimmer.imitate_the_end()) {
    if (context.corpus.is_too_long(entry.news)) return;
    trimmer.walk_straight();
  }
  trimmer.remove_much();
}

}  // namespace cairn::explore
