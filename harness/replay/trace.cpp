#include "harness/replay/trace.hpp"

#include <fmt/core.h>

#include "harness/replay/describe.hpp"
#include "harness/replay/loot_change.hpp"
#include "sim/core/text.hpp"

namespace cairn {

Trace trace_of(const Game& game, const Start& start, const Script& script) {
  Trace trace;
  Driver driver(game, start);
  std::uint32_t earlier_cues = 0;
  script.each_tick([&](Tick tick, std::span<const Action> actions) {
    driver.step(actions);
    trace.hashes.push_back(driver.hash());
    for (const Event& event : driver.events().list())
      trace.loot.push_back({tick, event.kind, event.fields});
    for (const std::uint32_t place : driver.events().rejected())
      trace.rejected.push_back(earlier_cues + place);
    earlier_cues += static_cast<std::uint32_t>(actions.size());
    return true;
  });
  return trace;
}

std::vector<Event> Trace::loot_at(Tick tick) const {
  std::vector<Event> events;
  auto each = std::partition_point(loot.begin(), loot.end(),
                                   [&](const Loot& earlier) { return earlier.tick < tick; });
  for (; each != loot.end() && each->tick == tick; ++each)
    events.push_back({each->kind, each->fields});
  return events;
}

std::string Trace::mismatch(const Driver& driver, const GameInfo& info) const {
  const Tick tick = driver.ticks() - 1;
  if (tick >= std::ssize(hashes)) return "the run is longer";
  if (const auto change = find_loot_change(loot_at(tick), driver.events().list(), info)) {
    const auto words = [](const std::optional<Event>& event) {
      return event ? describe(*event) : "nothing";
    };
    if (change->fields.empty())
      return fmt::format("the loot differs: first {}, then {}", words(change->before),
                         words(change->after));
    return fmt::format("a `{}` differs: {}", change->before->kind, join(change->fields, "; "));
  }
  return driver.hash() == hashes.at(static_cast<std::size_t>(tick)) ? "" : "the state differs";
}

}  // namespace cairn
