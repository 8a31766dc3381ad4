#include "harness/child/child.hpp"

#include <istream>

#include "harness/child/planning.hpp"
#include "harness/kit/drawing_json.hpp"
#include "harness/run/environment.hpp"
#include "harness/run/loaded_game.hpp"
#include "harness/run/session.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/goods_json.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

constexpr int suggested_players = 4;

class Child {
 public:
  explicit Child(const Kits& kits) : kits_(kits), kit_(&kits.front()) {}

  Value answer(const Node& request) {
    const std::string op = request["op"].text();
    if (op == "hello") return hello(request);
    if (op == "start") return start(request);
    if (op == "environment") return own_environment();
    if (op == "world" && game_ && (kit_->planner != nullptr || kit_->world))
      return to_value(plan_world(LoadedGame(*kit_, kit_->pack), request["random"].unsigned_text()));
    if (!session_) fail("no run has started");
    if (op == "step") return step(request);
    if (op == "save") return Object{{"state", session_->driver().save()}};
    if (op == "load") return load(request);
    if (op == "observe")
      return Object{{"view", session_->driver().observe(static_cast<std::uint32_t>(
                                 request["player"].integer(0, UINT32_MAX)))}};
    if (op == "draw" && kit_->draw)
      return Object{{"drawing", drawing_json(kit_->draw(session_->driver().run()))}};
    if (op == "plan" && kit_->planner != nullptr)
      return as_reply(plan_run(*game_, start_, request["random"].unsigned_text()));
    if (op == "suggest") return suggest(request);
    fail("{}", unknown_name("op", op, {}));
  }

 private:
  Value hello(const Node& request) {
    if (const Kit* wanted = find_by(kits_, &Kit::name, request["game"].value().text()))
      kit_ = wanted;
    session_.reset();
    game_.emplace(*kit_, kit_->pack);
    Value reply = declaration_of(game_->rules().info());
    reply.set("protocol", protocol_version);
    const std::unique_ptr<Run> sample = game_->rules().start({});
    List can{"save", "check", "skip_hash", "environment"};
    if (kit_->counts_checks) can.emplace_back("held");
    if (!sample->observe(1).is_null() || !game_->info().view.empty()) can.emplace_back("observe");
    if (!kit_->item_invariants || kit_->format != nullptr) can.emplace_back("check_items");
    if (kit_->draw) can.emplace_back("draw");
    if (kit_->bots) can.emplace_back("suggest");
    if (kit_->planner != nullptr) can.emplace_back("plan");
    if (kit_->planner != nullptr || kit_->world) can.emplace_back("world");
    reply.set("checks_need_whole_run", kit_->checkers && !kit_->checks_survive_load);
    const Bookkeeping books = game_->rules().bookkeeping();
    if (books.holdings) can.emplace_back("holdings");
    if (books.ledger) can.emplace_back("ledger");
    reply.set_all(Object{{"can", can},
                         {"events_tell_holdings", books.events_tell_holdings},
                         {"conservation_name", books.conservation_name}});
    std::vector<std::string> situations;
    const CheckerSet checkers(*game_, *sample);
    for (const auto& each : checkers.findings().situations) situations.push_back(each.first);
    reply.set("situations", to_value(situations));
    reply.set("checks", to_value(kit_->checks));
    reply.set("pack", to_value(kit_->pack));
    return reply;
  }

  Value start(const Node& request) {
    session_.reset();
    Files pack;
    read_into(pack, request["pack"]);
    if (!game_ || game_->pack() != pack) game_.emplace(*kit_, std::move(pack));
    start_ = {request["seed"].unsigned_text(), request["setup"].value(),
              request["rules"].small_integer(1, INT32_MAX)};
    session_.emplace(game_->rules(), start_, Detail::all, /*passes_holdings_on=*/true);
    session_->driver().edit_events().keep_books();
    checkers_ = CheckerSet(*game_, session_->driver().run());
    checkers_.findings().situations.clear();
    session_->watch([this](const Step& step) { checkers_.check(step); });
    bots_.reset();
    return whole_holdings();
  }

  Value whole_holdings() const {
    if (!game_->rules().bookkeeping().holdings) return Object{};
    return Object{{"holdings", holdings_json(session_->driver().holdings())}};
  }

