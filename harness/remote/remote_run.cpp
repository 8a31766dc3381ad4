#include "harness/remote/remote_run.hpp"

#include "harness/kit/drawing_json.hpp"
#include "harness/process/firsts.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/goods_json.hpp"

namespace cairn {
namespace {

constexpr std::string_view save_request = R"({"op":"save"})";

template <class Read>
auto or_nonsense(const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw SimFailure(fmt::format("the child answered nonsense: {}", error.what()));
  }
}

// Like equality, it takes no heed of the order of keys, or of 12.0 for 12.
std::uint64_t hash_of_state(const Value& state, const GameInfo& info) {
  if (state.get<List>() == nullptr && state.get<Object>() == nullptr)
    return hash_bytes(to_json(state.whole() ? Value(*state.whole()) : state));
  Hasher hasher;
  for (const Value& element : state.list()) hasher.add(hash_of_state(element, info));
  std::uint64_t members = 0;
  for (const auto& [key, value] : state.members()) {
    if (!contains(info.opaque, key) && !contains(info.ignored, key))
      members += hash_of(std::pair(key, hash_of_state(value, info)));
  }
  hasher.add(members);
  return hasher.digest();
}

}  // namespace

RemoteRun::RemoteRun(Link& link, const Greeting& greeting, const Files& pack, const Start& start,
                     bool only_goes_back)
    : link_(link),
      greeting_(greeting),
      pack_(pack),
      ids_(greeting.info),
      skips_hash_(!start.needs_hashes && greeting.is_able_to("skip_hash")),
      hashes_saves_(start.needs_hashes && greeting.is_able_to("hash_by_save")),
      traced_(start.trace && greeting.is_able_to("trace")),
      only_goes_back_(only_goes_back && !traced_) {
  link.begin_run(greeting.fresh_process);
  send_start(start);
  if (only_goes_back_) return;
  const JsonLines& replies = link.receive();
  draws_at_start_ = replies.last()["draws"];
  Events unused;
  take_whole_holdings(replies, "start", unused);
}

void RemoteRun::send_start(const Start& start) {
  Value request = Object{{"op", "start"},
                         {"seed", to_value(start.seed)},
                         {"setup", start.setup},
                         {"rules", start.rules},
                         {"pack", to_value(pack_)}};
  if (traced_) request.set("trace", true);
  if (only_goes_back_) request.set("skip_holdings", true);
  if (!start.folder.empty() && link_.shares_our_files()) request.set("folder", start.folder);
  if (start.restarts > 0)
    request.set_all(Object{{"restarts", start.restarts}, {"tick", start.ticks}});
  link_.send(request);
}

void RemoteRun::restart(const Start& start, Events& events) {
  if (greeting_.fresh_process) link_.kill();
  link_.begin_run(/*fresh=*/false);
  send_start(start);
  take_whole_holdings(link_.receive(), "a restart", events);
}

void RemoteRun::take_whole_holdings(const JsonLines& replies, std::string_view op,
                                    Events& events) try {
  last_ = {};
  choices_ = replies.last()["choices"];
  listing_.clear();
  if (greeting_.bookkeeping.holdings && replies.last().find("holdings") == nullptr)
    throw MalformedGoods(R"(it has no "holdings"; give {} if nobody holds anything)");
  read_goods_reply(replies, greeting_.bookkeeping, ids_, last_, events, listing_);
  listing_.clear();  // Whoever begins to listen at the first step is told all.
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
    write_step(actions, /*explains=*/events.detail() == Detail::draws);
    link_.skip_replies();
    send_step();
  }
  if (std::exchange(foresees_save_, false)) link_.send("save", save_request);
  const JsonLines& replies = link_.receive(Link::Sort::step);
  const Busy busy(Activity::own_work);
  if (events.detail() == Detail::loot) events.listen_for(Detail::all);  // They have come anyway.
  if (traced_) pass_on_draws(std::exchange(draws_at_start_, {}), events);
  last_ = or_nonsense(
      [&] { return read_step_reply(replies.last(), actions, greeting_.info, ids_, events); });
  read_goods_reply(replies, greeting_.bookkeeping, ids_, last_, events, listing_);
  events.calls = read_calls(replies.last());
  events.new_code = hashes_of_the_lines_in(replies.last());
  if (const Value* choices = replies.last().find("choices")) choices_ = *choices;
  if (!hashes_saves_) return;
  const Busy saving(Activity::playing);
  const Value& state = link_.receive(Link::Sort::save).last()["state"];
  if (!state.is_null()) last_.hash = hash_of_state(state, greeting_.info);
}

