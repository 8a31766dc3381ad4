// cairn's command line for a tiny game, with the fault that $FAULT names. Most need a dig of
// depth 7. With the argument `child`, it speaks the protocol instead.
#include <unistd.h>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

#include <chrono>
#include "harness/cairn.hpp"
#include "harness/child/child.hpp"
#include "tests/faulty/market.hpp"
#include "tests/faulty/mint.hpp"
#include "tests/faulty/tower.hpp"

bool has_fault(std::string_view name) {
  const char* const fault = std::getenv("FAULT");
  return fault != nullptr && fault == name;
}

namespace {

using namespace cairn;

void hang_if(bool condition) {
  if (!condition) return;
  for (;;) std::this_thread::sleep_for(std::chrono::seconds(1));
}

// From the third run that is started in this folder on, it says so and goes no further.
void stall() {
  std::ofstream("starts", std::ios::app) << '.';
  if (std::filesystem::file_size("starts") == 3) std::ofstream("stalled") << '.';
  hang_if(std::filesystem::file_size("starts") == 3);
}

int suggestions = 0;

struct State {
  Pcg dice;
  int digs = 0;
  int dust = 0;
  CAIRN_FIELDS(dice, digs, dust)
};

class PitRun final : public DescribedRun<State> {
 public:
  explicit PitRun(Seed seed) {
    static const Seed first_seed = seed;
    state_.dice = Pcg::seeded(has_fault("first_seed") ? first_seed : seed);
    state_.dust = has_fault("process") ? getpid() : 0;
    if (has_fault("slow_start")) std::this_thread::sleep_for(std::chrono::seconds(1));
    if (has_fault("stall")) stall();
  }

  void step(std::span<const Action> actions, Events& events) override {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const std::int64_t depth = actions[i].numbers[0];
      if (actions[i].verb != 0) continue;
      if (depth >= 0 && depth <= 9 && !(depth == 7 && has_fault("reject"))) {
        dig(depth, events);
      } else {
        events.reject(i, actions[i].player, "too_deep");
        state_.dust += has_fault("reject_changes") ? 1 : 0;
      }
    }
  }

  bool finished() const override { return false; }
  Value observe(std::uint32_t /*player*/) const override { return Object{{"digs", state_.digs}}; }

  void load(const Value& state) override {
    DescribedRun::load(state);
    if (has_fault("restore")) state_.digs = 0;
  }

 private:
  void dig(std::int64_t depth, Events& events) {
    static int digs_ever = 0;
    const auto strikes = [&](std::string_view fault) { return depth == 7 && has_fault(fault); };
    if (strikes("crash")) std::cerr << "the roof comes down\n", std::abort();
    if (strikes("throw")) throw std::logic_error("the roof comes down");
    hang_if(strikes("hang"));
    state_.dust += std::exchange(suggestions, 0);
    state_.dust += strikes("state") ? 2 : 1;
    const int number = has_fault("static") ? ++digs_ever : ++state_.digs;
    Object gem{{"def_id", "gem"},
               {"instance_id", number},
               {"carats", strikes("loot") || strikes("invariant") ? 100 : state_.dice.below(10)}};
    if (has_fault("new_field")) gem.push_back({"cut", "rose"});
    if (has_fault("not_utf8")) gem.push_back({"cut", "ros\xE9"});
    events.loot("drop", {{"item", gem}});
  }
};

class Pit final : public Game {
 public:
  Pit() {
    if (has_fault("schema")) info_.state_schema += "+";
  }

  const GameInfo& info() const override { return info_; }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<PitRun>(start.seed);
  }

 private:
  GameInfo info_ = PitRun::declare(
      {.game = "pit",
       .tick_ns = 10'000'000,
       .verbs = {{"dig", {{.name = "depth", .max = 9}}}, {"join"}, {"leave"}, {"end"}},
       .loot_events = {"drop"},
       .hosting = Hosting{"join", "leave", "end"}});
};

class SmallGems final : public Checker {
 public:
  void check(const Step& step, Findings& findings) override {
    hang_if(has_fault("checker_hangs"));
    for (const Event& event : step.events.list()) {
      if (event.fields["item"]["carats"].integer() > 9 && !has_fault("loot"))
        findings.broke("small_gems", "a gem is too large");
    }
  }

  std::vector<std::string> situations() const override { return {"never_happens"}; }
};

class FaultyBot final : public Actor {
 public:
  bool act(Tick /*tick*/, const Run& /*run*/, const Events& /*last*/,
           std::vector<Action>& /*actions*/) override {
    hang_if(has_fault("bot_hangs"));
    ++suggestions;
    return true;
  }
};

}  // namespace

int main(int argc, char** argv) {
  Kit kit{"pit",
          [](const Files& /*pack*/, Problems& /*problems*/) { return std::make_unique<Pit>(); }};
  kit.checkers = [](const Run& /*run*/) {
    Checkers checkers;
    checkers.push_back(std::make_unique<SmallGems>());
    return checkers;
  };
  if (has_fault("bot_hangs") || has_fault("bot_digs"))
    kit.bots = [](Seed /*seed*/, int /*players*/) { return std::make_unique<FaultyBot>(); };
  if (argc != 2 || std::string_view(argv[1]) != "child")
    return run_command_line(argc, argv, {kit, market_kit(), mint_kit(), tower_kit()});
  serve_protocol({kit, market_kit(), mint_kit(), tower_kit()}, std::cin, std::cout);
}
