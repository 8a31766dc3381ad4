#include "harness/remote/remote_kit.hpp"

#include <deque>

#include "harness/remote/remote_run.hpp"
#include "recorder/cleanup/scratch.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/pcg.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

struct Remote {
  Link link;
  Greeting greeting;
  Value source{};  // Its first reply to that.
  std::int64_t state_bytes = 0;
};

class RemoteGame final : public DistantGame {
 public:
  RemoteGame(std::shared_ptr<Remote> remote, Files pack)
      : remote_(std::move(remote)), pack_(std::move(pack)) {}

  const GameInfo& info() const override { return remote_->greeting.info; }
  Bookkeeping bookkeeping() const override { return remote_->greeting.bookkeeping; }
  Edge edge() const override { return remote_->greeting.edge; }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<RemoteRun>(remote_->link, remote_->greeting, pack_, start,
                                       /*only_goes_back=*/false);
  }
  std::unique_ptr<Run> start_to_load(const Start& start) const override {
    return std::make_unique<RemoteRun>(remote_->link, remote_->greeting, pack_, start,
                                       /*only_goes_back=*/true);
  }

 private:
  std::shared_ptr<Remote> remote_;
  Files pack_;
};

// The invariants that the child checks for itself.
class ChildsFindings final : public Checker {
 public:
  explicit ChildsFindings(const Greeting& greeting) : greeting_(greeting) {}

  void check(const Step& step, Findings& findings) override {
    const StepReply& reply = static_cast<const RemoteRun&>(step.run).last_step();
    for (const Violation& broken : reply.broken) findings.broke(broken.property, broken.detail);
    for (const std::string& property : reply.held) findings.judge(property);
    for (const std::string& situation : reply.reached) findings.reached(situation);
  }

  bool is_in_force() const override { return greeting_.is_able_to("check"); }
  std::vector<std::string> situations() const override { return greeting_.situations; }

 private:
  const Greeting& greeting_;
};

class ChildsSuggestions final : public Actor {
 public:
  ChildsSuggestions(Seed seed, int players) : seed_(seed), players_(players) {}

  bool act(Tick /*tick*/, const Run& run, const Events& /*last*/,
           std::vector<Action>& actions) override {
    if (coming_.empty()) {
      const auto ticks = dynamic_cast<const RemoteRun&>(run).suggest("suggest", seed_, players_);
      coming_.assign(ticks.begin(), ticks.end());
      seed_ = Pcg::seeded(seed_).next();
    }
    if (coming_.empty()) return false;
    actions.insert(actions.end(), coming_.front().begin(), coming_.front().end());
    coming_.pop_front();
    return true;
  }

 private:
  Seed seed_;
  int players_;
  std::deque<std::vector<Action>> coming_;
};

// The child plans a whole run at once.
class ChildsPlanner final : public Planner {
 public:
  std::uint32_t intent_kinds(const GameInfo& /*info*/) const override { return 1; }
  void perform(const Plan& plan, PlannedRun& planned) const override {
    planned.play_all(dynamic_cast<const RemoteRun&>(planned.run()).suggest("plan", ~plan.seed, 1));
  }
};

World ask_for_world(Link& link, Seed random) {
  link.greet();
  const Value reply = link.ask(Object{{"op", "world"}, {"random", to_value(random)}});
  auto world = from_value<World>(reply, "the reply to world", Absent::keeps_default);
  Node(world.setup, "the reply to world: setup").expect_object();
  if (world.pack && world.pack->empty()) world.pack.reset();
  return world;
}

struct FirstImpression {
  bool is_fallible = false;
  std::int64_t state_bytes = 0;
  Value source{};
  bool exits = false;
  CAIRN_FIELDS(is_fallible, state_bytes, source, exits)
};

// A library sees the game wrap its store only when a run starts.
void try_a_start(Link& link, const Greeting& greeting, FirstImpression& seen) try {
  const ScratchFolder folder;
  const Busy busy(Activity::starting);
  Value start = Object{{"op", "start"},
                       {"seed", "0"},
                       {"setup", Object{}},
                       {"rules", greeting.info.rules},
                       {"pack", to_value(greeting.pack)}};
  if (link.shares_our_files()) start.set("folder", folder.path());
  seen.is_fallible = greeting.edge.restart;
  seen.is_fallible = link.ask(start)["fallible"].flag();
  if (greeting.is_able_to("save"))
    seen.state_bytes = std::ssize(to_json(link.ask(Object{{"op", "save"}})));
} catch (const Error&) {
  return;  // It may need a pack or a setup that it has not been given.
}

