#include "harness/economy/suspicion.hpp"

#include "harness/goods/economy_text.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

// The explorer dwells on what is odd, so that may well be the commoner.
constexpr std::int64_t most_flows_for_a_move = 8;
// Any verb comes now and then in the tick in which something else moves goods.
constexpr std::int64_t most_actions_for_a_move = 50;
constexpr std::int64_t harmless_times_for_a_loss = 4;
constexpr std::int64_t moves_for_a_gain = 4;
constexpr double least_odd_rate = 3.01;  // Times the usual one, or the other way round.
constexpr std::size_t rates_of_chance = 12;

std::int64_t times_where(std::span<const SeenFlow> all,
                         const std::function<bool(const Flow&)>& holds) {
  std::int64_t times = 0;
  for (const SeenFlow& seen : all) times += holds(seen.flow) ? seen.witness.times : 0;
  return times;
}

double sum_of(const Amounts& amounts) {
  double sum = 0;
  for (const auto& [kind, amount] : amounts) sum += static_cast<double>(amount);
  return sum;
}

double rate_of(const SeenFlow& seen) { return sum_of(seen.flow.made) / sum_of(seen.flow.spent); }

std::string deed_in_words(const Flow& flow) {
  return flow.is_an_exchange() ? "alters them" : flow.made.empty() ? "loses some" : "makes some";
}

std::int64_t times_only_moved(const std::string& kind, std::span<const SeenFlow> all) {
  return times_where(
      all, [&](const Flow& flow) { return contains(flow.moved, kind) && !flow.changes_totals(); });
}

bool only_moves_them_at_other_times(const Group& group, std::span<const SeenFlow> all) {
  const Flow& own = group.front().flow;
  const auto is_moved = [&](const auto& each) {
    return contains(own.moved, each.first) ||
           most_flows_for_a_move * times_only_moved(each.first, all) >= times_in(group);
  };
  return std::ranges::all_of(own.spent, is_moved) && std::ranges::all_of(own.made, is_moved);
}

// As at a workbench, whose products are taken with the same verb as its stock.
bool works_them_at_other_times(const Group& group, std::span<const SeenFlow> all) {
  const Flow& own = group.front().flow;
  const auto is_a_product = [&](const auto& each) {
    return times_only_moved(each.first, all) == 0;
  };
  const auto is_worked = [&](const auto& each) {
    return times_where(all, [&](const Flow& flow) {
             return flow.spent.contains(each.first) && std::ranges::any_of(flow.made, is_a_product);
           }) > times_in(group);
  };
  return own.is_an_exchange() && std::ranges::all_of(own.spent, is_worked);
}

}  // namespace

std::int64_t times_in(const Group& group) {
  return times_where(group, [](const Flow& /*flow*/) { return true; });
}

std::string suspicion_of(const Group& group, std::span<const SeenFlow> all,
                         std::int64_t times_accepted) {
  const Flow& own = group.front().flow;
  const std::string verb = verbs_in_words(own.verbs);
  const std::int64_t times = times_in(group);
  const std::int64_t moves = times_where(all, [](const Flow& flow) { return !flow.moved.empty(); });
  if (most_actions_for_a_move * moves >= times_accepted &&
      only_moves_them_at_other_times(group, all) && !works_them_at_other_times(group, all))
    return fmt::format("{} usually only moves these goods, and here {}", verb, deed_in_words(own));
  if (own.is_an_exchange() || own.verbs.empty()) return "";
  const bool makes = !own.made.empty();
  for (const auto& each : makes ? own.made : own.spent) {
    const std::string& kind = each.first;
    const auto does_the_opposite = [&](const Flow& flow) {
      return !flow.is_an_exchange() && (makes ? flow.spent : flow.made).contains(kind);
    };
    if (times_where(all, does_the_opposite) > times)
      return fmt::format("{} usually {} {}, and here {}", verb, makes ? "spends" : "makes", kind,
                         deed_in_words(own));
    const auto trades_it = [&](const Flow& flow) {
      return flow.is_an_exchange() && (makes ? flow.made : flow.spent).contains(kind) &&
             !(makes ? flow.spent : flow.made).contains(kind);
    };
    if (times_where(all, trades_it) > times)
      return fmt::format("{} usually exchanges {}, and here {} for nothing", verb, kind,
                         makes ? "gives it" : "takes it");
  }
  // Moves within one holder do not show.
  const bool takes_any_amount = std::ranges::any_of(all, [&](const SeenFlow& seen) {
    return kinds_in_words(seen.flow) == kinds_in_words(own) && seen.flow.spent != own.spent;
  });
  if (!makes && takes_any_amount &&
      times_accepted > harmless_times_for_a_loss * times_where(all, &Flow::changes_totals))
    return fmt::format("{} usually changes no total, and here loses some", verb);
  const auto only_moves = [](const Flow& flow) {
    return !flow.moved.empty() && !flow.changes_totals();
  };
  if (makes && most_actions_for_a_move * moves >= times_accepted &&
      times_where(all, only_moves) > moves_for_a_gain * times_where(all, &Flow::changes_totals))
    return fmt::format("{} usually only moves goods, and here makes some", verb);
  return "";
}

Group take_odd_rates(Group& group) {
  std::ranges::stable_sort(group, {}, rate_of);
  std::set<double> rates;
  std::ranges::transform(group, std::inserter(rates, rates.end()), rate_of);
  auto median = group.begin();
  for (std::int64_t left = times_in(group) / 2; left > median->witness.times; ++median)
    left -= median->witness.times;
  const double usual = rate_of(*median);
  const auto odd = std::stable_partition(group.begin(), group.end(), [&](const SeenFlow& seen) {
    return std::max(rate_of(seen) / usual, usual / rate_of(seen)) < least_odd_rate;
  });
  // With a wide spread of rates and none that is common, it is a gamble.
  const auto at_the_usual_rate = times_where(group, [&](const Flow& flow) {
    return rate_of({flow, {}}) == usual;
  });
  if (rates.size() >= rates_of_chance && 2 * at_the_usual_rate < times_in(group)) return {};
  Group taken(odd, group.end());
  group.erase(odd, group.end());
  return taken;
}

}  // namespace cairn
