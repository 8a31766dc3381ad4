// The ways in which a game's verbs might move a player. Experiments tell which of them does.
#pragma once

#include "harness/explore/navigator/position.hpp"
#include "sim/core/game.hpp"

namespace cairn::explore {

// A number of an action: an argument, or a member of its payload.
struct Dial {
  std::size_t place = 0;
  std::string name{};
  double min = 0;
  double max = 0;
  CAIRN_FIELDS(place, name, min, max)

  bool operator==(const Dial&) const = default;
};

Action turned(Action action, const Verb& verb, const Dial& dial, double number);
Action turned(Action action, const Verb& verb, const std::vector<Dial>& plane, Point point);

struct Control {
  std::vector<Action> ways{};
  Action rest{};               // With no dial turned.
  std::vector<Dial> plane{};   // Two, if the ways are their eight mixes.
  std::vector<Dial> point{};   // Two or three, if they may be coordinates.
  std::optional<Dial> held{};  // If a way lasts until this is zero again.
};

// The likelier of a verb's come first. All verbs without arguments are one.
std::vector<Control> controls_of(const GameInfo& info);
std::vector<Control> controls_of(const GameInfo& info, std::uint32_t verb);

// From -1 to 1: how that of a plane's ways turns one of its dials.
int tilt_of(std::size_t way, std::size_t dial);

// Such as x and y, or 0 and 1.
bool differ_in_a_letter(const std::string& one, const std::string& other);

}  // namespace cairn::explore
