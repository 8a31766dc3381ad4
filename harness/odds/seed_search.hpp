// Finds the seeds whose roll has a matching item.
#pragma once

#include "harness/odds/chosen_tables.hpp"
#include "harness/process/shard.hpp"
#include "harness/process/workers.hpp"

namespace cairn {

using SeedTest = std::function<bool(Seed)>;

// Whether the plan, rolled from a seed, drops an item that meets all these values of --where.
SeedTest seed_test(const ChosenTables& chosen, const RollPlan& plan,
                   const std::vector<std::string>& conditions);

struct SeedRange {
  Seed from = 0;
  std::uint64_t count = 0;
};

// Calls `on_found` with rising seeds, whatever the number of jobs, and with the share that is done.
void search_seeds(const SeedTest& test, SeedRange range, Shard shard, const WorkerOptions& workers,
                  const std::function<void(const std::vector<Seed>&, double done)>& on_found);

}  // namespace cairn
