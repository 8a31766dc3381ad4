#include "harness/fuzz/performance.hpp"

#include "harness/replay/describe.hpp"

namespace cairn {
namespace {

constexpr Tick most_planned_ticks = 6'000;

}  // namespace

Performance::Performance(const Subject& subject, const Start& start, const Where& where,
                         WriteAhead write_ahead)
    : subject_(subject),
      where_(where),
      write_ahead_(std::move(write_ahead)),
      driver_(subject.game(), start, where.empty() ? Detail::loot : Detail::all),
      referee_(where.empty() ? Referee(subject, driver_.run()) : Referee()),
      origins_(subject.info()) {}

bool Performance::tick() {
  if (over()) {
    queued_.clear();
    return false;
  }
  const Tick tick = driver_.ticks();
  if (write_ahead_) write_ahead_(queued_, origins_);
  script_.add_tick(queued_);
  driver_.step(queued_);
  referee_.check({tick, queued_, driver_.events(), driver_.run()});
  queued_.clear();
  for (const Event& event : driver_.events().list()) {
    if (event.loot) origins_.hear(event);
    if (!where_.empty() && where_.matches(tick, event))
      referee_.findings().broke(where_property, describe(event));
  }
  return !over();
}

bool Performance::wait(int ticks) {
  while (ticks > 0 && tick()) --ticks;
  return !over();
}

bool Performance::over() const {
  return referee_.findings().violation ||
         (!unlimited_ && (driver_.run().finished() || driver_.ticks() >= most_planned_ticks));
}

}  // namespace cairn
