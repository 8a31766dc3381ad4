#include "harness/fuzz/schedule.hpp"

#include <algorithm>

namespace cairn {

namespace {

constexpr std::int64_t endless_runs = std::int64_t{1} << 50;
constexpr std::int64_t most_lanes = 64;
constexpr std::int64_t least_periods_per_lane = 64;
constexpr std::int64_t most_periods_per_lane = 8'192;  // By then its features crowd the archive.

}  // namespace

Schedule::Schedule(std::int64_t planned_batches, std::int64_t explorer_runs,
                   std::optional<std::int64_t> runs, Shard shard)
    : planned_batches_(planned_batches),
      explorer_runs_(explorer_runs),
      period_runs_(planned_batches * runs_per_batch + explorer_runs),
      runs_(runs.value_or(endless_runs)),
      periods_per_lane_(std::clamp(runs_ / period_runs_ / most_lanes + 1, least_periods_per_lane,
                                   most_periods_per_lane)),
      is_endless_(!runs),
      shard_(shard) {}

std::optional<Batch> Schedule::next() {
  const std::int64_t count = shard_.count;
  for (;;) {
    const std::int64_t slot = next_ % (planned_batches_ + 1);
    // Without an end there is no whole to add up to, and each shard just takes periods of its own.
    const std::int64_t turn = next_++ / (planned_batches_ + 1);
    const std::int64_t period = is_endless_ ? turn * count + shard_.index : turn;
    Batch batch{period * period_runs_ + slot * runs_per_batch, 0, slot == planned_batches_,
                turn / periods_per_lane_, turn % periods_per_lane_};
    if (batch.first_run >= runs_) return std::nullopt;
    batch.runs =
        std::min(batch.explores ? explorer_runs_ : runs_per_batch, runs_ - batch.first_run);
    const std::int64_t unit = batch.explores ? batch.lane : period * planned_batches_ + slot;
    if (batch.runs > 0 && (is_endless_ || unit % count == shard_.index)) return batch;
  }
}

}  // namespace cairn
