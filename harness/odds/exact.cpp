#include "harness/odds/exact.hpp"

#include <boost/multiprecision/cpp_int.hpp>

namespace cairn {
namespace {

using Fraction = boost::multiprecision::number<boost::multiprecision::cpp_rational_backend,
                                               boost::multiprecision::et_off>;

// Both are joint with the branch that holds them, so that branches simply add up.
struct Tally {
  Fraction seen;
  Fraction quantity;
};

struct Branch {
  Fraction chance;
  std::map<std::size_t, Tally> items{};  // The place after the last item stands for any item.
};

// Picks depend on each other only through the uniques that are gone, so ways that leave the same
// ones gone are one branch.
using Branches = std::map<Uniques, Branch>;

struct TooMuchWork : std::exception {};

class Calculator {
 public:
  explicit Calculator(const Model& model) : model_(model) {}

  const Branches& drop(std::size_t table, const Uniques& gone) {
    const auto [known, fresh] = drops_.try_emplace({table, gone});
    if (!fresh) return known->second;
    const Range rolls = model_.tables[table].rolls;
    const Branch one_count{Fraction(1, rolls.max - rolls.min + 1)};
    Branches so_far{{gone, Branch{1}}};
    for (int picks = 0; picks <= rolls.max; ++picks) {
      if (picks > 0) so_far = pick_again(table, so_far);
      if (picks >= rolls.min) add_sequels(known->second, one_count, so_far);
    }
    return known->second;
  }

 private:
  Branches pick_again(std::size_t table, const Branches& so_far) {
    Branches next;
    for (const auto& [gone, branch] : so_far) add_sequels(next, branch, pick(table, gone));
    return next;
  }

  const Branches& pick(std::size_t table, const Uniques& gone) {
    const auto [known, fresh] = picks_.try_emplace({table, gone});
    if (!fresh) return known->second;
    const auto weight_of = [&](const Model::Row& row) {
      return row.item && gone.contains(*row.item) ? 0 : row.weight;
    };
    std::int64_t total = 0;
    for (const Model::Row& row : model_.tables[table].rows) total += weight_of(row);
    if (total == 0) known->second[gone].chance = 1;
    for (const Model::Row& row : model_.tables[table].rows) {
      if (weight_of(row) > 0)
        add_sequels(known->second, Branch{Fraction(row.weight, total)}, outcome_of(row, gone));
    }
    return known->second;
  }

  Branches outcome_of(const Model::Row& row, Uniques gone) {
    if (row.table)
      return model_.nested_table_drops_whole ? drop(*row.table, gone) : pick(*row.table, gone);
    if (!row.item) return {{gone, Branch{1}}};
    if (model_.items[*row.item].unique) gone.insert(*row.item);
    const Tally tally{1, Fraction(row.quantity.min + row.quantity.max, 2)};
    return {{gone, Branch{1, {{*row.item, tally}, {model_.items.size(), tally}}}}};
  }

  // Adds the ways of `first` happening and then each of `sequels`.
  void add_sequels(Branches& sum, const Branch& first, const Branches& sequels) {
    for (const auto& [gone, then] : sequels) {
      charge(first.chance * then.chance,
             4 * (first.items.size() + then.items.size()) + gone.size() + 1);
      Branch& total = sum[gone];
      total.chance += first.chance * then.chance;
      for (const auto& [item, tally] : first.items) {
        total.items[item].seen += tally.seen * then.chance;
        total.items[item].quantity += tally.quantity * then.chance;
      }
      for (const auto& [item, tally] : then.items) {
        const auto earlier = first.items.find(item);
        total.items[item].seen +=
            (earlier != first.items.end() ? first.chance - earlier->second.seen : first.chance) *
            tally.seen;
        total.items[item].quantity += first.chance * tally.quantity;
      }
    }
  }

  void charge(const Fraction& typical, std::size_t multiplications) {
    const auto words = static_cast<std::int64_t>(msb(denominator(typical)) / 64);
    work_ += static_cast<std::int64_t>(multiplications) * (1 + 2 * words + words * words / 4);
    if (work_ > exact_work_limit) throw TooMuchWork();
  }

  const Model& model_;
  std::map<std::pair<std::size_t, Uniques>, Branches> picks_;
  std::map<std::pair<std::size_t, Uniques>, Branches> drops_;
  std::int64_t work_ = 0;
};

ExactNumber to_number(const Fraction& fraction) {
  return {fraction.convert_to<double>(), fraction.str()};
}

}  // namespace

std::optional<ExactOdds> exact_odds(const Model& model, std::size_t table, const Uniques& dropped) {
  std::map<std::size_t, Tally> totals;
  try {
    Calculator calculator(model);
    for (const auto& branch : calculator.drop(table, dropped)) {
      for (const auto& [item, tally] : branch.second.items) {
        totals[item].seen += tally.seen;
        totals[item].quantity += tally.quantity;
      }
    }
  } catch (const TooMuchWork&) {
    return std::nullopt;
  }
  ExactOdds odds;
  odds.anything = to_number(totals[model.items.size()].seen);
  totals.erase(model.items.size());
  for (const auto& [item, tally] : totals)
    odds.items[item] = {to_number(tally.seen), to_number(tally.quantity)};
  return odds;
}

}  // namespace cairn
