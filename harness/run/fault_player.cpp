#include "harness/run/fault_player.hpp"

#include <set>

#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {
namespace {

std::optional<FaultVerb> fault_at(std::span<const Action> actions, std::size_t place,
                                  const Game& game) {
  const std::size_t own = game.info().verbs.size();
  return place < actions.size() && actions[place].verb >= own
             ? std::optional(static_cast<FaultVerb>(actions[place].verb - own))
             : std::nullopt;
}

}  // namespace

// A tick, taken apart. Places are those among all its actions.
struct FaultPlayer::Tangle {
  std::vector<Action> own{};
  std::vector<std::size_t> own_places{};
  FaultOrder order{};
  std::vector<std::size_t> fault_places{};
  std::map<std::size_t, std::string_view> refusals{};
  bool restarts = false;
};

FaultPlayer::Tangle FaultPlayer::untangle(std::span<const Action> actions) const {
  constexpr std::size_t end_of_tick = SIZE_MAX;
  Tangle tangle;
  for (std::size_t place = 0; place < actions.size(); ++place) {
    const std::optional<FaultVerb> verb = fault_at(actions, place, game_);
    const std::int64_t number = actions[place].numbers[0];
    const bool stops = edge_.restart && fault_at(actions, place + 1, game_) == FaultVerb::restart;
    const auto unless = [&](bool is_impossible, std::string_view reason) {
      if (is_impossible) tangle.refusals.emplace(place, reason);
      return !is_impossible;
    };
    if (!unless(tangle.restarts, "a restart ends its tick")) continue;
    if (!verb) {
      tangle.own.push_back(actions[place]);
      tangle.own_places.push_back(place);
    } else if (verb == FaultVerb::restart) {
      tangle.restarts = unless(!edge_.restart, "the game cannot restart");
    } else if (verb == FaultVerb::release) {
      if (unless(place > 0 || number < 0 || number >= held_, "no such action is held"))
        tangle.order.release = number;
    } else if (unless(number < 1, "there is no such call") &&
               unless(
                   verb == FaultVerb::hold && !stops && (!edge_.concurrent || tangle.own.empty()),
                   "nothing else can happen meanwhile")) {
      tangle.order.faults.push_back({tangle.own.empty() ? end_of_tick : tangle.own.size() - 1,
                                     number,
                                     verb == FaultVerb::fail ? FaultKind::fail
                                     : stops                 ? FaultKind::stop
                                                             : FaultKind::hold,
                                     actions[place].numbers[1] != 0});
      tangle.fault_places.push_back(place);
    }
  }
  for (Fault& fault : tangle.order.faults) fault.action = std::min(fault.action, tangle.own.size());
  return tangle;
}

void FaultPlayer::step(Driver& driver, std::span<const Action> actions) {
  history_.emplace_back(actions.begin(), actions.end());
  const Tangle tangle = untangle(actions);
  driver.step([&](Run& run, Events& events) {
    Events told = events;
    if (told.detail() == Detail::loot) told.listen_for(Detail::all);
    if (driver.distant() != nullptr) {
      driver.distant()->order(tangle.order);
      run.step(tangle.own, told);
    } else {
      linked_.step(run, tangle.own, tangle.order, told);
    }
    tell(tangle, actions, told, events);
  });
  has_met_a_fault_ = has_met_a_fault_ || upset.is_any();
}

void FaultPlayer::tell(const Tangle& tangle, std::span<const Action> actions, const Events& told,
                       Events& events) {
  std::vector<std::vector<std::string>> calls = told.calls.places;
  calls.resize(tangle.own.size() + 1);
  upset = {.holds = held_ > 0,
           .restarts = tangle.restarts,
           .cuts = tangle.restarts && (told.calls.stopped || told.calls.waiting > 0)};
  events.listen_for(told.detail());
  pass_on_all_but_rejections(told, events);
  const auto is_met = [&](const Fault& fault) {
    return fault.call <= std::ssize(calls[fault.action]);
  };
  std::set<std::size_t> held;
  for (const Fault& fault : tangle.order.faults) {
    if (fault.kind == FaultKind::hold && is_met(fault)) held.insert(fault.action);
  }
  const bool one_sleeps = told.calls.has_a_sleeper();  // The reply does not say which.
  std::vector<std::size_t> struck;
  for (std::size_t i = 0; i < tangle.order.faults.size(); ++i) {
    const Fault& fault = tangle.order.faults[i];
    if (is_met(fault)) {
      upset.places[tangle.fault_places[i]] =
          calls[fault.action][static_cast<std::size_t>(fault.call - 1)];
    } else if (fault.kind == FaultKind::stop || !(held.contains(fault.action) || one_sleeps)) {
      events.reject(tangle.fault_places[i], 0, "there is no such call");
      continue;
    }
    (fault.kind == FaultKind::fail ? upset.fails : upset.holds) = true;
    struck.push_back(fault.action);
  }
  for (const auto& [place, reason] : tangle.refusals)
    events.reject(place, actions[place].player, reason);
  // One that was rejected may first have made a held one go on.
  const bool has_forced_one =
      told.calls.held < held_ + std::ssize(held) - (tangle.order.release ? 1 : 0);
  for (const std::uint32_t index : told.rejected()) {
    const Action& action = tangle.own[index];
    const std::string reason = reason_for_rejecting(index, told.list());
    has_forced_one || contains(struck, index)
        ? events.reject_later(action.player, game_.info().verbs[action.verb].name, reason)
        : events.reject(tangle.own_places[index], action.player, reason);
  }
  upset.refuses = find_by(events.list(), &Event::kind, late_rejection_event) != nullptr;
  events.new_code = told.new_code;
  events.calls = told.calls;
  events.calls.places.assign(actions.size() + 1, {});
  for (std::size_t index = 0; index < calls.size(); ++index)
    events.calls.places[index < tangle.own.size() ? tangle.own_places[index] : actions.size()] =
        calls[index];
  held_ = told.calls.held;
  upset.entries_before = told.ledger().size();
}

void FaultPlayer::restart(Driver& driver, Start start) {
  abandon();
  std::tie(start.folder, start.restarts, start.ticks) =
      std::tuple(folder(), ++restarts_, driver.ticks());
  driver.restart(game_, start);
  Calls& calls = driver.edit_events().calls;
  calls.waiting = calls.held = held_ = 0;
}

std::vector<Action> FaultPlayer::made_whole(std::span<const Action> actions) const {
  std::vector<Action> whole;
  for (std::size_t place = 0; place < actions.size(); ++place) {
    const std::optional<FaultVerb> verb = fault_at(actions, place, game_);
    if (verb == FaultVerb::restart) break;
    if (verb != FaultVerb::fail &&
        (verb != FaultVerb::hold || fault_at(actions, place + 1, game_) != FaultVerb::restart))
      whole.push_back(actions[place]);
  }
  return whole;
}

Action FaultPlayer::release() const {
  return {0, static_cast<std::uint32_t>(game_.info().verbs.size()) +
                 static_cast<std::uint32_t>(FaultVerb::release)};
}

}  // namespace cairn
