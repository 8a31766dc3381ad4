// What a child answers, read strictly. All of these throw Error for nonsense.
#pragma once

#include "harness/invariants/checker.hpp"
#include "recorder/log/opaque_ids.hpp"

namespace cairn {

struct Greeting {
  GameInfo info;
  std::vector<std::string> can;
  std::vector<std::string> situations;
  Files pack;

  bool is_able_to(std::string_view ability) const;
};

Greeting read_greeting(const Value& reply);

struct StepReply {
  std::optional<std::uint64_t> hash;
  bool finished = false;
  std::optional<Violation> broken;
  std::vector<std::string> reached;
};

// Passes its events on, with their opaque ids numbered.
StepReply read_step_reply(const Value& reply, std::span<const Action> actions, const GameInfo& info,
                          OpaqueIds& ids, Events& events);

std::vector<std::vector<Action>> read_suggestion(const Value& reply, const GameInfo& info,
                                                 const OpaqueIds& ids);

}  // namespace cairn
