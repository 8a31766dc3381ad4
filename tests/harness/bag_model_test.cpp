// The cave's bag against a model that only counts.
#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include "sim/cave/gear.hpp"
#include "tests/harness/property.hpp"

namespace cairn::test {
namespace {

constexpr int stack_size = 5;

// Rolled value -> the sizes of its stacks, in the bag's order.
using BagModel = std::map<int, std::vector<int>>;

BagModel model_of(const cave::Items& bag) {
  BagModel model;
  for (const loot::Item& item : bag) model[item.base.at(loot::Stat::heal)].push_back(item.quantity);
  return model;
}

struct Stow : rc::state::Command<BagModel, cave::Items> {
  int roll = *rc::gen::inRange(0, 4);
  int quantity = *rc::gen::resize(100, rc::gen::inRange(1, stack_size + 1));

  void apply(BagModel& model) const override {
    std::size_t slots = 0;
    for (const auto& each : model) slots += each.second.size();
    int left = quantity;
    for (int& stack : model[roll]) {
      for (; stack < stack_size && left > 0; --left) ++stack;
    }
    if (left > 0 && slots < 20) model[roll].push_back(left);
    if (model[roll].empty()) model.erase(roll);
  }

  void run(const BagModel& before, cave::Items& bag) const override {
    cave::stow(bag, {{}, "potion", "Potion", {}, 1, {{loot::Stat::heal, roll}}, {}, quantity},
               stack_size);
    RC_ASSERT(model_of(bag) == nextState(before));
  }
};

struct UseOne : rc::state::Command<BagModel, cave::Items> {
  int roll = *rc::gen::inRange(0, 4);

  void checkPreconditions(const BagModel& model) const override {
    RC_PRE((model.contains(roll) && model.at(roll).front() > 1));
  }
  void apply(BagModel& model) const override { --model[roll].front(); }
  void run(const BagModel& /*before*/, cave::Items& bag) const override {
    --std::find_if(bag.begin(), bag.end(), [&](const loot::Item& item) {
        return item.base.at(loot::Stat::heal) == roll;
      })->quantity;
  }
};

TEST(CaveBag, AgreesWithItsModel) {
  int full_bags = 0;
  EXPECT_TRUE(holds(100, [&] {
    cave::Items bag;
    rc::state::check(BagModel(), bag,
                     rc::state::gen::execOneOfWithArgs<Stow, Stow, Stow, UseOne>());
    full_bags += bag.size() == 20 ? 1 : 0;
  }));
  EXPECT_GT(full_bags, 0);
}

}  // namespace
}  // namespace cairn::test
