// What a child answers, read strictly. All of these throw Error for nonsense.
#pragma once

#include "harness/kit/checker.hpp"
#include "harness/process/lines.hpp"
#include "recorder/log/opaque_ids.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

struct Greeting {
  GameInfo info;
  std::vector<std::string> can;
  std::vector<std::string> situations;
  std::vector<std::string> checks;
  Files pack;
  Bookkeeping bookkeeping{};
  bool checks_need_whole_run = false;
  bool fresh_process = false;  // It needs one for each run.
  bool automatic_save = false;
  Edge edge{};
  std::string coverage_needs{};

  bool is_able_to(std::string_view ability) const;
};

Greeting read_greeting(const Value& reply);

struct StepReply {
  std::optional<std::uint64_t> hash;
  bool finished = false;
  std::vector<Violation> broken;
  std::vector<std::string> held;
  std::vector<std::string> reached;
  Holdings holdings;
  bool whole_holdings = false;
};

// Passes its events on, with their opaque ids numbered.
StepReply read_step_reply(const Value& reply, std::span<const Action> actions, const GameInfo& info,
                          OpaqueIds& ids, Events& events);

// What a library says of a step's fault points, and of the actions that are not over.
Calls read_calls(const Value& reply);

// Each holder of a reply's whole holdings, with the text of their goods.
using Listing = std::vector<std::pair<std::string, std::string>>;

// Adds the goods of a reply to start, load or step, with their opaque ids numbered. Throws
// MalformedGoods. Holders that are as in `listing` may be left out, which then becomes this
// reply's.
void read_goods_reply(const JsonLines& replies, const Bookkeeping& bookkeeping, OpaqueIds& ids,
                      StepReply& step, Events& events, Listing& listing);

void pass_on_draws(const Value& draws, Events& events);

std::vector<std::vector<Action>> read_suggestion(const Value& reply, const GameInfo& info,
                                                 const OpaqueIds& ids);

}  // namespace cairn
