#include "harness/replay/trace.hpp"

#include <fmt/core.h>

#include "harness/replay/describe.hpp"
#include "harness/replay/loot_change.hpp"
#include "sim/core/text.hpp"

namespace cairn {

void Trace::add(const Driver& driver, std::size_t actions) {
  const Events& events = driver.events();
  if (!events.list().empty()) loot_[driver.ticks() - 1] = events.list();
  hashes_.push_back(driver.hash());
  const std::size_t first = rejected_.size();
  rejected_.resize(first + actions);
  for (const std::uint32_t place : events.rejected()) rejected_.at(first + place) = true;
}

std::string Trace::mismatch(const Driver& driver, const GameInfo& info) const {
  const Tick tick = driver.ticks() - 1;
  const auto noted = loot_.find(tick);
  const std::span<const Event> loot =
      noted != loot_.end() ? noted->second : std::span<const Event>();
  if (const auto change = find_loot_change(loot, driver.events().list(), info)) {
    const auto words = [](const std::optional<Event>& event) {
      return event ? describe(*event) : "nothing";
    };
    if (change->fields.empty())
      return fmt::format("the loot differs: first {}, then {}", words(change->before),
                         words(change->after));
    return fmt::format("a `{}` differs: {}", change->before->kind, join(change->fields, "; "));
  }
  return driver.hash() == hashes_.at(static_cast<std::size_t>(tick)) ? "" : "the state differs";
}

}  // namespace cairn
