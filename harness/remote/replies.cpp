#include "harness/remote/replies.hpp"

#include "harness/child/child.hpp"
#include "recorder/stock.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/goods_json.hpp"
#include "sim/core/hash.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

// Go writes an empty list as null.
std::vector<Node> list_or_none(const Node& node) {
  return node.present() ? node.list() : std::vector<Node>();
}

void pass_on_reject(const Node& node, std::span<const Action> actions, Events& events) {
  const std::string& reason = node.value()["reason"].text();
  if (node.value()["later"].flag())
    return events.reject_later(from_value<std::uint32_t>(node["player"].value(), "its player"),
                               node["do"].name(), reason);
  if (events.rejected().size() >= actions.size())
    node.error("more actions are rejected than were sent");
  const auto index = static_cast<std::size_t>(node["index"].integer(0, std::ssize(actions) - 1));
  if (contains(events.rejected(), index)) node["index"].error("that action is rejected twice");
  events.reject(index, actions[index].player, reason);
}

Edge read_edge(const Node& node) {
  Edge edge;
  read_into(edge.fallible, node["fallible"], Absent::keeps_default);
  read_into(edge.restart, node["restart"], Absent::keeps_default);
  read_into(edge.concurrent, node["concurrent"], Absent::keeps_default);
  if (node["durable"].value().get<bool>() == nullptr)
    read_into(edge.durable, node["durable"], Absent::keeps_default);
  if (node["durable"].value().flag()) edge.durable = {"*"};
  for (const Value& verb : node["verbs"].value().list()) {
    if (verb["atomic"].flag()) edge.atomic.push_back(verb["name"].text());
  }
  return edge;
}

void pass_on(const Node& node, const GameInfo& info, OpaqueIds& ids, Events& events) {
  Object fields;
  fields.reserve(node.value().members().size());
  for (const Member& member : node.value().members()) {
    if (member.key != "event" && member.key != "tick") fields.push_back(member);
  }
  Event event{node["event"].name(), std::move(fields)};
  event.loot = contains(info.loot_events, event.kind);
  ids.number(event);
  Object& numbered = *event.fields.get<Object>();
  event.loot ? events.loot(event.kind, std::move(numbered))
             : events.note(event.kind, [&] { return std::move(numbered); });
}

}  // namespace

bool Greeting::is_able_to(std::string_view ability) const { return contains(can, ability); }

Greeting read_greeting(const Value& reply) {
  const Node node(reply, "the reply to hello");
  if (const std::int64_t version = node["protocol"].integer(1, INT32_MAX);
      version > protocol_version) {
    node.error(fmt::format("too new: the child speaks protocol {}, and this cairn up to {}",
                           version, protocol_version));
  }
  Greeting greeting{read_game_info(node), {}, {}, {}, {}};
  check_game_info(greeting.info, node.file());
  read_into(greeting.can, node["can"], Absent::keeps_default);
  read_into(greeting.situations, node["situations"], Absent::keeps_default);
  read_into(greeting.checks, node["checks"], Absent::keeps_default);
  read_into(greeting.pack, node["pack"], Absent::keeps_default);
  check_pack_size(greeting.pack, node.file());
  Bookkeeping& books = greeting.bookkeeping;
  books = {greeting.is_able_to("holdings"), greeting.is_able_to("ledger")};
  if (books.ledger && !books.holdings) node["can"].error(R"("ledger" needs "holdings" too)");
  read_into(books.events_tell_holdings, node["events_tell_holdings"], Absent::keeps_default);
  read_into(books.conservation_name, node["conservation_name"], Absent::keeps_default);
  read_into(greeting.checks_need_whole_run, node["checks_need_whole_run"], Absent::keeps_default);
  read_into(greeting.fresh_process, node["fresh_process"], Absent::keeps_default);
  read_into(greeting.automatic_save, node["automatic_save"], Absent::keeps_default);
  read_into(greeting.coverage_needs, node["coverage_needs"], Absent::keeps_default);
  greeting.edge = read_edge(node);
  if (greeting.is_able_to("hash_by_save")) {
    if (!greeting.is_able_to("save")) node["can"].error(R"("hash_by_save" needs "save" too)");
    greeting.info.hash_scheme += "saved-state-1";
  }
  return greeting;
}

