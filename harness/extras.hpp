// What the harness can do for a built-in game beyond its kit. Each part is optional.
#pragma once

#include "harness/kit.hpp"

namespace cairn {

class Client;
class LootTables;
class Planner;
class Stage;

// Plays for one client, from the picture that it has been sent.
using ClientBot = std::function<void(const Value& picture, std::vector<Action>& actions)>;

struct Extras {
  Value setup = Object{};  // Defaults that a new log spells out.
  std::function<std::unique_ptr<LootTables>(const Files&, Problems&)> tables{};
  const Planner* planner = nullptr;
  std::function<std::unique_ptr<Stage>(const Run&)> stage{};
  std::function<ClientBot(Seed)> client_bot{};
  std::function<std::string(Client&)> play_in_terminal{};
};

inline const Extras& extras_of(const Kit& kit) {
  static const Extras none;
  return kit.extras != nullptr ? *kit.extras : none;
}

}  // namespace cairn