void RemoteRun::send_step() {
  link_.send("step", request_);
  if (hashes_saves_) link_.send("hash", save_request);
}

bool RemoteRun::foresee(std::span<const Action> actions) {
  // A check may have to play another run between two of its ticks.
  if (greeting_.edge.is_declared() || !write_step(actions, /*explains=*/false)) return false;
  if (foreseen_++ == 0) link_.skip_replies();
  send_step();
  return true;
}

bool RemoteRun::write_step(std::span<const Action> actions, bool explains) {
  bool knows_all_ids = true;
  request_ = R"({"op":"step","actions":[)";
  for (const Action& action : actions) {
    Value told = action_to_value(action, greeting_.info.verbs);
    knows_all_ids = ids_.reveal_arguments(told) && knows_all_ids;
    if (&action != actions.data()) request_ += ',';
    request_ += to_json(told);
  }
  request_ += ']';
  List faults;
  for (const auto& [action, call, kind, after] : std::exchange(faults_.faults, {}))
    faults.emplace_back(Object{{"action", action}, {"call", call}, {"do", kind}, {"after", after}});
  if (!faults.empty()) request_ += R"(,"faults":)" + to_json(faults);
  if (const auto release = std::exchange(faults_.release, {}))
    request_ += fmt::format(R"(,"release":{})", *release);
  if (traced_) request_ += R"(,"trace":true)";
  if (skips_hash_) request_ += R"(,"skip_hash":true)";
  if (explains) request_ += R"(,"explain":true)";
  request_ += '}';
  return knows_all_ids;
}

Value RemoteRun::save() const {
  Value state;
  save_over(state);
  return state;
}

void RemoteRun::save_over(Value& earlier) const {
  if (!greeting_.is_able_to("save") || foreseen_ > 0) {
    earlier = {};
    return;
  }
  if (!link_.awaits_a_save()) {
    link_.skip_replies();
    link_.send("save", save_request);
  }
  const JsonLines& replies = link_.receive(Link::Sort::save);
  saved_bytes_ = replies.last_bytes();
  unsaved_ = replies.last()["unsaved"].text();
  const Value& state = replies.last()["state"];
  if (greeting_.info.opaque.empty() || state.is_null()) {
    earlier = state;
    return;
  }
  if (earlier.find("opaque_ids") == nullptr) earlier = Object{{"state", {}}, {"opaque_ids", {}}};
  earlier.get<Object>()->front().value = state;
  earlier.set("opaque_ids", ids_.ids());
}

Value RemoteRun::keep(int slot) {
  if (foreseen_ > 0) return {};
  unsaved_ = link_.ask(Object{{"op", "keep"}, {"slot", slot}})["unsaved"].text();
  if (!unsaved_.empty()) return {};
  return Object{{std::string(kept_slot), slot}, {"opaque_ids", ids_.ids()}};
}

void RemoteRun::load(const Value& state) {
  if (!greeting_.is_able_to("save")) fail("the game cannot load a state");
  ids_.restore(state["opaque_ids"].list());
  const bool skips_holdings = std::exchange(only_goes_back_, false);
  const Value* slot = keeps_snapshots() ? state.find(kept_slot) : nullptr;
  const bool follows_its_start = skips_holdings && slot == nullptr;
  if (!follows_its_start) link_.skip_replies();
  foreseen_ = 0;
  const Value& saved = greeting_.info.opaque.empty() ? state : state["state"];
  link_.send("load", fmt::format(R"({{"op":"load","{}":{}{}}})", slot != nullptr ? "slot" : "state",
                                 to_json(slot != nullptr ? *slot : saved),
                                 skips_holdings ? R"(,"skip_holdings":true)" : ""));
  if (Events unused; !skips_holdings) return take_whole_holdings(link_.receive(), "load", unused);
  if (follows_its_start) link_.receive();
  choices_ = link_.receive().last()["choices"];
  last_ = {};
  listing_.clear();
}

List RemoteRun::choices(const Verb& verb, const Argument& argument) const {
  List values = choices_[verb.name][argument.name].list();
  if (argument.kind != ArgumentKind::id || greeting_.info.opaque.empty()) return values;
  for (Value& value : values) {
    Value action = Object{{"do", verb.name}, {argument.name, value}};
    ids_.number_arguments(action);
    value = action[argument.name];
  }
  return values;
}

Value RemoteRun::observe(std::uint32_t player) const {
  if (!greeting_.is_able_to("observe")) return {};
  Value view = link_.ask(Object{{"op", "observe"}, {"player", player}})["view"];
  ids_.number_known(view);
  return view;
}

Drawing RemoteRun::draw() const {
  const Value& reply = link_.ask(Object{{"op", "draw"}});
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
