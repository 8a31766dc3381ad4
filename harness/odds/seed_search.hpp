// Finds the seeds whose roll has a matching item.
#pragma once

#include "harness/odds/loot_tables.hpp"
#include "harness/replay/where.hpp"
#include "harness/work/shard.hpp"
#include "harness/work/workers.hpp"

namespace cairn {

struct SeedRange {
  Seed from = 0;
  std::uint64_t count = 0;
};

// Calls `on_found` with rising seeds, whatever the number of jobs, and with the share that is done.
void search_seeds(const RunRoller& roller, const Where& where, SeedRange range, Shard shard,
                  const Crew& crew,
                  const std::function<void(const std::vector<Seed>&, double done)>& on_found);

}  // namespace cairn
