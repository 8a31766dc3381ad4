#include "harness/odds/seed_search.hpp"

#include <algorithm>

#include "harness/run/where.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t seeds_per_job = 131'072;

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

bool is_about_kind_or_rarity(std::string_view condition) {
  const std::string_view key = trim(split(condition, '=').front());
  return key == "def_id" || key == "rarity";
}

// For each item of the model, and each rarity.
std::vector<std::vector<bool>> matching_kinds(const Model& model, const Where& where) {
  std::vector<std::vector<bool>> matching;
  for (const Model::Item& item : model.items) {
    matching.emplace_back();
    for (const std::string_view rarity : model.rarities)
      matching.back().push_back(
          where.matches(0, {"drop", Object{{"def_id", item.id}, {"rarity", rarity}}}));
  }
  return matching;
}

}  // namespace

// Items are described only if their kind and rarity leave the answer open.
SeedTest seed_test(const ChosenTables& chosen, const RollPlan& plan,
                   const std::vector<std::string>& conditions) {
  SeedTest whole_test = [roller = chosen.tables->roller(plan, chosen.conditions),
                         where = Where(conditions)](Seed seed) {
    return has_match(roller, where, seed);
  };
  std::vector<std::string> simple;
  std::ranges::copy_if(conditions, std::back_inserter(simple), is_about_kind_or_rarity);
  const QuickRoller quick = chosen.tables->quick_roller(plan, chosen.conditions);
  if (!quick || simple.empty()) return whole_test;
  return [quick, whole_test, is_enough = simple.size() == conditions.size(),
          matching =
              matching_kinds(chosen.tables->model(chosen.conditions), Where(simple))](Seed seed) {
    bool found = false;
    quick(seed, [&](const std::vector<Made>& drop) {
      for (const Made& made : drop) found = found || matching[made.item][made.rarity];
    });
    return found && (is_enough || whole_test(seed));
  };
}

void search_seeds(const SeedTest& test, SeedRange range, Shard shard, const WorkerOptions& workers,
                  const std::function<void(const std::vector<Seed>&, double)>& on_found) {
  const std::uint64_t share = shard.share_of(range.count);
  const std::uint64_t jobs = share / seeds_per_job + 1;
  const auto work = [&](std::size_t job, const SendMessage& send) {
    std::vector<Seed> found;
    for (std::uint64_t nth = job * seeds_per_job; nth < std::min(share, (job + 1) * seeds_per_job);
         ++nth) {
      if (const Seed seed = range.from + shard.unit(nth); test(seed)) found.push_back(seed);
    }
    send(found);
  };
  run_jobs(jobs, workers, work, [&](std::size_t job, const JobResult& end) {
    end.throw_error();
    if (end.failure) fail("the roller crashed: {}", end.failure->cause);
    on_found(end.messages.at(0).as<std::vector<Seed>>(),
             static_cast<double>(job + 1) / static_cast<double>(jobs));
    return true;
  });
}

}  // namespace cairn
