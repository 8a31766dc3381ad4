#include "harness/explore/covering_runs.hpp"

namespace cairn::explore {

namespace {

constexpr Tick least_busy_ticks = 128;
constexpr Tick latest_rejection = 512;

}  // namespace

void CoveringRuns::hear(Executor& executor) {
  const Script& script = executor.run().script();
  if (script.actions.size() > 2 * (busiest_ ? busiest_->script.actions.size() : 0))
    busiest_ = {executor.start_point(), script};
  for (std::size_t i = 0; i < script.actions.size() && !first_rejection_; ++i) {
    if (executor.run().was_rejected(i) && script.actions[i].tick < latest_rejection)
      first_rejection_ = {executor.start_point(), until(script, script.actions[i].tick + 1)};
  }
  std::shared_ptr<const Run> run;
  for (const auto& [feature, ticks] : std::exchange(executor.observer().shown, {})) {
    Showing& known = shortest_[feature];
    if (known.run && 4 * ticks > 3 * known.ticks) continue;
    if (!run)
      std::tie(run, runs_) = std::pair(
          std::make_shared<const Run>(Run{executor.start_point(), executor.run().script()}),
          runs_ + 1);
    known = {run, ticks, runs_};
  }
}

std::vector<CoveringRuns::Run> CoveringRuns::choose(Tick most_ticks) {
  std::multimap<std::uint64_t, Feature> by_price;
  for (const auto& [feature, showing] : shortest_) {
    const std::uint64_t times = rates_.of(Topic::replayed, feature).tries;
    by_price.emplace(static_cast<std::uint64_t>(showing.ticks + 16)
                         << std::min<std::uint64_t>(3 * times, 24),
                     feature);
  }
  std::map<std::size_t, Showing> chosen;
  for (const auto& [price, feature] : by_price) {
    const Showing& showing = shortest_.at(feature);
    const Tick more =
        showing.ticks - (chosen.contains(showing.order) ? chosen.at(showing.order).ticks : -4);
    if (more > most_ticks && !chosen.empty()) continue;
    if (more > 0)
      std::tie(chosen[showing.order], most_ticks) = std::pair(showing, most_ticks - more);
    rates_.note(1, Topic::replayed, feature);
  }
  std::vector<Run> runs;
  runs.reserve(chosen.size());
  for (const auto& [order, showing] : chosen)
    runs.push_back({showing.run->start, until(showing.run->script, showing.ticks)});
  if (first_rejection_ && rates_.of(Topic::replayed).tries == 0) runs.push_back(*first_rejection_);
  if (busiest_ && (most_ticks > 0 || rates_.of(Topic::replayed).tries == 0)) {
    rates_.note(1, Topic::replayed);
    runs.push_back({busiest_->start,
                    until(busiest_->script, std::min(busiest_->script.ticks,
                                                     std::max(most_ticks, least_busy_ticks)))});
  }
  return runs;
}

}  // namespace cairn::explore