std::shared_ptr<Remote> greet_in_worker(const Launch& launch, const std::string& game,
                                        const WorkerOptions& workers,
                                        const Link::Listener& listener) try {
  const JobResult end = run_job(workers, [&](const SendMessage& send) {
    Link link(launch, game, workers);
    send(link.greet());
    const Greeting greeting = read_greeting(link.greet());
    FirstImpression seen;
    if (greeting.is_able_to("faults") || greeting.is_able_to("hash_by_save"))
      try_a_start(link, greeting, seen);
    if (launch.cover && greeting.is_able_to("coverage")) {
      const Busy busy(Activity::starting);
      seen.source = link.ask(Object{{"op", "source"}});
    }
    seen.exits = link.let_exit();
    send(seen);
  });
  end.throw_error();
  if (end.messages.empty()) fail("it did not answer hello, so {}", to_text(end.failure.value()));
  Greeting greeting = read_greeting(end.messages.front().as<Value>());
  if (!game.empty() && greeting.info.game != game)
    fail("it plays {}, not {}", quote(greeting.info.game), quote(game));
  if (greeting.fresh_process && launch.relay)
    fail(R"(it declares "fresh_process", so cairn must start it: add --exec)");
  // Whatever has gone wrong in that start will go wrong in a run too, and be reported there.
  const FirstImpression seen =
      end.failure ? FirstImpression() : end.messages.at(1).as<FirstImpression>();
  greeting.edge.fallible = greeting.edge.fallible || seen.is_fallible;
  std::shared_ptr<Remote> remote(
      new Remote{{launch, greeting.info.game, workers, listener}, greeting});
  std::tie(remote->source, remote->state_bytes) = std::tie(seen.source, seen.state_bytes);
  remote->link.lets_children_exit = seen.exits;
  return remote;
} catch (const Error& error) {
  if (launch.relay) fail("the game that has connected: {}", error.what());
  fail("the command {}: {}", quote(launch.command), error.what());
}

}  // namespace

Kit remote_kit(const Launch& launch, const std::string& game, const WorkerOptions& workers,
               const Link::Listener& listener) {
  const std::shared_ptr<Remote> remote = greet_in_worker(launch, game, workers, listener);
  const Greeting& greeting = remote->greeting;
  Kit kit{greeting.info.game,
          [remote](const Files& pack, Problems& /*problems*/) {
            return std::make_unique<RemoteGame>(remote, pack);
          },
          greeting.pack};
  kit.item_invariants = !greeting.is_able_to("check_items");
  if (greeting.is_able_to("check")) kit.checks = greeting.checks;
  static const ChildsPlanner planner;
  if (greeting.is_able_to("plan")) kit.planner = &planner;
  if (greeting.is_able_to("world"))
    kit.world = [remote](Seed random) { return ask_for_world(remote->link, random); };
  if (greeting.is_able_to("draw"))
    kit.draw = [](const Run& run) { return dynamic_cast<const RemoteRun&>(run).draw(); };
  kit.checks_survive_load = !greeting.checks_need_whole_run;
  kit.state_bytes = remote->state_bytes;
  kit.coverage_needs = greeting.coverage_needs;
  kit.constants = remote->source["constants"].list();
  if (launch.cover && greeting.is_able_to("coverage"))
    kit.source = [remote](const std::vector<std::string>& paths) {
      const auto is_known = [&](const std::string& path) {
        return std::ranges::any_of(remote->source["files"].list(),
                                   [&](const Value& file) { return file["path"].text() == path; });
      };
      if (!remote->source.is_null() && std::ranges::all_of(paths, is_known)) return remote->source;
      remote->link.greet();
      return remote->link.ask(Object{{"op", "source"}, {"paths", to_value(paths)}});
    };
  kit.is_child = true;
  kit.has_one_process = launch.relay != nullptr;
  kit.automatic_save = greeting.automatic_save;
  kit.counts_checks = greeting.is_able_to("held");
  if (greeting.is_able_to("environment"))
    kit.environment = [remote] {
      remote->link.greet();
      return remote->link.ask(Object{{"op", "environment"}});
    };
  kit.checkers = [remote](const Run& /*run*/) {
    Checkers checkers;
    checkers.push_back(std::make_unique<ChildsFindings>(remote->greeting));
    return checkers;
  };
  if (greeting.is_able_to("suggest"))
    kit.bots = [](Seed seed, int players) {
      return std::make_unique<ChildsSuggestions>(seed, players);
    };
  return kit;
}

}  // namespace cairn
