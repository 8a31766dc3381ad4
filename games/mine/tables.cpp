#include "games/mine/tables.hpp"

#include <algorithm>
#include "sim/mine/loot.hpp"
#include "sim/mine/setup.hpp"

namespace cairn::mine {
namespace {

// A draw is 32 bits mod the total, which favours the first rows. Up to this total the bias is
// under 0.002% and the odds are given as designed; above it, as they really are.
constexpr std::int64_t largest_fair_total = 65'536;

void apply_modulo_bias(std::vector<Model::Row>& rows) {
  constexpr std::int64_t outputs = std::int64_t{1} << 32;
  std::int64_t total = 0;
  for (const Model::Row& row : rows) total += row.weight;
  if (total <= largest_fair_total) return;
  std::int64_t favoured = outputs % total;
  for (Model::Row& row : rows) {
    const std::int64_t extra = std::min(favoured, row.weight);
    favoured -= extra;
    row.weight = row.weight * (outputs / total) + extra;
  }
}

Setup setup_in(const Conditions& conditions) {
  if (conditions.level != 1 || conditions.boost != 1)
    fail("the mine has no levels or boosts; try --set luck=N");
  return read_setup(conditions.setup);
}

class Tables final : public LootTables {
 public:
  explicit Tables(Pack pack) : pack_(std::move(pack)) {}

  int seed_bits() const override { return 32; }

  Model model(const Conditions& conditions) const override {
    const std::int64_t luck = setup_in(conditions).luck;
    Model model;
    model.rarities = {"common"};
    for (const ItemDef& item : pack_.items) model.items.add({item.id, item.price, 1, false, {1}});
    for (const LootTable& table : pack_.tables) {
      std::vector<Model::Row> rows;
      for (const LootRow& row : table.rows) {
        rows.push_back({row.item ? row.weight : row.weight - std::min(luck, row.weight),
                        row.item,
                        {},
                        row.count});
      }
      apply_modulo_bias(rows);
      model.tables.add({table.id, {1, 1}, std::move(rows)});
    }
    return model;
  }

  Sampler sampler(std::size_t table, const Conditions& conditions) const override {
    return [this, table, luck = setup_in(conditions).luck](Seed seed, std::vector<Made>& made) {
      Mulberry generator{static_cast<std::uint32_t>(seed)};
      if (const auto find = roll_loot(pack_, pack_.tables[table], luck, generator))
        made.push_back({find->item, find->quantity});
    };
  }

  RunRoller roller(const RollPlan& plan, const Conditions& conditions) const override {
    for (const std::string& step : plan.steps) pack_.tables.require("table", step);
    return [this, plan, setup = setup_in(conditions)](Seed seed, const DropSink& sink) {
      Mulberry generator{static_cast<std::uint32_t>(seed)};
      for (std::int64_t time = 0; time < plan.times; ++time) {
        for (const std::string& step : plan.steps) {
          Draws draws;
          const auto find = roll_loot(pack_, *pack_.tables.find(step), setup.luck, generator,
                                      plan.explain ? &draws : nullptr);
          sink(
              step,
              find ? List{item_value(pack_.items[find->item], find->quantity, setup.lang)} : List{},
              draws);
        }
      }
    };
  }

 private:
  Pack pack_;
};

}  // namespace

std::unique_ptr<LootTables> make_tables(const Files& pack, Problems& problems) {
  return std::make_unique<Tables>(read_pack(pack, problems));
}

}  // namespace cairn::mine
