#include "harness/explore/mutators/calibration.hpp"

#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr int ticks_of_a_steady_flow = 5;

bool moves_goods_idly(Executor& executor) {
  executor.wait(1);
  return executor.memory().last_yield == executor.ticks();
}

// What happens in every tick is part of every target.
bool is_a_timer_due(Executor& executor) {
  int busy_ticks = 0;
  while (executor.goes_back_cheaply() && busy_ticks < ticks_of_a_steady_flow &&
         moves_goods_idly(executor))
    ++busy_ticks;
  return busy_ticks > 0 && busy_ticks < ticks_of_a_steady_flow;
}

}  // namespace

bool return_to_its_target(const Context& context, const Entry& entry) {
  Executor& executor = context.executor;
  std::vector<Script> ways{entry.hurried_script()};
  if (ways.front().ticks < entry.news.ticks) ways.push_back(entry.script());
  for (const Script& way : ways) {
    const Script before = until(way, way.ticks - 1);
    if (!executor.go_to(before) && &way != &ways.back()) continue;
    if (entry.news.is_of_an_action() && entry.news.yields && is_a_timer_due(executor)) continue;
    executor.go_to(before);
    executor.follow(way, before.ticks);
    if (executor.is_final() ||
        contains(executor.observer().shown, std::pair(entry.news.target, executor.ticks()))) {
      executor.mark();
      return true;
    }
  }
  return executor.is_final();
}

}  // namespace cairn::explore
