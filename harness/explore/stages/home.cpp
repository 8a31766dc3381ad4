#include "harness/explore/stages/home.hpp"

namespace cairn::explore {

void Home::go(std::uint32_t player) {
  Executor& executor = context_.executor;
  const std::optional<Gait>& gait = context_.corpus.gait;
  if (!gait || !gait->locators.contains(player)) return;
  Map map = context_.corpus.known_map();
  Walker walker(executor, *gait, map);
  if (!cell_) {
    const Script way = executor.script();
    executor.go_to(script_of(gait->arrival));
    cell_ = walker.cell_of(player);
    executor.go_to(way);
  }
  if (cell_) walker.walk({player}, *cell_);
}

}  // namespace cairn::explore
