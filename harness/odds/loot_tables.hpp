// A game's loot tables apart from any run: to be rolled, and as a model for computing odds.
#pragma once

#include <functional>

#include "harness/kit.hpp"
#include "sim/core/catalog.hpp"
#include "sim/core/draws.hpp"

namespace cairn {

struct Conditions {
  int level = 1;
  int boost = 1;
  Value setup = Object{};
};

// The tables under some conditions. It shares no logic with the roller, which is tested against it.
struct Model {
  struct Item {
    std::string id;
    std::int64_t value = 0;
    int min_level = 1;
    bool unique = false;
    std::vector<std::int64_t> rarity_weights{};  // One for each of the model's rarities.
  };
  struct Row {
    std::int64_t weight = 0;  // Zero if the conditions leave it out.
    std::optional<std::size_t> item{};
    std::optional<std::size_t> table{};
    Range quantity{1, 1};
  };
  struct Table {
    std::string id;
    Range rolls{1, 1};
    std::vector<Row> rows{};
  };

  std::vector<std::string_view> rarities;
  Catalog<Item> items;
  Catalog<Table> tables;
  bool nested_table_drops_whole = false;  // Rather than making one pick.
};

// An item from the real roller, by its places in the model.
struct Made {
  std::size_t item = 0;
  int quantity = 1;
  std::size_t rarity = 0;
  std::size_t affixes = 0;
};

// Appends what one drop in a fresh run gives.
using Sampler = std::function<void(Seed, std::vector<Made>&)>;

struct RollPlan {
  std::vector<std::string> steps;  // Tables, and whatever else the game can roll.
  std::int64_t times = 1;
  bool explain = false;
};

using DropSink =
    std::function<void(const std::string& step, const List& items, const Draws& draws)>;
// Rolls a plan as one run.
using RunRoller = std::function<void(Seed, const DropSink&)>;

// All of these throw Error for unknown names and unsound conditions.
class LootTables {
 public:
  virtual ~LootTables() = default;

  virtual int seed_bits() const = 0;
  virtual Model model(const Conditions& conditions) const = 0;
  virtual Sampler sampler(std::size_t table, const Conditions& conditions) const = 0;
  virtual RunRoller roller(const RollPlan& plan, const Conditions& conditions) const = 0;

  // The chance of each number of affixes; empty where that is not known.
  virtual std::vector<double> affix_counts(const Made& /*like*/, int /*level*/) const { return {}; }
  // What the pack says of a kind of source.
  virtual std::optional<int> boost_of(std::string_view /*source*/) const { return std::nullopt; }
};

// Throws Error with all the errors in the pack, or if the game has no tables that cairn can read.
std::unique_ptr<LootTables> load_tables(const Kit& kit, const Files& pack,
                                        const std::string& folder);

}  // namespace cairn
