#include "harness/explore/stages/home.hpp"

namespace cairn::explore {

void Home::go(std::uint32_t player) {
  Executor& executor = context_.executor;
  const std::optional<Gait>& gait = context_.corpus.gait;
  if (!gait || !gait->locators.contains(player)) return;
  Map map = context_.corpus.known_map();
  Walker walker(executor, *gait, map);
  std::optional<Cell>& cell = cells_[player];
  if (!cell) {
    const Script way = executor.script();
    executor.go_to(script_of(gait->arrival));
    cell = walker.cell_of(player);
    executor.go_to(way);
  }
  if (cell) walker.walk({player}, *cell);
}

bool walk_over_to(const Context& context, std::uint32_t host, std::uint32_t guest) {
  const std::optional<Gait>& gait = context.corpus.gait;
  if (!gait || !gait->locators.contains(host) || !gait->locators.contains(guest)) return false;
  Map map = context.corpus.known_map();
  Walker walker(context.executor, *gait, map);
  const std::optional<Cell> goal = walker.cell_of(host);
  return goal && walker.walk({guest}, *goal);
}

}  // namespace cairn::explore
