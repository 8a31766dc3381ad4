#include "harness/remote/remote_kit.hpp"

#include <deque>

#include "harness/remote/remote_run.hpp"
#include "recorder/pulse.hpp"
#include "sim/core/error.hpp"
#include "sim/core/pcg.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

struct Remote {
  Link link;
  Greeting greeting;
};

class RemoteGame final : public Game {
 public:
  RemoteGame(std::shared_ptr<Remote> remote, Files pack)
      : remote_(std::move(remote)), pack_(std::move(pack)) {}

  const GameInfo& info() const override { return remote_->greeting.info; }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<RemoteRun>(remote_->link, remote_->greeting, pack_, start);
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
    if (reply.broken) findings.broke(reply.broken->property, reply.broken->detail);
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

  bool act(Tick tick, const Run& run, const Events& /*last*/,
           std::vector<Action>& actions) override {
    if (coming_.empty()) {
      const InSim working(tick);
      const auto ticks = dynamic_cast<const RemoteRun&>(run).suggest(seed_, players_);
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

Greeting greet_in_worker(const std::string& command, const std::string& game, const Crew& crew) {
  const JobEnd end = run_job(crew, [&](const Tell& tell) {
    const InSim working(0);
    tell(Link(command, game).greet());
  });
  try {
    end.throw_error();
    if (end.death) fail("it did not answer hello, so {}", to_text(*end.death));
    Greeting greeting = read_greeting(end.messages.at(0));
    if (!game.empty() && greeting.info.game != game)
      fail("it plays {}, not {}", quote(greeting.info.game), quote(game));
    return greeting;
  } catch (const Error& error) {
    fail("the command {}: {}", quote(command), error.what());
  }
}

}  // namespace

Kit remote_kit(const std::string& command, const std::string& game, const Crew& crew) {
  const Greeting greeting = greet_in_worker(command, game, crew);
  const std::shared_ptr<Remote> remote(new Remote{{command, greeting.info.game}, greeting});
  Kit kit{greeting.info.game,
          [remote](const Files& pack, Problems& /*problems*/) {
            return std::make_unique<RemoteGame>(remote, pack);
          },
          greeting.pack};
  kit.item_invariants = !greeting.is_able_to("check_items");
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