StepReply read_step_reply(const Value& reply, std::span<const Action> actions, const GameInfo& info,
                          OpaqueIds& ids, Events& events) {
  static const Value nothing;
  static const Node any_reply(nothing, "the reply to step");
  const Node node = any_reply.with_value(reply);
  const Value* const told = reply.find("events");
  if (told == nullptr) node["events"].expected("a list");
  for (const Node& event :
       *told == Value(List{}) ? std::vector<Node>() : list_or_none(node["events"])) {
    event.value()["event"].text() == "reject" ? pass_on_reject(event, actions, events)
                                              : pass_on(event, info, ids, events);
  }
  StepReply step;
  if (const Value& hash = reply["hash"]; !hash.is_null()) {
    if (hash.get<std::string>() == nullptr) node["hash"].expected("a string");
    step.hash = parse_integer<std::uint64_t>(hash.text(), 16);
    if (!step.hash) step.hash = hash_bytes(hash.text());
  }
  step.finished = !reply["finished"].is_null() && node["finished"].flag();
  if (!reply["reached"].is_null()) read_into(step.reached, node["reached"]);
  if (!reply["held"].is_null()) read_into(step.held, node["held"]);
  if (!reply["progress"].is_null() && node["progress"].expect_object())
    events.note(progress_event, [&] { return reply["progress"]; });
  pass_on_draws(reply["draws"], events);
  if (reply["broken"].is_null()) return step;
  for (const Node& broken : node["broken"].list())
    step.broken.push_back({broken["property"].name(), broken.value()["detail"].text()});
  return step;
}

Calls read_calls(const Value& reply) {
  Calls calls{{}, reply["waiting"].integer(), reply["paused"].integer(), reply["stopped"].flag()};
  for (const Value& of_an_action : reply["calls"].list()) {
    std::vector<std::string>& places = calls.places.emplace_back();
    for (const Value& place : of_an_action.list())
      places.push_back(abridge(place.text(), limits::name_bytes));
  }
  return calls;
}

void pass_on_draws(const Value& draws, Events& events) {
  for (const Value& draw : draws.list())
    events.note(traced_draw_event, [&] {
      return Object{{"at", draw["at"]}, {"value", draw["value"]}};
    });
}

void read_goods_reply(const JsonLines& replies, const Bookkeeping& bookkeeping, OpaqueIds& ids,
                      StepReply& step, Events& events, Listing& listing) {
  if (!bookkeeping.holdings) return;
  const Value& reply = replies.last();
  step.whole_holdings = !reply["holdings"].is_null();
  if (step.whole_holdings && !reply["holdings_changed"].is_null())
    throw MalformedGoods(R"(a reply has both "holdings" and "holdings_changed")");
  const Object& holders = reply["holdings"].members();
  const JsonLines::Texts texts = replies.texts_within("holdings");
  if (!listing.empty() && texts.size() == holders.size() &&
      std::ranges::equal(holders, listing, {}, &Member::key, &Listing::value_type::first)) {
    step.whole_holdings = false;
    for (std::size_t i = 0; i < holders.size(); ++i) {
      if (listing[i].second == texts[i]) continue;
      step.holdings.push_back(read_holding(holders[i]));
      listing[i].second = texts[i];
    }
  } else {
    step.holdings = read_holdings(reply[step.whole_holdings ? "holdings" : "holdings_changed"]);
    listing.clear();
    for (std::size_t i = 0; i < texts.size(); ++i) listing.emplace_back(holders[i].key, texts[i]);
  }
  std::vector<LedgerEntry> ledger = read_ledger(reply["ledger"]);
  ids.number(step.holdings, ledger);
  for (LedgerEntry& entry : ledger) events.enter(std::move(entry));
}

std::vector<std::vector<Action>> read_suggestion(const Value& reply, const GameInfo& info,
                                                 const OpaqueIds& ids) {
  std::vector<std::vector<Action>> ticks;
  for (const Node& tick : list_or_none(Node(reply, "the reply to suggest")["ticks"])) {
    std::vector<Action>& actions = ticks.emplace_back();
    for (const Node& node : list_or_none(tick)) {
      if (!node.expect_object() || actions.size() == limits::actions_per_tick)
        tick.error("too many actions");
      Value action = node.value();
      ids.number_arguments(action);
      actions.push_back(read_action(node.with_value(action), info.verbs));
    }
  }
  return ticks;
}

}  // namespace cairn
