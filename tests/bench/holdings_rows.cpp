// What it costs to keep the books of many holders.
#include "harness/checks/run_checks.hpp"
#include "tests/bench/measure.hpp"

namespace cairn::bench {

namespace {

// In each tick one holder is given a coin.
class Crowd final : public Run {
 public:
  explicit Crowd(std::size_t holders) : coins_(holders, 1) {}

  void step(std::span<const Action> /*actions*/, Events& events) override {
    lucky_ = (lucky_ + 7'919) % coins_.size();
    ++coins_[lucky_];
    events.enter({.made = {{"coin"}}});
  }
  bool finished() const override { return false; }
  Holdings holdings() const override {
    Holdings all;
    for (std::size_t i = 0; i < coins_.size(); ++i) all.push_back(holding_of(i));
    return all;
  }
  std::optional<Holdings> changed_holdings() override { return Holdings{holding_of(lucky_)}; }

 private:
  Holding holding_of(std::size_t holder) const {
    return {fmt::format("player {}", holder), {{"coin", coins_[holder]}}};
  }

  std::vector<std::int64_t> coins_;
  std::size_t lucky_ = 0;
};

class CrowdGame final : public Game {
 public:
  const GameInfo& info() const override { return info_; }
  Bookkeeping bookkeeping() const override { return {.holdings = true, .ledger = true}; }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<Crowd>(start.seed);
  }

 private:
  GameInfo info_{.game = "crowd", .verbs = {{"wait"}}};
};

double tick_ns(Seed holders) {
  constexpr int ticks = 50'000;
  const Kit kit{"crowd", [](const Files& /*pack*/, Problems& /*problems*/) {
                  return std::make_unique<CrowdGame>();
                }};
  const LoadedGame game(kit, {});
  Session session(game.rules(), {holders});
  RunChecks checks(game, session, Invariants::all);
  session.watch([&](const Step& step) { checks.check(step); });
  session.step({});
  const double seconds = seconds_for([&] {
    for (int i = 0; i < ticks; ++i) session.step({});
  });
  if (checks.findings().violation) fail("the crowd's books do not hold");
  return 1e9 * seconds / ticks;
}

}  // namespace

void holdings_rows() {
  const Measure many = [] { return tick_ns(10'000); };
  const double ratio = median_ratio(9, many, [] { return tick_ns(100); });
  print_row("a tick in which 1 of 10,000 holders changes",
            fmt::format("{:.0f} ns", median_of(5, many)),
            fmt::format("{:.2f} times that with 100", ratio), "at most 2", ratio <= 2);
}

}  // namespace cairn::bench
