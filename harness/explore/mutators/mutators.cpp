#include "harness/explore/mutators/mutators.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include "sim/core/find.hpp"

namespace cairn::explore {

Mutation::Mutation(const Context& context, const News& target)
    : context_(context),
      executor_(context.executor),
      generator_(context.generator),
      random_(context.random),
      info_(executor_.info()),
      target_(target),
      way_(executor_.script()),
      changes_(last_changes().begin(), last_changes().end()),
      yields_(executor_.memory().last_yield == way_.ticks) {
  const std::vector<TimedAction> deeds = last_deeds(way_, 4);
  for (const TimedAction& timed : boost::adaptors::reverse(deeds)) {
    if (!contains(players_, timed.action.player)) players_.push_back(timed.action.player);
  }
  if (target_.is_of_an_action()) return;
  // Whoever dies or is paid may not have acted for long.
  for (const LotChange& change : last_changes()) {
    for (const std::uint32_t player : executor_.cast().players) {
      if (players_.size() < few_players && !contains(players_, player) &&
          executor_.observer().owners.owns(player, change.holder))
        players_.push_back(player);
    }
  }
}

void Mutation::apply(Strategy mutator) {
  constexpr std::array mutators{
      &Mutation::race,          &Mutation::twin,    &Mutation::interrupt,
      &Mutation::again,         &Mutation::expand,  &Mutation::vary_values,
      &Mutation::repeat,        &Mutation::fill,    &Mutation::drain,
      &Mutation::mix,           &Mutation::wait,    &Mutation::delay,
      &Mutation::add_a_partner, &Mutation::contend, &Mutation::carry,
      &Mutation::try_constants, &Mutation::strike};
  if (way_.actions.empty()) return;
  generator_.change_temper();
  (this->*mutators.at(static_cast<std::size_t>(mutator) -
                      static_cast<std::size_t>(Strategy::race)))();
}

std::span<const LotChange> Mutation::last_changes() const {
  return executor_.stock() != nullptr ? executor_.stock()->changes() : std::span<const LotChange>();
}

// The latest actions that are no steps, and the very last in any case.
std::vector<TimedAction> Mutation::last_deeds(const Script& way, std::size_t most) const {
  const std::optional<Gait>& gait = context_.corpus.gait;
  std::vector<TimedAction> deeds;
  for (auto timed = way.actions.rbegin(); timed != way.actions.rend() && deeds.size() < most;
       ++timed) {
    if (deeds.empty() || !gait || !gait->is_a_step(timed->action.verb))
      deeds.insert(deeds.begin(), *timed);
  }
  return deeds;
}

}  // namespace cairn::explore
