#include "harness/odds/seed_search.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t seeds_per_job = 8'192;

bool has_match(const RunRoller& roller, const Where& where, Seed seed) {
  bool found = false;
  roller(seed, [&](const std::string& step, const List& items, const Draws& /*draws*/) {
    for (const Value& item : items) {
      found = found ||
              where.matches(0, {"drop", Object{{"item", item}, {"from", step}, {"table", step}}});
    }
  });
  return found;
}

}  // namespace

void search_seeds(const RunRoller& roller, const Where& where, SeedRange range, Shard shard,
                  const Crew& crew,
                  const std::function<void(const std::vector<Seed>&, double)>& on_found) {
  const std::uint64_t mine = shard.share_of(range.count);
  const std::uint64_t jobs = mine / seeds_per_job + 1;
  const auto work = [&](std::size_t job, const Tell& tell) {
    std::vector<Seed> found;
    for (std::uint64_t nth = job * seeds_per_job; nth < std::min(mine, (job + 1) * seeds_per_job);
         ++nth) {
      if (const Seed seed = range.from + shard.unit(nth); has_match(roller, where, seed))
        found.push_back(seed);
    }
    tell(to_value(found));
  };
  run_jobs(jobs, crew, work, [&](std::size_t job, const JobEnd& end) {
    end.throw_error();
    if (end.death) fail("the roller crashed: {}", end.death->cause);
    on_found(from_value<std::vector<Seed>>(end.messages.at(0), "a worker's message"),
             static_cast<double>(job + 1) / static_cast<double>(jobs));
    return true;
  });
}

}  // namespace cairn
