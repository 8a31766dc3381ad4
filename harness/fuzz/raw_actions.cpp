#include "harness/fuzz/raw_actions.hpp"

#include <bit>

namespace cairn {
namespace {

// Unsigned, so that it wraps round at the ends of 64 bits.
std::int64_t plus(std::int64_t number, std::uint64_t more) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(number) + more);
}

std::int64_t uniform_number(const Argument& argument, Whim& whim) {
  if (argument.kind == ArgumentKind::real) {
    const double share = static_cast<double>(whim.word() >> 11U) * 0x1p-53;
    return std::bit_cast<std::int64_t>(static_cast<double>(argument.min) * (1 - share) +
                                       static_cast<double>(argument.max) * share);
  }
  const std::uint64_t values =
      static_cast<std::uint64_t>(argument.max) - static_cast<std::uint64_t>(argument.min) + 1;
  return plus(argument.min, values == 0 ? whim.word() : whim.word() % values);
}

std::int64_t edge_number(const Argument& argument, Whim& whim) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (argument.kind == ArgumentKind::real) {
    const auto min = static_cast<double>(argument.min);
    const auto max = static_cast<double>(argument.max);
    return std::bit_cast<std::int64_t>(
        whim.pick({0.0, -0.0, min, max, min - 1, max + 1, 5e-324, 1e300}));
  }
  return whim.pick<std::int64_t>({0, -1, argument.min, argument.max,
                                  plus(argument.min, ~std::uint64_t{0}), plus(argument.max, 1), 256,
                                  1'000'000, std::int64_t{1} << 31, (std::int64_t{1} << 32) + 1,
                                  Limits::max(), Limits::min()});
}

}  // namespace

Action uniform_action(const GameInfo& info, std::uint32_t verb, std::uint32_t player, Whim& whim) {
  Action action{player, verb};
  const std::vector<Argument>& arguments = info.verbs[verb].args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    const Argument& argument = arguments[place];
    if (!argument.is_text()) action.numbers.at(place) = uniform_number(argument, whim);
    if (argument.kind == ArgumentKind::name && !argument.choices.empty())
      action.set_text(place, whim.pick(argument.choices));
  }
  return action;
}

Action raw_action(const Performance& performance, std::uint32_t verb, std::uint32_t player,
                  Whim& whim) {
  const GameInfo& info = performance.subject().info();
  Action action = uniform_action(info, verb, player, whim);
  const std::vector<Argument>& arguments = info.verbs[verb].args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    const Argument& argument = arguments[place];
    const std::span<const std::int64_t> seen = performance.origins().ids_in(argument.field);
    if (whim.one_in(4)) {
      if (!argument.is_text()) action.numbers.at(place) = edge_number(argument, whim);
      if (argument.kind == ArgumentKind::name)
        action.set_text(place, whim.pick({"", "unheard_of"}));
      if (argument.kind == ArgumentKind::json)
        action.set_text(place, whim.pick({"[]", "{}", "[{}]", "7"}));
    } else if (!seen.empty()) {
      const std::size_t latest =
          whim.one_in(2) ? std::min<std::size_t>(seen.size(), 4) : seen.size();
      action.numbers.at(place) = whim.pick(seen.last(latest));
    } else if (argument.min == 0 && whim.one_in(3)) {
      action.numbers.at(place) = 0;
    }
  }
  return action;
}

void add_echo(Performance& performance, std::uint32_t other_player, Whim& whim) {
  const std::vector<Cue>& played = performance.script().cues;
  if (played.empty() && performance.queued().empty()) return;
  Action action = performance.queued().empty() ? played.back().action : performance.queued().back();
  if (whim.one_in(2)) performance.add(action);
  if (whim.one_in(3)) action.player = other_player;
  performance.add(action);
}

}  // namespace cairn
