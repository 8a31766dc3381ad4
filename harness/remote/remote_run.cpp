#include "harness/remote/remote_run.hpp"

#include "recorder/pulse.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

template <class Read>
auto or_nonsense(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw SimFailure(fmt::format("the child answered nonsense: {}", error.what()));
  }
}

}  // namespace

RemoteRun::RemoteRun(Link& link, const Greeting& greeting, const Files& pack, const Start& start)
    : link_(link), greeting_(greeting), ids_(greeting.info) {
  link.greet();
  link.ask(Object{{"op", "start"},
                  {"seed", to_value(start.seed)},
                  {"setup", start.setup},
                  {"rules", start.rules},
                  {"pack", to_value(pack)}});
}

void RemoteRun::step(std::span<const Action> actions, Events& events) {
  if (foreseen_ > 0) {
    --foreseen_;
  } else {
    Value request = *step_request(actions, /*needs_all_ids=*/false);
    if (events.detail() == Detail::draws) request.set("explain", true);
    link_.send(request);
  }
  const Value reply = link_.receive();
  last_ =
      or_nonsense([&] { return read_step_reply(reply, actions, greeting_.info, ids_, events); });
}

bool RemoteRun::foresee(std::span<const Action> actions) {
  const std::optional<Value> request = step_request(actions, /*needs_all_ids=*/true);
  if (!request) return false;
  link_.send(*request);
  ++foreseen_;
  return true;
}

std::optional<Value> RemoteRun::step_request(std::span<const Action> actions,
                                             bool needs_all_ids) const {
  List list;
  for (const Action& action : actions) {
    list.push_back(action_to_value(action, greeting_.info.verbs));
    if (!ids_.reveal_arguments(list.back()) && needs_all_ids) return std::nullopt;
  }
  return Object{{"op", "step"}, {"actions", std::move(list)}};
}

Value RemoteRun::save() const {
  if (!greeting_.is_able_to("save") || foreseen_ > 0) return {};
  Value state = link_.ask(Object{{"op", "save"}})["state"];
  if (greeting_.info.opaque.empty() || state.is_null()) return state;
  return Object{{"state", std::move(state)}, {"opaque_ids", ids_.ids()}};
}

void RemoteRun::load(const Value& state) {
  if (!greeting_.is_able_to("save")) fail("the game cannot load a state");
  ids_.restore(state["opaque_ids"].list());
  link_.ask(
      Object{{"op", "load"}, {"state", greeting_.info.opaque.empty() ? state : state["state"]}});
  last_ = {};
}

Value RemoteRun::observe(std::uint32_t player) const {
  if (!greeting_.is_able_to("observe")) return {};
  Value view = link_.ask(Object{{"op", "observe"}, {"player", player}})["view"];
  ids_.number_known(view);
  return view;
}

std::vector<std::vector<Action>> RemoteRun::suggest(Seed random, int players) const {
  return or_nonsense([&] {
    return read_suggestion(
        link_.ask(Object{{"op", "suggest"}, {"random", to_value(random)}, {"players", players}}),
        greeting_.info, ids_);
  });
}

}  // namespace cairn
