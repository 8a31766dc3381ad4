#include "harness/remote/remote_run.hpp"

#include "harness/kit/drawing_json.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/goods_json.hpp"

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
    : link_(link),
      greeting_(greeting),
      ids_(greeting.info),
      skips_hash_(!start.needs_hashes && greeting.is_able_to("skip_hash")),
      traced_(start.trace && greeting.is_able_to("trace")),
      only_goes_back_(start.only_goes_back && !traced_) {
  link.begin_run(greeting.fresh_process);
  Value request = Object{{"op", "start"},
                         {"seed", to_value(start.seed)},
                         {"setup", start.setup},
                         {"rules", start.rules},
                         {"pack", to_value(pack)}};
  if (traced_) request.set("trace", true);
  if (only_goes_back_) {
    link.send(request);
    return;
  }
  const Value reply = link.ask(request);
  draws_at_start_ = reply["draws"];
  take_whole_holdings(reply, "start");
}

void RemoteRun::take_whole_holdings(const Value& reply, std::string_view op) try {
  last_ = {};
  last_listing_ = {};
  if (greeting_.bookkeeping.holdings && reply.find("holdings") == nullptr)
    throw MalformedGoods(R"(it has no "holdings"; give {} if nobody holds anything)");
  Events unused;
  read_goods_reply(reply, greeting_.bookkeeping, ids_, last_, unused);
} catch (const MalformedGoods& error) {
  fail("the reply to {}: {}", op, error.what());
}

std::optional<Holdings> RemoteRun::changed_holdings() {
  return last_.whole_holdings ? std::nullopt : std::optional(std::move(last_.holdings));
}

void RemoteRun::step(std::span<const Action> actions, Events& events) {
  if (foreseen_ > 0) {
    --foreseen_;
  } else {
    Value request = *step_request(actions, /*needs_all_ids=*/false);
    if (events.detail() == Detail::draws) request.set("explain", true);
    link_.send(request);
  }
  Value& reply = link_.receive();
  const Busy busy(Activity::own_work);
  if (events.detail() == Detail::loot) events.listen_for(Detail::all);  // They have come anyway.
  if (traced_) pass_on_draws(std::exchange(draws_at_start_, {}), events);
  last_ =
      or_nonsense([&] { return read_step_reply(reply, actions, greeting_.info, ids_, events); });
  read_goods_reply(reply, greeting_.bookkeeping, ids_, last_, events, last_listing_);
  Member* const listing = find_by(*reply.get<Object>(), &Member::key, "holdings");
  listing != nullptr ? std::swap(listing->value, last_listing_) : void(last_listing_ = {});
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
  Object request;
  request.reserve(4);
  request.push_back({"op", "step"});
  request.push_back({"actions", std::move(list)});
  if (traced_) request.push_back({"trace", true});
  if (skips_hash_) request.push_back({"skip_hash", true});
  return request;
}

Value RemoteRun::save() const {
  Value state;
  save_over(state);
  return state;
}

void RemoteRun::save_over(Value& earlier) const {
  Value reply = std::exchange(earlier, {});
  if (!greeting_.is_able_to("save") || foreseen_ > 0) return;
  // With opaque ids, a snapshot has the shape of the reply already.
  const bool has_opaque_ids = !greeting_.info.opaque.empty();
  if (!has_opaque_ids) reply.set("state", std::exchange(reply, {}));
  link_.ask(Object{{"op", "save"}}, reply);
  Member* const state = find_by(*reply.get<Object>(), &Member::key, "state");
  if (state == nullptr || state->value.is_null()) return;
  if (!has_opaque_ids) return std::swap(earlier, state->value);
  earlier.set("state", std::move(state->value));
  earlier.set("opaque_ids", ids_.ids());
}

void RemoteRun::load(const Value& state) {
  if (!greeting_.is_able_to("save")) fail("the game cannot load a state");
  ids_.restore(state["opaque_ids"].list());
  Value request = Object{{"op", "load"}};
  request.set("state", greeting_.info.opaque.empty() ? state : state["state"]);
  if (!only_goes_back_) return take_whole_holdings(link_.ask(request), "load");
  link_.send(request);
  link_.receive();  // To the start.
  link_.receive();
}

Value RemoteRun::observe(std::uint32_t player) const {
  if (!greeting_.is_able_to("observe")) return {};
  Value view = link_.ask(Object{{"op", "observe"}, {"player", player}})["view"];
  ids_.number_known(view);
  return view;
}

Drawing RemoteRun::draw() const {
  const Value reply = link_.ask(Object{{"op", "draw"}});
  return read_drawing(Node(reply, "the reply to draw")["drawing"]);
}

std::vector<std::vector<Action>> RemoteRun::suggest(const char* op, Seed random,
                                                    int players) const {
  return or_nonsense([&] {
    return read_suggestion(
        link_.ask(Object{{"op", op}, {"random", to_value(random)}, {"players", players}}),
        greeting_.info, ids_);
  });
}

}  // namespace cairn
