#include "tests/faulty/mint.hpp"

#include <fstream>

#include "tests/faulty/market.hpp"

namespace {

using namespace cairn;

enum MintVerbs { pay, earn, open_safe };

struct Purses {
  std::array<std::int64_t, 2> coins{10, 10};
  bool safe_is_open = false;
};

class MintRun final : public Run {
 public:
  explicit MintRun(const Start& start)
      : file_(start.folder + "/purses"), restarts_(start.restarts) {
    if (std::ifstream stored(file_); stored)
      stored >> purses_.coins[0] >> purses_.coins[1] >> purses_.safe_is_open;
    if (has_fault("safe_closes")) purses_.safe_is_open = false;
    if (restarts_ > 0 && (has_fault("boot_gift") || has_fault("told_gift"))) ++purses_.coins[0];
  }

  void step(std::span<const Action> actions, Events& events) override {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      if (actions[i].player < 1 || actions[i].player > 2 || !play_locked(i, actions[i], events))
        events.reject(i, actions[i].player, "cannot");
    }
  }
  bool finished() const override { return false; }
  Holdings holdings() const override {
    return {{"player 1", {{"coin", purses_.coins[0]}}}, {"player 2", {{"coin", purses_.coins[1]}}}};
  }
  void tell_of_the_restart(Events& events) override {
    if (has_fault("told_gift")) events.enter({.made = {{"coin", 1}}});
  }

 private:
  bool play_locked(std::size_t index, const Action& action, Events& events) {
    events.wait_until([&] { return !is_locked_ || has_fault("no_lock"); });
    is_locked_ = true;
    const std::shared_ptr<void> unlock(nullptr, [&](void* /*unused*/) { is_locked_ = false; });
    return play(index, action, events);
  }

  bool play(std::size_t index, const Action& action, Events& events) {
    Purses next = purses_;
    std::int64_t& own = next.coins.at(action.player - 1);
    const auto write = [&] { events.fallible(index, [&] { store(next); }); };
    if (action.verb == pay) {
      if (own < 4 && !has_fault("overdraft")) return false;
      own -= 4;
      for (int reads = has_fault("late_writes") ? 3 : 0; reads > 0; --reads)
        events.fallible(index, [] {});
      if (has_fault("two_writes") || has_fault("late_writes")) write();
      next.coins.at(2 - action.player) += 4;
      write();
      return true;
    }
    if (action.verb == open_safe && std::exchange(next.safe_is_open, true)) return false;
    own += 5;
    has_fault("unsaved_wage") && action.verb == earn ? void(purses_ = next) : write();
    events.enter({.made = {{"coin", 5}},
                  .source = action.verb == earn ? "work" : "safe",
                  .renews = action.verb == earn});
    return true;
  }

  void store(const Purses& next) {
    purses_ = next;
    std::ofstream(file_) << next.coins[0] << ' ' << next.coins[1] << ' ' << next.safe_is_open;
  }

  std::string file_;
  int restarts_;
  Purses purses_;
  bool is_locked_ = false;
};

class MintGame final : public Game {
 public:
  const GameInfo& info() const override { return info_; }
  Bookkeeping bookkeeping() const override { return {.holdings = true, .ledger = true}; }
  Edge edge() const override {
    Edge edge{.fallible = true, .restart = true, .concurrent = true};
    if (!has_fault("not_durable")) edge.durable = {"player *"};
    return edge;
  }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<MintRun>(start);
  }

 private:
  GameInfo info_{.game = "mint", .verbs = {{"pay"}, {"earn"}, {"open"}}, .players = {1, 2}};
};

}  // namespace

Kit mint_kit() {
  return {"mint", [](const Files& /*pack*/, Problems& /*problems*/) {
            return std::make_unique<MintGame>();
          }};
}
