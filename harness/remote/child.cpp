#include "harness/remote/child.hpp"

#include <istream>

#include "harness/subject.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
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
    if (!run_) fail("no run has started");
    if (op == "step") return step(request);
    if (op == "save") return Object{{"state", run_->save()}};
    if (op == "load") return load(request);
    if (op == "observe")
      return Object{{"view", run_->observe(static_cast<std::uint32_t>(
                                 request["player"].integer(0, UINT32_MAX)))}};
    if (op == "suggest") return suggest(request);
    fail("{}", unknown_name("op", op, {}));
  }

 private:
  Value hello(const Node& request) {
    if (const Kit* wanted = find_by(kits_, &Kit::name, request["game"].value().text()))
      kit_ = wanted;
    run_.reset();
    subject_.emplace(*kit_, kit_->pack);
    Value reply = to_value(subject_->info());
    reply.set("protocol", protocol_version);
    List can{"save", "observe", "check", "check_items"};
    if (kit_->bots) can.emplace_back("suggest");
    reply.set("can", can);
    std::vector<std::string> situations;
    const Referee referee(*subject_, *subject_->game().start({}));
    for (const auto& each : referee.findings().situations) situations.push_back(each.first);
    reply.set("situations", to_value(situations));
    reply.set("pack", to_value(kit_->pack));
    return reply;
  }

  Value start(const Node& request) {
    run_.reset();
    Files pack;
    read_into(pack, request["pack"]);
    if (!subject_ || subject_->pack() != pack) subject_.emplace(*kit_, std::move(pack));
    run_ = subject_->game().start({request["seed"].unsigned_text(), request["setup"].value(),
                                   request["rules"].small_integer(1, INT32_MAX)});
    referee_ = Referee(*subject_, *run_);
    referee_.findings().situations.clear();
    bots_.reset();
    tick_ = 0;
    return Object{};
  }

  Value step(const Node& request) {
    std::vector<Action> actions;
    for (const Node& action : request["actions"].list())
      actions.push_back(read_action(action, subject_->info().verbs));
    events_ = Events(request["explain"].value().flag() ? Detail::draws : Detail::all);
    run_->step(actions, events_);
    List events;
    for (const Event& event : events_.list()) {
      events.push_back(event.fields);
      events.back().set("event", event.kind);
    }
    Value reply = Object{{"events", std::move(events)}, {"finished", run_->finished()}};
    if (const auto hash = run_->hash()) reply.set("hash", fmt::format("{:016x}", *hash));
    referee_.check({tick_++, actions, events_, *run_});
    add_findings(reply);
    return reply;
  }

  void add_findings(Value& reply) {
    Findings& findings = referee_.findings();
    if (findings.violation) reply.set("broken", List{to_value(*findings.violation)});
    List reached;
    for (const auto& [situation, times] : findings.situations)
      reached.insert(reached.end(), static_cast<std::size_t>(times), situation);
    findings.situations.clear();
    if (!reached.empty()) reply.set("reached", std::move(reached));
  }

  // The invariants have not seen how this state came about, so they can judge no more of the run.
  Value load(const Node& request) {
    run_->load(request["state"].value());
    referee_ = Referee();
    return Object{};
  }

  Value suggest(const Node& request) {
    if (!kit_->bots) fail("this game has no bots");
    const int players = request["players"].present() ? request["players"].small_integer(1, 1'000)
                                                     : suggested_players;
    if (!bots_) bots_ = kit_->bots(request["random"].unsigned_text(), players);
    std::vector<Action> actions;
    if (!bots_->act(tick_, *run_, events_, actions)) return Object{{"ticks", List{}}};
    List tick;
    for (const Action& action : actions)
      tick.push_back(action_to_value(action, subject_->info().verbs));
    return Object{{"ticks", List(1, std::move(tick))}};
  }

  const Kits& kits_;
  const Kit* kit_;
  std::optional<Subject> subject_;
  std::unique_ptr<Run> run_;
  Referee referee_;
  std::unique_ptr<Actor> bots_;
  Events events_;
  Tick tick_ = 0;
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
    }
    replies << to_json(reply) << std::endl;
  }
}

}  // namespace cairn
