
#include "harness/kit/planner.hpp"
#include <algorithm>
#include <bit>

namespace cairn {
namespace {

// Unsigned, so that it wraps round at the ends of 64 bits.
std::int64_t plus(std::int64_t number, std::uint64_t more) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(number) + more);
}

std::int64_t uniform_number(const Argument& argument, FuzzRandom& random) {
  if (argument.kind == ArgumentKind::real) {
    const double share = static_cast<double>(random.word() >> 11U) * 0x1p-53;
    return std::bit_cast<std::int64_t>(static_cast<double>(argument.min) * (1 - share) +
                                       static_cast<double>(argument.max) * share);
  }
  const std::uint64_t values =
      static_cast<std::uint64_t>(argument.max) - static_cast<std::uint64_t>(argument.min) + 1;
  return plus(argument.min, values == 0 ? random.word() : random.word() % values);
}

std::int64_t edge_number(const Argument& argument, FuzzRandom& random) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (argument.kind == ArgumentKind::real) {
    const auto min = static_cast<double>(argument.min);
    const auto max = static_cast<double>(argument.max);
    return std::bit_cast<std::int64_t>(
        random.pick({0.0, -0.0, min, max, min - 1, max + 1, 5e-324, 1e300}));
  }
  return random.pick<std::int64_t>({0, -1, argument.min, argument.max,
                                    plus(argument.min, ~std::uint64_t{0}), plus(argument.max, 1),
                                    256, 1'000'000, INT32_MAX, std::int64_t{1} << 31,
                                    (std::int64_t{1} << 32) + 1, Limits::max(), Limits::min()});
}

}  // namespace

bool PlannedRun::wait(int ticks) {
  while (ticks > 0 && tick()) --ticks;
  return !over();
}

void PlannedRun::play_all(std::vector<std::vector<Action>> ticks) {
  for (std::vector<Action>& actions : ticks) {
    queued_ = std::move(actions);
    if (!tick()) return;
  }
}

void PlannedRun::idle(Tick ticks) {
  play_all(std::vector<std::vector<Action>>(static_cast<std::size_t>(std::max<Tick>(ticks, 0))));
}

Action uniform_action(const GameInfo& info, std::uint32_t verb, std::uint32_t player,
                      FuzzRandom& random) {
  Action action{player, verb};
  const std::vector<Argument>& arguments = info.verbs[verb].args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    const Argument& argument = arguments[place];
    if (!argument.is_text()) action.numbers.at(place) = uniform_number(argument, random);
    if (argument.is_text() && !argument.choices.empty())
      action.set_text(place, random.pick(argument.choices));
  }
  return action;
}

Action edge_action(const GameInfo& info, std::uint32_t verb, FuzzRandom& random) {
  Action action{0, verb};
  const std::vector<Argument>& arguments = info.verbs[verb].args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    if (!arguments[place].is_text())
      action.numbers.at(place) = edge_number(arguments[place], random);
    if (arguments[place].kind == ArgumentKind::name) action.set_text(place, "unheard_of");
  }
  return action;
}

Action raw_action(const PlannedRun& planned, std::uint32_t verb, std::uint32_t player,
                  FuzzRandom& random) {
  const GameInfo& info = planned.info();
  Action action = uniform_action(info, verb, player, random);
  const std::vector<Argument>& arguments = info.verbs[verb].args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    const Argument& argument = arguments[place];
    const std::span<const std::int64_t> seen = planned.ids_in(argument.field);
    if (random.one_in(4)) {
      if (!argument.is_text()) action.numbers.at(place) = edge_number(argument, random);
      if (argument.kind == ArgumentKind::name)
        action.set_text(place, random.pick({"", "unheard_of"}));
      if (argument.kind == ArgumentKind::json)
        action.set_text(place, random.pick({"[]", "{}", "[{}]", "7"}));
    } else if (!seen.empty()) {
      const std::size_t latest =
          random.one_in(2) ? std::min<std::size_t>(seen.size(), 4) : seen.size();
      action.numbers.at(place) = random.pick(seen.last(latest));
    } else if (argument.min == 0 && random.one_in(3)) {
      action.numbers.at(place) = 0;
    }
  }
  return action;
}

void add_echo(PlannedRun& planned, std::uint32_t other_player, FuzzRandom& random) {
  const Action* last = planned.queued().empty() ? planned.last_action() : &planned.queued().back();
  if (last == nullptr) return;
  Action action = *last;
  if (random.one_in(2)) planned.add(action);
  if (random.one_in(3)) action.player = other_player;
  planned.add(action);
}

}  // namespace cairn
