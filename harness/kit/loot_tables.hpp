// A game's loot tables apart from any run: to be rolled, and as a model for computing odds.
#pragma once

#include <functional>

#include "sim/core/catalog.hpp"
#include "sim/core/draws.hpp"
#include "sim/core/game.hpp"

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
// The same drops, without the cost of describing their items.
using MadeSink = std::function<void(const std::vector<Made>&)>;
using QuickRoller = std::function<void(Seed, const MadeSink&)>;

// All of these throw Error for unknown names and unsound conditions.
class LootTables {
 public:
  virtual ~LootTables() = default;

  virtual int seed_bits() const = 0;
  virtual bool has_boosts() const { return false; }
  virtual Model model(const Conditions& conditions) const = 0;
  virtual Sampler sampler(std::size_t table, const Conditions& conditions) const = 0;
  virtual RunRoller roller(const RollPlan& plan, const Conditions& conditions) const = 0;
  // Optional, for items whose `def_id` and `rarity` are as the model names them.
  virtual QuickRoller quick_roller(const RollPlan& /*plan*/,
                                   const Conditions& /*conditions*/) const {
    return {};
  }

  // The chance of each number of affixes; empty where that is not known.
  virtual std::vector<double> affix_counts(const Made& /*like*/, int /*level*/) const { return {}; }
  // Whether a drop `from` this was handed out, and came from no table.
  virtual bool is_gift(std::string_view /*from*/) const { return false; }
  // What the pack says of a kind of source.
  virtual std::optional<int> boost_of(std::string_view /*source*/) const { return std::nullopt; }
};

}  // namespace cairn