  void add_goods(Value& reply) {
    const std::optional<Holdings> changed = session_->driver().changed_holdings();
    if (!changed) reply.set_all(whole_holdings());
    if (changed && !changed->empty()) reply.set("holdings_changed", holdings_json(*changed));
    List ledger;
    for (const LedgerEntry& entry : session_->driver().events().ledger())
      ledger.push_back(entry_json(entry));
    if (!ledger.empty()) reply.set("ledger", std::move(ledger));
  }

  Value step(const Node& request) {
    std::vector<Action> actions;
    for (const Node& action : request["actions"].list())
      actions.push_back(read_action(action, game_->info().verbs));
    session_->driver().edit_events().listen_for(request["explain"].value().flag() ? Detail::draws
                                                                                  : Detail::all);
    session_->step(actions);
    const Driver& driver = session_->driver();
    List events;
    for (const Event& event : driver.events().list()) {
      events.push_back(event.fields);
      events.back().set("event", event.kind);
      if (event.kind == late_rejection_event)
        events.back().set_all(Object{{"event", "reject"}, {"later", true}});
    }
    Value reply = Object{{"events", std::move(events)}, {"finished", driver.run().finished()}};
    if (const auto hash = request.value()["skip_hash"].flag() ? std::nullopt : driver.hash())
      reply.set("hash", fmt::format("{:016x}", *hash));

    add_goods(reply);
    add_findings(reply);
    return reply;
  }

  void add_findings(Value& reply) {
    Findings& findings = checkers_.findings();
    if (findings.violation) {
      List broken{to_value(*findings.violation)};
      for (const std::string& property : findings.also_broken)
        broken.emplace_back(Object{{"property", property}});
      reply.set("broken", std::move(broken));
    }
    List held;
    for (const auto& [property, times] : std::exchange(findings.judged, {}))
      held.emplace_back(property);
    if (!held.empty()) reply.set("held", std::move(held));
    List reached;
    for (const auto& [situation, times] : findings.situations)
      reached.insert(reached.end(), static_cast<std::size_t>(times), situation);
    findings.situations.clear();
    if (!reached.empty()) reply.set("reached", std::move(reached));
  }

  // The invariants have not seen how this state came about, so they can judge no more of the run.
  Value load(const Node& request) {
    session_->restore(request["state"].value(), session_->ticks());
    if (!kit_->checks_survive_load) checkers_ = CheckerSet();
    return whole_holdings();
  }

  Value suggest(const Node& request) {
    if (!kit_->bots) fail("this game has no bots");
    const int players = request["players"].present() ? request["players"].small_integer(1, 1'000)
                                                     : suggested_players;
    if (!bots_) bots_ = kit_->bots(request["random"].unsigned_text(), players);
    std::vector<std::vector<Action>> ticks(1);
    const Driver& driver = session_->driver();
    if (!bots_->act(driver.ticks(), driver.run(), driver.events(), ticks[0])) ticks.clear();
    return as_reply(ticks);
  }

  Value as_reply(const std::vector<std::vector<Action>>& ticks) const {
    List list;
    for (const std::vector<Action>& actions : ticks) {
      List tick;
      for (const Action& action : actions)
        tick.push_back(action_to_value(action, game_->info().verbs));
      list.emplace_back(std::move(tick));
    }
    return Object{{"ticks", std::move(list)}};
  }

  const Kits& kits_;
  const Kit* kit_;
  std::optional<LoadedGame> game_;
  Start start_;
  std::optional<Session> session_;
  CheckerSet checkers_;
  std::unique_ptr<Actor> bots_;
};

}  // namespace

void serve_protocol(const Kits& kits, std::istream& requests, std::ostream& replies) {
  Child child(kits);
  for (std::string line; std::getline(requests, line) && replies;) {
    Value reply;
    try {
      const Value request = parse_json(line, "request");
      reply = child.answer(Node(request, "request"));
    } catch (const Error& error) {
      reply = Object{{"error", error.what()}};
    } catch (const SimFailure& failure) {
      reply = Object{{"error", failure.what()}};
    }
    // At once, or a crash would be laid at the door of an earlier step.
    replies << to_json(reply) << std::endl;
  }
}

}  // namespace cairn
